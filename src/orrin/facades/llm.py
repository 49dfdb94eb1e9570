"""`agent.llm`"""

from orrin.errors import InputError, OrrinError
from orrin.llm import callers, keys
from orrin.llm.endpoints import Endpoint
from orrin.llm.results import LlmError, Problem
from orrin.runtime.engine import Engine
from orrin.values.llm import LlmReport, Sent, ShapingJob, Spending, Traces

MOST_LISTED = 1000


class Llm:
    """Each change returns how things stand afterwards, and holds from the next call."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._part = engine.services.llm
        self._gate = self._part.gate

    def report(self) -> LlmReport:
        """It sends nothing."""
        gate = self._gate
        settings, endpoint = gate.choice.settings, gate.choice.endpoint()
        chosen = endpoint if isinstance(endpoint, Endpoint) else None
        key = gate.key_source(chosen) if chosen else ""
        obstacle = gate.obstacle(callers.TEST)
        is_shown = obstacle is not None and obstacle.problem is not Problem.DISABLED
        return LlmReport(
            provider=settings.llm_provider,
            model=chosen.model if chosen else settings.llm_model or "",
            address=chosen.address if chosen else "",
            base_url=settings.llm_base_url or "",
            key=key,
            problem=obstacle.reason if obstacle is not None and is_shown else "",
            last_failure=gate.calls.last_failure(chosen) if chosen else "",
            budget=settings.llm_daily_token_budget,
            spent_today=gate.calls.spent_today(),
            calls=gate.calls.count(),
            pauses=gate.breakers.open(chosen) if chosen else [],
            local_only=gate.local_only.paths(),
        )

    def use(self, provider: str, model: str = "", base_url: str = "") -> LlmReport:
        _usable(self._gate.choice.preview(provider, model, base_url))
        self._gate.choice.use(provider, model, base_url)
        return self.report()

    def turn_off(self) -> LlmReport:
        self._gate.choice.use(None)
        return self.report()

    def set_key(self, key: str) -> LlmReport:
        """Keep a key for the chosen provider and address in the OS keychain."""
        keys.keep(_usable(self._gate.choice.endpoint()), key)
        self._gate.note_change_of_key()
        return self.report()

    def remove_key(self) -> LlmReport:
        keys.drop(_usable(self._gate.choice.endpoint()))
        self._gate.note_change_of_key()
        return self.report()

    def set_budget(self, tokens: int | None) -> LlmReport:
        """Tokens a day. None lifts the cap."""
        self._gate.choice.set_budget(tokens)
        return self.report()

    def mark_local_only(self, path: str) -> LlmReport:
        self._gate.local_only.add(path)
        return self.report()

    def unmark_local_only(self, path: str) -> LlmReport:
        self._gate.local_only.remove(path)
        return self.report()

    def local_only_among(self, origins: list[str]) -> list[str]:
        return [origin for origin in origins if self._gate.local_only.covers(origin)]

    def test(self) -> str:
        """Make one small call, with nothing of the user's in it, and say how that went."""
        result = self._gate.test()
        if isinstance(result, LlmError):
            raise OrrinError(f"the test failed: {result.reason}")
        return f"{result.model} replied, for {result.usage.total:,} tokens."

    def sent(self, limit: int = 10) -> list[Sent]:
        """The latest calls, word for word, newest first."""
        return self._gate.calls.latest(min(max(limit, 0), MOST_LISTED))

    def spending(self) -> list[Spending]:
        """Tokens by day and caller."""
        return self._gate.calls.spending()

    def rate(self, decision: int | None = None, *, useful: bool) -> int:
        """Judge a decision to ask the LLM, or to do without it; by default the last."""
        rated = self._part.offers.rate(decision, useful=useful)
        self._engine.driver.cycle_until(lambda: not self._engine.core.decisions.has_credit_due())
        return rated

    def traces(self, model: str = "") -> Traces:
        """What fine-tuning would send, and where. It sends nothing."""
        return self._part.shaping.preview(self._part.traces(), model)

    def submit(self, digest: str, model: str = "") -> ShapingJob:
        """Start fine-tuning on the traces that were shown with this digest."""
        return self._part.shaping.submit(self._part.traces(), model, digest)

    def jobs(self) -> list[ShapingJob]:
        self._engine.catch_up("shaping")
        return self._part.shaping.jobs()

    def abandon(self) -> ShapingJob:
        return self._part.shaping.abandon()

    def roll_back(self) -> ShapingJob:
        return self._part.shaping.roll_back()


def _usable(endpoint: Endpoint | LlmError) -> Endpoint:
    if isinstance(endpoint, LlmError):
        raise InputError(endpoint.reason)
    return endpoint
