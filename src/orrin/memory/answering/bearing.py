"""How a later statement bears on a fact: it ends it, may end it, changes it, or leaves it be.

A fact has a subject, which is what the question names, and a value, which is what it adds. A later
statement must first be about the same matter. It then ends the fact if it says so and names nothing
else, and changes it if it has another value of the same sort.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import pairwise

from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.changes import Change, Force, change_in, clauses
from orrin.memory.answering.claims import Claim
from orrin.memory.answering.facts import subject_of
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.look_alikes import is_of_a_part, is_of_another
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.new_values import has_another_value, is_of_time
from orrin.memory.answering.questions import Question, Role
from orrin.memory.answering.quotes import Quote
from orrin.memory.answering.tokens import BE, FIRST_PERSON, Token, keys_of, tokens_of
from orrin.values.memories import MemoryKind

# Cosines between a fact and a later statement.
_UNRELATED = 0.25
"""Below this, a shared word is chance."""
_SAME_MATTER = 0.5
"""From this, a statement that plainly changes something needs to share no word."""

_FEW = 2
"""With more new words than these, a statement is about something else."""

_SPEAKER = FIRST_PERSON | {"my", "our"}
_UNIT = re.compile(r"\d ?([a-z]+)")


class Effect(Enum):
    ENDS = auto()
    MAY_END = auto()
    CHANGES = auto()
    CASTS_DOUBT = auto()
    """It tells how the matter stands, in words that are not known to end it or to leave it be."""


@dataclass(frozen=True, slots=True)
class Sequel:
    """A statement that was made after a fact."""

    quote: Quote
    is_reply: bool = False
    """It named nothing, and came straight after the fact was told or quoted."""


class Fact:
    def __init__(self, question: Question, quote: Quote, meanings: Meanings | None) -> None:
        self.question = question
        self.quote = quote
        self.meanings = meanings
        self.claim = Claim(quote.text, question)
        self.keys = keys_of(self.claim.tokens)
        self.words = self.keys | {cue.key for cue in question.cues}
        """Its own, and the question's."""

    @cached_property
    def value(self) -> set[str]:
        return {token.key for token in self.claim.news} - english().light

    @cached_property
    def marks(self) -> set[str]:
        """The words by which its value would be named again: its names, or else its nouns."""
        lexicon = english()
        words = (t for t in self.claim.names() or self.claim.news if t.word.isalpha())
        keys = {token.key for token in words if not is_of_time(token) and len(token.word) > 2}
        units = {lexicon.key(unit) for unit in _UNIT.findall(self.quote.text)}
        return (
            keys
            - lexicon.verbs
            - lexicon.numbers
            - lexicon.members("colour")
            - units
            - lexicon.minor
        )

    @cached_property
    def subject(self) -> list[set[str]]:
        """For each thing that the question names, the words that it and the fact have for it."""
        lexicon = english()
        things = (c for c in self.question.cues if c.role is not Role.ACTION and not c.is_date)
        named = ((cue.key, self.keys & {cue.key, *lexicon.alike(cue.key)}) for cue in things)
        return [{key, *own, *lexicon.same(key)} for key, own in named if own]

    @cached_property
    def deeds(self) -> set[str]:
        """Its verbs, as it and the question have them."""
        asked = {cue.key for cue in self.question.cues if cue.role is Role.ACTION}
        return asked | {token.key for token in self.claim.tokens if token.key in english().verbs}

    @cached_property
    def parties(self) -> set[str]:
        """The names and relatives that it is about, as opposed to those that are its value."""
        lexicon = english()
        asked = {key for cue in self.question.cues for key in (cue.key, *lexicon.alike(cue.key))}
        names = {cue.key for cue in self.question.cues if cue.is_name}
        return self.keys & (names | asked & lexicon.members("famili"))

    @cached_property
    def counterparts(self) -> set[str]:
        """Whom it ties the speaker to, as "I owe Priya" does to Priya."""
        tokens, lexicon = self.claim.tokens, english()
        if FIRST_PERSON.isdisjoint(token.word for token in tokens):
            return set()
        pairs = [*pairwise(tokens), *pairwise(reversed(tokens))]
        dealt_with = (who for verb, who in pairs if verb.key in lexicon.dealings)
        people = {who.key for who in dealt_with if who.is_content and who.word.isalpha()}
        return (
            people | self.parties | (self.marks if self.question.shape is Shape.PERSON else set())
        )

    def has_every_cue(self) -> bool:
        lexicon = english()
        keys = self.keys | keys_of(tokens_of(self.quote.source.title or ""))
        cues = (c for c in self.question.cues if c.key not in lexicon.light | lexicon.named)
        return all(not keys.isdisjoint({cue.key, *lexicon.alike(cue.key)}) for cue in cues)

    def effect_of(self, sequel: Sequel) -> Effect | None:
        return _Comparison(self, sequel).effect()


