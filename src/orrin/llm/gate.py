"""The only way to a provider. It fails closed: whatever goes wrong, the result is an `LlmError`."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from math import inf
from queue import Empty, SimpleQueue
from typing import TYPE_CHECKING, TypeVar

from orrin.base.clock import MINUTE, Clock
from orrin.base.errors import StoreError
from orrin.base.store import Store
from orrin.base.text.display import duration, printable
from orrin.base.text.installing import install_command
from orrin.base.text.secrets import mask_secrets
from orrin.core.faults import Faults
from orrin.llm import callers, keys
from orrin.llm.breakers import Breakers
from orrin.llm.calls import WITHDRAWN, Calls
from orrin.llm.choice import Choice
from orrin.llm.endpoints import Endpoint, is_installed
from orrin.llm.local_only import LocalOnly
from orrin.llm.results import Completion, LlmError, Problem, Prompt, Result
from orrin.llm.types import Usage
from orrin.values import origins

if TYPE_CHECKING:
    from orrin.llm.providers import Progress, Reply
    from orrin.llm.providers.wire import Wire

T = TypeVar("T")

LONGEST_PROMPT = 200_000
LEAST_OUTPUT = 200
"""As the budget runs out the reply's allowance shrinks, down to this many tokens."""

ROOM_TO_THINK = 12_000
"""Tokens added for a model that has spent a whole allowance before its reply was done."""

_BYTES_A_TOKEN = 3
_LOOK_WITHIN = 15.0
_SEARCH_HOLDS_FOR = 5 * MINUTE
_UNBILLED = (
    Problem.UNREACHABLE,
    Problem.UNAUTHORISED,
    Problem.RATE_LIMITED,
    Problem.REJECTED,
    Problem.SERVER_ERROR,
)
_GREETING = Prompt(
    instructions="This is a connection test. Reply with one word.",
    text="Say OK.",
    origins=(origins.ORRIN,),
    most_output=500,
)


@dataclass(frozen=True, slots=True)
class _Line:
    endpoint: Endpoint
    key: str


@dataclass(frozen=True, slots=True)
class _Search:
    """For a key. Only where it was found is kept."""

    endpoint: Endpoint
    time: float
    source: str


