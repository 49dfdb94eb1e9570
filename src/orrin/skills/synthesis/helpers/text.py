"""Cutting and rewriting text. An index counts from 0, or from the end if negative."""

import re
import unicodedata


def span(text: str, pattern: str, index: int) -> tuple[int, int] | None:
    spans = [(match.start(), match.end()) for match in re.finditer(pattern, text)]
    return spans[index] if -len(spans) <= index < len(spans) else None


def find(text: str, pattern: str, index: int = 0) -> str:
    found: list[str] = re.findall(pattern, text)
    return found[index].strip() if -len(found) <= index < len(found) else ""


def part(text: str, separator: str, index: int) -> str:
    parts = text.split(separator)
    return parts[index].strip() if -len(parts) <= index < len(parts) else ""


def before(text: str, pattern: str, index: int = 0) -> str:
    """All of the text if there is no such match."""
    found = span(text, pattern, index)
    return (text[: found[0]] if found else text).strip()


def after(text: str, pattern: str, index: int = 0) -> str:
    found = span(text, pattern, index)
    return text[found[1] :].strip() if found else ""


def past(text: str, pattern: str, index: int = 0) -> str:
    """What follows the match, or all of the text if there is none."""
    found = span(text, pattern, index)
    return (text[found[1] :] if found else text).strip()


def starting_at(text: str, pattern: str, index: int = 0) -> str:
    found = span(text, pattern, index)
    return text[found[0] :].strip() if found else ""


def through(text: str, pattern: str, index: int = 0) -> str:
    found = span(text, pattern, index)
    return text[: found[1]].strip() if found else ""


def labelled(text: str, label: str, pattern: str) -> str:
    """The value in the likes of `label 5`, `label=5` and `"label": 5`."""
    return find(text, "(?<![A-Za-z_])" + label + r"""(?![A-Za-z])[\s:="'#(/]*(""" + pattern + ")")


def measured_in(text: str, unit: str, pattern: str) -> str:
    return find(text, "(" + pattern + r")\s*" + unit + "(?![A-Za-z])")


def characters(text: str, start: int | None, stop: int | None) -> str:
    return text[start:stop]


def join_all(text: str, pattern: str, separator: str) -> str:
    return separator.join(re.findall(pattern, text))


def remove(text: str, pattern: str) -> str:
    return " ".join(re.sub(pattern, "", text).split())


def remove_other(text: str, other: str) -> str:
    return " ".join(text.replace(other, "").split())


def numbered_word(text: str, place: str) -> str:
    return find(text, r"\S+", int(place) - 1) if re.fullmatch("[1-9][0-9]{0,5}", place) else ""


def first_so_many(text: str, size: str) -> str:
    return text[: int(size)] if re.fullmatch("[0-9]{1,6}", size) else ""


def all_but_so_many(text: str, size: str) -> str:
    return text[int(size) :] if re.fullmatch("[0-9]{1,6}", size) else ""


def position(text: str, pattern: str, index: int = 0) -> str:
    """Counted from 1."""
    found = span(text, pattern, index)
    return str(found[0] + 1) if found else ""


def reverse_parts(text: str, separator: str, joiner: str) -> str:
    return joiner.join([each.strip() for each in text.split(separator)][::-1])


def sort_parts(text: str, separator: str, joiner: str) -> str:
    return joiner.join(sorted([each.strip() for each in text.split(separator)]))


def backwards(text: str) -> str:
    return text[::-1]


def replace_words(text: str, replacements: tuple[tuple[str, str], ...]) -> str:
    table = dict(replacements)
    words = re.findall(r"[^\W_]+|[\W_]", text)
    return " ".join("".join([table.get(word, word) for word in words]).split())


def look_up(text: str, table: tuple[tuple[str, str], ...]) -> str:
    return dict(table).get(text.strip().lower(), "")


def title_case(text: str) -> str:
    """Like `str.title`, but it spares the endings of "it's" and "5th"."""
    text = text.title()
    for match in re.finditer(r"(?<=[0-9])(?:St|Nd|Rd|Th)\b|(?<=\w')(?:[STDM]|Ll|Re|Ve)\b", text):
        text = text[: match.start()] + match.group(0).lower() + text[match.end() :]
    return text


def name_case(text: str) -> str:
    """Title case, with the second capital of McDonald."""
    first, *rest = title_case(text).split("Mc")
    return "Mc".join([first, *[each[:1].upper() + each[1:] for each in rest]])


def capitalise_words(text: str) -> str:
    return " ".join([word.capitalize() for word in text.split(" ")])


def pascal_case(text: str) -> str:
    return "".join([word.capitalize() for word in re.findall(r"[^\W_]+", text)])


def camel_case(text: str) -> str:
    joined = pascal_case(text)
    return joined[:1].lower() + joined[1:]


def without_accents(text: str) -> str:
    letters = unicodedata.normalize("NFD", text)
    return "".join([letter for letter in letters if not unicodedata.combining(letter)])


def pad_left(text: str, width: int, filler: str) -> str:
    return text and text.rjust(width, filler)


def pad_right(text: str, width: int, filler: str) -> str:
    return text and text.ljust(width, filler)


def mask(text: str, pattern: str, symbol: str, spared: int) -> str:
    """Hide each character that matches, but for the last few."""
    places = [match.start() for match in re.finditer(pattern, text)]
    hidden = set(places[: max(len(places) - spared, 0)])
    return "".join([symbol if at in hidden else each for at, each in enumerate(text)])


def write_phone(text: str, template: str) -> str:
    """Ten digits, however they are spaced, as an area code, an exchange and a line."""
    found = re.search(r"(?<!\d)1?(\d{3})\)?[-. /]*(\d{3})[-. /]*(\d{4})(?!\d)", text)
    return template.format(*found.groups()) if found else ""


def length(text: str) -> str:
    return str(len(text))


def count(text: str, pattern: str) -> str:
    return str(len(re.findall(pattern, text)))


def count_parts(text: str, separator: str) -> str:
    return str(len(text.split(separator)))


def side_by_side(*texts: str) -> str:
    return " ".join(texts)


def first_filled(*texts: str) -> str:
    filled = [text for text in texts if text.strip()]
    return filled[0] if filled else ""


def is_blank(text: str) -> bool:
    return not text.strip()


def contains(text: str, pattern: str, times: int = 1) -> bool:
    return len(re.findall(pattern, text)) >= times


def starts_with(text: str, pattern: str) -> bool:
    return re.match(pattern, text.strip()) is not None


def ends_with(text: str, pattern: str) -> bool:
    return re.search("(?:" + pattern + ")$", text.strip()) is not None


def longer_than(text: str, limit: int) -> bool:
    return len(text) > limit


def includes(text: str, other: str) -> bool:
    return other.lower() in text.lower()


def same(text: str, other: str) -> bool:
    return text.strip() == other.strip()


def unfit(*inputs: str) -> str:
    """For a row that lacks something every example had. Only a blank one is no error."""
    if "".join(inputs).strip():
        raise ValueError("this row is unlike the examples; add it to them, with its output")
    return ""
