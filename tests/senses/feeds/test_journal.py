"""The real `journalctl`, on journal files that systemd-journal-remote writes for each test."""

import subprocess
import time
from itertools import count

import pytest

from orrin import Orrin, Settings
from orrin.senses.feeds import journal as sensor
from support.fakes import Machine

WRITER = "/lib/systemd/systemd-journal-remote"


class Journal:
    def __init__(self, folder):
        self.folder = folder / "journal"
        self.folder.mkdir()
        self._home = folder / "home"
        self._ticks = count(1)
        self._start = int(time.time() * 1e6)

    def add(self, message, priority=6, *, file="one", **fields):
        self.add_all([message], priority, file=file, **fields)

    def add_all(self, messages, priority=6, *, file="one", **fields):
        """In the journal's export format, where the message is a binary field."""
        export = b""
        for message in messages:
            tick, data = next(self._ticks), message.encode(errors="surrogateescape")
            head = {
                "__REALTIME_TIMESTAMP": self._start + tick,
                "__MONOTONIC_TIMESTAMP": tick,
                "_BOOT_ID": "b" * 32,
                "_HOSTNAME": "box",
                "SYSLOG_IDENTIFIER": "shop",
                "PRIORITY": priority,
            }
            export += "".join(f"{k}={v}\n" for k, v in (head | fields).items()).encode()
            export += b"MESSAGE\n" + len(data).to_bytes(8, "little") + data + b"\n\n"
        command = [WRITER, f"--output={self.folder / file}.journal", "-"]
        subprocess.run(command, input=export, check=True, capture_output=True)

    def open(self, **settings):
        chosen = Settings(journal=True, journal_directory=str(self.folder), **settings)
        self.agent = Orrin(self._home, settings=chosen, seed=0, probe=Machine())
        self.agent.settle()

    def restart(self, **settings):
        self.agent.close()
        self.open(**settings)

    def told(self):
        self.agent.settle()
        return [notice.text for notice in self.agent.notices()]

    def lines(self):
        self.agent.settle()
        return self.agent.connections.sources.all()[0].lines


@pytest.fixture
def journal(tmp_path):
    journal = Journal(tmp_path)
    journal.add("the cellar is flooded", 3)
    journal.open()
    yield journal
    journal.agent.close()


def test_the_past_is_normal_and_priority_decides_what_is_an_error(journal):
    journal.add("the cellar is flooded", 3)
    journal.add("login failed with an error, as was intended", 6)
    assert journal.told() == []
    journal.add("the kettle is cold", 3)
    (notice,) = journal.told()
    assert notice.startswith("New error in journal")
    assert "box shop: the kettle is cold" in notice


def test_what_a_service_prints_is_judged_by_its_words(journal):
    trace = ["ERROR no order", "Traceback (most recent call last):", '  File "a.py"', "KeyError: 7"]
    journal.add_all(trace, _TRANSPORT="stdout")
    (notice,) = journal.told()
    assert "ERROR no order — KeyError: 7" in notice


def test_the_cursor_outlasts_a_restart_and_the_removal_of_its_file(journal):
    journal.add("first")
    assert journal.lines() == 2
    journal.agent.close()
    (journal.folder / "one.journal").unlink()
    journal.add("the kettle is cold", 2, file="two")
    journal.open()
    assert len(journal.told()) == 1
    journal.restart()
    assert journal.lines() == 3


def test_a_backlog_is_read_in_batches_and_none_is_lost(journal, monkeypatch):
    monkeypatch.setattr(sensor, "BATCH", 100)
    journal.add_all([f"order {n} is packed" for n in range(950)])
    assert journal.lines() == 951


def test_odd_messages_and_orrins_own_output(journal):
    journal.add("the fault was mine", 3, SYSLOG_IDENTIFIER="orrin")
    journal.add_all(["", "x" * 2_000_000, "y" * 5000])
    journal.add("caf\udce9 \x1b[31mis shut\x1b[0m\n  for good", 3)
    (notice,) = journal.told()
    assert "café is shut for good" in notice


def test_units_narrow_it_and_a_watch_can_name_it(journal):
    journal.restart(journal_units="shop, db.service")
    journal.agent.say("tell me when the journal mentions vacuum")
    journal.add("the kettle is cold", 3, _SYSTEMD_UNIT="tea.service")
    journal.add("vacuum done", _SYSTEMD_UNIT="db.service")
    (notice,) = journal.told()
    assert notice.startswith("journal mentions “vacuum”")


def test_a_journal_that_cannot_be_read_is_reported_once(journal):
    journal.folder.rename(journal.folder.with_name("gone"))
    journal.told()
    (notice,) = journal.told()
    assert notice.startswith("Cannot read the systemd journal")
    assert not journal.agent.status().faults


def test_a_units_failure_is_told_though_it_is_filed_as_a_warning(journal):
    journal.add("shop.service: Failed with result 'exit-code'.", 4, SYSLOG_IDENTIFIER="systemd")
    (notice,) = journal.told()
    assert "Failed with result" in notice


def test_a_containers_level_comes_from_its_text(journal):
    container = {"CONTAINER_NAME": "db", "CONTAINER_ID": "0123abcd", "_TRANSPORT": "journal"}
    journal.add("LOG:  checkpoint complete", 3, **container)
    journal.add('{"level": "info", "msg": "done", "error": null}', 3, **container)
    assert journal.told() == []
    journal.add("FATAL:  too many clients", 6, **container)
    (notice,) = journal.told()
    assert "db: FATAL: too many clients" in notice
