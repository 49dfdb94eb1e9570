"""What kind of message the user has sent."""

import re
from enum import StrEnum


class Intent(StrEnum):
    QUESTION = "question"
    STATEMENT = "statement"
    OTHER = "other"


_QUESTION = re.compile(
    r"""(?ix) (?:who|whose|what|when|where|which|why|how|is|are|was|were|do|does|did|tell\ me)\b
    (?!\ (?:if|when)\b)"""
)
_REQUEST = re.compile(
    r"""(?ix) (?:please|can\ you|could\ you|would\ you|hi|hello|hey|help|thanks|thank\ you|remind
    |tell\ me|send|delete|remove|forget|open|write|make|find|show|run|stop|watch)\b"""
)
_PREAMBLE = re.compile(r"(?i)(?:please )?(?:remember|note)(?: that\b|:)?\s+")


def intent_of(text: str) -> Intent:
    """
    >>> [intent_of(t).value for t in ("who is my dentist", "My dentist is Lind", "Send a mail")]
    ['question', 'statement', 'other']
    """
    if _PREAMBLE.match(text) and not text.endswith("?"):
        return Intent.STATEMENT
    if _QUESTION.match(text):
        return Intent.QUESTION
    if _REQUEST.match(text):
        return Intent.OTHER
    return Intent.QUESTION if text.endswith("?") else Intent.STATEMENT


def fact_in(text: str) -> str:
    preamble = _PREAMBLE.match(text)
    return text[preamble.end() :] if preamble else text
