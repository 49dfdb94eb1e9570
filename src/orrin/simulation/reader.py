"""The simulated user as a reader of notices: what they make of each, and how they rate it."""

from collections import defaultdict
from collections.abc import Iterator

from orrin.base.clock import DAY, HOUR, MINUTE
from orrin.simulation.agenda import Process
from orrin.simulation.record import Incident, Interruption, Rating, Verdict
from orrin.simulation.resident import Resident
from orrin.simulation.scenario import Outage
from orrin.simulation.stage import Stage
from orrin.values.reports import Notice

LOOKS_EVERY = 2 * HOUR
TOO_LATE = HOUR
"""After an incident's end, in time for which Orrin could have spoken."""


class Reader:
    def __init__(self, stage: Stage, resident: Resident) -> None:
        self._stage = stage
        self._resident = resident
        self._habits = stage.scenario.user
        self._last_told = self._last_held = 0
        self._outages: dict[int | None, list[Incident]] = defaultdict(list)
        """Those that they were told of, by the id of Orrin's incident."""
        stage.agenda.start(self._visits())

    def read_notices(self) -> None:
        for notice in self._resident.agent.notices(after=self._last_told):
            self._last_told = notice.id
            if not (self._is_reminder(notice) or self._is_all_clear(notice)):
                self._judge(notice)

    def review_held(self) -> None:
        """On some days they look through what was held back, and point out what they missed."""
        looks = self._chance(f"review {self._stage.day}") < self._habits.reviews_held
        for notice in self._resident.agent.notices(held=True, after=self._last_held):
            self._last_held = notice.id
            for incident in self._subjects_of(notice):
                incident.held.append(notice)
                if looks and incident.wanted and not incident.told and len(incident.held) == 1:
                    self._rate(notice, _key(incident), useful=True)

    def _visits(self) -> Process:
        while True:
            yield LOOKS_EVERY
            yield from self._resident.until_running()
            self.read_notices()

    def _is_reminder(self, notice: Notice) -> bool:
        named = [each for each in self._stage.record.reminders if each.task in notice.text]
        for reminder in named:
            reminder.delivered.append(notice.time.timestamp())
        return bool(named)

    def _is_all_clear(self, notice: Notice) -> bool:
        """It is as wanted as its outage was, and is not rated."""
        if not (outages := self._outages.get(notice.incident)):
            return False
        incidents = self._resident.agent.incidents.all()
        closed = next((each.closed for each in incidents if each.id == notice.incident), None)
        if closed is None or notice.time < closed:
            return False
        for outage in outages:
            outage.all_clear = notice
        is_wanted = any(each.wanted for each in outages)
        self._note(notice, Verdict.WANTED if is_wanted else Verdict.UNWANTED)
        return True

    def _note(self, notice: Notice, verdict: Verdict) -> None:
        day = (notice.time.date() - self._stage.scenario.start).days + 1
        self._stage.record.interruptions.append(Interruption(notice, day, verdict))

    def _judge(self, notice: Notice) -> None:
        incidents = list(self._subjects_of(notice))
        news = [each for each in incidents if len(each.told) < each.welcome]
        for incident in incidents:
            incident.told.append(notice)
            if isinstance(incident.kind, Outage) and notice.incident:
                self._outages[notice.incident].append(incident)
        if any(each.wanted for each in news):
            verdict = Verdict.WANTED
        elif any(each.wanted for each in incidents):
            verdict = Verdict.REPEAT
        else:
            verdict = Verdict.UNWANTED if incidents else Verdict.FALSE_ALARM
        self._note(notice, verdict)
        if verdict is not Verdict.REPEAT:  # a nuisance, but not one to risk a subject for
            topic = _key(incidents[0]) if incidents else notice.text
            self._rate(notice, topic, useful=verdict is Verdict.WANTED)

    def _subjects_of(self, notice: Notice) -> Iterator[Incident]:
        """The latest incident for each mark that the notice holds."""
        time, seen = notice.time.timestamp(), set()
        could_not_speak = DAY - self._stage.agenda.awake_each_day
        could_not_speak += self._stage.scenario.machine.closed_minutes * MINUTE
        for incident in reversed(self._stage.record.incidents):
            is_current = incident.began <= time <= incident.ended + TOO_LATE + could_not_speak
            if is_current and incident.marks not in seen:
                seen.add(incident.marks)
                if any(mark in notice.text for mark in incident.marks):
                    yield incident

    def _rate(self, notice: Notice, topic: str, *, useful: bool) -> None:
        topic = f"{topic} on day {self._stage.day}"
        if self._chance(f"rating {topic}") < self._habits.rates:
            slips = self._chance(f"slip {topic}") < self._habits.misrates
            rating = Rating(self._stage.clock.time(), useful != slips)
            self._stage.record.ratings[notice.id] = rating
            self._resident.agent.rate(notice.id, useful=rating.useful)

    def _chance(self, purpose: str) -> float:
        return self._stage.random(purpose).random()


def _key(incident: Incident) -> str:
    """What the chances of rating it are drawn from. A service's outages all have the same marks."""
    return f"{incident.marks[0]}{f' at {incident.began}' * isinstance(incident.kind, Outage)}"
