"""Masks tokens and passwords, so that they are never stored."""

from orrin.base.text.secrets.columns import secret_cells
from orrin.base.text.secrets.forms import FORMS, Form
from orrin.base.text.secrets.labels import ends_in_a_label, is_secret_heading

__all__ = ["MASK", "ends_in_a_label", "is_secret_heading", "mask_secrets"]

MASK = "[secret]"


def mask_secrets(text: str) -> str:
    """Replace each secret, keeping the number of lines.

    >>> mask_secrets("db=postgres://app:hunter2@localhost/app api_key: 'abc def'")
    'db=postgres://app:[secret]@localhost/app api_key: [secret]'
    """
    lowered, is_one_line = text.lower(), "\n" not in text
    if not is_one_line:
        text = _masked(text, secret_cells(text))
    for form in FORMS:
        if hints := [hint for hint in form.hints if hint in lowered]:
            text = (
                _apply(form, text)
                if is_one_line or form.spans_lines
                else _by_line(form, hints, text)
            )
    return text


def _by_line(form: Form, hints: list[str], text: str) -> str:
    """One "key" in a large batch of log lines must not cost a search of them all."""
    lines, lowered = text.split("\n"), text.lower().split("\n")
    for number in {n for hint in hints for n, line in enumerate(lowered) if hint in line}:
        lines[number] = _apply(form, lines[number])
    return "\n".join(lines)


def _apply(form: Form, text: str) -> str:
    spans, at = [], 0
    while match := form.pattern.search(text, at):
        start, end = match.span("value")
        if is_secret := form.is_secret(match):
            spans.append((start, end))
        at = max(match.end() if is_secret else start, match.start() + 1)
    return _masked(text, spans)


def _masked(text: str, spans: list[tuple[int, int]]) -> str:
    parts, at = [], 0
    for start, end in spans:
        parts += [text[at:start], MASK, "\n" * text.count("\n", start, end)]
        at = end
    return "".join([*parts, text[at:]])
