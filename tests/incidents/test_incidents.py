import json
from datetime import timedelta
from random import Random

import pytest

from orrin import InputError, NotFoundError
from orrin.incidents.tracker import LAPSES_AFTER
from support.fakes import nonsense
from support.live import eventually
from support.site import Site

TRACE = (
    "Traceback (most recent call last):\n"
    '  File "shop.py", line 7, in cart\n'
    'OperationalError: connection to server at "127.0.0.1", port 5432 failed: Connection refused\n'
)


@pytest.fixture
def site(world):
    site = Site(world)
    site.serve(120)
    return site


def incidents(world):
    return world.agent.incidents.all()


def keep_logging(world, minutes, *lines):
    for _ in range(minutes * 4):
        world.logs(*lines)
        world.run(seconds=15)


def test_each_outage_is_told_once_with_its_cause_and_its_recovery(world, site):
    for hours in (2, 3, 22):
        world.run(hours=hours)
        site.serve(120)
        site.outage(600)
        site.serve(600)
    assert [(each.closed - each.opened).seconds for each in incidents(world)] == [590] * 3
    assert [each.earlier for each in incidents(world)] == [(), (1,), (1, 2)]
    notices = world.agent.notices()
    assert [each.incident for each in notices] == [1, 1, 2, 2, 3, 3]
    for opening, recovery in zip(notices[::2], notices[1::2], strict=True):
        headline, cause, *_ = opening.text.splitlines()
        assert "failing with 502" in headline
        assert cause.startswith("Likely cause: error.log")
        assert recovery.text.startswith("Over after 10 minutes, with 480 failed requests and 480 e")


def test_an_outage_that_shows_line_by_line_is_one_notice_within_seconds(world, site):
    began = world.clock.now()
    site.outage(20, step=1, requests=2)
    (notice,) = world.agent.notices()
    assert (notice.incident, notice.text[:8]) == (1, "Requests")
    assert (notice.time - began).seconds <= 5


def test_on_a_quiet_site_the_first_errors_notice_becomes_the_opening(world, site):
    site.serve(600, step=20, requests=1)
    site.serve(300, lambda route: (502,), step=10, requests=1)
    site.serve(600)
    assert [each.incident for each in world.agent.notices()] == [1, 1]


def test_a_stray_failure_is_no_incident_and_hides_no_later_one(world, site):
    site.request("/cart", 500)
    world.restart(seconds=1)
    site.serve(600)
    assert [each.incident for each in world.agent.notices()] == [None]
    site.serve(300, lambda route: (500 if route == "/checkout" else 200,))
    assert world.told()[1].startswith("Requests to /checkout are failing with 500")
    assert len(world.told()) == 2


def test_a_failure_that_spreads_is_told_again_unless_acknowledged(world, site):
    for is_acknowledged in (False, True):
        site.serve(120, lambda route: (500 if route == "/checkout" else 200,))
        if is_acknowledged:
            world.agent.incidents.acknowledge(incidents(world)[-1].id)
        before = len(world.told())
        site.serve(60, lambda route: (500,))
        assert [text[:6] for text in world.told()[before:]] == ["Worse:"] * (not is_acknowledged)
        site.serve(900)


def test_flapping_is_one_incident(world, site):
    for _ in range(6):
        site.outage(30)
        site.serve(90)
    site.serve(900)
    assert len(incidents(world)) == 1
    assert len(world.told()) <= 4
    assert world.told()[-1].startswith("Over")


def test_silence_is_no_recovery_and_a_return_is_told(world, site):
    site.outage(60)
    world.restart(hours=3)
    world.run(minutes=5)
    assert incidents(world)[0].closed is None
    site.outage(60)
    assert world.told()[-1].startswith("Again: ")
    world.run(seconds=LAPSES_AFTER + 90_000)
    assert incidents(world)[0].closed
    assert not any(text.startswith("Over") for text in world.told())


@pytest.mark.parametrize("share", [0.01, 0.08])
def test_steady_background_failures_are_no_incident(world, share):
    random, site = Random(1), Site(world)
    site.serve(1800, lambda route: (500 if random.random() < share else 200,), requests=20)
    assert incidents(world) == []


