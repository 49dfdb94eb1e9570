import os
import socket
import subprocess
import sys
from datetime import timedelta

import pytest

from orrin.incidents.investigation import TRY_ALL_EVERY
from orrin.senses.host.probe import SystemProbe
from orrin.values.host import Disk, Listener, Reading
from support.site import Site

SERVER = "import socket; s = socket.create_server(('127.0.0.1', 0)); print(s.getsockname()[1], flush=True); input()"  # noqa: E501


class Machine:
    def __init__(self):
        self.reading = Reading(cpu=0.1, memory=0.3)
        self.listening, self.looks, self.on_look = [], 0, lambda: None

    def read(self):
        return self.reading

    def busiest(self, resource):
        return "java (pid 7) uses 80% of memory"

    def listeners(self):
        self.looks += 1
        self.on_look()
        return self.listening

    def is_running(self, pid):
        return False


class RealPorts(SystemProbe):
    def read(self):
        return Reading(cpu=0.1, memory=0.3)


def failing(world, site, exception, route="/cart", frame="run()", seconds=20, **others):
    def answer(asked):
        thrown = exception if asked == route else others.get(asked.strip("/"))
        if not thrown:
            return (200,)
        world.append(f"ERROR Exception on {asked}")
        with world.log.open("a") as file:
            trace = f'Traceback (most recent call last):\n  File "shop.py"\n    {frame}\n{thrown}\n'
            file.write(trace)
        return (500,)

    site.serve(seconds, answer, step=1, requests=4)
    return world.agent.incidents.all()[-1]


def busy_site(world):
    site = Site(world)
    site.serve(120)
    return site


@pytest.mark.parametrize(("end", "fate"), [("kill", "has exited"), ("stop", "is suspended")])
def test_the_process_that_held_the_port_is_named(make_world, tmp_path, end, fate):
    (script := tmp_path / "basket.py").write_text(SERVER)
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, script], **pipes) as server:
        port = int(server.stdout.readline())
        site = busy_site(world := make_world(probe=RealPorts()))
        os.kill(server.pid, {"kill": 9, "stop": 19}[end])
        os.waitid(os.P_PID, server.pid, os.WEXITED | os.WSTOPPED | os.WNOWAIT)
        incident = failing(world, site, f"OSError: no answer from 127.0.0.1:{port}")
        server.kill()
    assert incident.cause.startswith(f"basket.py (pid {server.pid})")
    assert fate in world.told()[0].splitlines()[1]


def test_a_port_that_was_never_seen_held_here_is_not_blamed(make_world):
    site = busy_site(world := make_world(probe=RealPorts()))
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        incident = failing(world, site, f"OSError: refused by 127.0.0.1:{unused.getsockname()[1]}")
    assert incident.cause.startswith("app.log said")


@pytest.mark.parametrize(
    ("after", "exception", "frame", "is_blamed"),
    [
        ('rate = RATES["CHF"]', "KeyError: 'CHF'", "run()", True),
        ("rate = total / count", "ZeroDivisionError: by zero", "rate = total / count", True),
        ("rate = 2", "OSError: the database is gone", "query(sql)", False),
    ],
)
def test_a_change_is_blamed_only_if_the_error_points_to_it(
    world, after, exception, frame, is_blamed
):
    world.write("shop.py", "rate = 1\nquery(sql)\n")
    site = busy_site(world)
    world.write("shop.py", f"{after}\nquery(sql)\n")
    site.serve(10)
    failing(world, site, exception, frame=frame)
    (told,) = world.told()
    assert ("shop.py was changed" in told) == is_blamed
    assert (f"adding “{after}”" in told) == is_blamed


def test_a_linked_commit_is_named_and_its_repository_runs_nothing(world):
    def git(*arguments):
        date = f"{world.clock.time() - 7200:.0f} +0000"
        identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
        environment = os.environ | {"GIT_COMMITTER_DATE": date}
        subprocess.run(
            ["git", "-C", world.notes, *identity, *arguments], check=True, env=environment
        )

    git("init", "-q")
    world.write("rates.tmpl", "rate = RATES[CHF]\n")
    world.write(".gitattributes", "* diff=own\n")
    git("add", ".")
    git("commit", "-qm", "Sell in francs")
    git("config", "diff.own.textconv", f"touch {world.notes}/ran; cat")
    incident = failing(world, busy_site(world), "KeyError: 'CHF'")
    assert "“Sell in francs”, came 2 hours before, adding “rate = RATES[CHF]”" in incident.cause
    assert not (world.notes / "ran").exists()


def test_the_users_notes_are_quoted_but_not_to_a_client_if_they_are_local_only(world):
    note = world.write("runbook.md", "If the broker queue overflows, drain it with qctl.")
    world.write("diary.md", "The queue at the bakery was long.")
    incident = failing(world, busy_site(world), "BrokerError: the broker queue overflows")
    assert incident.findings == (f"runbook.md says: “{note.read_text()}”",)
    assert "qctl" in world.told()[0]
    world.agent.llm.mark_local_only(str(note))
    clients = world.agent.connections.clients
    why = clients.why(world.agent.notices()[0].decision)
    assert "qctl" not in f"{clients.incidents()} {clients.news('agent', '')} {why!r}"


def test_what_ended_it_last_time_is_told(world):
    site, server = busy_site(world), world.write("gunicorn.log", "")
    for _ in range(2):
        world.logs("INFO Listening at: http://127.0.0.1:8000", to=server)
        site.serve(900)
        site.outage(30)
    assert "it ended when gunicorn.log said: " in world.told()[-1]


