"""Plug-ins that work and plug-ins that break, each found through a real entry point."""

import re
import shutil
import subprocess
import sys
from pathlib import Path
from textwrap import dedent

import psutil
import pytest

from orrin.plugin_host.plugin import MOST_FAILURES
from orrin.values.percepts import Urge
from support.live import eventually

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples" / "orrin-spool"

PRELUDE = """
import os, sys, time
from orrin.plugins import *

class Probe:
    name, every = "probe", 60
    def read(self): return []
class Act:
    spec = Spec(name="act", effort=Effort.LIGHT, serves=Urge.EXAMINE)
    def applies(self, moment): return moment.percepts[0].kind == "trial"
    def run(self, moment): return Done("seen to")
class Critic:
    name = "critic"
    def observe(self, view): return []
def register(orrin):
    orrin.sensor(Probe()), orrin.function(Act()), orrin.peer(Critic())
"""


@pytest.fixture
def install(tmp_path, monkeypatch):
    site = tmp_path / "site"
    site.mkdir()
    monkeypatch.syspath_prepend(site)

    def install(code="", name="trial", version="1.0"):
        (site / f"{name}_plugin.py").write_text(PRELUDE + dedent(code))
        shutil.rmtree(site / "__pycache__", ignore_errors=True)
        info = site / f"{name}.dist-info"
        info.mkdir(exist_ok=True)
        (info / "METADATA").write_text(f"Name: {name}\nVersion: {version}\n")
        (info / "entry_points.txt").write_text(
            f"[orrin.plugins]\n{name} = {name}_plugin:register\n"
        )

    return install


@pytest.fixture
def patient(make_world):
    return make_world(plugin_cycle_timeout=30)


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tutorial")
    source = shutil.copytree(EXAMPLE, folder / "source")  # a build leaves files beside its source
    pip = [sys.executable, "-m", "pip", "install", "--quiet", "--no-build-isolation", "--no-index"]
    subprocess.run([*pip, "--target", folder / "site", source], check=True)
    return folder / "site"


def load(world):
    return {plugin.name: plugin for plugin in world.agent.connections.plugins.load()}


def examine(world, text):
    return world.perceive(text, intensity=0.6, urge=Urge.EXAMINE)


def children(process=None):
    found = psutil.Process(process).children()
    return [each for each in found if "orrin.plugin_host._child" in " ".join(_command(each))]


def _command(process):
    try:
        return process.cmdline()
    except psutil.Error:
        return []


def test_the_tutorial_shows_the_example_package():
    blocks = re.findall(r"```\w+\n(.*?)```", (ROOT / "docs/extending.md").read_text(), re.DOTALL)
    for name in ("pyproject.toml", "orrin_spool.py"):
        assert (EXAMPLE / name).read_text() in blocks


def test_the_example_senses_explains_and_remarks(built, patient, tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(built)
    monkeypatch.setenv("SPOOL_FOLDER", str(tmp_path))
    (tmp_path / "invoices.failed").write_text("starting\nthe printer has no paper\n")
    assert load(patient)["spool"].functions == ("find_reason",)
    patient.run(minutes=5)
    assert patient.told() == ["spool: The job invoices failed: the printer has no paper"]
    assert patient.agent.connections.sources.all()[0].series == ("jobs waiting",)

    patient.restart()
    load(patient)
    patient.run(minutes=5)
    assert len(patient.told()) == 1

    for job in ("labels", "payroll", "stamps"):
        (tmp_path / f"{job}.failed").write_text("out of ink")
    patient.run(minutes=5)
    assert any("3 jobs failed within minutes" in text for text in patient.held())
    assert not patient.agent.status().faults


@pytest.mark.parametrize(("useful", "verdict"), [(True, 1.0), (False, -1.0)])
def test_a_finding_pays_and_is_rated(built, patient, tmp_path, monkeypatch, useful, verdict):
    monkeypatch.syspath_prepend(built)
    monkeypatch.setenv("SPOOL_FOLDER", str(tmp_path))
    (tmp_path / "invoices.failed").write_text("the printer has no paper")
    load(patient)
    patient.run(minutes=1)
    (notice,) = patient.agent.notices()
    inquiry = patient.agent.why(notice.decision - 1)
    assert inquiry.chosen == "spool.find_reason"
    assert inquiry.reward == patient.agent.why(notice.decision).reward > 0
    patient.agent.rate(notice.id, useful=useful)
    (credit,) = patient.agent.why(inquiry.id).credits
    assert (credit.verdict_on, credit.amount) == ("spool.find_reason", verdict)


def test_the_daemon_runs_the_example_and_leaves_no_process(built, shell):
    shell.environment |= {"PYTHONPATH": str(built), "SPOOL_FOLDER": str(shell.folder)}
    (shell.folder / "invoices.failed").write_text("no paper")
    assert shell.run("plugins").stdout.startswith("spool (orrin-spool 1.0): active\n")
    daemon = shell.start()
    eventually(lambda: any("invoices failed" in each["text"] for each in daemon.get("notices")))
    assert [each["state"] for each in shell.json("plugins", "--reload")] == ["active"]
    (child,) = children(daemon.process.pid)
    daemon.kill()
    eventually(lambda: not _command(child))


def test_what_a_plug_in_started_ends_when_orrin_is_killed(install, shell, tmp_path):
    install("import subprocess; subprocess.Popen(['sleep', '120'])")
    shell.environment["PYTHONPATH"] = str(tmp_path / "site")
    daemon = shell.start()
    (child,) = eventually(lambda: children(daemon.process.pid))
    (started,) = eventually(child.children)
    daemon.kill()
    eventually(lambda: not _command(started))


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import not_installed", r"No module named 'not_installed' \(trial_plugin.py, line \d+"),
        ("def (", "SyntaxError"),
        ("sys.exit(3)", "SystemExit"),
        ("os._exit(3)", "its process ended"),
        ("del register", "has no attribute 'register'"),
        ("Probe.every = 0", "once a second"),
        ("Critic.name = 'probe'", "registered twice"),
        ("Act.spec = Spec(name='a', effort='light', serves='answer', discharges='reply')", "oblig"),
        ("Act.spec = Spec(name='a', effort='huge', serves='answer')", "not valid"),
    ],
)
def test_one_that_cannot_load_is_disabled_and_reported_once(install, world, code, cause):
    install(code)
    for _ in range(2):
        plugin = load(world)["trial"]
        assert plugin.state == "disabled"
        assert re.search(cause, plugin.reason)
        world.agent.settle()
        world.restart()
    (notice,) = world.told()
    assert notice.startswith("The plug-in trial is disabled")


