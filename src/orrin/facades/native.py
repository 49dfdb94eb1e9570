"""`agent.native`"""

import os
import secrets
from pathlib import Path

from orrin.clock import MINUTE
from orrin.errors import InputError, NotFoundError, OrrinError
from orrin.language.native import files, gates
from orrin.language.native.messages import Card
from orrin.runtime.engine import Engine
from orrin.text.display import printable
from orrin.text.installing import install_command
from orrin.values.native import Evaluation, NativeModel, NativeStatus, Run, Training

LONGEST_SAMPLE = 2000
_TYPED_CONTEXT = 200
_HOW_TO_INSTALL = f"run `{install_command('.[native]')}` in Orrin's folder"


class Native:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._settings = engine.core.settings
        self._part = engine.services.native

    def summary(self) -> str:
        part = self._part
        if training := part.trainer.progress():
            return f"training, {training.share_done:.0%} done"
        if not part.is_installed:
            return f"off; to turn it on, {_HOW_TO_INSTALL}"
        if card := part.journal.card():
            return (
                f"{card.bits_per_byte:.2f} bits per byte, "
                f"after learning from {card.corpus_bytes:,} bytes"
            )
        state = "to be rebuilt" if part.journal.state.was_discarded else "not trained yet"
        if self._settings.native_daily_minutes:
            return f"{state}; it trains when idle, once there is enough to read"
        return f"{state}; `orrin native train` does that"

    def status(self) -> NativeStatus:
        journal = self._part.journal
        with self._engine.core.store.transaction():
            card, training = journal.card(), self._part.trainer.progress()
            return NativeStatus(
                summary=self.summary(),
                model=_described(card) if card else None,
                training=training,
                minutes_today=journal.seconds_today() / MINUTE,
                daily_minutes=self._settings.native_daily_minutes,
                files=self._part.sources.taught.files(),
                runs=[run for run in journal.runs() if not training or run.id != training.run],
            )

    def train(self, file: str | os.PathLike[str] | None = None, minutes: float = 10) -> Run:
        """Add a file to the corpus, train for at most that much CPU time, and wait."""
        return files.train(self, None if file is None else Path(file), minutes)

    def evaluate(self, file: str | os.PathLike[str]) -> Evaluation:
        """The length of a code for the file's text in UTF-8. It changes nothing."""
        return files.evaluate(self, Path(file))

    def complete(self, typed: str) -> str:
        """The rest of a word, or nothing. What is typed is not kept."""
        card = self._part.journal.card() if self._settings.native_completions else None
        if not (card and gates.completions(card).is_open and typed.strip()):
            return ""
        return self._part.predictor.complete(printable(typed[-_TYPED_CONTEXT:]))

    def sample(self, prompt: str = "", length: int = 300, seed: int | None = None) -> str:
        """Made-up text that follows on from the prompt. None of it is a statement of fact."""
        if not 1 <= length <= LONGEST_SAMPLE:
            raise InputError(f"a sample may be from 1 to {LONGEST_SAMPLE:,} bytes long")
        seed = secrets.randbits(32) if seed is None else abs(seed)
        return self._part.predictor.sample(printable(prompt[-_TYPED_CONTEXT:]), length, seed)

    def forget(self, file: str | None = None) -> None:
        """Take a file that was given to train on out of the corpus, or all of them.

        The model goes too, and is rebuilt from what is left.
        """
        taught = self._part.sources.taught
        with self._engine.core.store.transaction():
            if file is not None and file not in taught.files():
                raise NotFoundError(f"{file} was never given to train on")
            taught.remove(file)
            self._part.discard()
        self._engine.services.upkeep.erase_remnants()

    def check_ready(self, minutes: float) -> None:
        """Raise if such a run could not begin."""
        if not 0 < minutes <= files.LONGEST_RUN:
            raise InputError(f"give a number of minutes above 0, up to {files.LONGEST_RUN:,}")
        if not self._part.is_installed:
            raise OrrinError(f"training needs PyTorch; {_HOW_TO_INSTALL}")
        self._part.trainer.check_free()

    def teach(self, file: str, text: str) -> None:
        """Add part of a file's text to the corpus."""
        self._part.sources.taught.add(printable(file), _accepted(text))

    def begin(self, minutes: float) -> int:
        """Start a run, whatever the daily budget, and return its id."""
        self.check_ready(minutes)
        return self._part.trainer.begin(minutes * MINUTE)

    def progress(self) -> Training | None:
        """With no daemon, asking is also what keeps a run going."""
        self._engine.catch_up("training")
        return self._part.trainer.progress()

    def stop(self) -> None:
        self._part.trainer.interrupt("you stopped it")

    def measure(self, text: str) -> Evaluation:
        mixed, alone = self._part.predictor.bits(text := _accepted(text))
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
