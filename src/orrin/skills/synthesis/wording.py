"""Programs in plain words, and names for their steps."""

import re

from orrin.skills.synthesis.helpers.dates import write_date, write_time
from orrin.skills.synthesis.helpers.numbers import ordinal
from orrin.skills.synthesis.programs import Choice, Node, Piece, Program
from orrin.skills.synthesis.tokens import Token

# For each step, a name for its result and a phrase. Both are filled with its operands, then its
# arguments. An empty name keeps that of the operand.
_WORDS = {
    "find": ("{nth} {1}", "the {nth} {1} in {0}"),
    "part": ("{nth} part", "the {nth} part of {0} split at {1}"),
    "before": ("head", "what precedes the {nth} {1} in {0}"),
    "after": ("tail", "what follows the {nth} {1} in {0}"),
    "past": ("tail", "what follows the {nth} {1}, if any, in {0}"),
    "starting_at": ("tail", "{0} from its {nth} {1} on"),
    "through": ("head", "{0} up to and including its {nth} {1}"),
    "labelled": ("{1} value", "the {2} after {1} in {0}"),
    "measured_in": ("amount", "the {2} before {1} in {0}"),
    "join_all": ("joined", "every {1} in {0}, joined by {2}"),
    "remove": ("cleaned", "{0} without any {1}"),
    "remove_other": ("cleaned", "{0} with {1} taken out"),
    "numbered_word": ("word", "the word of {0} whose place is {1}"),
    "first_so_many": ("head", "as many characters of {0} as {1} says"),
    "all_but_so_many": ("tail", "{0} after as many characters as {1} says"),
    "position": ("place", "the position of the {nth} {1} in {0}"),
    "reverse_parts": ("reversed parts", "the parts of {0} split at {1}, reversed, joined by {2}"),
    "sort_parts": ("sorted parts", "the parts of {0} split at {1}, sorted, joined by {2}"),
    "backwards": ("mirrored", "{0} backwards"),
    "replace": ("replaced", "{0} with {1} replaced by {2}"),
    "replace_words": ("replaced", "{0} with words replaced ({1})"),
    "look_up": ("entry", "the entry for {0} in a table ({1})"),
    "strip": ("trimmed", "{0} trimmed"),
    "lstrip": ("trimmed", "{0} without any leading {1}"),
    "rstrip": ("trimmed", "{0} without any trailing {1}"),
    "lower": ("", "{0} in lower case"),
    "upper": ("", "{0} in capitals"),
    "capitalize": ("", "{0} with one capital"),
    "swapcase": ("", "{0} with its case swapped"),
    "title_case": ("", "{0} in title case"),
    "capitalise_words": ("", "{0} with each word capitalised"),
    "name_case": ("", "{0} capitalised as a name"),
    "read_short": ("value", "the number in {0}, with its thousands or millions"),
    "quotient": ("whole", "the whole part of {0} divided by {1}"),
    "ordinal_word": ("", "{0} as an ordinal word"),
    "midnight_as_24": ("", "{0}, with 24 for midnight"),
    "write_phone": ("phone", "the phone number in {0}, laid out as {1}"),
    "is_one": ("", "{0} is 1"),
    "read_clock": ("time of day", "the time in {0}"),
    "read_in_utc": ("moment", "the date and time in {0}, in UTC"),
    "read_serial_date": ("moment", "{0} read as a spreadsheet's day number"),
    "add_days": ("moved", "{0} moved by as many days as {1} says"),
    "add_months": ("moved", "{0} moved by {1} months"),
    "in_century_from": ("dated", "{0}, in the hundred years from {1}"),
    "completed": ("whole date", "{0}, with 1 for a missing month or day"),
    "pascal_case": ("identifier", "{0} in PascalCase"),
    "camel_case": ("identifier", "{0} in camelCase"),
    "without_accents": ("unaccented", "{0} without accents"),
    "pad_left": ("padded", "{0} padded on the left to {1} with {2}"),
    "pad_right": ("padded", "{0} padded on the right to {1} with {2}"),
    "mask": ("masked", "{0} with each {1} but the last {3} replaced by {2}"),
    "length": ("size", "the length of {0}"),
    "count": ("tally", "the count of each {1} in {0}"),
    "count_parts": ("tally", "the number of parts of {0} split at {1}"),
    "side_by_side": ("together", "the inputs together"),
    "read_number": ("value", "the number in {0}"),
    "read_sixties": ("duration", "the duration in {0}"),
    "read_sum": ("total", "the sum of the numbers in {0}"),
    "significant": ("rounded", "{0} to {1} significant digits"),
    "write_scientific": ("written", "{0} in scientific notation, to {1} places"),
    "write_short": ("written", "{0} shortened with one of the letters {3}"),
    "write_in_base": ("written", "{0} in the base that has the format code {1}"),
    "add": ("total", "{0} plus {1}"),
    "subtract": ("difference", "{0} minus {1}"),
    "multiply": ("product", "{0} times {1}"),
    "divide": ("quotient", "{0} divided by {1}"),
    "remainder": ("rest", "the remainder of {0} divided by {1}"),
    "magnitude": ("unsigned", "{0} without its sign"),
    "ordinal": ("", "{0} as an ordinal"),
    "read_date": ("date", "the date in {0}"),
    "read_time": ("time of day", "the time in {0}"),
    "read_moment": ("moment", "the date and time in {0}"),
    "read_digits": ("moment", "{0} read as {1}"),
    "read_unix_time": ("moment", "{0} read as Unix time"),
    "read_weekday": ("day named", "the day named in {0}"),
    "read_day_of_year": ("date", "{0} read as a year and its day"),
    "read_quarter": ("date", "the start of the quarter in {0}"),
    "fiscal_year": ("year", "the fiscal year, starting in month {1}, of {0}"),
    "decimals_of_second": ("decimals", "{1} decimals of the second of {0}"),
    "has_field": ("", "{0} gives the {1}"),
    "is_weekend": ("", "{0} is at the weekend"),
    "is_before_noon": ("", "{0} is before noon"),
    "includes": ("", "{0} includes {1}"),
    "week_start": ("week", "the {1} on or before {0}"),
    "days_between": ("days", "the days from {0} to {1}"),
    "minutes_between": ("minutes", "the minutes from {0} to {1}"),
    "short_year": ("year", "the two-digit year of {0}"),
    "week_of_month": ("week number", "the week of the month of {0}"),
    "hour_of_twelve": ("hour", "the hour (1 to 12) of {0}"),
    "am_or_pm": ("half of day", "{1} or {2} for {0}"),
    "is_blank": ("", "{0} is blank"),
    "starts_with": ("", "{0} starts with {a}{1}"),
    "ends_with": ("", "{0} ends with {a}{1}"),
    "longer_than": ("", "{0} is longer than {1} characters"),
    "same": ("", "{0} equals {1}"),
    "below": ("", "{0} is below {1}"),
}
_WITH_NOTHING = {
    "join_all": ("joined", "every {1} in {0}"),
    "replace": ("cleaned", "{0} without {1}"),
}
_CALENDAR = {
    "%j": "day of the year",
    "%V": "ISO week",
    "%G": "ISO year",
    "%U": "week counted by Sundays",
    "%W": "week counted by Mondays",
    "%u": "weekday counted from Monday",
    "%w": "weekday counted from Sunday",
}
_UNQUOTED = {
    "round_to",
    "add",
    "multiply",
    "divide",
    "quotient",
    "remainder",
    "below",
    "week_start",
    "has_field",
}


