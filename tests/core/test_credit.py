import apsw
import pytest

from orrin import NotFoundError
from orrin.core.selection.experience import LearnedValues
from orrin.senses.logs import variants
from orrin.values.percepts import Duty, Urge
from support.fakes import Arm, nonsense

UNWANTED = "ERROR thumbnail cache miss for {}"


def mute(world):
    (notice,) = world.logs(UNWANTED.format("images"))
    world.agent.rate(notice.id, useful=False)
    return notice


def test_a_rating_changes_what_happens_next_time(make_world):
    unrated, rated = make_world(), make_world()
    unrated.logs(UNWANTED.format("images"))
    mute(rated)
    rated.restart()
    assert unrated.logs(UNWANTED.format("videos"))
    assert not rated.logs(UNWANTED.format("videos"))
    assert "videos" in rated.held()[0]


def test_a_rating_leaves_unlike_errors_alone(world):
    mute(world)
    assert world.logs("ERROR database connection refused")


def test_no_number_of_ratings_silences_a_whole_log(world):
    for number in range(12):
        (notice,) = world.logs(f"shop-host shop[7]: ERROR shop.web.views: {nonsense(number)}")
        world.agent.rate(notice.id, useful=False)
        world.run(hours=1)
    assert len(world.told()) == 12


def test_a_held_notice_rated_useful_is_told_next_time(world):
    assert not world.logs("WARN certificate expires soon for shop")
    world.agent.rate(world.agent.notices(held=True)[0].id, useful=True)
    assert world.logs("WARN certificate expires soon for mail")


def test_a_changed_rating_replaces_the_first(world):
    notice = mute(world)
    world.agent.rate(notice.id, useful=True)
    assert [credit.amount for credit in world.agent.why(notice.decision).credits] == [1.0]
    assert world.logs(UNWANTED.format("videos"))


def test_unrated_errors_keep_arriving(world):
    for number in range(60):
        assert world.logs(f"ERROR {nonsense(number)}")
        world.run(minutes=10)


@pytest.mark.parametrize("replays", [True, False])
def test_idle_replay_keeps_a_rating_from_being_crowded_out(world, monkeypatch, replays):
    if not replays:
        monkeypatch.setattr(LearnedValues, "replay", lambda _: None)
    world.logs("WARN font fallback used for images")
    world.agent.rate(world.agent.notices(held=True)[0].id, useful=False)
    for number in range(135):
        world.logs(f"WARN {nonsense(number)}")
        world.run(minutes=6)
    world.logs("WARN font fallback used for videos")
    assert (world.last_decision().chosen == "rest") is replays


def test_a_memory_used_in_an_answer_pays_the_decision_that_stored_it_once(world):
    stored = world.agent.say("My locker is number 12").decision
    first, again = (world.agent.say("What is my locker number?") for _ in range(2))
    assert [credit.amount for credit in world.agent.why(stored).credits] == [0.3]
    assert world.agent.why(first.decision).reward > 0
    assert world.agent.why(again.decision).reward == 0


@pytest.mark.parametrize("statement", ["UPDATE ledger SET paid = 9", "DELETE FROM ledger"])
def test_the_ledger_is_append_only(world, statement):
    world.logs("ERROR disk on fire")
    with pytest.raises(apsw.ConstraintError, match="append-only"):
        world.core.store.write(statement)


def test_why_shows_the_whole_decision(world):
    text = str(world.agent.why(mute(world).decision))
    for part in ("won", "thumbnail", "ignited by", "notify", "hold", "learned value", "not useful"):
        assert part in text


@pytest.mark.parametrize("number", [0, 999, 1 << 70])
def test_an_unknown_id_is_named(world, number):
    with pytest.raises(NotFoundError, match=f"no notice {number}"):
        world.agent.rate(number, useful=True)
    with pytest.raises(NotFoundError, match=f"no decision {number}"):
        world.agent.why(number)


def test_a_rating_does_not_carry_to_another_thing_that_fails_the_same_way(world):
    (notice,) = world.logs("ERROR metrics connection refused")
    world.agent.rate(notice.id, useful=False)
    assert world.logs("ERROR database connection refused")


def test_words_that_every_line_of_a_log_has_do_not_carry_a_rating(world):
    header = "shop frontend eu west"
    world.logs(f"{header} started", f"{header} listening")
    (notice,) = world.logs(f"{header} thumbnail failed")
    world.agent.rate(notice.id, useful=False)
    assert world.logs(f"{header} ledger write failed")


def test_a_muted_error_does_not_take_a_wanted_one_down_with_it(world):
    mute(world)
    (notice,) = world.logs(UNWANTED.format("videos"), "ERROR disk on fire")
    assert "disk on fire" in notice.text
    assert "thumbnail" not in notice.text
    assert "thumbnail" in world.held()[0]


