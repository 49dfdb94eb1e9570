"""What a statement means for a reminder, as "I already posted the letter" does."""

import re

from orrin.base.text.words import terms
from orrin.goals.language.references import Naming
from orrin.goals.language.requests import LONGEST, plainly
from orrin.goals.language.tasks import deeds_in, is_done_by
from orrin.goals.model import Goal
from orrin.goals.timing.locate import lift_times
from orrin.values.intents import Offer

_CALLED_OFF = re.compile(
    r"""(?ix) (?P<event>.+?)(?:\ is|\ are|\ was|\ got|\ has\ been|'s)\ (?:cancell?ed|called\ off)
    | (?:never\ ?mind|forget)\ about\ (?P<waived>[^,.;]+).*
    | no\ (?!longer)(?P<omitted>.+)"""
)


def offer_to_cancel(statement: str, naming: Naming) -> Offer | None:
    """A reminder that follows an event goes with that event, and needs no offer."""
    text = plainly(statement[:LONGEST])
    found = _CALLED_OFF.fullmatch(text)
    what, when = lift_times(next(filter(None, found.groups()))) if found else ("", "")
    if not (deeds := set(terms(deeds_in(text)))) and not found:
        return None
    followers = naming.followers()
    for goal in naming.matching("reminder"):
        is_meant = _is_named(goal, what) and naming.is_named(goal, when)
        is_done = not goal.aim.standing and is_done_by(goal.aim.text, deeds)
        if goal.id not in followers and (is_meant or is_done):
            verb = "skip" if when and goal.aim.standing else "cancel"
            target = f"goal {goal.id} {when * (verb == 'skip')}".strip()
            title = goal.title(naming.clock.zone)
            question = f"I am still to {title}. Shall I {verb} {target}?"
            return Offer("schedule.cancel", f"{verb} {target}", question)
    return None


def _is_named(goal: Goal, what: str) -> bool:
    return set() < set(terms(what)) <= set(terms(goal.aim.text))
