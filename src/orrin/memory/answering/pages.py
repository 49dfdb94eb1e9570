"""A memory as the statements that an answer may quote, each with what it stands under."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from orrin.base.text.words import sentences
from orrin.memory.answering.blocks import Block, Form, blocks_of, headings_of, name_of
from orrin.values.memories import Memory

_CARRIES_ON = re.compile(r"(?i)(?:it|its|he|his|she|her|they|their|this|that)\b")


@dataclass(frozen=True, slots=True)
class Statement:
    """A sentence, a table's row or a piece of code."""

    text: str
    line: int
    block: Block
    lead_in: str = ""
    """The sentence that introduces its list, table or code, or the item that it is nested in."""

    @property
    def carries_on(self) -> bool:
        """It begins with a pronoun, and so leans on the statement before."""
        return bool(_CARRIES_ON.match(self.text))

    @property
    def is_question(self) -> bool:
        return self.text.endswith(("?", "\uff1f"))


class Page:
    """It is parsed when it is first looked at."""

    def __init__(self, memory: Memory) -> None:
        self.memory = memory

    @cached_property
    def headings(self) -> list[str]:
        return headings_of(self.memory)

    @cached_property
    def context(self) -> str:
        """Who said it, or the file and headings that it is under."""
        memory = self.memory
        return " ".join(filter(None, (memory.speaker, name_of(memory), *self.headings)))

    @cached_property
    def blocks(self) -> list[Block]:
        return blocks_of(self.memory)

    @cached_property
    def statements(self) -> list[Statement]:
        """Front matter is not among them, as it answers only for its own fields."""
        return list(self._statements())

    def _statements(self) -> Iterator[Statement]:
        above = "".join(self.headings[-1:])
        leads = {0: above if above.endswith(":") else ""}  # by depth; a cut list's is a heading
        for block in self.blocks:
            depth, is_prose = block.depth, block.form in (Form.PARAGRAPH, Form.ITEM)
            if block.form is Form.PROPERTY:
                continue
            if not is_prose:
                yield Statement(block.text, block.line, block, leads.get(depth, ""))
                continue
            at, parts = 0, sentences(block.text)
            for part in parts:
                at = block.text.index(part, at)
                line = block.line + block.text.count("\n", 0, at)
                yield Statement(part, line, block, leads.get(depth - 1, ""))
            leads[depth] = parts[-1] if parts and _introduces(parts[-1], block) else ""


def _introduces(sentence: str, block: Block) -> bool:
    is_a_label = not sentence.endswith((".", "!")) and len(sentence.split()) <= 8
    return is_a_label or sentence.endswith((":", "...", "…", "?")) or block.form is Form.ITEM
