"""Recognises the messages that set a goal or manage one."""

import re
from collections.abc import Callable
from functools import lru_cache, partial

from orrin.goals.language import changes, loose
from orrin.goals.language.changes import Command
from orrin.goals.language.provisos import has_a_proviso
from orrin.goals.language.sought import QUOTED, phrases_in
from orrin.goals.timing.locate import locate, locate_within
from orrin.goals.timing.numbers import SPAN, in_figures
from orrin.goals.timing.phrases import read
from orrin.goals.timing.spelling import WEEKDAY
from orrin.goals.types import GoalKind, Order

LONGEST = 2000


Request = Order | Command

INDIRECTLY = (
    r"(?:(?:(?:it|that|i)(?:'?d| would) (?:\w+ ){1,4}?|i (?:wonder|(?:was|am) wondering) )"
    r"if you(?: could| would| can|'d)|i (?:was hoping|hope|wish) you(?: could| would| can|'d)"
    r"|(?:is there )?any chance you (?:could|can))"
)
"""Ways to say "can you"."""

_COURTESY = re.compile(
    r"(?i)^(?:(?:hey|hi|ok|okay|oh|and|actually|orrin|please|pls|plz|kindly|also|just"
    rf"|{INDIRECTLY}"
    r"|(?:can|could|would|will) (?:you|u)|i(?: want| need|'d like| would like) you to)[,:]? )+"
    r"|(?:[,.!?]*(?<! say) (?:please|pls|thanks|thx|thank you|w(?:ill|ould) you))+$"
)
_HESITATION = re.compile(r"(?:, |(?<!\S))(?:[Uu](?:m+|h+m*)|[Ee]rm+|[Hh]m+)[,.]*(?!\S)")
_TELL = r"(?:(?:tell|notify|alert|warn|ping) me|let me know)"
_WHEN = r"(?P<how>if|when|whenever|once|as soon as|(?:every|each|(?:the )?next|the first) time)"
_MENTIONS = r"(?P<verb>mentions|contains|says|shows|logs|reports|prints|has)"
_APPEARS = r"(?:appears?|shows? up|is mentioned|is logged|occurs?|turns? up)"
_ARRIVES = r"(?:lands?|arrives?|appears?|shows? up|is added|ha(?:s|ve) (?:landed|arrived|appeared))"
_TELL_LAST = re.compile(rf"(?i)^((?:if|when|whenever) .+?),? (?:then |please )*({_TELL})$")
_WHATS_ON = re.compile(r"(?i)what(?:'?s| is| i have| i've got) (?:on|planned)\b")
_DEADLINE = re.compile(
    r"(?i) (?=(?:by|before|every|each|daily|within|today|tonight|tomorrow|(?:at|in|for) \d+)\b)"
)
_A_STATE = re.compile(
    r"(?i)(?:not?|never|been|just|still|become|go(?:ne|t|tten)|grown|changed|stopped|reached"
    r"|(?:dis)?appeared|rotated|exceeded|doubled|shrunk|stalled|ended)\b"
)
"""In "app.log has stopped growing", what follows the verb says how the log is."""
_A_CONDITION = re.compile(
    rf"""(?x) ^(?:nothing|anything|no\ (?:new|more|activity|output|lines?|entries))\b
    | ^(?:(?:more|less|fewer)\ than|over|under|at\ least)\ \d
    | \b(?:for|in|within|per|every|since)\ (?:the\ (?:last|past|next)\ |over\ |more\ than\ )?
        (?:(?-x:{SPAN})|minute|hour|day|week|today|yesterday|\d[\d:]*\ ?[ap]m|1\ while)$
    | \ \d+\ (?:lines|times|errors)\ (?-x:{SPAN})$ | ^no\ .*\b(?:by|before|today|overnight)\b"""
)
"""A silence, a count or a deadline, which no search for words would find."""


def _phrases(*found: str | None) -> tuple[str, ...]:
    joined = " ".join(filter(None, found)).strip()
    return (joined,) if joined else ()


def _reminder(rest: str | None, lead: str | None = None) -> Request | None:
    rest = re.sub(r"(?i)^(?=(?:i|we|my|there|it's)\b)", "that ", rest or "")
    if lead and rest.lower().startswith("of ") and not _is_a_lead_in(lead):
        return None  # "Sundays remind me of home"
    found = locate(rest, (lead or "").rstrip(","))
    is_question = re.match(r"(?i)(?:what|who|where|which|why|how|when(?! i\b))\b", rest)
    if (is_question and not lead and not read(found.when)) or _WHATS_ON.match(rest):
        return None  # "remind me where the key is"
    return Order(GoalKind.REMINDER, found.task, _phrases(found.when))


def _is_a_lead_in(lead: str) -> bool:
    return (
        lead.endswith(",") or (read(lead) is not None and " " in lead) or lead.lower() == "tomorrow"
    )


def _to_do(rest: str) -> Order:
    found = locate(rest)
    found = found if read(found.when) else locate_within(rest)
    return Order(GoalKind.REMINDER, found.task, _phrases(found.when))


