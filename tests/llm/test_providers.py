"""Each real SDK, against a loopback server."""

import json

import pytest

from orrin.base.providers import Provider
from orrin.base.text import installing
from orrin.llm import gate
from orrin.llm.endpoints import PROFILES
from orrin.llm.results import Problem, llm_ok
from orrin.llm.types import Usage
from support.prompts import ask

KEY_HEADERS = {"anthropic": "x-api-key", "gemini": "x-goog-api-key"}


@pytest.fixture(params=list(Provider))
def name(request, monkeypatch):
    for each, profile in PROFILES.items():
        monkeypatch.setenv(profile.key_variable, f"{each}-key")
    return request.param


@pytest.fixture
def world(connect, name):
    return connect(name, llm_model="small")


def test_a_reply_comes_with_its_usage_and_without_its_thinking(world, provider):
    result = ask(world)
    assert llm_ok(result, "answer")
    assert not llm_ok(result, "skill")
    assert (result.text, result.usage) == ("OK", Usage(100, 20, cached=40, reasoning=5))
    assert world.agent.llm.report().spent_today == 120


def test_the_request_is_in_the_providers_own_terms(world, provider, name):
    ask(world, most_output=77)
    (request,) = provider.requests
    user, system = {"role": "user", "content": "Hello?"}, {"role": "system", "content": "Be brief."}
    chat = {"model": "small", "messages": [system, user]}
    assert (request.path, request.body) == {
        "openai": ("/chat/completions", chat | {"max_completion_tokens": 77, "store": False}),
        "compatible": ("/chat/completions", chat | {"max_tokens": 77}),
        "anthropic": (
            "/v1/messages",
            {"model": "small", "system": "Be brief.", "messages": [user], "max_tokens": 77},
        ),
        "gemini": (
            "/v1beta/models/small:generateContent",
            {
                "contents": [{"parts": [{"text": "Hello?"}], "role": "user"}],
                "systemInstruction": {"parts": [{"text": "Be brief."}], "role": "user"},
                "generationConfig": {"maxOutputTokens": 77},
            },
        ),
    }[name]


def test_each_failure_is_typed_and_is_tried_once(world, provider, other):
    cases = [
        (lambda: provider.fail(401), Problem.UNAUTHORISED),
        (lambda: provider.fail(429), Problem.RATE_LIMITED),
        (lambda: provider.fail(500), Problem.SERVER_ERROR),
        (lambda: provider.fail(404), Problem.REJECTED),
        (lambda: provider.fail(307, location=other.url), Problem.REJECTED),
        (lambda: provider.send(b"<html>Bad gateway</html>", 502), Problem.SERVER_ERROR),
        (lambda: provider.send(b"<html>Sign in</html>"), Problem.MALFORMED),
        (lambda: provider.send(b'{"choices": [{"mess'), Problem.MALFORMED),
        (lambda: provider.send(dict.fromkeys(("choices", "content", "candidates"), 7)), None),
        (lambda: provider.send(b" " * (5 << 20)), Problem.MALFORMED),
        (lambda: provider.send(b""), None),
        (lambda: provider.send({}), None),
        (lambda: provider.say(" \n"), Problem.EMPTY),
        (lambda: provider.say("The lease ends", stop="truncated"), Problem.TRUNCATED),
        (lambda: provider.say("I cannot help.", stop="refused"), Problem.REFUSED),
        (lambda: provider.say("Calling a tool", stop="unknown"), Problem.MALFORMED),
    ]
    for number, (arrange, problem) in enumerate(cases, 1):
        world.features.llm.gate.breakers.close_all()
        arrange()
        result = ask(world)
        assert result.problem in ([problem] if problem else [Problem.MALFORMED, Problem.EMPTY])
        assert not any((result, llm_ok(result, "answer"), hasattr(result, "text")))
        assert len(provider.requests) == number
    assert other.requests == world.agent.status().faults == []


def test_a_hang_and_a_trickle_both_end_at_the_deadline(world, provider):
    for stall in (provider.hang, provider.drip):
        stall()
        assert ask(world, patience=0.2).problem is Problem.TIMED_OUT


def test_a_server_that_is_down_costs_nothing(world, provider):
    provider.close()
    assert ask(world).problem is Problem.UNREACHABLE
    assert world.agent.llm.report().spent_today == 0


@pytest.mark.parametrize("reported", [{"usage": False}, {"spent": (100, -900)}])
def test_usage_that_is_missing_or_absurd_is_estimated(world, provider, reported):
    provider.say("word " * 60, **reported)
    usage = ask(world, text="word " * 300).usage
    assert usage.estimated
    assert 300 <= usage.input <= 600
    assert 60 <= usage.output <= 120


