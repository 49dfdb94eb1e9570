"""Tells the words that programs write from the names that they fill in.

Two lines that differ in a name are one kind of line. Two that differ in a state or a part are not.
"""

import re
from enum import IntEnum
from functools import lru_cache


class Role(IntEnum):
    NAME = 0
    UNSURE = 1
    """It is spelled like a part, as "indexer" is, and so is "oliver"."""
    PART = 2
    """A part of a system, which is now and then used as a name."""
    FIXED = 3
    """It says what happened, or is spelled like code."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


LINKS = _words("about as at by for from in into of on to via with named called")
"""What follows one of these may well be a name."""

GRAMMAR = LINKS | _words(
    """a after again all already an and any are be because been before being but can cannot could
    did do does during has have if is it its more must no none not now off only or out over
    should since still than that the then this too under until up was were when while without
    would yet"""
)

STATES = _words(
    """abort aborted absent accept accepted active add added alive allow allowed available bad begin
    bind blocked broken built busy cancel clean clear close closed commit complete completed connect
    connected corrupt corrupted crash crashed create created critical dead deadlock declined delete
    deleted denied deny died dirty disable disabled disconnect disconnected done down drop dropped
    duplicate empty enable enabled end ended enter error exceeded exception exhausted exist exit
    expired fail failed failure fast fatal fault fetch find finish finished flush forbidden found
    free frozen full get gone good halt healthy high hit hung idle illegal inactive incomplete
    incorrect init insert invalid kill killed large late leak leave load lock locked login logout
    long lost low malformed mismatch miss missing mount new normal offline ok old online open opened
    overflow panic parse pause paused pending post put read readonly ready receive received refused
    rejected release reload remove removed rename reset resolve restart restore resume retry revoked
    rollback run running save send sent set short shutdown skip sleep slow small stale start started
    startup stop stopped stuck succeeded success successful suspend sync timed timeout unable
    unauthorized unavailable undefined unexpected unhealthy unknown unlock unmount unreachable
    unsupported update upgrade valid verify wait wake warning write written wrong"""
)
"""They say how things went, and not what it was that went so."""

_PARTS = _words(
    """access account address agent alarm api app archive array audio audit auth backend
    backup balance bank batch battery binary block board body boot bridge broker browser bucket
    buffer build bus byte cache call camera card cart catalog certificate channel charge check
    checkout checksum child class client clock cloud cluster code column command config console
    content context cookie copy core count cpu credential cron cursor customer daemon data database
    date db debug deploy device directory disk display dns docker domain download drive driver
    elasticsearch email engine entry event export fan feed field file filesystem filter firewall
    firmware flag folder font format frame frontend ftp gateway gpu graph group handle handshake
    hardware hash header health heap heartbeat hook host http https id image import index inode
    input instance interface interrupt inventory invoice item job journal json kafka kernel key
    keyboard label layer ldap leader lease ledger length level library license limit line link list
    local log mail mailbox main manifest map master media member memcached memory message metadata
    method metric mirror mode model module mongo mongodb mysql name network nginx node number object
    offset order output owner package packet page parent password path payload payment peer phase
    pipe pipeline plugin pod point policy pool port postgres power price primary printer process
    product profile program protocol proxy query queue quota rabbitmq raid range rate record redis
    refund region registry remote replica reply report request resource response result role
    route row rule scan schema screen script search secondary secret sensor server service session
    shard shell signal signature size slot smtp snapshot socket software source space spool sql ssh
    ssl stack stage standby state status step stock storage store stream string swap switch syntax
    system table tag target task tcp temperature template tenant test text thread thumbnail ticket
    time timer tls token topic trace tree tunnel type udp unit upload upstream url usage user value
    version video voltage volume web webhook wifi window worker xml yaml zone"""
)

_INFLECTED = re.compile(r"[A-Za-z-]{3,}(?:ed|ing|ble|[lt]ully|ally)")
_DERIVED = re.compile(r"[a-z]{4,}(?:er|or|ion|ment|ity|ance|ence|ure|al|ive)s?")
_CODE = re.compile(r".[^A-Z]*[A-Z].*|.*[.:#\u2e80-\uffff].*")
_HUMP = re.compile(r"[A-Z]?[a-z]{2,}")


def is_jumbled(word: str) -> bool:
    """Whether it mixes cases and yet holds no known word, as a random id does.

    >>> [is_jumbled(word) for word in ("EyhzhDkd", "DiskFull", "ENOSPC", "Ada")]
    [True, False, False, False]
    """
    is_mixed = word.isalpha() and not (word.isupper() or word[1:].islower())
    return is_mixed and all(role_of(hump) is Role.NAME for hump in _HUMP.findall(word))


@lru_cache(maxsize=10_000)
def role_of(word: str) -> Role:
    """
    >>> [role_of(word).name for word in ("alice", "Disks", "refused", "onReceive", "indexer")]
    ['NAME', 'PART', 'FIXED', 'FIXED', 'UNSURE']
    """
    lower = word.lower()
    if lower in GRAMMAR or lower in STATES or _CODE.fullmatch(word) or _INFLECTED.fullmatch(word):
        return Role.FIXED
    if lower in _PARTS or lower.removesuffix("s") in _PARTS or lower[:-1] in STATES:
        return Role.PART
    return Role.UNSURE if "_" in word or _DERIVED.fullmatch(word) else Role.NAME
