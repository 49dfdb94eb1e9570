"""Has the system's service manager start Orrin at each login, and again if it fails."""

import sys

from orrin.base.errors import OrrinError
from orrin.upkeep.service.launchd import Launchd
from orrin.upkeep.service.manager import Manager
from orrin.upkeep.service.systemd import Systemd

_MANAGERS: dict[str, type[Manager]] = {"linux": Systemd, "darwin": Launchd}


def manager() -> Manager:
    if sys.platform not in _MANAGERS:
        raise OrrinError("a service needs systemd or launchd; have your system start `orrin run`")
    return _MANAGERS[sys.platform]()
