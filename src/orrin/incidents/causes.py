"""An incident's likeliest cause, from the logs. Time alone never links a program's stop to it."""

import os
import re
from collections.abc import Callable, Iterable

from orrin.incidents.model import Episode, Symptom, ports_in
from orrin.incidents.wording import quotation
from orrin.senses.logs.activity import QUERIES, Sign

_RELAYED = re.compile(r"(?i)\b(?:upstream|proxy|backend)\b")
"""A proxy's error only tells of another program's."""

_COMMON_NAMES = frozenset({"app", "error", "access", "server", "main", "out", "err", "log"})

PortsOf = Callable[[str], Iterable[str]]


def likely_cause(episode: Episode, stops: Iterable[Symptom], ports_of: PortsOf) -> str:
    lead = episode.lead
    errors = [each for each in episode.symptoms if each.is_error]
    linked = [stop for stop in stops if any(is_about(e, stop.family, ports_of) for e in errors)]
    queries = [each for each in episode.symptoms if each.sample.subject == QUERIES]
    others = [] if lead.sign is Sign.REFUSED else [*sorted(errors, key=_rank), *queries]
    if lead.is_error:
        others = [each for each in others if is_about(lead, each.family, ports_of)]
    cause = next((each for each in (*linked, *others) if each is not lead), None)
    return f"{os.path.basename(cause.log)} said: {quotation(cause)}" if cause else ""


def is_about(error: Symptom, family: str, ports_of: PortsOf) -> bool:
    """Whether it names another log's program, or a port that the program listens on."""
    name = re.split(r"[\W\d_]", os.path.basename(family).lower())[0]
    is_named = len(name) > 2 and name not in _COMMON_NAMES and name in error.text.lower()
    shares_a_port = not ports_in(error.text).isdisjoint(ports_of(family))
    return error.family != family and (is_named or shares_a_port)


def _rank(error: Symptom) -> tuple[bool, bool, float, bool]:
    """A crash, then the first in time. Logs are read a second or two apart."""
    is_relayed = bool(_RELAYED.search(error.sample.line))
    return error.sign is not Sign.CRASH, is_relayed, error.first // 3, not error.sample.exception
