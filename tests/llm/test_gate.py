"""Who may call, the budget, the breakers and the record."""

from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from orrin.base.errors import OrrinError
from orrin.llm.results import Problem
from support.live import eventually
from support.prompts import ask


def wait(world, **span):
    world.clock.advance(timedelta(**span))


def test_a_key_in_the_environment_turns_nothing_on(make_world, provider, monkeypatch):
    for variable in ("OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GOOGLE_API_KEY"):
        monkeypatch.setenv(variable, "key")
    world = make_world(llm_base_url=provider.url)
    world.agent.say("The lease ends in May.")
    assert "May" in world.agent.say("When does the lease end?").text
    assert ask(world).problem is Problem.DISABLED
    assert provider.requests == []


def test_a_caller_off_the_allowlist_is_refused_unless_that_is_lifted(connect, provider):
    assert ask(connect(), "plug-in").problem is Problem.NOT_ALLOWED
    assert provider.requests == []
    assert ask(connect(llm_tool_only=False), "plug-in")


def test_no_call_is_made_within_a_cycle(world, provider):
    with world.core.store.transaction():
        assert ask(world).problem is Problem.NOT_ALLOWED
    assert provider.requests == []


def test_without_a_key_nothing_is_sent_and_planners_know_it(connect, provider):
    world = connect("openai")
    assert "OPENAI_API_KEY" in ask(world).reason
    assert not world.features.llm.is_available("answer")
    assert provider.requests == []


def test_an_enormous_prompt_is_refused(world):
    assert ask(world, text="word " * 50_000).problem is Problem.TOO_LONG


def test_the_record_is_what_was_sent_less_any_secret_and_expires(world, provider):
    ask(world, text="The wifi password is hunter22.")
    (call,) = world.agent.llm.sent()
    assert call.text == provider.requests[0].text == "The wifi password is [secret]"
    assert (call.instructions, call.reply, call.address) == ("Be brief.", "OK", provider.url)
    wait(world, days=31)
    world.run(hours=7)
    assert world.agent.llm.sent() == []
    assert world.agent.llm.report().calls == 1


def test_the_budget_holds_under_twenty_callers_at_once(connect, provider):
    world = connect(llm_daily_token_budget=2000)
    provider.say("OK", spent=(79, 200))  # all that each could cost
    provider.hang()
    with ThreadPoolExecutor(20) as pool:
        calls = [pool.submit(ask, world, most_output=200) for _ in range(20)]
        eventually(lambda: sum(call.done() for call in calls) + len(provider.requests) == 20)
        provider.released.set()
    assert len(provider.requests) == 2000 // 279
    assert {call.result().problem for call in calls if not call.result()} == {Problem.OVER_BUDGET}
    assert world.agent.llm.report().spent_today == 7 * 279


def test_the_budget_outlasts_a_restart_and_ends_at_the_users_midnight(connect, provider):
    world = connect(llm_daily_token_budget=500)
    assert [bool(ask(world)) for _ in range(3)] == [True, True, False]
    assert [request.body["max_tokens"] for request in provider.requests] == [421, 301]
    world.restart(hours=14, minutes=59)
    assert not world.features.llm.is_available("answer")
    wait(world, minutes=1)
    assert ask(world, "goal")
    spending = [(s.day, s.caller, s.calls, s.usage.total) for s in world.agent.llm.spending()]
    assert spending == [("2027-03-02", "goal", 1, 120), ("2027-03-01", "answer", 2, 240)]


def test_a_call_that_never_comes_back_stays_charged_in_full(world, provider):
    provider.hang()
    ask(world, most_output=300, patience=0.1)
    world.restart()
    assert world.agent.llm.report().spent_today == 379


def test_a_breaker_opens_for_one_caller_survives_a_restart_and_probes(world, provider):
    provider.fail(500)
    assert [ask(world).problem for _ in range(4)] == [*[Problem.SERVER_ERROR] * 3, Problem.PAUSED]
    world.restart(seconds=59)
    assert [world.features.llm.is_available(c) for c in ("answer", "goal")] == [False, True]
    wait(world, seconds=1)
    assert ask(world).problem is Problem.SERVER_ERROR
    provider.say("OK")
    wait(world, seconds=119)
    assert ask(world).problem is Problem.PAUSED
    wait(world, seconds=1)
    assert ask(world)
    provider.fail(500)
    assert [ask(world).problem for _ in range(2)] == [Problem.SERVER_ERROR] * 2


def test_only_one_probe_is_out_at_a_time(world, provider):
    provider.fail(500)
    for _ in range(3):
        ask(world)
    wait(world, minutes=1)
    provider.say("OK")
    provider.hang()
    with ThreadPoolExecutor() as pool:
        probe = pool.submit(ask, world)
        eventually(lambda: len(provider.requests) == 4)
        assert ask(world).problem is Problem.PAUSED
        provider.released.set()
    assert probe.result()


@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_pauses_every_caller_at_once(world, provider, as_date):
    later = format_datetime(datetime.now(UTC) + timedelta(hours=2), usegmt=True)
    provider.fail(429, retry_after=later if as_date else "7200")
    ask(world)
    provider.say("OK")
    world.restart(minutes=115)
    assert ask(world, "goal").problem is Problem.PAUSED
    wait(world, minutes=5)
    assert ask(world, "goal")


@pytest.mark.parametrize("header", ["soon", "-5", "nan", "inf", ""])
def test_a_senseless_retry_after_is_ignored(world, provider, header):
    provider.fail(429, retry_after=header)
    assert ask(world).problem is Problem.RATE_LIMITED
    assert world.agent.llm.report().pauses == []


def test_the_connection_test_explains_a_failure_and_ends_a_pause(world, provider):
    provider.fail(401, "Bad key")
    for _ in range(3):
        ask(world)
    with pytest.raises(OrrinError, match="answered 401: Bad key"):
        world.agent.llm.test()
    assert "Bad key" in world.agent.llm.report().last_failure
    provider.say("OK")
    assert world.agent.llm.test() == "default replied, for 120 tokens."
    assert ask(world)
