"""Whether the examples settle the output of a row that has another shape than theirs."""

import re

NOTATIONS = {
    "in brackets": r"\([^\w\s)]?\s*[0-9][0-9.,]*\s*\)",
    "with spaced thousands": "(?<![0-9.,])[0-9]{1,3}[ '\u00a0\u202f\u2019][0-9]{3}(?![0-9])",
    "with a decimal comma": r"[0-9],(?:[0-9]{1,2}|[0-9]{4,})(?![0-9]|,[0-9]{3})",
    "with dotted thousands": r"[0-9]\.[0-9]{3}[.,][0-9]",
    "with an unusual minus": "[0-9]-(?![0-9A-Za-z])|[\u2212\u2013][0-9]|^- +[0-9]",
    "in thousands or millions": r"[0-9] ?(?:[kKM]|bn|thousand|million|billion)\b",
    "as a fraction or a range": "[0-9] ?[-/] ?[0-9]|[\u00bc\u00bd\u00be]",
}
DAY_AND_MONTH = r"(?<![0-9/-])([0-9]{1,2})[-/]([0-9]{1,2})[-/][0-9]{2,4}(?![0-9])"
ONE_NUMBER = "[0-9]+(?:[.,][0-9]+|[ '\u00a0\u202f\u2019][0-9]{3}(?![0-9]))*(?:[eE][-+]?[0-9]+)?"


def refuse(reason: str) -> None:
    raise ValueError(f"this row is unlike the examples: {reason}; add it to them, with its output")


def shape(text: str) -> str:
    return re.sub(r"\d+", "0", re.sub(r"[^\W\d_]+", "a", text))


def form(text: str, counts_digits: bool) -> str:
    """Like `shape`, but several words are one, and so is a number with a sign or decimals."""
    if counts_digits:
        return re.sub(r"\d", "0", re.sub(r"[^\W\d_]+", "a", text))
    text = re.sub(r"(?:(?<!\w)-)?\d+(?:[.,]\d+)*", "0", text)
    return re.sub(r"[^\W\d_]+(?:[ '-][^\W\d_]+)*", "a", text)


def notations(text: str) -> list[str]:
    return [name for name, pattern in NOTATIONS.items() if re.search(pattern, text)]


def unit(text: str) -> str:
    """What stands after a text's only number, in the singular."""
    found = re.fullmatch(r"[^0-9]*[0-9][0-9.,]* ?([A-Za-z]+|%)?[^0-9]*", text)
    word = (found.group(1) or "").lower() if found else ""
    return word[:-1] if len(word) > 2 and word.endswith("s") else word


def check_number(text: str, shown: tuple[str, ...], shared_unit: str | None) -> None:
    new = [name for name in notations(text) if name not in shown]
    if shared_unit is not None and unit(text) not in ("", shared_unit):
        new.append("in another unit")
    if new:
        refuse(f"it has a number {new[0]}")


def check_one_number(text: str) -> None:
    if len(re.findall(ONE_NUMBER, text)) > 1:
        refuse("it has more than one number")


def label(text: str) -> str:
    """The word before a text's first number."""
    found = re.match(r"([^0-9]*)[0-9]", text)
    words = re.findall(r"[^\W\d_]+", found.group(1)) if found else []
    return words[-1].lower() if words else ""


def check_label(text: str, shown: tuple[str, ...]) -> None:
    """For examples that share a unit. Without it, a number may measure something else."""
    if not unit(text) and label(text) not in ("", *shown):
        refuse(f"its number has no unit, and follows {label(text)[:80]!r}")


def time_units(text: str) -> str:
    """A letter for the unit of each number, so "hm" for 1 hr 5 min. One with none gets "-"."""
    words = re.findall(r"[0-9]+(?:\.[0-9]+)? ?([a-z]*)", text.lower())
    return "".join(["?" if re.match("ms|mil|mo", word) else word[:1] or "-" for word in words])


def check_duration(text: str, shown: tuple[str, ...]) -> None:
    """Each unit must be sixty of the next, down to the one that the examples ended with."""
    units = time_units(text)
    for each in shown:
        longest = {"m": "hm", "s": "hms", "-": "---"}.get(each[-1:], "")
        if each.endswith(units) or longest.endswith(units):
            return
    refuse("it has other units of time")


def check_apart(text: str, *parts: str) -> None:
    for at, one in enumerate(parts):
        for other in parts[:at]:
            if one and other and not (precedes(text, one, other) or precedes(text, other, one)):
                refuse(f"{min(one, other, key=len)[:80]!r} would stand for two of their parts")


def precedes(text: str, first: str, second: str) -> bool:
    return second in text.partition(first)[2]


def check_brackets(text: str, part: str) -> None:
    for opening, closing in ("()", "[]", "{}", "<>"):
        is_paired = text.count(opening) == text.count(closing)
        if is_paired and part.count(opening) != part.count(closing):
            refuse(f"{part[:80]!r} has half of a pair of brackets")
    if part.count('"') % 2 > text.count('"') % 2:
        refuse(f"{part[:80]!r} has half of a pair of quotes")


def check_dotted(part: str) -> None:
    """For the likes of a domain or a file's name, which end at a space or a comma."""
    if re.search(r"[,;]|\.$|\.\w+\s", part):
        refuse(f"{part[:80]!r} runs on past where theirs ended")


def check_date(text: str) -> None:
    for first, second in re.findall(DAY_AND_MONTH, text):
        if int(first) != int(second) and max(int(first), int(second)) <= 12:
            refuse("they do not show whether its day or its month is first")


def check_rivals(
    outputs: list[tuple[float, str]], forms: tuple[str, ...], counts_digits: bool
) -> None:
    """Each rule that fits the examples votes by its weight. The first is the chosen one."""
    votes: dict[str, float] = {}
    for weight, output in outputs:
        if output:
            trust = 1 if form(output, counts_digits) in forms else 0.1
            votes[output] = votes.get(output, 0) + weight * trust
    chosen = outputs[0][1]
    for output, vote in votes.items():
        if output != chosen and vote >= 0.75 * votes[chosen]:
            refuse(f"it could give {chosen[:80]!r} or {output[:80]!r}")
