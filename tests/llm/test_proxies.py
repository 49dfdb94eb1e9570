"""A network's proxy carries HTTPS to other machines, and nothing else."""

import httpx2
import pytest

from orrin.llm.providers.wire import _proxy_for
from orrin.llm.results import Problem
from support.prompts import ask


@pytest.fixture(autouse=True)
def _proxy(other, monkeypatch):
    other.fail(407)
    for name in ("http_proxy", "https_proxy", "all_proxy"):
        monkeypatch.setenv(name, other.url)
    monkeypatch.setenv("no_proxy", "inside.invalid")
    monkeypatch.setenv("ORRIN_LLM_API_KEY", "the-key")


@pytest.fixture
def world(make_world):
    return make_world(llm_provider="compatible", llm_base_url="https://hosted.invalid/v1")


def test_a_hosted_provider_is_sought_by_a_tunnel_that_shows_only_its_name(world, other):
    assert ask(world).problem is Problem.UNREACHABLE
    (request,) = other.requests
    assert (request.path, request.raw) == ("hosted.invalid:443", "")
    assert "the-key" not in str(request)
    assert world.agent.llm.report().spent_today == 0


@pytest.mark.parametrize(
    "address",
    [
        *("https://localhost:8443", "https://127.0.0.2", "https://[::1]", "https://a.localhost"),
        *("http://hosted.invalid", "https://llm.inside.invalid"),
    ],
)
def test_this_machine_plain_http_and_exempt_hosts_get_no_proxy(address):
    assert _proxy_for(httpx2.URL(address)) is None


def test_an_unusable_proxy_is_named_without_its_password(world, monkeypatch):
    monkeypatch.setenv("https_proxy", "gopher://me:hunter2@127.0.0.1")
    reason = ask(world).reason
    assert "HTTPS_PROXY" in reason
    assert "hunter2" not in reason
