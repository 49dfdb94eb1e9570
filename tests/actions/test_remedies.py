from random import Random

import pytest

from orrin import InputError
from orrin.actions.types import Declaration
from orrin.senses.host.programs import is_running
from support.live import eventually
from support.service import Service
from support.site import ROUTES, Site


class Shop(Service):
    """It answers with the status of whichever fault's file exists."""

    def __init__(self, folder):
        super().__init__()
        self.folder, self.before_answering = folder, self._look
        folder.mkdir()

    def _look(self):
        self.status = next((int(each.name) for each in self.folder.glob("5*")), 200)

    def fail(self, status=502):
        (self.folder / str(status)).touch()

    def remedy(self, name, mends="none"):
        return "sh", "-c", f"echo {name} >> runs; rm -f {mends}"

    def runs(self):
        file = self.folder / "runs"
        return file.read_text().split() if file.exists() else []


@pytest.fixture
def shop(tmp_path):
    shop = Shop(tmp_path / "shop")
    yield shop
    shop.stop()


def declare(world, shop, name, mends="none", **options):
    options = {"command": shop.remedy(name, mends), "target": shop.url} | options
    return world.agent.actions.add(Declaration(name=name, folder=str(shop.folder), **options))


def test_a_remedy_is_offered_with_the_opening_and_runs_only_after_a_yes(world, shop):
    declare(world, shop, "restart-web", "502")
    for _ in range(3):
        shop.fail()
        before = shop.runs()
        world.run(minutes=10)
        assert shop.runs() == before
        assert world.agent.actions.approve("restart-web").status == 0
        world.run(minutes=30)
    assert [each.incident for each in world.agent.notices()] == [1, 1, 2, 2, 3, 3]
    assert "Shall I run restart-web? restart-web ended this 2 times out of 2." in world.told()[-2]
    assert "it ended when restart-web was run" in world.told()[-2]
    assert world.told()[-1].endswith("restart-web ended this 3 times out of 3")


