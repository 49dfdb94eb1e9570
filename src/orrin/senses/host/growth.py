"""Which folder is filling a disk. Only names, sizes and times are looked at."""

import os
import time
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from contextlib import suppress

from orrin.base.text.display import duration
from orrin.senses.files.rules import holds_secrets

SEARCH_FOR = 5.0
SECOND_LOOK_AFTER = 1.0
_USUAL_SUSPECTS = ("/var/log", "/tmp", "~", "/var")
_LARGEST = 100
_TELLING_SHARE = 0.25


def growing_folder(mount: str, lost: float, span: float) -> str:
    """In words, where much of the `lost` bytes of the last `span` seconds went; or nothing.

    A file that was changed may have been large all along, so one seen to grow is preferred.
    """
    recent = Counter(dict(_changed_files(mount, since=time.time() - span)))
    suspects = [path for path, _ in recent.most_common(_LARGEST)]
    before = [_size_on_disk(path) for path in suspects]
    time.sleep(SECOND_LOOK_AFTER if suspects else 0)
    grown = (
        (path, _size_on_disk(path) - size) for path, size in zip(suspects, before, strict=True)
    )
    folder, gain = _top_folder(grown)
    if gain > _TELLING_SHARE * lost / span * SECOND_LOOK_AFTER:
        return f"{folder} is growing by {in_bytes(gain / SECOND_LOOK_AFTER)} a second"
    folder, size = _top_folder(recent.items())
    if size > _TELLING_SHARE * lost:
        return f"{folder} holds {in_bytes(size)} in files written in the last {duration(span)}"
    return ""


def in_bytes(number: float) -> str:
    """
    >>> in_bytes(1536), in_bytes(5 << 30)
    ('1.5 KiB', '5.0 GiB')
    """
    power = next((power for power in (4, 3, 2) if number >= 1024**power), 1)
    return f"{number / 1024**power:,.1f} {' KMGT'[power]}iB"


def _changed_files(mount: str, since: float) -> Iterator[tuple[str, int]]:
    """The likeliest places first, as there may not be time for the whole disk."""
    deadline, device = time.monotonic() + SEARCH_FOR, os.stat(mount).st_dev
    inside = os.path.join(mount, "")
    starts = [p for p in map(os.path.expanduser, _USUAL_SUSPECTS) if p.startswith(inside)]
    seen = set()
    for start in (*starts, mount):
        pending = deque([start])
        while pending and time.monotonic() < deadline:
            if (folder := pending.popleft()) in seen or holds_secrets(folder):
                continue
            seen.add(folder)
            for entry, status in _entries(folder, deadline):
                if status.st_dev == device and entry.is_dir(follow_symlinks=False):
                    pending.append(entry.path)
                elif status.st_dev == device and max(status.st_mtime, status.st_ctime) >= since:
                    yield entry.path, _used(status)


def _entries(folder: str, deadline: float) -> Iterator[tuple[os.DirEntry[str], os.stat_result]]:
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            if time.monotonic() > deadline:
                return
            with suppress(OSError):
                yield entry, entry.stat(follow_symlinks=False)


def _top_folder(sizes: Iterable[tuple[str, int]]) -> tuple[str, int]:
    """The deepest folder that has more than half of the total under it."""
    under: Counter[str] = Counter()
    direct: Counter[str] = Counter()
    for path, size in sizes:
        direct[os.path.dirname(path)] += max(size, 0)
    for folder, size in direct.items():
        under[folder] += size
        while folder != (parent := os.path.dirname(folder)):
            under[folder := parent] += size
    heavy = [pair for pair in under.items() if 2 * pair[1] > direct.total()]
    return max(heavy, key=lambda pair: len(pair[0]), default=("", 0))


def _size_on_disk(path: str) -> int:
    with suppress(OSError):
        return _used(os.lstat(path))
    return 0


def _used(status: os.stat_result) -> int:
    """A sparse file takes up less than its size."""
    return min(status.st_size, 512 * getattr(status, "st_blocks", status.st_size))
