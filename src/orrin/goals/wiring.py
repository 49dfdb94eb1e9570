"""Goals and their Executive."""

from collections.abc import Iterable

from orrin.base.text.forgotten import Forgotten
from orrin.core.context import Core
from orrin.core.feature import Builders, Feature
from orrin.core.loop.maintain import Expiring
from orrin.goals import briefs, digests, repository
from orrin.goals.aims import Aims
from orrin.goals.clock_changes import ClockChanges
from orrin.goals.conversation import GoalTalk
from orrin.goals.curiosity import WRITING, AdoptGoal, Curiosity, OwnSteps
from orrin.goals.executive import Executive
from orrin.goals.intents import GoalIntents
from orrin.goals.llm_proposals import Proposals
from orrin.goals.manager import GoalManager
from orrin.goals.mentions import Mentions
from orrin.goals.planner import Planner
from orrin.goals.reporting import DeliverReport
from orrin.goals.runner import GoalRunner
from orrin.goals.steps.research import MEMORY, ResearchSteps
from orrin.goals.steps.timed import TimedSteps
from orrin.goals.steps.watching import WatchingSteps
from orrin.llm import callers
from orrin.llm.wiring import LlmFeature
from orrin.memory.wiring import MemoryFeature
from orrin.senses.files.wiring import FilesFeature
from orrin.senses.logs.wiring import LogsFeature
from orrin.values.functions import Function
from orrin.values.intents import Intent
from orrin.values.outcomes import EffectKind
from orrin.values.peers import Peer
from orrin.values.workspace import Commitment

_MOST_AUDITED = 5


class GoalsFeature(Feature):
    migrations = (*repository.MIGRATIONS, *digests.MIGRATIONS)

    def __init__(self, core: Core) -> None:
        super().__init__(core)
        memory, logs = core.feature(MemoryFeature), core.feature(LogsFeature)
        files, llm = core.feature(FilesFeature), core.feature(LlmFeature)
        self._memory = memory
        self._wake = core.waker("executive")
        self._briefs = core.home.path / "briefs"
        self.digests = digests.Digests(core.store, core.notices)
        self.repository = repository.GoalRepository(core.store, core.clock, self._wake)
        watching = WatchingSteps(core.clock, core.probe)
        self.research = ResearchSteps(
            memories=memory.memories,
            clock=core.clock,
            folder=self._briefs,
            is_reading=lambda: bool(len(memory.library)),
        )
        self.planner = Planner(
            (
                *TimedSteps(core.clock, self.digests),
                *watching,
                *self.research,
                *OwnSteps(memory.memories, logs.causes, core.clock),
            )
        )
        aims = Aims(
            clock=core.clock,
            probe=core.probe,
            logs=logs.paths,
            roots=files.watches.roots,
            watch=files.watches.add,
        )
        self.manager = GoalManager(
            store=core.store,
            clock=core.clock,
            repository=self.repository,
            aims=aims,
            planner=self.planner,
        )
        self.proposals = llm.uses[callers.GOAL] = Proposals(llm.offers, self.manager, core.replies)
        self.talk = GoalTalk(self.manager, self.digests)
        self._intents = tuple(GoalIntents(self.talk, self.proposals))
        self.planner.add_llm_step(
            self.research.with_summary(llm.summaries.on_brief), llm.is_available
        )
        mentions = Mentions(self._runner(), files.watches.roots, logs.paths)
        logs.eager_listeners.append(mentions.on_lines)
        files.watches.removal_listeners.append(mentions.end_orphans)
        logs.removal_listeners.append(mentions.end_orphans)
        core.on_activity(self._wake)

    def workers(self) -> Builders:
        return {"executive": self._executive}

    def functions(self) -> Iterable[Function]:
        core = self._core
        yield AdoptGoal(self.manager)
        yield DeliverReport(
            repository=self.repository,
            notices=core.notices,
            digests=self.digests,
            inbox=core.inbox,
            evidence_for=self._evidence_for,
        )

    def intents(self) -> Iterable[Intent]:
        return self._intents

    def peers(self) -> Iterable[Peer]:
        return [Curiosity(self.repository)]

    def commitments(self) -> Iterable[Commitment]:
        """The user's goals that are overdue. Any turn they get changes their version."""
        clock = self._core.clock
        return [
            Commitment(f"goal {goal.id}, to {goal.title(clock.zone)}", goal.version + 1)
            for lane in (repository.Lane.PROMPT, repository.Lane.USER)
            for goal in self.repository.due(lane, clock.time(), _MOST_AUDITED)
        ]

    def expiring(self) -> Iterable[Expiring]:
        return [self.repository]

    def forget(self, forgotten: Forgotten) -> None:
        self.repository.forget(forgotten)
        briefs.forget(self._briefs, forgotten)

    def rescan(self) -> None:
        self._wake()

    def _runner(self) -> GoalRunner:
        core = self._core
        return GoalRunner(
            store=core.store,
            clock=core.clock,
            faults=core.faults,
            repository=self.repository,
            planner=self.planner,
            post=core.inbox.post,
            evidence_for=self._evidence_for,
        )

    def _executive(self) -> Executive:
        memories = self._memory.memories
        return Executive(
            self.repository,
            self._runner(),
            self._core.clock,
            clock_changes=ClockChanges(self._core.store, self.repository, self._core.clock),
            versions={MEMORY: memories.last_id, WRITING: memories.last_written},
            is_paused=self._core.is_paused,
        )

    def _evidence_for(self, subject: str) -> int | None:
        return self._core.ledger.decision_on(EffectKind.GOAL, subject)
