"""Numbers as they are written in cells."""

import re
import unicodedata
from collections.abc import Iterable

from orrin.senses.tables.errors import AmbiguityError

LARGEST = 1e100

_NUMBER = re.compile(
    r"""(?x) '? (?P<open>\()? (?P<sign>[-+\u2212]?) [$€£¥₹\ufffd]? \s* (?P<late_sign>-?)
    (?P<digits> \d{1,3} (?:[.,'\u2019\s\ufffd]\d{2,3})* [.,'\u2019\s\ufffd]\d{3} (?:[.,]\d+)?
        | \d+ (?:[.,]\d*)? | [.,]\d+ )
    (?P<exponent>[eE][-+]?\d{1,3})? \s* [%$€£¥₹°\ufffd]? (?P<unit>[a-zA-Z\u03bc/]{0,5})
    (?(open)\)) (?P<trailing_sign>-?)"""
)
_PLAIN = re.compile(r"-?\d{1,20}(?:\.\d+)?")
_EITHER_WAY = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_ADDRESS = re.compile(r"\d+(?:\.\d+){3}")
_LONGEST = 64
_SCALES: tuple[dict[str, float], ...] = (
    {"ns": 1e-9, "us": 1e-6, "\u03bcs": 1e-6, "ms": 1e-3, "s": 1, "sec": 1, "min": 60, "h": 3600},
    {"B": 1, "bytes": 1, "kB": 1e3, "KB": 1e3, "MB": 1e6, "GB": 1e9, "TB": 1e12}
    | {"KiB": 2**10, "MiB": 2**20, "GiB": 2**30, "TiB": 2**40},
    {"K": 2**10, "M": 2**20, "G": 2**30, "T": 2**40},  # as du and df write them
)


def read_number(cell: str, mark: str) -> tuple[float, str] | None:
    """The value and its unit. The decimal `mark` settles what the cell itself leaves open.

    >>> [read_number(cell, ",")[0] for cell in ("1.234", "1,234", "1.5", "1 234,5", "(3)", "7 %")]
    [1234.0, 1.234, 1.5, 1234.5, -3.0, 7.0]
    >>> read_number("12 ms", "."), read_number("n/a", "."), read_number("nan", ".")
    ((12.0, 'ms'), None, None)
    """
    if mark == "." and _PLAIN.fullmatch(cell):
        return float(cell), ""
    if not (match := _match(cell)):
        return None
    mark = _mark_shown(match) or mark
    digits = "".join(c for c in match["digits"] if c.isdigit() or c == mark).replace(",", ".")
    value = float(digits + (match["exponent"] or ""))
    signs = match["sign"] + match["late_sign"] + match["trailing_sign"]
    negative = match["open"] or signs.strip("+")
    return (-value if negative else value, match["unit"]) if value < LARGEST else None


def factor(unit: str, to: str) -> float | None:
    """What turns a value in `unit` into one in `to`, if they measure the same thing.

    >>> factor("s", "ms"), factor("", "ms"), factor("MB", "ms")
    (1000.0, 1.0, None)
    """
    if unit in ("", to):
        return 1.0
    return next((scale[unit] / scale[to] for scale in _SCALES if {unit, to} <= scale.keys()), None)


def decimal_mark(cells: Iterable[tuple[int, str]], delimiter: str) -> str:
    """From cells with their line numbers. Raises if a value could be read two ways."""
    shown = {".": 0, ",": 0}
    unsure: tuple[int, str] | None = None
    for line, cell in cells:
        if match := _match(cell):
            if mark := _mark_shown(match):
                shown[mark] += 1
            elif _EITHER_WAY.fullmatch(match["digits"]):
                unsure = unsure or (line, cell)
    if any(shown.values()):
        return max(shown, key=shown.__getitem__)
    usual = "," if delimiter == ";" else "."
    if unsure and delimiter != "," and usual not in unsure[1]:
        raise AmbiguityError(
            f"{unsure[1].strip()} on line {unsure[0]} may have decimals or thousands",
            choice="--decimal point or --decimal comma",
        )
    return usual


def _match(cell: str) -> re.Match[str] | None:
    cell = unicodedata.normalize("NFKC", cell).strip()
    return None if len(cell) > _LONGEST or _ADDRESS.fullmatch(cell) else _NUMBER.fullmatch(cell)


def _mark_shown(match: re.Match[str]) -> str:
    digits = match["digits"]
    marks = [c for c in digits if c in ".,"]
    if not marks or (_EITHER_WAY.fullmatch(digits) and not match["exponent"]):
        return ""
    return ".,".replace(marks[-1], "") if marks.count(marks[-1]) > 1 else marks[-1]
