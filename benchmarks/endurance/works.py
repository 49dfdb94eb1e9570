"""Five kinds of work to kill a daemon in. Each keeps its own account of what was acknowledged."""

import gzip
import sqlite3
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from http.client import HTTPException
from pathlib import Path
from random import Random
from urllib.error import HTTPError

from benchmarks.daemon import Daemon, seconds_until
from benchmarks.endurance.material import Receiver, new_error, note, routine_lines, word
from orrin.base.home import Home
from orrin.delivery.links import MAY_BE_A_REPEAT
from orrin.runtime.wiring import SCHEMA

Database = sqlite3.Connection
_FIRST_FORMAT = Path(__file__).parents[2] / "tests" / "formats" / "1.db.gz"


class Work(ABC):
    def __init__(self, folder: Path, random: Random) -> None:
        self.home, self.watched, self.random = folder / "home", folder / "watched", random
        self.watched.mkdir(parents=True)
        self.tally: Counter[str] = Counter()
        self.sent: dict[str, bool] = {}
        """For each thing asked of it, whether that was acknowledged."""
        self._callers: list[threading.Thread] = []

    def start(self) -> Daemon:
        return Daemon(self.home, self.watched)

    @abstractmethod
    def engage(self, daemon: Daemon) -> None:
        """Set the work going, and return at a random moment within it."""

    @abstractmethod
    def was_cut_short(self, database: Database) -> bool:
        """From the database as the kill left it."""

    def finish(self, daemon: Daemon) -> None:
        """Wait for a daemon that is left alone to catch up."""
        seconds_until(lambda: not any(map(daemon.call("status").get, ("waiting", "unread"))))

    @abstractmethod
    def copies(self, database: Database) -> Iterator[tuple[str, int]]:
        """How many times each thing that was sent is there in the end."""

    def hang_up(self) -> None:
        while self._callers:
            self._callers.pop().join()

    def _keep_calling(self, call: Callable[[str], object]) -> None:
        """From a thread, each time about a new thing, until the daemon is gone."""
        random = Random(self.random.random())

        def run() -> None:
            with suppress(OSError, HTTPException):
                while True:
                    self.sent[thing := word(random) + word(random)] = False
                    try:
                        call(thing)
                    except HTTPError:
                        self.tally["refused"] += 1
                        return
                    self.sent[thing] = True

        self._callers.append(threading.Thread(target=run))
        self._callers[-1].start()

    def _wait_for_answers(self, count: int) -> None:
        """The first are slow, and a kill before them would put nothing at stake."""
        enough = sum(self.sent.copy().values()) + count
        seconds_until(lambda: sum(self.sent.copy().values()) >= enough, 60)

    def _wait(self, most: float) -> None:
        time.sleep(self.random.uniform(0, most))


class Messages(Work):
    def engage(self, daemon: Daemon) -> None:
        for wording in ("The {} is in the shed", "Remember that {} called"):
            self._keep_calling(lambda thing, w=wording: daemon.call("say", text=w.format(thing)))
        self._keep_calling(lambda thing: self._remind(daemon, thing))
        self._wait_for_answers(3)
        self._wait(0.3)

    def was_cut_short(self, database: Database) -> bool:
        return bool(_one(database, "SELECT count(*) FROM inbox WHERE percept LIKE '%message%'"))

    def copies(self, database: Database) -> Iterator[tuple[str, int]]:
        told = _text(database, "SELECT text FROM tellings JOIN memories m ON m.id = memory")
        goals = _text(database, "SELECT json_extract(goal, '$.aim.text') FROM goals")
        return ((thing, told.count(thing) + goals.count(thing)) for thing in self.sent)

    def _remind(self, daemon: Daemon, thing: str) -> None:
        daemon.call("say", text=f"Remind me in 3 days to fetch the {thing}")
        time.sleep(0.1)


