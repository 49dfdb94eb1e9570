"""Real threads, a real daemon and the installed command."""

import json
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from orrin import Orrin, Settings
from orrin.values.origins import MARK
from support.fakes import Machine
from support.live import eventually
from support.providers import citing

FACT, QUESTION = "My locksmith is Quillfeather Ombrosa.", "Who is my locksmith?"


@pytest.fixture
def agent(tmp_path, provider):
    settings = Settings(llm_provider="compatible", llm_base_url=provider.url)
    with Orrin(tmp_path / "home", settings=settings, probe=Machine()) as agent:
        agent.start(restart=lambda: None)
        agent.say(FACT)
        provider.say(citing("Ombrosa", "Ombrosa is your locksmith"))
        provider.hang()
        yield agent


def test_a_hanging_provider_holds_up_neither_reminders_nor_other_replies(agent, provider):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(agent.say, QUESTION)
        eventually(lambda: provider.requests)
        agent.say("Remind me in 1 second to stretch")
        eventually(agent.notices)
        assert not waiting.done()
        provider.released.set()
        assert waiting.result().text.startswith(MARK)


def test_what_is_forgotten_during_a_call_does_not_come_back_with_the_reply(agent, provider):
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(agent.say, QUESTION)
        eventually(lambda: provider.requests)
        agent.forget("Quillfeather")
        provider.released.set()
        assert "Ombrosa" not in waiting.result().text
    agent.close()
    assert b"Ombrosa" not in agent.home.database.read_bytes()


def test_after_a_crash_in_a_call_the_question_is_answered_without_another(shell, provider):
    shell.environment |= {"ORRIN_LLM_PROVIDER": "compatible", "ORRIN_LLM_BASE_URL": provider.url}
    provider.hang()
    daemon = shell.start()
    daemon.say(FACT)
    with ThreadPoolExecutor() as pool:
        pool.submit(daemon.say, QUESTION)
        eventually(lambda: provider.requests)
        daemon.process.kill()
    daemon = shell.start()
    turns = eventually(lambda: [t for t in daemon.get("now")["turns"] if t["said"] == QUESTION])
    assert turns[0]["reply"].startswith(f"Quillfeather Ombrosa\n“{FACT}”")
    assert len(provider.requests) == 1
    assert daemon.get("llm")["spent_today"] > 2000

    assert shell.json("llm", "budget", "50k")["budget"] == 50_000
    assert FACT in shell.json("llm", "sent")[0]["text"]
    assert "~2," in shell.run("llm", "cost").stdout
    assert "ORRIN_LLM_PROVIDER is set" in shell.error("llm", "off")


def test_the_commands_work_with_no_daemon(shell, provider):
    assert shell.json("llm", "use", "compatible", "--base-url", provider.url)["problem"] == ""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    _, refusal = shell.spawn("llm", "key", **pipes).communicate("pasted-here\n")
    assert "ORRIN_LLM_API_KEY" in refusal
    shell.run("say", FACT)
    provider.say(citing("Ombrosa", "Ombrosa is your locksmith"))
    assert shell.json("say", QUESTION)["text"].startswith(MARK)
    trace = json.loads(shell.run("llm", "shape", "export").stdout)
    assert trace["messages"][-1]["content"] == "Ombrosa is your locksmith [1]."
