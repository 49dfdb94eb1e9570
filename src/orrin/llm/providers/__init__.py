"""One adapter for each protocol. An SDK is slow to import, so each is loaded at its first call."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib import import_module
from typing import TYPE_CHECKING

from orrin.base.providers import Provider
from orrin.llm.results import Problem, Prompt
from orrin.llm.types import Usage

if TYPE_CHECKING:
    from orrin.llm.providers.wire import Wire

_MODULES = {
    Provider.OPENAI: "openai_chat",
    Provider.COMPATIBLE: "openai_chat",
    Provider.ANTHROPIC: "anthropic_messages",
    Provider.GEMINI: "gemini_content",
}
_MOST_TOKENS = 10**9


@dataclass(frozen=True, slots=True)
class Reply:
    text: str
    stop: str
    """The provider's word for why it ended."""
    problem: Problem | None
    usage: Usage | None


@dataclass(frozen=True, slots=True)
class Progress:
    """Of a fine-tuning job."""

    name: str
    status: str
    model: str
    error: str


def generate(wire: "Wire", prompt: Prompt) -> Reply:
    adapter = import_module(f"{__name__}.{_MODULES[wire.endpoint.provider]}")
    reply: Reply = adapter.generate(wire, prompt)
    return reply


def reply_of(
    text: str, stop: object, stops: Mapping[str, Problem | None], usage: Usage | None
) -> Reply:
    """A reason to stop that is not known to be a good one is a bad one."""
    word = str(stop)[:40]
    return Reply(text, word, stops.get(word, Problem.MALFORMED), usage)


def usage_of(
    input_: object, output: object, cached: object = 0, reasoning: object = 0
) -> Usage | None:
    """None for figures that cannot be right. The SDKs do not check what a server sends."""
    given = (input_, output, cached or 0, reasoning or 0)
    counts = [each for each in given if isinstance(each, int) and 0 <= each < _MOST_TOKENS]
    if len(counts) < len(given) or not counts[0]:
        return None
    return Usage(counts[0], counts[1], counts[2], counts[3])
