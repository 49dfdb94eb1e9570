"""Summaries of briefs and incidents."""

from orrin.values.origins import MARK
from support.fakes import nonsense
from support.providers import citing
from support.site import Site

LINES = ("ERROR disk quota exceeded", "ERROR checkout cannot reach ledger", "FATAL worker gave up")


def brief(world):
    world.write("a.md", "The kitchen tiles come from Ombrosa.")
    world.write("b.md", "The kitchen budget is 9000.")
    world.write("c.md", "The kitchen fitter starts in May.")
    world.agent.settle()
    world.agent.say("Write a brief on the kitchen")
    world.run(minutes=1)


def incident(world, provider, number):
    lines = [f"ERROR {nonsense(3 * number + n)}" for n in range(3)]
    provider.say(citing(lines[0], lines[0]))
    notices = world.logs(*lines)
    world.run(hours=1)
    return notices


def test_a_brief_is_followed_by_its_summary(world, provider):
    provider.say(citing("Ombrosa", "Ombrosa has the tiles"))
    brief(world)
    told, summary = world.told()
    assert told.startswith("Your brief on the kitchen, 3 claims")
    assert summary.startswith(f"{MARK} (default). Summary of the brief on the kitchen:\nOmbrosa")
    assert "has the tiles" not in next((world.home / "briefs").iterdir()).read_text()
    world.agent.forget("Ombrosa")
    assert "Ombrosa" not in world.told()[1]


def test_the_planner_offers_a_summary_only_while_the_llm_is_available(world):
    world.agent.say("Write a brief on the kitchen")
    assert "write, check and offer a summary" in world.agent.goals.get(1).plan
    world.agent.llm.set_budget(0)
    assert "write and check" in world.agent.goals.get(1).plan


def test_a_brief_needs_no_summary(world, provider):
    provider.fail(500)
    brief(world)
    assert len(provider.requests) == len(world.told()) == 1
    assert world.agent.goals.get(1).state == "done"


def test_an_incident_is_told_first_and_summarised_once(world, provider):
    provider.say(citing("quota", "The disk quota was exceeded"))
    told, summary = world.logs(*LINES)
    assert MARK not in told.text
    assert summary.text.splitlines() == [
        f"{MARK} (default). Summary of the log lines of notice {told.id}:",
        "The disk quota was exceeded [1].",
        "[1] app.log",
    ]
    world.run(minutes=5)
    assert len(incident(world, provider, 0)) == len(provider.requests) == 1


def test_one_error_is_no_incident(world, provider):
    assert len(world.logs(LINES[0])) == 1
    assert provider.requests == []


def test_rating_a_summary_not_useful_stops_summaries_but_not_notices(world, provider):
    assert len(incident(world, provider, 0)) == 2
    _, summary = incident(world, provider, 1)
    world.agent.rate(summary.id, useful=False)
    assert [len(incident(world, provider, n)) for n in (2, 3)] == [1, 1]
    assert len(provider.requests) == 2


def test_weighing_an_incidents_evidence_is_an_arm_and_leaves_out_what_is_local_only(
    world, provider
):
    provider.say(citing("Connection refused", "The connection was refused"))
    private = world.write("runbook.md", "When connect() is refused by the upstream, ring Ombrosa.")
    world.agent.llm.mark_local_only(str(private))
    site = Site(world)
    site.serve(120)
    site.outage(20)
    told, weighed = world.told()
    assert "Ombrosa" in told
    assert weighed.startswith(f"{MARK} (default). Summary of the evidence of incident 1")
    assert "Ombrosa" not in str(provider.requests)
