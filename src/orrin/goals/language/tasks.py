"""The words of a task: whether a statement says that it is done, and how it is put right."""

import re
from collections.abc import Set

from orrin.base.text.words import terms
from orrin.memory.answering.changes import Force, change_in, is_a_report

_SUBJECT = re.compile(r"(?i)^(?:(?:i|we)(?:'ve| have)? )?(?:(?:already|just|finally) )*")
_NOT_DONE = re.compile(
    r"(?i)\b(?:but|except|not|never|no|forgot(?:ten)?|\w+n't|(?:did|have|has|could)nt)\b.*"
)
_ANOTHER = re.compile(
    r"(?:(?i:no|sorry|oops|actually|i meant?|it'?s|it is)[,.]? )+"
    r"(?P<words>(?P<name>[A-Z][a-z]+)|(?:the|my) [a-z]+)"
)
_NAME, _THING = re.compile(r"\b[A-Z][a-z]+\b"), re.compile(r"\b(?:the|my) [a-z]+$")


def is_done_by(task: str, deeds: Set[str]) -> bool:
    """`deeds` are terms. A task's verb is not compared, as "paid" would not be found in "pay"."""
    wanted = terms(task)
    return bool(wanted) and set(wanted[1:] or wanted) <= deeds


def deeds_in(statement: str) -> str:
    """The part that reports what has been done. Empty if there is none.

    >>> deeds_in("I paid the rent but not the gas"), deeds_in("I never paid the rent")
    ('paid the rent', '')
    """
    done = _SUBJECT.sub("", _NOT_DONE.sub("", statement)).strip()
    is_reported = is_a_report(done) and not re.search(r"(?i)\b(?:is|are|has)\b(?! done)|'s", done)
    return done if is_reported and change_in(done).force is not Force.UNREAL else ""


def corrected(task: str, correction: str) -> str | None:
    """With its one name, or the thing that it ends in, replaced.

    >>> corrected("to call Anna", "no, Hannah"), corrected("to call Anna", "no, thanks")
    ('to call Hannah', None)
    """
    if not (found := _ANOTHER.fullmatch(correction)):
        return None
    text, number = (_NAME if found["name"] else _THING).subn(found["words"], task)
    return text if number == 1 else None
