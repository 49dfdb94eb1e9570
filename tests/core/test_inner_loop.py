from random import Random

from orrin.core.loop.inner import DEEPEST, Depths, Evidence, Hypothesis, InnerLoop
from orrin.values import origins
from orrin.values.functions import Moment
from orrin.values.percepts import Urge
from orrin.values.workspace import Candidate

FOCUS = Candidate(kind="k", text="t", theme="t", intensity=1, importance=1, urge=Urge.KEEP)


def deliberation(world, *evidence_for_each):
    hypotheses = [
        Hypothesis(f"question {n}", 1 - n / 100, lambda found=found: found)
        for n, found in enumerate(evidence_for_each)
    ]
    loop = InnerLoop(Depths(), [lambda _: hypotheses], world.core.faults, Random(0))
    return lambda: loop.deliberate(Moment(time=0, decision=1, focus=FOCUS)).conclusion


def test_its_conclusion_changes_what_is_selected(make_world):
    warning = "WARN payment gateway is answering slowly"
    assert make_world().logs(warning) == []
    world = make_world()
    world.agent.say("The payment gateway is our most fragile part")
    (notice,) = world.logs(warning)
    assert "most fragile part" in notice.text
    assert world.agent.why(notice.decision).conclusion.findings[0].favours is Urge.INTERRUPT


def test_a_notice_names_the_change_that_came_just_before(world):
    world.write("limits.toml", "workers = 0")
    world.run(seconds=40)
    (notice,) = world.logs("ERROR bad value in limits.toml")
    assert "40 seconds earlier, notes/limits.toml was created" in notice.text


def test_own_output_and_weak_evidence_do_not_survive_criticism(world):
    own, weak = Evidence("own", origins.ORRIN, 1), Evidence("weak", origins.HOST, 0.1)
    conclusion = deliberation(world, [own], [weak], [Evidence("sound", origins.HOST, 1)])()
    assert [finding.claim for finding in conclusion.findings] == ["sound"]


def test_opposed_findings_weaken_each_other(world):
    tell = Evidence("tell", origins.HOST, 1, Urge.INTERRUPT)
    keep = Evidence("keep", origins.HOST, 0.8, Urge.KEEP)
    alone, opposed = deliberation(world, [tell])(), deliberation(world, [tell], [keep])()
    assert opposed.findings[0].belief < alone.findings[0].belief


def test_depth_is_bounded_and_learned(world):
    def usual_depth(*evidence):
        deliberate = deliberation(world, *evidence)
        depths = [len(deliberate().checked) for _ in range(200)]
        assert max(depths) == DEEPEST
        return sorted(depths[100:])[50]

    found = [Evidence("found", origins.HOST, 1)]
    assert usual_depth(found, *[[]] * 20) == 1
    assert usual_depth([], [], [], found, *[[]] * 20) == 4


def test_a_notice_names_a_deployment_that_came_just_before(world):
    world.logs("INFO deployed version 41", "INFO cache warmed")
    world.run(seconds=40)
    (notice,) = world.logs("ERROR no such column")
    assert "40 seconds earlier, app.log said" in notice.text
    assert "deployed version 41" in notice.text


def test_a_notice_says_how_often_it_has_come_up_before(world):
    for _ in range(3):
        world.perceive("latency is high", intensity=0.8, surprise=0.8)
        world.run(hours=1)
    assert world.told()[-1].endswith("come up 2 times before, last on 2027-03-01 at 10:00")


def test_a_note_saved_just_before_is_no_explanation(world):
    world.write("queue.md", "Milk")
    world.write("worker.toml", "threads = 0")
    world.run(seconds=40)
    world.write("diary.md", "It rained")
    world.run(seconds=10)
    (notice,) = world.logs("ERROR queue worker lost its lock")
    assert ("worker.toml" in notice.text, ".md" in notice.text) == (True, False)
