"""What a question is about: which logs, which lines, which incident, and when."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache

from orrin.base.text.periods import MONTHS, WEEKDAYS
from orrin.base.text.words import terms, words
from orrin.state.windows import Window, window_in
from orrin.values.intents import examples_in

LONGEST = 400

_STATUS = re.compile(r"(?<![\w:./-])([1-5])(\d\d|xx)(?:'?s)?\b(?! ?(?:min|sec|hour|day|line|ms))")
_INCIDENT = re.compile(r"\bincident #?(\d{1,18})\b")
_OF_ANY_LOG = frozenset({"log", "logs", "error", "errors", "access", "err", "out", "txt", "main"})
_KNOWN_AS = {
    "database": ("postgres", "mysql", "maria", "mongo"),
    "db": ("postgres", "mysql", "maria", "mongo"),
    "pg": ("postgres",),
    "application": ("app",),
    "proxy": ("nginx", "caddy", "traefik", "haproxy"),
}
_ASKING = frozenset(
    terms(
        """afternoon ago altogether anything appear around bad between come common complain count
        currently day entry error ever evening exception fail failure far file find first frequent
        get give got happen hit hour http issue just kind last lately latest line list log many
        message midnight minute morning most much newest night noon not now number occur often one
        overnight past previous problem rate recent recently report request response return right
        said say second see seen serve server show since site status tell thing throw thrown time
        today top total traceback traffic type up warning web website week wrong yesterday yet
        month code am pm"""
    )
)
_OF_A_SYSTEM = frozenset(
    terms("site website server error log outage incident request alert service endpoint downtime")
)
PROGRAMS = frozenset(
    words(
        """apache caddy cron database db docker elasticsearch gunicorn haproxy kafka mariadb
        memcached mongo mongodb mysql nginx postfix postgres postgresql rabbitmq redis ssh sshd
        traefik"""
    )
)
_OF_A_KIND = "error|warning|request|exception|failure"
_ROUTE = re.compile(r"(?<![\w./~-])/[\w{}:/-]*\w(?:\.\w+)?")
_IN_THE_PLACE_OF_A_LOG = re.compile(
    r"""(?x) \b(?:in|from|on)\ (?:(?:the|my|our)\ )?([a-z][\w.-]*\w)
    | \b([a-z][\w-]+)(?:\.log\b|\ logs?\b)
    | \b(?:did|has|was)\ (?:(?:the|my|our)\ )?([a-z][\w-]+)
        \ (?:last\ |been\ )?(?:re)?(?:start|boot)"""
)
_NO_PLACE = frozenset(terms(f"average meantime general {' '.join((*WEEKDAYS, *MONTHS))}"))
_OWNED = re.compile(r"\b(?i:the|my|our) ([a-z]+(?: [a-z]+)?)|(?<=[a-z] )([A-Z][a-z]+)")


@dataclass(frozen=True, slots=True)
class Asked:
    text: str
    """In lower case."""
    now: datetime
    window: Window | None
    logs: Sequence[str]
    """Those that it names."""
    statuses: range | None
    terms: frozenset[str]
    """Those that are left, which may say what lines are meant."""
    incident: int | None
    routes: Sequence[str] = ()
    names: Sequence[str] = ()
    """Of programs or the like, which name no log that is watched."""

    @classmethod
    def read(cls, text: str, now: datetime, logs: Iterable[str]) -> "Asked":
        text = text[:LONGEST].lower()
        named, incident = logs_named(text, logs), _INCIDENT.search(text)
        status = _STATUS.search(_INCIDENT.sub("", text))
        routes = [
            r
            for r in _ROUTE.findall(text)
            if not any(r in log.lower() and "." in r for log in named)
        ]
        unrouted = _ROUTE.sub(" ", text)
        left = [word for word in words(unrouted) if not any(_is_of(word, log) for log in named)]
        return cls(
            text=text,
            now=now,
            window=window_in(text, now),
            logs=named,
            statuses=status and _statuses(*status.groups()),
            terms=frozenset(t for t in terms(" ".join(left)) if not t[0].isdigit()) - _ASKING,
            incident=int(incident[1]) if incident else None,
            routes=routes,
            names=() if named else _names_in(unrouted),
        )

    def followed_by(self, later: "Asked") -> "Asked":
        """As by "and yesterday?", which changes only what it names."""
        kind = later if later.statuses or later.has(_OF_A_KIND) or later.wording else self
        place = later if later.logs or later.names else self
        return replace(
            later,
            text=later.text if kind is later else f"{self.text} {later.text}",
            window=later.window or self.window,
            statuses=kind.statuses,
            terms=kind.terms,
            logs=place.logs,
            names=place.names,
            routes=later.routes or self.routes,
        )

    @property
    def wording(self) -> frozenset[str]:
        return self.terms - set(terms(" ".join(self.names)))

    def has(self, pattern: str) -> bool:
        return bool(re.search(rf"\b(?:{pattern})", self.text))

    def takes(self, log: str) -> bool:
        return not self.logs or log in self.logs

    def takes_line(self, line: str, route: str = "") -> bool:
        """Whether it is of the routes and programs that are named, if any are."""
        is_routed = any(_is_under(route, r) if route else r in line.lower() for r in self.routes)
        is_named = any(matches(terms(name), f"{route} {line}") for name in self.names)
        return (is_routed or not self.routes) and (is_named or not self.names)


def logs_named(text: str, logs: Iterable[str]) -> list[str]:
    """
    >>> logs_named("errors from postgres", ["/l/postgresql.log", "/l/error.log"])
    ['/l/postgresql.log']
    """
    logs, said = list(logs), set(words(text))
    if whole := [
        e for e in logs if re.search(rf"(?<![\w-]){re.escape(name_of(e).lower())}\b", text)
    ]:
        return whole
    named = [each for each in logs if any(_is_of(word, each) for word in said)]
    kind = re.search(r"\b(access|error) log\b", text)
    return [each for each in named or logs if kind and kind[1] in name_of(each)] or named


def name_of(log: str) -> str:
    return os.path.basename(log)


def matches(wanted: Iterable[str], line: str) -> bool:
    plain = line.lower().replace("timed out", "timeout")
    return all(term in plain or term in terms(plain) for term in wanted)


def is_of_something_else(text: str, logs: Iterable[str]) -> bool:
    """As "is the boiler fixed?" is, which only memory could answer."""
    text = text[:LONGEST]
    named = (terms(one or other)[:1] for one, other in _OWNED.findall(text))
    is_foreign = any(each and each[0] not in _vocabulary() for each in named)
    return (
        is_foreign and _OF_A_SYSTEM.isdisjoint(terms(text)) and not logs_named(text.lower(), logs)
    )


def _names_in(text: str) -> list[str]:
    placed = ("".join(each) for each in _IN_THE_PLACE_OF_A_LOG.findall(text))
    strange = (name for name in placed if set(terms(name)[:1]) - _vocabulary() - _NO_PLACE)
    return list(dict.fromkeys([*(word for word in words(text) if word in PROGRAMS), *strange]))


def _is_under(route: str, asked: str) -> bool:
    """A route is counted with a placeholder where its requests had a number."""
    parts, wanted = route.lower().split("/"), asked.split("/")
    return len(parts) >= len(wanted) and all(
        part == said or (said.isdigit() and not part.isalnum())
        for part, said in zip(parts, wanted, strict=False)
    )


@cache
def _vocabulary() -> frozenset[str]:
    examples = (text for each in examples_in(__package__).values() for text in each)
    return _ASKING | frozenset(terms(" ".join(examples)))


def _is_of(word: str, log: str) -> bool:
    """By its name or, for one such as nginx/error.log, its folder's."""
    own = set(words(name_of(log))) - _OF_ANY_LOG
    own = own or set(words(name_of(os.path.dirname(log)))) - _OF_ANY_LOG
    starts = _KNOWN_AS.get(
        word, (word,) if len(word) > 4 and not set(terms(word)) & _ASKING else ()
    )
    return word in own or any(part.startswith(starts) for part in own)


def _statuses(first: str, rest: str) -> range:
    lowest = int(first + rest.replace("xx", "00"))
    return range(lowest, lowest + (100 if rest == "xx" else 1))
