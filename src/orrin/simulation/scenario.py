"""A scenario: the world that a simulation plays, as a small TOML file describes it."""

import os
import re
import tomllib
import unicodedata
from datetime import date, datetime, time
from difflib import get_close_matches
from enum import StrEnum
from importlib.resources import files
from typing import Annotated, Self
from zoneinfo import ZoneInfo

from pydantic import AfterValidator, BaseModel, ConfigDict, Field, ValidationError, model_validator
from pydantic_core import ErrorDetails

from orrin.base.errors import InputError
from orrin.base.text.decoding import decode
from orrin.base.text.display import shorten
from orrin.base.text.paths import expanded

LARGEST_FILE = 1 << 20
MOST_DAYS = 3660
LEAST_RATE = 1e-6


def _not_vanishing(rate: float) -> float:
    if 0 < rate < LEAST_RATE:
        raise ValueError(f"a rate is 0, or at least {LEAST_RATE:f}")
    return rate


def _fit_for_a_file(name: str) -> str:
    try:
        os.fsencode(name)
    except UnicodeEncodeError:
        raise ValueError("it names a file, which needs ASCII or a UTF-8 locale") from None
    return name


Share = Annotated[float, Field(ge=0, le=1)]
Rate = Annotated[float, Field(ge=0, le=1000), AfterValidator(_not_vanishing)]
Minutes = Annotated[float, Field(ge=1, le=10_000)]
Hour = Annotated[int, Field(ge=0, le=24)]
Name = Annotated[str, Field(pattern=r"^\w[\w -]{0,59}$"), AfterValidator(_fit_for_a_file)]

_SHIPPED = files(__package__) / "scenarios"


class _Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Machine(_Section):
    awake: tuple[Hour, Hour] = (0, 24)
    cpu: Share = 0.1
    memory: Annotated[float, Field(ge=0, le=0.8)] = 0.4
    heavy_jobs_per_week: Rate = 0
    memory_leaks_per_week: Rate = 0
    disk_fills_per_week: Rate = 0
    outages_per_week: Rate = 0
    storms_per_week: Rate = 0
    restarts_per_week: Rate = 0
    closed_minutes: Annotated[float, Field(ge=0, le=600)] = 10

    @model_validator(mode="after")
    def _wakes_before_it_sleeps(self) -> Self:
        if self.awake[0] >= self.awake[1]:
            raise ValueError("awake is a first and a later hour, such as [8, 20]")
        return self


class Log(_Section):
    name: Name
    routine: list[str] = Field(default=["INFO web: GET /items/{number} 200"], min_length=1)
    lines_per_hour: Annotated[float, Field(ge=0, le=100_000), AfterValidator(_not_vanishing)] = 10
    heartbeat_minutes: Minutes = 5
    silences_per_week: Rate = 0


class Table(_Section):
    name: Name
    level: Annotated[float, Field(gt=0, le=1e12)] = 100
    daily_swing: Share = 0.2
    noise: Share = 0.03
    every_minutes: Minutes = 15
    history_days: Annotated[int, Field(ge=0, le=365)] = 0
    shifts_per_week: Rate = 0


class Trouble(StrEnum):
    ERROR = "error"
    RELAPSE = "relapse"
    CASCADE = "cascade"
    BAD_CHANGE = "bad_change"
    WARNING = "warning"
    BURST = "burst"
    FATAL = "fatal"


class Outage(StrEnum):
    CRASH = "crash"
    BAD_DEPLOY = "bad_deploy"
    DATABASE = "database"


class _Concern(_Section):
    """Something that goes wrong now and then, and that the user does or does not care about."""

    name: Name
    wanted: bool = True
    changes_on_day: list[Annotated[int, Field(ge=1)]] = []

    def is_wanted_on(self, day: int) -> bool:
        return self.wanted == (sum(day >= each for each in self.changes_on_day) % 2 == 0)


class Subject(_Concern):
    log: Name
    mentioned: bool = False
    per_week: dict[Trouble, Rate] = {}


class Service(_Concern):
    requests_per_hour: Annotated[float, Field(ge=1, le=100_000)] = 720
    per_week: dict[Outage, Rate] = {}
    recurs: Annotated[float, Field(ge=0, le=0.9)] = 0
    innocent_changes_per_week: Rate = 0
    after_innocent_change: Share = 0
    remedies: bool = False


