"""`agent.preferences`"""

from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import available_timezones

from orrin.base.errors import InputError, NotFoundError
from orrin.base.home import write_privately
from orrin.base.settings import Settings, load_settings, overriding_variable
from orrin.base.settings.editing import edited
from orrin.core.operations import FeatureRef, Operations, operation
from orrin.dashboard.types import Preference

if TYPE_CHECKING:
    from orrin.dashboard.wiring import DashboardFeature

CHANGEABLE = (
    "time_zone",
    *(name for name, field in Settings.model_fields.items() if field.annotation is bool),
)


class Preferences(Operations):
    """The time zone and the flags. They are saved in `config.toml`, and read at the next start."""

    _dashboard: "FeatureRef[DashboardFeature]" = FeatureRef("dashboard")

    @operation("GET settings")
    def all(self) -> list[Preference]:
        saved = load_settings(self._core.home.config)
        return [
            Preference(
                name=name,
                description=Settings.model_fields[name].description or "",
                value=_plain(getattr(saved, name)),
                needs_restart=getattr(saved, name) != getattr(self._core.settings, name),
                overridden_by=overriding_variable(name),
            )
            for name in CHANGEABLE
        ]

    @operation("PUT settings/{name}")
    def change(self, name: str, value: bool | str) -> list[Preference]:
        """An empty value goes back to the default."""
        if name not in CHANGEABLE:
            raise NotFoundError(f"{name} is not one of {', '.join(CHANGEABLE)}")
        if variable := overriding_variable(name):
            raise InputError(f"{variable} is set, and outranks the file; unset it first")
        with self._dashboard.saving_settings:
            _save(self._core.home.config, name, value)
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
