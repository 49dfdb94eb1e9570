"""Stage 2: memories for the percepts that are likely to win."""

from collections.abc import Callable, Mapping

from orrin.core.loop.perceive import Scene
from orrin.values.memories import Memory
from orrin.values.percepts import REPORTABLE, Percept
from orrin.values.workspace import Candidate

MOST_CUES = 3

Recalled = Mapping[int, tuple[Memory, ...]]
"""By percept id."""


class Recaller:
    def __init__(self, search: Callable[[Percept, str], list[Memory]]) -> None:
        """`search` is given a percept and its cue."""
        self._search = search

    def recall(self, scene: Scene, last_focus: Candidate | None) -> Recalled:
        """Nothing waiting, nothing fetched. An obligation is sure to win, so it is the one cue."""
        cues = [percept for percept in scene.percepts if percept.intensity >= REPORTABLE]
        if cues and cues[0].duty:
            del cues[1:]
        cues.sort(key=lambda percept: -percept.intensity)
        return {
            percept.id: tuple(self._search(percept, _cue(percept, last_focus)))
            for percept in cues[:MOST_CUES]
        }


def _cue(percept: Percept, last_focus: Candidate | None) -> str:
    """A percept that carries on from the last broadcast is recalled in its light."""
    if last_focus and not set(percept.entities).isdisjoint(last_focus.entities):
        return f"{percept.content}\n{last_focus.content}"
    return percept.content
