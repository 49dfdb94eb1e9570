"""The quality standard: what an effect must be in order to pay.

It is code and constants on purpose. No setting, table or learner feeds it, so only a person can
change it.
"""

from types import MappingProxyType

from orrin.values import origins
from orrin.values.outcomes import Effect, EffectKind
from orrin.values.percepts import IMPORTANT

FAILURE = -0.3
USEFUL = 1.0
NOT_USEFUL = -1.0

_PAY = MappingProxyType(
    {
        EffectKind.REPLY: 0.3,
        EffectKind.NOTICE: 0.15,
        EffectKind.FINDING: 0.15,
        EffectKind.GOAL: 0.5,
        EffectKind.PREDICTION: 0.3,
        EffectKind.TOOL_RUN: 0.4,
        EffectKind.LEARNING: 0.4,
        EffectKind.REMEDY: 0.8,
    }
)


def verdict(*, useful: bool) -> float:
    """What the user's rating is worth."""
    return USEFUL if useful else NOT_USEFUL


def worth(effect: Effect) -> float:
    """What it pays the first time."""
    grounded = any(origins.is_evidence(origin) for origin in effect.evidence)
    passes = grounded and effect.importance >= IMPORTANT and bool(effect.content.strip())
    return _PAY[effect.kind] if passes else 0.0
