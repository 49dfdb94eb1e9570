"""How ratings of a topic add up to telling or holding, beside a dictionary of them."""

from datetime import timedelta

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.base.clock import DAY
from orrin.core.selection.features import context_of
from orrin.core.selection.interest import Verdict, interest
from orrin.senses.logs import rhythm
from orrin.values import origins
from orrin.values.percepts import Urge
from orrin.values.workspace import Candidate
from support.fakes import nonsense

FAILURES = (
    "lost its replica", "could not open the socket", "failed to parse the manifest",
    "exceeded its quota", "dropped a shard", "cannot lock the journal",
)  # fmt: skip


@pytest.fixture
def start(make_world):
    def start(**settings):
        world = make_world(idle_sleep=3600, **settings)
        world.logs(*(f"INFO {nonsense(number)}" for number in range(8)))
        return world

    return start


def rate(world, *lines, useful, hours=1):
    """Log the lines, rate what they bring, whether it is told or held, and let time pass."""
    world.logs(*lines)
    latest = max((*world.agent.notices(), *world.agent.notices(held=True)), key=lambda n: n.id)
    world.agent.rate(latest.id, useful=useful)
    world.run(hours=hours)


@given(st.lists(st.tuples(st.floats(0, 9 * DAY), st.booleans())), st.booleans())
def test_three_like_ratings_settle_it_whatever_came_before(past, useful):
    last = max((time for time, _ in past), default=0)
    value = interest(Verdict(*each) for each in [*sorted(past), *[(last, useful)] * 3])
    assert 0.9 < (value if useful else -value) <= 1


@pytest.mark.parametrize(
    ("selection", "hours", "is_told"),
    [("bandit", 1, True), ("bandit", 24, False), ("dictionary", 1, False)],
)
def test_a_contrary_rating_is_a_slip_soon_after_and_a_change_of_mind_later(
    start, selection, hours, is_told
):
    world = start(selection=selection)
    for failure in FAILURES[:3]:
        rate(world, f"ERROR search index {failure}", useful=True, hours=hours)
    rate(world, f"ERROR search index {FAILURES[3]}", useful=False)
    assert bool(world.logs(f"ERROR search index {FAILURES[4]}")) is is_told


def test_an_error_that_was_called_useful_outlasts_one_mute_of_its_topic(start, monkeypatch):
    monkeypatch.setattr(rhythm, "LONG_GONE", DAY)
    world = start()
    rate(world, "ERROR search index lost its replica", useful=True, hours=24)
    rate(world, "ERROR search index exceeded its quota", useful=False)
    assert world.logs("ERROR search index dropped a shard") == []
    world.run(hours=1)
    assert world.logs("ERROR search index lost its replica")


@pytest.mark.parametrize(("selection", "is_told"), [("bandit", False), ("dictionary", True)])
def test_praise_of_a_shared_notice_goes_to_the_topic_that_explains_it(start, selection, is_told):
    world = start(selection=selection)
    rate(world, "ERROR mail relay lost its lock", useful=True)
    world.logs("ERROR mail relay dropped a message", "WARNING font loader is slow to start")
    world.agent.rate(world.agent.notices()[-1].id, useful=True)
    world.run(hours=1)
    assert bool(world.logs("WARNING font loader skipped a glyph")) is is_told


def test_to_ask_for_a_held_notice_unmutes_only_the_topic_that_was_once_wanted(start):
    world = start()
    rate(world, "ERROR font loader lost its lock", useful=False)
    rate(world, "ERROR mail relay lost its lock", useful=True, hours=24)
    rate(world, "ERROR mail relay dropped a message", useful=False, hours=24)
    crowd = (f"ERROR font loader {failure}" for failure in (*FAILURES, "skipped a glyph"))
    rate(world, *crowd, "ERROR mail relay is stuck", useful=True)
    assert world.logs("ERROR font loader ran out of handles") == []
    assert world.logs("ERROR mail relay exceeded its quota")


def test_muted_topics_that_come_together_are_held_apart(start):
    world = start()
    for subject in ("font loader", "mail relay"):
        rate(world, f"ERROR {subject} lost its lock", useful=False)
    world.logs("ERROR font loader skipped a glyph", "ERROR mail relay is stuck")
    assert len(world.held()) == 2


def test_a_mute_of_an_error_that_came_back_covers_new_errors_of_its_topic(start):
    world = start()
    rate(world, "ERROR font loader lost its lock", useful=True, hours=24)
    rate(world, "ERROR font loader lost its lock", useful=False)
    assert "is back" in world.told()[-1]
    assert world.logs("ERROR font loader skipped a glyph") == []


def test_praise_of_one_topic_does_not_carry_to_another_that_fails_alike(start):
    world = start()
    for part in ("socket", "queue", "journal"):
        rate(world, f"WARNING mail relay fell back from the primary {part}", useful=True)
    assert world.logs("WARNING font loader fell back from the primary queue") == []


