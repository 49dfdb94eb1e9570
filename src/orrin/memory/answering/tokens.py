"""A sentence as the words that matching goes by."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from orrin.base.text.words import STOP_WORDS, fold, pieces
from orrin.memory.answering.lexicon import LONGEST_PHRASE, english

FIRST_PERSON = frozenset({"i", "we", "me", "us"})
BE = frozenset({"is", "are", "was", "were", "am", "be", "been", "m", "re"})
DETERMINERS = frozenset({"my", "our", "the", "a", "an", "his", "her", "their", "your", "this"})

_ALSO_NAMES = frozenset({"will", "may", "don"})
_PLURAL_OWNER = re.compile(r"(?<=\ws)['\u2019](?= \w)")
_CAPITALISED = re.compile(r"(?<=\S)\W+([^\W\d_a-z]\w+)")


@dataclass(frozen=True, slots=True)
class Token:
    word: str
    key: str
    is_name: bool
    """It has a capital, and not for being first."""

    @property
    def is_content(self) -> bool:
        if self.is_name and self.word in _ALSO_NAMES:
            return True
        return self.word not in STOP_WORDS and self.word not in english().filler


def tokens_of(text: str) -> list[Token]:
    names = (
        set() if text.isupper() or text.istitle() else set(map(fold, _CAPITALISED.findall(text)))
    )
    return [
        Token(word, english().key_of_word(word), word in names)
        for word in pieces(fold(_PLURAL_OWNER.sub("'s", text)))
        if word
    ]


def possible_verbs(tokens: Sequence[Token]) -> list[Token]:
    """Those that are no names, and follow no word such as "the"."""
    pairs = zip(["", *(token.word for token in tokens)], tokens, strict=False)
    return [token for word, token in pairs if word not in DETERMINERS and not token.is_name]


def phrase_at(tokens: Sequence[Token], start: int) -> Sequence[Token]:
    """The longest known phrase that starts there, or else the one word."""
    lexicon = english()
    for length in range(LONGEST_PHRASE, 1, -1) if tokens[start].key in lexicon.openers else ():
        run = tokens[start : start + length]
        spelt = " ".join(token.word for token in run)
        if spelt in lexicon.filler or " ".join(token.key for token in run) in lexicon.phrases:
            return run
    return tokens[start : start + 1]


def keys_of(tokens: Sequence[Token]) -> set[str]:
    """Of its words, its phrases, and each pair of words run together, as "shut off" may be."""
    openers = (index for index, token in enumerate(tokens) if token.key in english().openers)
    return {
        *(token.key for token in tokens),
        *(" ".join(token.key for token in phrase_at(tokens, index)) for index in openers),
        *(first.word + second.key for first, second in pairwise(tokens) if second.word != "s"),
    }
