"""A table's lines, from the start."""

import gzip
import io
import os
import zlib
from collections.abc import Iterator
from dataclasses import dataclass

from orrin.base.errors import InputError
from orrin.base.text.decoding import encoding_of
from orrin.base.text.paths import open_regular
from orrin.senses.tables.errors import NotASeriesError

LONGEST_LINE = 256 << 10
_HEAD = 64 << 10


@dataclass
class TableFile:
    path: str
    share_read: float = 0.0

    def lines(self) -> Iterator[str]:
        try:
            with open_regular(self.path) as file:
                size = os.fstat(file.fileno()).st_size
                data = gzip.GzipFile(fileobj=file) if self.path.lower().endswith(".gz") else file
                encoding = encoding_of(data.read(_HEAD))
                data.seek(0)
                text = io.TextIOWrapper(data, encoding, errors="replace")
                while line := text.readline(LONGEST_LINE):
                    if len(line) == LONGEST_LINE:
                        raise NotASeriesError(f"it has a line of over {LONGEST_LINE >> 10} KiB")
                    self.share_read = file.tell() / max(size, 1)
                    yield line
        except InputError as error:
            raise NotASeriesError(str(error)) from None
        except (OSError, EOFError, zlib.error) as error:
            raise InputError(getattr(error, "strerror", None) or str(error)) from None
