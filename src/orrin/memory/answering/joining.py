"""Joins two facts when one names what the other describes: "Tom is my sister's husband"."""

import re
from collections.abc import Iterator, Sequence

from orrin.memory.answering.lexicon import english
from orrin.memory.answering.pages import Page
from orrin.memory.answering.quotes import Quote
from orrin.memory.answering.tokens import tokens_of

_NAME = r"(?:(?:Dr|Mr|Mrs|Ms|Prof)\.? )?[A-ZÀ-Þ][\w-]+(?: [A-ZÀ-Þ][\w-]+){0,2}"
_OWNS = r"['\u2019]s"
_ROLE = rf"(?:(?i:my|our|the)|{_NAME}{_OWNS}) (?:[a-z-]+(?:{_OWNS})? ){{0,2}}?[a-z-]+"
_NAMINGS = [
    re.compile(pattern)
    for pattern in (
        rf"(?P<role>{_ROLE})(?:{_OWNS} name)? is (?:called |named )?(?:the )?(?P<name>{_NAME})\W*$",
        rf"(?P<name>{_NAME}) is (?P<role>{_ROLE})\W*$",
        rf"(?P<role>(?i:my|our) (?:[a-z-]+{_OWNS} )?[a-z-]+),? (?P<name>{_NAME})\b",
    )
]
_MARRIED = re.compile(rf"(?P<one>{_ROLE}|{_NAME}) (?:is )?married (?:to )?(?P<other>{_NAME})\W*$")
_SPOUSES = ("husband", "wife", "spouse", "partner")


def rewordings(question: str, pages: Sequence[Page]) -> Iterator[tuple[str, str, Quote]]:
    """The question with a name for a role or the reverse; the role; and the fact that links them.

    The longest phrase is replaced first, so "my sister's husband" goes ahead of "my sister".
    """
    found = [
        (len(old), question[: at.start()] + new + question[at.end() :], role, quote)
        for role, name, quote in _namings(pages)
        for old, new in ((role, name), (name, _in_passing(role)))
        if (at := _pattern(old).search(question)) and not _pattern(new).search(question)
    ]
    for _, reworded, role, quote in sorted(found, key=lambda each: -each[0]):
        yield reworded, role, quote


def _namings(pages: Sequence[Page]) -> Iterator[tuple[str, str, Quote]]:
    for page in pages:
        for each in () if page.memory.replaced else page.statements:
            quote = Quote(each.text, page.memory, each.line)
            for found in filter(None, (pattern.match(each.text) for pattern in _NAMINGS)):
                if _is_a_name(found["name"]) and not found["role"].endswith(" is"):
                    yield found["role"], found["name"], quote
            if married := _MARRIED.match(each.text):
                one, other = married["one"], married["other"]
                yield from ((f"{one}'s {spouse}", other, quote) for spouse in _SPOUSES)


def _is_a_name(text: str) -> bool:
    """ "My dentist is Polish" names nobody, and nor does "The party is Friday"."""
    lexicon = english()
    others = lexicon.nationalities | lexicon.members("day") | lexicon.members("month")
    return (
        all(token.is_content or token.word == "will" for token in tokens_of(text))
        and lexicon.key(text) not in others
    )


def _in_passing(role: str) -> str:
    return re.sub(r"^(?:My|Our|The)\b", lambda found: found[0].lower(), role)


def _pattern(phrase: str) -> re.Pattern[str]:
    """Whatever its case and its apostrophes, and with "my", "our" and "the" as one."""
    escaped = re.sub("['\u2019]", "['\u2019]?", re.escape(phrase))
    escaped = re.sub(r"(?i)^(?:my|our|the)\b", "(?:my|our|the)", escaped)
    return re.compile(rf"(?i)\b{escaped}\b")