class Gate:
    """Any thread may ask what is available. A call blocks, so it is refused within a cycle."""

    def __init__(self, store: Store, clock: Clock, faults: Faults, choice: Choice) -> None:
        self._store = store
        self._clock = clock
        self._faults = faults
        self._sought: _Search | None = None
        self._thinkers: set[Endpoint] = set()
        self.choice = choice
        self.calls = Calls(store, clock)
        self.breakers = Breakers(store, clock)
        self.local_only = LocalOnly(store)

    def obstacle(self, caller: str, prompt: Prompt | None = None) -> LlmError | None:
        """What would stop this call now, as far as is known without the network or keychain."""
        endpoint = self._endpoint(caller)
        if isinstance(endpoint, LlmError):
            return endpoint
        if endpoint.needs_key and self._known_key_source(endpoint) == "":
            return _no_key(endpoint)
        return self._objection(caller, endpoint, prompt or _GREETING)

    def generate_response(
        self, caller: str, prompt: Prompt, is_current: Callable[[], bool] = lambda: True
    ) -> Result:
        """One attempt, with a deadline. `is_current` is asked just as the call is recorded."""
        line = self._line(caller)
        if isinstance(line, LlmError):
            return line
        return self._generate(caller, line, prompt, is_current)

    def test(self, model: str = "") -> Result:
        """Try the chosen provider, even in a pause. Success with the chosen model ends pauses."""
        line = self._line(callers.TEST)
        if isinstance(line, LlmError):
            return line
        endpoint = replace(line.endpoint, model=model or line.endpoint.model)
        line = replace(line, endpoint=endpoint)
        result = self._generate(callers.TEST, line, _GREETING, lambda: True)
        if result and not model:
            self.breakers.close_all()
        return result

    def key_source(self, endpoint: Endpoint) -> str:
        """A keychain may ask for a password at each search, so a recent answer will do."""
        if (source := self._known_key_source(endpoint)) is not None:
            return source
        key = self._key(endpoint)
        return key.source if key else ""

    def note_change_of_key(self) -> None:
        self._sought = None
        self.breakers.close_all()

    def submit_job(self, address: str, model: str, traces: Prompt) -> "Progress | LlmError":
        """Upload chat JSONL and start fine-tuning. Training is not counted in the budget."""
        line = self._job_line(address)
        if isinstance(line, LlmError):
            return line
        if (error := self._withheld(traces)) is not None:
            return error
        call = self.calls.reserve(
            callers.FINE_TUNING, replace(line.endpoint, model=model), traces, Usage()
        )
        from orrin.llm.providers import tuning

        result = self._attempt(line, inf, lambda wire: tuning.submit(wire, model, traces.text))
        reply, problem = ("", result.reason) if isinstance(result, LlmError) else (result.name, "")
        self.calls.settle(call, Usage(), reply, problem)
        return result

    def look_at_job(self, address: str, name: str) -> "Progress | LlmError":
        line = self._job_line(address)
        if isinstance(line, LlmError):
            return line
        from orrin.llm.providers import tuning

        return self._attempt(line, _LOOK_WITHIN, lambda wire: tuning.look_at(wire, name))

    def _generate(
        self, caller: str, line: _Line, prompt: Prompt, is_current: Callable[[], bool]
    ) -> Result:
        from orrin.llm.providers import generate

        if prompt.most_input <= LONGEST_PROMPT:
            prompt = replace(prompt, text=mask_secrets(printable(prompt.text)))
        endpoint, patience = line.endpoint, prompt.patience or inf
        with self._store.transaction():
            if (error := self._objection(caller, endpoint, prompt)) is not None:
                return error
            if not is_current():
                return LlmError(Problem.INTERRUPTED, WITHDRAWN)
            asked, is_thinker = prompt, endpoint in self._thinkers
            wanted = prompt.most_output + ROOM_TO_THINK * is_thinker
            allowed = int(min(wanted, self._tokens_left() - prompt.most_input))
            prompt = replace(prompt, most_output=allowed, is_for_thinker=is_thinker)
            reserved = Usage(prompt.most_input, allowed, estimated=True)
            call = self.calls.reserve(caller, endpoint, prompt, reserved)
            self.breakers.begin(endpoint, caller, self._seconds(patience))
        reply = self._attempt(line, patience, lambda wire: generate(wire, prompt))
        usage = _usage(reply, reserved)
        result = reply if isinstance(reply, LlmError) else _judged(reply, caller, endpoint, usage)
        if not is_thinker and allowed == wanted and _ran_out_thinking(reply):
            self._thinkers.add(endpoint)
            self.calls.settle(call, usage, "", "it ran out of tokens while thinking, and gets more")
            self.breakers.succeed(endpoint, caller)
            return self._generate(caller, line, asked, is_current)
        with self._store.transaction():
            if isinstance(result, LlmError):
                self.calls.settle(call, usage, "", result.reason)
                if caller != callers.TEST:
                    self.breakers.fail(endpoint, caller, result)
                return result
            self.breakers.succeed(endpoint, caller)
            is_wanted = self.calls.settle(call, usage, result.text, "")
        return result if is_wanted else LlmError(Problem.INTERRUPTED, WITHDRAWN)

    def _attempt(self, line: _Line, patience: float, work: Callable[["Wire"], T]) -> T | LlmError:
        """An SDK's timeout is for each read. Only a thread that is waited for bounds the whole."""
        from orrin.llm.providers.wire import Wire

        seconds = self._seconds(patience)
        wire = Wire(line.endpoint, line.key, seconds)
        outcomes: SimpleQueue[T | LlmError] = SimpleQueue()

        def run() -> None:
            with suppress(StoreError):
                with self._faults.boundary("llm provider") as boundary:
                    outcomes.put(wire.carry(work))
                if boundary.error:
                    outcomes.put(LlmError(Problem.MALFORMED, wire.redacted(boundary.error)))

        threading.Thread(target=run, name="llm call", daemon=True).start()
        try:
            return outcomes.get(timeout=seconds)
        except Empty:
            return LlmError(Problem.TIMED_OUT, f"no reply came in {duration(seconds)}")
        finally:
            wire.cut()

    def _endpoint(self, caller: str) -> Endpoint | LlmError:
        endpoint = self.choice.endpoint()
        if isinstance(endpoint, LlmError):
            return endpoint
        if self.choice.settings.llm_tool_only and caller not in callers.ALLOWED:
            return LlmError(Problem.NOT_ALLOWED, f"{caller} is not on the allowlist of callers")
        if (sdk := endpoint.profile.sdk) and not is_installed(sdk.module):
            command = install_command(sdk.package)
            reason = (
                f"the SDK for {endpoint.provider} is missing; run `{command}`, and restart Orrin"
            )
            return LlmError(Problem.NO_SDK, reason)
        return endpoint

    def _line(self, caller: str) -> _Line | LlmError:
        endpoint = self._endpoint(caller)
        if isinstance(endpoint, LlmError):
            return endpoint
        if self._store.holder is threading.current_thread():
            return LlmError(Problem.NOT_ALLOWED, "a call may not be made in a cycle or transaction")
        if (key := self._key(endpoint)) is None:
            return _no_key(endpoint) if endpoint.needs_key else _Line(endpoint, "")
        if not keys.is_well_formed(key.secret):
            return LlmError(Problem.NO_KEY, f"what {key.source} holds is not a key")
        return _Line(endpoint, key.secret)

    def _job_line(self, address: str) -> _Line | LlmError:
        line = self._line(callers.FINE_TUNING)
        if isinstance(line, LlmError) or (
            line.endpoint.takes_jobs and line.endpoint.address == address
        ):
            return line
        return LlmError(Problem.MISCONFIGURED, f"{address} is not the chosen provider's address")

    def _key(self, endpoint: Endpoint) -> keys.Key | None:
        key = None
        with self._faults.boundary("keychain"):
            key = keys.find(endpoint)
        self._sought = _Search(endpoint, self._clock.time(), key.source if key else "")
        return key

    def _known_key_source(self, endpoint: Endpoint) -> str | None:
        if (last := self._sought) is None or last.endpoint != endpoint:
            return None
        return last.source if abs(self._clock.time() - last.time) < _SEARCH_HOLDS_FOR else None

    def _objection(self, caller: str, endpoint: Endpoint, prompt: Prompt) -> LlmError | None:
        if (error := self._withheld(prompt)) is not None:
            return error
        if prompt.most_input > LONGEST_PROMPT:
            return LlmError(Problem.TOO_LONG, f"a prompt may be {LONGEST_PROMPT:,} bytes at most")
        if caller != callers.TEST and (pause := self.breakers.pause_of(endpoint, caller)):
            reason = f"calls are paused until {pause.until:%H:%M:%S} ({pause.reason})"
            return LlmError(Problem.PAUSED, reason)
        if self._tokens_left() < prompt.most_input + min(prompt.most_output, LEAST_OUTPUT):
            return LlmError(Problem.OVER_BUDGET, "too little is left of today's token budget")
        return None

    def _withheld(self, prompt: Prompt) -> LlmError | None:
        if any(map(self.local_only.covers, set(prompt.origins))):
            return LlmError(Problem.LOCAL_ONLY, "it rests on a path that is marked local-only")
        return None

    def _tokens_left(self) -> float:
        budget = self.choice.settings.llm_daily_token_budget
        return inf if budget is None else budget - self.calls.spent_today()

    def _seconds(self, patience: float) -> float:
        return min(patience, self.choice.settings.llm_timeout)


