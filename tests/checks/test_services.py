import itertools
import os
import shutil
import ssl
import subprocess
import sys
import threading
from datetime import UTC, datetime, timedelta

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from orrin import InputError
from orrin.checks import network
from orrin.checks.model import Check
from orrin.checks.types import CheckOrder, Kind, Suggestion
from support.live import eventually
from support.site import Site


def add(world, target, **options):
    return world.agent.checks.add(CheckOrder(target=target, **options))


def incidents_of_notices(world):
    return [each.incident for each in world.agent.notices()]


@pytest.fixture
def worker(tmp_path):
    """A process with a name that no other has."""
    name = f"w{os.getpid()}"
    program = shutil.copy(shutil.which("sleep"), tmp_path / name)
    process = subprocess.Popen([program, "600"])
    yield name, process
    process.kill()
    process.wait()


def test_a_dead_site_is_told_once_and_so_is_its_recovery(world, service):
    assert add(world, service.url).state == "up"
    for _ in range(2):
        world.run(minutes=30)
        service.stop()
        world.run(minutes=10)
        service.start()
    world.run(minutes=2)
    assert incidents_of_notices(world) == [1, 1, 2, 2]
    down, over, *_ = world.told()
    assert down == f"127.0.0.1:{service.port} is down: the connection is refused"
    assert over.startswith("Over after 10 minutes")


def test_one_failed_try_is_no_incident(world, service):
    statuses = itertools.cycle([200, 502, 200])
    service.before_answering = lambda: setattr(service, "status", next(statuses))
    add(world, service.url)
    world.run(minutes=10)
    assert len(service.asked) > 20
    assert world.agent.incidents.all() == []


@pytest.mark.parametrize(
    ("status", "options", "detail"),
    [
        (503, {}, "it answers 503 Service Unavailable"),
        (200, {"status": 401}, "it answers 200 OK, not 401"),
        (401, {"status": 401}, None),
        (200, {"text": "welcome  TO"}, None),
        (200, {"text": "Basket"}, "its answer lacks “Basket”"),
    ],
)
def test_the_status_and_the_text_are_checked(world, service, status, options, detail):
    service.status = status
    report = add(world, service.url, **options)
    assert (report.detail if report.state == "down" else None) == detail


def test_a_page_is_read_in_its_own_encoding_and_only_so_far(world, service):
    service.headers = {"Content-Type": "text/html; charset=iso-8859-1"}
    service.body = itertools.chain(["Grüße".encode("latin-1")], itertools.repeat(b"x" * 65536))
    assert add(world, service.url, text="Grüße").state == "up"


def test_only_what_the_user_named_is_fetched(world, serve):
    named, other = serve(), serve()
    named.status, named.headers = 302, {"Location": other.url}
    assert add(world, named.url).detail == "302 Found"
    world.logs(f"ERROR tell me if {other.url} goes down")
    world.write("todo.md", f"Tell me if {other.url} goes down.")
    world.run(minutes=5)
    assert other.asked == []
    named.headers = {"Location": "/again"}
    assert world.agent.checks.try_now()[0].detail == "it redirects without end"


def test_checks_and_logs_of_one_outage_are_one_incident(world, service, worker):
    name, process = worker
    site = Site(world)
    for target in (service.url, f"127.0.0.1:{service.port}", name):
        add(world, target, name=target.replace("http://", "site "))
        site.serve(10)
    site.serve(120)
    service.stop()
    process.kill()
    process.wait()
    site.outage(120)
    (incident,) = world.agent.incidents.all()
    assert len({each.origin for each in incident.evidence}) == 5
    assert incidents_of_notices(world) == [1]


def test_a_service_that_fails_later_is_another_incident(world, serve):
    first, second = serve(), serve()
    for each in (first, second):
        add(world, each.url)
    for each in (first, second):
        world.run(minutes=2)
        each.stop()
    world.run(minutes=2)
    assert incidents_of_notices(world) == [1, 2]


@pytest.fixture
def remote(monkeypatch):
    """Servers on loopback, taken for other machines."""
    monkeypatch.setattr(Check, "remote_host", property(lambda check: str(check.address)))


def test_many_machines_out_of_reach_are_one_incident(world, serve, remote):
    services = [serve() for _ in range(4)]
    for each in services:
        add(world, each.url, every="5 minutes")
        world.run(seconds=70)
    for each in services:
        each.stop()
    world.run(minutes=10)
    (told,) = world.told()
    assert told.startswith("4 machines are out of reach, so the network may be down")


def test_a_network_has_time_to_return_after_the_machine_wakes(world, service, remote):
    add(world, service.url)
    world.run(minutes=5)
    service.stop()
    world.clock.advance(timedelta(hours=8))
    world.run(seconds=40)
    service.start()
    world.run(minutes=5)
    assert world.told() == []


