from datetime import timedelta
from importlib.resources import files

import pytest

from orrin import InputError, NotFoundError
from orrin.base.clock import DAY
from orrin.core.regulation.vitals import MOST_POINTS, TICK
from orrin.core.selection.decisions import KEPT_FOR, KEPT_WITH_EFFECT_FOR
from orrin.core.selection.lessons import MOST_KEPT
from orrin.dashboard.operations.archive import PAGE
from orrin.goals.types import GoalKind, Order
from orrin.values.insight import Sieve
from support.fakes import Machine


def test_a_decision_keeps_what_was_perceived(world):
    (notice,) = world.logs("ERROR disk on fire")
    (percept,) = world.agent.why(notice.decision).percepts
    assert "disk on fire" in percept.text
    assert percept.origin == f"log:{world.log}"


def test_the_conversation_outlives_a_restart(world):
    world.agent.say("My locker is number 12")
    reply = world.agent.say("What is my locker number?")
    world.restart()
    latest, first = world.agent.feed.now().turns
    assert (first.said, latest.reply) == ("My locker is number 12", reply.text)
    assert latest.sources == reply.sources


def test_an_absence_counts_only_what_came_during_it(world):
    world.logs("ERROR disk on fire")
    world.agent.say("Remind me in 30 minutes to stretch")
    world.run(minutes=1)
    left = world.clock.now()
    world.run(hours=1)
    away = world.agent.feed.away(left)
    assert (away.notices, away.goals_met, away.thoughts) == (1, 1, 1)
    assert world.agent.feed.overview(left).unseen == 1
    back = world.clock.now()
    world.run(minutes=1)
    world.agent.say("Remind me in 1 minute to sit down")
    world.run(minutes=2)
    assert world.agent.feed.away(left, back) == away


def test_a_snoozed_notice_comes_back_and_does_not_grow(world):
    (notice,) = world.logs("ERROR disk on fire")
    for _ in range(2):
        world.agent.feed.snooze(world.agent.notices()[-1].id, "in 1 hour")
        world.run(minutes=61)
    _, first, second = world.agent.notices()
    assert first.time == notice.time + timedelta(hours=1)
    assert "disk on fire" in first.text
    assert second.text == first.text
    with pytest.raises(NotFoundError):
        world.agent.feed.snooze(1 << 70, "in 1 hour")


def test_a_snooze_shows_until_it_ends_and_never_repeats(world):
    (notice,) = world.logs("ERROR disk on fire")
    with pytest.raises(InputError, match="one time"):
        world.agent.feed.snooze(notice.id, "every day at 9")
    due = world.agent.feed.snooze(notice.id, "in 1 hour").next
    assert world.agent.feed.now().snoozed == {notice.id: due}
    world.run(minutes=61)
    assert world.agent.feed.now().snoozed == {}


@pytest.mark.parametrize("lands", [True, False])
def test_a_missed_file_is_unlike_one_that_came(world, lands):
    world.agent.goals.add(Order(GoalKind.EXPECTATION, path=str(world.notes), when=("in 1 hour",)))
    if lands:
        world.write("backup.sql", "CREATE TABLE orders ();")
    world.run(minutes=62)
    (goal,) = world.agent.archive.goals(closed=True).goals
    assert goal.is_missed is not lands
    assert goal.history[-1].startswith("met" if lands else "missed")


@pytest.mark.parametrize(
    ("words", "found"),
    [("ÉCOLE fees", 1), ('"a*b]"', 1), ("50%^", 1), ("replied", 2), ("a*c", 0), ("salience", 0)],
)
def test_the_timeline_is_searched_by_words_as_typed(world, words, found):
    world.agent.say('Remember that the école fees are "a*b]" or 50%^')
    world.agent.say("Remember that abc is the door code")
    assert len(world.agent.archive.decisions(words=words).entries) == found


def test_a_snoozed_list_comes_back_with_more_than_its_heading(world):
    (notice,) = world.logs("ERROR disk on fire")
    text = "Also part of notice 1:\nthe fan stopped"
    listed = world.core.notices.add(text, notice.decision, held=True)
    assert "the fan stopped" in world.agent.feed.snooze(listed, "in 1 hour").title


