"""Keys come from the environment or the OS keychain, and are kept nowhere else."""

import os
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from orrin.base.errors import InputError
from orrin.llm.endpoints import Endpoint

if TYPE_CHECKING:
    from keyring.backend import KeyringBackend

_SERVICE = "orrin"
_A_KEY = re.compile(r"[!-~]{1,4000}")


@dataclass(frozen=True, slots=True)
class Key:
    secret: str = field(repr=False)
    source: str


def find(endpoint: Endpoint) -> Key | None:
    """The keychain may ask the user to unlock it, so this is never called in a cycle."""
    variable = endpoint.profile.key_variable
    if secret := os.environ.get(variable, "").strip():
        return Key(secret, variable)
    from keyring.errors import KeyringError

    with suppress(KeyringError):
        if (keychain := _keychain()) and (kept := keychain.get_password(_SERVICE, _name(endpoint))):
            return Key(kept, "the keychain")
    return None


def keep(endpoint: Endpoint, secret: str) -> None:
    from keyring.errors import KeyringError

    if not is_well_formed(secret := secret.strip().strip("\"'")):
        raise InputError("that is not a key; paste it alone, with no spaces")
    instead = f"set {endpoint.profile.key_variable} where Orrin starts"
    if (keychain := _keychain()) is None:
        raise InputError(f"there is no keychain here, so the key was not kept; {instead}")
    try:
        keychain.set_password(_SERVICE, _name(endpoint), secret)
    except KeyringError:
        raise InputError(f"the keychain would not take the key; unlock it, or {instead}") from None


def drop(endpoint: Endpoint) -> None:
    from keyring.errors import KeyringError

    with suppress(KeyringError):
        if (keychain := _keychain()) and keychain.get_password(_SERVICE, _name(endpoint)):
            keychain.delete_password(_SERVICE, _name(endpoint))
            return
    raise InputError(f"the keychain holds no key for {endpoint.address}, or is locked")


def has_keychain() -> bool:
    return _keychain() is not None


def is_well_formed(secret: str) -> bool:
    return bool(_A_KEY.fullmatch(secret))


def _name(endpoint: Endpoint) -> str:
    """A key belongs to the address that it was pasted for."""
    return f"{endpoint.provider} {endpoint.address}"


def _keychain() -> "KeyringBackend | None":
    """Backends with a priority under 1 keep secrets in plain files, or not at all."""
    import keyring

    chosen = keyring.get_keyring()
    backends: list[KeyringBackend] = getattr(chosen, "backends", [chosen])
    return next((backend for backend in backends if backend.priority >= 1), None)
