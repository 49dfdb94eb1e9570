"""Settings: defaults, then `config.toml` in the home, then `ORRIN_*` variables."""

import os
import tomllib
from datetime import tzinfo
from difflib import get_close_matches
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from pydantic import Field, ValidationError
from pydantic_settings import BaseSettings, EnvSettingsSource, SettingsConfigDict
from tzlocal import get_localzone

from orrin.errors import InputError
from orrin.text.decoding import decode


class Settings(BaseSettings):
    model_config = SettingsConfigDict(
        env_prefix="ORRIN_", env_ignore_empty=True, frozen=True, extra="forbid"
    )

    cycle_sleep: float = Field(
        default=1, gt=0, le=3600, description="Seconds between cycles while something is going on."
    )
    idle_sleep: float = Field(
        default=30, gt=0, le=3600, description="Seconds between cycles when all is quiet."
    )
    max_silent_cycles: int = Field(
        default=120, ge=1, description="Deliberate at least once in this many cycles."
    )
    ignition_gate: bool = Field(default=True, description="Off: every cycle deliberates.")
    workspace_prior: bool = Field(
        default=True, description="The workspace's winner is a prior on the choice of function."
    )
    conflict_recruit: bool = Field(
        default=True, description="Near-tied, incompatible candidates recruit the inner loop."
    )
    workspace_writeback: bool = Field(
        default=True, description="The winner nudges control signals and primes its theme."
    )
    stuck_after: float = Field(
        default=120, ge=1, description="Seconds in one step before a worker counts as stuck."
    )
    embeddings: bool = Field(default=True, description="Off: recall goes by keywords alone.")
    embedding_model: str = Field(
        default="Xenova/all-MiniLM-L6-v2",
        min_length=1,
        description="A sentence encoder in ONNX form: a repository on huggingface.co, or a folder.",
    )
    longest_read: float = Field(
        default=60, gt=0, le=3600, description="Seconds that reading one document may take."
    )
    port: int = Field(
        default=7717, ge=0, le=65535, description="Loopback port of the page and API; 0 for any."
    )
    time_zone: ZoneInfo | None = Field(
        default=None, description="Your time zone, such as `Europe/Berlin`. Unset: the system's."
    )

    @property
    def zone(self) -> tzinfo:
        return self.time_zone or get_localzone()


def load_settings(file: Path) -> Settings:
    """Read the settings, or raise one line that names the bad one and where it was set."""
    try:
        return Settings(**(_read(file) | EnvSettingsSource(Settings)()))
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


def _read(file: Path) -> dict[str, Any]:
    try:
        data = file.read_bytes()
        # Detection would keep chardet's models in memory for as long as the daemon runs.
        table = tomllib.loads(data.decode() if data.isascii() else decode(data))
    except FileNotFoundError:
        return {}
    except (OSError, InputError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"cannot read {file}: {error}") from None
    named = {setting_name(key): value for key, value in table.items()}
    for name in sorted(named.keys() - Settings.model_fields.keys()):
        hints = [f"; did you mean {m}?" for m in get_close_matches(name, Settings.model_fields, 1)]
        raise InputError(f"unknown setting {name} in {file}{''.join(hints)}")
    return named