def test_one_that_hangs_on_import_is_ended(install, make_world):
    install("while True: time.sleep(1)")
    assert "did not answer within 0.5 s" in load(make_world(plugin_timeout=0.5))["trial"].reason
    eventually(lambda: not children())


@pytest.mark.parametrize("method", ["Probe.read", "Act.applies", "Act.run", "Critic.observe"])
def test_one_that_hangs_later_is_disabled_and_loses_no_event(install, patient, method):
    install(f"{method} = lambda *_: time.sleep(600)")
    host = patient.features.plugin_host.host()
    while host.load_next():
        pass
    hasty = {"plugin_timeout" if method == "Probe.read" else "plugin_cycle_timeout": 1}
    patient.core.settings = patient.core.settings.model_copy(update=hasty)
    examine(patient, "the roof leaks")
    patient.run(minutes=3)
    assert "did not answer" in load(patient)["trial"].reason
    assert any("the roof leaks" in text for text in patient.told())
    eventually(lambda: not children())


@pytest.mark.parametrize(
    "code",
    [
        "Probe.read = lambda _: 1 / 0",
        "Probe.read = lambda _: [Reading('load', float('inf'))]",
        "Probe.read = lambda _: iter(lambda: 'line', None)",
        "Critic.observe = lambda *_: [None]",
    ],
)
def test_one_that_keeps_failing_is_disabled_and_others_go_on(install, patient, code):
    install(code)
    install("Probe.read = lambda _: print('chatter') or ['all is well']", name="sound")
    load(patient)
    patient.run(minutes=20)
    assert {name: p.state for name, p in load(patient).items()} == {
        "sound": "active",
        "trial": "disabled",
    }
    assert [(f.where, f.count) for f in patient.agent.status().faults] == [
        ("plug-in trial", MOST_FAILURES)
    ]
    assert patient.agent.connections.sources.all()[0].lines >= 20
    assert len(patient.told()) == 1


def test_one_that_keeps_the_loop_waiting_is_disabled(install, patient, monkeypatch):
    monkeypatch.setattr("orrin.plugin_host.plugin.SLOW", 0.001)
    install("Critic.observe = lambda *_: time.sleep(0.05) or []")
    load(patient)
    patient.run(minutes=15)
    assert "held up the loop" in load(patient)["trial"].reason


def test_an_events_text_is_made_safe(install, patient):
    install(r"Probe.read = lambda _: [Event('caf\udce9 \x1b[2J is shut, password=hunter2222')]")
    load(patient)
    patient.agent.settle()
    (notice,) = patient.told()
    assert notice.startswith(r"trial: caf? \x1b[2J is shut")
    assert "hunter2222" not in notice


def test_failures_between_successes_do_not_add_up(install, patient):
    install("""
        turns = iter(range(1000))
        Probe.read = lambda _: [] if next(turns) % 3 == 0 else 1 / 0
    """)
    load(patient)
    patient.run(minutes=30)
    assert load(patient)["trial"].state == "active"


