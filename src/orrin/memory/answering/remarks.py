"""Evidence that a statement on a fact's subject is a remark, which leaves the fact standing.

Only a plain remark goes unshown. For any other statement, the evidence decides which comes first.
"""

import re

from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.changes import clauses
from orrin.memory.answering.comparison import Comparison
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.new_values import is_of_time
from orrin.memory.answering.questions import Role
from orrin.memory.answering.tokens import DETERMINERS, possible_verbs, tokens_of

WEIGHTS = {
    "base": 0.8,
    "signals a change": 0.9,
    "another value": 1.1,
    "several clauses": 1.2,
    "tone": 1.7,
    "everyday deed": -0.7,
    "own object": -1.1,
    "value of another sort": -0.7,
    "undoes something else": -1.2,
    "one occasion": -1.1,
}
"""Of a logistic regression, which `benchmarks/change_weights.py` fits."""

_SOUNDS_FINAL = 0.4
"""The tone from which nothing is a plain remark."""
_GOES_ON = re.compile(r"(?i)\b(?:still|as usual|as ever|always)\b")
_MISSED_ONCE = re.compile(
    r"(?i)\b(?:did|could|can|wo)(?:n?.t| not)\b.*\b(?:today|tonight|yesterday|last night|this \w+)"
)
_DESCRIBES = re.compile(
    r"""(?ix) (?: \b(?:is|are|am|was|were) | ['\u2019](?:s|re|m) )\ (?: (?:a\ )?(?:very|really|bit)
    | so | quite | such | having | (?:going|coming)\ (?:round|to\ the) )\b"""
)
"""Only a quality has degrees: one is "really tall", but not "really history"."""
_ONE_OCCASION = re.compile(r"(?i)\b(?:today|tonight|last night|(?:this|all) (?:week|day|morning))")
_LEFT_SOMEWHERE = re.compile(
    r"""(?ix) \bleft\ (?:my|our|his|her|their|the|an?)\ (?P<thing>\w+(?:\ \w+)??)
    \ (?:here|there|behind|(?P<at>in|on|at|under|outside))\b"""
)
_SUCCESSOR = re.compile(r"(?i)\b(?:with|by|as)\b")
_PREPOSITIONS = frozenset({"to", "at", "in", "on", "with", "for", "from", "into"})
_SORTS = (Shape.DATE, Shape.CLOCK, Shape.PLACE, Shape.AMOUNT)


def odds_of_a_change(pair: Comparison) -> float:
    """Their logarithm."""
    return sum(WEIGHTS[name] * value for name, value in evidence(pair).items())


def evidence(pair: Comparison) -> dict[str, float]:
    return {
        "base": 1.0,
        "signals a change": pair.signals_change,
        "another value": pair.has_another_value or _is_about_the_sum(pair),
        "several clauses": not pair.is_simple,
        "tone": pair.tone,
        "everyday deed": _is_everyday(pair),
        "own object": has_its_own_object(pair),
        "value of another sort": _has_a_value_of_another_sort(pair),
        "undoes something else": _undoes_something_else(pair),
        "one occasion": bool(_ONE_OCCASION.search(pair.text)),
    }


def is_a_plain_remark(pair: Comparison) -> bool:
    """It is one clause, of a form that is known to change nothing."""
    if not pair.is_simple or pair.sequel.is_reply:
        return False
    if _undoes_something_else(pair) and pair.change.deeds & english().narrow:
        return pair.shared <= pair.fact.names or _has_a_value_of_another_sort(pair)
    if _MISSED_ONCE.search(pair.text):
        return not Shape.DATE.is_in(pair.fact.quote.text)
    if pair.signals_change:
        return _is_everyday(pair) and not (pair.shared or pair.change.is_marked or pair.leans_on_it)
    if _is_about_the_sum(pair):
        return False
    if _GOES_ON.search(pair.text) or (pair.later.is_bygone() and pair.has_another_value):
        return True
    is_known = _is_everyday(pair) or _DESCRIBES.search(pair.text) or _is_one_more_fact(pair)
    return bool(is_known) and not (pair.is_whole and pair.tone >= _SOUNDS_FINAL)


