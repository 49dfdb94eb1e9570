"""The steps that take a part of a text.

There are hundreds for each text, so their values are read off one scan per token. They must be
what the helper would give; a program is run on the examples before it is believed.
"""

import math
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from orrin.skills.synthesis import tokens
from orrin.skills.synthesis.helpers import text as helpers
from orrin.skills.synthesis.tokens import Token

Texts = tuple[str, ...]
Offer = tuple[float, Callable[..., Any], tuple[Any, ...], Texts]
Span = tuple[int, int] | None

_FILE_NAME = re.compile(r"[^@]*\.[A-Za-z][A-Za-z0-9]{0,4}")
_SEVERAL_TERMS = re.compile(r"[^\W_][\W_]+[^\W_]")
_ONLY_ONE = 0.3  # off the cost of a token that occurs just once in every example
_ONE_OF_MANY = 0.7  # onto that of a rare kind of token, where a separator would be surer
_WORDS = (tokens.WORD, tokens.NAME, tokens.TERM, tokens.LETTERS)
_PAST_A_COMMA = 1.5  # a field may have more words than the examples showed
_PARTLY_ABSENT = 1.0
_MOST_ALIKE = 3  # tokens that match alike on the examples are rivals, but few are worth keeping


def cuts(texts: Texts, *, wide: bool) -> Iterator[Offer]:
    """`wide` reaches further from the ends, which only a whole input is worth."""
    reach = 24 if wide else 5
    filled = [text for text in texts if text]
    seen: dict[object, int] = {}
    for token in (*tokens.THINGS, *tokens.KINDS, *tokens.LISTED):
        found = tuple([tuple(re.findall(token, text)) for text in texts])
        if any(found) and not (all(found) and token in tokens.LISTED):
            seen[found] = seen.get(found, 0) + 1
            if seen[found] <= (_MOST_ALIKE if wide else 1) or token is tokens.NUMBER:
                most = reach if token is tokens.WORD else min(reach, 8)
                yield from _finds(token, found, most, _words_in_end_fields(token, filled))
                if token in tokens.KINDS:
                    yield from _cuts_at(token, texts, 3 if wide else 1)
    for marker in tokens.markers(filled):
        yield from _cuts_at(marker, texts, min(reach, 6))
        if marker.literal and not marker.literal[0].isalpha():
            yield from _parts(marker, texts, reach)
    yield from _labelled(texts, tokens.labels(filled))
    yield from _slices(texts, 40 if wide else 10)


def _indices(counts: Sequence[int], reach: int) -> Iterator[tuple[int, float]]:
    """Counting costs more the further it goes, and a little more from the end.

    It costs less where every example has the same number of things, like the fields of a record.
    """
    rate = 0.6 if len(counts) > 1 and len(set(counts)) == 1 else 1.0
    for steps in range(min(max(counts), reach)):
        bits = rate * math.log2(1 + steps)
        yield steps, bits
        yield -1 - steps, bits + (0.35 if steps else 0.2)


def _words_in_end_fields(token: Token, texts: Sequence[str]) -> tuple[int, int] | None:
    """The most words before the first comma, and after the last, if every text has one."""
    if token not in _WORDS or not all(", " in text for text in texts):
        return None
    first, last = (
        max(len(re.findall(token, text.split(", ")[end])) for text in texts) for end in (0, -1)
    )
    return first, last


def _finds(
    token: Token, found: Sequence[Sequence[str]], reach: int, ends: tuple[int, int] | None
) -> Iterator[Offer]:
    counts = [len(each) for each in found]
    base = token.bits
    if max(counts) == 1 and token not in _WORDS:
        base -= _ONLY_ONE
    elif max(counts) > 1 and token.bits > tokens.DIGITS.bits:
        base += _ONE_OF_MANY
    for index, bits in _indices(counts, reach):
        values = [each[index].strip() if -len(each) <= index < len(each) else "" for each in found]
        crosses = ends is not None and not -ends[1] <= index < ends[0]
        yield base + bits + _PAST_A_COMMA * crosses, helpers.find, (token, index), tuple(values)