class Ingestion(Work):
    """Documents, a log and a feed. What is written to a watched file counts as acknowledged."""

    def __init__(self, folder: Path, random: Random) -> None:
        super().__init__(folder, random)
        (self.watched / "app.log").touch()
        self._errors: set[str] = set()
        self._batches: dict[str, bool] = {}

    def engage(self, daemon: Daemon) -> None:
        self._feed(daemon)
        before = daemon.call("status")["memories"]
        for size in (1, 1, 3, 3, 80):
            names = [word(self.random) + word(self.random) for _ in range(size)]
            self.sent |= dict.fromkeys(names, True)
            text = "".join(f"# Part\n\nOf {name}. {note(self.random)}\n\n" for name in names)
            (self.watched / f"{names[0]}.md").write_text(text)
        self._errors.add(name := word(self.random))
        self.sent[name] = True
        with (self.watched / "app.log").open("a") as log:
            log.write(routine_lines(self.random, 3000) + new_error(self.random, name))
        # The reading may be over between two looks.
        seconds_until(lambda: (s := daemon.call("status"))["unread"] or s["memories"] > before, 30)
        self._keep_calling(lambda batch: self._observe(daemon, batch))
        self._wait(0.4)

    def was_cut_short(self, database: Database) -> bool:
        return bool(_one(database, "SELECT count(*) FROM unread"))

    def finish(self, daemon: Daemon) -> None:
        self._feed(daemon)
        time.sleep(2)
        super().finish(daemon)
        fed = sum(source["lines"] for source in daemon.call("sources"))
        self.tally["lost"] += max(len(self._batches) - fed, 0)
        self.tally["doubled"] += max(fed - len(self._batches), 0)

    def copies(self, database: Database) -> Iterator[tuple[str, int]]:
        passages = _text(database, "SELECT text FROM memories WHERE kind = 'passage'")
        notices = [text for (text,) in database.execute("SELECT text FROM notices")]
        seen = "SELECT total(pattern ->> 'count') FROM log_patterns WHERE instr(pattern, ?)"
        for name in self.sent.keys() - self._batches.keys():
            if name in self._errors:
                told = sum(name in text.partition("\n")[0] for text in notices)
                yield name, max(_one(database, seen, name), told)
            else:
                yield name, passages.count(name)

    def _observe(self, daemon: Daemon, batch: str) -> None:
        self._batches[batch] = False
        daemon.call("observe", source="feed", id=batch, lines=["INFO one more done"])
        self._batches[batch] = True
        time.sleep(0.02)

    def _feed(self, daemon: Daemon) -> None:
        """As a program would, it sends again a batch that got no answer."""
        for batch in [batch for batch, is_answered in self._batches.items() if not is_answered]:
            self._observe(daemon, batch)


class Delivery(Work):
    """Half the kills come as the notice is on its way, and half just as it has arrived."""

    def __init__(self, folder: Path, random: Random) -> None:
        super().__init__(folder, random)
        self._receiver, self._arrived = Receiver(), threading.Event()
        self._receiver.on_arrival = self._arrived.set

    def engage(self, daemon: Daemon) -> None:
        if not self.sent:
            daemon.call("channels", url=self._receiver.url, name="hook")
        self.finish(daemon)
        self._arrived.clear()
        thing = word(self.random) + word(self.random)
        with daemon.open("cycles") as cycles:
            daemon.call("say", text=f"Remind me in 1 second to fetch the {thing}")
            self.sent[thing] = True
            while thing not in str(daemon.call("notices")):
                cycles.readline()
        if self.random.random() < 0.5:
            self._arrived.wait(30)
        self._wait(0.01)

    def was_cut_short(self, database: Database) -> bool:
        behind = "SELECT place < (SELECT max(id) FROM notices) FROM channels WHERE name = 'hook'"
        return bool(_one(database, behind))

    def finish(self, daemon: Daemon) -> None:
        seconds_until(lambda: not any(c["waiting"] for c in daemon.call("channels")["channels"]))

    def copies(self, database: Database) -> Iterator[tuple[str, int]]:
        notices = _text(database, "SELECT text FROM notices")
        for thing in self.sent:
            arrivals = [text for text in self._receiver.texts if thing in text]
            marked = sum(MAY_BE_A_REPEAT in text for text in arrivals[1:])
            self.tally["sent again, and marked so"] += marked
            yield thing, notices.count(thing) * (len(arrivals) - marked)