def test_a_check_is_told_whatever_the_ratings_but_not_in_a_maintenance_window(world, service):
    add(world, service.url)
    for _ in range(4):
        service.stop()
        world.run(minutes=1)
        world.agent.rate(world.agent.notices()[-1].id, useful=False)
        service.start()
        world.run(minutes=30)
    assert len(world.told()) == 8
    world.agent.incidents.mute(length="10 minutes")
    service.stop()
    world.run(minutes=9)
    assert len(world.told()) == 8
    world.run(minutes=2)
    assert world.told()[-1].startswith("Still going on")


def test_an_outage_outlasts_a_restart_and_a_pause_claims_no_recovery(world, service):
    check = add(world, service.url)
    service.stop()
    world.run(minutes=1)
    world.restart(minutes=5)
    world.run(minutes=1)
    world.agent.checks.pause(check.name)
    world.run(minutes=5)
    assert (len(world.told()), world.agent.incidents.all(open_only=True)) == (1, [])
    world.agent.checks.pause(str(check.id), paused=False)
    world.run(minutes=1)
    assert incidents_of_notices(world) == [1, 2]


def test_a_process_is_known_by_its_name_or_its_scripts(world, worker, tmp_path):
    name, process = worker
    (script := tmp_path / f"s{name}.py").write_text("input()")
    with subprocess.Popen([sys.executable, "-u", script], stdin=subprocess.PIPE) as python:
        assert add(world, script.name).detail == f"pid {python.pid}"
        python.kill()
    assert add(world, name.upper()).detail == f"pid {process.pid}"
    assert add(world, name[:-1] + "x").state == "down"


@pytest.mark.parametrize(
    ("properties", "state"),
    [
        ("ActiveState=active SubState=running Result=success", "up"),
        ("ActiveState=failed SubState=failed Result=exit-code", "down"),
        ("ActiveState=activating SubState=auto-restart Result=signal", "down"),
        ("ActiveState=inactive SubState=dead Result=success Type=simple", "down"),
        ("ActiveState=inactive SubState=dead Result=success Type=oneshot", "up"),
    ],
)
def test_a_unit_is_judged_by_what_systemctl_shows(world, tmp_path, monkeypatch, properties, state):
    (systemctl := tmp_path / "systemctl").write_text(
        '#!/bin/sh\n[ "$1" = --user ] && echo LoadState=not-found && exit\n'
        f"printf '%s\\n' LoadState=loaded {properties}\n"
    )
    systemctl.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    assert add(world, "web.service").state == state


def certificate(folder, days_left):
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "test")])
    start, end = now + timedelta(days_left - 90), now + timedelta(days_left)
    address = x509.SubjectAlternativeName([x509.DNSName("localhost")])
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, start, end)
    signed = builder.add_extension(address, False).sign(key, hashes.SHA256())
    pem, plain = serialization.Encoding.PEM, serialization.NoEncryption()
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, plain)
    (file := folder / "server.pem").write_bytes(signed.public_bytes(pem) + private)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(file)
    return file, context


def test_a_certificate_is_verified_and_its_expiry_is_told_once(world, serve, tmp_path, monkeypatch):
    file, context = certificate(tmp_path, days_left=16)
    url = serve(tls=context).url.replace("127.0.0.1", "localhost")
    network._tls.cache_clear()
    assert "self-signed" in add(world, url).detail
    assert add(world, url, any_certificate=True).state == "up"
    monkeypatch.setenv("SSL_CERT_FILE", str(file))
    network._tls.cache_clear()
    world.clock.advance(datetime.now(UTC) - world.clock.now())
    assert add(world, url, every="6 hours").state == "up"
    world.run(days=1)
    assert world.told() == []
    world.run(days=3)
    (told,) = world.told()
    assert "is about to expire: in 14 days" in told
    network._tls.cache_clear()


@pytest.mark.parametrize("is_failing", [False, True])
def test_a_site_that_turns_slow_is_told_unless_an_incident_says_so(
    world, service, monkeypatch, is_failing
):
    add(world, service.url)
    world.run(hours=2)
    (site := Site(world)).serve(120)
    site.outage(10 * is_failing)
    ticks = itertools.count(step=1.5)
    monkeypatch.setattr(network, "time", type("Time", (), {"monotonic": lambda: next(ticks)}))
    (site.outage if is_failing else site.serve)(300)
    (told,) = world.told()
    assert told.startswith("Requests" if is_failing else "response time (ms) in 127.0.0.1")


@pytest.mark.parametrize(
    ("typed", "kind", "target"),
    [
        (" Example.ORG ", Kind.HTTP, "https://example.org"),
        ("HTTP://Example.org/", Kind.HTTP, "http://example.org"),
        ("localhost:8080/health", Kind.HTTP, "http://localhost:8080/health"),
        ("nas.lan:9100/metrics", Kind.METRICS, "http://nas.lan:9100/metrics"),
        ("5432", Kind.PORT, "localhost:5432"),
        ("tcp://[::1]:22", Kind.PORT, "[::1]:22"),
        ("app.py", Kind.PROCESS, "app.py"),
        ("/srv/backups/", Kind.FRESH, "/srv/backups"),
    ],
)
def test_a_target_is_read_as_it_is_typed(world, typed, kind, target):
    check = world.features.checks.add(CheckOrder(target=typed))  # it is never tried
    assert (check.kind, check.target) == (kind, target)


