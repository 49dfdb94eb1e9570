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
        raise ValueError(
            f"this row is unlike the examples: it has a number {new[0]}; "
            "add it to them, with its output"
        )


def check_date(text: str) -> None:
    for first, second in re.findall(DAY_AND_MONTH, text):
        if int(first) != int(second) and max(int(first), int(second)) <= 12:
            raise ValueError(
                "this row is unlike the examples: they do not show whether its day or its month "
                "is first; add it to them, with its output"
            )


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
            raise ValueError(
                f"this row is unlike the examples: it could give {chosen[:80]!r} or "
                f"{output[:80]!r}; add it to them, with its output"
            )
