"""The only code that writes skills to disk. It can name nothing outside its two folders."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from orrin.base.errors import SkillError
from orrin.base.text.display import printable, shorten
from orrin.base.text.paths import open_regular

ASKED_FOR, SELF_STARTED = FOLDERS = ("skills", "custom_cognition")
LARGEST_FILE = 1 << 20

_NAME = r"[^\W_][\w-]{0,49}"
_FILE = re.compile(rf"({'|'.join(FOLDERS)})/({_NAME}\.v\d+\.py)")


def check_name(name: str) -> None:
    if not (isinstance(name, str) and re.fullmatch(_NAME, name)):
        raise SkillError(
            f"“{printable(shorten(str(name), 60))}” cannot name a skill:"
            " use up to 50 letters, digits, hyphens and underscores"
        )


def file_for(name: str, version: int, *, is_own: bool) -> str:
    return f"{SELF_STARTED if is_own else ASKED_FOR}/{name}.v{version}.py"


class Writer:
    """A folder that is a link is refused. A file that is one is replaced, never written through."""

    def __init__(self, home: Path) -> None:
        self._home = home

    def write(self, file: str, source: str) -> None:
        with self._opened(file) as (folder, name):
            draft = f".{name}.new"
            with suppress(FileNotFoundError):
                os.unlink(draft, dir_fd=folder)
            flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
            with open(os.open(draft, flags, 0o600, dir_fd=folder), "wb") as stream:
                stream.write(source.encode())
                stream.flush()
                os.fsync(stream.fileno())
            os.replace(draft, name, src_dir_fd=folder, dst_dir_fd=folder)
            os.fsync(folder)

    def delete(self, file: str) -> None:
        with self._opened(file) as (folder, name), suppress(FileNotFoundError):
            os.unlink(name, dir_fd=folder)

    def read(self, file: str) -> bytes | None:
        """None if no regular file is there."""
        try:
            with open_regular(os.path.join(self._home, file)) as stream:
                return stream.read(LARGEST_FILE)
        except OSError:
            return None

    @contextmanager
    def _opened(self, file: str) -> Iterator[tuple[int, str]]:
        """Work goes through the open folder, so swapping it for a link meanwhile does nothing."""
        if not (parts := _FILE.fullmatch(file)):
            raise SkillError(f"{printable(file)} is not a place for a skill")
        path = self._home / parts[1]
        try:
            with suppress(FileExistsError):
                path.mkdir(mode=0o700)
            folder = os.open(path, os.O_RDONLY | os.O_DIRECTORY | os.O_NOFOLLOW)
            try:
                yield folder, parts[2]
            finally:
                os.close(folder)
        except OSError as error:
            reason = "it is a link" if path.is_symlink() else error.strerror
            raise SkillError(f"cannot write in {path}: {reason}") from None
