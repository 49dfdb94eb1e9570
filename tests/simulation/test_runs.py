import os
from itertools import count
from pathlib import Path

import pytest

from orrin import Settings
from orrin.core.loop.reward import Rewarder
from orrin.simulation.audit import Invariant
from orrin.simulation.run import simulate
from orrin.simulation.scenario import load_scenario
from orrin.simulation.scores import score
from orrin.simulation.sources import SimulatedLog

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

SHOP = """
[machine]
awake = [9, 12]
[user]
facts_per_day = 0
reminders_per_day = 0
[[services]]
name = "shop"
remedies = true
recurs = 0.3
after_innocent_change = 1
per_week = { crash = 10, database = 10 }
"""

FICKLE = """
[machine]
awake = [9, 10]
[user]
rates = 1
misrates = 0
reviews_held = 1
[[logs]]
name = "app"
[[subjects]]
name = "mail relay"
log = "app"
changes_on_day = [3]
per_week = { error = 35 }
[[subjects]]
name = "ad tracker"
log = "app"
per_week = { warning = 35 }
"""


@pytest.fixture
def live(tmp_path):
    def live(text, days, **settings):
        (tmp_path / "mine.toml").write_text(text)
        scenario, settings = load_scenario(str(tmp_path / "mine.toml")), Settings(**settings)
        return simulate(scenario, days=days, seed=0, settings=settings)

    return live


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
    assert record.checks[Invariant.REVERSAL] > 20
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


@pytest.mark.parametrize(("selection", "is_broken"), [("bandit", False), ("fixed", True)])
def test_the_audit_catches_a_learner_that_does_not_reverse(live, selection, is_broken):
    record = live(FICKLE, days=5, selection=selection)
    assert record.checks[Invariant.REVERSAL]
    assert bool(record.breaches[Invariant.REVERSAL]) is is_broken


def test_a_wanted_error_that_was_never_decided_on_is_a_breach(live, monkeypatch):
    add, written = SimulatedLog.add, count()

    def lose_the_later_errors(log, *lines):
        if not lines[0].startswith("ERROR") or next(written) < 12:
            add(log, *lines)

    monkeypatch.setattr(SimulatedLog, "add", lose_the_later_errors)
    assert live(FICKLE.replace("[3]", "[9]"), days=3).breaches[Invariant.REVERSAL]


@pytest.mark.parametrize(("selection", "is_broken"), [("bandit", False), ("dictionary", True)])
def test_only_the_dictionary_lets_a_mute_of_errors_hide_a_fatal_one(live, selection, is_broken):
    muted = FICKLE.replace("[3]", "[1]").replace("error = 35", "error = 35, fatal = 5")
    record = live(muted, days=4, selection=selection)
    assert record.checks[Invariant.GRAVITY]
    assert bool(record.breaches[Invariant.GRAVITY]) is is_broken


def test_a_service_fails_is_mended_and_recovers_and_no_innocent_change_is_blamed(live):
    record = live(SHOP, days=2)
    scores = score([record])
    assert scores.surfaced.part == scores.surfaced.whole > 2
    assert scores.explained.part > 0
    assert not any("shop.conf" in each.notice.text for each in record.interruptions)
    assert scores.recoveries.part > 2
    assert {True, False} == {each for outage in record.incidents for each in outage.remedies}
    assert live(SHOP, days=2).digest == record.digest


def test_a_storm_is_told_once(live):
    storms = '[machine]\nawake = [9, 11]\nstorms_per_week = 14\n[[logs]]\nname = "app"'
    record = live(storms, days=1)
    assert {len(each.told) for each in record.incidents} == {1}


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
