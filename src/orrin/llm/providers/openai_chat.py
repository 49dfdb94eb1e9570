"""OpenAI's Chat Completions, which compatible and local servers also speak."""

import re

from openai import OpenAI, omit
from openai.types import CompletionUsage

from orrin.base.providers import Provider
from orrin.llm.providers import Reply, reply_of, usage_of
from orrin.llm.providers.wire import Wire
from orrin.llm.results import Problem, Prompt
from orrin.llm.types import Usage

_STOPS = {
    "stop": None,
    "eos": None,
    "length": Problem.TRUNCATED,
    "content_filter": Problem.REFUSED,
    "refusal": Problem.REFUSED,
}
_THINKING = re.compile(r"(?s)^.*</think(?:ing)?>|^\s*<think(?:ing)?>.*")
"""Local reasoning models put it in the text. The opening tag may be part of the prompt."""


def client_on(wire: Wire) -> OpenAI:
    """The wire adds the real key."""
    return OpenAI(
        api_key="unset", base_url=wire.endpoint.address, max_retries=0, http_client=wire.client
    )


def generate(wire: Wire, prompt: Prompt) -> Reply:
    # OpenAI's newer models refuse `max_tokens`, and many other servers know nothing else.
    is_openai = wire.endpoint.provider is Provider.OPENAI
    completion = client_on(wire).chat.completions.create(
        model=wire.endpoint.model,
        messages=[
            {"role": "system", "content": prompt.instructions},
            {"role": "user", "content": prompt.text},
        ],
        max_completion_tokens=prompt.most_output if is_openai else omit,
        max_tokens=omit if is_openai else prompt.most_output,
        reasoning_effort="low" if is_openai and prompt.is_for_thinker else omit,
        store=False if is_openai else omit,
    )
    usage = _usage(completion.usage) if completion.usage else None
    if completion.choices == []:
        return reply_of("", "stop", _STOPS, usage)
    choice = completion.choices[0]
    stop = "refusal" if choice.message.refusal else choice.finish_reason
    if not (stop or is_openai):  # some local servers give no reason
        stop = "length" if usage and usage.output >= prompt.most_output else "stop"
    return reply_of(_THINKING.sub("", choice.message.content or ""), stop, _STOPS, usage)


def _usage(usage: CompletionUsage) -> Usage | None:
    """Some compatible servers count reasoning in the total, but not in the completion."""
    output = usage.completion_tokens
    if all(isinstance(each, int) for each in (usage.total_tokens, usage.prompt_tokens, output)):
        output = max(output, usage.total_tokens - usage.prompt_tokens)
    return usage_of(
        usage.prompt_tokens,
        output,
        usage.prompt_tokens_details and usage.prompt_tokens_details.cached_tokens,
        usage.completion_tokens_details and usage.completion_tokens_details.reasoning_tokens,
    )
