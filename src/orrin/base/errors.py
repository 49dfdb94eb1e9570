"""Errors meant for the user: each message is one line that says what to do."""


class OrrinError(Exception):
    """Base of every error that Orrin raises on purpose."""

    exit_status = 1


class InputError(OrrinError, ValueError):
    """A message, path or setting that Orrin cannot accept."""


class UnclearError(InputError):
    """A request could mean several things, or none. The message is the question to ask."""


class NotFoundError(OrrinError, LookupError):
    """No record has that id."""


class SkillError(OrrinError):
    """A skill was refused, failed its checks, or failed when it ran."""


class HomeInUseError(OrrinError):
    """Another process has this home open."""


class StoreError(OrrinError):
    """The database cannot be opened, read or written."""


class DiskFullError(StoreError):
    """There is no room for a write, and nothing of it was kept."""


class DamagedError(StoreError):
    """The database is corrupt or gone. Starting again will not help."""

    exit_status = 65  # EX_DATAERR
