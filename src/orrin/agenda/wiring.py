"""Joins the agenda and the lists to memory, the watched files and the goals."""

from collections.abc import Iterable

from orrin.agenda import calendars, facts, following, lists, marks, tasks
from orrin.agenda.agenda_talk import AgendaTalk
from orrin.agenda.clock_talk import ClockTalk
from orrin.agenda.entries import Agenda
from orrin.agenda.list_edits import ListEdits
from orrin.agenda.list_talk import ListTalk
from orrin.agenda.told_events import ToldEvents
from orrin.base.text.forgotten import Forgotten
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.goals.wiring import GoalsFeature
from orrin.memory.wiring import MemoryFeature
from orrin.senses.files.wiring import FilesFeature
from orrin.values.intents import Intent


class AgendaFeature(Feature):
    migrations = (
        *marks.MIGRATIONS,
        *calendars.MIGRATIONS,
        *lists.MIGRATIONS,
        *following.MIGRATIONS,
    )

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        memories, goals = core.feature(MemoryFeature).memories, core.feature(GoalsFeature)
        markers = {"task": tasks.mark, "date": facts.mark, "change": facts.mark_change}
        marked = marks.Marks(core.store, memories, markers)
        events = calendars.Calendars(core.store, core.clock, core.waker("calendars"))
        self.lists = lists.Lists(core.store, marked)
        self.agenda = Agenda(core.clock, goals.repository, memories, marked, self.lists, events)
        self._following = goals.talk.events = following.Following(core, self.agenda, goals.manager)
        talk = AgendaTalk(self.agenda)
        self._intents = (
            *talk,
            ToldEvents(self._following.events, self.agenda).intent(),
            *ListTalk(self.lists, memories, core.clock),
            *ListEdits(self.lists, core.clock),
            *ClockTalk(core.clock),
        )
        core.feature(FilesFeature).watches.listeners.append(events.on_change)
        events.listeners.append(self._following.look_again)
        goals.digests.sections.append(talk.for_a_digest)

    def intents(self) -> Iterable[Intent]:
        return self._intents

    def workers(self) -> Builders:
        return {
            "agenda": lambda: self.agenda.marks,
            "calendars": lambda: self.agenda.calendars,
            "following": lambda: self._following,
        }

    def forget(self, forgotten: Forgotten) -> None:
        facts.clear_caches()
        self._following.forget(forgotten)
        self.lists.forget(forgotten)
        self.agenda.calendars.forget(forgotten)
