"""`agent.native`"""

import os
import secrets
from pathlib import Path
from typing import TYPE_CHECKING

from orrin.base.clock import MINUTE
from orrin.base.errors import InputError, NotFoundError, OrrinError
from orrin.base.text.display import printable
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.native import files, gates
from orrin.native.messages import Card
from orrin.native.types import Evaluation, NativeModel, NativeStatus, Run, Training

if TYPE_CHECKING:
    from orrin.native.wiring import NativeFeature

LONGEST_SAMPLE = 2000
_TYPED_CONTEXT = 200


class Native(Operations):
    _native: "FeatureRef[NativeFeature]" = FeatureRef("native")

    @operation("GET native")
    def status(self) -> NativeStatus:
        journal = self._native.journal
        with self._core.store.transaction():
            card, training = journal.card(), self._native.trainer.progress()
            return NativeStatus(
                summary=self._native.summary(),
                model=_described(card) if card else None,
                training=training,
                minutes_today=journal.seconds_today() / MINUTE,
                daily_minutes=self._core.settings.native_daily_minutes,
                files=self._native.sources.taught.files(),
                runs=[run for run in journal.runs() if not training or run.id != training.run],
            )

    def train(self, file: str | os.PathLike[str] | None = None, minutes: float = 10) -> Run:
        """Add a file to the corpus, train for at most that much CPU time, and wait."""
        return files.train(self, None if file is None else Path(file), minutes)

    def evaluate(self, file: str | os.PathLike[str]) -> Evaluation:
        """The length of a code for the file's text in UTF-8. It changes nothing."""
        return files.evaluate(self, Path(file))

    @operation("POST native/complete")
    def complete(self, text: str) -> str:
        """The rest of a word, or nothing. What is typed is not kept."""
        card = self._native.journal.card() if self._core.settings.native_completions else None
        if not (card and gates.completions(card).is_open and text.strip()):
            return ""
        return self._native.predictor.complete(printable(text[-_TYPED_CONTEXT:]))

    @operation("POST native/sample")
    def sample(self, prompt: str = "", length: int = 300, seed: int | None = None) -> str:
        """Made-up text that follows on from the prompt. None of it is a statement of fact."""
        if not 1 <= length <= LONGEST_SAMPLE:
            raise InputError(f"a sample may be from 1 to {LONGEST_SAMPLE:,} bytes long")
        seed = secrets.randbits(32) if seed is None else abs(seed)
        return self._native.predictor.sample(printable(prompt[-_TYPED_CONTEXT:]), length, seed)

    @operation("POST native/forget")
    def forget(self, file: str | None = None) -> None:
        """Take a file that was given to train on out of the corpus, or all of them.

        The model goes too, and is rebuilt from what is left.
        """
        taught = self._native.sources.taught
        with self._core.store.transaction():
            if file is not None and file not in taught.files():
                raise NotFoundError(f"{file} was never given to train on")
            taught.remove(file)
            self._native.discard()
        self._core.erase_remnants()

    @operation("POST native/training/check")
    def check_ready(self, minutes: float) -> None:
        """Raise if such a run could not begin."""
        if not 0 < minutes <= files.LONGEST_RUN:
            raise InputError(f"give a number of minutes above 0, up to {files.LONGEST_RUN:,}")
        if not self._native.is_installed:
            raise OrrinError(f"training needs PyTorch; {self._native.how_to_install}")
        self._native.trainer.check_free()

    @operation("POST native/teach")
    def teach(self, file: str, text: str) -> None:
        """Add part of a file's text to the corpus."""
        self._native.sources.taught.add(printable(file), _accepted(text))

    @operation("POST native/training")
    def begin(self, minutes: float) -> int:
        """Start a run, whatever the daily budget, and return its id."""
        self.check_ready(minutes)
        return self._native.trainer.begin(minutes * MINUTE)

    @operation("GET native/training")
    def progress(self) -> Training | None:
        """With no daemon, asking is also what keeps a run going."""
        self._core.driver.catch_up("training")
        return self._native.trainer.progress()

    @operation("DELETE native/training")
    def stop(self) -> None:
        self._native.trainer.interrupt("you stopped it")

    @operation("POST native/measure")
    def measure(self, text: str) -> Evaluation:
        mixed, alone = self._native.predictor.bits(text := _accepted(text))
        size = len(text.encode())
        return Evaluation(
            bits_per_byte=mixed / size, transformer_bits_per_byte=alone / size, bytes=size
        )


def _described(card: Card) -> NativeModel:
    return NativeModel(
        parameters=card.parameters,
        corpus_bytes=card.corpus_bytes,
        bits_per_byte=card.bits_per_byte,
        surprise=gates.surprise(card),
        completions=gates.completions(card),
    )


def _accepted(text: str) -> str:
    if not 0 < len(text) <= files.LONGEST_PART:
        raise InputError(f"give from 1 to {files.LONGEST_PART:,} characters at a time")
    return text.encode(errors="replace").decode()
