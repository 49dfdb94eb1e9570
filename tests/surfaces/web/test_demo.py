import signal
from itertools import groupby

import pytest

from orrin.actions.types import Verdict
from orrin.dashboard.operations import Health
from orrin.surfaces.demo import REMEDY, Shop
from support.live import eventually


def test_the_story_is_an_outage_its_cause_a_remedy_and_the_recovery(world, tmp_path):
    agent = world.agent
    with Shop(tmp_path / "shop", agent) as shop:
        agent.settle()
        assert world.told() == []
        began = world.clock.time()
        shop.play(lambda pause: agent.run_for(pause) or world.clock.time() > began + 150)
    (incident,) = agent.incidents.all()
    assert incident.cause.startswith("payments.toml was changed")
    assert incident.closed
    opening, *_, recovery = world.told()
    assert "payments.toml" in opening
    assert recovery.startswith("Over after")
    assert all(notice.incident == incident.id for notice in agent.notices())
    story = agent.use(Health).story(incident.id)
    (run,) = story.runs
    assert (run.action, run.status, run.verdict) == (REMEDY, 0, Verdict.ENDED)
    failed = (shop.folder / "access.log").read_text().count('" 500 ')
    assert f"{failed} failed requests" in recovery
    assert [sum(chart.trouble) for chart in story.logs] == [failed, failed]
    assert [up for up, _ in groupby(t.is_up for t in story.checks["The shop"])] == [1, 0, 1]
    assert "30 September" in agent.feed.now().turns[-1].reply


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGHUP])
def test_it_is_marked_downloads_nothing_and_leaves_nothing(shell, number):
    shell.environment["ORRIN_EMBEDDINGS"] = ""
    demo = shell.start(command="demo")
    assert demo.get("overview")["demo"]
    assert "switched off" in demo.get("status")["recall"]
    assert demo.http.post("/api/restart").status_code == 400
    eventually(lambda: demo.get("now")["thoughts"])
    demo.process.send_signal(number)
    assert demo.process.wait(10) == 0
    assert not demo.home.parent.exists()
    assert not shell.home.exists()
    assert "Traceback" not in demo.screen()
