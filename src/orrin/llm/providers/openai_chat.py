"""OpenAI's Chat Completions, which compatible and local servers also speak.

It is one request. The SDK would add 33 MB to every install.
"""

import re
from typing import Any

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


def call(wire: Wire, method: str, route: str, **body: Any) -> Any:
    url = f"{wire.endpoint.address.rstrip('/')}/{route}"
    return wire.client.request(method, url, headers={"accept": "application/json"}, **body).json()


def generate(wire: Wire, prompt: Prompt) -> Reply:
    messages = [
        {"role": "system", "content": prompt.instructions},
        {"role": "user", "content": prompt.text},
    ]
    request: dict[str, object] = {"model": wire.endpoint.model, "messages": messages}
    # OpenAI's newer models refuse `max_tokens`, and many other servers know nothing else.
    if is_openai := wire.endpoint.provider is Provider.OPENAI:
        request |= {"max_completion_tokens": prompt.most_output, "store": False}
        request |= {"reasoning_effort": "low"} if prompt.is_for_thinker else {}
    else:
        request["max_tokens"] = prompt.most_output
    completion = call(wire, "POST", "chat/completions", json=request)
    usage = _usage(completion.get("usage") or {})
    if completion["choices"] == []:
        return reply_of("", "stop", _STOPS, usage)
    choice = completion["choices"][0]
    stop = "refusal" if choice["message"].get("refusal") else choice.get("finish_reason")
    if not (stop or is_openai):  # some local servers give no reason
        stop = "length" if usage and usage.output >= prompt.most_output else "stop"
    return reply_of(_THINKING.sub("", choice["message"].get("content") or ""), stop, _STOPS, usage)


def _usage(usage: dict[str, Any]) -> Usage | None:
    """Some compatible servers count reasoning in the total, but not in the completion."""
    counts: list[Any] = [usage.get(f"{part}_tokens") for part in ("prompt", "completion", "total")]
    input_, output, total = counts
    if all(isinstance(each, int) for each in counts):
        output = max(output, total - input_)
    cached = (usage.get("prompt_tokens_details") or {}).get("cached_tokens")
    reasoning = (usage.get("completion_tokens_details") or {}).get("reasoning_tokens")
    return usage_of(input_, output, cached, reasoning)