def _no_key(endpoint: Endpoint) -> LlmError:
    ways = f"run `orrin llm key`, or set {endpoint.profile.key_variable}"
    return LlmError(Problem.NO_KEY, f"there is no key for {endpoint.provider}; {ways}")


def _judged(reply: "Reply", caller: str, endpoint: Endpoint, usage: Usage) -> Result:
    if reply.problem:
        return LlmError(reply.problem, f"the reply was {reply.problem} ({printable(reply.stop)})")
    text = mask_secrets(printable(reply.text.replace("\r\n", "\n").strip()))
    if not text:
        return LlmError(Problem.EMPTY, "the reply was empty")
    return Completion(text, caller, endpoint.model, usage)


def _ran_out_thinking(reply: "Reply | LlmError") -> bool:
    if isinstance(reply, LlmError) or reply.problem is not Problem.TRUNCATED:
        return False
    thought = reply.usage.reasoning > reply.usage.output / 2 if reply.usage else False
    return thought or (reply.usage is not None and not reply.text.strip())


def _usage(reply: "Reply | LlmError", reserved: Usage) -> Usage:
    """Where the provider may have done work that nobody saw, the whole reservation stands."""
    if isinstance(reply, LlmError):
        return Usage() if reply.problem in _UNBILLED else reserved
    if reply.usage:
        return reply.usage
    written = len(reply.text.encode(errors="replace")) // _BYTES_A_TOKEN + 1
    output = reserved.output if reply.problem is Problem.TRUNCATED else written
    return Usage(reserved.input // _BYTES_A_TOKEN, min(output, reserved.output), estimated=True)
