"""Changes settings in the text of `config.toml`, and leaves the rest as the user wrote it."""

from collections.abc import Mapping
from pathlib import Path

from orrin.base.settings import load_settings, setting_name
from orrin.base.text.decoding import decode


def edited(file: Path, changes: Mapping[str, object]) -> str:
    """The file's text with these settings changed. None unsets one."""
    import tomlkit  # only needed here, and the daemon's start is timed

    load_settings(file)
    document = tomlkit.parse(decode(file.read_bytes()) if file.exists() else "")
    for name, value in changes.items():
        key = next((key for key in document if setting_name(key) == name), name)
        if value is None:
            document.pop(key, None)
        else:
            document[key] = value
    return tomlkit.dumps(document)
