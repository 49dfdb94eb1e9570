"""The systemd journal's entries, by way of `journalctl`."""

import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import IO, Any

from orrin.base.errors import InputError
from orrin.senses.logs.envelopes import JOURNAL_FIELDS, journal_text

_PATIENCE = 30.0
_LONGEST_ENTRY = 1 << 20
_FIELDS = ",".join((*JOURNAL_FIELDS, "_SYSTEMD_USER_UNIT"))


@dataclass(frozen=True, slots=True)
class Entry:
    fields: dict[str, Any]

    @property
    def cursor(self) -> str:
        return self._text("__CURSOR")

    @property
    def time(self) -> float:
        return int(self._text("__REALTIME_TIMESTAMP")) / 1e6

    @property
    def is_worth_reading(self) -> bool:
        """It says something, and is not Orrin's own."""
        program = self._text("SYSLOG_IDENTIFIER") or self._text("_COMM")
        is_own = program == "orrin" or self._text("_SYSTEMD_USER_UNIT") == "orrin.service"
        return bool(self._text("MESSAGE").strip()) and not is_own

    def _text(self, name: str) -> str:
        return journal_text(self.fields.get(name))


@dataclass(frozen=True)
class Journalctl:
    directory: str = ""
    units: Sequence[str] = ()

    def latest(self, most: int) -> list[Entry]:
        return self._read([f"--lines={most}"], most)

    def after(self, cursor: str, most: int) -> list[Entry]:
        """With no cursor, from the start.

        `--after-cursor` passes over one entry even if the cursor's own has been cleaned away.
        """
        entries = self._read([f"--cursor={cursor}"] if cursor else [], most + 1)
        return [entry for entry in entries if entry.cursor != cursor][:most]

    def _read(self, options: Sequence[str], most: int) -> list[Entry]:
        """Raises `InputError`, with the reason, if the journal cannot be read."""
        command = ["journalctl", "--output=json", f"--output-fields={_FIELDS}", "--all", "--quiet"]
        command += [f"--directory={os.path.expanduser(self.directory)}"] if self.directory else []
        command += [*(f"--unit={unit}" for unit in self.units), *options]
        with tempfile.TemporaryFile() as complaints:
            try:
                process = subprocess.Popen(
                    command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=complaints
                )
            except OSError as error:
                raise InputError(f"journalctl cannot be run: {error.strerror}") from None
            entries = _collect(process, most)
            if process.returncode and not entries:
                complaints.seek(0)
                reason = complaints.readline(300).decode(errors="replace").strip()
                raise InputError(reason or "journalctl did not finish")
        return entries


def _collect(process: "subprocess.Popen[bytes]", most: int) -> list[Entry]:
    """Closing its output ends a `journalctl` that has more to say."""
    assert process.stdout
    watchdog = threading.Timer(_PATIENCE, process.kill)
    watchdog.daemon = True
    watchdog.start()
    try:
        with process:
            return list(islice(_entries(process.stdout), most))
    finally:
        watchdog.cancel()


def _entries(output: IO[bytes]) -> Iterator[Entry]:
    for line in iter(lambda: output.readline(_LONGEST_ENTRY), b""):
        if line.endswith(b"\n"):
            yield Entry(json.loads(line.decode(errors="replace")))
        while line and not line.endswith(b"\n"):  # a dump of some kind, which is passed over
            line = output.readline(_LONGEST_ENTRY)
