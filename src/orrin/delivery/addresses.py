"""Where each channel leads. It holds credentials, so it is kept in a private file, and never in
the database."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

from orrin.base.home import write_privately


@dataclass(frozen=True, slots=True)
class Address:
    url: str
    service: str = ""
    host: str = ""
    """The only part that may be shown."""
    destination: str = ""
    """Equal between URLs that reach the same place."""
    key: str = ""
    """It signs the codes of buttons. Only a two-way channel has one."""
    owner: str = ""
    """The one sender who is heard."""

    @property
    def is_two_way(self) -> bool:
        return bool(self.key)

    @property
    def is_unpaired(self) -> bool:
        return self.is_two_way and not self.owner


class Addresses:
    def __init__(self, file: Path) -> None:
        self._file = file

    def get(self, name: str) -> Address | None:
        return self.all().get(name)

    def set(self, name: str, address: Address | None) -> None:
        kept = {n: asdict(each) for n, each in (self.all() | {name: address}).items() if each}
        write_privately(self._file, json.dumps(kept))

    def all(self) -> dict[str, Address]:
        """A released version kept only the URL."""
        kept = json.loads(self._file.read_text()) if self._file.exists() else {}
        return {n: Address(a) if isinstance(a, str) else Address(**a) for n, a in kept.items()}
