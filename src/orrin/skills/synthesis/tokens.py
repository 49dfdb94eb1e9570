"""The kinds of thing that a program can look for in text."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Self


class Token(str):
    """A regular expression, with a noun for people and the cost of choosing it."""

    noun: str
    bits: float
    literal: str  # the text it stands for, if it stands for just one

    def __new__(cls, pattern: str, noun: str, bits: float, literal: str = "") -> Self:
        token = super().__new__(cls, pattern)
        token.noun, token.bits, token.literal = noun, bits, literal
        return token


def literal(text: str, bits: float) -> Token:
    """Matches the text, though not in the middle of a word."""
    pattern = re.sub(r"[\\.^$*+?()\[\]{}|]", r"\\\g<0>", text)
    start = "(?<![A-Za-z])" if text[0].isalpha() else ""
    end = "(?![A-Za-z])" if text[-1].isalpha() else ""
    return Token(start + pattern + end, f'"{text}"', bits, text)


_UPPER, _LOWER = "[A-ZÀ-ÖØ-Þ]", "[a-zß-öø-ÿ]"
_PHONE_GAP = r"[-. /]*"

WORD = Token(r"\S+", "word", 2.0)
SPACE = Token(r"\s+", "space", 2.4)
NUMBER = Token(r"(?:(?<![\w-])-)?\d+(?:,\d{3}(?!\d))*(?:\.\d+)?", "number", 2.05)
DIGITS = Token(r"\d+", "run of digits", 2.3)
DIGIT = Token(r"\d", "digit", 3.6)
LETTERS = Token(r"[^\W\d_]+", "run of letters", 2.7)
LETTER = Token(r"[^\W\d_]", "letter", 3.6)
NAME = Token(r"[^\W\d_]+(?:['-][^\W\d_]+)*", "name", 2.6)
TERM = Token(r"[^\W_]+", "term", 2.65)
CAPITAL = Token(_UPPER, "capital", 3.2)
INITIAL = Token(r"(?<![\w'-])[^\W_]", "initial", 3.0)
HUMP = Token(f"{_UPPER}+(?!{_LOWER})|{_UPPER}?{_LOWER}+|\\d+", "hump", 3.4)
VALUE = Token(r"""[^\s,;&"'()\[\]{}<>|]+""", "value", 3.0)
CHARACTER = Token(r"\S", "character", 3.6)

_HONORIFIC = r"\b(?:Mr|Mrs|Ms|Miss|Mx|Dr|Prof|Rev|Sir|Dame|Hon|Capt|Col|Lt|Sgt)\b\.?"
_SUFFIX = r"(?:Jr|Sr|II|III|IV|Ph\.?D|M\.?D|DDS|DVM|CPA|MBA|Esq)\b\.?"
_STATE = r"[A-Z]{2}(?=,? +\d{4,5}\b|$)"

TITLE = Token(f"{_HONORIFIC}|,? {_SUFFIX}", "title or suffix", 0)
ASIDE = Token(r"\s*(?:\([^()]*\)|\[[^\[\]]*\])", "aside in brackets", 0)
TAG = Token(r"<[^<>]*>", "tag", 0)
PUNCTUATION = Token(r"[^\w\s]", "punctuation mark", 0)