def is_of_another_aspect(pair: Comparison) -> bool:
    """It sounds like an ending, but only mislays a thing, renews a part, pays or gives a date."""
    if not pair.is_simple or pair.sequel.is_reply or pair.undoes_it:
        return False
    deeds, lexicon = pair.change.deeds, english()
    if left := _LEFT_SOMEWHERE.search(pair.text):
        thing = set(lexicon.key(left["thing"]).split())
        is_its_own = thing & (lexicon.ties | pair.fact.marks) or (
            thing & pair.shared and pair.is_whole
        )
        return not is_its_own and (not left["at"] or Shape.PLACE.is_in(pair.text))
    if deeds == {lexicon.key("replace")}:
        return has_its_own_object(pair) and not _SUCCESSOR.search(pair.text)
    if pair.has_another_value:
        return False
    if deeds == {lexicon.key("pay")}:
        return _undoes_something_else(pair)
    is_timeless = not (pair.is_past or pair.signals_change)
    is_where = pair.fact.question.shape is Shape.PLACE and not pair.fact.deeds
    return is_timeless and is_where and pair.has_subject and Shape.YEAR.is_in(pair.text)


def was_done_to_it(pair: Comparison) -> bool:
    """Whatever the verb: a stranger did something to it, or it was given another of its kind."""
    if not (pair.has_subject and pair.is_past):
        return False
    lexicon, fact = english(), pair.fact
    if pair.tokens[0].word in ("someone", "somebody"):
        return not (_is_everyday(pair) or has_its_own_object(pair))
    kinds = (lexicon.members(cue.key) for cue in fact.question.cues if cue.role is Role.KIND)
    named = [token for token in pair.change.topic if not is_of_time(token)][-1:]
    return any(kind & fact.keys and t.key in kind - fact.keys for kind in kinds for t in named)


def _is_one_more_fact(pair: Comparison) -> bool:
    """It is in the present tense, with a verb or a value of its own, or of a related thing."""
    lexicon = english()
    if pair.is_past or not pair.strangers or len(pair.tokens) < 3:
        return False
    verbs = {verb.key for verb in pair.verbs if verb in pair.strangers}
    if verbs & (lexicon.endings | lexicon.doubtful_endings) and pair.is_whole:
        return Shape.FREQUENCY.is_in(pair.text) or Shape.CLOCK.is_in(pair.text)
    if any(verb.word.endswith("ing") for verb in pair.verbs if verb in pair.strangers):
        return not pair.is_whole  # what is under way may be a change
    has_a_value = pair.has_another_value or _has_a_value_of_another_sort(pair)
    is_descriptive = len(pair.strangers) > 1 and pair.tone < -_SOUNDS_FINAL / 2
    return bool(verbs & lexicon.verbs) or has_a_value or is_descriptive or not pair.is_whole


def _undoes_something_else(pair: Comparison) -> bool:
    """To pay Tom back does not end his being my dentist, nor does Ana's divorce move her."""
    change = pair.change
    if pair.undoes_it or not change.undoes or change.is_marked:
        return False
    return not change.deeds.isdisjoint(english().narrow) or not pair.has_value


def _is_about_the_sum(pair: Comparison) -> bool:
    fact = pair.fact
    amounts = {key for key in fact.keys if key.isdigit()}
    return Shape.MONEY.is_in(fact.quote.text) and bool(pair.keys & (amounts | english().money))


def _is_everyday(pair: Comparison) -> bool:
    everyday = english().everyday
    return all(
        any(verb.key in everyday for verb in possible_verbs(tokens_of(clause)))
        for clause in clauses(pair.text)
    )


def has_its_own_object(pair: Comparison) -> bool:
    """As "Pip chewed my slippers" has, beside "My dog is Pip"."""
    said = [token for token in pair.tokens if not is_of_time(token)]
    leads = DETERMINERS | {"of", "its", "some", "new"}
    return pair.is_simple and any(
        verb.word not in _PREPOSITIONS and lead.word in leads and noun in pair.strangers
        for verb, lead, noun in zip(said, said[1:], said[2:], strict=False)
    )


def _has_a_value_of_another_sort(pair: Comparison) -> bool:
    fact = pair.fact.quote.text
    is_named = any(token.is_name and token is not pair.tokens[0] for token in pair.strangers)
    is_sorted = any(each.is_in(pair.text) and not each.is_in(fact) for each in _SORTS)
    return (is_named or is_sorted) and not pair.has_another_value
