"""The messages that list, snooze, change or cancel a goal."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

from orrin.goals.language.targets import parted
from orrin.goals.timing.numbers import SPAN, in_figures
from orrin.goals.timing.phrases import as_time, read, read_change, replacement

THIS_WEEK = "this week"

_GOAL = r"(?:goal|reminder|alarm|timer|watch|expectation|question|brief|digest)"
_LIST = r"(?:(?:list|show)(?: me)?(?: all)?|what are) (?:(?:my|the|your) )?(?:open )?"
_GOALS = rf"(?P<target>{_GOAL})e?s"
_ON_DAY = r"(?:(?: for)? (?P<day>today|tomorrow))?"
_THIS_GOAL = rf"(?=it |that |.*\b{_GOAL}\b)"
_TIMER = r"(?P<target>it|(?:(?:the|my|that) )?(?:\w+ )?(?:timer|alarm|reminder))"
_MOVED = re.compile(
    r"(?P<target>.+?)(?: (?P<way>back|forward|up))?(?P<by> by| for)? "
    rf"(?P<span>{SPAN})(?: (?P<side>later|earlier))?"
)


@dataclass(frozen=True, slots=True)
class Command:
    action: Literal[
        "list",
        "cancel",
        "skip",
        "snooze",
        "change",
        "postpone",
        "pause",
        "copy",
        "resume",
        "reword",
        "drop",
        "refuse",
        "refuse_description",
    ]
    """`drop` withdraws a request that Orrin has asked about. It refuses one it cannot meet."""
    target: str = ""
    """The words that pick out a goal; empty for the one just spoken of."""
    when: tuple[str, ...] = ()
    is_correction: bool = False
    """As in "no, 6pm", which is about a goal only if one has just been set."""
    text: str = ""
    """The new words of one that is reworded."""


def retimed(action: Literal["snooze", "change"], rest: str | None) -> Command:
    """The target, then the longest ending that reads as a time."""
    if action == "snooze" and re.fullmatch(r"(?i)(?:for )?\d+", rest or ""):
        rest = f"{rest} minutes"
    words = (rest or "").split()
    for start, word in enumerate(words):
        if word.isdigit() and re.fullmatch(_GOAL, "".join(words[:start][-1:]).lower()):
            continue  # the goal's number
        if replacement(phrase := " ".join(words[start:])):
            return Command(action, " ".join(words[:start]), (phrase,))
        link = word.lower() in ("for", "by", "to", "until", "till")
        phrase = " ".join(words[start + link :])
        reading = as_time(phrase) or (
            phrase if link and action == "change" and read_change(phrase) else ""
        )
        if reading and (link or start or not phrase.isdigit()):
            return Command(action, " ".join(words[:start]), (reading,))
    target, *unread = re.split(r"(?i)(?:^| )(?:until|till|for) ", rest or "", maxsplit=1)
    return Command(action, target, tuple(unread))


def moved(action: Literal["snooze", "change"], rest: str) -> Command:
    """A move "by an hour" counts from when the goal was due, and not from now."""
    rest = rest.removesuffix(" instead")
    match = _MOVED.fullmatch(in_figures(rest.lower()))
    ways = {match["way"], match["by"], match["side"]} - {None} if match else set()
    if not (match and ways):
        return retimed(action, rest)
    if ways & {"earlier", "forward", "up"}:
        return Command("change", match["target"], (f"{match['span']} before",))
    return Command("postpone", match["target"], (match["span"],))


def _lengthened(span: str, target: str, way: str = "") -> Command | None:
    """As in "add 5 minutes to the timer", or "take 2 minutes off it"."""
    span = re.sub(r"\b(?:another|(?:an |1 )?extra|more) ", "", in_figures(span.lower()))
    if not re.fullmatch(SPAN, span):
        return None
    if way.lower() in ("off", "from", "shorten", "shorter"):
        return Command("change", target, (f"{span} before",))
    return Command("postpone", target, (span,))


def _pausing(rest: str) -> Command:
    return replace(retimed("snooze", rest), action="pause")


def _moving(rest: str) -> Command | None:
    """Of a goal that is named by its words alone, as in "move call Bo to Friday"."""
    command = moved("change", rest)
    is_timed = command.action == "postpone" or any(map(read_change, command.when))
    return command if command.target and is_timed else None


def _sparing(target: str, when: str) -> Command | None:
    """As in "don't remind me about the pills today", which leaves the later ones."""
    target = target.strip() or "it"
    if when.lower().endswith("week") and not re.search(r"\d|\ba\b|one", when):
        return Command("pause", target, (THIS_WEEK,))
    if re.match(r"(?i)until|till|for (?!today|tomorrow)", when):
        return _pausing(f"{target} {when}")
    return _going_without(target, re.sub(r"(?i)^for ", "", when))


def _correction(when: str) -> Command | None:
    reading = as_time(when)
    return Command("change", "it", (reading,), is_correction=True) if reading else None


def _listing(target: str | None = None, day: str | None = None) -> Command:
    return Command("list", f"{target or ''} {day or ''}".strip())


def _cancelling(target: str | None) -> Command:
    return Command("cancel", target or "")


def _skipping(target: str) -> Command | None:
    """Not "skip the small talk"."""
    _, part = parted(target, "") or ("", None)
    is_a_goal = part or re.match(rf"(?i){_THIS_GOAL}", f"{target} ")
    return Command("skip", target) if is_a_goal else None


def _going_without(what: str, when: str) -> Command | None:
    """As in "no alarm tomorrow", but not "no alarm went off"."""
    slots = read(when)
    is_a_day = slots and (slots.names_a_day or slots.every)
    return Command("skip", f"{what} {when}") if is_a_day else None


_FOR_NOW = (
    r"(?P<when>(?:for )?(?:this week|the rest of the week|today|tonight|tomorrow)"
    r"|(?:until|till) .+|for \w+ (?:day|week|month)s?)"
)
FORMS: dict[str, Callable[..., Command | None]] = {
    rf"(?:stop reminding|(?:don'?t|do not) remind) me(?P<target>(?: .+?)??) {_FOR_NOW}": _sparing,
    r"skip (?P<target>.+?) (?P<when>(?:for )?this week)": _sparing,
    r"(?:don'?t|do not) remind me(?: (?P<target>.+?))?(?: any ?more| again)?": _cancelling,
    rf"(?:{_LIST}|my )?{_GOALS}{_ON_DAY}": _listing,
    rf"(?:what|which|do i have any) {_GOALS}(?: do (?:i|you) have| are \w+)?{_ON_DAY}": _listing,
    rf"(?:cancel|delete|remove|stop|clear|turn off) (?P<target>(?:.* )?{_GOAL}(?:e?s)?(?: .*)?)": (
        _cancelling
    ),
    r"forget (?:about )?(?P<target>(?:the|that|my) (?:\w+ )?reminder\b.*)": _cancelling,
    r"i (?:don'?t|no longer) need (?P<target>.*\bremind.+?)(?: any ?more)?": _cancelling,
    r"stop watching (?P<target>\S+ for .+)": _cancelling,
    r"(?:cancel|stop reminding me|stop watching for)(?: (?P<target>.+))?": _cancelling,
    r"skip (?P<target>.+)": _skipping,
    r"no (?:more )?(?P<what>(?:\w+ )?(?:alarm|reminder))s? (?:for )?(?P<when>.+)": _going_without,
    r"add (?P<span>.+)": partial(_lengthened, target="timer"),
    rf"(?:add|put(?= another| .*\bmore )) (?P<span>.+) (?:to|on|onto) {_TIMER}": _lengthened,
    rf"(?:take|knock|subtract) (?P<span>.+) (?P<way>off|from) {_TIMER}": _lengthened,
    rf"(?P<way>extend|lengthen|shorten) {_TIMER} (?:by|for) (?P<span>.+)": _lengthened,
    rf"make {_TIMER} (?P<span>.+) (?P<way>longer|shorter)": _lengthened,
    rf"give {_TIMER} (?P<span>.+)": _lengthened,
    rf"(?:pause|suspend|hold) {_THIS_GOAL}(?P<rest>.+ (?:until|till|for) .+)": _pausing,
    r"(?:resume|unpause|unsnooze) (?P<target>.+)": partial(Command, "resume"),
    r"take (?P<way>off) (?P<span>.+)": partial(_lengthened, target="timer"),
    r"rename (?P<target>.+?) to (?P<text>.+)": partial(Command, "reword"),
    r"snooze(?: (?P<rest>.+))?": partial(retimed, "snooze"),
    rf"(?:postpone|delay(?= {_THIS_GOAL})) (?P<rest>.+)": partial(moved, "snooze"),
    rf"(?:reschedule |(?:change|move|make|push|bring) {_THIS_GOAL})(?P<rest>.+)": partial(
        moved, "change"
    ),
    r"(?:move|push|bring|shift|bump) (?P<rest>.+)": _moving,
    r"(?:(?:no|sorry|wait|i meant)[,.]? )+(?:make (?:it|that) )?(?P<when>.+)": _correction,
}
