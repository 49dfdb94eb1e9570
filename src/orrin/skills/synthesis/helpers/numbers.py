"""Reading, changing and writing numbers, as decimals, so that 2.675 rounds to 2.68."""

import re
from decimal import (
    ROUND_CEILING,
    ROUND_DOWN,
    ROUND_FLOOR,
    ROUND_HALF_EVEN,
    ROUND_HALF_UP,
    ROUND_UP,
    Decimal,
)

ROUNDINGS = {
    "nearest": ROUND_HALF_UP,
    "down": ROUND_FLOOR,
    "up": ROUND_CEILING,
    "towards zero": ROUND_DOWN,
    "away from zero": ROUND_UP,
    "half to even": ROUND_HALF_EVEN,
}


def read_number(text: str, point: str = ".") -> Decimal | None:
    """The first number in the text, with or without separators of thousands."""
    if point == ",":
        text = re.sub(r"(?<=[0-9])[. ](?=[0-9]{3})", "", text).replace(",", ".")
    text = re.sub(r"(?<=[0-9]),(?=[0-9]{3}(?![0-9]))", "", text)
    text = re.sub("[$€£¥]", "", text)
    found = re.search(
        r"(?:(?<!\w)-)?(?:[0-9]+(?:\.[0-9]+)?|(?<![\w.])\.[0-9]+)(?:[eE][-+]?[0-9]{1,2}\b)?", text
    )
    # Decimals keep 28 digits, and a longer number would come out changed.
    return Decimal(found.group(0)) if found and len(found.group(0)) <= 28 else None


def read_short(text: str) -> Decimal | None:
    """A number such as 1.2K or 3 million."""
    unit = re.search(r"[0-9] ?(k|m|b|t|thousand)(?:n|r?illion)?\b", text.lower())
    powers = {"k": 3, "thousand": 3, "m": 6, "b": 9, "t": 12}
    return multiply(read_number(text), f"1e{powers[unit.group(1)] if unit else 0}")


def read_sixties(text: str) -> Decimal | None:
    """A length of time such as 1:02:30 or 1h 20m, in its smallest unit."""
    total = None
    for each in re.findall(r"[0-9]+(?:\.[0-9]+)?", text):
        total = Decimal(each) + (total or 0) * 60
    return total


def read_sum(text: str) -> Decimal | None:
    total = None
    for each in re.findall(r"(?:(?<!\w)-)?[0-9]+(?:\.[0-9]+)?", text):
        total = Decimal(each) + (total or 0)
    return total


def round_to(
    number: Decimal | None, step: str, way: str = "nearest", offset: str = "0"
) -> Decimal | None:
    """To `offset` plus a multiple of `step`."""
    if number is None:
        return None
    steps = ((number - Decimal(offset)) / Decimal(step)).to_integral_value(ROUNDINGS[way])
    return steps * Decimal(step) + Decimal(offset)


def significant(number: Decimal | None, digits: int) -> Decimal | None:
    return None if number is None else round_to(number, f"1e{number.adjusted() + 1 - digits}")


def add(number: Decimal | None, amount: Decimal | str | None) -> Decimal | None:
    return None if number is None or amount is None else number + Decimal(amount)


def subtract(number: Decimal | None, amount: Decimal | str | None) -> Decimal | None:
    return None if number is None or amount is None else number - Decimal(amount)


def multiply(number: Decimal | None, factor: Decimal | str | None) -> Decimal | None:
    return None if number is None or factor is None else number * Decimal(factor)


def divide(number: Decimal | None, divisor: Decimal | str | None) -> Decimal | None:
    return None if number is None or not divisor else number / Decimal(divisor)


def quotient(number: Decimal | None, divisor: str) -> Decimal | None:
    return round_to(divide(number, divisor), "1", "down")


def remainder(number: Decimal | None, divisor: str) -> Decimal | None:
    return subtract(number, round_to(number, divisor, "down"))


def magnitude(number: Decimal | None) -> Decimal | None:
    return None if number is None else abs(number)


def write_number(
    number: Decimal | None,
    places: int | None = None,
    keep_zeros: int = 0,
    width: int = 1,
    thousands: str = "",
    point: str = ".",
    plus: str = "",
) -> str:
    """Round to `places`, if given. Zeros fill `width` digits, and `keep_zeros` decimals."""
    if places is not None:
        number = round_to(number, f"1e-{places}")
    if number is None:
        return ""
    whole, _, decimals = f"{abs(number):,f}".partition(".")
    decimals = decimals.rstrip("0").ljust(keep_zeros, "0")
    whole = whole.replace(",", thousands).lstrip("0").zfill(width if decimals else max(width, 1))
    return ("-" if number < 0 else plus) + whole + (point + decimals if decimals else "")


def write_scientific(number: Decimal | None, places: int, letter: str, width: int) -> str:
    rounded = significant(number, places + 1)
    if rounded is None:
        return ""
    power = rounded.adjusted() if rounded else 0
    digits = write_number(rounded.scaleb(-power), places, places)
    return digits + letter + ("-" if power < 0 else "+") + str(abs(power)).zfill(width)


def write_short(number: Decimal | None, places: int, keep_zeros: int, units: str) -> str:
    """In thousands, millions and so on, each marked by its letter in `units`."""
    unit = ""
    for letter in units:
        if number is not None and abs(number) >= 1000:
            number, unit = number / 1000, letter
    return write_number(number, places, keep_zeros) + unit


def write_in_base(number: Decimal | None, code: str) -> str:
    return "" if number is None else format(int(number), code)


def ordinal(digits: str) -> str:
    if digits[-2:-1] == "1":
        return digits + "th"
    return digits and digits + {"1": "st", "2": "nd", "3": "rd"}.get(digits[-1], "th")


def ordinal_word(digits: str) -> str:
    words = {"1": "first", "2": "second", "3": "third", "4": "fourth", "5": "fifth"}
    return words.get(digits, "")


def below(number: Decimal | None, limit: Decimal | str | None) -> bool:
    return number is not None and limit is not None and number < Decimal(limit)


def is_one(number: Decimal | None) -> bool:
    return number == 1
