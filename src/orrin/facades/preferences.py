"""`agent.preferences`"""

import threading
from pathlib import Path
from zoneinfo import available_timezones

from orrin.config import Settings, load_settings, overriding_variable
from orrin.config.editing import edited
from orrin.errors import InputError, NotFoundError
from orrin.home import write_privately
from orrin.values.rooms import Preference

CHANGEABLE = (
    "time_zone",
    *(name for name, field in Settings.model_fields.items() if field.annotation is bool),
)


class Preferences:
    """The time zone and the flags. They are saved in `config.toml`, and read at the next start."""

    def __init__(self, file: Path, running: Settings) -> None:
        self._file = file
        self._running = running
        self._saving = threading.Lock()

    def all(self) -> list[Preference]:
        saved = load_settings(self._file)
        return [
            Preference(
                name=name,
                description=Settings.model_fields[name].description or "",
                value=_plain(getattr(saved, name)),
                needs_restart=getattr(saved, name) != getattr(self._running, name),
                overridden_by=overriding_variable(name),
            )
            for name in CHANGEABLE
        ]

    def change(self, name: str, value: bool | str) -> list[Preference]:
        """An empty value goes back to the default."""
        if name not in CHANGEABLE:
            raise NotFoundError(f"{name} is not one of {', '.join(CHANGEABLE)}")
        if variable := overriding_variable(name):
            raise InputError(f"{variable} is set, and outranks the file; unset it first")
        with self._saving:
            _save(self._file, name, value)
        return self.all()


def _save(file: Path, name: str, value: bool | str) -> None:
    """An empty value unsets it."""
    text = edited(file, {name: None if value == "" else _checked(name, value)})
    try:
        write_privately(file.resolve(), text)
    except OSError as error:
        raise InputError(f"cannot write {file}: {error.strerror}") from None


def _checked(name: str, value: bool | str) -> bool | str:
    if name == "time_zone":
        typed = str(value).strip().replace(" ", "_").casefold()
        if zone := next((z for z in available_timezones() if z.casefold() == typed), None):
            return zone
        raise InputError(f"“{value}” is not a time zone; give one such as Europe/Berlin")
    if not isinstance(value, bool):
        raise InputError(f"{name} is either true or false")
    return value


def _plain(value: object) -> bool | str:
    return value if isinstance(value, bool) else str(value or "")
