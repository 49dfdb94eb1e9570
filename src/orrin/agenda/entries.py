"""The agenda: reminders, dated facts, tasks that are due and calendars, in order of time."""

from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import cache, partial
from itertools import islice, takewhile
from math import inf

from orrin.agenda import facts
from orrin.agenda.calendars import AHEAD, Calendars
from orrin.agenda.lists import Lists
from orrin.agenda.marks import Marks
from orrin.agenda.spans import LONGEST
from orrin.agenda.types import Entry
from orrin.base.answering import is_screened, may_tell
from orrin.base.clock import DAY, Clock
from orrin.base.text.display import shorten
from orrin.base.text.words import content_words, stem, terms
from orrin.goals import occasions
from orrin.goals.repository import GoalRepository
from orrin.goals.timing.locate import lift_times
from orrin.goals.types import GoalKind
from orrin.memory.memories import Memories
from orrin.values import origins
from orrin.values.memories import Memory, MemoryKind

MOST_OF_A_SERIES = 7
ASKING = frozenset(
    terms(
        """agenda anything appointment away booked calendar check coming countdown date day diary
        event far go got left long many meeting month more much next plan remaining schedule show
        sleep soon tell till time until up week weekend"""
    )
)
"""Words of a question that do not say which entry it is about."""

_RETOLD_WITHIN = 14 * DAY
_MOST_RETOLD = 100
_MOST_NOTES = 10
_FURTHEST = timedelta(days=30 * 365)