def _cuts_at(token: Token, texts: Texts, reach: int) -> Iterator[Offer]:
    spans = [[match.span() for match in re.finditer(token, text)] for text in texts]
    is_marker = bool(token.literal) or token is tokens.SPACE
    base = token.bits + (0 if is_marker else 0.5)
    # A file's name ends at its last dot.
    last_first = token.literal == "." and all(_FILE_NAME.fullmatch(text) for text in texts)
    for index, bits in _indices([len(each) for each in spans], reach):
        at: list[tuple[str, Span]] = [
            (text, each[index] if -len(each) <= index < len(each) else None)
            for text, each in zip(texts, spans, strict=True)
        ]
        arguments = (token, index)
        bits += base - (0.4 if last_first and index == -1 else 0)
        absent = _PARTLY_ABSENT if any(text and not span for text, span in at) else 0
        tail = bits - (0.3 if index == -1 and token.literal == "." else 0)
        heads = tuple([(t[: s[0]] if s else t).strip() for t, s in at])
        yield bits + absent, helpers.before, arguments, heads
        yield tail, helpers.after, arguments, tuple([t[s[1] :].strip() if s else "" for t, s in at])
        if absent:
            rests = tuple([(t[s[1] :] if s else t).strip() for t, s in at])
            yield tail + absent, helpers.past, arguments, rests
        if token is not tokens.SPACE and (absent or not is_marker or token.literal[0].isalpha()):
            starts = tuple([t[s[0] :].strip() if s else "" for t, s in at])
            yield bits + 0.3, helpers.starting_at, arguments, starts
            ends = tuple([t[: s[1]].strip() if s else "" for t, s in at])
            yield bits + 0.3, helpers.through, arguments, ends


def _parts(marker: Token, texts: Texts, reach: int) -> Iterator[Offer]:
    split = [text.split(marker.literal) for text in texts]
    for index, bits in _indices([len(each) for each in split], reach):
        if index:  # the first part is what comes before the marker
            values = [
                each[index].strip() if -len(each) <= index < len(each) else "" for each in split
            ]
            # The last part of a path is there even if it has no slash.
            bits += marker.bits - (0.35 if index == -1 and marker.literal in "/\\" else 0)
            yield bits, helpers.part, (marker.literal, index), tuple(values)


def _labelled(texts: Texts, words: Sequence[str]) -> Iterator[Offer]:
    """A value is better known by the word beside it than by its place in the line."""
    unproven = 0.6 if len(set(texts)) == 1 else 0
    for word in words:
        keyed = re.search(f"{word}[\"']?[:=]", texts[0])
        for function, token, bits in (
            (helpers.labelled, tokens.NUMBER, 1.85),
            (helpers.labelled, tokens.DIGITS, 2.4),
            (helpers.measured_in, tokens.NUMBER, 1.95),
            (helpers.labelled, tokens.VALUE, 1.95 if keyed else 3.1),
        ):
            values = tuple([function(text, word, token) for text in texts])
            yield bits + unproven, function, (word, token), values


def _slices(texts: Texts, reach: int) -> Iterator[Offer]:
    # A first letter that stands alone in every example is likelier a short word than an initial.
    alone = not any(text[:2].isalpha() or text[:2].isdigit() for text in texts)
    for size in range(1, min(max(map(len, texts)), reach + 1)):
        bits = 3.3 + 0.04 * size
        for extra, start, stop in (
            (-1.8 if size == 1 and not alone else 0, None, size),
            (0.1, -size, None),
            (0.3, size, None),
            (0.4, None, -size),
        ):
            values = tuple([text[start:stop] for text in texts])
            # A count that takes in several terms is more often luck than a fixed width.
            extra += 2.5 * all(_SEVERAL_TERMS.search(value) for value in values)
            yield bits + extra, helpers.characters, (start, stop), values
