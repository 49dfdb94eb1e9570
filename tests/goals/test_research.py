import re
from dataclasses import replace

import pytest

from orrin.goals.briefs import Claim, shortfall
from orrin.goals.curiosity import MOST_OWN
from orrin.values import origins
from support.fakes import nonsense


def test_an_open_question_is_answered_when_a_document_says_so(world):
    world.agent.say("Find out when the lease ends")
    world.write("other.md", "The lease is in the blue folder.")
    world.run(hours=2)
    world.restart(days=3)
    assert (world.told(), world.agent.goals.get(1).state) == ([], "open")
    world.write("flat.md", "The lease ends on 30 June 2028.")
    world.run(minutes=1)
    (answer,) = world.told()
    assert "30 June 2028" in answer
    assert "flat.md" in answer
    assert world.agent.goals.get(1).state == "done"


@pytest.mark.parametrize(
    ("question", "remark", "answer"),
    [
        (
            "when the tiles arrive",
            "Ask when the tiles arrive by Friday.",
            "The tiles arrive on 12 May.",
        ),
        ("if the permit was approved", "We applied for the permit.", "The permit was approved."),
        ("whether Anna is coming", "Is Anna coming?", "Anna is coming with Tom."),
    ],
)
def test_only_an_answer_closes_a_question(world, question, remark, answer):
    world.agent.say(f"Find out {question} and let me know")
    world.write("a.md", remark)
    world.run(minutes=1)
    world.write("b.md", answer)
    world.run(minutes=1)
    (told,) = world.told()
    assert answer in told


def brief(world, topic):
    world.agent.say(f"Write me a brief on {topic}")
    world.run(minutes=1)
    (path,) = (world.home / "briefs").iterdir()
    assert str(path) in world.told()[-1]
    return path.read_text()


def test_each_claim_in_a_brief_cites_its_source(world):
    world.write(
        "kitchen-renovation.md", "# Plan\n\n- Tiles arrive in May\n- The budget is <b>9,000</b>"
    )
    world.write("diary.md", "We saw a film. The kitchen renovation starts on 3 April. It rained.")
    world.agent.remember("The kitchen renovation needs a permit")
    text = brief(world, "the kitchen renovation")
    claims = [line for line in text.splitlines() if line.startswith("- ")]
    notes = dict(re.findall(r"^(\[\^\d+\]): (.+)", text, re.MULTILINE))
    cited = {claim.split()[1]: notes[claim.split()[-1]] for claim in claims}
    assert len(claims) == 4
    assert "kitchen-renovation.md" in cited["Tiles"]
    assert "film" not in text
    assert "<b>" not in text
    assert world.agent.why(world.agent.notices()[0].decision).reward > 0


def test_a_brief_leaves_out_a_neighbouring_topic_and_the_notes_markup(world):
    table = "| Item | Cost |\n|---|---|\n| Worktop | 900 |"
    world.write("a.md", f"# Kitchen renovation\n\n- [x] **measure** the wall\n\n{table}")
    world.write("b.md", "# Bathroom renovation\n\nAfter the kitchen. A shower costs 800.")
    text = brief(world, "the kitchen renovation by Friday")
    assert re.findall(r"(?m)^- (.+) \[", text) == ["☑ measure the wall", "Worktop · 900"]


def test_a_failed_step_is_replanned_around(world):
    world.write("a.md", "The kitchen tiles arrive in May.")
    assert "arrive in May" in brief(world, "new kitchen tiles")
    stall = next(t for t in world.agent.thoughts() if "has stalled" in t.text)
    assert world.agent.why(stall.decision).triggers


def test_a_brief_with_no_material_fails_openly(world):
    world.agent.say("Write me a brief on the moon landing")
    world.run(minutes=1)
    (notice,) = world.told()
    assert notice.startswith("I could not write a brief on the moon landing: nothing I have read")
    assert world.agent.goals.get(1).state == "failed"


def test_the_standard_refuses_claims_without_support(world):
    world.agent.remember("Tiles arrive in May")
    (source,) = world.agent.recall("tiles")
    sound = Claim("Tiles arrive in May", source)
    assert shortfall([sound]) == ""
    assert "not in its source" in shortfall([Claim("Tiles arrive in June", source)])
    assert "repeated" in shortfall([sound, sound])
    assert "own output" in shortfall([Claim(sound.text, replace(source, origin=origins.ORRIN))])


def test_a_digest_holds_each_notice_once_and_is_never_empty(make_world):
    world = make_world(idle_sleep=3600)
    world.agent.say("Send me a digest every day at 18:00")
    world.logs("WARN certificate expires soon")
    world.run(days=3)
    (digest,) = world.told()
    assert "certificate expires soon" in digest
    world.logs("WARN queue is long")
    assert "queue is long" in world.agent.say("What did I miss?").text
    assert world.agent.say("digest").text == "Nothing has been held back."


def test_its_demand_to_understand_raises_goals_of_its_own_in_a_bounded_queue(world):
    world.write("runbook.md", "If the spool directory is stuck, restart the mailer.")
    world.logs("ERROR queue worker lost its lock")
    world.logs("ERROR spool directory stuck")
    world.run(minutes=10)
    assert any("restart the mailer" in text and "About" in text for text in world.held())
    for number in range(0, 30, 2):
        world.logs(f"ERROR {nonsense(number)}")
        world.logs(f"ERROR {nonsense(number + 1)}")
        world.run(minutes=40)
    assert len(world.agent.goals.all()) == MOST_OWN
    told = world.told()
    world.restart(days=8)
    world.run(minutes=5)
    assert (world.agent.goals.all(), world.told()) == ([], told)


def test_what_is_forgotten_leaves_goals_and_briefs_too(world):
    fact = world.agent.remember("The kitchen key is under the zebrawood bench")
    world.agent.say("Find out where the kitchen key is")
    assert "zebrawood" in brief(world, "the kitchen")
    world.agent.forget(fact)
    assert b"zebrawood" not in world.stored_bytes()
