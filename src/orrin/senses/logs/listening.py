"""A log's new lines, as other features hear them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property
from itertools import islice

from orrin.base.text.display import SIGNATURE
from orrin.base.text.secrets import mask_secrets
from orrin.senses.logs.records import without_noise


class NewLines:
    """Whole, but without colour codes and Orrin's own output.

    Masking costs more than all the rest of reading, so only what is asked for is masked.

    >>> lines = NewLines(["hunter2", "all is well"], label=["Password:"])
    >>> lines.first(1), lines.masked, lines.may_mention(["WELL"]), lines.may_mention(["ill"])
    (['[secret]'], ['[secret]', 'all is well'], True, False)
    """

    def __init__(self, lines: Sequence[str], label: Sequence[str] = ()) -> None:
        """`label` stands for the line before, if that makes a secret of the first."""
        self._lines = lines
        self._label = label

    def __bool__(self) -> bool:
        return bool(self._lines)

    @cached_property
    def unmasked(self) -> list[str]:
        """Never to be stored or shown."""
        return list(self._cleaned())

    @cached_property
    def masked(self) -> list[str]:
        return self._masked(self.unmasked)

    def first(self, number: int) -> list[str]:
        """Masked. The line after them is looked at too, since a name may follow its value."""
        return self._masked(islice(self._cleaned(), number + 1))[:number] if number else []

    def may_mention(self, phrases: Iterable[str]) -> bool:
        """Whether one is there, in any letter case, if only within a secret."""
        return any(phrase.casefold() in self._folded for phrase in phrases)

    @cached_property
    def _folded(self) -> str:
        return "\n".join(self.unmasked).casefold()

    def _cleaned(self) -> Iterator[str]:
        return (without_noise(line).rstrip() for line in self._lines if SIGNATURE not in line)

    def _masked(self, lines: Iterable[str]) -> list[str]:
        return mask_secrets("\n".join([*self._label, *lines])).splitlines()[len(self._label) :]


LineListener = Callable[[str, NewLines], None]
"""Is given a log's path and its new lines, in the transaction that moves the cursor."""

EagerListener = Callable[[str, NewLines, str], None]
"""It hears an unfinished line too, and with the whole line, how much of it that was."""