class _Comparison:
    def __init__(self, fact: Fact, sequel: Sequel) -> None:
        self._fact = fact
        self._sequel = sequel
        self._text = sequel.quote.text
        self._later = Claim(self._text, fact.question)
        about = sequel.quote.source.title if sequel.quote.source.kind is MemoryKind.TOLD else ""
        self._keys = keys_of([*self._later.tokens, *tokens_of(about or "")])
        self._change = change_in(self._text)
        self._lexicon = english()

    def effect(self) -> Effect | None:
        change, question = self._change, self._fact.question
        if change.force is Force.UNREAL or not (self._sequel.is_reply or self._is_of_the_same()):
            return None
        is_written = self._sequel.quote.source.kind is MemoryKind.PASSAGE
        if is_written and not (self._has_subject or self._has_value):
            return None
        if is_written and change.force not in (Force.CHANGES, Force.ENDS):
            return None
        if question.is_past and not (change.corrects or self._undoes(change)):
            return None  # what was so stays so
        if self._endings and not change.is_marked and all(map(self._spares, self._endings)):
            return None
        is_changed = self._is_changed()
        if ending := self._ending():
            return Effect.MAY_END if is_changed else ending
        if is_changed:
            return Effect.CHANGES
        is_touched = Force.MAY_CHANGE <= change.force <= Force.CHANGES and self._is_named(change)
        is_touched &= self._sequel.is_reply or not any(map(is_of_time, change.topic))
        if is_touched and not self._strangers(change, verbs=False):
            return Effect.MAY_END
        is_in_doubt = (is_touched and self._is_a_new_state()) or self._is_between_its_parties()
        return Effect.CASTS_DOUBT if is_in_doubt and not is_written else None

    def _is_a_new_state(self) -> bool:
        """As "The gym is derelict now" is: its one new word says how the thing is."""
        strangers = self._strangers(self._change)
        return self._change.is_marked and len(strangers) == 1 and strangers[0] in self._states

    @cached_property
    def _states(self) -> list[Token]:
        """The words that follow a form of "be", and tell of nothing under way."""
        tokens = [t for t in self._later.tokens if t.word not in ("all", "now")]
        said = (state for verb, state in pairwise(tokens) if verb.word in BE | {"s"})
        return [state for state in said if not state.word.endswith("ing")]

    def _is_between_its_parties(self) -> bool:
        """It tells how the two stand, or of the money between them, and of no everyday deed."""
        fact, lexicon, tokens = self._fact, self._lexicon, self._later.tokens
        if fact.counterparts.isdisjoint(self._keys) or self._is_of_another_side():
            return False
        if Shape.MONEY.is_in(fact.quote.text):
            amounts = {key for key in fact.keys if key.isdigit()}
            if not self._keys.isdisjoint(amounts | lexicon.money):
                return True
        is_of_both = any(token.word in FIRST_PERSON for token in tokens)
        others = lexicon.verbs - fact.deeds
        deeds = (t for t in self._change.topic if t.key in others and t not in self._states)
        is_under_way = any(a.word in BE and b.word.endswith("ing") for a, b in pairwise(tokens))
        return (
            is_of_both
            and not (is_under_way or any(deeds))
            and len(self._strangers(self._change)) <= _FEW
        )

    @cached_property
    def _endings(self) -> list[Change]:
        return [each for each in map(change_in, clauses(self._text)) if each.force >= Force.MAY_END]

    def _spares(self, ending: Change) -> bool:
        return ending.force is Force.ENDS and is_of_another(ending, self._fact.claim.tokens)

    @cached_property
    def _nearness(self) -> float | None:
        meanings = self._fact.meanings
        return meanings.between(self._fact.quote.text, self._text) if meanings else None

    @cached_property
    def _has_subject(self) -> bool:
        """It has each thing that the question names, but for such as "number" or "appointment"."""
        if self._is_of_another_side():
            return False
        minor = self._lexicon.minor
        missing = [words for words in self._fact.subject if words.isdisjoint(self._keys)]
        held = [words for words in self._fact.subject if words not in missing]
        has_more = any(words.isdisjoint(minor) for words in held) or (bool(held) and not missing)
        return has_more and all(not words.isdisjoint(minor) for words in missing)

    def _is_of_another_side(self) -> bool:
        """The subject is only a person, and it tells of their flight, say, and not their debt."""
        fact, tokens = self._fact, self._later.tokens
        if not all(words & fact.parties for words in fact.subject):
            return False
        triples = zip(tokens, tokens[1:], tokens[2:], strict=False)
        owned = (
            thing for who, mark, thing in triples if who.key in fact.parties and mark.word == "s"
        )
        strangers = self._strangers(self._change)
        is_of_another_deed = bool(self._change.undoes) and not self._undoes(self._change)
        return is_of_another_deed or any(token in strangers for token in owned)

    @cached_property
    def _has_value(self) -> bool:
        return not self._fact.marks.isdisjoint(self._keys)

    def _undoes(self, change: Change) -> bool:
        """As moving undoes living somewhere, if it is the same people who do it."""
        fact = self._fact
        if change.force is not Force.CHANGES:
            return not change.undoes.isdisjoint(fact.words)
        is_where = fact.question.shape in (Shape.PLACE, Shape.ADDRESS)
        undone = fact.words if is_where else {cue.key for cue in fact.question.cues if cue.is_head}
        is_by_them = not change.doers or not change.doers.isdisjoint(fact.words)
        is_to_us = any(token.word in ("me", "us") for token in self._later.tokens)
        return (is_by_them or is_to_us) and not change.undoes.isdisjoint(undone)

    def _is_of_the_same(self) -> bool:
        """It is not about someone else, nor about another thing of the kind."""
        fact, lexicon, keys = self._fact, self._lexicon, self._keys
        names_it = self._has_value and bool(fact.claim.names())
        if fact.parties and fact.parties.isdisjoint(keys) and not names_it:
            return False
        lacking = (key for words in fact.subject if words.isdisjoint(keys) for key in words)
        if any(lexicon.rivals(key) & (keys - fact.keys) for key in lacking) and not names_it:
            return False
        is_its_subject = subject_of(self._text) <= fact.words | lexicon.general | {"place"}
        if not (is_its_subject or (self._has_subject and self._change.force)):
            return False
        return not (self._later.has_another_owner() or self._has_another_doer())

    def _has_another_doer(self) -> bool:
        """As "Jo stopped playing" has, but not "The doctor doubled my dose"."""
        later = self._later
        doer = next((token for token in later.tokens if token.is_content), None)
        if doer is None or doer.key in self._fact.keys:
            return False
        if not any(token.word in FIRST_PERSON for token in self._fact.claim.tokens[:1]):
            return False
        at = later.tokens.index(doer)
        is_mine = any(t.word in _SPEAKER for t in later.tokens[at:])
        is_mine = is_mine or any(t.word in FIRST_PERSON for t in later.tokens[:at])
        is_named = doer in later.names() and doer in self._change.topic
        is_person = doer.key in self._lexicon.people or is_named
        return is_person and not is_mine and not self._lexicon.is_past(doer.word)

    def _is_named(self, change: Change) -> bool:
        """Its topic has the fact's subject or value, or is nothing but its verb or a name in it."""
        if self._sequel.is_reply:
            return True
        topic = {token.key for token in change.topic}
        has_subject = self._has_subject and any(words & topic for words in self._fact.subject)
        is_shared = has_subject or bool(self._fact.marks & topic)
        acted_on = self._fact.deeds | (self._fact.parties - change.doers)
        is_shared |= bool(topic & acted_on) and not self._strangers(change)
        return is_shared and self._is_related()

    def _ending(self) -> Effect | None:
        for change in (each for each in self._endings if not self._spares(each)):
            strangers, is_undone = self._strangers(change), self._undoes(change)
            names_value = bool(self._fact.claim.names()) and self._has_value
            if change.undoes and not is_undone and not self._is_by_its_value(change):
                continue  # to pay Tom back does not end his being my dentist
            if not strangers and (is_undone or self._is_named(change)):
                is_whole = not is_of_a_part(change, self._fact.claim.tokens)
                return Effect.ENDS if change.force is Force.ENDS and is_whole else Effect.MAY_END
            is_of_a_deed = any(token.word.endswith("ing") for token in strangers)
            if change.force is Force.ENDS and self._is_named(change) and not is_of_a_deed:
                is_close = (self._nearness or 0) >= _SAME_MATTER
                return Effect.MAY_END if names_value or is_close or self._fact.parties else None
        return None

    def _is_by_its_value(self, change: Change) -> bool:
        """Whoever the fact names did it, and to nothing, as in "Lucy moved out"."""
        topic = {token.key for token in change.topic}
        return bool(topic) and topic == change.doers <= self._fact.marks

    def _is_changed(self) -> bool:
        fact, change = self._fact, self._change
        if not has_another_value(
            fact.claim, self._later, fact.question, is_marked=change.is_marked
        ):
            return False
        if self._sequel.is_reply or (change.force is Force.CHANGES and self._undoes(change)):
            return True
        if not change.is_marked:
            return self._has_subject and not self._is_a_remark() and self._is_related()
        is_where = fact.question.shape is Shape.PLACE  # much else happens in a place
        has_old_value = (self._has_value and not is_where) or bool(fact.value & change.replaces)
        return self._is_related() if self._has_subject or has_old_value else self._is_a_paraphrase()

    def _is_related(self) -> bool:
        return self._nearness is None or self._nearness >= _UNRELATED

    def _is_a_remark(self) -> bool:
        """As "I bought the boiler in Hull" is, whose everyday deed the fact does not have."""
        fact, later, lexicon = self._fact, self._later, self._lexicon
        own = fact.keys.union(fact.deeds, *map(lexicon.alike, fact.deeds))
        said = {t.key for t in tokens_of(clauses(self._text)[-1]) if not t.is_name}
        has_another_deed = bool(said & lexicon.verbs - lexicon.light - own)
        is_aside = later.is_narrower() or later.is_bygone() or self._change.force is Force.ENDS
        return has_another_deed or is_aside

    def _is_a_paraphrase(self) -> bool:
        """It names neither subject nor value, but nothing in their place, and is of that matter."""
        fact, later, topic = self._fact, self._later, self._change.topic
        lacking = (
            c for c in fact.question.cues if c.role is Role.THING and c.key not in self._keys
        )
        first = later.tokens[0]
        is_anothers = first in topic and first in later.names() and first.key not in fact.keys
        if is_anothers or any(map(later.has_instead, lacking)):
            return False
        units = set(_UNIT.findall(fact.quote.text)) & set(_UNIT.findall(self._text))
        if units and all(not token.word.isalpha() or token.word in units for token in topic):
            return True  # "I'm down to 79 kg"
        return (self._nearness or 0) >= _SAME_MATTER

    def _strangers(self, change: Change, *, verbs: bool = True) -> list[Token]:
        """The words of its topic that neither the fact nor the question has."""
        lexicon, fact = self._lexicon, self._fact
        verbs_asked = (lexicon.alike(c.key) for c in fact.question.cues if c.role is Role.ACTION)
        known = fact.words.union(lexicon.light, lexicon.general, *verbs_asked)
        return [
            token
            for token in change.topic
            if known.isdisjoint({token.key, *lexicon.same(token.key), *lexicon.members(token.key)})
            and not (token.key in lexicon.ties or is_of_time(token) or token.word.endswith("ly"))
            and not (token.key in change.doers and token.key in lexicon.members("job"))
            and (verbs or not (lexicon.is_past(token.word) or token.key in change.deeds))
        ]
