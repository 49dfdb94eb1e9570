"""A fact beside a later statement: the words that they share, and what is new in the later.

A fact has a subject, which is what the question names, and a value, which is what it adds.
"""

import re
from functools import cached_property
from itertools import pairwise

from orrin.base.text.words import words
from orrin.memory.answering.answer_types import Shape
from orrin.memory.answering.changes import Change, Force, change_in, clauses
from orrin.memory.answering.claims import Claim
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.meanings import Meanings
from orrin.memory.answering.new_values import has_another_value, is_of_time
from orrin.memory.answering.questions import Question, Role
from orrin.memory.answering.quotes import Quote
from orrin.memory.answering.sequels import Sequel
from orrin.memory.answering.tokens import (
    BE,
    DETERMINERS,
    FIRST_PERSON,
    Token,
    keys_of,
    possible_verbs,
    tokens_of,
)
from orrin.values.memories import MemoryKind

_LONGEST = 400
_PRONOUNS = frozenset({"it", "that", "them", "they", "he", "she"})
_DENIES_OR_LIMITS = re.compile(
    r"""(?x) \b(?: not | t | never | no | nobody | none | without | since | until | ex | former
    | enough | (?:my|our|the|his|her|their|s)\ (?:last|final) | for\ good | ^back )\b"""
)
_PARTICLE = re.compile(
    r"""(?x) \b(?: off | out | away | back | through | (?:up|down|over)(?!\ (?:the|a)\ \w+\ \w)
    | (?<=ed\ )in(?=\ (?:my|our|his|her)\b) | in$ )\b"""
)
"""With one of these, English makes an ending of almost any verb."""
_TONELESS = FIRST_PERSON | DETERMINERS | {"s", "and", "is", "are"}
_PAST = frozenset({"had", "did", "was", "were", "been"})
_NAMING = frozenset({"call", "name"})
_A_PURCHASE = re.compile(r"(?i)\bpaid \S*\d\S*(?: \w+)? for\b")
_UNIT = re.compile(r"\d ?([a-z]+)")


def signals_change(text: str, change: Change) -> bool:
    """By its grammar, whatever its verb. A particle in a habit, as in "I wake up", is no sign."""
    said = words(text)
    plain, lexicon = " ".join(said), english()
    is_a_habit = not any(
        lexicon.may_be_past(word) or word in BE | {"s", "had", "ll", "will"} or word.endswith("ing")
        for word in said
    )
    has_a_particle = bool(_PARTICLE.search(plain)) and not is_a_habit
    return change.force >= Force.CHANGES or has_a_particle or bool(_DENIES_OR_LIMITS.search(plain))


class Fact:
    def __init__(self, question: Question, quote: Quote, meanings: Meanings | None) -> None:
        self.question = question
        self.quote = quote
        self.meanings = meanings
        self.claim = Claim(quote.text, question)
        self.keys = keys_of([*self.claim.tokens, *_what_its_pronoun_means(quote)])
        self.words = self.keys | {cue.key for cue in question.cues}
        """Its own, and the question's."""

    @cached_property
    def value(self) -> set[str]:
        return {token.key for token in self.claim.news} - english().light

    @cached_property
    def deeds(self) -> set[str]:
        """Its verbs, as it and the question have them."""
        asked = {cue.key for cue in self.question.cues if cue.role is Role.ACTION}
        pairs = pairwise(self.claim.tokens)
        return asked | {
            verb.key for who, verb in pairs if who.word in ("i", "we") and verb.is_content
        }

    @cached_property
    def marks(self) -> set[str]:
        """The words by which its value would be named again."""
        lexicon = english()
        news = self.claim.news
        if self.quote.short and self.quote.source.kind is not MemoryKind.TOLD:
            news = [token for token in tokens_of(self.quote.short) if token in news]
        keys = {t.key for t in news if t.word.isalpha() and t.word[1:] and not is_of_time(t)}
        units = {lexicon.key(unit) for unit in _UNIT.findall(self.quote.text)}
        plain = lexicon.light | lexicon.numbers | lexicon.members("colour") | lexicon.minor
        names = {token.key for token in news if token.is_name}
        return keys - self.deeds - units - _NAMING - (plain - names)

    @cached_property
    def subject(self) -> list[set[str]]:
        """For each thing that the question names, the words that it and the fact have for it."""
        lexicon = english()
        things = (c for c in self.question.cues if c.role is not Role.ACTION and not c.is_date)
        named = ((cue.key, self.keys & {cue.key, *lexicon.alike(cue.key)}) for cue in things)
        return [{key, *own, *lexicon.same(key)} for key, own in named if own]

    @cached_property
    def names(self) -> set[str]:
        return self.parties | {token.key for token in self.claim.names()}

    @cached_property
    def parties(self) -> set[str]:
        """The names and relatives that it is about, as opposed to those that are its value."""
        lexicon = english()
        asked = {key for cue in self.question.cues for key in (cue.key, *lexicon.alike(cue.key))}
        names = {cue.key for cue in self.question.cues if cue.is_name}
        return self.keys & (names | asked & lexicon.members("famili"))

    def has_every_cue(self, *, but_verbs: bool) -> bool:
        lexicon = english()
        keys = self.keys | keys_of(tokens_of(self.quote.source.title or ""))
        cues = [c for c in self.question.cues if c.key not in lexicon.light | lexicon.named]
        if but_verbs and any(
            c.role is not Role.ACTION and c.key in keys for c in self.question.cues
        ):
            cues = [cue for cue in cues if cue.role is not Role.ACTION]
        return all(not keys.isdisjoint({cue.key, *lexicon.alike(cue.key)}) for cue in cues)