@pytest.mark.parametrize(("exception", "is_blamed"), [("MemoryError", True), ("KeyError", False)])
def test_what_uses_the_memory_is_named_if_an_error_speaks_of_it(make_world, exception, is_blamed):
    site = busy_site(world := make_world(probe=(machine := Machine())))
    machine.reading = Reading(cpu=0.1, memory=0.91)
    assert ("java (pid 7)" in failing(world, site, exception).cause) == is_blamed


def test_a_full_disk_is_an_incident_that_takes_in_what_it_breaks(make_world):
    site = busy_site(world := make_world(probe=(machine := Machine())))
    machine.reading = Reading(cpu=0.1, memory=0.3, disks=(Disk("/srv", 1 << 20, 100 << 30),))
    site.serve(120)
    incident = failing(world, site, "OSError: [Errno 28] No space left on device")
    assert incident.cause.startswith("Disk /srv has only 1.0 MiB free")
    machine.reading = Reading(cpu=0.1, memory=0.3, disks=(Disk("/srv", 50 << 30, 100 << 30),))
    site.serve(900)
    assert [(n.incident, n.text[:4]) for n in world.agent.notices()] == [
        (1, "Disk"),
        (1, "Wors"),
        (1, "Over"),
    ]


def test_a_series_that_departs_with_it_is_evidence(world):
    table, site = world.write("load.csv", "time,queue\n"), Site(world)

    def measure(value):
        with table.open("a") as file:
            file.write(f"{world.clock.now():%Y-%m-%d %H:%M:%S},{value}\n")

    for number in range(150):
        measure(10 + number % 2)
        site.serve(10, requests=2)
    measure(900)
    site.outage(30)
    (incident,) = world.agent.incidents.all()
    assert any(each.lines[0].startswith("queue in load.csv jumped") for each in incident.evidence)


@pytest.mark.parametrize("pays", [True, False])
def test_a_slow_probe_is_dropped_for_the_incidents_in_which_it_finds_nothing(make_world, pays):
    world, asked = make_world(probe=(machine := Machine())), []
    machine.listening = [Listener(8000, 7, "gunicorn", is_suspended=pays)]
    machine.on_look = lambda: world.clock.advance(timedelta(seconds=1))
    busy_site(world).outage(20)
    incidents = world.features.incidents
    (episode,) = incidents.repository.all()
    for _ in range(TRY_ALL_EVERY):
        before = machine.looks
        incidents.investigator.investigate(episode)
        asked.append(machine.looks > before)
    assert sum(asked) == TRY_ALL_EVERY if pays else 1 <= sum(asked) <= 2


def test_without_the_inner_loop_there_is_no_cause(make_world):
    world = make_world(inner_loop=False)
    busy_site(world).outage(20)
    assert "Likely cause" not in world.told()[0]


def test_an_unexplained_incident_returns_to_the_workspace_and_is_probed_again(make_world):
    world = make_world(probe=(machine := Machine()))
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        world.agent.checks.add(str(port := unused.getsockname()[1]))
        world.run(minutes=1)
        assert world.agent.incidents.all()[0].cause == ""
        machine.listening = [Listener(port, 7, "redis", is_suspended=True)]
        world.run(minutes=10)
    assert "redis (pid 7)" in world.agent.incidents.all()[0].cause
    assert any(text.startswith("Still open after") for text in world.thoughts())


def test_a_second_fault_during_an_incident_is_one_of_its_own(world):
    site = busy_site(world)
    failing(world, site, "db.ReadOnlyError: no writes", "/checkout", seconds=12)
    failing(
        world, site, "db.ReadOnlyError: no writes", "/checkout", cart="cache.TimeoutError: late"
    )
    site.serve(300)
    first, second = world.agent.incidents.all()
    assert (first.routes, second.routes) == (("/checkout",), ("/cart",))
    assert "cache.TimeoutError" in second.cause
    assert sorted(each.incident for each in world.agent.notices()) == [1, 1, 2, 2]


def test_a_route_that_turns_forbidden_is_told_with_its_cause_and_recovery(world):
    def answer(route):
        if route != "/cart":
            return (200,)
        world.append('[error] open() failed (13: Permission denied), request: "GET /cart HTTP/1.1"')
        return (403,)

    site = busy_site(world)
    site.serve(20, answer, step=1, requests=2)
    site.serve(120)
    opening, recovery = world.told()
    assert opening.startswith("Requests to /cart are refused with 403 in access.log\nLikely cause")
    assert recovery.startswith("Over")


def test_evidence_has_its_lines_number_and_neighbours(world):
    site = busy_site(world)
    world.append("INFO cache warmed")
    incident = failing(world, site, "KeyError: 'CHF'")
    (error,) = [each for each in incident.evidence if each.origin.endswith("app.log")]
    assert (error.number, len(error.lines), len(error.after)) == (2, 5, 3)
    assert error.before[0].endswith("cache warmed")


def test_a_turn_for_the_worse_leads_with_what_is_new_and_the_first_cause_stands(make_world):
    site = busy_site(world := make_world(probe=(machine := Machine())))
    failing(world, site, "KeyError: 'CHF'", "/checkout", seconds=40)
    world.append("ERROR Worker (pid:7) was sent SIGKILL while serving /checkout")
    machine.listening = [Listener(8000, 7, "gunicorn", is_suspended=True)]
    site.outage(20)
    first, *_ = world.agent.incidents.all()
    assert "KeyError" in first.cause
    assert "failing with 502" in world.told()[1].splitlines()[0]
    assert "gunicorn (pid 7) holds port 8000, but is suspended" in world.told()[1]