@dataclass(frozen=True)
class Agenda:
    clock: Clock
    goals: GoalRepository
    memories: Memories
    marks: Marks
    lists: Lists
    calendars: Calendars

    def midnight(self, day: date) -> datetime:
        return datetime.combine(day, time(), self.clock.zone)

    def between(self, start: datetime, end: datetime, most: int = MOST_OF_A_SERIES) -> list[Entry]:
        """A span that holds today also has the tasks that are overdue."""
        found = [
            *self.calendars.between(start, end),
            *self._facts(start, end, most),
            *self._tasks(start, end),
            *self._reminders(start, end, most),
        ]
        return sorted(found, key=lambda each: (each.start, each.has_time))

    def to_come(self) -> dict[Entry, frozenset[str]]:
        """Each entry with its terms, soonest first."""
        now = self.clock.now()
        today = self.midnight(now.date())
        ahead = [
            *self.between(today, today + AHEAD, 2),
            *self._facts(today + AHEAD, today + _FURTHEST, 1),
        ]
        terms_of = {text: frozenset(terms(text)) for text in {each.text for each in ahead}}
        return {e: terms_of[e.text] for e in ahead if e.start >= (now if e.has_time else today)}

    def named(self, text: str, entries: Mapping[Entry, Set[str]]) -> list[Entry]:
        """Of the entries or, if at best a reminder has its words, of the dates in notes."""
        found = _named_by(text, entries)
        if found and not found[0].source.startswith("goal "):
            return found
        noted = sorted(self._in_notes(text), key=lambda each: each.start)
        wanted = set(terms(" ".join(_naming_words(text))))
        return [each for each in noted if wanted and wanted <= set(terms(each.text))] or found

    def reminders(self, *, with_tasks: bool) -> list[str]:
        """The words of those that are of an event, or also of those of something to do."""
        texts = (goal.aim.text for goal in self.goals.open_of(GoalKind.REMINDER))
        return [
            e for e in texts if with_tasks or not e.startswith(("to ", "about ", "that ", "of "))
        ]

    def _reminders(self, start: datetime, end: datetime, most: int) -> Iterator[Entry]:
        zone, first, last = self.clock.zone, start.timestamp(), end.timestamp()
        for goal in self.goals.open_of(GoalKind.REMINDER):
            if is_screened() and goal.brings_back.startswith("notice"):  # it may quote any file
                continue
            times = takewhile(lambda at: at < last, occasions.from_on(goal, first, zone))
            for at in islice(times, most):
                when = self.clock.local(at)
                yield Entry(start=when, has_time=True, text=goal.aim.task, source=f"goal {goal.id}")

    def _facts(self, start: datetime, end: datetime, most: int) -> Iterator[Entry]:
        # What is said again word for word is one memory, whose "on Friday" has then moved.
        now = self.clock.time()
        lately = self.memories.told_between(now - _RETOLD_WITHIN, now + 1, _MOST_RETOLD)
        retold = [each for each in lately if each.repeats > 1 and not each.replaced]
        changes = [
            each
            for each in self.marks.marked("change", 0)
            if not facts.is_an_order(each.text) or self.memories.amended_by(each)
        ]
        others = cache(partial(self.marks.marked, "date", now - _RETOLD_WITHIN))
        for memory in dict.fromkeys([*self.marks.marked("date", start.timestamp()), *retold]):
            for told in facts.dated_in(memory):
                if not any(self._times_of(told, self.midnight(start.date()), end)):
                    continue
                replies, earlier = (
                    self.memories.amendments_of(memory),
                    self.memories.amended_by(memory),
                )
                said = facts.with_former_time(
                    told, memory, self._moved_by(memory, changes), changes
                )
                if not (dated := facts.as_it_stands(said, memory, changes, replies, others)):
                    continue
                about = shorten(earlier.text) if earlier else memory.title
                for when in islice(self._times_of(dated, start, end), most):
                    yield Entry(
                        start=when,
                        has_time=dated.has_time,
                        text=f"{about}; {dated.text}" if about else dated.text,
                        source=f"said {memory.time:%Y-%m-%d}",
                        memory=memory.id,
                    )

    def _moved_by(self, memory: Memory, changes: Sequence[Memory]) -> list[Memory]:
        """The dated facts to which it may give a new day."""
        if earlier := self.memories.amended_by(memory):
            return [earlier]
        is_a_move = memory in changes and facts.names_its_subject(memory)
        return (
            self.marks.marked("date", memory.time.timestamp() - _RETOLD_WITHIN) if is_a_move else []
        )

    def _in_notes(self, text: str) -> Iterator[Entry]:
        today = self.midnight(self.clock.now().date())
        for note in self.memories.about_event(" ".join(_naming_words(text)), _MOST_NOTES):
            if note.kind is MemoryKind.PASSAGE and may_tell(note.origin):
                for dated in facts.written_in(note):
                    for when in islice(self._times_of(dated, today, today + _FURTHEST), 1):
                        yield Entry(
                            start=when,
                            has_time=dated.has_time,
                            text=dated.text,
                            source=origins.label(note.origin),
                            memory=note.id,
                        )

    def _times_of(self, dated: facts.Dated, start: datetime, end: datetime) -> Iterator[datetime]:
        at = (start if dated.has_time else self.midnight(start.date())).timestamp() - 1
        while (at := dated.schedule.next_after(at, self.clock.zone) or inf) < end.timestamp():
            when = self.clock.local(at)
            yield when if dated.has_time else self.midnight(when.date())

    def _tasks(self, start: datetime, end: datetime) -> Iterator[Entry]:
        today = self.clock.now().date()
        for item in self.lists.all():
            if item.due and self.midnight(item.due) < end:
                is_overdue = item.due < today == start.date()
                if is_overdue or item.due >= start.date():
                    yield Entry(
                        start=self.midnight(item.due),
                        has_time=False,
                        text=item.text + ", overdue" * is_overdue,
                        source=item.source or f"{item.list} list",
                        memory=item.memory,
                    )


def _naming_words(text: str) -> list[str]:
    return [w for w in content_words(lift_times(text[:LONGEST])[0]) if stem(w) not in ASKING]


def _named_by(text: str, entries: Mapping[Entry, Set[str]]) -> list[Entry]:
    """Those that have most of its words. Reminders are the last resort."""
    said = set(terms(lift_times(text[:LONGEST])[0]))
    wanted = said - ASKING or said & set(terms("appointment meeting"))
    fits = {
        entry: (shared, not entry.source.startswith("goal "))
        for entry, held in entries.items()
        if (shared := len(wanted & held)) > len(wanted) / 2
    }
    best = max(fits.values(), default=None)
    return [entry for entry, fit in fits.items() if fit == best]