def test_one_that_crashed_stays_disabled_until_upgraded_or_reloaded(install, patient):
    install("Probe.read = lambda _: os._exit(1)")
    assert load(patient)["trial"].state == "disabled"
    install()
    patient.restart()
    assert load(patient)["trial"].state == "disabled"
    install("Probe.read = lambda _: os._exit(1)", version="1.1")
    patient.restart()
    assert load(patient)["trial"].package == "trial 1.1"
    install(version="1.1")
    assert [each.state for each in patient.agent.connections.plugins.reload()] == ["active"]
    patient.agent.settle()
    assert len(patient.told()) == 2


def test_a_function_competes_as_a_built_in_does_but_swallows_nothing(install, patient):
    install()
    load(patient)
    decision = examine(patient, "the roof leaks")
    assert patient.agent.why(decision.id - 1).chosen == "trial.act"
    assert patient.told() == ["the roof leaks"]


def test_nothing_is_loaded_unasked_under_a_virtual_clock_or_against_a_setting(install, make_world):
    install()
    world = make_world(disabled_plugins="other, Trial")
    world.run(minutes=1)
    assert world.agent.connections.plugins.all() == []
    assert load(world)["trial"].state == "off"
    assert load(make_world(plugins=False))["trial"].reason == "by the setting plugins"


def test_a_forgotten_event_leaves_no_words_behind(install, patient):
    install('Probe.read = lambda self: [Event("Quokkaberg has signed in", importance=0.3)]')
    load(patient)
    patient.run(minutes=1)
    assert len(patient.agent.forget("quokkaberg")) == 1
    assert b"quokka" not in patient.stored_bytes().lower()


def test_what_a_plug_in_prints_goes_to_stderr(install, patient, capfd):
    install("print('by Python'); os.system('echo by a command')")
    load(patient)
    assert capfd.readouterr() == ("", "by Python\nby a command\n")


def test_one_that_answers_too_much_is_disabled(install, patient):
    install("Probe.read = lambda _: ['x' * (9 << 20)]")
    assert "its process ended" in load(patient)["trial"].reason
    eventually(lambda: not children())


def test_what_a_plug_in_started_ends_when_it_crashes(install, patient, tmp_path):
    install(f"""
        import pathlib, subprocess
        sleeper = subprocess.Popen(["sleep", "120"])
        pathlib.Path({str(tmp_path / "pid")!r}).write_text(str(sleeper.pid))
        Act.applies = lambda *_: os._exit(1)
    """)
    load(patient)
    started = psutil.Process(int((tmp_path / "pid").read_text()))
    examine(patient, "the roof leaks")
    eventually(lambda: not _command(started))


def test_a_plug_in_adds_a_two_way_channel(world, install, tmp_path):
    install("""
        from pathlib import Path
        class Folder:
            name, host = "folder", "this machine"
            def send(self, url, outgoing):
                with Path(url.removeprefix("folder://"), outgoing.to).open("a") as file:
                    print(outgoing.text, *(b.code for b in outgoing.buttons[:1]), file=file)
            def receive(self, url, cursor):
                lines = Path(url.removeprefix("folder://"), "in").read_text().splitlines()
                for number, line in list(enumerate(lines, 1))[int(cursor or 0):]:
                    sender, field, value = line.split(" ", 2)
                    yield Incoming(sender=sender, cursor=str(number), **{field: value})
        def register(orrin): orrin.channel(Folder())
    """)
    inbox, ada = tmp_path / "in", tmp_path / "ada"

    def until(check):
        return eventually(lambda: world.agent.settle() or check())

    def write(line):
        with inbox.open("a") as file:
            print(line, file=file)

    added = world.agent.channels.add(f"folder://{tmp_path}", two_way=True)
    down = until(lambda: world.agent.status().channels_down)
    assert down == ["channel folder: its plug-in failed with FileNotFoundError"]
    write(f"ada text {added.note.split()[1]}")
    until(ada.exists)
    world.logs("ERROR disk on fire")
    write(f"ada code {ada.read_text().split()[-1]}")
    write("eve text My bike is blue")
    write("ada text What colour is my bike?")
    until(lambda: "I don't know." in ada.read_text())
    assert (world.agent.notices()[0].useful, (tmp_path / "eve").exists()) == (False, False)
    assert [(each.state, each.channels) for each in world.agent.connections.plugins.all()] == [
        ("active", ("folder",))
    ]


def test_a_plugin_declares_an_intent(install, patient):
    install(
        """
        class Tide:
            name, does = "tide", "give the tides"
            examples = ["When is high tide?", "tide times", "is the tide in", "next low tide",
                        "what is the tide doing at Hull", "tides for today"]
            slots = {"port": Slot(lambda text: "Oban" if "Oban" in text else None, ask="Where?")}
            def respond(self, text, slots): return f"High at noon in {slots['port']}."
        def register(orrin): orrin.intent(Tide())
        """
    )
    load(patient)
    asked = patient.agent.say("next high tide")
    assert (asked.intent, asked.text) == ("plugin", "Where?")
    assert patient.agent.say("Oban").text == "High at noon in Oban."
    assert "give the tides" in patient.agent.say("help").text
