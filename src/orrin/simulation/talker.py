"""The simulated user as one who writes notes, tells facts, asks questions and sets reminders."""

from collections.abc import Callable
from datetime import datetime, time, timedelta
from functools import partial

from orrin.base.clock import MINUTE
from orrin.simulation import wording
from orrin.simulation.agenda import Process
from orrin.simulation.record import Reminder
from orrin.simulation.resident import Resident
from orrin.simulation.stage import Stage


class Talker:
    def __init__(self, stage: Stage, resident: Resident, days: int) -> None:
        self._stage = stage
        self._resident = resident
        self._random = stage.random("talk")
        self._truths: dict[str, str] = {}
        """The right answer to each question that can be asked so far."""
        self.told: dict[str, str] = {}
        """Those of them that rest on a message which Orrin acknowledged."""
        habits = stage.scenario.user
        for per_day, act in (
            (habits.notes_per_day, self._write_note),
            (habits.facts_per_day, self._tell),
            (habits.questions_per_day, self._ask),
            (habits.reminders_per_day, self._set_reminder),
        ):
            stage.agenda.recur(per_day, stage.random(act.__name__), partial(self._do, act))
        for subject in stage.scenario.subjects:
            if subject.mentioned:
                resident.agent.say(f"The {subject.name} is important to me")
        if habits.reminders_per_day:
            self._set_daily_reminder(days)

    def _do(self, act: Callable[[], None]) -> Process:
        yield from self._resident.until_running()
        act()
        yield MINUTE

    def _write_note(self) -> None:
        thing, detail = self._random.choice(wording.THINGS), self._random.choice(wording.DETAILS)
        value = self._truths[f"What is the {detail} of the {thing}?"] = self._number()
        text = f"# The {thing}\n\nThe {detail} of the {thing} is {value}.\n"
        self._stage.write(f"notes/{thing} {detail}.md", text)

    def _tell(self) -> None:
        what = f"{self._random.choice(wording.PLACES)} {self._random.choice(wording.NUMBERS)}"
        question, value = f"What is my {what}?", self._number()
        self._resident.agent.say(f"My {what} is {value}")
        self._truths[question] = self.told[question] = value

    def _ask(self) -> None:
        if self._truths:
            question = self._random.choice(list(self._truths))
            self._resident.agent.settle()
            reply = self._resident.agent.say(question)
            self._stage.record.answers.append(self._truths[question] in reply.text)

    def _set_reminder(self) -> None:
        minutes = self._random.randint(5, 3000)
        task = f"collect parcel {self._stage.reference()} from the shop"
        self._resident.agent.say(f"Remind me in {minutes} minutes to {task}")
        due = self._stage.clock.time() + minutes * MINUTE
        self._stage.record.reminders.append(Reminder(task, [due]))

    def _set_daily_reminder(self, days: int) -> None:
        scenario, task = self._stage.scenario, "water the seedlings"
        at = time(sum(scenario.machine.awake) // 2, 30)
        self._resident.agent.say(f"Remind me every day at {at:%I:%M %p} to {task}")
        first = datetime.combine(scenario.start, at, scenario.time_zone)
        due = [(first + timedelta(days=day)).timestamp() for day in range(days + 1)]
        self._stage.record.reminders.append(Reminder(task, due))

    def _number(self) -> str:
        return str(self._random.randint(10_000, 99_999))
