"""The facade. The command line and the web API are thin layers over it."""

import os
from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from datetime import datetime, timedelta
from pathlib import Path
from typing import Self

from orrin.clock import Clock, SystemClock, VirtualClock
from orrin.config import Settings, load_settings
from orrin.effects import standard
from orrin.errors import InputError, NotFoundError
from orrin.facades.archive import Archive
from orrin.facades.brain import Brain
from orrin.facades.channels import Channels
from orrin.facades.connections import Connections
from orrin.facades.feed import Feed
from orrin.facades.goals import Goals
from orrin.facades.learning import Learning
from orrin.facades.llm import Llm
from orrin.facades.native import Native
from orrin.facades.preferences import Preferences
from orrin.facades.skills import Skills
from orrin.facades.upkeep import Upkeep
from orrin.functions.reporting import Notify
from orrin.home import Home
from orrin.language.facts import theme_of
from orrin.language.intents import Intent, intent_of
from orrin.memory.memories import Draft
from orrin.perception.host.probe import Probe, SystemProbe
from orrin.runtime.engine import Engine
from orrin.skills.examples import GivenExamples
from orrin.text.display import printable
from orrin.text.secrets import mask_secrets
from orrin.values import origins, percepts
from orrin.values.decisions import Decision
from orrin.values.functions import Function
from orrin.values.memories import Memory, MemoryKind
from orrin.values.outcomes import Credit
from orrin.values.reports import Notice, Progress, Reply, Status, Thought
from orrin.values.skills import SkillReport

LONGEST_MESSAGE = 100_000
MOST_RECALLED = 1000

StrPath = str | os.PathLike[str]


