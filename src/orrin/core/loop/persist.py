"""Stage 8: the cycle's decision and the loop's state go to the store."""

from collections.abc import Sequence

from orrin.base.clock import Clock
from orrin.base.store import Checkpoints, Store
from orrin.base.text.display import shorten
from orrin.core.loop.execute import Result
from orrin.core.loop.perceive import Scene
from orrin.core.loop.recall import Recalled
from orrin.core.selection.decisions import Decisions
from orrin.core.selection.precedents import Precedents
from orrin.core.selection.selector import Choice
from orrin.core.telemetry import Tally
from orrin.values.decisions import Contender, Decision, Perceived, Rated
from orrin.values.functions import NOTIFY, Moment
from orrin.values.insight import Use
from orrin.values.outcomes import Done, Failed
from orrin.values.payloads import Departures, GoalRound, IncidentRef
from orrin.values.percepts import SAID, Duty, Percept
from orrin.values.workspace import Bid, Broadcast

MOST_PERCEPTS = 8
LONGEST_PERCEPT = 2000


class Recorder:
    def __init__(
        self,
        tally: Tally,
        store: Store,
        checkpoints: Checkpoints,
        decisions: Decisions,
        precedents: Precedents,
        clock: Clock,
    ) -> None:
        self._tally = tally
        self._store = store
        self._checkpoints = checkpoints
        self._decisions = decisions
        self._precedents = precedents
        self._clock = clock
        self._last_theme = ""

    def open(self, scene: Scene, broadcast: Broadcast, recalled: Recalled) -> Moment:
        """The decision gets its id before it is made, so that its effects can cite it."""
        focus = broadcast.focus
        cues = (percept.id for percept in focus.percepts) if focus else ()
        return Moment(
            time=scene.time,
            decision=self._decisions.next_id(),
            focus=focus,
            memories=next((recalled[cue] for cue in cues if cue in recalled), ()),
            host=scene.host,
        )

    def persist(
        self,
        broadcast: Broadcast,
        triggers: Sequence[str],
        moment: Moment,
        choice: Choice,
        result: Result,
        reward: float,
    ) -> None:
        """With nothing in focus, no ignition and only one arm, there was no decision to store."""
        outcome, winner = result.outcome, broadcast.winner
        self._count(triggers, choice, result)
        if winner or triggers or len(choice.scores) > 1:
            decision = Decision(
                id=moment.decision,
                time=self._clock.local(moment.time),
                cycle=self._tally.cycles,
                percepts=tuple(map(_perceived, moment.percepts[:MOST_PERCEPTS])),
                said=_kept(next((p.quote for p in moment.percepts if p.kind == "message"), "")),
                recalled=len(moment.memories),
                winner=_contender(winner) if winner else None,
                rivals=tuple(map(_contender, broadcast.rivals)),
                triggers=tuple(map(str, triggers)),
                conclusion=moment.conclusion,
                scores=choice.scores,
                masked=choice.masked,
                outcome=outcome.summary,
                failed=isinstance(outcome, Failed),
                reward=reward,
                rated=self._rated(moment, choice),
            )
            has_effect = isinstance(outcome, Done) and bool(outcome.effects)
            is_thought = self._is_new_thought(moment)
            self._decisions.add(
                decision, choice.setting, is_thought=is_thought, has_effect=has_effect
            )
        if self._store.will_commit:
            self.save()

    def charge(self, cpu: float, *, deliberate: bool) -> None:
        """It is only shown. No decision rests on it, so a run still repeats exactly."""
        if deliberate:
            self._tally.deliberate_cpu += cpu
        else:
            self._tally.reactive_cpu += cpu

    def save(self) -> None:
        self._checkpoints.save()

    def _count(self, triggers: Sequence[str], choice: Choice, result: Result) -> None:
        tally, tokens = self._tally, result.outcome.tokens
        tally.cycles += 1
        tally.ignitions += bool(triggers)
        fired = {str(each): tally.triggers.get(each, 0) + 1 for each in triggers}
        tally.triggers = {**tally.triggers, **fired}
        name = choice.function.spec.name
        use = tally.uses.get(name, Use())
        use = Use(use.picks + 1, use.seconds + result.seconds, use.tokens + tokens)
        tally.uses = {**tally.uses, name: use}

    def _rated(self, moment: Moment, choice: Choice) -> Rated | None:
        """Only ratings make the value of telling negative, and they reach beyond close matches."""
        telling = next((each for each in choice.scores if each.function == NOTIFY), None)
        if telling is None:
            return None
        is_unwelcome = telling.terms.get("learned value", 0.0) < 0
        for percept in moment.percepts[:MOST_PERCEPTS]:
            found = (
                self._precedents.nearest_rated(percept, useful=False)
                if is_unwelcome
                else self._precedents.of(percept)
            )
            if found and found.useful is not None:
                time, is_same = self._clock.local(found.time), bool(found.times)
                return Rated(time=time, kind=percept.kind, useful=found.useful, is_same=is_same)
        return None

    def _is_new_thought(self, moment: Moment) -> bool:
        """A standing concern that wins again is the same thought."""
        if moment.focus is None:
            return False
        before, self._last_theme = self._last_theme, moment.focus.theme
        return bool(moment.percepts) or before != moment.focus.theme


def _contender(bid: Bid) -> Contender:
    candidate = bid.candidate
    return Contender(
        candidate.kind, candidate.text, round(bid.salience, 3), len(candidate.percepts)
    )


def _perceived(percept: Percept) -> Perceived:
    text = SAID + percept.content if percept.duty is Duty.REPLY else percept.text
    return Perceived(
        kind=percept.kind,
        text=_kept(text),
        origin=percept.origin,
        intensity=round(percept.intensity, 3),
        goal=percept.payload.goal if isinstance(percept.payload, GoalRound) else None,
        incident=percept.payload.id if isinstance(percept.payload, IncidentRef) else None,
        series=percept.payload.series if isinstance(percept.payload, Departures) else (),
    )


def _kept(text: str) -> str:
    return text if len(text) <= LONGEST_PERCEPT else shorten(text, LONGEST_PERCEPT)