def test_a_flood_of_refusals_and_a_slowdown_are_told(world, site):
    site.serve(600)
    site.serve(40, lambda route: (401,), requests=100)
    site.serve(300)
    site.serve(60, lambda route: (200, 4 if route == "/cart" else 0.02))
    assert [each.title for each in incidents(world)] == [
        "Far more requests than usual get 401 in access.log",
        "Requests to /cart are slow in access.log",
    ]
    assert [each.incident for each in world.agent.notices()] == [1, 1, 2]


def test_queries_that_turn_slow_are_told(world):
    query = "[7] LOG:  duration: {:.3f} ms  statement: SELECT * FROM orders"
    keep_logging(world, 5, query.format(3))
    keep_logging(world, 1, query.format(4500))
    (notice,) = world.agent.notices()
    assert notice.text.startswith("Queries are slow in app.log")


def crash(world, site, pid):
    world.append(f"ERROR gunicorn (pid {pid}) was terminated by signal 9")
    world.run(seconds=28)
    site.outage(30)
    world.append(f"INFO Listening at: http://127.0.0.1:8000 ({pid + 1})")
    site.serve(120)
    site.serve(3 * 3600, step=1800)


def test_an_outage_that_keeps_returning_brings_no_early_warning_beside_its_notice(world):
    (site := Site(world)).serve(130)
    for pid in range(1000, 1012):
        crash(world, site, pid)
    assert world.features.logs.causes.regularities()
    assert len(world.agent.incidents.all()) == 12
    assert [each.text for each in world.agent.notices() if not each.incident] == []


def test_each_crash_is_told_and_is_over_once_the_program_is_back(world):
    for _ in range(3):
        world.logs("ERROR Worker (pid:7) was sent SIGKILL! Perhaps out of memory?")
        world.logs("INFO Booting worker with pid: 8")
        world.run(hours=2)
    assert [each.incident for each in world.agent.notices()] == [1, 1, 2, 2, 3, 3]


def test_a_known_error_that_returns_and_lasts_is_told_again(world):
    for _ in range(2):
        keep_logging(world, 15, "INFO order placed")
        keep_logging(world, 5, "ERROR cannot reach the payment gateway", "INFO order placed")
    keep_logging(world, 10, "INFO order placed")
    assert [each.incident for each in world.agent.notices()] == [1, 1, 2, 2]


def test_an_error_rated_not_useful_brings_no_notice_by_lasting(world):
    keep_logging(world, 15, "INFO order placed")
    (notice,) = world.logs("ERROR thumbnail cache miss")
    world.agent.rate(notice.id, useful=False)
    keep_logging(world, 15, "INFO order placed")
    keep_logging(world, 5, "ERROR thumbnail cache miss", "INFO order placed")
    keep_logging(world, 10, "INFO order placed")
    assert (len(incidents(world)), len(world.told())) == (1, 1)


@pytest.mark.parametrize(("port", "cause"), [(5432, "db.log said"), (6379, "app.log said")])
def test_a_stop_is_the_cause_only_if_the_errors_name_its_port(world, site, port, cause):
    database = world.write("db.log", "")
    world.logs(f'LOG:  listening on IPv4 address "127.0.0.1", port {port}', to=database)
    site.serve(60)
    world.logs("LOG:  received fast shutdown request", to=database)
    world.append("ERROR Exception on /cart [GET]")
    with world.log.open("a") as file:
        file.write(TRACE)
    site.serve(20, lambda route: (500,))
    (incident,) = incidents(world)
    assert incident.cause.startswith(cause)
    assert any(TRACE.splitlines()[1] in each.lines for each in incident.evidence)
    assert len(world.told()) == 1


def test_an_unrelated_error_during_an_outage_is_told(world, site):
    site.outage(120)
    world.append("FATAL the backup disk is gone")
    site.outage(20)
    assert "backup disk" in world.told()[-1]


def test_what_outlasts_a_maintenance_window_is_told_when_that_ends(world, site):
    world.agent.incidents.mute(length="5 minutes")
    site.outage(240)
    assert (world.told(), len(world.held())) == ([], 1)
    site.outage(120)
    assert [text[:15] for text in world.told()] == ["Still going on:"]
    assert world.agent.incidents.mutes() == []


