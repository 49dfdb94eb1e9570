"""Replies to questions of how to use Orrin."""

import re
from collections.abc import Iterator
from functools import partial

from orrin.base.text.words import terms
from orrin.conversation.cues import gist
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, declared, examples_in

EXPLAINED = ("schedule", "agenda", "list", "mute", "watch", "digest", "forget")
"""The families of intents for which "how do I...?" gets a wording to use."""

_HOW_TO = re.compile(
    r"""(?ix) (?:(?:(?:can|could)\ you\ )?(?:(?:tell|show|teach)\ me|explain)\ )?
    (?:how\ (?:to|(?:do|can|would|should)\ (?:i|we|one))|what\ (?:do|should)\ i\ (?:say|type)\ to
    |should\ i)
    \ (?:(?:make|have)\ (?:you|orrin)\ |(?:get|ask|tell)\ (?:you|orrin)\ to\ )?(?P<deed>.+)"""
)
_OF_ANY_SUBJECT = frozenset(
    terms("add get give go keep know make move need point read send set stop switch turn up use")
)
_BY_COMMAND = {
    "help.watch": "`orrin watch PATH` watches a folder or a log, and `orrin discover` finds logs.",
    "help.channels": "`orrin channels add` sends notices to your phone, mail or chat, and "
    "`orrin channels quiet 22:00-07:00` sets quiet hours.",
    "help.backup": "`orrin backup` saves what I hold, `orrin restore` puts it back, and "
    "`orrin export` writes everything in open formats.",
    "help.llm": "`orrin llm use` chooses an LLM, and `orrin llm local-only PATH` keeps a path "
    "from it. I need none.",
    "help.service": "`orrin service install` starts me at each login, and "
    "`orrin service uninstall` ends that.",
}


def deed_in(text: str) -> str:
    """
    >>> deed_in("How do I get you to cancel a reminder?"), deed_in("How is the site?")
    ('cancel a reminder', '')
    """
    found = _HOW_TO.fullmatch(gist(text))
    return found["deed"] if found else ""


def intents() -> Iterator[Intent]:
    intent = declared(__package__, verbatim=True, only_reads=True, function="decline")
    for name, line in _BY_COMMAND.items():
        subject = frozenset(terms(" ".join(examples_in(__package__)[name]))) - _OF_ANY_SUBJECT
        yield intent(
            name, "name the command", partial(_say, line), applies=partial(_speaks_of, subject)
        )
    yield Intent(
        name="help.wording",
        does="say how to ask",
        examples=(),
        respond=_wording,
        function="decline",
        only_reads=True,
    )


def _speaks_of(subject: frozenset[str], message: Message) -> bool:
    return not subject.isdisjoint(terms(message.text))


def _say(line: str, _message: Message, _moment: Moment) -> str:
    return line


def _wording(message: Message, _moment: Moment) -> str:
    deed = message.slots["deed"]
    return f"To have me {deed.does}, say so, as in “{deed.examples[0]}”."
