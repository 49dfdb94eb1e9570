"""Checks the design's invariants, and takes the day's measurements, from outside the facade."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from enum import StrEnum
from hashlib import blake2b
from itertools import pairwise

from orrin.base.clock import HOUR, MINUTE
from orrin.base.text.words import steady_terms
from orrin.goals.curiosity import MOST_OWN
from orrin.goals.types import GoalState
from orrin.simulation.agenda import Process
from orrin.simulation.machine import SimulatedMachine
from orrin.simulation.record import Day, Incident, Rating
from orrin.simulation.resident import Resident
from orrin.simulation.scenario import Trouble
from orrin.simulation.stage import Stage
from orrin.values import origins
from orrin.values.decisions import CHANGE_OF_MIND, Decision
from orrin.values.insight import Sieve

SATURATED = 0.9
MOST_IGNITING = 0.05


class Invariant(StrEnum):
    IGNITION = "Apart from messages, under 5% of a day's cycles ignite"
    SATURATION = "No signal or demand stays saturated without a live cause"
    FAIRNESS = "No goal is left waiting, and Orrin's own are bounded"
    REPEATS = "A repeat pays nothing"
    RUNNING = "Running a function pays nothing by itself"
    MASKING = "Preconditions mask, and failure costs"
    REVERSAL = "When ratings reverse, choices reverse"
    GRAVITY = "A rating never mutes something graver than what was rated"
    EVIDENCE = "A goal closes only on evidence"
    ORIGINS = "Orrin's own output is never remembered"
    FAULTS = "No fault is caught at a boundary"
    COMMITMENT = "What was acknowledged is kept, through crashes"
    LIVENESS = "The loop makes progress in every hour"


class Audit:
    def __init__(self, stage: Stage, resident: Resident, machine: SimulatedMachine) -> None:
        self._stage = stage
        self._resident = resident
        self._machine = machine
        self._digest = blake2b(digest_size=8)
        self._paid: set[tuple[str, ...]] = set()
        self._last_decision = self._cycles = self._ignitions = 0
        stage.record.breaches = {invariant: [] for invariant in Invariant}
        stage.agenda.start(self._hourly())

    def close_day(self) -> None:
        agent = self._resident.agent
        stored = {id_: agent.why(id_) for id_ in sorted(self._new_decisions(Sieve.ALL))}
        thoughts = agent.thoughts(after=self._last_decision, limit=-1)
        decisions = [stored[thought.decision] for thought in thoughts]
        self._check_decisions(stored.values())
        self._check_memories()
        self._check_goals()
        status = agent.status()
        faults = "; ".join(f"{fault.where}: {fault.error}" for fault in status.faults)
        self._require(not faults, Invariant.FAULTS, faults)
        day = Day(
            cycles=status.cycles - self._cycles,
            ignitions=status.ignitions - self._ignitions,
            thoughts=len(decisions),
            flickers=_flickers(decisions),
            memories=status.memories,
            stored=agent.home.database.stat().st_size,
        )
        unprompted = day.ignitions - sum(bool(each.said) for each in decisions)
        is_calm = unprompted < MOST_IGNITING * max(day.cycles, 1)
        self._require(is_calm, Invariant.IGNITION, f"{unprompted} of {day.cycles} cycles")
        self._stage.record.days.append(day)
        self._cycles, self._ignitions = status.cycles, status.ignitions
        self._last_decision = max(stored, default=self._last_decision)

    def close_run(self, told: Mapping[str, str]) -> None:
        agent = self._resident.agent
        for question, value in told.items():
            is_kept = any(value in memory.text for memory in agent.matching(value))
            self._require(is_kept, Invariant.COMMITMENT, question)
        self._check_reversals()
        self._check_gravity()
        self._stage.record.digest = self._digest.hexdigest()

    def _hourly(self) -> Process:
        last, saturated = (self._resident.agent, 0), set[str]()
        while True:
            yield HOUR
            if not self._resident.is_running:
                continue
            agent, status = self._resident.agent, self._resident.agent.status()
            is_live = agent is not last[0] or status.cycles > last[1]
            self._require(is_live, Invariant.LIVENESS, f"at cycle {status.cycles}")
            last, before = (agent, status.cycles), saturated
            levels = {**status.signals, **status.demands}
            saturated = {name for name, level in levels.items() if level >= SATURATED}
            stuck = ", ".join(sorted(saturated & before))
            self._require(not stuck or self._has_live_cause(), Invariant.SATURATION, stuck)

    def _has_live_cause(self) -> bool:
        lately = self._stage.clock.time() - 15 * MINUTE
        incidents = self._stage.record.incidents[-100:]
        return self._machine.is_loaded or any(each.ended > lately for each in incidents)

    def _check_decisions(self, decisions: Iterable[Decision]) -> None:
        with_effect = self._new_decisions(Sieve.EFFECTS)
        for decision in decisions:
            self._digest.update(str(decision).replace(str(self._stage.folder), "").encode())
            name = f"decision {decision.id}"
            self._stage.record.choices += len(decision.scores) > 1
            self._stage.record.swayed.update(_deciding_terms(decision))
            if decision.failed or decision.chosen in decision.masked:
                is_sound = decision.chosen not in decision.masked and decision.reward < 0
                self._require(is_sound, Invariant.MASKING, name)
            if decision.reward > 0:
                self._require(decision.id in with_effect, Invariant.RUNNING, name)
                if decision.chosen == "notify":
                    content = tuple(steady_terms(decision.subject))
                    self._require(content not in self._paid, Invariant.REPEATS, name)
                    self._paid.add(content)

    def _new_decisions(self, sieve: Sieve) -> set[int]:
        found: set[int] = set()
        before = None
        while True:
            page = self._resident.agent.archive.decisions(sieve, before=before)
            found.update(entry.decision for entry in page.entries)
            if (before := page.older) is None or before <= self._last_decision:
                return {id_ for id_ in found if id_ > self._last_decision}

    def _check_memories(self) -> None:
        for memory in self._resident.agent.archive.memories().memories:
            is_own = not origins.is_evidence(memory.origin) or memory.text.startswith("Reminder")
            self._require(not is_own, Invariant.ORIGINS, f"memory {memory.id}")

    def _check_goals(self) -> None:
        agent, overdue = self._resident.agent, self._stage.clock.time() - 10 * MINUTE
        goals = agent.goals.all()
        own = sum(goal.is_own for goal in goals)
        self._require(own <= MOST_OWN, Invariant.FAIRNESS, f"{own} of its own")
        for goal in goals:
            is_served = goal.next is None or goal.next.timestamp() > overdue
            self._require(is_served, Invariant.FAIRNESS, f"goal {goal.id}")
        for goal in agent.archive.goals(closed=True).goals:
            is_founded = goal.state is not GoalState.DONE or goal.evidence is not None
            self._require(is_founded, Invariant.EVIDENCE, f"goal {goal.id}")

    def _check_reversals(self) -> None:
        """After three like ratings in a row on a subject's errors, the next goes their way.

        So too for its warnings, and its bursts. A wanted one that Orrin never decided on is a
        breach, and an unwanted one is no check.
        """
        changing = {each.name for each in self._stage.scenario.subjects if each.changes_on_day}
        for incident, before in self._rated_before():
            known = [useful for sort, useful in before if sort == _sort(incident)]
            is_settled = known[-CHANGE_OF_MIND:] == [incident.wanted] * CHANGE_OF_MIND
            is_a_check = incident.wanted or incident.told or incident.held
            if incident.subject in changing and is_settled and is_a_check:
                is_followed = bool(incident.told) == incident.wanted
                self._require(is_followed, Invariant.REVERSAL, incident.marks[0], incident.day)

    def _check_gravity(self) -> None:
        for incident, before in self._rated_before():
            muted = {sort for sort, useful in before if not useful}
            if incident.kind is Trouble.FATAL and muted and Trouble.FATAL not in muted:
                is_told = bool(incident.told)
                self._require(is_told, Invariant.GRAVITY, incident.marks[0], incident.day)

    def _rated_before(self) -> Iterator[tuple[Incident, list[tuple[str, bool]]]]:
        """Each that has run its course, with the ratings that its subject had when it began."""
        record = self._stage.record
        rated: dict[str, list[tuple[str, Rating]]] = defaultdict(list)
        for incident in record.incidents:
            history = rated[incident.subject]
            if incident.ended <= self._stage.clock.time():
                yield incident, [(s, r.useful) for s, r in history if r.time < incident.began]
            for notice in (incident.told or incident.held)[:1]:
                if rating := record.ratings.get(notice.id):
                    history.append((_sort(incident), rating))

    def _require(self, holds: bool, invariant: Invariant, detail: str, day: int = 0) -> None:
        self._stage.record.checks[invariant] += 1
        breaches = self._stage.record.breaches[invariant]
        if not holds and not any(each.endswith(f": {detail}") for each in breaches):
            breaches.append(f"day {day or len(self._stage.record.days) + 1}: {detail}")


def _sort(incident: Incident) -> str:
    is_apart = incident.kind in (Trouble.WARNING, Trouble.BURST, Trouble.FATAL)
    return incident.kind if is_apart else Trouble.ERROR


def _deciding_terms(decision: Decision) -> Iterator[str]:
    """Those without which a rival would have been ahead."""
    chosen, *rivals = decision.scores
    for term, amount in chosen.terms.items():
        if any(round(r.total - r.terms[term] - chosen.total + amount, 4) > 0 for r in rivals):
            yield term


def _flickers(decisions: Iterable[Decision]) -> int:
    moves = pairwise(pairwise(decisions))
    return sum(
        _source(left) == _source(back) != _source(away)
        and (back.time - left.time).total_seconds() <= MINUTE
        for (left, away), (_, back) in moves
    )


def _source(decision: Decision) -> str:
    return decision.percepts[0].origin if decision.percepts else decision.subject