class Migration(Work):
    """Each kill meets the first format afresh: half in its backup, half in the change itself."""

    def __init__(self, folder: Path, random: Random) -> None:
        super().__init__(folder, random)
        self._folder, self._homes = folder, 0
        self._first = gzip.decompress(_FIRST_FORMAT.read_bytes())
        with sqlite3.connect(":memory:") as database:
            database.deserialize(self._first[:18] + b"\1\1" + self._first[20:])  # not as a WAL
            self._applied = _one(database, "SELECT count(*) FROM migrations")
            self._rows = _records(database)

    def start(self) -> Daemon:
        self._homes += 1
        self.home = self._folder / f"home-{self._homes}"
        self.home.mkdir()
        Home(self.home).database.write_bytes(self._first)
        return Daemon(self.home, wait=False)

    def engage(self, daemon: Daemon) -> None:
        sign = self.random.choice(("backups", "backups/*-upgrade.zip"))
        seconds_until((self.home / "backups").exists, 60, every=0.001)
        seconds_until(lambda: any(self.home.glob(sign)), 60, every=0.0005)
        self._wait(0.015)

    def was_cut_short(self, database: Database) -> bool:
        applied = _one(database, "SELECT count(*) FROM migrations")
        self.tally["half migrated"] += applied not in (self._applied, len(SCHEMA))
        is_backed_up = any(self.home.glob("backups/*-upgrade.zip"))
        self.tally["after the backup"] += is_backed_up and applied < len(SCHEMA)
        return applied < len(SCHEMA)

    def copies(self, database: Database) -> Iterator[tuple[str, int]]:
        rows = Counter(_records(database))
        for row in self._rows:
            self.sent[row] = True
            yield row, rows[row]


class Skills(Work):
    def engage(self, daemon: Daemon) -> None:
        before = len(self.sent)
        self._keep_calling(lambda name: daemon.call(f"skills/{name}/learn", examples=_shouts(name)))
        self._keep_calling(lambda name: self._add(daemon, name))
        if self.random.random() < 0.25:
            self._keep_calling(
                lambda _: daemon.call("skills/riddle/learn", examples=self._riddle())
            )
        self._wait_for_answers(1)
        self._wait(1.0)
        self._is_waiting = not all(list(self.sent.values())[before:])

    def was_cut_short(self, database: Database) -> bool:
        return self._is_waiting

    def finish(self, daemon: Daemon) -> None:
        self._versions = {}
        for skill in daemon.call("skills"):
            (result,) = daemon.call(f"skills/{skill['name']}/run", rows=[["abc"]])
            self._versions[skill["name"]] = skill["version"] * (result["output"] == "ABC")

    def copies(self, database: Database) -> Iterator[tuple[str, int]]:
        return ((name, self._versions.get(name, 0)) for name in self.sent)

    def _add(self, daemon: Daemon, name: str) -> None:
        source = "def run(text):\n    return text.upper()\n"
        daemon.call(f"skills/{name}/add", source=source, examples=_shouts(name))
        time.sleep(0.2)

    def _riddle(self) -> list[object]:
        """Examples that no program fits, so that the search is a long one."""
        texts = [f"{note(self.random)[:80]} {n} of 3.{n}.2027" for n in range(1, 9)]
        return [[[text], "".join(self.random.sample(text, 30))] for text in texts]


WORKS = {work.__name__.lower(): work for work in (Messages, Ingestion, Delivery, Migration, Skills)}


def _shouts(name: str) -> list[object]:
    return [[[text], text.upper()] for text in (name, name[:5], "two words")]


def _records(database: Database) -> list[str]:
    select = """SELECT 'memory', id, text FROM memories WHERE kind = 'told'
    UNION ALL SELECT 'notice', id, text FROM notices"""
    return list(map(str, database.execute(select)))


def _one(database: Database, sql: str, *parameters: object):
    return database.execute(sql, parameters).fetchone()[0]


def _text(database: Database, sql: str) -> str:
    return "\n".join(text for (text,) in database.execute(sql))
