"""`agent.llm`, on a running daemon."""

from dataclasses import dataclass

from orrin.cli.remote.calls import Call
from orrin.values.llm import LlmReport, Sent, ShapingJob, Spending, Traces


@dataclass(frozen=True)
class RemoteLlm:
    call: Call

    def report(self) -> LlmReport:
        return self.call(LlmReport, "GET", "llm")

    def use(self, provider: str, model: str = "", base_url: str = "") -> LlmReport:
        choice = {"provider": provider, "model": model, "base_url": base_url}
        return self.call(LlmReport, "PUT", "llm/provider", **choice)

    def turn_off(self) -> LlmReport:
        return self.call(LlmReport, "DELETE", "llm/provider")

    def set_key(self, key: str) -> LlmReport:
        return self.call(LlmReport, "PUT", "llm/key", key=key)

    def remove_key(self) -> LlmReport:
        return self.call(LlmReport, "DELETE", "llm/key")

    def set_budget(self, tokens: int | None) -> LlmReport:
        return self.call(LlmReport, "PUT", "llm/budget", tokens=tokens)

    def mark_local_only(self, path: str) -> LlmReport:
        return self.call(LlmReport, "POST", "llm/local-only", path=path)

    def unmark_local_only(self, path: str) -> LlmReport:
        return self.call(LlmReport, "POST", "llm/local-only/remove", path=path)

    def local_only_among(self, origins: list[str]) -> list[str]:
        return self.call(list[str], "POST", "llm/local-only/among", origins=origins)

    def test(self) -> str:
        return self.call(str, "POST", "llm/test")

    def sent(self, limit: int = 10) -> list[Sent]:
        return self.call(list[Sent], "GET", f"llm/sent?limit={limit}")

    def spending(self) -> list[Spending]:
        return self.call(list[Spending], "GET", "llm/spending")

    def rate(self, decision: int | None = None, *, useful: bool) -> int:
        return self.call(int, "PUT", "llm/rating", decision=decision, useful=useful)

    def traces(self, model: str = "") -> Traces:
        return self.call(Traces, "POST", "llm/traces", model=model)

    def submit(self, digest: str, model: str = "") -> ShapingJob:
        return self.call(ShapingJob, "POST", "llm/jobs", digest=digest, model=model)

    def jobs(self) -> list[ShapingJob]:
        return self.call(list[ShapingJob], "GET", "llm/jobs")

    def abandon(self) -> ShapingJob:
        return self.call(ShapingJob, "POST", "llm/jobs/abandon")

    def roll_back(self) -> ShapingJob:
        return self.call(ShapingJob, "POST", "llm/jobs/rollback")
