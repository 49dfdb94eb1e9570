"""Declares the questions about how things stand, and the mutes."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import partial

from orrin.base.clock import HOUR, MINUTE
from orrin.base.text.words import words
from orrin.checks.operations import Checks
from orrin.checks.types import Kind
from orrin.core.context import Core
from orrin.core.feature import Feature
from orrin.goals.wiring import GoalsFeature
from orrin.incidents.operations import Incidents
from orrin.incidents.wiring import IncidentsFeature
from orrin.memory.wiring import MemoryFeature
from orrin.senses.files.wiring import FilesFeature
from orrin.senses.logs.wiring import LogsFeature
from orrin.state.accounts import Accounts
from orrin.state.asking import LONGEST, Asked, is_of_something_else
from orrin.state.gauges import Gauges
from orrin.state.incident_replies import IncidentReplies
from orrin.state.log_replies import LogReplies
from orrin.state.mute_replies import MuteReplies, amends_a_mute
from orrin.state.records import Records
from orrin.values.functions import Moment
from orrin.values.intents import Intent, Message, Response, declared

_NEEDS = {
    "state.errors": r"(?!.*\b(?:outages|incidents)\b)",
    "state.day": r"(?!.*\b[45](?:\d\d|xx))",
    "state.restart": r".*(?:start|boot|load|stop|shut|bounce|\bup(?:time)?\b|running)",
    "state.disk": r".*(?:dis[kc]|drive|space|storage|room|full|fill|partition|volume|file ?system"
    r"|bytes|\b(?:df|[gt]b|gigs|ssd)\b)",
    "state.routes": r".*(?:route|endpoint|url|path|page|\bapi|request|fail|err|brok|affect"
    r"|\b[45](?:\d\d|xx))",
    "state.memory": r".*(?:mem|\bram\b|swap)",
    "state.cpu": r".*(?:cpu|core|process|load|busy|slow|sluggish|\bfans?\b|\bhot\b|batter|charg"
    r"|machine|computer|laptop|server|\btop\b)",
    "state.latency": r".*(?:time|latenc|fast|slow|quick|speed|long|respon|load|perform|lag|snapp"
    r"|sluggish|tak|\bms\b|\bp\d\d)",
    "state.diff": r"(?=.*(?:chang|edit|diff|modif|touch|updat|alter|\bnew\b))"
    r".*(?:\w\.[a-z]{2,}\b|\.env\b|\wfile\b|\b(?:config|settings|diff\b))",
}
"""What a question must hold to be one of these, which the classifier can take for a neighbour."""

_FOLLOWED_UP = ("state.errors", "state.restart", "state.moment", "state.day", "state.duration")
_CHANGING = ("mute.add", "mute.remove")
_A_DEED = re.compile(
    r"(?i)(?:(?:please|(?:can|could|would|will) you) )*(?:delete|remove|erase|wipe|purge|clear"
    r"|clean|empty|truncate|rotate|archive|compress|move|rename|edit|fix|free|kill|upload|email) "
)
"""An order to change what these intents only report on."""

_IS_THE_SITE_UP = re.compile(
    r"""(?ix) (?:(?:is|was)\ )?(?:(?:the|my|our)\ )?(?:web\ ?)?(?:site|shop)(?:\ is(?=.*\?))?
    \ (?:up|down|online|ok|working)(?:\ (?:right\ )?now|\ at\ .+)?\W*"""
)

_IN_MIND_FOR = 15 * MINUTE

_Reply = Callable[[Asked], str | Response]


class StateFeature(Feature):
    def __init__(self, core: Core) -> None:
        super().__init__(core)
        files, logs = core.feature(FilesFeature), core.feature(LogsFeature)
        records = Records(
            core.clock, logs.paths, logs.history, files.versions, core.feature(IncidentsFeature)
        )
        incidents, lines = IncidentReplies(records, files.watches.report), LogReplies(records)
        accounts = Accounts(records, core.notices, core.feature(MemoryFeature).memories)
        gauges, mutes = Gauges(records, core.probe), MuteReplies(records, Incidents(core))
        core.feature(GoalsFeature).digests.sections.append(accounts.for_a_digest)
        self._records = records
        replies: dict[str, tuple[str, _Reply]] = {
            "state.overview": ("say whether anything is wrong", incidents.overview),
            "state.cause": ("say why something failed", incidents.cause),
            "state.errors": ("count errors or requests", lines.counts),
            "state.incidents": ("list incidents", incidents.incidents),
            "state.recovery": ("say whether it is fixed", incidents.recovery),
            "state.duration": ("say how long it was down", incidents.duration),
            "state.routes": ("say which routes fail", incidents.routes),
            "state.last_error": ("quote the last error", lines.last_error),
            "state.restart": ("say when a program last started", lines.restart),
            "state.log": ("show the log around an error", lines.surroundings),
            "state.moment": ("say what happened at a time", accounts.account),
            "state.day": ("summarise a day", accounts.account),
            "state.diff": ("show what changed in a file", accounts.diff),
            "state.disk": ("say how much disk is left", gauges.disk),
            "state.memory": ("say what is using memory", gauges.memory),
            "state.cpu": ("say how busy the CPU is", gauges.cpu),
            "state.latency": ("give the response time", gauges.latency),
            "mute.add": ("mute some words or a log", mutes.add),
            "mute.remove": ("lift a mute", mutes.remove),
            "mute.list": ("list the mutes", mutes.show),
        }
        exact: dict[str, Callable[[Message], bool]] = {
            "state.overview": self._is_of_an_unchecked_site,
            "state.cause": _asks_why_of_an_incident,
            "mute.add": partial(_opens_with, "(?:mute|silence)"),
            "mute.remove": partial(_opens_with, r"(?:unmute|(?:lift|remove|cancel) mute)"),
        }
        intent = declared(__package__)
        self._intents = [
            intent(
                name,
                does,
                partial(self._respond, reply),
                applies=partial(self._applies, name),
                recognises=exact.get(name),
                only_reads=name not in _CHANGING,
                shown_by="mute.list" if name in _CHANGING else "",
                prepare=gauges.prepare_cpu if name == "state.cpu" else None,
                follows_up=name in _FOLLOWED_UP,
            )
            for name, (does, reply) in replies.items()
        ]
        self._intents.append(
            Intent(
                name="mute.amend",
                does="change or undo the mute just set",
                examples=(),
                respond=mutes.amend,
                recognises=amends_a_mute,
                verbatim=True,
            )
        )

    def intents(self) -> Iterable[Intent]:
        return self._intents

    def _applies(self, name: str, message: Message) -> bool:
        text = self._as_meant(message).text
        if len(text) > LONGEST or name.startswith("mute"):
            return len(text) <= LONGEST
        if _A_DEED.match(text) or not re.match(_NEEDS.get(name, ""), text.lower()):
            return False
        if name == "state.moment" and not self._records.asked(message).window:
            return False
        return not is_of_something_else(text, self._records.logs())

    def _as_meant(self, message: Message) -> Message:
        """Around an incident, "is it fixed?" is not about the lease that was last asked of."""
        about = message.slots.get("about")
        if not (about and is_of_something_else(f"is {about}", self._records.logs())):
            return message
        is_fresh = self._records.has_had_trouble_since(message.time - _IN_MIND_FOR)
        return replace(message, text=message.slots["typed"]) if is_fresh else message

    def _is_of_an_unchecked_site(self, message: Message) -> bool:
        """With no check to ask, the last hour's requests still tell."""
        if not _IS_THE_SITE_UP.fullmatch(message.text):
            return False
        is_logged = any(t.status for t in self._records.history.totals(message.time - HOUR))
        return is_logged and not any(c.kind is Kind.HTTP for c in Checks(self._core).all())

    def _respond(self, reply: _Reply, message: Message, _moment: Moment) -> str | Response:
        response = reply(self._records.asked(self._as_meant(message)))
        if not (note := self._records.withheld()):
            return response
        response = Response(response) if isinstance(response, str) else response
        return replace(response, text=f"{response.text}\n{note}")


def _asks_why_of_an_incident(message: Message) -> bool:
    """A bare "why?" is otherwise about Orrin's own last reply."""
    is_after_one = (
        message.topic.startswith("incident ") and message.slots["follows"] != "state.cause"
    )
    return is_after_one and words(message.text[:LONGEST]) == ["why"]


def _opens_with(verb: str, message: Message) -> bool:
    """Whatever times follow, it is no reminder. The sound of a device is not Orrin's to mute."""
    text = message.text.lower()
    is_order = len(text) <= LONGEST and re.match(rf"(?:please )?{verb} (?!button|is\b)", text)
    return bool(is_order) and not re.search(r"\b(?:the|my) |reminder|alarm|timer", text)
