"""Tells apart the errors of one pattern that befall different things.

A pattern blanks names, which suits users and files. But `service 'avahi' is down` says nothing of
nginx, and status 404 nothing of status 500.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise

from orrin.base.text.hashing import digest
from orrin.base.text.secrets import MASK
from orrin.base.text.vocabulary import Role, is_jumbled, role_of

FEW = 4
"""So many different things are each news. More show that names vary freely, unless they recur."""

MOST = 32
_RECURRING = 5

_PERSONAL = "for|by|from|user|username|account|customer|tenant|recipient|sender|client|id|ip"
_THING = re.compile(
    rf"""(?ix)(?:\b(?:{_PERSONAL})[=:\ ]+){{1,3}}\S+
    |\b[a-z]+://(?:[^\s/@]*@)?(?P<host>[a-z][a-z.-]*[a-z])(?![\w.-])\S*
    |(?<![\w/.])/(?P<folder>[a-z_-]+)/\S*
    |(?<!\w)['"`](?P<quoted>[a-z][a-z_-]{{1,40}})['"`](?!:)
    |\b(?:service|unit|task|job|app|queue|topic|table|database|db|target|upstream|container)
        (?:_?name)?="?(?P<assigned>[a-z][a-z_-]{{1,40}})(?![\w.@-])"""
)
_CODE_NAMES = "|".join(rf"{x}(?<!\w{x})" for x in ("status", "code", "errno", "signal", "http"))
_CODE = re.compile(rf"(?:{_CODE_NAMES})(?:[ _]code)?[ :=]{{1,2}}(\d{{1,5}})(?![\w.])")


def things_in(message: str) -> tuple[str, ...]:
    """Hosts, folders and names of parts, which its words leave out.

    >>> things_in("service 'nginx' cannot reach https://pay.example.com/v1 for user 'ada'")
    ('nginx', 'pay.example.com')
    """
    found = (m[m.lastgroup] for m in _THING.finditer(message.replace(MASK, "0")) if m.lastgroup)
    return tuple(thing for thing in found if not is_jumbled(thing))


def codes_in(line: str) -> list[str]:
    return [f"#{code}" for code in _CODE.findall(line.lower())]


@lru_cache(maxsize=2000)
def key_of(words: tuple[str, ...], things: tuple[str, ...]) -> str:
    """People's names and random ids make no other variant."""
    named = [
        word
        for before, word in pairwise(["", *words])
        if role_of(word) <= Role.UNSURE and not re.fullmatch(f"{_PERSONAL}|to", before.lower())
    ]
    return digest(" ".join([*(w for w in named if w.islower()), *things]), 4).hex()


def is_news(known: Sequence[str], count: int) -> bool:
    """Whether one more variant is, in a pattern that has come `count` times."""
    return 0 < len(known) < MOST and (len(known) < FEW or count > _RECURRING * len(known))
