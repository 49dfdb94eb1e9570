"""Whether a source bears out a claim, as far as words can tell. In doubt, it does not."""

import re
from collections.abc import Iterator, Sequence

from orrin.base.text.words import (
    STOP_WORDS,
    fold,
    indexed_terms,
    query_terms,
    sentences,
    stem,
    words,
)

LEAST_SUPPORT = 0.6
"""The share of a claim's own words that its passages must hold."""

_FIGURE = re.compile(r"\d+(?:[.,:]\d+)*")
_THOUSANDS = re.compile(r",(?=\d{3}\b)")
_NAME = re.compile(r"\b[A-ZÀ-Þ][^\W\d_]+")
_LINK = re.compile(r"https?://\S*[\w/]|[\w.+-]{1,64}@[\w.-]*\w")
_DENIAL = re.compile(
    r"(?i)\b(?:not|never|no(?!\. ?\d)|none|nobody|nothing|neither|cannot|without)\b|n['\u2019]t\b"
)
_CLAUSE_END = re.compile(r"[,;]\s|\s(?:and|but|while|whereas|so|because)\s")
_PARTICULAR = re.compile(rf"((?:(?:{_NAME.pattern}|{_FIGURE.pattern}\w*) ?)+)")
_CLOSED_QUESTION = re.compile(
    r"(?i)\W*(?:is|are|was|were|am|do|does|did|has|have|had|will|should|must|can(?! you))\b"
)
_EITHER_WAY = frozenset({"is", "was", "are", "were", "or", "with", "x"})
_FAILURE = re.compile(r"(?i)\b(?:fail|refus|den[iy]|unable|unavailable|unreachable)")
_YES_OR_NO = re.compile(r"(?i)^\W*(?:yes|no)[,.]")
_NUMBERS = "two three four five six seven eight nine ten eleven twelve"
_IN_FIGURES = {word: str(n) for n, word in enumerate(_NUMBERS.split(), 2)}
_FRAMING = frozenset(
    query_terms(
        """according note passage say said state mention told current however while because
        later next follow both not no"""
    )
)
"""Words that join claims or attribute them, and claim nothing themselves."""
_EMPTY = _FRAMING.union(map(stem, STOP_WORDS))


def fault_in(claim: str, cited: Sequence[str], question: str) -> str:
    """What is wrong with the claim, or nothing."""
    claim, source = _YES_OR_NO.sub("", claim.lstrip(" .,;\n")), "\n\n".join(cited)
    claim = re.sub(r"(?m)^ *\d+[.)] ", "", claim)  # the numbers of a list
    known = indexed_terms(source)
    if not all(_terms(claim) & indexed_terms(each) for each in cited):
        return "a claim has nothing to do with its source"
    names = _names(claim) | (_names(question) & _terms(claim))
    if names - known or _figures(claim) - _figures(source):
        return "a claim has a name or number that is not in its source"
    if any(link not in source for link in _LINK.findall(claim)):
        return "a claim has an address that is not in its source"
    if any(_says_more(sentence, known, question) for sentence in sentences(claim)):
        return "a claim says more than its source"
    facts = _clauses(source)
    faults = (_denial_in(each, facts) or _swap_in(each, facts) for each in _clauses(claim))
    return next(filter(None, faults), "")


def _says_more(sentence: str, known: set[str], question: str) -> bool:
    """An answer may repeat the question's words, unless they are the very thing in doubt."""
    own = _terms(sentence)
    beyond = own - indexed_terms(question)
    if (beyond or _figures(sentence)) and not _CLOSED_QUESTION.match(question):
        own = beyond
    return len(own & known) < LEAST_SUPPORT * len(own)


def _denial_in(clause: str, facts: Sequence[str]) -> str:
    """A clause must deny, or not, as do the facts that share the most with it."""
    said = _content(clause)
    denials = [fact for fact in facts if _DENIAL.search(fact)]
    affirmed = [said & _content(fact) for fact in facts if fact not in denials]
    if _DENIAL.search(clause):
        grounds = (said & _content(f) for f in facts if f in denials or _FAILURE.search(f))
        if not any(each and not any(each < other for other in affirmed) for each in grounds):
            return "a claim denies what its source does not"
    elif not _FAILURE.search(clause):
        against = (said & _content(fact) for fact in denials if said & _denied(fact))
        if any(not any(each <= other for other in affirmed) for each in against):
            return "a claim affirms what its source denies"
    return ""


def _denied(clause: str) -> set[str]:
    """The words just after the denial, or the whole clause if it ends there.

    >>> sorted(_denied("The bill is not yet paid in full")), _denied("smoking is not")
    (['paid', 'yet'], {'smoke'})
    """
    denial = _DENIAL.search(clause)
    assert denial is not None
    after = [term for term in query_terms(clause[denial.end() :]) if term not in _EMPTY]
    return set(after[: 1 if denial[0].lower() == "without" else 2]) or _content(clause)


def _swap_in(clause: str, facts: Sequence[str]) -> str:
    given = {relation for fact in facts for relation in _relations(fact)}
    is_reversed = any(each[::-1] in given for each in set(_relations(clause)) - given)
    if is_reversed or any(_is_misplaced(p, clause, facts) for p in _PARTICULAR.findall(clause)):
        return "a claim gives a name or number to the wrong thing"
    return ""


def _is_misplaced(particular: str, clause: str, facts: Sequence[str]) -> bool:
    """Whether the rest of the clause fits better a fact that has another name or number."""
    rest = _content(clause) - _content(particular)
    for kind in (_figures, _capitalised):
        rivals = [rest & _content(fact) for fact in facts if kind(fact) - kind(clause)]
        for value in kind(particular):
            homes = [rest & _content(fact) for fact in facts if value in kind(fact)]
            if homes and all(any(home < rival for rival in rivals) for home in homes):
                return True
    return False


def _relations(clause: str) -> Iterator[tuple[str, str, str]]:
    """
    >>> list(_relations("Anna Berg owes Bob"))
    [('Anna Berg', 'owes', 'Bob')]
    """
    parts = [part.strip() for part in _PARTICULAR.split(clause)]
    for left, between, right in zip(parts[1::2], parts[2::2], parts[3::2], strict=False):
        if words(between) and between not in _EITHER_WAY:
            yield left, between, right


def _clauses(text: str) -> list[str]:
    return [clause for sentence in sentences(text) for clause in _CLAUSE_END.split(sentence)]


def _content(text: str) -> set[str]:
    return {term for term in query_terms(text) if not term[0].isdigit()} - _EMPTY | _figures(text)


def _capitalised(text: str) -> set[str]:
    return {stem(fold(name)) for name in _NAME.findall(text)} - _EMPTY


def _names(text: str) -> set[str]:
    """Any word may have a capital at the start of a sentence, so those are left out."""
    found = (name for sentence in sentences(text) for name in _NAME.findall(sentence, 1))
    return {stem(fold(name)) for name in found} - _EMPTY


def _terms(text: str) -> set[str]:
    """Less the numbers, which are checked apart."""
    found = set(query_terms(text)) - _EMPTY - set(map(stem, _IN_FIGURES))
    return {term for term in found if not term[0].isdigit()} or found


def _figures(text: str) -> set[str]:
    """
    >>> sorted(_figures("Two rooms at 1,200 from 09:00"))
    ['1200', '2', '9']
    """
    written = (_THOUSANDS.sub("", each) for each in _FIGURE.findall(text))
    spelled = (_IN_FIGURES[word] for word in words(text) if word in _IN_FIGURES)
    return {*(each.removesuffix(":00").lstrip("0") for each in written), *spelled}
