"""Series to learn from, and a way to replay a file without the command line."""

import math
from datetime import UTC, datetime, timedelta
from random import Random

from orrin import Settings
from orrin.replay import player
from orrin.senses.tables.survey import Known

MONDAY = datetime(2027, 1, 11, tzinfo=UTC)


def rows(value, *, days, minutes=30, noise=1.0, seed=0, start=MONDAY):
    """(time, value) pairs. `value` is given the days since the start, with the fraction."""
    random = Random(seed)
    steps = range(round(days * 1440 / minutes))
    return [
        (start + timedelta(minutes=n * minutes), value(n * minutes / 1440) + random.gauss(0, noise))
        for n in steps
    ]


def daily(day):
    return 100 - 40 * math.cos(2 * math.pi * day)


def lines(pairs):
    return "".join(f"{time:%Y-%m-%d %H:%M},{value:.2f}\n" for time, value in pairs)


class Listener:
    def __init__(self):
        self.notices = []

    def told(self, notice):
        self.notices.append(notice)

    def progressed(self, line, share):
        assert 0 <= share <= 1


def replayed(path, **known):
    listener = Listener()
    feed = player.feed_for(path, Known(zone=UTC, **known))
    player.replay([feed], listener, Settings(time_zone="UTC"))
    return listener.notices
