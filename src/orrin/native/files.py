"""Training on a file and measuring one, the same with a daemon as without.

The caller reads the file and hands over its text in parts, so the daemon opens no path for it.
"""

import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from orrin.base.errors import InputError, OrrinError
from orrin.base.text.decoding import decode
from orrin.base.text.display import printable
from orrin.base.text.paths import open_regular
from orrin.base.text.secrets import mask_secrets
from orrin.native.types import Evaluation, Run, Training

if TYPE_CHECKING:
    from orrin.native.operations import Native

LARGEST_FILE = 16 << 20
LONGEST_PART = 64_000
"""In characters. Each is measured afresh, knowing nothing of those before it."""

LONGEST_RUN = 24 * 60
"""In minutes."""

_ASK_EVERY = 0.5


def read_text(file: Path) -> str:
    """With line ends as `\\n`, however it was saved."""
    try:
        with open_regular(str(file.resolve())) as stream:
            data = stream.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise InputError(f"it is larger than {LARGEST_FILE >> 20} MiB")
        if not (text := data and decode(data)):
            raise InputError("it is empty")
    except (OSError, InputError) as error:
        raise InputError(f"cannot read {file}: {getattr(error, 'strerror', '') or error}") from None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def name_of(file: Path) -> str:
    return printable(str(file.resolve()))


def train(
    model: "Native",
    file: Path | None,
    minutes: float,
    on_progress: Callable[[Training], None] = lambda _: None,
) -> Run:
    """Add a file to the corpus, train on all of that, and wait for the result."""
    model.check_ready(minutes)
    if file:
        for part in _parts(mask_secrets(read_text(file))):
            model.teach(name_of(file), part)
    id_ = model.begin(minutes)
    try:
        while (training := model.progress()) and training.run == id_:
            on_progress(training)
            time.sleep(_ASK_EVERY)
    except KeyboardInterrupt:
        model.stop()
        raise
    run = next(each for each in model.status().runs if each.id == id_)
    if run.after is None:
        verb = "failed" if run.outcome == "failed" else "stopped"
        raise OrrinError(f"training {verb}: {run.reason or 'Orrin was stopped'}")
    return run


def evaluate(
    model: "Native", file: Path, on_progress: Callable[[float], None] = lambda _: None
) -> Evaluation:
    text, parts = read_text(file), []
    for part in _parts(text):
        parts.append(model.measure(part))
        on_progress(min(len(parts) * LONGEST_PART / len(text), 1.0))
    size = sum(each.bytes for each in parts)
    return Evaluation(
        bits_per_byte=sum(each.bits_per_byte * each.bytes for each in parts) / size,
        transformer_bits_per_byte=sum(e.transformer_bits_per_byte * e.bytes for e in parts) / size,
        bytes=size,
    )


def _parts(text: str) -> Iterator[str]:
    """They end at the ends of lines, where there are any."""
    start = 0
    while start < len(text):
        end = start + LONGEST_PART
        if end < len(text):
            end = text.rfind("\n", end - LONGEST_PART // 2, end) + 1 or end
        yield text[start:end]
        start = end
