"""Evidence that a statement with a fact's words is about another person or thing."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from orrin.memory.answering.changes import Change, Force
from orrin.memory.answering.comparison import Comparison
from orrin.memory.answering.facts import subject_of
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.new_values import is_of_time
from orrin.memory.answering.tokens import BE, DETERMINERS, FIRST_PERSON, Token

_SAME_THING = 0.45
"""The cosine from which what is ended may be the fact, under another name."""
_HELPERS = frozenset({"has", "have", "had", "don", "doesn", "isn", "aren"})
_PARTS_OF_DAY = {
    **dict.fromkeys(("morning", "breakfast"), "early"),
    **dict.fromkeys(("noon", "midday", "lunch", "lunchtime", "afternoon"), "midday"),
    **dict.fromkeys(("evening", "dinner", "night", "bedtime"), "late"),
}


def is_of_another(pair: Comparison) -> bool:
    if pair.sequel.is_reply:
        return False
    return _is_of_another_person(pair) or _is_of_another_thing(pair) or _ends_another(pair)


def has_another_doer(pair: Comparison) -> bool:
    """As "Jo stopped playing" has, but not "Jo bought it off me"."""
    doer, lexicon = pair.doer, english()
    if doer is None or doer not in pair.strangers:
        return False
    is_person = doer.key in lexicon.people or doer in pair.later.names()
    rest = pair.tokens[pair.tokens.index(doer) :]
    is_ours = any(token.word in FIRST_PERSON | {"my", "our"} for token in rest)
    is_about_a_person = pair.fact.question.about_the_asker or bool(pair.fact.parties)
    return is_person and is_about_a_person and not is_ours


def is_of_a_part(pair: Comparison) -> bool:
    """As Mondays are of "Mondays and Fridays"."""
    return any(held - ended for ended, held in _compared(pair))


def is_of_a_belonging(pair: Comparison) -> bool:
    """The fact's thing only says which is meant, as in "The wedding photographer cancelled"."""
    if not pair.is_simple or pair.has_another_value or pair.sequel.is_reply:
        return False
    lexicon, said = english(), pair.tokens
    last = max((at for at, token in enumerate(said) if token.key in pair.shared), default=len(said))
    if not said[last + 2 :]:
        return False
    noun, verb = said[last + 1 : last + 3]
    plain = lexicon.general | lexicon.ties | lexicon.minor | lexicon.named | pair.fact.words
    if noun not in pair.change.topic or noun.key in plain or noun.is_name or is_of_time(noun):
        return False
    if lexicon.may_be_past(noun.word) or noun.word.endswith(("ly", "ing")):
        return False
    is_a_subject = lexicon.may_be_past(verb.word) or verb.word in BE | _HELPERS
    # What I have or do may well end with "the gym pass" or "the Netflix trial".
    is_apart = pair.has_subject and not pair.fact.question.about_the_asker
    return is_a_subject and (is_apart or noun.key in lexicon.members("job"))


def fits_better(ending: Change, rival: set[str], fact: set[str]) -> bool:
    """The rival has every key that the ending shares with the fact, and more."""
    topic = {token.key for token in ending.topic}
    return topic & fact < topic & rival


def _is_of_another_person(pair: Comparison) -> bool:
    fact = pair.fact
    if pair.later.has_another_owner():
        return True
    whose = fact.parties - english().people or fact.parties  # of "Jorge's wife", Jorge
    is_unnamed = bool(whose) and whose.isdisjoint(pair.keys)
    may_succeed = pair.change.is_marked and not fact.parties and bool(pair.shared)
    is_their_own = pair.repeats_its_deed or not _names_the_very_thing(pair)
    if has_another_doer(pair) and is_their_own and not may_succeed:
        return is_unnamed or not fact.parties
    names_its_value = bool(pair.shared & fact.marks - english().people)
    return is_unnamed and not (names_its_value or pair.leans_on_it) and _names_someone(pair)


def _names_the_very_thing(pair: Comparison) -> bool:
    """As "Mum sold the Golf" does, but not "Mum gave up golf"."""
    before = {a.word for a, b in pairwise(pair.tokens) if b.key in pair.shared}
    is_named = not pair.shared.isdisjoint(pair.fact.names - english().nationalities)
    return before.isdisjoint({"his", "her", "their"}) and (is_named or bool(before & DETERMINERS))


def _names_someone(pair: Comparison) -> bool:
    people = english().members("famili")
    is_of_the_speaker = (
        pair.tokens[0].word in FIRST_PERSON | {"my", "our"}
        and not pair.fact.question.about_the_asker
    )
    return is_of_the_speaker or any(t.is_name or t.key in people for t in pair.strangers)


def _is_of_another_thing(pair: Comparison) -> bool:
    """As the bike is to the car, the board meeting to the team meeting, or my flight to my debt."""
    fact, lexicon = pair.fact, english()
    is_its_own = pair.has_value and bool(fact.claim.names())
    lacking = (key for words in fact.subject if words.isdisjoint(pair.keys) for key in words)
    if any(lexicon.rivals(key) & (pair.keys - fact.keys) for key in lacking) and not is_its_own:
        return True
    if not (pair.has_value and pair.has_subject) and _has_another_qualifier(pair):
        return True
    if subject_of(pair.text).isdisjoint({token.key for token in pair.strangers} - {"place"}):
        return False
    if pair.change.is_marked:
        is_named = pair.has_subject and pair.has_another_value and pair.shared - fact.parties
        return not (is_named or pair.change.replaces & fact.marks)
    return not (pair.signals_change and (pair.has_subject or pair.has_value))


def _has_another_qualifier(pair: Comparison) -> bool:
    """A noun of the fact comes after a new word, where the fact had another."""
    fact, said = pair.fact, pair.tokens
    theirs = (
        noun.key
        for first, word, noun in zip(said, said[1:], said[2:], strict=False)
        if first.word in DETERMINERS and word in pair.strangers
    )
    own = {
        noun.key: word.key
        for word, noun in pairwise(fact.claim.tokens)
        if word.is_content and noun.is_content and word.key not in pair.keys | fact.deeds
    }
    # In "I have two cats" the qualifier is the value, so only an ending can be of another.
    is_an_ending = pair.change.force >= Force.MAY_END and not pair.change.is_marked
    return any(noun in own and (is_an_ending or own[noun] not in fact.value) for noun in theirs)


def _ends_another(pair: Comparison) -> bool:
    """It is of another colour, weekday or hour; or it names what it ends, and not the fact."""
    change = pair.change
    if change.force < Force.MAY_END or change.is_marked:
        return False
    if any(ended.isdisjoint(held) for ended, held in _compared(pair)):
        return True
    objects = [token for token in pair.strangers if token.key not in change.doers]
    if pair.shared or pair.leans_on_it or not objects:
        return False
    if pair.repeats_its_deed or any(token.is_name for token in objects):
        return True
    return not pair.undoes_it and pair.sequel.nearness < _SAME_THING


def _compared(pair: Comparison) -> Iterator[tuple[set[str], set[str]]]:
    # "I stopped on Friday" says when it ended, where "on Fridays" says what did.
    days = english().members("day")
    which = [t for t in pair.change.topic if t.key not in days or t.word.endswith("s")]
    details = zip(_details(which), _details(pair.fact.claim.tokens), strict=True)
    return (each for each in details if all(each))


def _details(tokens: Sequence[Token]) -> tuple[set[str], ...]:
    lexicon, keys = english(), {token.key for token in tokens}
    parts = {part for word, part in _PARTS_OF_DAY.items() if lexicon.key(word) in keys}
    return keys & lexicon.members("colour"), keys & lexicon.members("day"), parts
