"""What the fuzzer calls. Each takes any text, and raises only where a parser is at fault."""

import math
import tempfile
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from orrin import Orrin, VirtualClock
from orrin.base import codec
from orrin.base.errors import InputError, UnclearError
from orrin.base.text.display import printable
from orrin.base.text.secrets import mask_secrets
from orrin.conversation import cues, pronouns, wording
from orrin.goals.language import requests
from orrin.goals.timing.amend import amend
from orrin.goals.timing.locate import locate
from orrin.goals.timing.resolve import resolve
from orrin.memory.answering import amounts, changes, facts, questions
from orrin.memory.wiring import LONGEST_MESSAGE
from orrin.senses.feeds.figures import figures_in
from orrin.senses.logs import tail, timestamps
from orrin.senses.logs.activity import Source
from orrin.senses.logs.envelopes import Line, Unwrapper
from orrin.senses.logs.events import Event
from orrin.senses.logs.listening import NewLines
from orrin.senses.logs.patterns import PatternSet
from orrin.senses.logs.reader import Age, LogReader
from orrin.senses.logs.records import Parser
from orrin.senses.tables.layout import split
from orrin.senses.tables.survey import Known, survey

ZONE = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 3, 27, 9, 0, tzinfo=ZONE)
"""The day before the clocks change."""


def message(text: str) -> None:
    if text := mask_secrets(printable(text.strip())):
        cues.cues(text)
        pronouns.Referents("Ana", "the key").after(text).put_into(text)
        wording.to_forget(text)
        facts.theme_of(wording.fact_in(text))
        facts.says_one_thing(text)
        changes.change_in(text)
        amounts.amounts_in(text)
        questions.understand(text, NOW)
        requests.understand(text)


def say(text: str) -> None:
    """One agent hears them all, so that what it was told meets what it is asked."""
    agent, _ = _agent()
    faults = agent.status().faults
    with suppress(InputError):
        assert agent.say(text).text
    agent.run_for(timedelta(seconds=10))
    for goal in agent.goals.all()[5:]:
        agent.goals.cancel(goal.id)
    for fault in agent.status().faults:
        assert fault in faults, f"{fault.place}: {fault.error}"


def time_phrase(text: str) -> None:
    first, *later = text.split(" / ")
    found = locate(first)
    with suppress(UnclearError):
        schedule = resolve([found.when or first], NOW, found.task)
        schedule = amend(schedule, later, NOW) if later else schedule
        schedule.describe(ZONE)
        assert schedule.next_after(NOW.timestamp() - 1, ZONE) >= NOW.timestamp()


def log(text: str) -> None:
    """Each line is tried as it is, and as the message of a JSON line, where escapes count."""
    lines, now = text.split("\n"), NOW.timestamp()
    lines += [f'{{"level": "error", "msg": "{line}"}}' for line in lines[:3]]
    reader = LogReader("a.log", PatternSet(), Event(), Parser())
    calendar, unwrapper = timestamps.Calendar(ZONE, now), Unwrapper()
    inner = [each for line in lines for each in unwrapper.unwrap(Line(line))]
    for record in filter(None, map(reader.parse, inner)):
        time = (record.own_timestamp and calendar.time_of(record.own_timestamp)) or now
        reader.take(record, time, time, Age.LIVE, Source())
    harvest = reader.harvest()
    for kept in (reader.event, *harvest.percepts, *harvest.changed.values()):
        codec.dump(kept).encode()
    for line in NewLines(lines).masked:
        figures_in(line)


def table(text: str) -> None:
    """The text is tried as a whole table, and as a cell in each column of a sound one."""
    rows = [f"2027-03-{day:02} 09:00,web,{day}.5" for day in range(1, 6)]
    cells = [f'"{text}",web,1', f'2027-03-07 09:00,"{text}",2', f'2027-03-08 09:00,web,"{text}"']
    for whole in (text, "\n".join(["time,host,load", *rows, *cells])):
        lines = whole.splitlines(keepends=True)
        with suppress(InputError):
            layout = survey(lines.copy, Known(zone=ZONE, now=NOW.timestamp()))
            for each in split(lines, layout.delimiter):
                if row := layout.read(*each, ZONE):
                    assert all(math.isfinite(value) for _, value in row.values)


@cache
def _agent() -> tuple[Orrin, object]:
    """With its folder, which lasts as long as it is held."""
    folder = tempfile.TemporaryDirectory()
    return Orrin(Path(folder.name), clock=VirtualClock(NOW), seed=0), folder


class Target(NamedTuple):
    read: Callable[[str], None]
    longest: int
    """Characters that the product lets through to it."""
    tests: tuple[str, ...]
    """The strings in these are the first inputs."""


_TALK = ("memory/test_conversation.py", "goals/*.py")
TARGETS = {
    "messages": Target(message, LONGEST_MESSAGE, _TALK),
    "say": Target(say, LONGEST_MESSAGE, _TALK),
    "times": Target(time_phrase, requests.LONGEST, ("goals/test_time_phrases.py",)),
    "logs": Target(log, tail.CHUNK, ("perception/test_log*.py", "core/test_secrets.py")),
    "tables": Target(table, 100_000, ("series/*.py",)),
}