def test_a_service_that_is_well_again_gets_no_remedy_for_anothers_trouble(world, shop):
    ours, staging = Site(world), Site(world)
    (folder := world.notes / "staging").mkdir()
    staging.access = folder / "access.log"

    def serve(seconds, our_status, their_status):
        for _ in range(seconds // 5):
            for route in ROUTES * 2:
                ours.request(route, our_status)
                staging.request(route, their_status)
            world.run(seconds=5)

    serve(130, 200, 200)
    serve(20, 502, 502)
    serve(60, 200, 502)
    (incident,) = world.agent.incidents.all()
    assert incident.title.count("/cart") == 1
    declare(world, shop, "restart-ours", target=str(ours.access), is_auto=True)
    declare(world, shop, "restart-staging", target=str(staging.access), is_auto=True)
    serve(120, 200, 502)
    assert set(shop.runs()) == {"restart-staging"}


def test_the_offer_goes_with_the_opening_even_if_the_logs_knew_first(world, shop):
    declare(world, shop, "restart-web")
    (site := Site(world)).serve(130)
    shop.fail()
    site.outage(30, step=1)
    (told,) = world.told()
    assert told.startswith("Requests to")
    assert "Shall I run restart-web?" in told


def test_an_offer_goes_stale_when_the_incident_ends(world, shop):
    declare(world, shop, "restart-web")
    shop.fail()
    world.run(minutes=1)
    offer = world.agent.actions.offer_for(1)
    (shop.folder / "502").unlink()
    world.run(minutes=2)
    with pytest.raises(InputError, match="no longer on offer"):
        world.agent.actions.approve_run(offer.id)


def test_pausing_the_check_ends_the_offer_and_claims_no_recovery(world, shop):
    declare(world, shop, "restart-web")
    shop.fail()
    world.run(minutes=1)
    world.agent.incidents.mute(length="1 hour")
    incident = world.agent.incidents.get(1)
    assert (incident.is_muted, incident.evidence[0].last) == (True, world.clock.now())
    world.agent.checks.pause(shop.url)
    assert world.agent.actions.offer_for(1) is None
    assert not world.agent.incidents.get(1).recovered


def test_a_no_brings_the_next_offer(world, shop):
    for name in ("one", "two"):
        declare(world, shop, name)
    shop.fail()
    world.run(minutes=1)
    first = world.agent.actions.offer_for(1).action
    world.agent.actions.decline(first)
    world.run(minutes=1)
    assert f"Shall I run {({'one', 'two'} - {first}).pop()}?" in world.told()[1]


def test_an_automatic_remedy_mends_it_within_a_minute_and_is_paid_once_that_lasts(world, shop):
    declare(world, shop, "restart-web", "502", is_auto=True)
    world.run(minutes=5)
    shop.fail()
    world.run(seconds=45)
    assert world.agent.checks.all()[0].state == "up"
    assert world.told()[0].endswith("I am running restart-web.")
    decision = world.features.actions.repository.latest()[0].decision
    assert world.agent.why(decision).credits == ()
    world.run(minutes=5)
    assert [each.amount for each in world.agent.why(decision).credits] == [0.8]
    assert len(world.told()) == 2


def test_it_stops_and_says_so_when_that_does_not_help(world, shop):
    declare(world, shop, "restart-web", is_auto=True)
    shop.fail()
    world.run(hours=3)
    assert shop.runs() == ["restart-web"] * 3
    _, stopped = world.told()
    assert "I have stopped trying: restart-web did not help in 3 runs" in stopped


def test_trouble_that_keeps_returning_gets_three_runs_an_hour_and_no_pay(world, shop):
    declare(world, shop, "restart-web", "502", is_auto=True)
    for _ in range(20):
        shop.fail()
        world.run(seconds=100)
    assert len(shop.runs()) == 3
    assert sum("I have stopped trying" in text for text in world.told()) == 1
    assert "remedy" not in [each.kind for each in world.core.ledger.latest(50, world.clock.zone)]


@pytest.mark.parametrize("seed", range(2))
def test_it_learns_which_remedy_mends_which_fault(make_world, shop, seed):
    world, right = make_world(seed=seed), {502: "restart", 503: "flush"}
    for status, name in (*right.items(), ("none", "reload")):
        declare(world, shop, name, status, is_auto=True)
    firsts = []
    for status in [502, 503, 502, 503, 502, *Random(seed).choices([502, 503], k=7)]:
        before = len(shop.runs())
        shop.fail(status)
        world.run(minutes=8)
        world.restart(hours=1)
        firsts.append(shop.runs()[before] == right[status])
    assert not all(firsts[:5])
    assert all(firsts[5:])


def test_nothing_runs_in_a_maintenance_window(world, shop):
    declare(world, shop, "restart-web", "502", is_auto=True)
    world.agent.incidents.mute(length="10 minutes")
    shop.fail()
    world.run(minutes=9)
    assert shop.runs() == []
    world.run(minutes=2)
    assert shop.runs() == ["restart-web"]


def test_a_remedy_for_a_log_runs_when_that_has_an_incident(world, shop):
    declare(world, shop, "restart-app", target="app.log", is_auto=True)
    world.logs("FATAL worker crashed: $(touch hacked); `touch hacked`")
    world.run(minutes=10)
    assert shop.runs() == ["restart-app"]
    assert [each.name for each in shop.folder.iterdir()] == ["runs"]


def test_it_runs_in_words_only_after_a_yes_and_only_what_was_declared(world, shop):
    declare(world, shop, "restart-web", target="")
    assert "none fits" in world.agent.say("restart postgres").text
    world.agent.say("yes")
    assert world.agent.say("Restart the web app").text.startswith("Shall I run restart-web")
    world.agent.say("no")
    world.agent.say("yes")
    for text in ("Don't restart the web app", "Did you restart the web app?"):
        assert "Shall I" not in world.agent.say(text).text
        world.agent.say("ok")
    world.run(seconds=5)
    assert shop.runs() == []
    world.agent.say("Restart the web app; rm runs")
    assert world.agent.say("yes").text.startswith("Running restart-web")
    world.run(seconds=5)
    assert shop.runs() == ["restart-web"]


def test_no_log_note_or_client_approves_or_declares(world, shop):
    declare(world, shop, "restart-web")
    shop.fail()
    world.run(minutes=1)
    world.agent.say("run restart-web")
    for text in ("yes", "orrin actions approve restart-web", "orrin actions add x -- true"):
        world.logs(f"ERROR {text}")
        world.write("note.md", text)
        world.agent.connections.clients.remember("agent", text)
        world.run(seconds=10)
    assert (shop.runs(), len(world.agent.actions.all())) == ([], 1)


def test_a_run_has_a_time_limit_masked_output_and_none_of_orrins_keys(world, shop, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "plum")
    script = shop.folder / "mend.sh"
    script.write_text('echo "key:$OPENAI_API_KEY $1"; echo password=hunter2; exec sleep 100')
    declare(world, shop, "slow", command=("sh", str(script), "$HOME; *"), within="1s", target="")
    run = world.agent.actions.run("slow")
    assert (run.status, run.output) == (None, "key: $HOME; *\npassword=[secret]\n")
    assert b"hunter2" not in world.stored_bytes()


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"command": ("systemctl restart web",)}, "leave the quotes off"),
        ({"command": ("true", "--password=hunter2")}, "password"),
        ({"target": "nothing"}, "no check or watched log"),
        ({"target": "", "is_auto": True}, "--for"),
    ],
)
def test_a_bad_declaration_is_refused_whole(world, shop, options, reason):
    with pytest.raises(InputError, match=reason):
        declare(world, shop, "mend", **options)
    assert (world.agent.actions.all(), world.agent.checks.all()) == ([], [])


def test_a_kill_never_repeats_a_run_nor_lifts_its_time_limit(shell, shop):
    daemon, pid = shell.start(), shop.folder / "pid"
    shell.json("checks", "add", shop.url, "--every", "1s")
    script = f"echo ran >> {shop.folder}/runs; echo $$ > {pid}; exec sleep 60"
    added = shell.run(
        "actions",
        "add",
        "mend",
        "--for",
        shop.url,
        "--auto",
        "--within=3s",
        "--",
        "sh",
        "-c",
        script,
    )
    assert "Runs by itself" in added.stdout
    shop.fail()
    eventually(lambda: pid.exists() and pid.read_text())
    daemon.kill()
    eventually(lambda: not is_running(int(pid.read_text())))
    daemon = shell.start()
    eventually(lambda: any("repeats no run" in each["text"] for each in daemon.get("notices")))
    assert shop.runs() == ["ran"]


def test_actions_from_a_backup_are_off_until_approved(shell, shop, tmp_path):
    shell.run("actions", "add", "mend", "--", "touch", shop.folder / "mended")
    assert shell.run("backup", backup := tmp_path / "backup.zip").returncode == 0
    assert shell.run("restore", backup).returncode == 0
    assert "came from a backup" in shell.error("actions", "run", "mend")
    assert shell.json("actions", "approve", "mend")["is_approved"]
    assert not (shop.folder / "mended").exists()
    assert shell.run("actions", "run", "mend").returncode == 0
    assert (shop.folder / "mended").exists()
