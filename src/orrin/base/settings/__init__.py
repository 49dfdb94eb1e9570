"""Settings: defaults, then `config.toml` in the home, then `ORRIN_*` variables."""

import os
import tomllib
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict

from orrin.base.errors import InputError
from orrin.base.settings.fields import CoreSettings, FeatureSettings, LlmSettings
from orrin.base.text.decoding import decode


class Settings(BaseSettings, FeatureSettings, LlmSettings, CoreSettings):
    model_config = SettingsConfigDict(
        env_prefix="ORRIN_", env_ignore_empty=True, frozen=True, extra="forbid"
    )


def load_settings(file: Path) -> Settings:
    """Read the settings, or raise one line that names the bad one and where it was set."""
    try:
        return Settings(**(saved_settings(file) | EnvSettingsSource(Settings)()))
    except ValidationError as error:
        problem = error.errors()[0]
        name = str(problem["loc"][0])
        where = overriding_variable(name) or f"{name} in {file}"
        raise InputError(f"bad setting {where}: {problem['msg']}") from None


def overriding_variable(name: str) -> str | None:
    variable = f"ORRIN_{name.upper()}"
    return variable if os.environ.get(variable) else None


def setting_name(key: str) -> str:
    """The setting that a key in the file stands for."""
    return key.lower().replace("-", "_").removeprefix("orrin_")


def saved_settings(file: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(decode(file.read_bytes()))
    except FileNotFoundError:
        return {}
    except (OSError, InputError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"cannot read {file}: {error}") from None
    named = {setting_name(key): value for key, value in table.items()}
    for name in sorted(named.keys() - Settings.model_fields.keys()):
        hints = [f"; did you mean {m}?" for m in get_close_matches(name, Settings.model_fields, 1)]
        raise InputError(f"unknown setting {name} in {file}{''.join(hints)}")
    return named
