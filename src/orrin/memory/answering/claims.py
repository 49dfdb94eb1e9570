"""What one sentence adds to a question: about whom, and whether it is the sort of thing asked."""

import re
from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

from orrin.memory.answering.answer_types import TIMES, Shape
from orrin.memory.answering.lexicon import english
from orrin.memory.answering.questions import Cue, Question, Role
from orrin.memory.answering.tokens import BE, DETERMINERS, FIRST_PERSON, Token, tokens_of

_PLACING = frozenset({"in", "on", "near", "under", "behind", "of"})
_HOSTING = frozenset({"at", "from"})
"""These lead to a place, unless the question's own verb makes it a party: "works at Acme"."""

_BEFORE_A_NOUN = frozenset({"at", "to", "from", "for", "of", "after", "before"})
_BEFORE_A_NAME = frozenset({"to", "with", "from", "at", "in", "by"})
_MAY_BE_A_NAME = re.compile(r"[^\W\d]+(?<!ing)(?<!ed)")
_MAY_BE_A_VERB = re.compile(r"\w+(?:s|ed)|from")
_NAMING = frozenset({"called", "named", "name"})
_UNSETTLED = re.compile(
    r"""(?ix) \b(?: (?:do\ not|don.t|can.t|cannot|never)\ (?:know|remember|recall) | no\ idea
    | not\ sure | forgot(?:ten)? | wonder(?:ing)? | (?:need|have|want)\ to\ (?:find|look\ up|ask)
    | asked\ (?:who|which|what|when|where|whether|how) | unknown | tb[cd] )\b"""
)
_CALLED_OFF = re.compile(r"(?i)\b(?:is|was|been|got) (?:cancell?ed|called off|postponed)\W*$")


def is_unsettled(sentence: str) -> bool:
    """It says that something is not known."""
    return bool(_UNSETTLED.search(sentence))


