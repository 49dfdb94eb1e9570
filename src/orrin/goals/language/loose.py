"""Reads a request in any wording, once the router has said what kind it is."""

import re

from orrin.base.text.words import content_words, stem, terms
from orrin.goals.language import changes
from orrin.goals.language.changes import Command
from orrin.goals.timing.locate import lift_times, locate
from orrin.goals.timing.numbers import SPAN, in_figures
from orrin.goals.timing.phrases import read
from orrin.goals.types import GoalKind, Order

ALARM, TIMER, WAKING = "of your alarm", "of your timer", "to wake up"

_PURPOSE = re.compile(
    r"""(?ix) \b(?:to\ (?!go\ off|ring|sound|be\b|set|make|create|start|have|add|get\ (?:an?|up)
    |need\ an?\ (?:timer|alarm))(?=[a-z])|about\ (?=[a-z])
    |that\ (?=(?:i|we|my|the|it)\b)|(?:called|named|saying)\ ).+"""
)
_LABEL = re.compile(r"(?i)\bfor ((?:the|my) [a-z]+|[a-z]+ing)\b|\b([a-z]+) timer\b")
_NO_LABEL = re.compile(
    r"(?i)an?|the|my|new|another|me|set|start|create|(?:sec(?:ond)?|min(?:ute)?|h(?:ou)?r)s?"
    r"|(?:the )?(?:timer|morning|evening)"
)
_PROMPT = re.compile(
    r"(?i)\b(?:remind\w*|remember|forget|nudge|ping|shout|prompt|notification|heads[ -]up|alert"
    r"|(?:tell|notify|warn|buzz|nag|poke|prod|bug) me|let me know|be told)\b"
    r"(?: (?:me|myself|for me|for myself|set|up|made|created|please)\b)*[,:]? ?"
)
_NO_TASK = re.compile(r"(?i)(?:(?:to do|of|about|for) )?(?:something|stuff|things?|later|that|it)?")
_CALENDAR = r"(?:calendar|schedule|diary|agenda|planner)"
_ASKING = r"""(?:i(?:\ want|\ need|'d\ like|\ would\ like)(?:\ to)?|(?:you|we)\ (?:can|need\ to)
    |let's|go\ ahead\ and|help\ me)"""
_ON_THE_CALENDAR = re.compile(
    rf"""(?ix) ^{_ASKING}\ | ^i(?:\ have|'ve\ got)[ ]
    | (?:\b(?:to|on|in|into|onto|from|off(?:\ of)?)\ )?
    (?:\b(?:my|the|our)\ |'s\ )?\b{_CALENDAR}\b(?:\ (?:entry|that|with))?
    | \b(?:add(?:ed)?|put|create|make|mark|enter|include|note|stick|update|set\ up|new|pencil\ in
    |^pop|down(?=\ for)|block\ o(?:ut|ff)|^book(?:\ in)?|save\ the\ date)\b
    (?:\ (?:it|that|this)(?:\ (?:on|in|down))?\b)?
    | (?:\ban?\ |(?<=new\ ))(?:event|entry)\b | \b(?:called|named|titled)\b | \bsomething\b"""
)
_BOOKING = re.compile(
    r"(?i)(?:put|add) (?!.*\b(?:back|forward|off|list|reminder)\b)"
    rf".+ (?:on|to|in|into) my {_CALENDAR}\b"
)
_OF_BOOKING = re.compile(
    rf"""(?ix) \b(?:{_CALENDAR}|cal[ae]nd|diari|add|put|pop|stick|slot|creat|mak|mark|enter|entry
    |includ|note|log|updat|set|new|pencil|block|book|save|reserv|hold|keep|event|jot|writ|arrang)"""
)
_A_NAMED_EVENING = re.compile(
    r"(?i)\b(parents'?|open|quiz|date|movie|film|games?|coffee) (evening|night|morning)\b"
)
"""Its last word is no time of day."""
_MEETING = re.compile(r"(?i)schedule (?:an? )?(?!for )(?:\w+ ){1,2}with |block (?:off|out) ")
_OF_TIMEKEEPING = re.compile(
    r"""(?ix) \d | \b(?:rem[ie]|forg|al[ae]r|tim|a?wak|up\b|cal[ae]n|sched|appoint|event|meeting
    |diary|agenda|planner|book|pencil|block|count|ping|nudge|shout|prompt|notif|tell|know|ring
    |buzz|beep|set|date|entry|later|memo|note)"""
)
_CANCELLING = re.compile(
    rf"""(?ix) ^{_ASKING}\ | \b(?:cancel(?:led)?|deleted?|removed?|erase|wipe|clear|drop|scrap|kill
    |stop|take(?:\ it)?|out\ of|turn|switch|off|free\ up
    |get\ rid\ of|unschedule|no\ need\ to|^no|don't\ need
    |any\ ?more|{_CALENDAR}|event|appointment|entry|everything)\b"""
)
_MOVING = re.compile(
    r"(?i)\b(?:move|change|shift|switch|update|reschedule|push|bring|put|set|make|postpone)"
    r"(?: the time of)? (.+)"
)
_TO_BE_MOVED = re.compile(
    r"(?i)(?:can |could )?(?P<what>.+?) (?:(?:needs|has|ought) to |should |must )?be "
    r"(?:(?:moved|changed|rescheduled|pushed|postponed|shifted) )?(?P<how>.+)"
)
_OF_A_SNOOZE = frozenset(
    terms(
        """again another ask bit busy give hit just later let more need no not now ok remind sleep
        snooze still tell time try ugh want yet"""
    )
)
_LOOSE_ENDS = re.compile(
    r"(?i)^(?:(?:for|on|at|as|and|an?|that)\b|\W)+|(?:\b(?:for|on|at|and|to|in)|\W)+$"
)


