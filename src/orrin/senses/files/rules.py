"""Which files are watched, and as what."""

import os
import re
from enum import StrEnum


class Role(StrEnum):
    DOCUMENT = "document"
    LOG = "log"
    TABLE = "table"


LARGE_TABLE = 64 << 10
"""Bytes from which a table is taken to be written by a program, row after row."""


_SECRET = re.compile(
    r"""(?ix) \.env(?:rc|[.-].*)? | .*\.(?:env|pem|key|p8|p12|pfx|ppk|jks|keystore|kdbx|gpg|tfvars)
    | id_(?:rsa|dsa|ecdsa|ed25519).* | ssh_host_.*_key | .*\.tfstate | g?shadow-?
    | \.(?:netrc|pgpass|npmrc|pypirc|htpasswd|git-credentials)
    | (?:credentials|secrets?|client_secret.*)(?:\.(?:json|ya?ml|toml|ini|csv|txt))?
    | passwords?\.(?:txt|csv|json|md)"""
)
_COPY = re.compile(r"(?i)(?<=.)(?:\.(?:bak|backup|old|orig|save|local|\d+))+$")
_SECRET_FOLDERS = frozenset({".ssh", ".gnupg", ".aws", ".password-store", "secrets"})
_SCRATCH = re.compile(
    r"(?i)\..*|.*~|~\$.*|#.*#|4913|.*\.(?:sw[a-p]|te?mp|part|crdownload)|.*___jb_.*|.*\.tmp\.[\d.]+"
)
_GENERATED_FOLDERS = frozenset({"node_modules", "__pycache__", "site-packages", "lost+found"})
_ENVIRONMENT_MARKERS = frozenset({"pyvenv.cfg", "conda-meta"})

_LOG_NAME = r"(?:.*[._]log|.*\.(?:out|err|jsonl|ndjson)|log\.txt|syslog|messages|std(?:out|err))"
_LOG = re.compile(_LOG_NAME, re.IGNORECASE)
_ROTATED_LOG = re.compile(
    rf"{_LOG_NAME}(?:[._-](?:\d[\d._-]*|old|bak))?(?:\.(?:gz|bz2|xz|zst|zip))?", re.IGNORECASE
)


def holds_secrets(path: str) -> bool:
    *folders, name = path.split(os.sep)
    return bool(_SECRET.fullmatch(_COPY.sub("", name))) or not _SECRET_FOLDERS.isdisjoint(
        (*folders, name)
    )


def is_skipped_folder(name: str) -> bool:
    return name.startswith(".") or name in _GENERATED_FOLDERS


def is_environment(names: set[str]) -> bool:
    """Whether a folder with these entries is a virtual environment, whatever it is called."""
    return not _ENVIRONMENT_MARKERS.isdisjoint(names)


def is_scratch(name: str) -> bool:
    return bool(_SCRATCH.fullmatch(name))


def is_skipped_file(path: str) -> bool:
    """Secrets, hidden files, editors' scratch files, and logs already read under another name."""
    name = os.path.basename(path)
    rotated = _ROTATED_LOG.fullmatch(name) and not _LOG.fullmatch(name)
    return bool(rotated) or is_scratch(name) or holds_secrets(path)


def role_of(path: str) -> Role:
    """
    >>> [role_of(p).value for p in ("/srv/App.LOG", "/var/log/dmesg", "/notes/reading-log.md")]
    ['log', 'log', 'document']
    """
    folder, name = os.path.split(path)
    in_log_folder = os.path.basename(folder).lower() in ("log", "logs")
    suffix = os.path.splitext(name)[1].lower()
    if suffix in (".csv", ".tsv"):
        return Role.TABLE
    plain = suffix in ("", ".txt")
    return Role.LOG if _ROTATED_LOG.fullmatch(name) or (in_log_folder and plain) else Role.DOCUMENT