def _if_timed(rest: str) -> Order | None:
    """For wordings that ask for a reminder only when they come with a time and a task."""
    found = locate(rest)
    has_task = re.match(r"(?i)to |about ", found.task) and not rest.lower().startswith("about ")
    return (
        Order(GoalKind.REMINDER, found.task, (found.when,))
        if has_task and read(found.when)
        else None
    )


def _of_event(event: str, rest: str | None) -> Request | None:
    """As in "The dentist is at 3pm. Remind me an hour before"."""
    when = re.sub(r"(?i)\b(?:about|of) (?:it|that|this)\b", "", rest or "").strip()
    slots = read(when)
    if when and not slots:
        return None if re.match(r"(?i)of ", when) else _reminder(rest)
    if slots and slots.names_a_day:
        return Order(GoalKind.REMINDER, event, (when,))
    phrases = (*_phrases(locate_within(event).when), *_phrases(when))
    is_clear = all(map(read, phrases))
    return Order(GoalKind.REMINDER, event, phrases if is_clear else ())


def _mention(how: str, path: str, text: str, verb: str = "") -> Request:
    is_state = verb.lower() in ("has", "shows", "reports") and _A_STATE.match(text)
    if is_state or _A_CONDITION.search(in_figures(QUOTED.sub("x", text.lower()))):
        return Command("refuse")
    once = how.lower() == "once" or "next" in how.lower() or "first" in how.lower()
    if not (phrases := phrases_in(text)):
        return Command("refuse_description")
    sought, is_literal = "” or “".join(phrases), len(phrases) == 1 and bool(QUOTED.search(text))
    return Order(GoalKind.MENTION, sought, path=_unquoted(path), once=once, is_literal=is_literal)


def _expectation(rest: str, lead: str | None, path: str = "") -> Order:
    path, *deadline = _DEADLINE.split(f"{path} {rest}".strip(), maxsplit=1)
    when = "".join(deadline)
    for word, meaning in (("before", "by"), ("within", "in"), ("^for", "every")):
        when = re.sub(rf"(?i)\b{word}\b", meaning, when)
    return Order(GoalKind.EXPECTATION, when=_phrases(lead, when), path=_unquoted(path))


def _limit(how: str, text: str) -> Order:
    return Order(GoalKind.LIMIT, text, once=how.lower() == "once")


def _question(text: str) -> Order:
    return Order(GoalKind.QUESTION, re.sub(rf"(?i)(?: for me)?(?:,? and {_TELL})?$", "", text))


def _brief(text: str) -> Order | None:
    """It is written at once, so a deadline is no part of its topic. A day is the agenda's."""
    if text.lower() in ("today", "tomorrow"):
        return None
    topic, _, deadline = text.rpartition(" by ")
    return Order(GoalKind.BRIEF, topic if topic and read(deadline) else text)


def _digest(rest: str | None = None, lead: str | None = None) -> Order:
    return Order(GoalKind.DIGEST, when=_phrases(lead, rest))


def _bare_digest(rest: str | None, lead: str | None) -> Order | None:
    """Not "the digest is too long"."""
    order = _digest(rest, lead)
    return order if all(map(read, order.when)) else None


def _again(rest: str | None) -> Request | None:
    command = changes.retimed("snooze", rest)
    return _reminder(rest) if command.target else command


def _before_a_reason(change: str, reason: str) -> Request | None:
    return None if has_a_proviso(reason, ()) or "need" in reason else understand(change)


def _after_a_reason(change: str) -> Command | None:
    request = understand(change)
    return request if isinstance(request, Command) and request.when else None


def _unquoted(text: str) -> str:
    return text.strip().strip("\"'`\u201c\u201d\u2018\u2019")


_TIME_OPENER = (
    r"(?:at|on|in|every|each|next|this|today|tomorrow|tonight|daily|\w+days?"
    r"|\d\d?(?::\d\d| ?[ap]m))"
)
_LEAD = rf"(?:(?P<lead>{_TIME_OPENER}\b.{{0,80}}?) )?"
_WANT = r"(?:i(?: want| need|'d like| would like)|can i (?:get|have))"
_MAKE = r"(?:set|add|create|make|schedule|give|send|start|new(?= reminder))"
_SET = rf"(?:{_MAKE}(?: up| me)?|{_WANT})(?: an?)?"
_FOR_A_DAY = rf" for(?= (?:{WEEKDAY}|today|tonight|tomorrow)\b)"
_REMIND = (
    rf"(?:remind me(?:{_FOR_A_DAY})?|remember me(?= to )"
    rf"|{_SET} reminder(?: for (?:me|myself)\b)?(?: for\b)?)"
)
_NOTHING = r"(?:there(?: is|'s| are) )?(?:no (?:new )?\w+|nothing(?: new)?)"
_NOTHING_ARRIVES = rf"{_NOTHING}(?: {_ARRIVES})? (?:in|into|to)"
_GETS_NOTHING = r"(?:(?:does|has|did) ?n[o']t \w+ (?:an?|any)|(?:gets|has) no)(?: new)? \w+"
_RESOURCE = r"\b(?:disk|space|memory|ram|battery|cpu|swap)\b"
_COMPARED = r"(?:\d|\b(?:low|high|full|out)\b)"
_LOG = r"(?P<path>\S+|(?:the|any|my|a) \S+(?: log)?|[\"'~/].+?)"
_A_LOG = r"(?P<path>(?:(?:the|my|any) )?(?:\w+ )??(?:\S*log\S*|\S*[./]\S+))"
_WRITE = rf"(?:(?:write|make|prepare|draft|give|create|put together)(?: me)?(?: up)?|{_WANT})"
_BRIEF = rf"(?:{_WRITE} an? (?:short |quick )?(?:brief|briefing|report|summary)|brief me)"
_GIVE = rf"(?:(?:send|give|show|get)(?: me)?|{_WANT})"

