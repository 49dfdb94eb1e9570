from orrin.core.peers.auditors import RUT
from orrin.core.selection import penalties
from orrin.values.percepts import Urge
from support.fakes import Arm, Machine, nonsense


def test_the_observer_reports_a_rut(world, monkeypatch):
    monkeypatch.setattr(penalties, "RUT_AFTER", 999)
    world.agent.register(Arm("fidget"))
    for number in range(RUT + 5):
        world.perceive(nonsense(number), intensity=0.3, urge=Urge.EXAMINE)
        world.run(minutes=10)
    assert world.held() == [f"fidget has run {RUT} times in a row without paying"]


def test_the_reward_auditor_reports_pay_that_the_user_disagrees_with(world):
    world.run(minutes=5)
    for number in range(5):
        log = world.notes / f"{nonsense(number, 1)}.log"
        (notice,) = world.logs(f"ERROR {nonsense(number)}", to=log)
        world.agent.rate(notice.id, useful=False)
    world.run(hours=1)
    world.restart()
    world.run(hours=1)
    assert world.held() == ["5 of the last 5 notices you rated were not useful"]


def test_stalled_work_and_lasting_strain_are_each_reported_once(make_world):
    machine = Machine()
    machine.set(memory=0.99)
    world = make_world(probe=machine)
    world.write("lease.md", "The lease ends on 30 June.")
    world.run(hours=4)
    (stalled,) = [notice for notice in world.agent.notices() if "No progress" in notice.text]
    assert "goal drift" in world.agent.why(stalled.decision).triggers
    (remark,) = world.held()
    assert remark.startswith("Strain has been high")


def test_time_spent_closed_is_not_a_stall(make_world):
    machine = Machine()
    machine.set(memory=0.99)
    world = make_world(probe=machine)
    world.write("lease.md", "The lease ends on 30 June.")
    world.run(minutes=5)
    world.clock.sleep(8 * 3600)
    world.run(minutes=5)
    assert not any("No progress" in text for text in world.told())
