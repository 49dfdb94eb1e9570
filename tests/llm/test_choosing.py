"""Providers, addresses and keys."""

import pytest

from orrin import Orrin, VirtualClock
from orrin.base.errors import InputError
from orrin.llm.endpoints import PROFILES
from support.prompts import ask
from support.world import START


@pytest.fixture
def world(make_world):
    return make_world()


def reopened(world):
    world.agent.close()
    with Orrin(world.home, clock=world.clock) as agent:
        return agent.llm.report()


def test_a_choice_holds_from_the_next_call_and_is_saved(world, provider, other):
    (world.home / "config.toml").write_text("# mine\nport = 1234\n")
    world.agent.llm.use("compatible", "one", provider.url)
    assert ask(world).model == "one"
    world.agent.llm.use(" Compatible", "two", f" {other.url}/v1/chat/completions/ ")
    world.agent.llm.set_budget(9000)
    assert ask(world).model == "two"
    assert [r.path for r in other.requests] == ["/v1/chat/completions"]
    report = reopened(world)
    assert (report.model, report.address, report.budget) == ("two", f"{other.url}/v1", 9000)
    assert (world.home / "config.toml").read_text().startswith("# mine\nport = 1234\n")


def test_off_is_off(world, provider):
    world.agent.llm.use("compatible", base_url=provider.url)
    world.agent.llm.turn_off()
    assert not ask(world)
    assert reopened(world).provider is None


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        (("mistral",), "bad provider"),
        (("compatible",), "needs a base URL"),
        (("compatible", "", "localhost:11434"), "such as http://"),
        (("compatible", "", "http://me:pw@127.0.0.1"), "no key, password or query"),
        (("compatible", "", "http://127.0.0.1:port"), "bad base url"),
        (("compatible", "two words", "http://127.0.0.1"), "bad model"),
        (("openai", "", "http://anthropic.invalid/v1"), "anthropic's address"),
    ],
)
def test_a_bad_choice_is_refused_and_changes_nothing(world, choice, message):
    with pytest.raises(InputError, match=message):
        world.agent.llm.use(*choice)
    assert world.agent.llm.report().provider is None


def test_another_provider_never_inherits_an_address(world, provider, monkeypatch):
    world.agent.llm.use("compatible", "local", provider.url)
    assert world.agent.llm.use("openai").address == PROFILES["openai"].address
    world.agent.llm.use("compatible", "local", provider.url)
    monkeypatch.setenv("ORRIN_LLM_PROVIDER", "anthropic")
    report, profile = reopened(world), PROFILES["anthropic"]
    assert (report.address, report.model) == (profile.address, profile.model)


def test_an_address_left_in_the_environment_gets_no_key(world, provider, monkeypatch):
    world.agent.llm.use("openai")
    monkeypatch.setenv("ORRIN_LLM_BASE_URL", provider.url)
    assert "may be meant for another provider" in reopened(world).problem


def test_a_variable_outranks_a_choice(make_world, monkeypatch):
    monkeypatch.setenv("ORRIN_LLM_DAILY_TOKEN_BUDGET", "100")
    with pytest.raises(InputError, match="ORRIN_LLM_DAILY_TOKEN_BUDGET is set"):
        make_world().agent.llm.set_budget(None)


def test_a_pasted_key_goes_to_the_keychain_and_to_its_own_address(
    world, provider, other, keychain, monkeypatch
):
    monkeypatch.setenv("OPENAI_API_KEY", "for-openai")
    llm = world.agent.llm
    llm.use("compatible", base_url=provider.url)
    assert llm.set_key(" pasted-here\n").key == "the keychain"
    ask(world)
    llm.use("compatible", base_url=other.url)
    ask(world)
    assert provider.requests[0].headers["authorization"] == "Bearer pasted-here"
    assert "authorization" not in other.requests[0].headers
    llm.use("compatible", base_url=provider.url)
    assert list(keychain.kept.values()) == ["pasted-here"]
    assert llm.remove_key().key == ""
    assert b"pasted-here" not in world.stored_bytes()


def test_with_no_keychain_the_variable_is_named(world):
    world.agent.llm.use("gemini")
    with pytest.raises(InputError, match=r"no keychain here.*GOOGLE_API_KEY"):
        world.agent.llm.set_key("pasted-here")


def test_a_backend_of_plain_files_is_no_keychain(world, keychain):
    keychain.priority = 0.5
    world.agent.llm.use("openai")
    with pytest.raises(InputError, match="no keychain"):
        world.agent.llm.set_key("pasted-here")
    assert keychain.kept == {}


def test_variables_alone_choose_a_provider(tmp_path, provider, monkeypatch):
    for name, value in {"PROVIDER": "compatible", "MODEL": "m", "BASE_URL": provider.url}.items():
        monkeypatch.setenv(f"ORRIN_LLM_{name}", value)
    provider.say("Your dentist is Dr Lind [1].")
    with Orrin(tmp_path / "home", clock=VirtualClock(START)) as agent:
        agent.say("My dentist is Dr Lind.")
        assert agent.say("Who is my dentist?").text.startswith("Written by the LLM (m)")
        assert agent.status().llm_calls == 1