def describe(program: Program, inputs: int) -> str:
    text = _rule(program, inputs)
    return f"{text[0].upper()}{text[1:]}."


def name(node: Node) -> str:
    """Empty if the node is best known by the name of its operand."""
    words = _filled(node, _words(node)[0], [""] * len(node.operands))
    return "_".join(re.findall("[a-z0-9]+", words.lower()))


def _rule(program: Program, inputs: int) -> str:
    if isinstance(program, Choice):
        test = _phrase(program.test, inputs, {})
        then, otherwise = _rule(program.then, inputs), _rule(program.otherwise, inputs)
        return f"if {test}, {then}; otherwise {otherwise}"
    said: dict[str, str] = {}
    parts = [
        _quoted(part) if isinstance(part, str) else _piece(part, inputs, said)
        for part in program.parts
    ]
    return "write " + (", then ".join(parts) or "nothing")


def _piece(piece: Piece, inputs: int, said: dict[str, str]) -> str:
    phrase = _phrase(piece.node, inputs, said)
    affixes = (("after", piece.prefix), ("followed by", piece.suffix))
    around = " and ".join(f"{place} {_quoted(text)}" for place, text in affixes if text)
    return f"{phrase} (if there is any, {around})" if around else phrase


def _phrase(node: Node, inputs: int, said: dict[str, str]) -> str:
    """A date or number is spelt out once, and is "that date" until another is mentioned."""
    if not node.operands:
        return "the input" if inputs == 1 else f"input {node.step.arguments[0] + 1}"
    kind = _kind(node)
    if kind and said.get(kind) == node.key:
        return f"that {kind}"
    operands = [_phrase(operand, inputs, said) for operand in node.operands]
    if kind:
        said[kind] = node.key
    return _filled(node, _words(node)[1], operands)


def _kind(node: Node) -> str:
    value = next((value for value in node.values if value), "")
    if isinstance(value, dict):
        return "time" if "hour" in value else "date"
    return "" if isinstance(value, str | bool) else "number"


def _filled(node: Node, template: str, operands: list[str]) -> str:
    function, arguments = node.step
    bare = function.__name__ in _UNQUOTED
    shown = [str(each) if bare else _shown(each) for each in arguments]
    last = arguments[-1] if arguments else None
    return template.format(
        *operands,
        *shown,
        nth=_nth(last) if isinstance(last, int) else "",
        a="a "
        if arguments and isinstance(arguments[0], Token) and not arguments[0].literal
        else "",
    )