class Claim:
    def __init__(self, sentence: str, question: Question) -> None:
        self.tokens = tokens_of(sentence)
        self.text = sentence
        self._question = question
        self._lexicon = english()

    @cached_property
    def news(self) -> list[Token]:
        """The words that the question does not have. A date is no news unless one is asked for."""
        lexicon, question = self._lexicon, self._question
        asked = {
            key for cue in question.cues for key in (*cue.key.split(), *lexicon.alike(cue.key))
        }
        news = [token for token in self.tokens if token.is_content and token.key not in asked]
        is_which = any(cue.role is Role.KIND and cue.key in lexicon.named for cue in question.cues)
        if is_which or question.shape in (Shape.PERSON, Shape.PLACE):
            return [token for token in news if not self._is_date(token)]
        return news

    def gives_what_is_asked(self) -> bool:
        question = self._question
        if question.is_yes_or_no or question.wants_all:
            return question.is_yes_or_no or bool(self.news)
        if not self.news or is_unsettled(self.text):
            return False
        if question.shape in TIMES and _CALLED_OFF.search(self.text):
            return True
        if question.shape in (Shape.PERSON, Shape.NAME):
            return self._names_someone()
        if question.shape is Shape.PLACE and self._has_the_action():
            return question.shape.is_in(self.text) or any(
                t.word in ("for", "to") for t in self.tokens
            )
        if question.wants_value:
            return self._gives_value() and question.shape.is_in(self.text)
        # With "I just sold it", the date on which it was said is the answer.
        is_fresh = question.is_past and any(token.word == "just" for token in self.tokens)
        if question.shape is Shape.PLACE and self._goes_to_an_uncased_name():
            return True
        return question.shape.is_in(self.text) or (is_fresh and question.shape in TIMES)

    def gives_bare_code(self) -> bool:
        """As in "My locker is 214"."""
        value = self._complement()
        return 0 < len(value) <= 3 and all(Shape.CODE.is_in(token.word) for token in value)

    def names(self) -> list[Token]:
        """The new names in it. A first word counts if it could be one."""
        first = self.tokens[0]
        may_open = self.text.lstrip("|-*+> ")[:1].isupper() and first.key not in self._lexicon.verbs
        uncased = self._uncased_names
        capitalised = (
            t for t in self.news if t.is_name or t in uncased or (t is first and may_open)
        )
        value = self._complement()[:1]
        described = [token for token in value if token.key in self._lexicon.nationalities]
        if self._question.shape not in (Shape.PERSON, Shape.NAME):
            described = []
        return [token for token in capitalised if token.word.isalpha() and token not in described]

    @cached_property
    def _uncased_names(self) -> list[Token]:
        """Where no capitals were typed, the words that stand as names do and are nothing else."""
        lexicon, tokens = self._lexicon, self.tokens
        found: list[Token] = []
        for at, token in enumerate(tokens if self.text.islower() else ()):
            is_known = token.key in lexicon.verbs or lexicon.rivals(token.key)
            if is_known or not token.is_content or not _MAY_BE_A_NAME.fullmatch(token.word):
                continue
            if at:
                last = tokens[at - 1]
                is_joined = last in found or (last.word == "and" and tokens[at - 2] in found)
                is_a_name = last.word in _BEFORE_A_NAME or last.key in lexicon.people or is_joined
            else:
                is_a_name = any(_MAY_BE_A_VERB.fullmatch(each.word) for each in tokens[1:2])
            found += [token] * is_a_name
        return found

    def is_about_another(self) -> bool:
        """As "Sam's number" is, to one who asks for "my number", or "Ana lives" to "do I live"."""
        tokens, news, question = self.tokens, self.news, self._question
        if self.has_another_owner():
            return not question.text.lower().startswith("whose")
        if not question.about_the_asker or any(token.word in FIRST_PERSON for token in tokens):
            return False
        subject = tokens[tokens[0].word in DETERMINERS :][:2] if tokens else []
        if len(subject) < 2 or subject[0] not in news:
            return False
        is_doer = subject[1].key in self._lexicon.verbs and subject[1] not in news
        return is_doer and (subject[0].key in self._lexicon.people or subject[0] in self.names())

    def has_another_owner(self) -> bool:
        """What is asked of belongs to someone new, or someone new belongs to who is asked of."""
        question, news, people = self._question, self.news, self._lexicon.people
        owners = {cue.key for cue in question.cues if cue.is_owner}
        plain = [token for token in self.tokens if token.word not in self._lexicon.filler]
        for at, (owner, mark, owned) in enumerate(zip(plain, plain[1:], plain[2:], strict=False)):
            if mark.word != "s" or not (owner.is_content and owned.is_content):
                continue
            if owner in news and owned not in news:
                is_named = at and plain[at - 1].key in owners  # "my sister Ana's number"
                if not is_named and (question.is_first_person or owners or owner.key in people):
                    return True
            elif owner not in news and owned in news and owned.key in people:
                is_subject = owned not in self._complement()
                if is_subject and not owners and all(c.role is Role.THING for c in question.cues):
                    return True
        return False

    def has_instead(self, missing: Cue) -> bool:
        """It has another word in the place of the missing one: "knee pain" for "hip pain"."""
        if missing.role is Role.ACTION:
            deeds = self._lexicon.verbs - self._lexicon.light
            return any(token.key in deeds for token in self.news)
        bare = (token for token in self.tokens if token.word not in DETERMINERS)
        if any(a.word == missing.link and b in self.news for a, b in pairwise(bare)):
            return True
        cues = self._question.cues
        at = cues.index(missing)
        following = cues[at + 1].key if not missing.is_head and at + 1 < len(cues) else None
        leading = cues[at - 1].key if at and not cues[at - 1].is_head else None
        subject = self.tokens[: len(self.tokens) - len(self._complement())]
        return any(
            (a in self.news and b.key == following)
            or (a.key == leading and b in self.news and b in subject and bool(self._complement()))
            for a, b in pairwise(self.tokens)
        )

    def is_narrower(self) -> bool:
        """As "the car key" is than "the key", and "the locker room" than "the locker"."""
        heads = {c.key for c in self._question.cues if c.role is Role.THING and c.is_head}
        subject = self.tokens[1 : len(self.tokens) - len(self._complement())]
        is_qualified = any(a in self.news and b.key in heads for a, b in pairwise(subject))
        qualifies = any(a.key in heads and b in self.news for a, b in pairwise(subject))
        is_at_times = self._question.shape is Shape.PLACE and Shape.FREQUENCY.is_in(self.text)
        return is_qualified or is_at_times or (qualifies and bool(self._complement()))

    def is_bygone(self) -> bool:
        """It says what was, to one who asks what is."""
        verb = next((token.word for token in self.tokens if token.word in BE), "")
        value = self._complement()[:1]
        is_passive = any(self._lexicon.is_past(token.word) for token in value)
        return verb in ("was", "were") and not (is_passive or self._question.is_past)

    def lacks_a_name(self) -> bool:
        """As "The beach is near the hotel" does, to one who asks "Which hotel are we in?"."""
        cues, named = self._question.cues, self._lexicon.named
        return any(c.role is Role.KIND and c.key in named for c in cues) and not self.names()

    def places_a_deed(self) -> bool:
        """As "The car is insured in Leeds" does, to one who asks where the car is."""
        question, lexicon = self._question, self._lexicon
        if question.shape is not Shape.PLACE or any(c.role is Role.ACTION for c in question.cues):
            return False
        deeds = (t for t in self.news if lexicon.is_past(t.word) and t.key not in lexicon.light)
        return any(not lexicon.implied_by({token.key}) for token in deeds)

    def has_its_verb_as_a_noun(self) -> bool:
        """As "the coffee at work" has, to one who asks "Where do I work?"."""

        def is_noun(key: str, tokens: Sequence[Token]) -> bool:
            before = [a.word for a, b in pairwise(tokens) if b.key == key]
            return bool(before) and all(word in _BEFORE_A_NOUN for word in before)

        cues, asked = self._question.cues, self._question.tokens
        is_sole = len(cues) == 1 and cues[0].role is Role.ACTION
        return is_sole and is_noun(cues[0].key, self.tokens) and not is_noun(cues[0].key, asked)

    def _is_date(self, token: Token) -> bool:
        is_named = token.key in self._lexicon.members("day") | self._lexicon.members("month")
        pairs = pairwise(self.tokens)
        before = next((a.word for a, b in pairs if b is token), "is")
        return is_named and before not in BE | _NAMING

    def _gives_value(self) -> bool:
        """It says what the thing is, and does not merely mention it."""
        words = {token.word for token in self.tokens}
        has_link = not words.isdisjoint(BE | {"s"}) or bool(re.search("[:=|]", self.text))
        is_called = any(cue.key in self._lexicon.verbs for cue in self._question.cues)
        is_member = any(self._lexicon.members(cue.key) for cue in self._question.cues)
        is_exact = self._question.shape is not Shape.ANY or Shape.CODE.is_in(self.text)
        return has_link or is_called or is_member or is_exact or bool(self.names())

    def _names_someone(self) -> bool:
        wants_person, names = self._question.shape is Shape.PERSON, self.names()
        barred = _PLACING if self._has_the_action() else _PLACING | _HOSTING
        is_placed = False
        for index, token in enumerate(self.tokens):
            before = self.tokens[index - 1].word if index else ""
            carries_on = is_placed and (token.is_name or before in DETERMINERS)
            is_placed = before in barred or carries_on
            if token not in self.news or token.word in _NAMING:
                continue
            is_named = before in _NAMING or (
                token in names and token in self._complement()[:1] and self._says_name()
            )
            if is_named or (wants_person and token.key in self._lexicon.people):
                return True
            if token in names and not is_placed and (wants_person or self._is_beside_cue(index)):
                return True
        return self._is_uncased_name()

    def _goes_to_an_uncased_name(self) -> bool:
        return any(
            verb.key in self._lexicon.verbs and to.word == "to" and name in self._uncased_names
            for verb, to, name in zip(self.tokens, self.tokens[1:], self.tokens[2:], strict=False)
        )

    def _says_name(self) -> bool:
        return any(a.word == "name" and b.word in BE for a, b in pairwise(self.tokens))

    def _is_uncased_name(self) -> bool:
        """One who types no capitals writes "my dentist is dr lind"."""
        value = [token for token in self._complement() if token.word != "now"]
        is_name = all(token in self.news and token.word.isalpha() for token in value)
        return self.text.islower() and is_name and 0 < len(value) <= 3

    def _has_the_action(self) -> bool:
        deeds, own = self._lexicon.verbs - self._lexicon.light, {t.key for t in self.tokens}
        asked = (cue.key for cue in self._question.cues if cue.key in deeds)
        return any(not own.isdisjoint({key, *self._lexicon.alike(key)}) for key in asked)

    def _is_beside_cue(self, index: int) -> bool:
        """As the name is in "my cat Miso", "my cat is Miso" and "Miso is my cat"."""
        linking = BE | DETERMINERS | {"s", "name"}
        for side in (self.tokens[:index][::-1], self.tokens[index + 1 :]):
            near = next((token for token in side if token.word not in linking), None)
            if near and near.is_content and near not in self.news:
                return True
        return False

    def _complement(self) -> list[Token]:
        """What follows the first form of "be"."""
        at = next((index for index, token in enumerate(self.tokens) if token.word in BE), None)
        return [] if at is None else self.tokens[at + 1 :]