class User(_Section):
    rates: Share = 0.8
    misrates: Share = 0.02
    reviews_held: Share = 0.7
    notes_per_day: Rate = 1
    facts_per_day: Rate = 0.5
    questions_per_day: Rate = 2
    reminders_per_day: Rate = 1


class Scenario(_Section):
    about: str = ""
    start: Annotated[date, Field(ge=date(2000, 1, 1), le=date(2100, 1, 1))] = date(2027, 3, 1)
    time_zone: ZoneInfo = ZoneInfo("UTC")
    machine: Machine = Machine()
    user: User = User()
    logs: list[Log] = Field(default=[], max_length=100)
    tables: list[Table] = Field(default=[], max_length=100)
    subjects: list[Subject] = Field(default=[], max_length=1000)
    services: list[Service] = Field(default=[], max_length=16)

    @model_validator(mode="after")
    def _names_fit_together(self) -> Self:
        for things in (self.logs, self.tables, [*self.subjects, *self.services]):
            # The name of a settings file has hyphens for spaces.
            names = [each.name.casefold().replace("-", " ") for each in things]
            for twice in (name for name in names if names.count(name) > 1):
                raise ValueError(f"the name “{twice}” is used twice")
        for subject in self.subjects:
            if subject.log not in {log.name for log in self.logs}:
                raise ValueError(f"“{subject.name}” is in “{subject.log}”, which is not a log")
        if self.machine.storms_per_week and not self.logs:
            raise ValueError("a storm needs a log to be written in")
        return self

    @property
    def beginning(self) -> datetime:
        return datetime.combine(self.start, time(self.machine.awake[0]), self.time_zone)


def shipped() -> list[str]:
    return sorted(each.name.removesuffix(".toml") for each in _SHIPPED.iterdir())


def load_scenario(name: str) -> Scenario:
    """By the name of a shipped scenario, or the path of a file."""
    is_shipped = name.casefold() in shipped()
    source = _SHIPPED / f"{name.casefold()}.toml" if is_shipped else expanded(name)
    try:
        with source.open("rb") as file:
            data = file.read(LARGEST_FILE + 1)
        if len(data) > LARGEST_FILE:
            raise InputError("it is over 1 MiB")
        return Scenario.model_validate(_parse(decode(data)))
    except FileNotFoundError:
        raise InputError(f"{name} is neither a file nor one of {', '.join(shipped())}") from None
    except (OSError, InputError, RecursionError) as error:
        raise InputError(f"cannot read {name}: {error}") from None
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(str(p + 1 if isinstance(p, int) else p) for p in problem["loc"])
        reason = _reason(problem)
        raise InputError(f"bad scenario {name}: {place}{': ' * bool(place)}{reason}") from None


def _parse(text: str) -> dict[str, object]:
    lines = re.split(r"\r\n?|\n", unicodedata.normalize("NFC", text).replace("\xa0", " "))
    try:
        parsed = tomllib.loads("\n".join(lines))
    except ValueError as error:  # also raised for a number with too many digits
        place = re.search(r"\(at line (\d+), column \d+\)$", str(error))
        line = f": {shorten(lines[int(place[1]) - 1])}" if place else ""
        raise InputError(f"{error}{line}") from None
    if not parsed:
        raise InputError("it is empty")
    return parsed


def _reason(problem: ErrorDetails) -> str:
    match problem["type"], problem["loc"]:
        case "extra_forbidden", (*_, key):
            sections = (*_Section.__subclasses__(), *_Concern.__subclasses__())
            keys = [each for section in sections for each in section.model_fields]
            (near,) = get_close_matches(str(key).lower(), keys, n=1) or [""]
            if near == key:
                return "that key belongs in another section"
            return "there is no such key" + f"; did you mean {near}?" * bool(near)
        case "string_pattern_mismatch", _:
            return "a name is 1 to 60 letters, digits, spaces, hyphens or underscores, with no dot"
        case "list_type", (section,):
            return f"head each one with [[{section}]], in double brackets"
        case "list_type" | "tuple_type", _:
            return "give a list, in square brackets"
    return problem["msg"].removeprefix("Value error, ")
