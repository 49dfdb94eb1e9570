"""Writes a skill from examples alone."""

import json
import time
from collections.abc import Sequence
from dataclasses import replace

from orrin.base.errors import SkillError
from orrin.base.processes import Child, ChildGoneError
from orrin.base.text.secrets import mask_secrets
from orrin.skills.examples import MOST_OTHERS, shown_to_writer
from orrin.skills.pipeline import ASKED_FOR, Pipeline
from orrin.skills.sandbox import NoSandboxError
from orrin.skills.types import Draft, Example, Inputs, Question, Version
from orrin.skills.writer import check_name

SECONDS = 10.0
_FIRST_SHARE = 0.3
_GRACE = 20.0


def learn(
    pipeline: Pipeline,
    blank: Draft,
    others: Sequence[Inputs] = (),
    decision: int = ASKED_FOR,
    seconds: float = SECONDS,
    repeats: Sequence[Example] = (),
) -> Version:
    """Fill in a draft's source. `others` are inputs whose outputs nobody has given.

    It first tries without some of the examples, which then test it. If one of those was the only
    example of its kind, it learns from them all. `repeats` were given more than once, which shows
    that inputs recur, so that a table may be meant.
    """
    check_name(blank.name)
    shown, began = shown_to_writer(blank.examples), time.monotonic()
    if len(shown) < len(blank.examples):
        try:
            draft = _synthesised(blank, shown, others, seconds * _FIRST_SHARE)
            if draft.questions:  # the examples that were kept back may settle them
                draft = replace(draft, questions=questions(blank, others, seconds * _FIRST_SHARE))
            return pipeline.produce_and_check(draft, decision)
        except NoSandboxError:
            raise
        except SkillError:
            pass
    left = round(max(seconds - (time.monotonic() - began), seconds / 2))
    draft = _synthesised(blank, blank.examples, others, left, repeats)
    return pipeline.produce_and_check(draft, decision)


def questions(
    blank: Draft,
    others: Sequence[Inputs],
    seconds: float = SECONDS,
    repeats: Sequence[Example] = (),
) -> tuple[Question, ...]:
    """The inputs on which programs that fit every example disagree. Nothing is written."""
    check_name(blank.name)
    return _synthesised(blank, blank.examples, others, seconds, repeats).questions


def _synthesised(
    blank: Draft,
    shown: Sequence[Example],
    others: Sequence[Inputs],
    seconds: float,
    repeats: Sequence[Example] = (),
) -> Draft:
    """In a child process, since a search in this one would keep the interpreter from the loop."""
    job = {"examples": [*shown, *repeats], "others": others[:MOST_OTHERS], "seconds": seconds}
    try:
        child = Child("orrin.skills.child", environment={"PYTHONHASHSEED": "0"})
        try:
            child.send(json.dumps(job).encode())  # `json` also takes names that are no valid text
            answer = child.receive(seconds + _GRACE)
        finally:
            child.end()
    except (OSError, ChildGoneError) as error:
        raise SkillError(f"the synthesiser failed: {str(error) or 'its process ended'}") from None
    if answer is None:
        raise SkillError(f"no program was found in {seconds:.0f} seconds")
    found = json.loads(answer)
    if "error" in found:
        raise SkillError(mask_secrets(found["error"]))
    return replace(
        blank,
        source=found["source"],
        description=blank.description or found["description"],
        unseen=len(blank.examples) - len(shown),
        questions=tuple(Question(tuple(d["inputs"]), tuple(d["outputs"])) for d in found["doubts"]),
    )
