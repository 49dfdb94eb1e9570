"""A few words that amend or add to the goal just set, as "10am" and "and at 8pm" do."""

import re

from orrin.goals.language.changes import Command, moved
from orrin.goals.language.requests import plainly
from orrin.goals.language.tasks import corrected
from orrin.goals.model import Goal
from orrin.goals.timing.phrases import as_time, read

_AS_WELL = re.compile(r"(?i)(?:(?:and|also|plus|again) )+(?P<when>.+?)(?: too| as well)?[.!]*")
_NOT_THAT = re.compile(r"(?i)not [^,]+, (?P<when>.+)")
_SHIFT = re.compile(r"(?i)[\w ]{1,30} (?:earlier|later)")


def afterthought(message: str, goal: Goal) -> Command | None:
    target, text = f"goal {goal.id}", plainly(message)
    if found := _AS_WELL.fullmatch(message):
        when = as_time(found["when"])
        return Command("copy", target, (when,)) if when else None
    if (found := _NOT_THAT.fullmatch(text)) and (when := as_time(found["when"])):
        return Command("change", target, (when,))
    if _SHIFT.fullmatch(text) and (shift := moved("change", f"it {text}")).target == "it":
        return shift
    if (slots := read(text)) and slots.times and not slots.every:
        return Command("change", target, (text,))
    task = corrected(goal.aim.text, text)
    return Command("reword", target, text=task) if task else None
