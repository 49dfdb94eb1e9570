"""The steps that change a text, guessed from what the outputs have and the inputs lack."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from difflib import SequenceMatcher
from itertools import permutations
from typing import Any

from orrin.skills.synthesis import tokens
from orrin.skills.synthesis.cuts import Offer, Texts
from orrin.skills.synthesis.helpers import text as helpers
from orrin.skills.synthesis.joining import constant_cost
from orrin.skills.synthesis.programs import Node, combine

Guess = tuple[float, Callable[..., Any], tuple[Any, ...]]

CASES: tuple[tuple[float, Callable[[str], str]], ...] = (
    (1.0, str.lower),
    (1.0, str.upper),
    (1.1, helpers.title_case),
    (1.4, str.capitalize),
    (1.5, helpers.capitalise_words),
    (2.0, helpers.name_case),
    (3.0, str.swapcase),
)
# Nothing is cut from what these give: a part of it would match the output only by chance.
FINAL = frozenset(
    {helpers.reverse_parts, helpers.sort_parts, helpers.backwards, helpers.mask, helpers.length}
)
_PHONE = r"(\(?)(?:(?<!\d)|(?<=\+1))\d{3}([-.) /]{0,3})\d{3}([-. ]?)\d{4}(?!\d)"
_JOINED = (
    (3.0, tokens.DIGITS),
    (3.1, tokens.WORD),
    (3.2, tokens.TERM),
    (3.2, tokens.INITIAL),
    (3.5, tokens.LETTERS),
    (3.5, tokens.CAPITAL),
    (3.6, tokens.HUMP),
    (3.8, tokens.NUMBER),
    *((4.5, tokens.Token(rf"\w{{1,{n}}}", f"group of {n}", 0)) for n in (1, 2, 3, 4)),
)


class Rewriter:
    def __init__(self, outputs: Texts) -> None:
        self._outputs = outputs
        runs = tokens.shared(r"(?<=[^\W_])[\W_]{1,4}(?=[^\W_])", outputs, 4, spare=len(outputs))
        self._joiners = ["", *runs, *(["%20"] if any("%20" in each for each in outputs) else [])]

    def rewrites(self, texts: Texts) -> Iterator[Offer]:
        return _offers(texts, self._rewrites(texts))

    def of_input(self, texts: Texts) -> Iterator[Offer]:
        """Rarer steps, tried only on a whole input."""
        guesses = (
            *self._counts(texts),
            *self._masks(),
            *self._phones(),
            *self._replacements(texts),
        )
        return _offers(texts, iter(guesses))

    def paddings(self, texts: Texts) -> Iterator[Offer]:
        guesses: dict[Guess, None] = {}
        for text, output in zip(texts, self._outputs, strict=True):
            if not text:
                continue
            for found in re.finditer(rf"([0 *#_.x-])\1*(?={re.escape(text)})", output, re.I):
                bits = 1.8 if found[1] == "0" else 3.5
                guesses[bits, helpers.pad_left, (len(found[0] + text), found[1])] = None
            for found in re.finditer(rf"(?<={re.escape(text)})([0 *#_.x-])\1*", output, re.I):
                guesses[3.5, helpers.pad_right, (len(found[0] + text), found[1])] = None
        # One example can't show a width, unless zeros lead to it.
        return _offers(texts, (each for each in guesses if len(texts) > 1 or each[0] < 2))

    def _rewrites(self, texts: Texts) -> Iterator[Guess]:
        marks = [*tokens.punctuation(texts)[:6], *([" "] if " " in "".join(texts) else [])]
        for joiner in self._joiners:
            for bits, token in _JOINED:
                # Always two things are likelier two fields than a list.
                is_pair = token is not tokens.INITIAL and all(
                    len(re.findall(token, text)) == 2 for text in texts
                )
                yield (
                    bits + bool(joiner) * (1.5 if is_pair else 0.3),
                    helpers.join_all,
                    (token, joiner),
                )
            for mark in marks:
                yield 2.9 + 0.3 * bool(joiner), str.replace, (mark, joiner)
                if joiner and any(text.count(mark) > 1 for text in texts):
                    yield 6.0, helpers.reverse_parts, (mark, joiner)
                    yield 7.0, helpers.sort_parts, (mark, joiner)
        yield 1.0, helpers.remove, (tokens.TITLE,)
        for token in (tokens.ASIDE, tokens.TAG, tokens.DIGITS, tokens.PUNCTUATION):
            yield 3.3, helpers.remove, (token,)
        yield 0.8, str.strip, ()
        yield 2.8, str.lstrip, ("0",)
        yield 4.2, str.rstrip, ("0",)
        if edges := {c for text in texts for c in text[:1] + text[-1:] if not c.isalnum()}:
            yield 2.6, str.strip, ("".join(sorted(edges)),)
            for edge in sorted(edges):
                yield 2.5, str.rstrip, (edge,)
                yield 2.5, str.lstrip, (edge,)
        yield 3.0, helpers.without_accents, ()
        yield 3.8, helpers.camel_case, ()
        yield 3.8, helpers.pascal_case, ()
        yield 5.0, helpers.backwards, ()

    def _counts(self, texts: Texts) -> Iterator[Guess]:
        yield 4.5, helpers.length, ()
        for token in (tokens.WORD, tokens.DIGIT, tokens.LETTER):
            yield 2.5 + token.bits, helpers.count, (token,)
            yield 3.0 + token.bits, helpers.position, (token, 0)
        for mark in tokens.punctuation(texts):
            yield 5.5, helpers.position, (tokens.literal(mark, 0), 0)
            yield 5.0, helpers.count_parts, (mark,)
            yield 5.5, helpers.count, (tokens.literal(mark, 0),)

    def _phones(self) -> Iterator[Guess]:
        if found := re.search(_PHONE, self._outputs[0]):
            opening, first_gap, second_gap = found.groups()
            yield 2.7, helpers.write_phone, (f"{opening}{{}}{first_gap}{{}}{second_gap}{{}}",)

    def _masks(self) -> Iterator[Guess]:
        for symbol in tokens.shared(r"([*xX#•])\1", self._outputs, 2):
            for token in (tokens.DIGIT, tokens.CHARACTER):
                for spared in range(5):
                    yield 7.0, helpers.mask, (token, symbol, spared)

    def _replacements(self, texts: Texts) -> Iterator[Guess]:
        """Edits that recur. One that is seen only once would be the example learnt by heart."""
        pairs = list(dict.fromkeys(zip(texts, self._outputs, strict=True)))
        words = _edits(pairs, r"[^\W_]+|[\W_]")
        for (old, new), times in (words | _edits(pairs, r"(?s).")).most_common(6):
            if times > 1:
                yield (
                    2.9 + (constant_cost(old) if re.search(r"\d", old) else 0) + constant_cost(new),
                    str.replace,
                    (old, new),
                )
        table = tuple(edit for edit in words if edit[0].isalnum())
        if 0 < len(table) < min(len(pairs), sum(words[edit] for edit in table)):
            bits = 2.5 + sum(0.5 + constant_cost(new) / 2 for _, new in table)
            yield bits, helpers.replace_words, (table,)


def across(inputs: Sequence[Node]) -> Iterator[Node]:
    """Steps in which one input says what to do with another."""
    if len(inputs) > 1:
        yield combine(3.0, helpers.first_filled, *inputs)
    for text, other in permutations(inputs[:4], 2):
        yield combine(3.0, helpers.first_filled, text, other)
        yield combine(3.0, helpers.remove_other, text, other)
        for function in (helpers.numbered_word, helpers.first_so_many, helpers.all_but_so_many):
            yield combine(3.5, function, text, other)


def _edits(pairs: Sequence[tuple[str, str]], unit: str) -> Counter[tuple[str, str]]:
    edits: Counter[tuple[str, str]] = Counter()
    for text, output in pairs:
        old, new = re.findall(unit, text)[:200], re.findall(unit, output)[:200]
        for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
            gone, come = "".join(old[a:b]), "".join(new[c:d])
            if kind in ("replace", "delete") and gone.strip():
                edits[gone if come else gone.strip(), come] += 1
    return edits


def _offers(texts: Texts, guesses: Iterator[Guess]) -> Iterator[Offer]:
    for bits, function, arguments in guesses:
        yield bits, function, arguments, tuple([function(text, *arguments) for text in texts])