@pytest.mark.parametrize("what", [{"words": "Mailer"}, {"source": "app.log"}])
def test_a_mute_holds_what_it_names_until_it_is_lifted(world, what):
    mute = world.agent.incidents.mute(**what)
    assert not world.logs("ERROR mailer lost its lock")
    assert world.logs("ERROR the ledger is stuck", to=world.write("other.log", ""))
    world.agent.incidents.unmute(mute.id)
    world.run(minutes=5)
    assert world.logs("ERROR mailer exceeded its quota")
    with pytest.raises(NotFoundError):
        world.agent.incidents.unmute(mute.id)
    with pytest.raises(InputError, match="for how long"):
        world.agent.incidents.mute()


def test_masking_and_forgetting_reach_incidents(world, site):
    for _ in range(9):
        site.request("/zelenka/export?token=hunter2hunter2", 500)
    site.serve(20)
    assert "zelenka" in incidents(world)[0].title
    world.agent.forget("zelenka")
    assert len(incidents(world)) == 1
    stored = world.stored_bytes()
    assert b"zelenka" not in stored
    assert b"hunter2" not in stored


def test_the_command_lists_shows_and_mutes(shell, tmp_path):
    (log := tmp_path / "app.log").touch()
    daemon = shell.start("--watch", log)
    assert shell.run("incidents").stdout == "No incidents.\n"
    log.write_text("FATAL shop crashed\n")
    eventually(lambda: daemon.get("incidents"))
    assert "1 crash report" in shell.run("incidents", "show", 1).stdout
    assert shell.json("incidents", "acknowledge", 1)["acknowledged"]
    assert "all notices, until 2" in shell.run("incidents", "mute", "--for", "2h").stdout
    assert "no incident 7" in shell.error("incidents", "show", 7)


def test_a_replay_merges_a_folders_logs_and_lists_their_incidents(world, site, shell):
    site.outage(60, step=1, requests=2)
    site.serve(600)
    shell.environment["ORRIN_TIME_ZONE"] = "Europe/Berlin"
    events = list(map(json.loads, shell.run("replay", world.notes).stdout.splitlines()))
    assert [each["event"] for each in events] == ["notice", "notice", "incident"]
    assert events[-1]["closed"] == incidents(world)[0].closed.isoformat()
    assert events[-1]["cause"].startswith("error.log")


def test_a_client_is_told_of_incidents_but_not_of_local_only_ones(world, site):
    site.outage(30)
    assert world.agent.connections.clients.incidents() == incidents(world)
    world.agent.llm.mark_local_only(str(site.errors))
    assert world.agent.connections.clients.incidents() == []


def test_a_change_is_not_blamed_for_its_timing_alone(world):
    world.write("nginx.conf", "worker_processes 2;")
    world.run(seconds=10)
    (notice,) = world.logs('FATAL:  database "shop" does not exist')
    assert "nginx" not in notice.text


def test_an_open_incident_does_not_hide_the_same_failure_of_another_thing(world):
    keep_logging(world, 15, "INFO order placed")
    keep_logging(world, 3, "ERROR service 'avahi' is down")
    assert len(incidents(world)) == 1
    assert world.logs("ERROR service 'nginx' is down")


def test_a_known_error_with_a_new_exception_is_one_notice_of_another_incident(world, site):
    def throwing(exception):
        def answer(route):
            world.append("ERROR Exception on a request")
            with world.log.open("a") as file:
                file.write(f"Traceback (most recent call last):\n  File 'shop.py'\n{exception}\n")
            return (500,)

        return answer

    for exception in ("KeyError: 'CHF'", "OSError: disk full", "KeyError: 'CHF'"):
        site.serve(20, throwing(exception), step=1, requests=2)
        site.serve(600)
    assert [each.incident for each in world.agent.notices()] == [1, 1, 2, 2, 3, 3]
    assert [each.earlier for each in incidents(world)] == [(), (), (1,)]


