"""The routes for the native model."""

from typing import Annotated

from fastapi import APIRouter, Body

from orrin.agent import Orrin
from orrin.values.native import Evaluation, NativeStatus, Training
from orrin.web.api import Text

Minutes = Annotated[float, Body(embed=True)]


def routes(agent: Orrin) -> APIRouter:
    router, native = APIRouter(prefix="/native"), agent.native

    @router.get("")
    def native_status() -> NativeStatus:
        return native.status()

    @router.post("/complete")
    def complete(text: Text) -> str:
        return native.complete(text)

    @router.post("/sample")
    def sample(
        prompt: Text = "",
        length: Annotated[int, Body()] = 300,
        seed: Annotated[int | None, Body()] = None,
    ) -> str:
        return native.sample(prompt, length, seed)

    @router.post("/measure")
    def measure(text: Text) -> Evaluation:
        return native.measure(text)

    @router.post("/teach")
    def teach(file: Text, text: Text) -> None:
        native.teach(file, text)

    @router.post("/forget")
    def forget_taught(file: Annotated[str | None, Body(embed=True)] = None) -> None:
        native.forget(file)

    router.include_router(_training_routes(agent))
    return router


def _training_routes(agent: Orrin) -> APIRouter:
    router, native = APIRouter(prefix="/training"), agent.native

    @router.post("/check")
    def check_ready(minutes: Minutes) -> None:
        native.check_ready(minutes)

    @router.post("")
    def begin_training(minutes: Minutes) -> int:
        return native.begin(minutes)

    @router.get("")
    def training_progress() -> Training | None:
        return native.progress()

    @router.delete("")
    def stop_training() -> None:
        native.stop()

    return router
