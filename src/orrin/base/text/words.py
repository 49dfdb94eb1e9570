"""Text as a bag of comparable words."""

import re
import unicodedata
from collections.abc import Set
from functools import lru_cache

from Stemmer import Stemmer

_WORD = re.compile(r"[^\W_]+")
_UNSPACED = "\u0e00-\u0eff\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
"""Scripts whose words cannot be told apart by spaces: Thai, Lao, Korean, Japanese and Chinese."""
_UNSPACED_RUN = re.compile(f"([{_UNSPACED}]+)")
_ACCENTS = re.compile("[\u0300-\u036f]")
_HUMP = re.compile(r"(?<=[a-z]{2})(?=[A-Z][a-z])")
_SENTENCE_END = re.compile(
    r"""(?x) (?<=[.!?]) (?<!\b(?:Dr|Mr|Ms|St|No|Jr|vs|Mt)\.) (?<!\bMrs\.) (?<!\bProf\.)
    (?! (?:(?<=\b(?i:no|nr)\.)|(?<=\b(?i:ref|fig|tel|ext|vol)\.)) \s+ [A-Z]+[-/\ ]?\d )
    (?<!\be\.g\.) (?<!\bi\.e\.) (?<!\b[A-Z]\.) [ \t\n]+ (?=["“(]?[A-ZÀ-Þ]) | (?<=[。\uff01\uff1f])
    | \n (?=[ \t]*(?:[-*+#>|\n]|\d+[.)]\ |[\w ]{1,30}(?::\ |\ =\ )))
    | (?<![a-z,]) \n (?=[A-Z]) | (?<=\w\w\.) \n (?=[ \t]+[a-z])"""
)

STOP_WORDS = frozenset(
    """
    a about after again all also am an and any are as at be been before being but by can could d
    did do does doing for from had has have having he her here hers him his how i if in into is it
    its just ll m me my of on or our ours please re s she should so some t than that the their them
    then there these they this those to too us ve very was we were what when where which who whom
    whose why will with would you your yours
    """.split()  # noqa: SIM905 - a list literal would take a line for each word
)


def words(text: str) -> list[str]:
    return _WORD.findall(text.casefold())


def content_words(text: str) -> list[str]:
    return [word for word in words(text) if word not in STOP_WORDS]


@lru_cache(maxsize=20_000)
def stem(word: str) -> str:
    # A Stemmer must not be shared between threads, and is cheap to make.
    return str(Stemmer("english", 0).stemWord(word))


def terms(text: str) -> list[str]:
    """The stems of the content words, in order, each once.

    >>> terms("When does the lease end? Leases are ending.")
    ['leas', 'end']
    """
    return list(dict.fromkeys(map(stem, content_words(text))))


def fold(text: str) -> str:
    """Without case, accents or typographic variants."""
    if text.isascii():
        return text.lower()
    bare = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    return unicodedata.normalize("NFC", bare).casefold()


def indexed_terms(text: str) -> set[str]:
    """Every term by which the text can be found.

    >>> sorted(indexed_terms("部署Cafés retryCount"))
    ['cafe', 'count', 'retri', 'retrycount', '署', '部', '部署']
    """
    folded = fold(text)
    found = {*pieces(folded), *"".join(_UNSPACED_RUN.findall(folded))}
    if _HUMP.search(text):
        found.update(pieces(fold(_HUMP.sub(" ", text))))
    return set(map(stem, found))


def query_terms(text: str) -> list[str]:
    """The terms to look up. Stop words count only when there is nothing else."""
    every = pieces(fold(text))
    telling = [piece for piece in every if piece not in STOP_WORDS]
    return list(dict.fromkeys(map(stem, telling or every)))


def pieces(folded: str) -> list[str]:
    """Words, and for a script without spaces each pair of characters."""
    found: list[str] = []
    for index, run in enumerate(_UNSPACED_RUN.split(folded)):
        pairs = (run[start : start + 2] for start in range(max(len(run) - 1, 1)))
        found += pairs if index % 2 else _WORD.findall(run)
    return found


def sentences(text: str) -> list[str]:
    """Sentences, list items, table rows and headings, each exactly as it stands in the text.

    >>> sentences("Ask Dr. Lind. She knows\\nwhy.\\n- Milk")
    ['Ask Dr. Lind.', 'She knows\\nwhy.', '- Milk']
    """
    blocks = re.split(r"(?m)(^#+ .*$)|\n[ \t]*\n", text)
    parts = (part.strip() for block in blocks if block for part in _SENTENCE_END.split(block))
    return [part for part in parts if part]


def steady_terms(text: str) -> list[str]:
    """Terms without the counts, ids and times that differ between repeats of one thing."""
    return [term for term in terms(text) if not any(map(str.isdigit, term))]


def overlap(one: Set[object], other: Set[object]) -> float:
    """Jaccard similarity."""
    shared = len(one & other)
    return shared / (len(one) + len(other) - shared) if shared else 0.0


ALARM_TERMS = frozenset(terms("error err warn fatal critical exception fail failure cannot unable"))
"""They say that something is wrong, but not what, so sharing them makes no two events alike."""

MANNER_TERMS = frozenset(
    terms(
        """abort bad broken closed connect corrupt crash denied down drop exceed exhausted expire
        file found full invalid killed limit lost memory mismatch miss no not permission refused
        reject request reset respond response retry return slow start stop timed timeout
        unavailable unexpected unknown unreachable"""
    )
)
"""They say how it went wrong. Two things that fail in one way are still two things."""


def topic(text: str) -> str:
    """What a line is about tends to come first, and in more than one word. Empty if it does not.

    >>> topic("Error: refused by the payment gateway, twice"), topic("connection lost")
    ('payment gateway', '')
    """
    found = [term for term in steady_terms(text) if term not in ALARM_TERMS | MANNER_TERMS]
    return " ".join(found[:2]) if len(found) > 1 else ""
