"""Words that spare something from an order, as "but" does in "everything but the eggs"."""

import re
from collections.abc import Sequence

from orrin.base.text.words import words

_PROVISO = re.compile(
    r"""(?ix) \b(?:except\w*|but|apart|aside|besides|bar|barring|(?:other|rather)\ than|exclud\w+
    |save\ for|without|minus|unless|instead\ of|replace|swap|(?:keep|leav|spar)(?:e|ing)?
    |only\ (?:need|want)|(?<!do\ )(?:not|isn'?t|aren'?t)(?!\ (?:need|want|requir)))\b"""
)


def has_a_proviso(text: str, named: Sequence[str]) -> bool:
    """A word that is in each of the things named is only a part of their names.

    >>> has_a_proviso("all but the rent one", ["pay rent"]), has_a_proviso("bar soap", ["bar soap"])
    (True, False)
    """
    return any(
        not named or not all(set(words(found)) <= set(words(each)) for each in named)
        for found in _PROVISO.findall(text)
    )
