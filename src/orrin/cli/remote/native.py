"""`agent.native`, on a running daemon."""

from dataclasses import dataclass
from typing import Any

from orrin.cli.remote.calls import Call
from orrin.values.native import Evaluation, NativeStatus, Training


@dataclass(frozen=True)
class RemoteNative:
    call: Call

    def status(self) -> NativeStatus:
        return self.call(NativeStatus, "GET", "native")

    def sample(self, prompt: str = "", length: int = 300, seed: int | None = None) -> str:
        return self.call(str, "POST", "native/sample", prompt=prompt, length=length, seed=seed)

    def measure(self, text: str) -> Evaluation:
        return self.call(Evaluation, "POST", "native/measure", text=text)

    def teach(self, file: str, text: str) -> None:
        self.call(type(None), "POST", "native/teach", file=file, text=text)

    def forget(self, file: str | None = None) -> None:
        self.call(type(None), "POST", "native/forget", file=file)

    def check_ready(self, minutes: float) -> None:
        self.call(type(None), "POST", "native/training/check", minutes=minutes)

    def begin(self, minutes: float) -> int:
        return self.call(int, "POST", "native/training", minutes=minutes)

    def progress(self) -> Training | None:
        shape: Any = Training | None
        training: Training | None = self.call(shape, "GET", "native/training")
        return training

    def stop(self) -> None:
        self.call(type(None), "DELETE", "native/training")