# These can be taken, and text can be cut at them.
KINDS = (
    NUMBER,
    DIGITS,
    NAME,
    TERM,
    LETTERS,
    Token(rf"(?<![^\W\d_]){_UPPER}{{2,}}(?![^\W\d_])", "word in capitals", 3.0),
    Token(f"{_UPPER}{_LOWER}+", "capitalised word", 3.0),
    CAPITAL,
    Token(f"{_LOWER}+", "run of small letters", 3.5),
    Token(r"\d{4}-\d\d-\d\d|\d\d?[/.-]\d\d?[/.-]\d{4}|\d\d?/\d\d?/\d\d", "written date", 1.9),
    Token(r"(?<!\d)\d\d?:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?", "clock time", 2.0),
    *(Token(rf"(?<!\d)\d{{{n}}}(?!\d)", f"number of {n} digits", 2.9) for n in range(2, 9)),
)
# These are only taken. A group marks the part that is wanted.
THINGS = (
    WORD,
    HUMP,
    VALUE,
    Token(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+", "email address", 1.6),
    Token(r"""[a-z]+://[^\s"<>]*[^\s"<>.,;)]""", "link", 1.8),
    Token(r"://(?:[^/@\s]*@)?([\w.-]+)", "host", 2.2),
    Token(
        r"^(?:[a-z]+://)?(?:www\.)?([a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,})(?![\w@.])", "site", 2.9
    ),
    Token(r"(?<![\d.])\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)", "IP address", 1.7),
    Token(r"\d+(?:\.\d+)+", "dotted number", 2.6),
    Token(r"[$€£] ?\d+(?:,\d{3})*(?:\.\d+)?", "price", 2.1),
    Token(r"(?<=[$€£]) ?\d+(?:,\d{3})*(?:\.\d+)?", "amount of money", 2.0),
    Token(r"[\w-]*\d(?:\.\d)?[\w-]*", "code", 3.1),
    Token(r"\D+", "text between digits", 3.3),
    Token(f"(?<!\\w){_UPPER}[\\w'.-]*(?: {_UPPER}[\\w'.-]*)*", "capitalised phrase", 3.7),
    Token(r"\(([^()]*)\)", "text in parentheses", 1.9),
    Token(r"\[([^\[\]]*)\]", "text in square brackets", 1.9),
    Token(r"\{([^{}]*)\}", "text in braces", 2.1),
    Token(r"<([^<>]*)>", "text in angle brackets", 2.0),
    Token(r">([^<>]+)<", "text between tags", 2.0),
    Token(r'"([^"]*)"', "quotation", 2.0),
    Token(r"(?<!\w)'([^']*)'", "text in single quotes", 2.1),
    Token(r"\b[A-Z]{2},? +(\d{5})(?!\d)", "ZIP code", 2.7),
    Token(rf"(?<=[ ,]){_STATE}", "state code", 2.7),
    Token(rf",([^,\d]+?),? +{_STATE}", "town before a state", 2.7),
    Token(r"\(?\b\d{3}\)?[-. ]+\d{3}[-. ]\d{4}\b", "phone number", 2.1),
    Token(rf"(\d{{3}})\)?{_PHONE_GAP}\d{{3}}{_PHONE_GAP}\d{{4}}(?!\d)", "area code", 2.1),
    Token(rf"\d{{3}}\)?{_PHONE_GAP}(\d{{3}}){_PHONE_GAP}\d{{4}}(?!\d)", "exchange code", 2.6),
    Token(rf"\d{{3}}\)?{_PHONE_GAP}\d{{3}}{_PHONE_GAP}(\d{{4}})(?!\d)", "line number", 2.4),
)

# No list of these is complete, so they are taken only where some example has none.
LISTED = (Token(_HONORIFIC, "honorific", 2.2), Token(rf"\b{_SUFFIX}", "name suffix", 2.4))

CALENDAR_WORD = re.compile(
    r"(?i)(?<![a-z])"
    r"([ap]m|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)"
    r"(uary|ruary|ch|il|e|y|ust|tember|ober|ember|[a-z]*day)?)(?![a-z])"
)


def shared(pattern: str, texts: Sequence[str], most: int, spare: int = 0) -> list[str]:
    """Matches that occur in all the texts but `spare`, the most widespread first."""
    found = Counter(each for text in texts for each in dict.fromkeys(re.findall(pattern, text)))
    return [each for each, n in found.most_common(most) if n >= len(texts) - spare]


def punctuation(texts: Sequence[str]) -> list[str]:
    return shared(r"[^\w\s]|[_\t\n]", texts, 14, spare=len(texts))


def labels(texts: Sequence[str]) -> list[str]:
    """Words that all the texts have. A month that they share is chance, and no landmark."""
    words = shared(r"[A-Za-z][A-Za-z_]*[A-Za-z]", texts, 40)
    return [word for word in words if not CALENDAR_WORD.fullmatch(word)]


def markers(texts: Sequence[str]) -> list[Token]:
    """Literal text to cut at."""
    runs = [run for run in shared(r"[\W_]{2,5}", texts, 6, spare=1) if run != " "]
    return [
        SPACE,
        *(literal(mark, 1.9) for mark in punctuation(texts)),
        *(literal(run, 1.8 if run[0] == run[-1] == " " else 2.0) for run in runs),
        *(literal(key, 2.4) for key in shared(r"""[A-Za-z_]{2,}["']?[:=] ?["']?""", texts, 16)),
        *(literal(word, 3.2) for word in labels(texts)[:12]),
    ]