class Comparison:
    def __init__(self, fact: Fact, sequel: Sequel) -> None:
        self.fact = fact
        self.sequel = sequel
        self.text = sequel.quote.text[:_LONGEST]
        self.later = Claim(self.text, fact.question)
        self.tokens = self.later.tokens
        self.change = change_in(self._without_news_of_other_things())
        self.is_simple = len(clauses(self.text)) == 1

    @cached_property
    def keys(self) -> set[str]:
        meant = _what_its_pronoun_means(self.sequel.quote) if self._points_back else []
        return keys_of([*self.tokens, *meant]) - self._ends_of_other_names()

    def _ends_of_other_names(self) -> set[str]:
        """The bakery on King Street has nothing in common with the vet on Chapel Street."""
        own, theirs = (
            {
                last.key: first.key
                for first, last in pairwise(each)
                if first.is_name and last.is_name
            }
            for each in (self.fact.claim.tokens, self.tokens)
        )
        differing = {key for key in own.keys() & theirs.keys() if own[key] != theirs[key]}
        return differing if differing and self.has_its_own_subject else set()

    @cached_property
    def is_past(self) -> bool:
        lexicon = english()
        return any(lexicon.may_be_past(t.word) or t.word in _PAST for t in self.verbs)

    @cached_property
    def is_whole(self) -> bool:
        """It is of the fact's very subject or value, and does not just share a word of those."""
        return self.has_subject or self.has_value or self.leans_on_it

    @cached_property
    def shared(self) -> set[str]:
        """The things of the fact's subject and value that it names."""
        lexicon = english()
        things = self.fact.marks.union(*self.fact.subject) - lexicon.minor - lexicon.light
        timely = {token.key for token in self.tokens if is_of_time(token)}
        return (things & self.keys) - timely

    @cached_property
    def has_subject(self) -> bool:
        """It has each thing that the question names, but for such as "number" or "appointment"."""
        missing = [words for words in self.fact.subject if words.isdisjoint(self.keys)]
        is_any_held = any(words & self.shared for words in self.fact.subject)
        return is_any_held and all(not words.isdisjoint(english().minor) for words in missing)

    @cached_property
    def has_value(self) -> bool:
        return not self.fact.marks.isdisjoint(self.keys)

    @cached_property
    def verbs(self) -> list[Token]:
        """The words that could be verbs, for all that their place tells."""
        return possible_verbs(self.tokens)

    @cached_property
    def repeats_its_deed(self) -> bool:
        lexicon, deeds = english(), self.fact.deeds - _NAMING
        deeds = deeds.union(*map(lexicon.alike, deeds - lexicon.light))
        return any(verb.key in deeds for verb in self.verbs)

    @cached_property
    def undoes_it(self) -> bool:
        """As moving undoes living somewhere, if it is the same people who do it."""
        if _A_PURCHASE.search(self.text) and not self.shared:  # it repays no loan
            return False
        cues = self.fact.question.cues
        bare = self.fact.words - {cue.key for cue in cues if cue.link}  # not "I walk to work"
        is_where = self.fact.question.shape in (Shape.PLACE, Shape.ADDRESS)
        if self.change.force is Force.CHANGES and not is_where:
            bare &= {cue.key for cue in cues if cue.is_head}
        doers = self.change.doers - english().light
        is_to_us = any(token.word in ("me", "us") for token in self.tokens)
        is_by_them = not doers or not doers.isdisjoint(self.fact.words) or is_to_us
        return is_by_them and not self.change.undoes.isdisjoint(bare)

    @cached_property
    def leans_on_it(self) -> bool:
        """It came next, and makes sense only as a word on what came before."""
        if self.sequel.is_reply or not self.sequel.is_next:
            return self.sequel.is_reply
        if self.change.about and self.change.about <= {token.key for token in self.strangers}:
            return False
        last = tokens_of(clauses(self.text)[-1])
        is_a_fragment = sum(t.is_content for t in last) <= 2 and self.has_another_value
        is_a_fragment &= FIRST_PERSON.union(BE).isdisjoint(token.word for token in last)
        return self._points_back or self.change.corrects or is_a_fragment

    @cached_property
    def _points_back(self) -> bool:
        """It has a pronoun, and not one for a thing that it has itself named."""
        said = [token.word for token in self.tokens]
        at = next((at for at, word in enumerate(said) if word in _PRONOUNS), None)
        if at is None:
            return False
        if said[at] == "they":  # often nobody in particular
            return "it" in said or (len(self.change.topic) <= 1 and FIRST_PERSON.isdisjoint(said))
        is_early = at <= 2 and self.is_simple  # "Sam nicked it"
        named = (t for t in self.change.topic if t in self.tokens[:at] and t in self.strangers)
        return is_early or not any(t not in self.verbs or t is self.doer for t in named)

    @cached_property
    def has_its_own_subject(self) -> bool:
        """It opens with a thing or a person that the fact does not have, and is not about us."""
        if any(token.word in FIRST_PERSON for token in self.tokens):
            return False
        return self.doer is not None and self.doer in self.strangers

    @cached_property
    def doer(self) -> Token | None:
        """Its first content word, if that comes before any verb or pronoun."""
        lexicon = english()
        for token in self.tokens:
            is_a_verb = lexicon.may_be_past(token.word) or token.word.endswith("ing")
            if token.word in FIRST_PERSON | BE | _PRONOUNS or (is_a_verb and not token.is_name):
                return None
            if token in self.change.topic:
                return token
        return None

    @cached_property
    def signals_change(self) -> bool:
        bare = [token for token in self.tokens if token.word not in DETERMINERS]
        triples = zip(bare, bare[1:], bare[2:], strict=False)
        is_given_in = any(  # "I jacked in the squash"
            verb.word.endswith("ed") and word.word == "in" and thing.key in self.shared
            for verb, word, thing in triples
        )
        return is_given_in or signals_change(self.text, self.change)

    def _without_news_of_other_things(self) -> str:
        """In "The Skoda needs new tyres", nothing is said to have changed."""
        lexicon, own = english(), self.fact.words
        known = own.union(lexicon.minor, {"place", "one"}, *map(lexicon.alike, own))

        def kept(found: re.Match[str]) -> str:
            return found[1] if known.isdisjoint(lexicon.key(found[1]).split()) else found[0]

        return re.sub(r"\bnew ([a-z]+(?: [a-z]+)?)(?=$|[.!,]| )", kept, self.text)

    @cached_property
    def tone(self) -> float:
        """Of the words that the fact does not have. Without the encoder it is neutral."""
        meanings, known = self.fact.meanings, self.fact.words | _TONELESS
        news = [
            t.word for t in self.tokens if {t.key, t.word}.isdisjoint(known) and not is_of_time(t)
        ]
        return meanings.tone_of(" ".join(news)) if meanings and news else 0.0

    @cached_property
    def has_another_value(self) -> bool:
        fact, is_marked = self.fact, self.change.is_marked or self.sequel.is_reply
        return has_another_value(fact.claim, self.later, fact.question, is_marked=is_marked)

    @cached_property
    def strangers(self) -> list[Token]:
        """The words of its topic that neither the fact nor the question has."""
        lexicon, fact = english(), self.fact
        known = fact.words | lexicon.light | lexicon.general
        if self.change.doers.isdisjoint(fact.words):  # "My wife quit her job" ends no marriage
            known |= lexicon.ties
        known = known.union(
            *(lexicon.alike(c.key) for c in fact.question.cues), *map(lexicon.alike, fact.deeds)
        )
        return [
            token
            for token in self.change.topic
            if known.isdisjoint({token.key, *lexicon.same(token.key)})
            and fact.words.isdisjoint(lexicon.members(token.key))
            and not (is_of_time(token) or token.word.endswith("ly"))
            and not (token.key in self.change.doers and token.key in lexicon.members("job"))
        ]


def _what_its_pronoun_means(quote: Quote) -> list[Token]:
    source = quote.source
    return tokens_of(source.title or "") if source.kind is MemoryKind.TOLD else []
