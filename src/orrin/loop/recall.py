"""Stage 2: memories for the percepts that are likely to win."""

from collections.abc import Mapping

from orrin.language.intents import Intent, intent_of
from orrin.loop.perceive import Scene
from orrin.memory.memories import Memories
from orrin.values.memories import Memory
from orrin.values.percepts import REPORTABLE, Duty, Percept
from orrin.values.workspace import Candidate

MOST_CUES = 3
DEPTH = 10
DEPTH_FOR_A_REPLY = 20

Recalled = Mapping[int, tuple[Memory, ...]]
"""By percept id."""


class Recaller:
    def __init__(self, memories: Memories) -> None:
        self._memories = memories

    def recall(self, scene: Scene, last_focus: Candidate | None) -> Recalled:
        """Nothing waiting, nothing fetched. An obligation is sure to win, so it is the one cue."""
        cues = [percept for percept in scene.percepts if percept.intensity >= REPORTABLE]
        if cues and cues[0].duty:
            del cues[1:]
        cues.sort(key=lambda percept: -percept.intensity)
        return {
            percept.id: tuple(self._search(percept, last_focus)) for percept in cues[:MOST_CUES]
        }

    def _search(self, percept: Percept, last_focus: Candidate | None) -> list[Memory]:
        if percept.duty is Duty.REPLY and intent_of(percept.content) is Intent.QUESTION:
            return self._memories.search(percept.content, DEPTH_FOR_A_REPLY)
        return self._memories.about_event(_cue(percept, last_focus), DEPTH)


def _cue(percept: Percept, last_focus: Candidate | None) -> str:
    """A percept that carries on from the last broadcast is recalled in its light."""
    if last_focus and not set(percept.entities).isdisjoint(last_focus.entities):
        return f"{percept.content}\n{last_focus.content}"
    return percept.content
