import signal

import pytest

from orrin.surfaces.demo import Shop
from support.live import eventually


def test_the_real_loop_notices_what_the_script_does(world, tmp_path):
    agent = world.agent
    shop = Shop(tmp_path / "shop", agent)
    shop.furnish()
    agent.watch(shop.folder)
    agent.settle()
    assert world.told() == []
    shop.play(agent.run_for)
    world.run(minutes=2)
    told = "\n".join(world.told())
    warned = ("Early warning", "As warned: “ERROR checkout: timed out")
    for expected in ("unknown currency", "response ms", *warned, "check the refunds"):
        assert expected in told
    assert any("packaging.md" in thought for thought in world.thoughts())
    assert "30 September" in agent.feed.now().turns[-1].reply
    assert agent.learning.report().rules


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
