"""The routes that the page's rooms read. Each is one call on the facade."""

from dataclasses import replace
from datetime import date
from typing import Annotated

from fastapi import APIRouter, Body, Query
from pydantic import AwareDatetime

from orrin.agent import Orrin
from orrin.clock import DAY, HOUR
from orrin.values import rooms
from orrin.values.goals import GoalReport
from orrin.values.ids import LARGEST_ID
from orrin.values.memories import MemoryKind

Before = Annotated[int | None, Query(gt=0, le=LARGEST_ID, description="A page's `older`.")]


def live_routes(agent: Orrin, *, demo: bool) -> APIRouter:
    router = APIRouter()

    @router.get("/overview")
    def overview(seen: AwareDatetime | None = None) -> rooms.Overview:
        return replace(agent.feed.overview(seen), demo=demo)

    @router.get("/now")
    def now(notices: Annotated[int, Query(ge=1, le=1000)] = 20) -> rooms.Now:
        return agent.feed.now(notices)

    @router.get("/away")
    def away(since: AwareDatetime, until: AwareDatetime | None = None) -> rooms.Absence:
        return agent.feed.away(since, until)

    @router.post("/notices/{notice}/snooze")
    def snooze_notice(notice: int, when: Annotated[str, Body(embed=True)]) -> GoalReport:
        return agent.feed.snooze(notice, when)

    @router.get("/brain")
    def brain(span: Annotated[float, Query(gt=0, le=DAY)] = HOUR) -> rooms.BrainReport:
        return agent.brain.report(span)

    @router.get("/cognition")
    def cognition() -> rooms.CognitionReport:
        return agent.brain.cognition()

    @router.get("/learning")
    def learning() -> rooms.LearningReport:
        return agent.learning.report()

    return router


def archive_routes(agent: Orrin) -> APIRouter:
    router = APIRouter(prefix="/archive")

    @router.get("/decisions")
    def decisions(
        sieve: rooms.Sieve = rooms.Sieve.ALL, before: Before = None, until: date | None = None
    ) -> rooms.TimelinePage:
        return agent.archive.decisions(sieve, before=before, until=until)

    @router.get("/memories")
    def memories(kind: MemoryKind | None = None, before: Before = None) -> rooms.MemoryPage:
        return agent.archive.memories(kind, before=before)

    @router.get("/goals")
    def goals(closed: bool = False, before: Before = None) -> rooms.GoalPage:
        return agent.archive.goals(closed=closed, before=before)

    return router


def settings_routes(agent: Orrin) -> APIRouter:
    router = APIRouter(prefix="/settings")

    @router.get("")
    def list_settings() -> list[rooms.Preference]:
        return agent.preferences.all()

    @router.put("/{name}")
    def change_setting(
        name: str, value: Annotated[bool | str, Body(embed=True)]
    ) -> list[rooms.Preference]:
        return agent.preferences.change(name, value)

    return router