def timer(text: str) -> Order:
    """
    >>> order = timer("set a pasta timer to go off in nine minutes")
    >>> order.text, order.when
    ('of your pasta timer', ('in 9 minutes',))
    """
    plain = re.sub(r"(?<=\d)-(?=[a-z])", " ", in_figures(text.lower()))
    plain = re.sub(r"(?<=timer for )\d+$", r"\g<0> minutes", plain)
    spans = re.findall(rf"(?<![\d:.])\b{SPAN}\b", plain)
    if len(spans) != 1:
        return alarm(text)
    labels = (re.sub("^(?:the|my) ", "", a or b) for a, b in _LABEL.findall(plain))
    label = next((each for each in labels if not _NO_LABEL.fullmatch(each)), "")
    task = _purpose(lift_times(text)[0]) or (
        f"of your {label} timer" if label else _ringing(text, TIMER)
    )
    return Order(GoalKind.REMINDER, task, (f"in {spans[0]}",))


def alarm(text: str) -> Order:
    plain = re.sub(rf"(?i)\bfor (?={SPAN}\b(?! from))", "in ", _figures(text))
    plain = re.sub(r"(?i)\b(?:and )?1 (?:for|at) (?=\d)", "and ", plain)  # "and one for 7"
    plain = re.sub(r"(?i)\bfor (?=\d\d?\b)|\b2 (?=alarms)", "at ", plain)
    rest, when = lift_times(plain)
    task = _purpose(rest) or (
        WAKING if re.search(r"(?i)\ba?wake|\bup\b(?! an?)", rest) else _ringing(text, ALARM)
    )
    is_all_read = not re.search(r"\d", rest.replace(task, ""))
    return Order(GoalKind.REMINDER, task, (when if is_all_read else text,) if when else ())


def reminder(text: str) -> Order:
    prompts = list(_PROMPT.finditer(text))
    lead, rest = (text[: prompts[0].start()], text[prompts[0].end() :]) if prompts else ("", text)
    found = locate(re.sub(r"(?i)^for (?!the|my)", "", rest), lift_times(lead)[1])
    task = found.task if prompts and not _NO_TASK.fullmatch(found.task) else ""
    task = re.sub(r"(?i)^for ", "about ", re.sub(r"(?i)^so (?:that )?i (?:can )?", "to ", task))
    return Order(GoalKind.REMINDER, task, (found.when,) if found.when else ())


