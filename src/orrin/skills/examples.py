"""Examples: what is accepted, what is kept from the writer, and what may be stored."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import TypeVar

from orrin.base.errors import SkillError
from orrin.base.text.display import printable, shorten
from orrin.base.text.secrets import MASK, mask_secrets
from orrin.skills.types import Example, GivenExamples, Inputs

MOST_EXAMPLES = 2000
MOST_OTHERS = 5000
"""Inputs with no output. The synthesiser weighs the 200 that differ most in form."""

MOST_INPUTS = 20
LONGEST_INPUT = 100_000
ENOUGH_TO_SPARE = 5

T = TypeVar("T")

_SURROGATE = re.compile("[\ud800-\udfff]")


def accepted(given: GivenExamples) -> tuple[Example, ...]:
    """Without repeats. Raises if they could not all be examples of one function."""
    outputs: dict[Inputs, str] = {}
    for example in given:
        if not (isinstance(example, Sequence) and len(example) == 2):
            raise SkillError("an example is a pair: a list of inputs, and an output")
        inputs, (output,) = accepted_inputs(example[0]), accepted_inputs([example[1]])
        if outputs.setdefault(inputs, output) != output:
            both = f"{quoted([outputs[inputs]])} and {quoted([output])}"
            raise SkillError(f"the examples give {quoted(inputs)} two outputs: {both}")
        if len(outputs) > MOST_EXAMPLES:
            raise SkillError(f"a skill takes at most {MOST_EXAMPLES:,} examples")
    if not outputs:
        raise SkillError("a skill needs at least one example")
    if len(set(map(len, outputs))) > 1:
        raise SkillError("the examples do not all have the same number of inputs")
    return tuple(outputs.items())


def repeated(given: GivenExamples) -> list[Example]:
    """What `accepted` leaves out, or as much as a skill takes."""
    counts = Counter((tuple(inputs), output) for inputs, output in given)
    return [each for each, times in counts.items() for _ in range(times - 1)][:MOST_EXAMPLES]


def accepted_inputs(inputs: Sequence[str]) -> Inputs:
    if isinstance(inputs, str) or not isinstance(inputs, Sequence):
        raise SkillError("inputs come as a list of strings")
    if not 0 < len(inputs) <= MOST_INPUTS:
        raise SkillError(f"a skill takes from 1 to {MOST_INPUTS} inputs")
    for each in inputs:
        if not is_text(each):
            raise SkillError(f"inputs and outputs must be text, and {shorten(ascii(each))} is not")
        if len(each) > LONGEST_INPUT:
            raise SkillError(f"an input or output may be {LONGEST_INPUT:,} characters at most")
    return tuple(inputs)


def is_text(value: object) -> bool:
    return isinstance(value, str) and not _SURROGATE.search(value)


def shown_to_writer(examples: Sequence[T]) -> Sequence[T]:
    """Every third is kept back for the check, where there are enough.

    >>> shown_to_writer("abc"), shown_to_writer("abcdef")
    ('abc', ['a', 'b', 'd', 'e'])
    """
    if len(examples) < ENOUGH_TO_SPARE:
        return examples
    return [each for place, each in enumerate(examples) if place % 3 != 2]


def texts_of(example: Example) -> Inputs:
    return (*example[0], example[1])


def has_secret(texts: Iterable[str]) -> bool:
    return any(mask_secrets(text) != text for text in texts)


def secrets_in(text: str) -> list[str]:
    """
    >>> secrets_in("db=postgres://app:hunter2@localhost/app, and token=abc123")
    ['hunter2', 'abc123']
    """
    return hidden_parts(text, mask_secrets(text), MASK)


def hidden_parts(text: str, masked: str, mask: str) -> list[str]:
    """What each mask stands in place of."""
    first, *rest = masked.split(mask)
    found, start = [], len(first)
    for kept in rest:
        end = text.find(kept, start + 1) if kept else -1
        found.append(text[start:end] if end >= 0 else text[start:])
        start = end + len(kept) if end >= 0 else len(text)
    return [each for each in found if each != mask]


def quoted(texts: Iterable[str]) -> str:
    """For a message, which may be stored or shown."""
    cut = (text if len(text) <= 80 else f"{text[:79]}…" for text in map(mask_secrets, texts))
    return ", ".join(f"“{printable(text)}”".replace("\n", r"\n") for text in cut)
