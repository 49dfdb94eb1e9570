"""The routes for the LLM."""

from typing import Annotated

from fastapi import APIRouter, Body

from orrin.agent import Orrin
from orrin.facades.llm import Llm
from orrin.values.llm import LlmReport, Sent, ShapingJob, Spending, Traces
from orrin.web.api import Text

Number = Annotated[int | None, Body(embed=True)]


def routes(agent: Orrin) -> APIRouter:
    router = APIRouter(prefix="/llm")
    for add in (_add_choices, _add_records, _add_shaping):
        add(router, agent.llm)
    return router


def _add_choices(router: APIRouter, llm: Llm) -> None:
    @router.get("")
    def llm_report() -> LlmReport:
        return llm.report()

    @router.put("/provider")
    def use_provider(provider: Text, model: Text = "", base_url: Text = "") -> LlmReport:
        return llm.use(provider, model, base_url)

    @router.delete("/provider")
    def turn_llm_off() -> LlmReport:
        return llm.turn_off()

    @router.put("/key")
    def set_key(key: Text) -> LlmReport:
        return llm.set_key(key)

    @router.delete("/key")
    def remove_key() -> LlmReport:
        return llm.remove_key()

    @router.put("/budget")
    def set_budget(tokens: Number = None) -> LlmReport:
        return llm.set_budget(tokens)

    @router.post("/local-only")
    def mark_local_only(path: Text) -> LlmReport:
        return llm.mark_local_only(path)

    @router.post("/local-only/remove")
    def unmark_local_only(path: Text) -> LlmReport:
        return llm.unmark_local_only(path)


def _add_records(router: APIRouter, llm: Llm) -> None:
    @router.post("/local-only/among")
    def local_only_among(origins: Annotated[list[str], Body(embed=True)]) -> list[str]:
        return llm.local_only_among(origins)

    @router.post("/test")
    def test_connection() -> str:
        return llm.test()

    @router.get("/sent")
    def list_sent(limit: int = 10) -> list[Sent]:
        return llm.sent(limit)

    @router.get("/spending")
    def list_spending() -> list[Spending]:
        return llm.spending()

    @router.put("/rating")
    def rate_use(useful: Annotated[bool, Body()], decision: Number = None) -> int:
        return llm.rate(decision, useful=useful)


def _add_shaping(router: APIRouter, llm: Llm) -> None:
    @router.post("/traces")
    def show_traces(model: Text = "") -> Traces:
        return llm.traces(model)

    @router.post("/jobs")
    def submit_job(digest: Text, model: Text = "") -> ShapingJob:
        return llm.submit(digest, model)

    @router.get("/jobs")
    def list_jobs() -> list[ShapingJob]:
        return llm.jobs()

    @router.post("/jobs/abandon")
    def abandon_job() -> ShapingJob:
        return llm.abandon()

    @router.post("/jobs/rollback")
    def roll_back() -> ShapingJob:
        return llm.roll_back()