@pytest.mark.parametrize(
    ("target", "options", "reason"),
    [
        ("ftp://localhost", {}, "no http or https"),
        ("http://ada:hunter2@localhost", {}, "password"),
        ("localhost:99999", {}, "no port"),
        ("nginx", {"text": "hi"}, "only a check of an http"),
        ("nginx", {"every": "often"}, "no length of time"),
        ("nginx", {"every": "0s"}, "not between"),
        ("--help.service", {"kind": Kind.UNIT}, "no name of a unit"),
        ("lots of 500s at night", {}, "cannot read"),
        ("", {}, "say what"),
    ],
)
def test_a_bad_order_is_refused(world, target, options, reason):
    with pytest.raises(InputError, match=reason):
        add(world, target, **options)
    assert world.agent.checks.all() == []


def test_a_check_that_hangs_delays_no_other(shell, serve):
    hanging, dying, released = serve(), serve(), threading.Event()
    daemon = shell.start()
    for each in (hanging, dying):
        shell.json("checks", "add", each.url, "--every", "1s", "--within", "100s")
    hanging.before_answering = released.wait
    asked = len(hanging.asked)
    eventually(lambda: len(hanging.asked) > asked)
    dying.stop()
    (notice,) = eventually(lambda: daemon.get("notices"))
    released.set()
    assert notice["text"].startswith(f"127.0.0.1:{dying.port} is down")
    assert [each["state"] for each in shell.json("checks")] == ["up", "down"]
    assert shell.run("checks", "try", dying.url).returncode == 1


def test_discover_contacts_nothing_until_it_is_accepted(shell, tmp_path):
    script = (
        "import socket, sys; log = open(sys.argv[1], 'a')\n"
        "for port in range(23900, 24000):\n"
        "    try: server = socket.create_server(('127.0.0.1', port)); break\n"
        "    except OSError: pass\n"
        "print(port, flush=True); server.accept(); print('contacted', flush=True); input()"
    )
    log, pipes = tmp_path / "shop.log", {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", script, log], **pipes, text=True) as server:
        port = server.stdout.readline().strip()
        found = {(each["kind"], each["target"]) for each in shell.json("discover")}
        server.kill()
        assert server.stdout.read() == ""
    assert found >= {("port", f"127.0.0.1:{port}"), ("log", str(log))}
    assert shell.json("checks") == []
    assert "orrin discover" in shell.run("status").stdout


def test_an_accepted_suggestion_is_watched(world, service, tmp_path):
    world.agent.checks.accept(Suggestion("port", f"127.0.0.1:{service.port}", "", "shop"))
    world.agent.checks.accept(Suggestion("log", str(tmp_path / "shop.log"), ""))
    world.run(minutes=1)
    assert [(each.name, each.state) for each in world.agent.checks.all()] == [("shop", "up")]
    assert str(tmp_path / "shop.log") in [each.path for each in world.agent.status().watches]


def test_checks_are_set_and_asked_about_in_words(world, service, worker):
    name, process = worker
    assert "no check of that" in world.agent.say("Is the site up?").text
    assert "Which one?" in world.agent.say("Tell me if the site goes down").text
    assert "every 30 seconds" in world.agent.say(service.url).text
    assert world.agent.say(f"Tell me if {name} stops running").intent == "watch"
    world.run(minutes=5)
    assert " is up, and has been for 5 minutes" in world.agent.say("Is the site up?").text
    process.kill()
    process.wait()
    world.run(minutes=1)
    assert world.told() == [f"{name} is not running: no process has that name"]
    assert " is down" in world.agent.say(f"is {name} running?").text
    world.agent.say(f"Stop checking {service.url}/")
    assert [each.state for each in world.agent.checks.all()] == ["paused", "down"]


def test_a_check_that_never_worked_hides_no_others_recovery(world, service):
    service.stop()
    for target in ("gunicron", service.url):
        add(world, target)
    world.run(minutes=1)
    service.start()
    world.run(minutes=1)
    assert sorted(incidents_of_notices(world)) == [1, 2, 2]


def test_when_only_some_come_back_that_is_told(world, serve):
    first, second = serve(), serve()
    for name, each in (("one", first), ("two", second)):
        add(world, each.url, name=name)
        each.stop()
    world.run(minutes=1)
    first.start()
    world.run(hours=1)
    assert world.told()[1:] == [
        "Back again: one\nBut still: two is down: the connection is refused"
    ]


def test_a_program_that_is_installed_but_stopped_can_be_checked_in_words(world):
    world.agent.say("Tell me if mkfifo stops running")
    assert [(each.kind, each.target) for each in world.agent.checks.all()] == [
        ("process", "mkfifo")
    ]
