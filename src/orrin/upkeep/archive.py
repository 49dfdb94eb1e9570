"""A backup: a ZIP file that holds the database, the kept files and a manifest."""

import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from orrin.base import codec
from orrin.base.errors import DiskFullError, InputError, OrrinError, StoreError
from orrin.base.home import Home
from orrin.base.store import snapshot
from orrin.upkeep import files
from orrin.upkeep.types import Backup

FORMAT = 1
MANIFEST = "manifest.json"

_LONGEST_MANIFEST = 16 << 20
_UNREADABLE = (BadZipFile, zlib.error, EOFError, KeyError, ValueError, RuntimeError)


@dataclass(frozen=True, slots=True)
class _Heading:
    """All that a manifest of any format is sure to hold."""

    format: int


@dataclass(frozen=True, slots=True)
class Manifest(_Heading):
    time: datetime
    files: list[str]
    marks: Mapping[str, str] = field(default_factory=dict)
    """Digests by which the next automatic backup can tell what has changed."""


def write(
    home: Home, target: Path, now: datetime, marks: Mapping[str, str] | None = None
) -> Backup:
    """It gets its name only once it has been read back whole."""
    with files.drafting(target) as draft:
        database, packed = draft / files.DATABASE, draft / "backup.zip"
        snapshot.copy(home.database, database)
        with (
            files.creating(packed) as stream,
            ZipFile(stream, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as archive,
        ):
            archive.write(database, files.DATABASE)
            for name, path in files.kept_files(home).items():
                with suppress(FileNotFoundError):  # removed since it was listed
                    archive.write(path, name)
            manifest = Manifest(FORMAT, now, archive.namelist(), marks or {})
            archive.writestr(MANIFEST, codec.dump(manifest))
        verify(packed)
        files.move(packed, target)
    return describe(target)


def describe(path: Path) -> Backup:
    return Backup(str(path), manifest_of(path).time, path.stat().st_size)


def manifest_of(path: Path) -> Manifest:
    with _opened(path) as (_, manifest):
        return manifest


def verify(path: Path) -> None:
    with _opened(path) as (archive, _):
        if name := archive.testzip():
            raise BadZipFile(f"{name} fails its checksum")


def mentions(path: Path, words: str) -> bool:
    """Whether the phrase is anywhere in its bytes, as typed or in either case."""
    spellings = {
        rb"\W{0,4}".join(map(re.escape, (w.encode() for w in re.findall(r"[^\W_]+", each))))
        for each in (words, words.lower(), words.title())
    }
    phrase = re.compile(rb"(?i)(?<![a-z])(?:%b)" % b"|".join(spellings))
    with suppress(OrrinError), _opened(path) as (archive, _):
        for name in archive.namelist():
            with archive.open(name) as member:
                seen = b""
                while piece := member.read(1 << 20):
                    if phrase.search(seen := seen[-4096:] + piece):
                        return True
    return False


def unpack(path: Path, folder: Path) -> None:
    """Each file is checked against its checksum, and can be no longer than it claims."""
    with _opened(path) as (archive, manifest):
        if sum(each.file_size for each in archive.infolist()) > shutil.disk_usage(folder).free:
            raise DiskFullError(f"there is no room to unpack {path}; free some space")
        for name in manifest.files:
            with archive.open(name) as source, files.creating(folder / name) as target:
                shutil.copyfileobj(source, target)


@contextmanager
def _opened(path: Path) -> Iterator[tuple[ZipFile, Manifest]]:
    try:
        with ZipFile(path) as archive:
            with archive.open(MANIFEST) as stream:
                data = stream.read(_LONGEST_MANIFEST)
            if codec.load(_Heading, data).format > FORMAT:
                raise StoreError(f"{path} was written by a newer Orrin; upgrade to restore it")
            manifest = codec.load(Manifest, data)
            names = [each.filename for each in archive.infolist() if not each.is_dir()]
            for name in names:
                if name != MANIFEST and not files.is_kept(name):
                    raise StoreError(f"{path} holds {name}, which has no place in a backup")
            if sorted(names) != sorted({*manifest.files, files.DATABASE, MANIFEST}):
                raise BadZipFile("its files are not those of its manifest")
            yield archive, manifest
    except _UNREADABLE as error:
        raise InputError(f"{path} is damaged, or is not an Orrin backup") from error
    except OSError as error:
        raise InputError(f"cannot use {path}: {error.strerror or error}") from None
