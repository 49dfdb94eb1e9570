import uuid

import pytest

from orrin.senses.logs.listening import NewLines
from orrin.values.host import Disk
from support.fakes import Machine, nonsense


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


@pytest.mark.parametrize(
    ("line", "fires"),
    [
        ("user joined chat room 4", False),
        ("zoom level changed", False),
        ("invoked OOM killer", True),
        ("container was OOMKilled", True),
        ("oom_score adjusted", True),
        ("内存OOM了", True),
    ],
)
def test_a_mention_is_a_whole_word(world, line, fires):
    world.agent.say("Tell me when app.log mentions OOM")
    assert len(world.logs(f"INFO {line}")) == fires


def test_a_different_line_is_not_hidden_by_an_episode(world):
    world.agent.say("Tell me when app.log mentions OOM")
    assert world.logs("INFO OOM score is 12")
    assert not world.logs("INFO OOM score is 14")
    (notice,) = world.logs("INFO OOM score is 15", "INFO OOM killer chose nginx")
    assert "killer chose nginx" in notice.text
    assert "score" not in notice.text


def test_a_mention_that_comes_while_the_last_is_on_its_way_is_told(world):
    world.agent.say("Tell me when app.log mentions OOM")
    (hear,) = world.features.logs.eager_listeners
    hear(str(world.log), NewLines(["OOM score is 12"]), "")
    hear(str(world.log), NewLines(["OOM killer chose nginx"]), "")
    world.agent.settle()
    assert len(world.told()) == 2


def test_a_watch_that_fires_without_end_says_so_and_is_held(world):
    world.agent.say("Tell me when app.log mentions OOM")
    for number in range(15):
        world.logs(f"INFO OOM {nonsense(number)}")
    assert (len(world.told()), len(world.held())) == (10, 5)
    assert "are held" in world.told()[-1]


def test_a_mention_with_no_end_of_line_is_told_once(world):
    world.agent.say("Tell me when app.log mentions deploy finished")
    for piece in ("deploy finished", " with two warnings\n"):
        with world.log.open("a") as file:
            file.write(piece)
        world.run(seconds=10)
        assert len(world.told()) == 1


@pytest.mark.parametrize(
    "condition",
    [
        "app.log has not been updated within 1 minute",
        "app.log has stopped growing",
        "app.log has no new lines",
        "app.log says nothing for an hour",
        "app.log shows no activity",
        "app.log has more than 100 errors",
        "no heartbeat appears in app.log for ten minutes",
        "nothing is logged in app.log",
    ],
)
def test_a_silence_or_a_count_is_never_taken_for_a_mention(world, condition):
    assert "I can't" in world.agent.say(f"Tell me if {condition}").text
    assert world.agent.goals.all() == []


@pytest.mark.parametrize("words", ["no space left", "not found", '"idle for 5 minutes"'])
def test_words_that_only_look_like_a_condition_are_a_mention(world, words):
    world.agent.say(f"Tell me if app.log says {words}")
    assert world.logs(f"INFO disk: {words}")[0].text.startswith("app.log mentions")


def test_a_watch_ends_with_its_log_and_says_so(world):
    world.agent.say("Tell me when app.log mentions OOM")
    world.agent.unwatch(world.notes)
    assert world.agent.goals.get(1).state == "open"
    world.agent.unwatch(world.log)
    goal = world.agent.goals.get(1)
    assert (goal.state, goal.history[-1]) == ("failed", "app.log is no longer watched")
    world.agent.settle()
    assert "app.log is no longer watched" in world.told()[0]


@pytest.mark.parametrize(
    ("template", "one", "other", "notices"),
    [
        ("host {} is down", "db1", "web2", 2),
        ("host {} is down", "db1", "db2", 2),
        ("node {} is down", "web-1", "web-2", 2),
        ("{} is down", "10.0.0.1:80", "10.0.0.2:80", 2),
        ("{} is down", "a.example.org", "b.example.org", 2),
        ("mount {} is down", "/srv/a", "/srv/b", 2),
        ("link down for user {}", "ada", "bob", 2),
        ("service='{}' down", "cart", "search", 2),
        ('{{"msg":"down","host":"{}"}}', "db1", "db2", 2),
        ("db1 down for {}", "900 ms", "1.5 s", 1),
        ("db1 down after {}", "1 attempt", "12 attempts", 1),
        ("{} db1 down", "2027-03-01T09:00:00Z", "2027-03-01T09:01:07Z", 1),
        ("{} db1 down", "Sun Feb 28 23:59:30", "Mon Mar  1 00:00:30", 1),
        ("db1 down, trace {}", "9f3a77c1", "e01b22aa", 1),
        ("db1 down {}", uuid.UUID(int=7**45), uuid.UUID(int=11**37), 1),
        ("db1 down request_id={}", "kqzw", "Hx7p", 1),
        ("[pool-1-thread-{}] db1 down", "3", "14", 1),
        ("10.0.0.1:{} is down", "50312", "50977", 1),
        ("/orders/{} is down", "17", "2045", 1),
    ],
)
def test_an_episode_is_about_one_thing(world, template, one, other, notices):
    world.agent.say("Tell me when app.log mentions down")
    for value in (one, other, one):
        world.logs(template.format(value))
        world.run(minutes=1)
    assert sum("mentions" in text for text in world.told()) == notices


def test_a_flood_of_hosts_is_held(world):
    world.agent.say("Tell me when app.log mentions down")
    for number in range(15):
        world.logs(f"INFO host web{number} is down")
    assert (len(world.told()), len(world.held())) == (10, 5)


@pytest.mark.parametrize(
    "words",
    [
        "timeout but not redis",
        "timeout and redis",
        "timeout not redis",
        '"timeout" and "redis"',
        "timeout without redis",
        "connection refused or timed out",
        "a 5xx status",
        "5xx",
        "status above 499",
        "an IP address",
        "an error from redis",
        "time*",
    ],
)
def test_a_description_of_a_line_is_never_taken_for_its_words(world, words):
    assert "in quotes" in world.agent.say(f"Tell me when app.log contains {words}").text
    assert world.agent.goals.all() == []


@pytest.mark.parametrize(
    ("words", "passed_over", "found"),
    [
        ('"timeout and redis"', "redis timeout", "timeout and redis"),
        ('"now or never"', "now", "now or never"),
        ('"5xx"', "500", "5xx"),
        ('"disk full" or panic', "disk", "panic"),
        ("file not found", "file", "file not found"),
        ("could not connect", "connect", "could not connect"),
        ("a kernel panic", "panic", "kernel panic"),
    ],
)
def test_quoted_and_plain_words_are_found_as_they_stand(world, words, passed_over, found):
    world.agent.say(f"Tell me when app.log contains {words}")
    world.restart()
    assert not world.logs(f"INFO {passed_over}")
    assert world.logs(f"INFO {found}")


def test_a_status_is_not_found_in_a_path_or_a_size(world):
    world.agent.say("Tell me when app.log mentions 418")
    world.logs('"GET /products/418 HTTP/1.1" 200 12', '"GET /cart HTTP/1.1" 200 418')
    assert world.told() == []
    world.logs('"GET /tea HTTP/1.1" 418 12')
    assert ["/tea" in text for text in world.told()] == [True]
