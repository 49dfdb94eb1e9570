"""Where a message may join two requests, and whether it names what it is to do away with."""

import re
from collections.abc import Iterator
from itertools import islice

from orrin.goals.language.requests import LONGEST, plainly

_MOST_JOINTS = 4
_JOINT = re.compile(r"(?i)(?:[,;.]? (?:and|then|also|plus)|[,;.])(?: (?:and|then|also))* (?=\w+ )")
_QUOTED = re.compile(r"[\"“].*?[\"”]")
_OF_IT = re.compile(
    r"(?i)(?:\w+|get rid of) (?:it|that|this|them|those)(?: one| off| out| again| now)*"
)


def halves(text: str) -> Iterator[tuple[str, str]]:
    """
    >>> list(halves("add tea and jam, then set a timer"))
    [('add tea and jam', 'set a timer')]
    """
    text = plainly(_QUOTED.sub("x", text)) if len(text) <= LONGEST else ""
    for joint in islice(_JOINT.finditer(text), _MOST_JOINTS):
        yield text[: joint.start()], plainly(text[joint.end() :])


def names_only_a_pronoun(text: str) -> bool:
    return bool(_OF_IT.fullmatch(plainly(text[:LONGEST])))
