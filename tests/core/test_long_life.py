"""Behaviour that shows only over days of use."""

from random import Random

import pytest

from orrin.base.clock import DAY
from orrin.core.selection.experience import MOST_VERDICTS
from orrin.senses.logs import rhythm
from orrin.simulation.wording import PARTS, failures
from support.fakes import nonsense

CASCADE = ("cannot lock the journal", "lost its replica", "could not open the socket")


def cascade(world, gap=4):
    for failure in CASCADE:
        world.logs(f"ERROR payment gateway {failure}")
        world.run(seconds=gap)


def test_errors_that_follow_one_another_on_a_topic_interrupt_once(world):
    cascade(world)
    assert len(world.told()) == 1
    assert [text.startswith("More of the same") for text in world.held()] == [True, True]


def test_a_sequel_does_not_make_news_of_another_that_came_with_it(make_world):
    world = make_world(binding=False)
    world.logs(f"ERROR payment gateway {CASCADE[0]}")
    world.run(seconds=5)
    assert world.logs(*(f"ERROR payment gateway {failure}" for failure in CASCADE[1:])) == []


def test_without_writeback_each_error_of_a_cascade_interrupts(make_world):
    world = make_world(workspace_writeback=False)
    cascade(world)
    assert len(world.told()) == 3


def test_the_priming_of_a_topic_wears_off(world):
    cascade(world, gap=60)
    assert len(world.told()) == 3


@pytest.mark.parametrize(
    "line", ["FATAL payment gateway is down", "ERROR mail relay lost its lock"]
)
def test_what_is_graver_or_about_something_else_is_no_sequel(world, line):
    cascade(world)
    assert len(world.logs(line)) == 1


def test_a_rating_ends_a_cascade(world):
    (notice,) = world.logs("ERROR payment gateway cannot lock the journal")
    world.run(seconds=3)
    world.agent.rate(notice.id, useful=True)
    assert world.logs("ERROR payment gateway lost its replica")


@pytest.mark.parametrize("is_rated", [True, False])
def test_an_error_that_comes_back_interrupts_only_if_it_was_wanted(make_world, is_rated):
    world = make_world(idle_sleep=3600)
    (notice,) = world.logs("ERROR backup volume is read-only")
    if is_rated:
        world.agent.rate(notice.id, useful=True)
    world.run(days=1)
    world.logs("ERROR backup volume is read-only")
    assert "An error is back" in (world.told() if is_rated else world.held())[-1]
    assert len(world.told()) == 1 + is_rated


def test_an_error_that_was_long_gone_interrupts_unless_orrin_was_closed_meanwhile(
    make_world, monkeypatch
):
    monkeypatch.setattr(rhythm, "LONG_GONE", 2 * DAY)
    running, closed = make_world(idle_sleep=3600), make_world()
    for world in (running, closed):
        world.logs("ERROR backup volume is read-only")
    running.run(days=3)
    closed.restart(days=3)
    assert "after 3 days" in running.logs("ERROR backup volume is read-only")[0].text
    assert closed.logs("ERROR backup volume is read-only") == []


def test_one_burst_does_not_excuse_another_a_week_later(make_world):
    world = make_world(idle_sleep=3600)
    for _ in range(2):
        (notice,) = world.logs(*["WARNING mail relay is retrying"] * 60)
        assert "Burst" in notice.text
        world.run(days=6, hours=5)


def test_three_like_ratings_overrule_a_long_record_of_the_opposite(world):
    parts = iter(PARTS)
    world.logs(*(f"INFO {nonsense(number)}" for number in range(8)))

    def error(useful):
        world.run(hours=1)
        told = world.logs(f"ERROR search index cannot open the {next(parts)}")
        for notice in told:
            world.agent.rate(notice.id, useful=useful)
        return bool(told)

    assert all(error(useful=True) for _ in range(7))
    assert [error(useful=False) for _ in range(5)][3:] == [False, False]


