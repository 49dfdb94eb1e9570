"""The only place where self-written code runs. Text goes in, and text comes out."""

import sys
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from datetime import UTC
from typing import TYPE_CHECKING

from orrin.base.clock import Clock, SystemClock
from orrin.base.errors import SkillError
from orrin.base.text.display import printable, shorten
from orrin.skills.bubblewrap import Bubblewrap
from orrin.skills.types import Result, SandboxReport

if TYPE_CHECKING:
    from pydantic_monty import Monty, ResourceLimits

LONGEST_OUTPUT = 100_000
LIMITS: "ResourceLimits" = {
    "max_feed_duration_secs": 1.0,
    "max_total_sleep_secs": 0.05,
    "max_memory": 64 << 20,
    "max_recursion_depth": 200,
    "max_suspensions": 100,
}
KILLED_AFTER = 10.0
"""Seconds by the wall, for an interpreter that fails to stop itself."""

IDLE_FOR = 90.0
"""Its processes end after so long with no call. A busy extractor keeps them."""

_MOST_AT_ONCE = 4


class StoppedError(SkillError):
    """The code ran into one of the sandbox's limits."""


class NoSandboxError(SkillError):
    """There is nowhere to run the code, which is no fault of the code's."""


class Sandbox:
    """Its processes start on first use, and end when idle. Any thread may call it."""

    def __init__(self, clock: Clock, *, bubblewrap: bool = True) -> None:
        self.layers: tuple[str, ...] = ()
        self._clock = clock
        self._wants_bubblewrap = bubblewrap
        self._lock = threading.Lock()
        self._pool: Monty | None = None
        self._closing = ExitStack()
        self._callers = 0
        self._was_used = False
        self._why_no_bubblewrap = ""

    def run(self, source: str, inputs: Sequence[str]) -> Result:
        """Call the source's `run` in a new interpreter, so that no call can affect the next."""
        with self._opened() as pool:
            return self._call(pool, source, inputs)

    def report(self) -> SandboxReport:
        try:
            result = self.run("def run(text): return text.upper()", ["a"])
        except SkillError as error:
            return SandboxReport(False, (), str(error))
        return SandboxReport(
            result.output == "A", self.layers, result.error or self._why_no_bubblewrap
        )

    def close(self) -> None:
        """End its processes, unless a call is using them. The next call starts new ones."""
        with self._lock:
            self._end()

    def _end(self) -> None:
        if not self._callers:
            self._pool = None
            self._closing.close()

    def _end_when_idle(self, ended: threading.Event) -> None:
        """By the wall, or a simulated month would start the processes thousands of times."""
        while not ended.wait(IDLE_FOR):
            with self._lock:
                if not (self._was_used or ended.is_set()):
                    self._end()
                self._was_used = False

    def _call(self, pool: "Monty", source: str, inputs: Sequence[str]) -> Result:
        import pydantic_monty as monty

        try:
            with pool.checkout(
                script_name="skill.py",
                limits=LIMITS,
                os_policy={"datetime": self._clock.now(), "random_start": {"seed": 0}},
            ) as session:
                value = session.feed_run(
                    f"{source}\nrun(*__inputs)",
                    inputs={"__inputs": list(inputs)},
                    print_callback=monty.CollectString(LONGEST_OUTPUT),
                )
        except (monty.MontyRuntimeError, monty.MontySyntaxError) as error:
            said = printable(shorten(error.display("type-msg")))
            if isinstance(error.exception(), TimeoutError | MemoryError | RecursionError):
                raise StoppedError(f"it was stopped: {said}") from None
            return Result(error=said)
        except monty.MontyError as error:
            raise StoppedError(f"it was stopped: {printable(shorten(str(error)))}") from None
        except TimeoutError:
            raise NoSandboxError("the sandbox is busy; try again") from None
        return _as_text(value)

    @contextmanager
    def _opened(self) -> Iterator["Monty"]:
        with self._lock:
            pool = self._pool = self._pool or self._start()
            self._callers += 1
        try:
            yield pool
        finally:
            with self._lock:
                self._callers -= 1
                self._was_used = True

    def _start(self) -> "Monty":
        try:
            from pydantic_monty import Monty, MontyError
            from pydantic_monty._binary import find_monty_binary
        except ImportError as error:
            raise _missing(error) from None
        try:
            with ExitStack() as stack:
                pool = Monty(
                    binary_path=self._launcher(find_monty_binary(), stack),
                    max_processes=_MOST_AT_ONCE,
                    checkout_timeout=2 * KILLED_AFTER,
                    request_timeout=KILLED_AFTER,
                    # By processor time, a busy machine does not fail a sound skill.
                    execution_clock="cpu" if sys.platform == "linux" else "wall",
                )
                stack.enter_context(pool)
                with pool.checkout() as session:
                    session.feed_run("None")
                ended = threading.Event()
                stack.callback(ended.set)
                threading.Thread(target=self._end_when_idle, args=(ended,), daemon=True).start()
                self._closing = stack.pop_all()
                return pool
        except (OSError, RuntimeError, MontyError) as error:
            raise _missing(error) from None

    def _launcher(self, interpreter: str, stack: ExitStack) -> str:
        self.layers, self._why_no_bubblewrap = ("monty",), "bubblewrap is turned off"
        if not self._wants_bubblewrap:
            return interpreter
        try:
            outer_layer = stack.enter_context(closing(Bubblewrap(interpreter)))
        except OSError as error:
            self._why_no_bubblewrap = f"bubblewrap is not used: {shorten(str(error))}"
            return interpreter
        self.layers, self._why_no_bubblewrap = ("monty", "bubblewrap"), ""
        return outer_layer.launcher


def probe(*, bubblewrap: bool = True) -> SandboxReport:
    """Whether code can run on this machine, and behind which layers."""
    with closing(Sandbox(SystemClock(UTC), bubblewrap=bubblewrap)) as sandbox:
        return sandbox.report()


def _missing(error: Exception) -> NoSandboxError:
    return NoSandboxError(f"there is no sandbox, so no skill can run: {shorten(str(error))}")


def _as_text(value: object) -> Result:
    is_number = type(value) is float or (type(value) is int and value.bit_length() < 10_000)
    if not (is_number or isinstance(value, str)):
        return Result(error=f"it returned {type(value).__name__}, not text")
    if len(text := str(value)) > LONGEST_OUTPUT:
        raise StoppedError(f"it was stopped: its output is over {LONGEST_OUTPUT:,} characters")
    return Result(text)
