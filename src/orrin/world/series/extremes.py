"""How far a prediction error has gone before."""

from dataclasses import dataclass, field

from orrin.clock import DAY

WARM_UP = 24
SPELLS = 28
SPELL = 250
"""A spell is at least this many values and at least a day, so a weekly event recurs in memory."""

_SETTLED = 8
_CENTRE_MEMORY = 2000


@dataclass(slots=True)
class Extremes:
    """The extremes of recent spells. They assume nothing about how errors are distributed.

    Once there are enough spells the most extreme is left out: one incident does not make the next
    one normal, but two do.
    """

    count: int = 0
    centre: float = 0.0
    low: float = 0.0
    high: float = 0.0
    lows: list[float] = field(default_factory=list)
    highs: list[float] = field(default_factory=list)
    """One for each spell, the current one last."""
    spell_began: float = 0.0
    spell_count: int = 0

    def exceeded_by(self, error: float, youth: int) -> float:
        """The error as a multiple of the furthest that is usual on its side.

        Extremes widen as errors come in. `youth` is the count at which they are doubled for it.
        """
        if self.count < WARM_UP or error == self.centre:
            return 0.0
        reach = (self.high if error > self.centre else self.low) - self.centre
        share = reach / (error - self.centre) * (1 + youth / self.count)
        return 1 / max(share, 1e-9)

    def learn(self, error: float, time: float) -> None:
        if not self.count or (self.spell_count >= SPELL and abs(time - self.spell_began) >= DAY):
            self._begin_spell(error, time)
        self.count += 1
        self.spell_count += 1
        self.centre += (error - self.centre) / min(self.count, _CENTRE_MEMORY)
        if error > self.highs[-1]:
            self.highs[-1], self.high = error, max(error, self.high)
        elif error < self.lows[-1]:
            self.lows[-1], self.low = error, min(error, self.low)

    def _begin_spell(self, error: float, time: float) -> None:
        lows, highs = self.lows[-SPELLS:], self.highs[-SPELLS:]
        left_out = int(len(lows) >= _SETTLED)
        self.low = min([error, *sorted(lows)[left_out:]])
        self.high = max([error, *sorted(highs, reverse=True)[left_out:]])
        self.lows, self.highs = [*lows, error], [*highs, error]
        self.spell_began, self.spell_count = time, 0