class Orrin:
    """One agent, with the only hold on its home until it is closed.

    Its workers run in the caller's thread, during the calls that need them, until `start` gives
    them threads of their own. Under a `VirtualClock` the host is sensed only through `probe`.
    """

    def __init__(
        self,
        home: StrPath | None = None,
        *,
        clock: Clock | None = None,
        seed: int | None = None,
        settings: Settings | None = None,
        probe: Probe | None = None,
    ) -> None:
        self.home = Home.default() if home is None else Home(home)
        self.settings = settings or load_settings(self.home.config)
        self.clock = clock or SystemClock(self.settings.time_zone)
        if probe is None and not isinstance(self.clock, VirtualClock):
            probe = SystemProbe()
        self._engine = Engine(self.home, self.clock, self.settings, probe, seed)
        self._core, self._services = self._engine.core, self._engine.services
        self.goals = Goals(self._services.goals.desk)
        self.channels = Channels(self._services.delivery.outbox)
        insight = self._engine.services.insight
        self.feed = Feed(self._services)
        self.archive = Archive(self._services, self.goals)
        self.brain = Brain(self._core, insight, self._engine.registry)
        self.learning = Learning(self._core, insight.lessons, self._services.logs.causes)
        self.preferences = Preferences(self.home.config, self.settings)
        self.llm = Llm(self._engine)
        self.skills = Skills(self._engine)
        self.native = Native(self._engine)
        self.connections = Connections(self._engine)
        self.upkeep = Upkeep(self._engine)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._services.skills.workshop.sandbox.close()
        self._engine.close()

    def start(self, restart: Callable[[], None]) -> None:
        """Run in the background. `restart` is called if nothing short of a new process will do."""
        self._engine.start(restart)

    def keep_it_brief(self) -> None:
        """For a passing command: leave the model's download, and any backlog of vectors."""
        self._services.memory.model.is_kept_up = False

    def is_cycling(self) -> bool:
        return self._engine.is_cycling()

    def run_for(self, delta: timedelta) -> None:
        self._engine.driver.run_for(delta.total_seconds())

    def settle(self) -> None:
        """Check the watched paths, and run until no work is pending."""
        self._engine.driver.settle()

    def listening(self, listener: Callable[[], None]) -> AbstractContextManager[None]:
        """Within the block, call `listener` from the loop's thread after each cycle."""
        return self._core.telemetry.listening(listener)

    def register(self, function: Function) -> None:
        """Add a function for the bandit to choose from."""
        self._engine.registry.register(function)

    def watch(self, path: StrPath) -> str:
        """Watch a folder or file from now on, across restarts. Returns its full path."""
        return self._services.folders.watches.add(Path(path))

    def unwatch(self, path: StrPath) -> str:
        """Stop watching a path, and drop what was read from its documents."""
        return self._services.folders.watches.remove(Path(path))

    def say(self, text: str) -> Reply:
        """The message is committed before it is answered, and is answered even after a crash."""
        core, erasures, text = self._core, self._services.memory.erasures, _accepted(text)
        if intent_of(text) is Intent.QUESTION:
            self._prepare_recall()
        with self._services.memory.right_of_way.taken():
            message = core.inbox.post(percepts.message(text, self.clock.time()))
            self._engine.driver.cycle_until(
                lambda: self._is_answered(message) and not erasures.is_pending()
            )
        reply = core.replies.to(message)
        assert reply is not None
        return Reply(reply.text, reply.decision, self._services.memory.memories.get(reply.sources))

    def remember(
        self,
        text: str,
        *,
        speaker: str | None = None,
        time: datetime | None = None,
        thread: str | None = None,
    ) -> int:
        """Store a memory, and return its id. `thread` groups consecutive turns."""
        text, speaker = _accepted(text), speaker and printable(speaker)
        return self._services.memory.memories.add(
            Draft(
                text=text,
                origin=origins.USER,
                kind=MemoryKind.TOLD,
                time=self.clock.timestamp(time) if time else self.clock.time(),
                speaker=speaker,
                thread=None if thread is None else f"told:{printable(str(thread))}",
                theme=theme_of(text, speaker),
            )
        )

    def recall(self, query: str, k: int = 10) -> list[Memory]:
        """At most `k` memories, best first. Looking changes nothing."""
        self._prepare_recall()
        return self._services.memory.memories.search(
            printable(query), min(max(k, 0), MOST_RECALLED)
        )

    def matching(self, words: str) -> list[Memory]:
        """What `forget` would take these words to mean. Each has as its text only what would go."""
        return self._services.memory.erasures.matching(printable(words))

    def forget(self, what: str | int | Iterable[int], *, words: str = "") -> list[Memory]:
        """Erase from the database file and every record, and return what went.

        Give words that one memory holds at most: its sentences that hold them go. Or give ids:
        those memories go whole, or with `words`, only such sentences.
        """
        erasures = self._services.memory.erasures
        if isinstance(what, str):
            words, found = what, self.matching(what)
            if len(found) > 1:
                raise InputError(f"{len(found)} memories hold those words; give more, or give ids")
        else:
            ids = [what] if isinstance(what, int) else list(dict.fromkeys(what))
            held = self.matching(words) if words else self._services.memory.memories.get(ids)
            found = [each for each in held if each.id in ids]
            for missing in sorted(set(ids) - {each.id for each in found}):
                raise NotFoundError(
                    f"there is no memory {missing}{' with those words' * bool(words)}"
                )
        if found:
            erasures.request(found, printable(words))
        elif words:
            erasures.request_words(printable(words), everywhere=True)
        self._engine.driver.cycle_until(lambda: not erasures.is_pending())
        if words and not (found or erasures.words_were_found):
            raise NotFoundError(
                "no memory holds those words, and no record; `orrin recall` shows ids"
            )
        return found

    def notices(self, *, held: bool = False, after: int = 0) -> list[Notice]:
        """Those that interrupted the user, or else those held back; oldest first."""
        return self._core.notices.all(held=held, after=after)

    def rate(self, notice_id: int, *, useful: bool) -> Notice:
        """Say whether a notice was worth an interruption, or a held one would have been."""
        core = self._core
        with core.store.transaction():
            notice = core.notices.rate(notice_id, useful=useful)
            amount = standard.verdict(useful=useful)
            reason = f"you rated notice {notice.id} {'useful' if useful else 'not useful'}"
            core.decisions.credit(Credit(notice.decision, amount, reason, Notify.spec.name))
            self._services.skills.hear_rating(notice, useful=useful)
        self._engine.driver.cycle_until(lambda: not core.decisions.has_credit_due())
        return notice

    def learn_skill(self, name: str, examples: GivenExamples) -> SkillReport:
        """Write, check and register a skill. An example is a list of inputs, and an output."""
        return self.skills.learn(name, examples)

    def add_skill(self, name: str, source: str, examples: GivenExamples) -> SkillReport:
        """The same checks for given source, which defines `run(*inputs)`."""
        return self.skills.add(name, source, examples)

    def run_skill(self, name: str, *inputs: str) -> str:
        """Like the two calls above, it raises `SkillError` on refusal or failure."""
        return self.skills.call(name, *inputs)

    def why(self, decision: int | None = None) -> Decision:
        """A stored decision; by default, the one behind the last notice or reply."""
        decisions = self._core.decisions
        return decisions.latest() if decision is None else decisions.get(decision)

    def thoughts(self, *, after: int = 0, limit: int = 100) -> list[Thought]:
        """The workspace's latest winners, oldest first. `after` is a decision's id."""
        return self._core.decisions.thoughts(after, limit)

    def progress(self) -> Progress:
        """The part of `status` that is cheap enough to ask for often."""
        return self._services.memory.progress()

    def status(self) -> Status:
        core, library, progress = self._core, self._services.memory.library, self.progress()
        beat = core.telemetry.heartbeat
        return Status(
            running=self.is_cycling(),
            cycles=beat.tally.cycles,
            ignitions=beat.tally.ignitions,
            memories=len(self._services.memory.memories),
            llm_calls=self._services.llm.gate.calls.count(),
            notices=core.notices.count(held=False),
            held=core.notices.count(held=True),
            waiting=len(core.inbox),
            unread=progress.unread,
            unembedded=progress.unembedded,
            recall=progress.recall,
            native=self.native.summary(),
            skipped=library.skipped(100),
            skipped_count=library.count_skipped(),
            closed_seconds=beat.tally.closed_seconds,
            focus=beat.focus,
            paused=core.telemetry.host.paused,
            signals={str(name): round(v, 3) for name, v in beat.levels.signals.items()},
            demands={str(name): round(v, 3) for name, v in beat.levels.demands.items()},
            watches=self._services.folders.watches.report(),
            faults=core.faults.all(),
        )

    def _is_answered(self, message: int) -> bool:
        """A skill's answer comes from beside the loop."""
        if self._services.skills.requests.has(message):
            self._engine.catch_up("skills")
        return self._core.replies.to(message) is not None

    def _prepare_recall(self) -> None:
        self._engine.catch_up("embedding")
        self._services.memory.embed_in_passing()


def _accepted(text: str) -> str:
    if len(text) > LONGEST_MESSAGE:
        raise InputError(f"that is over {LONGEST_MESSAGE:,} characters; watch it as a file instead")
    if not text.strip():
        raise InputError("there is no text in that message")
    return mask_secrets(printable("\n".join(text.strip().splitlines())))
