"""How everyday words stand to each other, from `english.toml`. Words are compared as keys."""

import re
import tomllib
from collections import defaultdict
from collections.abc import Iterable, Iterator, Set
from functools import cache
from importlib.resources import files

from orrin.base.text.words import stem, words

LONGEST_PHRASE = 3
NUMBER_WORDS = (
    *("one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "eleven"),
    *("twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen", "nineteen"),
    "twenty",
)
_NOTHING: frozenset[str] = frozenset()

OPENERS = "hi|hello|hey|ok|okay|so|and|also|orrin|sorry|btw|fyi|thanks"
"""Words that may open any message, and add nothing to it."""


class Lexicon:
    def __init__(self, source: str) -> None:
        table = tomllib.loads(source)
        forms = [line.split() for line in _lines(table["irregular"])]
        self._base = {form: line[0] for line in forms for form in line[1:]}
        self._past = frozenset(self._base)
        self._unchanging = frozenset(_entries(table["unchanging"]))
        self._base["goes"] = "go"  # the stemmer misses it
        verb_groups = [self.keys(line) for line in _lines(table["verbs"])]
        noun_groups = [self.keys(line) for line in _lines(table["nouns"])]
        self.light = self.keys(table["light"])
        self.named = self.keys(table["named"])
        self.general = self.keys(table["general"])
        self.filler = frozenset(_entries(table["filler"]))
        self.former = frozenset(_entries(table["former"]))
        self.verbs = self.light.union(*verb_groups, (self.key(line[0]) for line in forms))
        self._alike = _index([*verb_groups, *noun_groups])
        self.minor = self.general | self.alike("number")
        """Nouns that do not say which thing is meant."""
        self._same = same = _index(noun_groups)
        self._members: dict[str, frozenset[str]] = {}
        for names, members in table["kinds"].items():
            spelt = frozenset().union(*(same.get(k, {k}) for k in self.keys(members)))
            for name in self.keys(names):
                # "Car" is another word for "vehicle", but a bike is no kind of car.
                self._members |= dict.fromkeys(same.get(name, {name}) - self.keys(members), spelt)
        self._fellows = _index(set(self._members.values()))
        self._opposites: dict[str, frozenset[str]] = {}
        for line in _lines(table["opposites"]):
            one, other = map(self.keys, line.split("/"))
            for key in one | other:
                self._opposites[key] = self.opposites(key) | (other if key in one else one)
        deeds = [list(map(self.key, _entries(line))) for line in _lines(table["dealings"])]
        self.dealings = {key: (keys[0], key != keys[0]) for keys in deeds for key in keys}
        """For each such verb, its deed and whether it tells that from the other side."""
        self._implied, self._undone = (
            {
                key: self.keys(meant)
                for said, meant in table[name].items()
                for key in self.keys(said)
            }
            for name in ("implies", "undoes")
        )
        self.endings = self.keys(table["endings"])
        self.doubtful_endings = self.keys(table["doubtful_endings"])
        self.changes = self.keys(table["changes"])
        self.everyday = self.keys(table["everyday"])
        self.narrow = self.keys(table["narrow"])
        self.ties = self.keys(table["ties"])
        self.money = self.keys(table["money"])
        self.income = self.keys(table["income"])
        self.numbers = frozenset(map(self.key, NUMBER_WORDS))
        self.nationalities = self.keys(table["nationalities"]) | self.members("languag")
        known = {*self._alike, *self._fellows, *self.light}
        self.phrases = frozenset(key for key in known if " " in key)
        phrases = (*self.phrases, *(self.key(each) for each in self.filler if " " in each))
        self.openers = frozenset(phrase.split()[0] for phrase in phrases)
        """The words that a phrase can begin with."""
        self.people = self.members("famili") | self.members("job") | self.keys(table["people"])

    def key(self, phrase: str) -> str:
        """The same for every form of a word or phrase."""
        return " ".join(map(self.key_of_word, words(phrase)))

    def key_of_word(self, word: str) -> str:
        return stem(self._base.get(word, word))

    def keys(self, entries: str) -> frozenset[str]:
        return frozenset(map(self.key, _entries(entries)))

    def index_terms(self, keys: Set[str]) -> list[str]:
        """The terms under which the keyword index has them, since it knows no irregular form."""
        firsts = {key.split()[0] for key in keys}
        forms = {stem(form) for form, base in self._base.items() if stem(base) in firsts}
        return sorted(firsts | forms)

    def is_past(self, word: str) -> bool:
        return word in self._past or (word.endswith("ed") and not word.endswith("eed"))

    def may_be_past(self, word: str) -> bool:
        return word in self._unchanging or self.is_past(word)

    def alike(self, key: str) -> frozenset[str]:
        return self._alike.get(key, _NOTHING)

    def same(self, key: str) -> frozenset[str]:
        """Other nouns for the thing."""
        return self._same.get(key, _NOTHING)

    def members(self, key: str) -> frozenset[str]:
        return self._members.get(key, _NOTHING)

    def implied_by(self, keys: Set[str]) -> set[str]:
        """What goes without saying, as a car does with "parked" unless a bike is named."""
        meant = (key for said in keys & self._implied.keys() for key in self._implied[said])
        return {key for key in meant if self.rivals(key).isdisjoint(keys)}

    def implying(self, keys: Set[str]) -> set[str]:
        return {said for said, meant in self._implied.items() if not meant.isdisjoint(keys)}

    def undoing(self, keys: Set[str]) -> set[str]:
        return {deed for deed, undone in self._undone.items() if not undone.isdisjoint(keys)}

    def undone_by(self, deed: str) -> frozenset[str]:
        return self._undone.get(deed, _NOTHING)

    def opposites(self, key: str) -> frozenset[str]:
        return self._opposites.get(key, _NOTHING)

    def rivals(self, key: str) -> frozenset[str]:
        """Other things of its kind."""
        return self._fellows.get(key, _NOTHING) - self.alike(key) - {key}


@cache
def english() -> Lexicon:
    return Lexicon(files(__package__).joinpath("english.toml").read_text(encoding="utf-8"))


def _lines(text: str) -> Iterator[str]:
    return filter(None, map(str.strip, re.split(r"[;\n]", text)))


def _entries(text: str) -> Iterator[str]:
    return filter(None, map(str.strip, re.split(r"[,\n]", text)))


def _index(groups: Iterable[frozenset[str]]) -> dict[str, frozenset[str]]:
    """For each key, every key that shares a group with it."""
    index: dict[str, frozenset[str]] = defaultdict(frozenset)
    for group in groups:
        for key in group:
            index[key] |= group
    return dict(index)