# The first form that matches the whole message, and makes something of it, decides.
_FORMS: dict[str, Callable[..., Request | None]] = {
    r"(?:(?:not (?:now|yet)|no|later),? )?remind me again(?: (?P<rest>.+))?": _again,
    rf"{_LEAD}(?:please )?{_REMIND}[,:]?(?: (?P<rest>.+))?": _reminder,
    r"(?:don'?t let me forget|reminder:|reminder(?= to )) (?P<rest>.+)": _to_do,
    rf"(?P<text>{_SET} (?:\d+[ -]\w+ )?timer\b.*)": loose.timer,
    rf"(?P<text>(?:{_SET} alarm|wake me)\b.*)": loose.alarm,
    rf"{_LEAD}{_TELL} (?:if|when) {_NOTHING_ARRIVES} (?P<rest>.+)": _expectation,
    rf"{_LEAD}{_TELL} (?:if|when) (?P<path>\S+) {_GETS_NOTHING} (?P<rest>.+)": _expectation,
    rf"{_TELL} (?:when|once|if) you (?:find out|learn|know) (?P<text>.+)": _question,
    rf"{_TELL} {_WHEN} (?P<text>.+) {_APPEARS} in (?P<path>.+)": _mention,
    rf"{_TELL} {_WHEN} (?:there(?:'s| is| are)|you see) (?P<text>.+) in {_A_LOG}": _mention,
    rf"{_TELL} {_WHEN} {_A_LOG} {_MENTIONS} (?!(?:less|more) than)(?P<text>.+)": _mention,
    rf"{_TELL} {_WHEN} (?=.*{_RESOURCE})(?=.*{_COMPARED})(?P<text>.+)": _limit,
    rf"{_TELL} {_WHEN} {_LOG} {_MENTIONS} (?P<text>.+)": _mention,
    rf"(?:watch|monitor) {_A_LOG} for (?P<text>.+)": partial(_mention, "when"),
    r"(?:try to )?(?:find|figure) out(?: for me)?:? (?P<text>.+)": _question,
    rf"{_BRIEF} (?:on|about|of) (?:everything (?:on|about) )?(?P<text>.+)": _brief,
    rf"{_LEAD}{_GIVE} (?:(?:a|the|my) )?digest(?: now| (?P<rest>.+))?": _digest,
    rf"{_LEAD}(?:(?:a|the|my) )?digest(?: now| (?P<rest>.+))?": _bare_digest,
    rf"(?:{_GIVE}|{_SET}) (?:a )?(?P<lead>(?:dai|week|month)ly) digest(?: (?P<rest>.+))?": _digest,
    r"what (?:did i miss|have i missed|(?:did|have) you h[eo]ld back|was held back)": _digest,
    r"(?P<change>(?:skip|cancel) [^,]+), (?P<reason>(?:i|we|he|she|it|they)\b.+)": _before_a_reason,
    **changes.FORMS,
    rf"(?:{_TELL}|nudge me|remember|don'?t forget) (?P<rest>.+)": _if_timed,
    r"(?P<event>.+?)[.,;!] (?:(?:so|please|can you) )*remind me(?: (?P<rest>.+))?": _of_event,
    r".+[.,;!] (?:so )?(?P<change>(?:make (?:it|that)|move|push|reschedule) .+)": _after_a_reason,
}
_READERS = [(re.compile(form, re.IGNORECASE), build) for form, build in _FORMS.items()]


def plainly(message: str) -> str:
    return _COURTESY.sub("", unhesitating(message).rstrip(".!? "))


def unhesitating(message: str) -> str:
    """Less each "um" that dictation has kept."""
    return " ".join(_HESITATION.sub("", message).replace("\u2019", "'").split())


@lru_cache(maxsize=1)
def understand(message: str) -> Request | None:
    """
    >>> order = understand("Please remind me to stretch in 20 minutes.")
    >>> order.text, order.when
    ('to stretch', ('in 20 minutes',))
    >>> understand("My dentist is Dr Lind")
    """
    if len(message) > LONGEST:
        return None
    text = _TELL_LAST.sub(r"\2 \1", plainly(message))
    for form, build in _READERS:
        if (match := form.fullmatch(text)) and (request := build(**match.groupdict())):
            return request
    return None