def test_a_mute_of_errors_covers_a_burst_of_warnings_but_not_of_errors(start):
    world = start()
    rate(world, "ERROR font loader lost its lock", useful=False)
    assert world.logs(*["WARNING font loader is retrying"] * 60) == []
    (held,) = [each for each in world.agent.notices(held=True) if "Burst" in each.text]
    assert "you rated a similar" in world.agent.why(held.decision).reason
    world.run(hours=1)
    burst = {"kind": "log.burst", "origin": origins.of_log(str(world.log)), "gist": "font loader"}
    assert world.perceive("of warnings", intensity=0.65, **burst).chosen == "hold"
    world.run(hours=1)
    assert world.perceive("of errors", intensity=0.75, **burst).chosen == "notify"


@pytest.mark.parametrize(("selection", "is_told"), [("bandit", True), ("dictionary", False)])
def test_a_mute_of_warnings_does_not_cover_errors(start, selection, is_told):
    world = start(selection=selection)
    for failure in FAILURES[:3]:
        rate(world, f"WARNING search index {failure}", useful=False)
    assert bool(world.logs(f"ERROR search index {FAILURES[4]}")) is is_told


def test_to_want_a_fatal_error_takes_back_no_mute_of_lesser_ones(start):
    world = start()
    rate(world, "ERROR search index lost its replica", useful=False, hours=24)
    rate(world, "FATAL search index exceeded its quota", useful=True)
    assert world.logs("ERROR search index dropped a shard") == []


def test_an_error_that_is_rated_down_while_it_is_held_stays_held(start):
    world = start()
    for failure in FAILURES[:5]:
        rate(world, f"ERROR search index {failure}", useful=False)
    assert len(world.told()) == 1


def test_the_same_failure_of_another_thing_is_held_once_its_topic_has_been_held_twice(start):
    world = start()
    rate(world, "ERROR search index cannot lock the journal", useful=False)
    for failure in (*FAILURES[3:5], "cannot lock the archive"):
        assert world.logs(f"ERROR search index {failure}") == []
        world.run(hours=1)


def test_a_mute_stays_with_its_log_until_three_logs_have_it(start):
    world = start()
    for name, failure in zip(("staging", "test", "preview"), FAILURES, strict=False):
        (notice,) = world.logs(f"ERROR web worker {failure}", to=world.notes / f"{name}.log")
        world.agent.rate(notice.id, useful=False)
        world.run(minutes=5)
    assert world.logs("ERROR web worker was killed", to=world.notes / "demo.log") == []
    assert "you rated" in world.agent.why(world.agent.notices(held=True)[-1].decision).reason


def test_a_mute_carries_to_the_next_days_file_of_a_log(start):
    world = start()
    (notice,) = world.logs("ERROR web worker was killed", to=world.notes / "web-2027-03-01.log")
    world.agent.rate(notice.id, useful=False)
    world.run(minutes=5)
    assert world.logs("ERROR web worker lost its lock", to=world.notes / "web-2027-03-02.log") == []


def test_events_with_no_steady_words_do_not_share_a_rating(world):
    world.perceive("m1", gist="m1", intensity=0.8)
    world.agent.rate(world.agent.notices()[0].id, useful=False)
    assert world.perceive("m2", gist="m2", intensity=0.8).chosen == "notify"


@pytest.mark.parametrize(("reference", "is_told"), [("#4711", False), ("#4712", True)])
def test_a_wanted_error_that_cites_other_work_is_no_sequel(start, reference, is_told):
    world = start()
    rate(world, f"ERROR search index {FAILURES[0]}", useful=True)
    assert world.logs(f"ERROR search index {FAILURES[1]} (#4711)")
    world.run(seconds=10)
    assert bool(world.logs(f"ERROR search index {FAILURES[2]} ({reference})")) is is_told


def test_praise_that_two_topics_shared_does_not_outweigh_a_mute_of_one(start):
    world = start()
    rate(world, "ERROR font loader lost its lock", "ERROR search index is stuck", useful=True)
    rate(world, f"ERROR font loader {FAILURES[3]}", useful=False)
    assert world.logs(f"ERROR font loader {FAILURES[4]}") == []


def test_a_mute_covers_another_failure_of_the_same_thing(start):
    world = start()
    rate(world, "ERROR search index cannot lock the journal", useful=False)
    assert world.logs("ERROR search index failed to flush the journal") == []


def test_a_mute_outlasts_its_subject_becoming_most_of_the_log(make_world):
    world = make_world(idle_sleep=3600)
    world.logs("INFO finished a job")
    rate(world, f"ERROR search index {FAILURES[0]}", useful=False)
    for number in range(8):
        assert world.logs(f"ERROR search index dropped {nonsense(number)}") == []
        world.run(minutes=5)


def test_a_line_with_no_words_looks_the_same_in_any_folder():
    def context(folder):
        origin, theme = origins.of_log(f"{folder}/app.log"), f"log.error:{folder}/app.log:3fa2"
        return context_of(
            Candidate(
                kind="log.error",
                text="500",
                theme=theme,
                intensity=0.8,
                urge=Urge.KEEP,
                origin=origin,
            )
        )

    assert context("/tmp/one") == context("/srv/two")


def test_a_wanted_error_is_told_when_back_after_days_on_a_machine_that_mostly_sleeps(start):
    world = start()
    rate(world, f"ERROR search index {FAILURES[0]}", useful=True)
    for _ in range(3):
        world.clock.advance(timedelta(hours=22))
        world.run(hours=2)
    assert world.logs(f"ERROR search index {FAILURES[0]}")
