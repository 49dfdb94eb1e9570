"""A systemd user unit."""

import os
import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from orrin.base.errors import DamagedError, OrrinError
from orrin.base.home import Home
from orrin.upkeep.service.manager import Manager, call

UNIT = "orrin.service"

_TEMPLATE = """\
# Written by `orrin service install`. Make changes with `systemctl --user edit orrin`.
[Unit]
Description=Orrin, a local agent
StartLimitIntervalSec=0

[Service]
Type=exec
ExecStart={command}
{variables}
Restart=on-failure
RestartSec=30
RestartPreventExitStatus={damaged}
TimeoutStopSec=10
StandardOutput=null
StandardError=journal
SyslogIdentifier=orrin

[Install]
WantedBy=default.target
"""


class Systemd(Manager):
    name = "systemd"

    def __init__(self) -> None:
        config = os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config"
        self.file = Path(config, "systemd", "user", UNIT)

    def _render(self, command: Sequence[str], variables: Mapping[str, str], home: Home) -> str:
        if re.search(r"""["'\\]""", command[0]):  # which systemd refuses in a program's name
            command = ["/usr/bin/env", *command]
        return _TEMPLATE.format(
            # The colon turns off the expansion of `$`.
            command=" ".join(map(_quoted, [f":{command[0]}", *command[1:]])),
            variables="\n".join(f"Environment={_quoted(f'{n}={v}')}" for n, v in variables.items()),
            damaged=DamagedError.exit_status,
        )

    def _start(self) -> None:
        _systemctl("daemon-reload")
        _systemctl("enable", UNIT)
        _systemctl("restart", UNIT)

    def _remove(self) -> None:
        try:
            _systemctl("disable", "--now", UNIT)
        except OrrinError:
            if self.state().running:
                raise
        self.file.unlink()
        with suppress(OrrinError):  # where there is no manager, there is nothing to reload
            _systemctl("daemon-reload")

    def _ask(self) -> tuple[bool, str]:
        shown = _systemctl("show", UNIT, "--property=ActiveState,SubState")
        facts = dict(line.partition("=")[::2] for line in shown.splitlines())
        state = f"{facts.get('ActiveState', 'unknown')} ({facts.get('SubState', 'unknown')})"
        is_running = facts.get("ActiveState") == "active"
        return is_running, state if is_running else f"{state}; see `journalctl --user -u orrin`"


def _systemctl(*arguments: str) -> str:
    return call("systemctl", "--user", *arguments)


def _quoted(word: str) -> str:
    return '"' + re.sub(r'["\\]', r"\\\g<0>", word).replace("%", "%%") + '"'
