"""Why a file gives no series."""

from orrin.base.errors import InputError


class NotASeriesError(InputError):
    """It holds no numbers over time, which for a watched file is no trouble."""


class AmbiguityError(InputError):
    """It can be read two ways. `choice` names the options of `orrin replay` that settle it."""

    def __init__(self, message: str, *, choice: str) -> None:
        super().__init__(message)
        self.choice = choice
