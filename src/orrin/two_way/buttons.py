"""A notice's buttons, and what pressing one does.

A code names its act and its notice, and is signed with the channel's key. So none is stored
until it has been used, and a notice that is sent again has the same ones.
"""

import hmac
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from orrin.base.answering import answering
from orrin.base.clock import DAY
from orrin.base.errors import InputError, NotFoundError
from orrin.base.store import Migration
from orrin.core.context import Core
from orrin.dashboard.operations.activity import Feed
from orrin.incidents.operations import Incidents
from orrin.notices.wiring import NoticesFeature
from orrin.values.channels import Button
from orrin.values.reports import Notice

MIGRATIONS = (
    Migration(
        "two_way.presses",
        """CREATE TABLE button_presses (
            notice INTEGER NOT NULL REFERENCES notices ON DELETE CASCADE,
            channel TEXT NOT NULL REFERENCES two_way_channels ON DELETE CASCADE,
            act TEXT NOT NULL,
            PRIMARY KEY (notice, channel, act)
        )""",
    ),
)

WORKS_FOR = 7 * DAY
_CODE = re.compile(r"([a-z]+)-([0-9]{1,18})-[0-9a-f]{32}")


@dataclass(frozen=True)
class _Act:
    label: str
    do: Callable[[str, Notice], str]
    """Given the channel too. It returns what to say."""
    applies: Callable[[str, Notice], bool] = lambda *_: True


class Buttons:
    def __init__(self, core: Core) -> None:
        self._core = core
        self._notices = core.feature(NoticesFeature)
        self._incidents = Incidents(core)
        self._acts = {
            "useless": _Act("Not useful", lambda _, notice: self._rate(notice, useful=False)),
            "acknowledge": _Act("Acknowledge", self._acknowledge, self._can_acknowledge),
            "snooze": _Act("Snooze", self._snooze),
            "useful": _Act("Useful", lambda _, notice: self._rate(notice, useful=True)),
        }
        """The most wanted first, since ntfy shows three."""

    def of(self, channel: str, key: str, notice: Notice) -> tuple[Button, ...]:
        acts = ((name, act) for name, act in self._acts.items() if act.applies(channel, notice))
        return tuple(Button(act.label, _code(key, name, notice)) for name, act in acts)

    def press(self, channel: str, key: str, code: str, sent: float) -> str | None:
        """Returns what to say, or None if that channel was never given the code."""
        if not (found := self._read(key, code)):
            return None
        name, notice = found
        if sent - notice.time.timestamp() > WORKS_FOR:
            return f"The buttons of notice {notice.id} have expired."
        use = "INSERT OR IGNORE INTO button_presses VALUES (?, ?, ?) RETURNING 1"
        try:
            with self._core.store.transaction():
                if not self._core.store.write(use, notice.id, channel, name):
                    return "That button has been used already."
                with answering(sent, from_channel=True):
                    return self._acts[name].do(channel, notice)
        except (InputError, NotFoundError) as error:
            return f"I can't do that: {error}."

    def _read(self, key: str, code: str) -> tuple[str, Notice] | None:
        if (found := _CODE.fullmatch(code)) and found[1] in self._acts:
            with suppress(NotFoundError):
                notice = self._core.notices.get(int(found[2]))
                if hmac.compare_digest(code, _code(key, found[1], notice)):
                    return found[1], notice
        return None

    def _rate(self, notice: Notice, *, useful: bool) -> str:
        self._notices.rate(notice.id, useful=useful)
        return f"Notice {notice.id} is rated {'useful' if useful else 'not useful'}."

    def _snooze(self, _channel: str, notice: Notice) -> str:
        goal = Feed(self._core).snooze(notice.id, "in 1 hour")
        assert goal.next
        return f"Notice {notice.id} comes back at {goal.next:%H:%M}."

    def _can_acknowledge(self, _channel: str, notice: Notice) -> bool:
        with suppress(NotFoundError):
            if notice.incident:
                incident = self._incidents.get(notice.incident)
                return not (incident.closed or incident.acknowledged)
        return False

    def _acknowledge(self, _channel: str, notice: Notice) -> str:
        assert notice.incident
        if self._incidents.get(notice.incident).closed:
            return f"Incident {notice.incident} is over already."
        self._incidents.acknowledge(notice.incident)
        return f"Incident {notice.incident} is acknowledged. I'll tell you only when it is over."


def _code(key: str, act: str, notice: Notice) -> str:
    """The time is signed too, since after a restore another notice may get the same id."""
    signed = f"{act} {notice.id} {notice.time.timestamp()}"
    return f"{act}-{notice.id}-{hmac.digest(key.encode(), signed.encode(), 'sha256')[:16].hex()}"