@pytest.mark.parametrize("later", [10, 40])
def test_a_mistyped_password_does_not_prolong_a_flood_of_refusals(world, site, later):
    site.serve(600)
    site.request("/cart", 401)
    site.serve(later)
    site.serve(40, lambda route: (401,), requests=100)
    site.serve(later)
    site.request("/cart", 401)
    site.serve(120)
    (incident,) = incidents(world)
    assert (incident.closed - incident.opened).seconds == 30


def test_slow_flapping_stops_bringing_notices(world, site):
    for _ in range(6):
        site.outage(40)
        site.serve(160)
    site.serve(900)
    assert [each.incident for each in world.agent.notices()] == [1, 1, 2, 2, 2, 2]


def test_an_outage_of_a_site_with_a_request_every_few_seconds_is_one_notice(world, site):
    site.serve(120, step=4, requests=1)
    site.outage(300, step=4, requests=1)
    (told,) = world.told()
    assert told.startswith("Requests to")


def test_an_error_that_names_a_failing_route_joins_however_late(world, site):
    def answer(route):
        return (500 if route == "/checkout" else 200,)

    site.serve(120, answer)
    world.append("ERROR Exception on /checkout [GET]")
    site.serve(20, answer)
    (incident,) = incidents(world)
    assert incident.cause.endswith("ERROR Exception on /checkout [GET]")


def test_an_outage_is_told_if_its_mute_is_lifted_just_after_it_opens(world, site):
    mute = world.agent.incidents.mute(length="1 hour")
    site.outage(5, step=1)
    world.agent.incidents.unmute(mute.id)
    site.outage(5, step=1)
    (told,) = world.told()
    assert told.startswith("Still going on: Requests")


@pytest.mark.parametrize("length", ["0 minutes", "30", "soonish"])
def test_a_mute_of_no_length_is_refused(world, length):
    with pytest.raises(InputError, match="no length of time"):
        world.agent.incidents.mute(length=length)
    assert world.agent.incidents.mutes() == []


def test_an_open_incidents_number_is_not_muted_as_a_word(world, site):
    site.outage(20)
    with pytest.raises(InputError, match="acknowledge it"):
        world.agent.incidents.mute("1")


def test_a_lone_crash_report_from_a_program_that_runs_on_brings_no_recovery(world):
    keep_logging(world, 2, "INFO handled a job")
    world.logs("ERROR Worker (pid:7) was sent SIGKILL!")
    keep_logging(world, 3, "INFO handled a job")
    (incident,) = incidents(world)
    assert incident.closed
    assert len(world.told()) == 1


def test_a_mute_of_an_unknown_source_is_refused_and_why_names_a_mute(world):
    with pytest.raises(InputError, match="no log, folder or check"):
        world.agent.incidents.mute(source="ap.log")
    mute = world.agent.incidents.mute(source="APP.log")
    world.logs("ERROR mailer lost its lock")
    assert f"by mute {mute.id}" in str(world.last_decision())


def test_counts_come_by_kind_with_trouble_first(world, site):
    site.outage(10)
    counted = [(each.status, each.lines) for each in world.agent.incidents.counts(5)]
    assert counted == [(0, 8), *[(502, 2)] * 4, (200, 96)]


def test_a_stray_failure_just_before_an_outage_does_not_stand_for_it(world, site):
    site.request("/cart", 500)
    site.serve(30)
    site.serve(60, lambda route: (500 if route == "/checkout" else 200,))
    assert world.told()[1].startswith("Requests to /checkout")


def test_an_outage_of_a_site_with_a_request_every_few_minutes_is_told_with_its_end(world):
    site, pace = Site(world), {"step": 300, "requests": 1}
    for hours, status in ((5, 200), (3, 502), (1, 200)):
        site.serve(hours * 3600, lambda route, status=status: (status,), **pace)
    assert [each.incident for each in world.agent.notices()] == [1, 1]


def test_a_replay_tells_a_second_outage_as_promptly_as_a_watch(world, site, shell):
    for _ in range(2):
        site.serve(3600, step=20, requests=1)
        site.serve(600, lambda route: (502,), step=20, requests=1)
    shell.environment["ORRIN_TIME_ZONE"] = "Europe/Berlin"
    events = map(json.loads, shell.run("replay", site.access).stdout.splitlines())
    *_, replayed = (each["time"] for each in events if each["event"] == "notice")
    assert replayed == world.agent.notices()[-1].time.isoformat()