def test_no_variable_of_an_sdk_redirects_a_call_or_adds_to_it(
    world, provider, other, name, monkeypatch
):
    for variable in (
        *("OPENAI_BASE_URL", "ANTHROPIC_BASE_URL", "GOOGLE_GEMINI_BASE_URL"),
        *("GOOGLE_VERTEX_BASE_URL", "HTTP_PROXY", "http_proxy", "HTTPS_PROXY", "ALL_PROXY"),
    ):
        monkeypatch.setenv(variable, other.url)
    for variable in (
        *("OPENAI_ORG_ID", "OPENAI_PROJECT_ID", "OPENAI_ADMIN_KEY", "ANTHROPIC_AUTH_TOKEN"),
        *("GEMINI_API_KEY", "GOOGLE_CLOUD_PROJECT", "GOOGLE_GENAI_API_VERSION"),
    ):
        monkeypatch.setenv(variable, "ambient")
    for variable in ("OPENAI_CUSTOM_HEADERS", "ANTHROPIC_CUSTOM_HEADERS"):
        monkeypatch.setenv(variable, "Authorization: Bearer ambient\nX-Team: ambient")
    for variable in ("GOOGLE_GENAI_USE_VERTEXAI", "GOOGLE_GENAI_USE_ENTERPRISE"):
        monkeypatch.setenv(variable, "true")
    monkeypatch.setenv("GOOGLE_GENAI_CLIENT_MODE", "replay")
    monkeypatch.setenv("NO_PROXY", "")
    monkeypatch.setenv("no_proxy", "")
    assert ask(world)
    (request,) = provider.requests
    assert "ambient" not in str(request)
    keys = {header: value for header, value in request.headers.items() if "-key" in value}
    bearer = "" if name in KEY_HEADERS else "Bearer "
    assert keys == {KEY_HEADERS.get(name, "authorization"): f"{bearer}{name}-key"}
    assert other.requests == []


def test_a_key_that_an_error_repeats_is_neither_shown_nor_stored(world, provider, name):
    provider.fail(401, f"Incorrect: {name}-key")
    assert ask(world).reason.endswith("answered 401: Incorrect: [secret]")
    assert f"{name}-key".encode() not in world.stored_bytes()


def test_only_a_provider_that_needs_an_sdk_asks_for_it_to_be_installed(world, name, monkeypatch):
    monkeypatch.setattr(gate, "is_installed", lambda _: False)
    result = ask(world)
    if package := {"anthropic": "anthropic", "gemini": "google-genai"}.get(name):
        assert result.problem is Problem.NO_SDK
        assert f"pip install {package}" in result.reason
    else:
        assert result.text == "OK"


def test_a_local_models_thinking_is_left_out(connect, provider):
    provider.say("<think>\nIs it?\n</think>\nIt is.")
    assert ask(connect()).text == "It is."


def test_a_local_server_need_give_no_reason_for_stopping(connect, provider):
    usage = {"prompt_tokens": 9, "completion_tokens": 300}
    provider.send({"choices": [{"message": {"content": "It is."}}], "usage": usage})
    world = connect()
    assert ask(world).text == "It is."
    assert ask(world, most_output=300).problem is Problem.TRUNCATED


def test_gemini_is_not_left_to_continue_by_itself_and_its_delay_is_read(
    connect, provider, monkeypatch
):
    monkeypatch.setenv("GOOGLE_API_KEY", "key")
    world = connect("gemini")
    provider.send({"candidates": [{"finishReason": "CONTINUATION", "continuationToken": "YQ=="}]})
    assert (ask(world).problem, len(provider.requests)) == (Problem.TRUNCATED, 1)
    provider.send({"promptFeedback": {"blockReason": "SAFETY"}})
    assert ask(world).problem is Problem.REFUSED
    provider.send({"error": {"message": "Quota", "details": [{}, {"retryDelay": "41s"}]}}, 429)
    assert ask(world).retry_after == 41


def test_thinking_that_the_prompt_opened_is_left_out(connect, provider):
    provider.say("Is it? Perhaps.\n</think>\n\nIt is.")
    assert ask(connect()).text == "It is."


def test_a_model_that_thinks_past_its_allowance_is_given_room(connect, provider):
    def respond(request):
        has_room = json.loads(request.raw)["max_tokens"] > 5000
        message = {"content": "It is." if has_room else ""}
        choice = {"message": message, "finish_reason": "stop" if has_room else "length"}
        return 200, {}, {"choices": [choice], "usage": {"prompt_tokens": 9, "completion_tokens": 9}}

    world, provider.respond = connect(), respond
    assert [ask(world).text, ask(world).text] == ["It is.", "It is."]
    assert len(provider.requests) == 3


def test_where_there_is_no_pip_the_remedy_uses_uv(connect, monkeypatch):
    monkeypatch.setenv("ANTHROPIC_API_KEY", "key")
    world = connect("anthropic")
    monkeypatch.setattr(gate, "is_installed", lambda _: False)
    monkeypatch.setattr(installing, "find_spec", lambda _: None)
    assert "`uv pip install " in ask(world).reason
