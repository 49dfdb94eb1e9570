"""Calls in an idle week, the budget, a hanging provider, and what predicting cost saves."""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from statistics import median

import numpy as np

from benchmarks.ablations import interval
from benchmarks.daemon import Daemon, seconds_until
from orrin import Orrin, Settings, VirtualClock
from orrin.llm.results import Prompt

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from support.fakes import nonsense
from support.providers import FakeProvider, citing

START = datetime(2027, 3, 1, 9, tzinfo=UTC)
CALLERS = 20
BUDGET = 50_000
ROUNDS = 10
SEEDS = 10
QUESTIONS = 30


def idle_week(folder: Path, provider: FakeProvider) -> None:
    (notes := folder / "notes").mkdir()
    (notes / "lease.md").write_text("The lease ends on 30 September.")
    with Orrin(folder / "idle", clock=VirtualClock(START)) as agent:
        agent.llm.use("compatible", base_url=provider.url)
        agent.watch(notes)
        agent.say("Remind me every day at 8am to stretch")
        agent.say("Find out when the tiles arrive")
        agent.run_for(timedelta(days=7))
        print(f"Idle week: {len(provider.requests)} calls in {agent.status().cycles:,} cycles")


def budget(folder: Path, provider: FakeProvider) -> None:
    """The provider bills a token for each byte, and all the output that it is allowed."""
    billed = []

    def respond(request):
        sent = sum(len(turn["content"].encode()) for turn in request.body["messages"])
        billed.append(sent + request.body["max_tokens"])
        usage = {"prompt_tokens": sent, "completion_tokens": request.body["max_tokens"]}
        choice = {"message": {"content": "OK"}, "finish_reason": "stop"}
        time.sleep(0.05)
        return 200, {}, {"choices": [choice], "usage": usage}

    def call(agent: Orrin, seed: int) -> bool:
        random = Random(seed)
        text, most = "word " * random.randint(1, 100), random.randint(20, 400)
        prompt = Prompt(instructions="Be brief.", text=text, origins=(), most_output=most)
        return bool(agent._core.features["llm"].ask_llm("answer", prompt))

    provider.respond, granted = respond, []
    for first in range(0, 400, 80):
        with Orrin(folder / "budget", clock=VirtualClock(START)) as agent:
            agent.llm.use("compatible", base_url=provider.url)
            agent.llm.set_budget(BUDGET)
            with ThreadPoolExecutor(CALLERS) as pool:
                granted += pool.map(call, [agent] * 80, range(first, first + 80))
    print(
        f"Budget: {sum(billed):,} of {BUDGET:,} tokens billed;"
        f" {sum(granted)} of {len(granted)} calls made, by {CALLERS} threads over five starts"
    )


def hanging(folder: Path, provider: FakeProvider) -> None:
    """The two states take turns, so that other load on the machine falls on both alike."""
    (home := folder / "live").mkdir()
    settings = f'llm_provider = "compatible"\nllm_base_url = "{provider.url}"'
    (home / "config.toml").write_text(settings)
    replies, delays = {False: [], True: []}, {False: [], True: []}
    with Daemon(home) as daemon, ThreadPoolExecutor() as pool:
        for turn in range(2 * ROUNDS):
            if hangs := turn % 2 == 1:
                provider.released.clear()
                daemon.call("say", text=f"The {nonsense(turn, 1)} is {nonsense(turn + 99)}.")
                provider.say(f"It is {nonsense(turn + 99)} [1].")
                provider.hang()
                heard = len(provider.requests)
                waiting = pool.submit(daemon.call, "say", text=f"What is the {nonsense(turn, 1)}?")
                seconds_until(lambda heard=heard: len(provider.requests) > heard)
            for _ in range(10):
                began = time.perf_counter()
                daemon.call("say", text="hello")
                replies[hangs].append(time.perf_counter() - began)
            due = daemon.call("goals", kind="reminder", text="to go", when=["in 1 second"])["next"]
            seconds_until(lambda turn=turn: len(daemon.call("notices")) > turn)
            delays[hangs].append(time.time() - datetime.fromisoformat(due).timestamp())
            if hangs:
                assert not waiting.done()
                provider.released.set()
                waiting.result()
    for hangs, state in ((False, "No call out"), (True, "A call hanging")):
        print(
            f"{state}: a cycle that replies takes {1000 * median(replies[hangs]):.1f} ms;"
            f" reminders are {median(delays[hangs]):.3f} s late, and {max(delays[hangs]):.3f} s"
            " at most"
        )


def cost(folder: Path, provider: FakeProvider) -> None:
    """The same questions, which both quoting and the model get right, with and without it."""
    on, off = (
        np.array([_quiz(folder, provider, seed, predicts) for seed in range(SEEDS)])
        for predicts in (True, False)
    )
    for column, name in enumerate(("Tokens", "Calls", f"Right of {QUESTIONS}")):
        print(
            f"{name}: {on[:, column].mean():,.1f} with cost prediction,"
            f" {off[:, column].mean():,.1f} without; {interval((off - on)[:, column])}"
        )


def _quiz(folder: Path, provider: FakeProvider, seed: int, predicts: bool) -> tuple[int, int, int]:
    settings = Settings(
        llm_provider="compatible", llm_base_url=provider.url, cost_prediction=predicts
    )
    random, clock, right = Random(seed), VirtualClock(START), 0
    with Orrin(folder / f"{seed}-{predicts}", clock=clock, settings=settings, seed=seed) as agent:
        for _ in range(QUESTIONS):
            thing, place = nonsense(random.randrange(10**9), 2).split()
            agent.remember(f"The {thing} is in the {place}.")
            spent = random.randint(300, 1200), random.randint(20, 60)
            provider.say(citing(place, f"It is in the {place}"), spent=spent)
            right += place in agent.say(f"Where is the {thing}?").text
            clock.sleep(random.uniform(600, 7200))
        return sum(day.usage.total for day in agent.llm.spending()), agent.status().llm_calls, right


def main() -> None:
    parts = {"idle": idle_week, "budget": budget, "hanging": hanging, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", choices=parts)
    only = parser.parse_args().only
    for measure in [parts[only]] if only else parts.values():
        with tempfile.TemporaryDirectory() as folder, FakeProvider() as provider:
            measure(Path(folder), provider)


if __name__ == "__main__":
    main()
