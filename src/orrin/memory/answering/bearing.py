"""How a later statement bears on a fact.

Any statement on the fact's subject is shown with it, however it is worded, unless it is plainly of
something else or plainly a remark. Known words of change only make the reply's lead plainer.
"""

from enum import Enum, auto

from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.changes import Force
from orrin.memory.answering.comparison import Comparison, Fact
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.look_alikes import (
    has_another_doer,
    is_of_a_belonging,
    is_of_a_part,
    is_of_another,
)
from orrin.memory.answering.remarks import (
    has_its_own_object,
    is_a_plain_remark,
    is_of_another_aspect,
    odds_of_a_change,
    was_done_to_it,
)
from orrin.memory.answering.sequels import LEAST_NEAR, Sequel
from orrin.values.memories import MemoryKind

UNSURE_FROM = -0.3
"""The log odds of a change from which the later statement comes first. To miss one costs more."""

# Cosines between a fact and a later statement.
_UNRELATED = 0.12
"""Below this, a shared word is chance."""
_NEAR_WITH_A_NEW_VALUE, _NEAR, _NEAR_WITH_ITS_OWN_SUBJECT = LEAST_NEAR, 0.3, 0.5
"""From these, a statement that may change something needs to share no word."""
_NEAR_WITH_NO_SIGN = 0.45
_MUCH_NEARER = 0.2
"""By how much another fact is nearer to a statement, for that to be the one that is meant."""


class Effect(Enum):
    ENDS = auto()
    CHANGES = auto()
    CASTS_DOUBT = auto()
    ADDS = auto()
    """Both seem to hold, on evidence that could mislead."""


def effect_on(fact: Fact, sequel: Sequel) -> Effect | None:
    pair = Comparison(fact, sequel)
    if not may_bear(pair):
        return None
    if _is_in_conversation(pair) and (is_of_a_belonging(pair) or is_of_another_aspect(pair)):
        return Effect.ADDS if pair.is_whole and not is_a_plain_remark(pair) else None
    if _is_plainly_ended(pair):
        return Effect.ENDS
    is_for_another = _is_meant_for_another(pair)
    if restates(pair) and not is_for_another:
        return Effect.CHANGES
    if not _is_in_conversation(pair):
        is_plain = pair.change.force in (Force.CHANGES, Force.ENDS) and len(pair.strangers) < 2
        return Effect.CASTS_DOUBT if is_plain and pair.is_whole else None
    if was_done_to_it(pair):
        return Effect.CASTS_DOUBT
    if is_a_plain_remark(pair):
        return None
    if is_for_another:
        return Effect.ADDS if pair.has_subject or pair.has_value else None
    if sequel.is_reply or pair.undoes_it or odds_of_a_change(pair) > UNSURE_FROM:
        return Effect.CASTS_DOUBT
    is_close = pair.shared or pair.leans_on_it or sequel.nearness >= _NEAR_WITH_ITS_OWN_SUBJECT
    return Effect.ADDS if is_close else None


def may_bear(pair: Comparison) -> bool:
    if not pair.tokens or pair.change.force is Force.UNREAL:
        return False
    if not _is_on_its_subject(pair) or is_of_another(pair):
        return False
    return not pair.fact.question.is_past or _mends_the_past(pair)


def restates(pair: Comparison) -> bool:
    """It gives the same subject another value, and says so or has no verb of its own."""
    fact, later = pair.fact, pair.later
    if not pair.has_another_value or has_another_doer(pair):
        return False
    if pair.change.is_marked or pair.sequel.is_reply:
        is_where = fact.question.shape is Shape.PLACE  # much else happens in a place
        is_named = pair.has_subject or (pair.has_value and not is_where)
        return is_named or pair.leans_on_it or pair.undoes_it or not pair.shared
    if later.is_narrower() or later.is_bygone():
        return False
    is_whole = pair.has_subject or pair.leans_on_it or not (fact.subject or pair.shared)
    lexicon = english()
    verbs = (t for t in pair.verbs if t.key in lexicon.verbs or lexicon.may_be_past(t.word))
    return is_whole and not any(verb in pair.strangers for verb in verbs)


def _is_on_its_subject(pair: Comparison) -> bool:
    """By a word of its subject or value, by coming next, by its verb, or by its meaning."""
    if not _is_in_conversation(pair):
        return pair.change.force >= Force.CHANGES and (pair.is_whole or pair.repeats_its_deed)
    if pair.leans_on_it or pair.undoes_it:
        return True
    if pair.shared:
        return not 0 < pair.sequel.nearness < _UNRELATED
    is_by_its_verb = pair.repeats_its_deed and not pair.has_its_own_subject
    is_by_its_verb &= pair.fact.question.about_the_asker or not pair.fact.subject
    return (is_by_its_verb and (pair.signals_change or not pair.strangers)) or _is_near(pair)


def _is_near(pair: Comparison) -> bool:
    """It may change something, and no earlier fact is nearer to it."""
    sequel, least = pair.sequel, _NEAR
    is_of_its_own = pair.has_its_own_subject or (pair.fact.subject and has_its_own_object(pair))
    if is_of_its_own and not pair.repeats_its_deed:
        least = _NEAR_WITH_ITS_OWN_SUBJECT
    elif pair.change.is_marked and pair.has_another_value and not pair.fact.question.is_yes_or_no:
        least = _NEAR_WITH_A_NEW_VALUE
    if sequel.nearness < (least if pair.signals_change else max(least, _NEAR_WITH_NO_SIGN)):
        return False
    if pair.change.force is Force.CHANGES and not (pair.has_another_value or pair.strangers):
        return False
    may_change = pair.signals_change or pair.change.force is Force.MAY_CHANGE or pair.tone > 0
    may_change |= not pair.is_simple or (pair.repeats_its_deed and pair.has_another_value)
    return may_change and sequel.nearness > sequel.nearest_other()


def _is_in_conversation(pair: Comparison) -> bool:
    """In a document or a transcript, many sentences share a word by chance."""
    source = pair.sequel.quote.source
    return source.kind is MemoryKind.TOLD and not source.speaker


def _mends_the_past(pair: Comparison) -> bool:
    """What was so stays so, though where a thing was put or who was lent it may be out of date."""
    if pair.change.corrects or pair.undoes_it or pair.sequel.is_reply:
        return True
    if pair.fact.question.days or not pair.shared:
        return False
    return pair.signals_change or (pair.has_subject and pair.has_value)


def _is_plainly_ended(pair: Comparison) -> bool:
    change = pair.change
    if change.force is not Force.ENDS or change.is_marked or pair.strangers:
        return False
    is_named = pair.is_whole or pair.repeats_its_deed
    return (pair.undoes_it or (is_named and not change.undoes)) and not is_of_a_part(pair)


def _is_meant_for_another(pair: Comparison) -> bool:
    """It has new words, and is much nearer to another fact."""
    sequel = pair.sequel
    if sequel.is_reply or not pair.strangers or not sequel.nearness:
        return False
    return sequel.nearest_other() >= sequel.nearness + _MUCH_NEARER
