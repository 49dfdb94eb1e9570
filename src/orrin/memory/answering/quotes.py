"""An answer as it is shown: the short answer, then the words that it rests on, and their source."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from orrin.base.text.display import shorten
from orrin.base.text.words import sentences
from orrin.memory.answering.days import day_of, days_in
from orrin.values import origins
from orrin.values.memories import Memory

LONGEST_QUOTE = 400
LONGEST_SHORT = 100
_REFLOWED = (".html", ".htm", ".xhtml", ".docx", ".eml")
"""The lines of their passages are not the lines of the file."""


@dataclass(frozen=True, slots=True)
class Quote:
    text: str
    source: Memory
    line: int | None = None
    """How many of the source's lines are above it. If unset, its words are looked for."""
    short: str = ""
    """The few words that are the answer, if they can be told apart."""
    keeps_lines: bool = False

    def __str__(self) -> str:
        text = shorten(self.text, LONGEST_QUOTE)
        if self.keeps_lines:
            text = self.text[:LONGEST_QUOTE] + "…" * (len(self.text) > LONGEST_QUOTE)
        return f"“{text}” ({self._citation()})"

    @property
    def order(self) -> tuple[float, int]:
        """It sorts what was said or written earlier first."""
        return self.source.time.timestamp(), self.source.id

    def _citation(self) -> str:
        source, above = self.source, self.line
        if above is None:
            start = source.text.find(next(iter(sentences(self.text)), ""))
            above = source.text[: max(start, 0)].count("\n")
        citation = f"{place_of(source, above)}, {day_of(source)}"
        return citation + ("; since replaced" if source.replaced else "")

    def dated_short(self) -> str:
        """The short answer, with the date that a word such as "tomorrow" meant when it was said."""
        days = days_in(self.short, day_of(self.source))
        if days and days.is_relative and days.first == days.last:
            return self.short.replace(days.phrase, f"{days.first:%A} {days.first}")
        return "" if days and days.is_relative else self.short


def place_of(source: Memory, lines_above: int = 0) -> str:
    if source.origin == origins.USER:
        return f"{source.speaker} said" if source.speaker else "you told me"
    name = origins.label(source.origin)
    if origins.is_client(source.origin):
        return f"noted by {name}"
    if source.page:
        return f"{name}, page {source.page}"
    if source.line and PurePath(source.origin).suffix.lower() in _REFLOWED:
        return f"{name}, from line {source.line}"
    return f"{name}, line {source.line + lines_above}" if source.line else name


@dataclass(frozen=True, slots=True)
class Answer:
    lead: str
    quotes: Sequence[Quote]
    confidence: float
    """From 0 to 1."""
    is_history: bool = False
    """Its quotes are words on one matter from different times, the latest first."""
    afterword: Quote | None = None
    """One of its quotes that was said later, and seems to change nothing."""
    is_derived: bool = False
    """It is worked out from several facts or from their dates, so no one passage bears it out."""

    @staticmethod
    def of(quote: Quote, confidence: float) -> "Answer":
        return Answer(quote.dated_short(), [quote], confidence)

    @property
    def sources(self) -> list[Memory]:
        return list(dict.fromkeys(quote.source for quote in self.quotes))

    def agrees_with(self, other: "Answer") -> bool:
        mine, theirs = self.quotes[0], other.quotes[0]
        overlap = mine.text.strip("…") in theirs.text or theirs.text.strip("…") in mine.text
        return mine.source == theirs.source and overlap

    def __str__(self) -> str:
        first, *rest = self.quotes
        lead = shorten(self.lead, LONGEST_SHORT)
        says_it_all = lead == shorten(first.text).rstrip(".") and not rest
        earlier = "Earlier: " * self.is_history
        labelled = (f"{'Later: ' if each == self.afterword else earlier}{each}" for each in rest)
        lines = ["" if says_it_all else lead, str(first), *labelled]
        return "\n".join(filter(None, lines))