def appointment(text: str) -> Order:
    """
    >>> order = appointment("put the dentist on my calendar for Friday at 3pm")
    >>> order.text, order.when
    ('the dentist', ('Friday at 3pm',))
    """
    text = _A_NAMED_EVENING.sub(r"\1_\2", text)
    rest, when = lift_times(" ".join(_ON_THE_CALENDAR.sub(" ", text).split()))
    rest = re.sub(r"_(?=(?:evening|night|morning)\b)", " ", rest)
    what = _LOOSE_ENDS.sub("", " ".join(rest.split()))
    is_in_doubt = re.search(r"(?i)\b(?:at|next|last|before|after|until|from) \d|\d ?[ap]m\b", what)
    return Order(GoalKind.REMINDER, what, (when,) if when and not is_in_doubt else ())


def cancelling(text: str) -> Command:
    return Command("cancel", _LOOSE_ENDS.sub("", " ".join(_CANCELLING.sub(" ", text).split())))


def changing(text: str) -> Command:
    text = re.sub(rf"(?i) (?:on|in) (?:my|the) {_CALENDAR}| instead| appointment| off\b", "", text)
    if text.lower().startswith("skip "):
        return Command("skip", text.partition(" ")[2])
    if found := _MOVING.search(text):
        return changes.moved("change", found[1])
    if found := _TO_BE_MOVED.fullmatch(text):
        return changes.moved("change", f"{found['what']} {found['how']}")
    plain = in_figures(text.lower()).replace(" more ", " ")
    span = re.search(SPAN, plain)
    rest, when = (plain.replace(span[0], ""), f"in {span[0]}") if span else lift_times(text)
    # Any other word may name a goal, and must not be lost to the one that last went off.
    target = " ".join(word for word in content_words(rest) if stem(word) not in _OF_A_SNOOZE)
    return Command("snooze", target, (when,) if when else (text,))


def is_a_timer(task: str) -> bool:
    return task.endswith(" timer")


def plainly_books(text: str) -> bool:
    """Whatever its times suggest, as "10 to 11" does a change."""
    return bool(_BOOKING.match(text) or (_MEETING.match(text) and lift_times(text)[1]))


def may_set_a_time(text: str) -> bool:
    """Not "I need a roofer", which has neither a time nor a word for keeping one."""
    return bool(_OF_TIMEKEEPING.search(text) or lift_times(text)[1])


def adds_nothing(text: str) -> bool:
    """To an encoder, putting something on a calendar is much like looking or taking it off."""
    if not _OF_BOOKING.search(text):  # "dentist Friday 3pm" is a fact
        return True
    if re.match(r"(?i)(?:please )?(?:check|show|look|read|tell|what|is|are|any|do)\b", text):
        return True
    return bool(
        re.search(r"(?i)\b(?:remove|delete|erase|clear|take .+ off) (?:the|my|our)\b", text)
    )


def listing(text: str) -> Command:
    kind = re.search(r"(?i)\b(?:alarm|timer|goal|watch)", text)
    day = re.search(r"(?i)\b(?:today|tomorrow)\b", text.lower().replace("tonight", "today"))
    return Command("list", f"{kind[0] if kind else 'reminder'} {day[0] if day else ''}".strip())


def limit(text: str) -> Order:
    return Order(GoalKind.LIMIT, text)


def digest(text: str) -> Order:
    """A time that does not repeat says what to catch up on, and not when."""
    when = lift_times(text)[1]
    if (
        "morning" in text.lower()
        and (slots := read(when))
        and slots.filled().keys() <= {"times", "part"}
    ):
        when = f"every morning {when.replace('morning', '')}"
    slots = read(when)
    return Order(GoalKind.DIGEST, when=(when,) if slots and (slots.every or slots.times) else ())


def _ringing(text: str, usual: str) -> str:
    """It is called what the user called it, since that is how they will ask for it."""
    found = re.search(r"(?i)\b(?:(timer)|alarm)", text)
    return (TIMER if found[1] else ALARM) if found else usual


def _figures(text: str) -> str:
    """Only a text with numbers in words loses its capitals."""
    figures = in_figures(text.lower())
    return text if figures == text.lower() else figures


def _purpose(text: str) -> str:
    found = _PURPOSE.search(text)
    return (
        re.sub(r"(?i)^(?:called|named|saying) ", "", _LOOSE_ENDS.sub("", found[0])) if found else ""
    )
