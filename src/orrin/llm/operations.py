"""`agent.llm`"""

from typing import TYPE_CHECKING

from orrin.base.errors import InputError, OrrinError
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.llm import callers, keys
from orrin.llm.endpoints import Endpoint
from orrin.llm.results import LlmError, Problem
from orrin.llm.types import FineTuningJob, LlmReport, Sent, Spending, Traces

if TYPE_CHECKING:
    from orrin.llm.wiring import LlmFeature

MOST_LISTED = 1000


class Llm(Operations):
    """Each change returns how things stand afterwards, and holds from the next call."""

    _llm: "FeatureRef[LlmFeature]" = FeatureRef("llm")

    @operation("GET llm")
    def report(self) -> LlmReport:
        """It sends nothing."""
        gate = self._llm.gate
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

    @operation("PUT llm/provider")
    def use(self, provider: str, model: str = "", base_url: str = "") -> LlmReport:
        _usable(self._llm.gate.choice.preview(provider, model, base_url))
        self._llm.gate.choice.use(provider, model, base_url)
        return self.report()

    @operation("DELETE llm/provider")
    def turn_off(self) -> LlmReport:
        self._llm.gate.choice.use(None)
        return self.report()

    @operation("PUT llm/key")
    def set_key(self, key: str) -> LlmReport:
        """Keep a key for the chosen provider and address in the OS keychain."""
        keys.keep(_usable(self._llm.gate.choice.endpoint()), key)
        self._llm.gate.note_change_of_key()
        return self.report()

    @operation("DELETE llm/key")
    def remove_key(self) -> LlmReport:
        keys.drop(_usable(self._llm.gate.choice.endpoint()))
        self._llm.gate.note_change_of_key()
        return self.report()

    @operation("PUT llm/budget")
    def set_budget(self, tokens: int | None = None) -> LlmReport:
        """Tokens a day. None lifts the cap."""
        self._llm.gate.choice.set_budget(tokens)
        return self.report()

    @operation("POST llm/local-only")
    def mark_local_only(self, path: str) -> LlmReport:
        self._llm.gate.local_only.add(path)
        return self.report()

    @operation("POST llm/local-only/remove")
    def unmark_local_only(self, path: str) -> LlmReport:
        self._llm.gate.local_only.remove(path)
        return self.report()

    @operation("POST llm/local-only/among")
    def local_only_among(self, origins: list[str]) -> list[str]:
        return [origin for origin in origins if self._llm.gate.local_only.covers(origin)]

    @operation("POST llm/test")
    def test(self) -> str:
        """Make one small call, with nothing of the user's in it, and say how that went."""
        result = self._llm.gate.test()
        if isinstance(result, LlmError):
            raise OrrinError(f"the test failed: {result.reason}")
        return f"{result.model} replied, for {result.usage.total:,} tokens."

    @operation("GET llm/sent")
    def sent(self, limit: int = 10) -> list[Sent]:
        """The latest calls, word for word, newest first."""
        return self._llm.gate.calls.latest(min(max(limit, 0), MOST_LISTED))

    @operation("GET llm/spending")
    def spending(self) -> list[Spending]:
        """Tokens by day and caller."""
        return self._llm.gate.calls.spending()

    @operation("PUT llm/rating")
    def rate(self, decision: int | None = None, *, useful: bool) -> int:
        """Judge a decision to ask the LLM, or to do without it; by default the last."""
        rated = self._llm.offers.rate(decision, useful=useful)
        self._core.driver.cycle_until(lambda: not self._core.decisions.has_credit_due())
        return rated

    @operation("POST llm/traces")
    def traces(self, model: str = "") -> Traces:
        """What fine-tuning would send, and where. It sends nothing."""
        return self._llm.fine_tuning.preview(self._llm.traces(), model)

    @operation("POST llm/jobs")
    def submit(self, digest: str, model: str = "") -> FineTuningJob:
        """Start fine-tuning on the traces that were shown with this digest."""
        return self._llm.fine_tuning.submit(self._llm.traces(), model, digest)

    @operation("GET llm/jobs")
    def jobs(self) -> list[FineTuningJob]:
        self._core.driver.catch_up("fine-tuning")
        return self._llm.fine_tuning.jobs()

    @operation("POST llm/jobs/abandon")
    def abandon(self) -> FineTuningJob:
        return self._llm.fine_tuning.abandon()

    @operation("POST llm/jobs/rollback")
    def roll_back(self) -> FineTuningJob:
        return self._llm.fine_tuning.roll_back()


def _usable(endpoint: Endpoint | LlmError) -> Endpoint:
    if isinstance(endpoint, LlmError):
        raise InputError(endpoint.reason)
    return endpoint
