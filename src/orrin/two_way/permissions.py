"""What a message from a channel may do. An intent or function that is not named here is refused."""

from collections.abc import Callable
from dataclasses import dataclass

from orrin.base.answering import Screen, screened_by
from orrin.conversation.functions import Responder
from orrin.core.effects.replies import Replies, reply, replying
from orrin.values.functions import Function, Moment
from orrin.values.outcomes import Outcome

ALWAYS = frozenset(
    """question remember research help unsupported.* unsure.* courtesy.* clock.*
    schedule.reminder schedule.timer schedule.alarm schedule.appointment schedule.change
    schedule.cancel schedule.restore schedule.withdraw schedule.confirm schedule.event agenda.*
    state.* list.show list.add list.clear list.remove list.tick list.change list.edit
    list.unclear watch.log watch.limit watch.folder""".split()  # noqa: SIM905
)
"""What their replies quote of a file or a log, they list as a source or put to `may_tell`.

A whole family is named only if it changes nothing.
"""

UNLESS_LOCAL_ONLY = frozenset({"digest", "mute.list", "self.*"})
"""They may quote any file or log."""

NOT_FROM_A_CHANNEL = "I can't do that from a channel. Ask me at the machine."
NOT_WITH_LOCAL_ONLY = (
    "I can't tell you that here, as some paths are local-only. Ask me at the machine."
)


@dataclass(frozen=True)
class Refuse:
    replies: Replies
    text: str
    spec = replying("refuse")

    def applies(self, moment: Moment) -> bool:
        return True

    def run(self, moment: Moment) -> Outcome:
        return reply(self.replies, moment, self.text)


@dataclass(frozen=True)
class _Screened(Responder):
    screen: Screen

    def run(self, moment: Moment) -> Outcome:
        with screened_by(self.screen):
            return super().run(moment)


@dataclass(frozen=True)
class Permissions:
    replies: Replies
    screen: Callable[[], Screen | None]
    """None while no path is local-only."""

    def admit(self, functions: list[Function], moment: Moment) -> list[Function]:
        """A refusal takes the place of those left out, so that no lesser reading is acted on."""
        screen = self.screen()
        allowed = ALWAYS if screen else ALWAYS | UNLESS_LOCAL_ONLY
        if functions and all(_names(each, moment) & allowed for each in functions):
            return [_Screened(**vars(e), screen=screen) for e in functions] if screen else functions
        is_private = any(_names(each, moment) & UNLESS_LOCAL_ONLY for each in functions)
        return [Refuse(self.replies, NOT_WITH_LOCAL_ONLY if is_private else NOT_FROM_A_CHANNEL)]


def _names(function: Function, moment: Moment) -> set[str]:
    """Those under which the intent that it would carry out can be named."""
    if not isinstance(function, Responder):
        return set()
    intent = function.route(moment.percepts[0]).intent
    return {intent.name, f"{intent.family}.*"}