def test_a_held_notice_rated_not_useful_is_let_go_next_time(world):
    world.logs("WARN font fallback used for images")
    world.agent.rate(world.agent.notices(held=True)[0].id, useful=False)
    world.logs("WARN font fallback used for videos")
    assert (world.last_decision().chosen, len(world.held())) == ("rest", 1)


def test_a_rating_reaches_the_investigation_behind_a_notice(world):
    world.agent.register(Arm("look"))
    inquiry = world.perceive("load is high", urge=Urge.EXAMINE)
    world.perceive("load is high: render", kind="explained", theme="load is high", intensity=0.8)
    world.agent.rate(world.agent.notices()[0].id, useful=False)
    assert inquiry.chosen == "look"
    assert world.perceive("load is high", urge=Urge.EXAMINE).chosen != "look"


def test_a_safety_alert_cannot_be_rated_away(world):
    for _ in range(10):
        world.perceive("disk is full", intensity=1.0, duty=Duty.ALERT)
        world.agent.rate(world.agent.notices()[-1].id, useful=False)
    assert len(world.told()) == 10


@pytest.mark.parametrize(
    ("rated", "later"),
    [
        ("ERROR backup skipped one temp file", "CRITICAL backup failed"),
        ("ERROR backup skipped one temp file", "ERROR backup failed"),
        ("ERROR backup job skipped one temp file", "ERROR backup job failed"),
        ("ERROR connection refused", "ERROR connection refused by the payment gateway"),
        ("ERROR backup volume is read-only", "FATAL backup volume is read-only"),
        ("CRITICAL backup volume is read-only", "EMERG backup volume is read-only"),
        ("ERROR cannot reach the metrics server", "FATAL cannot reach the database server"),
        ("ERROR cannot reach the metrics server", "ERROR cannot reach the database server"),
        (
            "ERROR order worker could not open a pooled connection to the metrics server",
            "ERROR order worker could not open a pooled connection to the database server",
        ),
    ],
)
def test_a_rating_never_mutes_something_graver_or_another_thing(world, rated, later):
    (notice,) = world.logs(rated)
    world.agent.rate(notice.id, useful=False)
    world.run(minutes=5)
    (notice,) = world.logs(later)
    assert "not useful" not in notice.text


def test_no_number_of_ratings_of_errors_mutes_a_fatal_one(world):
    world.logs(*(f"INFO {nonsense(number)}" for number in range(8)))
    for failure in ("lost its lock", "exceeded its quota", "has a bad checksum", "is stuck"):
        for notice in world.logs(f"ERROR search index {failure}"):
            world.agent.rate(notice.id, useful=False)
        world.run(hours=1)
    assert not world.logs("ERROR search index dropped a shard")
    world.run(hours=1)
    assert world.logs("FATAL search index dropped a shard")


def test_a_muted_fatal_error_mutes_its_lesser_form(world):
    (notice,) = world.logs("FATAL thumbnail cache is unreachable")
    world.agent.rate(notice.id, useful=False)
    world.run(minutes=5)
    assert not world.logs("ERROR thumbnail cache connection refused")


@pytest.mark.parametrize("is_rated", [False, True])
@pytest.mark.parametrize(
    ("line", "first", "second"),
    [
        ("bash: {}: command not found", "cowsay", "pg_dump"),
        ("ERROR job {} failed with exit code 1", "thumbnail-cleanup", "db-backup"),
        ("ERROR service '{}' is down", "avahi", "nginx"),
        ("ERROR request to https://{}.example.com/v1 timed out", "telemetry", "payments"),
        ('level=error msg="task failed" task={}', "prune_thumbnails", "charge_customers"),
        ("ERROR could not write {}", "/tmp/cache/thumb.png", "/var/lib/postgresql/wal/0001"),
        ("ERROR request failed with status {}", "404", "500"),
    ],
)
def test_the_same_failure_of_another_thing_is_told_once(world, line, first, second, is_rated):
    (notice,) = world.logs(line.format(first))
    if is_rated:
        world.agent.rate(notice.id, useful=False)
    world.run(minutes=5)
    (notice,) = world.logs(line.format(second))
    assert second in notice.text
    assert "not useful" not in notice.text
    assert not world.logs(line.format(first), line.format(second))


def test_names_that_vary_freely_soon_stop_being_news(world):
    for number in range(40):
        world.logs(f"ERROR could not resize '{nonsense(number).split()[0]}'")
        world.run(minutes=5)
    assert len(world.told()) <= variants.FEW
