"""Runs of training: starting one, feeding it, hearing from it, and promoting what it makes."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import blake2b

from orrin.base import codec
from orrin.base.clock import Clock
from orrin.base.errors import InputError
from orrin.base.processes import Child, ChildGoneError
from orrin.base.store import Store
from orrin.base.worker import Wake
from orrin.native.corpus import Text
from orrin.native.journal import Journal, Mark
from orrin.native.messages import ENVIRONMENT, Order, Report, Result
from orrin.native.sources import Sources
from orrin.native.types import Run, Training

WORTHWHILE = 0.005
"""The smallest fall in validation loss, as a share, that counts as having learned something."""

MOST_LOST = 0.25
"""If more than this share of its texts leaves the corpus between two runs, it starts again."""

_CHARGE_EVERY = 10.0
_LETTERS = str.maketrans("0123456789", "ghijklmnop")


@dataclass(frozen=True, slots=True)
class Choice:
    """The loop's decision to train."""

    decision: int
    is_a_gamble: bool
    """There was not much that was new."""


@dataclass(slots=True, kw_only=True)
class Session:
    run: int
    seconds: float
    choice: Choice | None
    """None if the user asked."""
    through: Mark = field(default_factory=Mark)
    edition: str = ""
    """It names the run's files, and comes of what the run started from."""
    child: Child | None = None
    pages: Iterator[list[Text]] | None = None
    report: Report = field(default_factory=lambda: Report(seconds=0.0))
    charged: float = 0.0


class Trainer:
    """A session changes only within a transaction, which keeps it in step with forgetting."""

    def __init__(
        self,
        *,
        store: Store,
        clock: Clock,
        journal: Journal,
        sources: Sources,
        niceness: int,
        wake: Wake,
        on_end: Callable[[Session, Run], None],
    ) -> None:
        self._store = store
        self._clock = clock
        self._journal = journal
        self._sources = sources
        self._niceness = niceness
        self._wake = wake
        self._on_end = on_end
        self.session: Session | None = None
        self.last_child: Child | None = None

    def check_free(self) -> None:
        if (session := self.session) and not session.choice:
            raise InputError("the native model is already training; `orrin native stop` ends that")

    def begin(self, seconds: float, choice: Choice | None = None) -> int:
        """It returns the run's id at once. The user's run takes the place of the loop's."""
        with self._store.transaction():
            self.check_free()
            self.interrupt("you started another run")
            run = self._journal.open_run()
            self.session = Session(run=run, seconds=seconds, choice=choice)
        self._wake()
        return run

    def progress(self) -> Training | None:
        if not (session := self.session):
            return None
        done, bits = session.report.share_done, session.report.bits_per_byte
        return Training(run=session.run, share_done=done, bits_per_byte=bits)

    def advance(self, patience: float) -> bool:
        """Do the next small thing for the session. Returns whether there is more to do at once."""
        if not (session := self.session):
            return False
        try:
            if not session.child:
                self._launch(session)
            elif session.pages:
                session.child.send(page := next(session.pages, []))
                session.pages = session.pages if page else None
            elif message := session.child.receive(patience):
                self._hear(session, codec.load(Report, message))
            else:
                return False
        except ChildGoneError:
            self._end(session, "failed", "the training process ended unexpectedly")
        except OSError as error:
            self._end(session, "failed", error.strerror or str(error))
        return True

    def interrupt(self, reason: str) -> None:
        """The next run resumes from the checkpoint."""
        if session := self.session:
            self._end(session, "interrupted", reason)

    def texts_lost(self) -> int:
        """How many of the texts that the model has seen are no longer in the corpus."""
        state = self._journal.state
        if not state.texts_seen:
            return state.texts_lost
        return state.texts_lost + state.texts_seen - self._sources.count_through(state.seen)

    def discard(self) -> None:
        """Delete the model and the checkpoint, since there is no taking one text out of them."""
        with self._store.transaction():
            self.interrupt("text that it was learning was forgotten")
            state = self._journal.state
            self._journal.start_afresh(was_discarded=bool(state.model) or state.was_discarded)

    def reconcile(self) -> None:
        """With the corpus, and with the files, which a crash or a restore leaves out of step."""
        with self._store.transaction():
            if self.session and self.session.child:
                return
            state = self._journal.state
            if state.model and not self._journal.model_file():
                self._journal.start_afresh(was_discarded=False)
            elif self.texts_lost() - state.texts_lost > MOST_LOST * state.texts_seen:
                self._journal.start_afresh(was_discarded=bool(state.model))
            self._journal.sweep()

    def _launch(self, session: Session) -> None:
        journal, folder = self._journal, self._journal.folder
        with self._store.transaction():
            if session is not self.session:
                return
            self.reconcile()
            state, session.through = journal.state, self._sources.mark()
            basis = f"{session.run} {self._clock.time()} {session.through} {state.model}"
            session.edition = blake2b(basis.encode(), digest_size=8).hexdigest().translate(_LETTERS)
            checkpoint = folder / f"checkpoint-{session.edition}.npz"
            folder.mkdir(mode=0o700, exist_ok=True)
            # Renamed, so that an older database, restored, cannot take it for what it once was.
            if state.checkpoint and (folder / state.checkpoint).exists():
                (folder / state.checkpoint).replace(checkpoint)
            journal.change(
                checkpoint=checkpoint.name,
                seen=session.through,
                texts_seen=self._sources.count_through(session.through),
                texts_lost=self.texts_lost(),
            )
            session.pages = self._sources.pages(state.learned, session.through)
            session.child = Child(
                "orrin.native.fitting", niceness=self._niceness, environment=ENVIRONMENT
            )
            self.last_child = session.child
        order = Order(
            seconds=session.seconds,
            seed=session.run,
            incumbent=str(folder / state.model) if state.model else "",
            checkpoint=str(checkpoint),
            model=str(folder / f"model-{session.edition}.npz"),
            seconds_before=state.seconds,
        )
        session.child.send(order)

    def _hear(self, session: Session, report: Report) -> None:
        session.report = report
        if report.error:
            self._end(session, "failed", report.error)
        elif report.result:
            self._end(session, "improved" if report.result.card else "no better")
        elif report.seconds - session.charged >= _CHARGE_EVERY:
            session.charged = report.seconds
            self._journal.charge(session.run, report.seconds)

    def _end(self, session: Session, outcome: str, reason: str = "") -> None:
        if session.child:
            session.child.end()
        run = Run(
            time=self._clock.now(), outcome=outcome, reason=reason, seconds=session.report.seconds
        )
        with self._store.transaction():
            if session is not self.session:
                return
            self.session = None
            if not reason and (result := session.report.result):
                run = replace(
                    run, corpus_bytes=result.corpus_bytes, before=result.before, after=result.after
                )
                self._promote(session, result, run)
            self._journal.close_run(session.run, run)
            self._on_end(session, run)
        self.reconcile()

    def _promote(self, session: Session, result: Result, run: Run) -> None:
        has_more = result.was_cut_short and run.gain >= WORTHWHILE
        self._journal.change(checkpoint="", learned=session.through, has_more_to_learn=has_more)
        if result.card:
            self._journal.change(
                model=f"model-{session.edition}.npz",
                card=result.card,
                seconds=self._journal.state.seconds + run.seconds,
                was_discarded=False,
            )
