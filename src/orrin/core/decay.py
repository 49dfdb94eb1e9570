"""Traces that build with each repeat and fade with time: habituation, priming, ruts."""

from dataclasses import dataclass, field

from orrin.base.clock import decay

MOST_TRACES = 200


@dataclass(slots=True)
class Traces:
    """A fading number for each of a bounded set of keys. The least recently touched goes first."""

    levels: dict[str, tuple[float, float]] = field(default_factory=dict)

    def level(self, key: str, now: float, half_life: float) -> float:
        if key not in self.levels:
            return 0.0
        level, then = self.levels[key]
        return level * decay(now - then, half_life)

    def add(self, key: str, amount: float, now: float, half_life: float) -> None:
        level = self.level(key, now, half_life) + amount
        self.levels.pop(key, None)
        self.levels[key] = (level, now)
        if len(self.levels) > MOST_TRACES:
            del self.levels[next(iter(self.levels))]

    def clear(self, key: str) -> None:
        self.levels.pop(key, None)
