"""Learns the kinds of line in a log, online, so that a repeat is known for one."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from orrin.perception.logs.records import Record

MOST_PATTERNS = 5000
"""For each log. Beyond it, the pattern unseen for longest is forgotten."""

VARIANTS = 4
"""When this many patterns differ in one and the same word, that word is a variable."""

_MOST_WORDS = 40
_ANY = "*"
_VARIABLE = re.compile(
    r"""(?x) (?<!\w)'[^']{0,200}'
    | \b(?:[Uu]ser(?:name)?|account|customer|host)\ (?!not\b)\S+
    | (?<!\S)(?:[A-Za-z]{1,9}:)?[/\\~]\S+
    | \b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|[AP]M)\b
    | (?<==)[^\s"]+"""
)
_TOKEN = re.compile(r"[\w.@-]+")
_CHANGING = re.compile(r"[\d@]|^[a-f]{6,}$|^\W+$")

Template = tuple[str, ...]


@dataclass(slots=True)
class Pattern:
    template: Template
    count: int = 0
    last_seen: float = 0.0

    @property
    def key(self) -> str:
        return " ".join(self.template)


class PatternBook:
    """
    >>> from orrin.perception.logs.records import Level
    >>> book = PatternBook()
    >>> lines = "job 7 timed out", "job 812 timed out", "job 9 lost its lock"
    >>> [book.see(Record(line, Level.ERROR), time=0).count for line in lines]
    [1, 2, 1]
    """

    def __init__(self, known: Iterable[Pattern] = ()) -> None:
        self._patterns: dict[Template, Pattern] = {}
        self._variants: dict[int, int] = defaultdict(int)
        self.forgotten: list[Pattern] = []
        for pattern in known:
            self._add(pattern)

    def see(self, record: Record, time: float) -> Pattern:
        template = _template(record)
        pattern = self._patterns.get(template) or self._generalise(template)
        pattern.count += 1
        pattern.last_seen = time
        self._patterns[pattern.template] = self._patterns.pop(pattern.template)
        return pattern

    def _generalise(self, template: Template) -> Pattern:
        for wider in _one_word_wider(template):
            if wider in self._patterns:
                return self._patterns[wider]
            if self._variants.get(hash(wider), 0) >= VARIANTS:
                return self._add(Pattern(wider, count=VARIANTS))
        return self._add(Pattern(template))

    def _add(self, pattern: Pattern) -> Pattern:
        if len(self._patterns) >= MOST_PATTERNS:
            oldest = self._patterns.pop(next(iter(self._patterns)))
            self.forgotten.append(oldest)
            for key in map(hash, _one_word_wider(oldest.template)):
                self._variants[key] -= 1
                if not self._variants[key]:
                    del self._variants[key]
        self._patterns[pattern.template] = pattern
        for key in map(hash, _one_word_wider(pattern.template)):
            self._variants[key] += 1
        return pattern


def _template(record: Record) -> Template:
    tokens = _TOKEN.findall(_VARIABLE.sub(" ", record.text))
    steady = [token.strip(".") for token in tokens if not _CHANGING.search(token)]
    return (record.level.value, *steady[:_MOST_WORDS])


def _one_word_wider(template: Template) -> list[Template]:
    """Too few words would be left of a short line to tell one kind from another."""
    positions = range(1, len(template)) if len(template) > 4 else ()
    return [(*template[:i], _ANY, *template[i + 1 :]) for i in positions]
