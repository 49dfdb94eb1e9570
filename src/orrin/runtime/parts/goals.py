"""Goals and their Executive."""

from collections.abc import Iterable

from orrin.effects import briefs, digests
from orrin.functions.goals.aims import Aims
from orrin.functions.goals.conversation import GoalTalk
from orrin.functions.goals.curiosity import WRITING, AdoptGoal, Curiosity, OwnSteps
from orrin.functions.goals.desk import Desk
from orrin.functions.goals.mentions import Mentions
from orrin.functions.goals.promises import KeepPromise
from orrin.functions.goals.research import MEMORY, ResearchSteps
from orrin.functions.goals.timed import TimedSteps
from orrin.functions.goals.watching import WatchingSteps
from orrin.goals import book
from orrin.goals.clock_changes import ClockChanges
from orrin.goals.executive import Executive
from orrin.goals.planner import Planner
from orrin.goals.pursuit import Pursuit
from orrin.loop.maintain import Expiring
from orrin.runtime.core import Core
from orrin.runtime.parts import Builders, Part
from orrin.runtime.parts.folders import FoldersPart
from orrin.runtime.parts.logs import LogsPart
from orrin.runtime.parts.memory import MemoryPart
from orrin.text.forgotten import Forgotten
from orrin.values.functions import Function
from orrin.values.outcomes import EffectKind
from orrin.values.peers import Peer
from orrin.values.workspace import Commitment

_MOST_AUDITED = 5


class GoalsPart(Part):
    migrations = (*book.MIGRATIONS, *digests.MIGRATIONS)

    def __init__(
        self, core: Core, memory: MemoryPart, folders: FoldersPart, logs: LogsPart
    ) -> None:
        self._core = core
        self._memory = memory
        self._wake = core.waker("executive")
        self._briefs = core.home.path / "briefs"
        self._digests = digests.Digests(core.store, core.notices)
        self.book = book.GoalBook(core.store, core.clock, self._wake)
        watching = WatchingSteps(core.clock, core.probe)
        self.research = ResearchSteps(
            memories=memory.memories,
            clock=core.clock,
            folder=self._briefs,
            is_reading=lambda: bool(len(memory.library)),
        )
        self.planner = Planner(
            (
                *TimedSteps(core.clock, self._digests),
                *watching,
                *self.research,
                *OwnSteps(memory.memories, logs.causes, core.clock),
            )
        )
        aims = Aims(
            clock=core.clock,
            probe=core.probe,
            logs=logs.paths,
            roots=folders.watches.roots,
            watch=folders.watches.add,
        )
        self.desk = Desk(
            store=core.store, clock=core.clock, book=self.book, aims=aims, planner=self.planner
        )
        mentions = Mentions(self._pursuit(), folders.watches.roots, logs.paths)
        logs.eager_listeners.append(mentions.on_lines)
        folders.watches.removal_listeners.append(mentions.end_orphans)
        logs.removal_listeners.append(mentions.end_orphans)
        core.on_activity(self._wake)

    def workers(self) -> Builders:
        return {"executive": self._executive}

    def functions(self) -> Iterable[Function]:
        core = self._core
        yield GoalTalk(self.desk, self._digests, core.replies)
        yield AdoptGoal(self.desk)
        yield KeepPromise(
            book=self.book,
            notices=core.notices,
            digests=self._digests,
            inbox=core.inbox,
            evidence_for=self._evidence_for,
        )

    def peers(self) -> Iterable[Peer]:
        return [Curiosity(self.book)]

    def commitments(self) -> Iterable[Commitment]:
        """The user's goals that are overdue. Any turn they get changes their version."""
        clock = self._core.clock
        return [
            Commitment(f"goal {goal.id}, to {goal.title(clock.zone)}", goal.version + 1)
            for lane in (book.Lane.PROMPT, book.Lane.USER)
            for goal in self.book.due(lane, clock.time(), _MOST_AUDITED)
        ]

    def expiring(self) -> Iterable[Expiring]:
        return [self.book]

    def forget(self, forgotten: Forgotten) -> None:
        self.book.forget(forgotten)
        briefs.forget(self._briefs, forgotten)

    def look_around(self) -> None:
        self._wake()

    def _pursuit(self) -> Pursuit:
        core = self._core
        return Pursuit(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            book=self.book,
            planner=self.planner,
            post=core.inbox.post,
            evidence_for=self._evidence_for,
        )

    def _executive(self) -> Executive:
        memories = self._memory.memories
        return Executive(
            self.book,
            self._pursuit(),
            self._core.clock,
            clock_changes=ClockChanges(self._core.store, self.book, self._core.clock),
            versions={MEMORY: memories.last_id, WRITING: memories.last_written},
            is_paused=self._core.is_paused,
        )

    def _evidence_for(self, subject: str) -> int | None:
        return self._core.ledger.decision_on(EffectKind.GOAL, subject)
