"""The model's two jobs, and what it must show on held-out text to be given each."""

from orrin.native.messages import Card
from orrin.native.types import Gate

SEPARATION = 0.9
KEYS_SAVED = 0.1


def surprise(card: Card) -> Gate:
    return _gate(card.separation, SEPARATION)


def completions(card: Card) -> Gate:
    return _gate(card.keys_saved, KEYS_SAVED)


def _gate(measured: float, bar: float) -> Gate:
    return Gate(measured=measured, bar=bar, is_open=measured >= bar)
