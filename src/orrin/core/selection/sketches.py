"""An event's words as hashes, by which a rating finds the events that it is about."""

import re
from typing import NamedTuple, Self

from orrin.base.text.hashing import digest
from orrin.base.text.words import ALARM_TERMS, MANNER_TERMS, overlap, steady_terms, topic
from orrin.values.percepts import Percept

NO_TOPIC = bytes(4)
ALIKE_FROM = 0.6

_MOST_WORDS = 30
_MANNERS = frozenset(digest(term, 4) for term in MANNER_TERMS)
_CODE = re.compile(r"#\d+")
"""Of a status or an error. No other number sets an event apart."""

_OBJECT = re.compile(r"(?i)\bthe (\w+)$")


class Sketch(NamedTuple):
    """Only the topic and the words are stored."""

    topic: bytes
    words: tuple[bytes, ...]
    codes: frozenset[bytes] = frozenset()
    ends_in_a_name: bool = False
    """The last word of "… for videos" is a name, like a user's, and makes no other matter."""
    objects: frozenset[bytes] = frozenset()
    """The last word of "… flush the queue" says what failed, and nothing of how."""

    @classmethod
    def of(cls, percept: Percept) -> Self:
        text, codes = percept.gist or percept.content, _CODE.findall(percept.gist)
        terms = [term for term in steady_terms(text) if term not in ALARM_TERMS] + codes
        return cls(
            digest(about, 4) if (about := topic(text)) else NO_TOPIC,
            tuple(digest(term, 4) for term in terms[:_MOST_WORDS]),
            frozenset(digest(code, 4) for code in codes),
            text.split()[-2:-1] == ["for"],
            frozenset(digest(t, 4) for word in _OBJECT.findall(text) for t in steady_terms(word)),
        )

    @classmethod
    def load(cls, stored: bytes) -> Self:
        head, *words = (stored[start : start + 4] for start in range(0, len(stored), 4))
        return cls(head, tuple(words))

    def dump(self) -> bytes:
        return self.topic + b"".join(self.words)

    @property
    def things(self) -> tuple[bytes, ...]:
        """What it names, as against how that went wrong."""
        return tuple(word for word in self.words if word not in _MANNERS) or self.words

    @property
    def details(self) -> set[bytes]:
        """What it says of its topic."""
        return set(self.words) - set(self.things[:2])

    def likeness(self, other: "Sketch") -> float:
        return overlap(set(self.words), set(other.words))

    def is_on_the_topic_of(self, rated: "Sketch") -> bool:
        """A line too short to have a topic is about those that begin by naming the same."""
        if not (rated.words and self.codes <= set(rated.words)):
            return False
        if rated.topic != NO_TOPIC:
            return self.topic == rated.topic
        begins_alike = self.words[:2] == rated.words[:2] and not set(rated.words[:2]) <= _MANNERS
        return begins_alike or set(self.things) == set(rated.things)

    def names_the_same_as(self, rated: "Sketch") -> bool:
        things = self.things
        is_renamed = self.ends_in_a_name and len(things) > 2 and things[:-1] == rated.things[:-1]
        return is_renamed or set(things) == set(rated.things) or rated.topic == NO_TOPIC

    def is_the_failure_of_another_thing(self, rated: "Sketch") -> bool:
        how = self.details - self.objects
        return bool(how & set(rated.words) and set(self.things) - set(rated.things))
