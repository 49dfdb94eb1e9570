"""Anthropic's Messages."""

from anthropic import Anthropic, types

from orrin.llm.providers import Reply, reply_of, usage_of
from orrin.llm.providers.wire import Wire
from orrin.llm.results import Problem, Prompt
from orrin.llm.types import Usage

_STOPS = {
    "end_turn": None,
    "stop_sequence": None,
    "max_tokens": Problem.TRUNCATED,
    "model_context_window_exceeded": Problem.TRUNCATED,
    "pause_turn": Problem.TRUNCATED,
    "refusal": Problem.REFUSED,
}


def generate(wire: Wire, prompt: Prompt) -> Reply:
    client = Anthropic(
        api_key="unset",  # the wire adds the real key, and this keeps the SDK from seeking others
        base_url=wire.endpoint.address.removesuffix("/v1"),
        max_retries=0,
        timeout=600,  # without one, the SDK refuses a long reply unless it is streamed
        open_telemetry=False,
        http_client=wire.client,
    )
    message = client.messages.create(
        model=wire.endpoint.model,
        system=prompt.instructions,
        messages=[{"role": "user", "content": prompt.text}],
        max_tokens=prompt.most_output,
    )
    text = "".join(block.text for block in message.content if block.type == "text")
    usage = _usage(message.usage) if message.usage else None
    return reply_of(text, message.stop_reason, _STOPS, usage)


def _usage(usage: types.Usage) -> Usage | None:
    """`input_tokens` leaves out what was read from the cache, and what was written to it."""
    cached = usage.cache_read_input_tokens or 0
    return usage_of(
        (usage.input_tokens or 0) + cached + (usage.cache_creation_input_tokens or 0),
        usage.output_tokens,
        cached,
        usage.output_tokens_details and usage.output_tokens_details.thinking_tokens,
    )