def test_what_the_user_said_is_not_crowded_out_by_what_was_observed(world):
    world.agent.say("The mail relay is important to me")
    for number, part in enumerate(PARTS):
        world.logs(f"INFO {nonsense(number)}")
        world.logs(f"WARNING mail relay {nonsense(100 + number)} is behind the {part}")
        world.run(minutes=40)
    (notice,) = world.logs("WARNING mail relay is falling behind")
    assert "You told me" in notice.text


def test_one_fault_that_strikes_many_things_over_weeks_is_new_each_time(make_world):
    world = make_world(idle_sleep=3600)
    for part in PARTS:
        world.logs(f"ERROR mail relay was refused by the {part}")
        world.restart(days=2)
    texts = [*world.told(), *world.held()]
    assert sum(text.startswith("New error") for text in texts) == len(PARTS)


def test_a_warning_is_perceived_again_only_once_it_was_long_gone(make_world, monkeypatch):
    monkeypatch.setattr(rhythm, "LONG_GONE", 2 * DAY)
    world = make_world(idle_sleep=3600)
    for days in (1, 3, 0):
        world.logs("WARNING backup volume is nearly full")
        world.run(days=days)
    assert [text.partition(" in ")[0] for text in world.held()] == [
        "New warning",
        "A warning is back",
    ]
    assert "after 3 days" in world.held()[1]


def test_a_cascade_of_errors_that_come_back_interrupts_once(make_world):
    world = make_world(idle_sleep=3600)
    cascade(world, gap=60)
    for notice in world.agent.notices():
        world.agent.rate(notice.id, useful=True)
    world.run(days=1)
    cascade(world)
    assert sum("is back" in text for text in world.told()) == 1


@pytest.mark.parametrize(
    ("days", "is_news"), [((0, 1, 2), False), ((0, 7, 14), False), ((0, 31, 40), True)]
)
def test_the_same_hour_is_a_schedule_only_if_the_days_fit_one(days, is_news):
    episodes = rhythm.Episodes()
    assert [episodes.is_news(day * DAY) for day in days] == [True, True, is_news]


def test_a_muted_subject_outlasts_any_number_of_ratings_of_another(make_world):
    world = make_world(idle_sleep=3600)
    world.logs(*(f"INFO {nonsense(number)}" for number in range(8)))
    for subject, count, useful in (("search index", 3, False), ("mail relay", 110, True)):
        for failure in failures(Random(0))[:count]:
            for notice in world.logs(f"ERROR {subject} {failure}"):
                world.agent.rate(notice.id, useful=useful)
            world.run(hours=3)
    assert len(world.told()) > MOST_VERDICTS
    world.restart()
    assert world.logs("ERROR search index dropped its shard") == []


@pytest.mark.parametrize("is_wanted", [True, False])
def test_a_wanted_warning_is_quoted_beside_the_error_that_it_came_with(world, is_wanted):
    world.logs(*(f"INFO {nonsense(number)}" for number in range(8)))
    world.logs("WARNING backup volume is slow")
    if is_wanted:
        world.agent.rate(world.agent.notices(held=True)[-1].id, useful=True)
    world.run(hours=1)
    (notice,) = world.logs("ERROR mail relay lost its lock", "WARNING backup volume is hot")
    assert ("backup volume is hot" in notice.text) == is_wanted


@pytest.mark.parametrize("contrary", [2, 3])
def test_a_rating_that_the_user_has_gone_back_on_is_no_precedent(world, contrary):
    world.logs(*(f"INFO {nonsense(number)}" for number in range(8)))
    others = ("lost its replica", "could not open the socket", "failed to parse the manifest")
    for failure in ("cannot lock the journal", *others[:contrary]):
        world.logs(f"ERROR search index {failure}")
        latest = max((*world.agent.notices(), *world.agent.notices(held=True)), key=lambda n: n.id)
        world.agent.rate(latest.id, useful=failure not in others)
        world.run(hours=3)
    world.logs("ERROR search index cannot lock the journal of the archive")
    (text,) = [text for text in (*world.told(), *world.held()) if "archive" in text]
    assert ("you rated it useful" in text) == (contrary < 3)
