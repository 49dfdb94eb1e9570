"""Stage 8: the cycle's decision and the loop's state go to the store."""

from collections.abc import Sequence

from orrin.clock import Clock
from orrin.loop.execute import Result
from orrin.loop.perceive import Scene
from orrin.loop.recall import Recalled
from orrin.loop.telemetry import Tally
from orrin.selection.decisions import Decisions
from orrin.selection.selector import Choice
from orrin.store import Checkpoints, Store
from orrin.values.decisions import Contender, Decision
from orrin.values.functions import Moment
from orrin.values.outcomes import Done, Failed
from orrin.values.workspace import Bid, Broadcast


class Recorder:
    def __init__(
        self,
        tally: Tally,
        store: Store,
        checkpoints: Checkpoints,
        decisions: Decisions,
        clock: Clock,
    ) -> None:
        self._tally = tally
        self._store = store
        self._checkpoints = checkpoints
        self._decisions = decisions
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
        self._tally.cycles += 1
        self._tally.ignitions += bool(triggers)
        self._tally.llm_calls += bool(outcome.tokens)
        if winner or triggers or len(choice.scores) > 1:
            decision = Decision(
                id=moment.decision,
                time=self._clock.local(moment.time),
                cycle=self._tally.cycles,
                winner=_contender(winner) if winner else None,
                rivals=tuple(map(_contender, broadcast.rivals)),
                triggers=tuple(map(str, triggers)),
                conclusion=moment.conclusion,
                scores=choice.scores,
                masked=choice.masked,
                outcome=outcome.summary,
                failed=isinstance(outcome, Failed),
                reward=reward,
            )
            has_effect = isinstance(outcome, Done) and bool(outcome.effects)
            is_thought = self._is_new_thought(moment)
            self._decisions.add(
                decision, choice.setting, is_thought=is_thought, has_effect=has_effect
            )
        if self._store.will_commit:
            self.save()

    def save(self) -> None:
        self._checkpoints.save()

    def _is_new_thought(self, moment: Moment) -> bool:
        """A standing concern that wins again is the same thought."""
        if moment.focus is None:
            return False
        before, self._last_theme = self._last_theme, moment.focus.theme
        return bool(moment.percepts) or before != moment.focus.theme


def _contender(bid: Bid) -> Contender:
    return Contender(bid.candidate.kind, bid.candidate.text, round(bid.salience, 3))
