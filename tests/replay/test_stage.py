from dataclasses import dataclass, field

from orrin import Settings
from orrin.base.clock import DAY
from orrin.replay.player import replay
from support.fakes import nonsense, percept

START = 1_500_000_000.0


@dataclass
class Script:
    """Both a feed, of (seconds, intensity) records, and its audience."""

    records: list
    notices: list = field(default_factory=list)

    def play(self, stage):
        for line, (seconds, intensity) in enumerate(self.records, 1):
            yield START + seconds
            stage.advance(START + seconds)
            if intensity:
                event = percept(nonsense(line), intensity=intensity, time=stage.core.clock.time())
                stage.core.inbox.post(event)
            stage.reached(line, line / len(self.records))
        self.home = stage.core.home.path
        self.tally = stage.core.telemetry.heartbeat.tally

    def told(self, notice):
        self.notices.append((notice.line, notice.time.timestamp() - START))

    def progressed(self, line, share):
        self.share = share


def played(*records):
    script = Script(list(records))
    replay([script], script, Settings())
    return script


def test_a_notice_bears_the_line_and_time_of_its_record():
    script = played((0, 0), (5, 0.9), (6, 0), (DAY, 0.9), (DAY + 1, 0))
    assert script.notices == [(2, 5), (4, DAY)]
    assert script.share == 1
    assert not script.home.exists()


def test_a_record_out_of_order_does_not_set_the_clock_back():
    assert played((100, 0), (50, 0.9)).notices == [(2, 100)]


def test_an_idle_decade_is_a_few_cycles_and_no_time_closed():
    script = played((0, 0.9), (3650 * DAY, 0.9))
    assert len(script.notices) == 2
    assert script.tally.cycles < 50
    assert script.tally.closed_seconds == 0
