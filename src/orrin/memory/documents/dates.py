"""The date that a note has in its name."""

import os
import re
from contextlib import suppress
from datetime import date

_DATE = re.compile(r"(?<!\d)((?:19|20)\d\d)([-_.]?)(\d\d)\2(\d\d)(?!\d)")


def date_in_name(path: str) -> date | None:
    """
    >>> date_in_name("/notes/2027-02-28 Sunday.md"), date_in_name("/2027-02-28/20279999.md")
    (datetime.date(2027, 2, 28), None)
    """
    if found := _DATE.search(os.path.basename(path)):
        with suppress(ValueError):
            return date(int(found[1]), int(found[3]), int(found[4]))
    return None