def _words(node: Node) -> tuple[str, str]:
    """Steps whose wording turns on their arguments, or else the table's."""
    match node.step.function.__name__, node.step.arguments:
        case "characters", (start, stop):
            return _slice_words(start, stop)
        case "write_number", (places, kept, width, thousands, point, _):
            style = [
                *(
                    [f"to {'at most ' * (kept < places)}{places} places"]
                    if places is not None
                    else []
                ),
                *([f"padded to {width} digits"] if width > 1 else []),
                *(["with no zero before the point"] if not width else []),
                *(["with {4} between thousands"] if thousands else []),
                *(["with a decimal comma"] if point == "," else []),
            ]
            return "written", f"{{0}} {' and '.join(style)}".strip().replace(
                " 1 places", " 1 place"
            )
        case "read_date" | "read_moment" as step, ("dmy" | "ymd" | "my" as order,):
            first = {"dmy": "day first", "ymd": "year first", "my": "month and year"}[order]
            return _WORDS[step][0], f"{_WORDS[step][1]} ({first})"
        case "round_to", (_, way, *offset):
            how = {"nearest": "to", "half to even": "(halves to even) to"}.get(way, f"{way} to")
            return "rounded", f"{{0}} rounded {how} {'{3} plus ' * len(offset)}a multiple of {{1}}"
        case "write_time" | "write_date" as step, (template,):
            return _style_words(step, template)
        case "first_filled", _:
            cells = ", ".join(f"{{{at}}}" for at in range(len(node.operands)))
            return "chosen", f"the first that is not blank of {cells}"
        case "contains", (_, times):
            return "", "{0} has {a}{1}" + (" at least {2} times" if times > 1 else "")
        case "join_all" | "replace" as step, (_, ""):
            return _WITH_NOTHING[step]
        case step, arguments:
            return _WORDS.get(step) or _date_words(step, arguments)
    raise AssertionError(node)


def _style_words(step: str, template: str) -> tuple[str, str]:
    if step == "write_time":
        name, model = "clock", write_time({"hour": 15, "minute": 4, "second": 5}, template)
    else:
        name, model = "written date", write_date({"year": 2006, "month": 1, "day": 31}, template)
    return name, f'{{0}} in the style of "{model}"'


def _date_words(step: str, arguments: tuple[object, ...]) -> tuple[str, str]:
    match step, arguments:
        case "field", (str(unit), width):
            return unit, f"the {'two-digit ' * (width == 2)}{unit} of {{0}}"
        case "month_name" | "weekday_name", (letters,):
            unit = step.removesuffix("_name")
            return unit, f"the {f'{letters}-letter ' if letters else ''}{unit} name of {{0}}"
        case "part_of_year", (months,):
            unit = "quarter" if months == 3 else "half year"
            return unit, f"the {unit} of {{0}}"
        case "calendar_number", (str(code), _):
            return _CALENDAR[code], f"the {_CALENDAR[code]} of {{0}}"
        case "months_between", (months,):
            unit = "years" if months == 12 else "months"
            return unit, f"the whole {unit} from {{0}} to {{1}}"
        case "since_midnight", (seconds,):
            return (
                "elapsed",
                f"the {'seconds' if seconds == 1 else 'minutes'} since midnight at {{0}}",
            )
        case "round_time", (way, minutes, _, offset):
            size = "{2} minutes" if minutes else "{3} seconds"
            start = ", counted from {4} minutes past midnight" if offset else ""
            return (
                "rounded",
                f"{{0}} rounded {'' if way == 'nearest' else f'{way} '}to {size}{start}",
            )
        case "period_start", (months, int(later)):
            which = ("", "next ", "previous ")[later] + ("month" if months == 1 else "quarter")
            return "start", f"the start of the {which} of {{0}}"
    units = zip(arguments, ("d", "h", "min", "s"), strict=True)
    return "moved", "{0} moved by " + " ".join(f"{size} {unit}" for size, unit in units if size)


def _slice_words(start: int | None, stop: int | None) -> tuple[str, str]:
    bound = start or stop or 0
    end = "first" if bound > 0 else "last"
    amount = "character" if abs(bound) == 1 else f"{abs(bound)} characters"
    if (start is None) == (bound > 0):
        return "initial" if bound == 1 else f"{end} {abs(bound)}", f"the {end} {amount} of {{0}}"
    return "shortened", f"{{0}} without its {end} {amount}"


def _nth(index: int) -> str:
    place = index + 1 if index >= 0 else -index
    word = {1: "first", 2: "second", 3: "third"}.get(place) or ordinal(str(place))
    return word if index >= 0 else "last" if place == 1 else f"{word} last"


def _shown(argument: object) -> str:
    if isinstance(argument, Token):
        return _quoted(argument.literal) if argument.literal else argument.noun
    if isinstance(argument, tuple):
        pairs = [f"{_quoted(old)} to {_quoted(new)}" for old, new in argument[:5]]
        return ", ".join(pairs) + (", and more" if argument[5:] else "")
    return _quoted(argument) if isinstance(argument, str) else str(argument)


def _quoted(text: str) -> str:
    return '"' + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text) + '"'