def test_a_rating_is_a_lesson_that_routine_does_not_push_out(world):
    (notice,) = world.logs("ERROR disk on fire")
    world.agent.rate(notice.id, useful=False)
    lessons = world.features.dashboard.lessons
    for _ in range(MOST_KEPT + 5):
        lessons.note("rest", 1, (0.0, 0.5), "routine", verdict=False)
    assert len(lessons.latest(1000, verdict=False)) == MOST_KEPT
    (lesson,) = world.agent.learning.report().from_you
    assert lesson.function == "notify"
    assert lesson.before > 0 > lesson.after
    assert lesson.because == f"you rated notice {notice.id} not useful"
    assert "disk on fire" in lesson.about
    values = {each.name: each.appraisal.value for each in world.agent.brain.cognition().functions}
    assert (values["notify"], values["greet"]) == (pytest.approx(lesson.after), None)


def test_forgotten_words_are_in_no_room(world):
    world.agent.say("The gateway vendor is Quokkaberg")
    world.agent.say("Quokkaberg?")
    world.agent.say(f"Is it {'really ' * 60}Quokkaberg?")
    world.agent.forget("quokkaberg")
    agent = world.agent
    shown = agent.feed.now(), agent.learning.report(), agent.brain.report()
    assert "quokka" not in repr(shown).lower()
    assert b"quokka" not in world.stored_bytes().lower()


def test_every_cycle_is_one_pick(world):
    world.logs("ERROR disk on fire")
    world.agent.say("Hello")
    world.restart()
    report = world.agent.brain.cognition()
    picks = {each.name: each.use.picks for each in report.functions}
    assert sum(picks.values()) == report.cycles
    assert picks["notify"] == report.triggers["user input"] == 1
    assert report.deliberate_cpu > 0


def test_the_charts_are_bounded_and_keep_a_spike_beside_its_band(make_world):
    machine = Machine()
    world = make_world(probe=machine)
    world.run(hours=31)
    machine.set(cpu=0.9)
    world.run(minutes=1)
    machine.set(cpu=0.05)
    world.run(minutes=30)
    chart = world.agent.brain.report(DAY).chart
    cpu = next(gauge for gauge in chart.gauges if gauge.name == "cpu")
    assert len(chart.times) <= MOST_POINTS + 1
    assert (max(cpu.values), cpu.latest) == (0.9, 0.05)
    assert cpu.low[-1] <= 0.05 <= cpu.high[-1] < 0.5
    oldest = world.core.store.value("SELECT min(tick) * ? FROM vitals", TICK)
    assert world.clock.time() - oldest < 1.25 * DAY


def test_the_timeline_reaches_every_kept_decision(world):
    first = world.agent.say("Hello")
    world.restart(days=3)
    for number in range(PAGE + 5):
        world.agent.say(f"Box {number} holds books")
    newest = world.agent.archive.decisions()
    rest = world.agent.archive.decisions(before=newest.older)
    ids = [entry.decision for entry in newest.entries + rest.entries]
    assert (ids, rest.older) == (list(range(ids[0], 0, -1)), None)
    assert sum(day.decisions for day in newest.days) == len(ids)
    back_then = world.agent.archive.decisions(Sieve.EFFECTS, until=newest.days[-4].date)
    assert [entry.decision for entry in back_then.entries] == [first.decision]


def test_the_timeline_says_how_long_decisions_are_kept():
    script = files("orrin.surfaces.web").joinpath("static/js/rooms/timeline.js").read_text("utf-8")
    usual, with_effect = KEPT_FOR / DAY, KEPT_WITH_EFFECT_FOR / DAY
    assert f"{usual:g} days, and those that had an effect for {with_effect:g}." in script


def test_a_change_of_setting_leaves_the_rest_of_the_file(world):
    config = world.home / "config.toml"
    config.write_text("# mine\nIgnition-Gate = true  # for now\nidle_sleep = 30\n")
    world.agent.preferences.change("ignition_gate", False)
    changed = world.agent.preferences.change("time_zone", " america/new york")
    assert config.read_text() == (
        "# mine\nIgnition-Gate = false  # for now\nidle_sleep = 30\n"
        'time_zone = "America/New_York"\n'
    )
    assert [each.name for each in changed if each.needs_restart] == ["time_zone", "ignition_gate"]
    world.agent.preferences.change("time_zone", "")
    assert "time_zone" not in config.read_text()


@pytest.mark.parametrize(
    ("name", "value", "message"),
    [
        ("time_zone", "Mars/Olympus", "not a time zone"),
        ("ignition_gate", "perhaps", "true or false"),
        ("embeddings", True, "ORRIN_EMBEDDINGS is set"),
    ],
)
def test_a_bad_setting_is_not_saved(world, name, value, message):
    with pytest.raises(InputError, match=message):
        world.agent.preferences.change(name, value)
    assert not (world.home / "config.toml").exists()
