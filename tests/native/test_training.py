"""When the loop trains, and what it is paid."""

import psutil
import pytest

from orrin import InputError, OrrinError
from orrin.values.outcomes import EffectKind
from support.fakes import Machine
from support.prose import prose


def read(world, lines, seed=0):
    world.write(f"{seed}.md", prose(lines, seed))
    world.agent.settle()


def outcomes(world):
    return [run.outcome for run in world.agent.native.status().runs]


def test_the_loop_trains_when_idle_and_is_paid_for_the_gain(trained):
    (run,) = trained.status.runs
    assert (run.outcome, run.before) == ("improved", pytest.approx(8))
    assert run.after == trained.status.model.bits_per_byte < 1
    (choice,) = [each for each in trained.choices if each.chosen == "train"]
    (entry,) = trained.ledger
    assert (entry.kind, entry.decision, entry.paid) == (EffectKind.LEARNING, choice.id, 0.4)
    assert [file.name for file in trained.file.parent.iterdir()] == [trained.file.name]


@pytest.mark.parametrize(
    ("settings", "lines"),
    [({}, 400), ({"native_daily_minutes": 0}, 400), ({"native_daily_minutes": 10}, 100)],
    ids=["virtual clock", "no budget", "little text"],
)
def test_it_does_not_start_by_itself(make_world, runs, settings, lines):
    world = make_world(**settings)
    read(world, lines)
    world.run(hours=1)
    assert runs == []


def test_it_waits_for_quiet_and_stops_when_there_is_nothing_to_learn(make_world, runs):
    world = make_world(native_daily_minutes=10)
    read(world, 400)
    for _ in range(12):
        world.agent.say("Hello")
        world.run(minutes=1)
    assert runs == []
    world.run(hours=6)
    assert outcomes(world) == ["improved"]
    read(world, 200, seed=1)
    world.run(hours=2)
    assert outcomes(world) == ["improved"] * 2
    assert {is_new for *_, is_new in runs[1].texts} == {False, True}
    assert runs[1].order.incumbent == runs[0].order.model
    ledger = world.agent.learning.report().ledger
    assert [each.paid for each in ledger if each.kind == EffectKind.LEARNING] == [0.4, 0.4]


def test_it_learns_to_wait_for_more_text_when_a_little_does_not_pay(make_taught, runs):
    world, runs.gain = make_taught(native_daily_minutes=60), 0
    for seed in range(100, 103):
        read(world, 15, seed)
        world.run(hours=3)
    assert len(runs) == 1
    assert sum("new text to learn" in thought for thought in world.thoughts()) > 2
    read(world, 200, seed=200)
    world.run(hours=9)
    assert len(runs) == 2


def test_the_daily_budget_holds_across_a_restart(make_world, runs):
    world = make_world(native_daily_minutes=6)
    for seed in range(3):
        read(world, 400, seed)
        world.run(hours=1)
        world.restart()
    assert [each.order.seconds for each in runs] == [360, 120]
    world.restart(days=1)
    world.run(hours=1)
    assert len(runs) == 3


@pytest.mark.parametrize("state", [{"battery": 0.9}, {"cpu": 0.95}, {"memory": 0.97}])
def test_it_waits_while_the_machine_is_on_battery_or_strained(make_world, runs, state):
    machine = Machine()
    usual = machine.reading
    machine.set(**state)
    world = make_world(probe=machine, native_daily_minutes=10)
    read(world, 400)
    world.run(minutes=30)
    assert runs == []
    machine.reading = usual
    world.run(minutes=30)
    assert outcomes(world) == ["improved"]


def test_unplugging_interrupts_a_run_and_the_next_resumes_it(make_world, runs):
    machine, resumed_from = Machine(), []
    world = make_world(probe=machine, native_daily_minutes=10)

    def unplug():
        machine.set(battery=0.9)
        world.core.waker("host")()

    runs.meanwhile = unplug
    read(world, 400)
    world.run(minutes=30)
    (run,) = world.agent.native.status().runs
    assert (run.reason, runs[0].is_ended) == ("the machine is on battery", True)
    assert run.seconds > 0
    machine.set(battery=None)
    runs.meanwhile = lambda: resumed_from.append(len(list((world.home / "native").iterdir())))
    world.run(hours=2)
    assert outcomes(world) == ["interrupted", "improved"]
    assert resumed_from[0] == 1


@pytest.mark.parametrize(
    ("others", "outcome", "reason"),
    [
        ([0.05] * 20, "improved", ""),
        ([0.05, 0.4, 0.4, 0.05] * 5, "improved", ""),
        ([0.4] * 20, "interrupted", "the machine is under strain"),
    ],
    ids=["its own load", "bursts", "lasting strain"],
)
def test_only_other_programs_strain_the_machine(
    make_world, runs, monkeypatch, others, outcome, reason
):
    monkeypatch.setattr("os.cpu_count", lambda: 2)
    machine, loads = Machine(), iter(others)
    usual, world = machine.reading, make_world(probe=machine, native_daily_minutes=10)
    world.run(hours=12)

    def take_a_core():
        runs.usage = runs.usage[0] + 15, psutil.virtual_memory().total * 0.3
        machine.set(cpu=0.5 + next(loads), memory=usual.memory + 0.3)
        world.clock.sleep(15)

    def end_of_run():
        if not world.agent.native.status().training:
            machine.reading, runs.usage = usual, (runs.usage[0], 0)
        return machine.reading

    runs.meanwhile, runs.length, machine.read = take_a_core, len(others), end_of_run
    read(world, 400)
    world.run(minutes=30)
    (run,) = world.agent.native.status().runs
    assert (run.outcome, run.reason) == (outcome, reason)
    assert any("is usual" in thought for thought in world.thoughts()) == (0.4 in others)


def test_only_one_run_goes_on_at_a_time(world, runs):
    world.agent.native.begin(1)
    with pytest.raises(InputError, match="already training"):
        world.agent.native.begin(1)
    assert world.agent.status().native == "training, 0% done"


def test_without_pytorch_it_says_how_to_turn_it_on(make_world, runs, monkeypatch):
    monkeypatch.setattr("orrin.native.wiring.find_spec", lambda _: None)
    world = make_world(native_daily_minutes=10)
    read(world, 400)
    world.run(minutes=30)
    assert runs == []
    assert "[native]" in world.agent.status().native
    assert world.agent.native.complete("The gard") == ""
    with pytest.raises(OrrinError, match="needs PyTorch"):
        world.agent.native.train()


def test_a_run_with_too_little_text_fails_clearly(world):
    world.agent.remember("Plums are ripe in August")
    with pytest.raises(OrrinError, match="under 200 bytes"):
        world.agent.native.train(minutes=1)
    assert outcomes(world) == ["failed"]
