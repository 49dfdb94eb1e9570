"""An agent under a virtual clock, with a folder of notes and a log to watch."""

from datetime import datetime, timedelta
from types import SimpleNamespace
from zoneinfo import ZoneInfo

from orrin import Orrin, Settings, VirtualClock
from support.fakes import percept

START = datetime(2027, 3, 1, 9, 0, tzinfo=ZoneInfo("Europe/Berlin"))


class World:
    def __init__(self, folder, *, probe=None, seed=0, **settings):
        self.home = folder / "home"
        self.notes = folder / "notes"
        self.log = folder / "app.log"
        self.notes.mkdir(parents=True)
        self.log.touch()
        self.clock = VirtualClock(START)
        self._options = {"probe": probe, "seed": seed, "settings": Settings(**settings)}
        self.open()
        self.agent.watch(self.notes)
        self.agent.watch(self.log)

    def open(self):
        self.agent = Orrin(self.home, clock=self.clock, **self._options)
        self.core = self.agent._core
        self.features = SimpleNamespace(
            **{name.split(".")[-1]: each for name, each in self.core.features.items()}
        )

    def restart(self, **closed_for):
        self.agent.close()
        self.clock.advance(timedelta(**closed_for))
        self.open()

    def run(self, **span):
        self.agent.run_for(timedelta(**span))

    def write(self, name, text):
        path = self.notes / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
        return path

    def append(self, *lines, to=None):
        stamp = f"{self.clock.now():%Y-%m-%d %H:%M:%S}"
        with (to or self.log).open("a", encoding="utf-8") as file:
            file.writelines(f"{stamp} {line}\n" for line in lines)

    def logs(self, *lines, to=None):
        """Add lines to the log, and return the notices that they bring."""
        before = len(self.agent.notices())
        self.append(*lines, to=to)
        self.agent.settle()
        return self.agent.notices()[before:]

    def perceive(self, text="something happened", **fields):
        """Put one percept through the loop, and return the last decision on it."""
        self.core.inbox.post(percept(text, time=self.clock.time(), **fields))
        self.agent.settle()
        return self.last_decision()

    def last_decision(self):
        return self.agent.why(self.agent.thoughts(limit=1)[0].decision)

    def told(self):
        return [notice.text for notice in self.agent.notices()]

    def held(self):
        return [notice.text for notice in self.agent.notices(held=True)]

    def thoughts(self):
        return [thought.text for thought in self.agent.thoughts(limit=10_000)]

    def stored_bytes(self):
        self.agent.close()
        return b"".join(path.read_bytes() for path in self.home.rglob("*") if path.is_file())