@pytest.mark.parametrize("minutes_late", [0, 77])
def test_a_change_is_not_put_before_a_row_that_was_stamped_earlier(world, minutes_late):
    table = world.write("load.csv", "time,latency\n")
    for value in [10, 11] * 100 + [900]:
        if value == 900:
            world.write("latency.conf", "pool = 1")
        world.run(seconds=60)
        time = world.clock.now() - timedelta(minutes=minutes_late)
        with table.open("a") as file:
            file.write(f"{time:%Y-%m-%d %H:%M:%S},{value}\n")
    world.run(seconds=5)
    (told,) = world.told()
    assert ("earlier, notes/latency.conf" in told) == (not minutes_late)


CRASH = "ERROR gunicorn (pid 7) was terminated by signal 9"


def crash_and_fail(world, site):
    """Requests are so few that the outage shows its extent only after most of a minute."""
    world.logs(CRASH)
    site.serve(120, lambda route: (502,), requests=1)
    site.serve(400)


def test_a_crash_and_the_outage_that_it_slowly_turns_out_to_be_are_one_notice(world, site):
    site.serve(60, requests=1)
    crash_and_fail(world, site)
    assert [text.split()[0] for text in world.told()] == ["New", "Over"]


@pytest.mark.parametrize("knows_its_extent", [True, False])
def test_a_rating_of_a_crash_mutes_its_outage_only_once_that_was_told(
    world, site, knows_its_extent
):
    site.serve(60, requests=1)
    (notice,) = world.logs(CRASH)
    if not knows_its_extent:
        world.agent.rate(notice.id, useful=False)
    crash_and_fail(world, site)
    if knows_its_extent:
        world.agent.rate(notice.id, useful=False)
    world.run(hours=1)
    site.serve(60, requests=1)
    before = len(world.told())
    crash_and_fail(world, site)
    told = [each for each in world.agent.notices()[before:] if each.incident]
    assert len(told) == (0 if knows_its_extent else 2)


def test_a_crash_line_that_comes_again_after_a_minute_is_told_once(world):
    keep_logging(world, 2, "INFO order placed")
    for _ in range(2):
        world.logs(CRASH)
        keep_logging(world, 1, "INFO order placed")
        world.run(seconds=10)
        world.logs("INFO order placed")
    assert len(world.told()) == 1


def storm(world, ending="", errors=12):
    names = [nonsense(number) for number in range(errors)]
    for name in names:
        world.logs(f"ERROR {name} failed {ending}")
        world.run(seconds=8)
    world.run(seconds=30)
    return names


def test_the_rest_of_a_storm_is_gathered_into_one_notice(world):
    names = storm(world)
    *_, gathered = told = world.told()
    assert len(told) == 6
    assert names[5] in gathered
    assert "7 at once" in gathered


def test_a_long_storm_is_told_every_two_minutes_and_nothing_is_lost(world):
    names = storm(world, errors=40)
    assert len(world.told()) == 8
    assert all(name in "".join([*world.told(), *world.held()]) for name in names)


def test_a_storm_delays_nothing_fatal(world):
    for number in range(6):
        world.logs(f"ERROR {nonsense(number)} failed")
        world.run(seconds=5)
    assert len(world.told()) == 5
    assert world.logs("FATAL ledger is corrupt")


def test_errors_that_cite_one_piece_of_work_are_one_notice(world):
    storm(world, "request_id=7f3a91")
    assert len(world.told()) == 1


def test_a_foretold_outage_is_told_by_its_incident_and_not_as_warned_too(world, site):
    for _ in range(9):
        world.logs("WARNING reindex started")
        site.serve(60)
        site.serve(90, lambda route: (500 if route == "/cart" else 200,), requests=4)
        site.serve(180)
        world.run(hours=1)
        site.serve(30)
    assert any(text.startswith("Early warning") for text in world.told())
    assert not any(text.startswith("As warned") for text in world.told())
