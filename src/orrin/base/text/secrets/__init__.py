"""Masks tokens and passwords, so that they are never stored."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from orrin.base.text.secrets.columns import secret_cells
from orrin.base.text.secrets.escapes import escaped_secrets
from orrin.base.text.secrets.forms import FORMS, Form
from orrin.base.text.secrets.labels import ends_in_a_label, is_secret_heading, names_a_secret

__all__ = ["MASK", "ends_in_a_label", "is_secret_heading", "mask_secrets", "names_a_secret"]

MASK = "[secret]"
_HINTS = frozenset[str]().union(*(form.hints for form in FORMS))
_ASCII_HINTS = tuple(filter(str.isascii, _HINTS))
_LONGEST_REMEMBERED = 500


def mask_secrets(text: str) -> str:
    """Replace each secret, keeping the number of lines.

    >>> mask_secrets("db=postgres://app:hunter2@localhost/app api_key: 'abc def'")
    'db=postgres://app:[secret]@localhost/app api_key: [secret]'
    """
    if "\n" in text:
        text = _in_lines(_masked(text, secret_cells(text)))
    else:
        for form in _likely(text):
            text = _masked(text, form.find(text))
    return _masked(text, escaped_secrets(text, _found)) if "%" in text else text


def _hints_in(lowered: str) -> set[str]:
    hints = _ASCII_HINTS if lowered.isascii() else _HINTS
    if hints is _ASCII_HINTS and len(lowered) <= _LONGEST_REMEMBERED:
        hints = _possible_hints(_without_hex(lowered))
    return {hint for hint in hints if hint in lowered}


@lru_cache(maxsize=2000)
def _possible_hints(rest: str) -> tuple[str, ...]:
    """A log's lines are of few kinds, once their numbers and ids are left out."""
    return tuple(hint for hint, its_rest in _RESTS if its_rest in rest)


def _without_hex(text: str) -> str:
    return text.encode().translate(None, b"0123456789abcdef").decode()


_RESTS = [(hint, _without_hex(hint)) for hint in _ASCII_HINTS]


def _likely(text: str) -> list[Form]:
    if not (hints := _hints_in(lowered := text.lower())):
        return []
    return [form for form in FORMS if not hints.isdisjoint(form.hints) and form.fits(lowered)]


def _found(text: str) -> list[tuple[int, int]]:
    return [span for form in _likely(text) for span in form.find(text)]


def _in_lines(text: str) -> str:
    """One "key" in a large batch of log lines must not cost a search of them all."""
    whole = text.lower()
    lines, lowered = text.split("\n"), whole.split("\n")
    hints = _hints_in(" ".join(set(whole.split())))  # a log has few different words
    places = {hint: list(_lines_with(hint, whole)) for hint in hints}
    for form in FORMS:
        numbers = sorted({number for hint in form.hints for number in places.get(hint, ())})
        for start, end in _stretches(numbers, *form.reach):
            if form.fits("\n".join(lowered[start:end])):
                stretch = "\n".join(lines[start:end])
                lines[start:end] = _masked(stretch, form.find(stretch)).split("\n")
    return "\n".join(lines)


def _lines_with(hint: str, text: str) -> Iterator[int]:
    return accumulate(before.count("\n") for before in text.split(hint)[:-1])


def _stretches(numbers: list[int], above: int, below: int) -> list[tuple[int, int]]:
    """The lines within reach of these, each in one stretch only."""
    stretches: list[tuple[int, int]] = []
    for number in numbers:
        start = max(number - above, 0)
        if stretches and start < stretches[-1][1]:
            start = stretches.pop()[0]
        stretches.append((start, number + below + 1))
    return stretches


def _masked(text: str, spans: list[tuple[int, int]]) -> str:
    """Spans that overlap get one mask."""
    parts, at = [], 0
    for start, end in sorted(spans):
        if start >= at:
            parts += [text[at:start], MASK]
        parts.append("\n" * text.count("\n", max(start, at), end))
        at = max(at, end)
    return "".join([*parts, text[at:]])
