"""Which feed plays a file."""

from pathlib import Path

from orrin.errors import InputError
from orrin.perception.files.rules import Role, holds_secrets, role_of
from orrin.perception.series.errors import AmbiguityError, NotASeriesError
from orrin.perception.series.opening import TableFile
from orrin.perception.series.survey import Known, survey
from orrin.runtime.replay.logs import LogFeed
from orrin.runtime.replay.stage import Feed
from orrin.runtime.replay.tables import TableFeed


def feed_for(path: Path, known: Known) -> Feed:
    """Where its name does not say, a file is a table if it has a header over times and numbers."""
    if path.is_fifo() or path.is_char_device():
        raise InputError("it is read more than once, so save it to a file first")
    real = str(path.resolve())
    if holds_secrets(real):
        raise InputError("Orrin never reads keys or credentials")
    role = role_of(str(path).removesuffix(".gz"))
    if role is not Role.LOG and (path.is_file() or role is Role.TABLE):
        file = TableFile(real)
        try:
            layout = survey(file.lines, known)
        except AmbiguityError as error:
            raise InputError(f"{error}; add {error.choice}") from None
        except NotASeriesError:
            if role is Role.TABLE:
                raise
        else:
            if role is Role.TABLE or layout.has_header:
                return TableFeed(file, layout)
    return LogFeed(path)
