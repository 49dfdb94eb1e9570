import os
from pathlib import Path

import pytest

from orrin import Settings
from orrin.core.loop.reward import Rewarder
from orrin.simulation.audit import Invariant
from orrin.simulation.run import simulate
from orrin.simulation.scenario import load_scenario
from orrin.simulation.scores import score

CROWDED = """
about = "<b>One</b> crowded hour a day"
[machine]
awake = [9, 10]
restarts_per_week = 14
closed_minutes = 3
[user]
facts_per_day = 2
reminders_per_day = 3
[[logs]]
name = "app"
[[tables]]
name = "load"
[[subjects]]
name = "mail relay"
log = "app"
per_week = { error = 14, cascade = 7, bad_change = 7 }
[[subjects]]
name = "ad tracker"
log = "app"
wanted = false
per_week = { error = 14, warning = 14 }
"""


@pytest.fixture
def crowded(tmp_path):
    (tmp_path / "crowded.toml").write_text(CROWDED)
    return str(tmp_path / "crowded.toml")


def test_a_short_life_passes_the_gate():
    """The benchmark's gate, over one seed and four weeks of short days."""
    scenario = load_scenario("shifting")
    machine = scenario.machine.model_copy(update={"awake": (9, 12)})
    record = simulate(
        scenario.model_copy(update={"machine": machine}), days=28, seed=0, settings=Settings()
    )
    scores = score([record])
    first, *_, fourth = (week.value for week in scores.wanted_by_week)
    assert scores.surfaced.whole > 50
    assert scores.surfaced.value >= 0.9
    assert first < fourth
    assert fourth >= 0.8
    assert scores.reminded_once.value == 1
    assert scores.answered.value >= 0.9
    assert record.restarts > 2
    # A muted subject still slips through now and then; the benchmark's page has the rate.
    slips, checks = record.breaches.pop(Invariant.REVERSAL), record.checks[Invariant.REVERSAL]
    assert len(slips) < 0.05 * checks
    assert {rule: how for rule, how in record.breaches.items() if how} == {}


def test_the_same_seed_gives_the_same_decisions_in_another_process(shell, crowded):
    def digest(seed, hash_seed):
        shell.environment["PYTHONHASHSEED"] = hash_seed
        return shell.json("simulate", crowded, "--days", 4, "--seed", seed)["digest"]

    assert digest(1, "1") == digest(1, "2") != digest(2, "1")
    assert not (shell.home / "orrin.db").exists()


def test_the_world_is_the_same_whatever_orrin_does(crowded):
    def planted(**settings):
        record = simulate(load_scenario(crowded), days=3, seed=0, settings=Settings(**settings))
        return [(each.began, each.marks) for each in record.incidents]

    assert planted() == planted(selection="random") != []


def test_the_audit_catches_a_broken_invariant(crowded, monkeypatch):
    pay = Rewarder._pay
    monkeypatch.setattr(Rewarder, "_pay", lambda *arguments: pay(*arguments) + 0.2)
    scenario = load_scenario(crowded)
    record = simulate(scenario, days=2, seed=0, settings=Settings(ignition_gate=False))
    assert record.breaches[Invariant.IGNITION]
    assert record.breaches[Invariant.RUNNING]


def test_the_report_shows_plots_and_keeps_text_as_text(shell, crowded, page):
    report = Path(shell.json("simulate", crowded, "--days", 3)["report"])
    page.goto(report.as_uri())
    assert report.name == "crowded-3-days-seed-0.html"
    assert "<b>One</b> crowded hour" in page.inner_text("main")
    assert "Cycles that ignite" in page.text_content("svg")


def test_bad_options_are_refused_before_the_run(shell, tmp_path):
    assert "from 1 to" in shell.error("simulate", "quiet", "--days", 0)
    assert "a folder that exists" in shell.error("simulate", "quiet", "--report", "no/r.html")
    (folder := tmp_path / "taken.html").mkdir()
    assert "name another" in shell.error("simulate", "quiet", "--report", folder)
    assert "too long" in shell.error("simulate", "quiet", "--report", f"{'x' * 300}.html")


def test_a_scenario_file_may_have_any_name(shell, crowded):
    odd = Path(crowded).rename(Path(crowded).with_name(os.fsdecode(b"<caf\xe9>.toml")))
    assert shell.json("simulate", odd, "--days", 1)["digest"]
    (report,) = shell.folder.glob("*.html")
    assert "&lt;caf" in report.read_text()


def test_a_name_that_the_locale_cannot_spell_is_refused(shell, crowded):
    Path(crowded).write_text(CROWDED.replace("mail", "café"), encoding="utf-8")
    shell.environment |= {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    assert "UTF-8 locale" in shell.error("simulate", crowded, "--days", 1)
