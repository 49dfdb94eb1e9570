import pytest

from orrin.perception.host.probe import Disk
from support.fakes import Machine


@pytest.mark.parametrize(
    "request_",
    [
        "Tell me when app.log mentions OutOfMemory",
        'let me know if "outofmemory" appears in APP.LOG',
        "Alert me whenever the log mentions OutOfMemory.",
    ],
)
def test_a_mention_is_one_notice_for_each_episode(world, request_):
    world.logs("INFO OutOfMemory handler installed")
    world.agent.say(request_)
    assert not world.logs("INFO all is well")
    (notice,) = world.logs("ERROR java.lang.OutOfMemoryError in worker 1")
    assert "app.log mentions" in notice.text
    world.run(minutes=1)
    assert not world.logs(*["ERROR java.lang.OutOfMemoryError in worker 2"] * 1000)
    world.restart(hours=2)
    assert len(world.logs("INFO OutOfMemory handler installed")) == 1


def test_a_watch_for_the_next_time_ends(world):
    world.agent.say("Tell me the next time app.log mentions deploy finished")
    assert world.logs("INFO deploy finished")
    assert world.agent.goals.get(1).state == "done"


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        ("Tell me when web.log mentions x", "give its full path"),
        ("Tell me if free memory drops below 2 GB", "as a percentage"),
        ("Tell me if no new file lands in /no/such/folder by 6am every day", "not a folder"),
    ],
)
def test_a_watch_that_cannot_work_is_refused_with_the_reason(world, request_, reason):
    assert reason in world.agent.say(request_).text
    assert world.agent.goals.all() == []


def test_a_limit_fires_once_while_the_value_wobbles_and_again_after_recovery(make_world):
    machine = Machine()
    world = make_world(probe=machine)
    world.agent.say("Tell me if free disk drops below 10 GB")
    counts = []
    for gigabytes in (50, 9.9, 10.1, 9.8, 50, 9):
        machine.set(disks=(Disk("/", int(gigabytes * 1e9), 10**11), Disk("/boot", 10**8, 10**9)))
        world.run(minutes=2)
        counts.append(sum("You asked" in text for text in world.told()))
    assert counts == [0, 1, 1, 1, 1, 2]
    assert "Free disk on / is 9.9 GB" in "".join(world.told())


def test_an_expectation_fires_on_absence(make_world, tmp_path):
    world, backups = make_world(idle_sleep=3600), tmp_path / "backups"
    backups.mkdir()
    (backups / "old.tar").write_text("data")
    world.agent.say(f"Tell me if no new file lands in {backups} by 6 every morning")
    for name, content in [("tue.tar", "data"), (None, ""), ("thu.tar", "data"), ("fri.tar", "")]:
        if name:
            (backups / name).write_text(content)
        world.run(days=1)
        world.restart()
    assert [f"{notice.time:%a %H:%M}" for notice in world.agent.notices()] == [
        "Wed 06:00",
        "Fri 06:00",
    ]
    assert world.told()[0] == f"No new file has landed in {backups}"
    assert world.agent.status().memories == 0


@pytest.mark.parametrize(
    "message",
    [
        "Tell me if app.log contains panic or hiccup",
        'Tell me if app.log says "kernel panic" or "small hiccup"',
        "Alert me whenever there's a hiccup in app.log",
        "If app.log says hiccup again, let me know",
    ],
)
def test_a_mention_is_found_however_it_was_asked_for(world, message):
    world.agent.say(message)
    (notice,) = world.logs("INFO a small hiccup")
    assert "mentions" in notice.text


@pytest.mark.parametrize(
    ("condition", "expected"),
    [
        ("the battery reaches 20%", "battery is below 20%"),
        ("the disk is 90% full", "disk use is above 90%"),
        ("free space drops to 5GB", "free disk is below 5 GB"),
        ("CPU goes above 90% for 5 minutes", "one condition"),
        ("app.log mentions retry more than 5 times", "cannot count"),
        ("~/ doesn't get a new file by 7am each day", "every day at 07:00"),
        ("no file appears in ~/ for 24 hours", "every 24 hours"),
    ],
)
def test_a_condition_is_kept_whole_or_refused(world, monkeypatch, condition, expected):
    monkeypatch.setenv("HOME", str(world.notes))
    assert expected in world.agent.say(f"Tell me if {condition}").text
