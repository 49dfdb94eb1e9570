"""Gemini's generateContent."""

from google.genai import Client, types
from google.genai.client import DebugConfig

from orrin.llm.providers import Reply, reply_of, usage_of
from orrin.llm.providers.wire import Wire
from orrin.llm.results import Problem, Prompt
from orrin.llm.types import Usage

_VERSION = "v1beta"
_BRIEFLY = types.ThinkingConfig(thinking_budget=2048)
_REFUSALS = ("SAFETY", "RECITATION", "LANGUAGE", "BLOCKLIST", "PROHIBITED_CONTENT", "SPII")
_STOPS: dict[str, Problem | None] = {
    "STOP": None,
    "MAX_TOKENS": Problem.TRUNCATED,
    "CONTINUATION": Problem.TRUNCATED,
    **dict.fromkeys((*_REFUSALS, "BLOCKED"), Problem.REFUSED),
}


def generate(wire: Wire, prompt: Prompt) -> Reply:
    # Left unset, each of these would be taken from a variable.
    client = Client(
        api_key="unset",
        vertexai=False,
        debug_config=DebugConfig(client_mode=None, replays_directory=None, replay_id=None),
        http_options=types.HttpOptions(
            base_url=wire.endpoint.address.removesuffix(f"/{_VERSION}"),
            api_version=_VERSION,
            httpx_client=wire.client,
        ),
    )
    response = client.models.generate_content(
        model=wire.endpoint.model,
        contents=prompt.text,
        config=types.GenerateContentConfig(
            system_instruction=prompt.instructions,
            max_output_tokens=prompt.most_output,
            thinking_config=_BRIEFLY if prompt.is_for_thinker else None,
            # Either would make further requests, which the budget has not reserved for.
            automatic_continuation=False,
            automatic_function_calling=types.AutomaticFunctionCallingConfig(disable=True),
        ),
    )
    usage = _usage(response.usage_metadata) if response.usage_metadata else None
    if not response.candidates:
        is_blocked = response.prompt_feedback and response.prompt_feedback.block_reason
        return reply_of("", "BLOCKED" if is_blocked else "STOP", _STOPS, usage)
    candidate = response.candidates[0]
    parts = (candidate.content.parts if candidate.content else None) or ()
    text = "".join(part.text or "" for part in parts if not part.thought)
    return reply_of(text, candidate.finish_reason and candidate.finish_reason.value, _STOPS, usage)


def _usage(usage: types.GenerateContentResponseUsageMetadata) -> Usage | None:
    """The prompt's count includes the cache, but the candidates' leaves out the thoughts."""
    thoughts = usage.thoughts_token_count or 0
    return usage_of(
        (usage.prompt_token_count or 0) + (usage.tool_use_prompt_token_count or 0),
        (usage.candidates_token_count or 0) + thoughts,
        usage.cached_content_token_count,
        thoughts,
    )
