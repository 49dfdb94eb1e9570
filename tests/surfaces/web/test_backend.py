import asyncio
import re
import socket
from contextlib import ExitStack, closing
from types import SimpleNamespace

import httpx
import psutil
import pytest

from orrin import Orrin
from orrin.surfaces.web import guard
from orrin.surfaces.web.backend import Backend
from orrin.surfaces.web.guard import LARGEST_BODY
from orrin.surfaces.web.stream import MOST_READERS, Streams
from support.live import Shell, eventually


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    with closing(Shell(tmp_path_factory.mktemp("backend"))) as shell:
        yield shell.start()


def test_it_listens_on_loopback_only(daemon):
    sockets = psutil.Process(daemon.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize("authorization", ["", "Bearer wrong"])
def test_no_token_no_data(daemon, authorization):
    headers = {"Authorization": authorization}
    routes = [route for route in daemon.get("openapi.json")["paths"] if route.startswith("/api")]
    assert {"/api/thoughts", "/api/cycles", "/api/now"} <= set(routes)
    assert {daemon.http.get(route, headers=headers).status_code for route in routes} == {401}
    assert daemon.http.get("/healthz", headers=headers).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "evil.example"},
        {"Host": "localhost.evil.example"},
        {"Origin": "http://evil.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
    ],
)
def test_a_foreign_host_or_origin_is_refused(daemon, headers):
    for route in ("/", "/healthz", "/api/status"):
        assert daemon.http.get(route, headers=headers).status_code == 403


def test_bad_requests_are_refused(daemon):
    def status(**request):
        return daemon.http.post("/api/say", **request).status_code

    assert status(json={"text": " "}) == 400
    assert status(json={"txet": "hello"}) == 422
    assert status(content=b"x" * (LARGEST_BODY + 1)) == 413


def test_a_path_to_watch_is_full_and_may_be_pasted_in_quotes(daemon, tmp_path):
    def watch(path):
        return daemon.http.post("/api/watch", json={"path": path})

    for relative in ("", " ", ".", "notes"):
        assert "full path" in watch(relative).json()["detail"]
    assert watch(f' "{tmp_path}" ').json() == str(tmp_path.resolve())


def test_every_response_has_a_strict_policy_and_only_assets_are_cached(daemon):
    script = re.search(r'src="(\S+js)"', daemon.http.get("/").text)[1]
    for route in ("/", script, "/api/status", "/missing"):
        headers = daemon.http.get(route).headers
        assert (headers["Cache-Control"] == "no-store") == (route != script)
        policy = headers["Content-Security-Policy"]
        assert "default-src 'self'" in policy
        assert "unsafe" not in policy


@pytest.mark.parametrize(
    "route",
    [
        "archive/decisions?before=99999999999999999999",
        "archive/decisions?until=soon",
        "archive/memories?kind=dream",
        "away?since=2027-03-01",
        "brain?span=nan",
        "now?notices=0",
    ],
)
def test_a_bad_parameter_is_refused(daemon, route):
    assert daemon.http.get(f"/api/{route}").status_code == 422


@pytest.mark.parametrize("day", ["0001-01-01", "9999-12-31"])
def test_the_timeline_takes_any_date(daemon, day):
    assert "entries" in daemon.get(f"archive/decisions?until={day}")


def test_a_flood_is_slowed_and_does_not_shut_the_user_out(tmp_path, monkeypatch):
    now = 0.0
    monkeypatch.setattr(guard, "time", SimpleNamespace(monotonic=lambda: now))
    monkeypatch.setattr(guard, "BURST", 20)
    with Orrin(tmp_path) as agent, socket.create_server(("127.0.0.1", 0)) as listener:
        backend = Backend(agent, listener, stop=pytest.fail)
        backend.start()
        with httpx.Client(base_url=backend.link.partition("#")[0], trust_env=False) as client:

            def statuses(token, number):
                headers = {"Authorization": f"Bearer {token}"}
                return [client.get("api/now", headers=headers).status_code for _ in range(number)]

            assert statuses("wrong", 21) == [401] * 20 + [429]
            assert statuses(agent.home.token(), 21) == [200] * 20 + [429]
            now += 1
            assert statuses(agent.home.token(), 1) == [200]
        backend.stop()


def test_a_stalled_reader_holds_up_nothing_and_has_no_backlog(world):
    async def read():
        events = Streams(world.agent).thoughts(0).body_iterator
        await anext(events)
        for number in range(300):
            world.agent.say(f"Box {number} holds books")
        caught_up = await anext(events)
        await events.aclose()
        return caught_up

    caught_up = asyncio.run(read())
    assert caught_up.count("data: ") == 100
    assert "Box 299" in caught_up


def test_streams_are_limited_and_a_closed_one_frees_its_place(daemon):
    def status():
        with daemon.http.stream("GET", "/api/cycles") as response:
            return response.status_code

    with ExitStack() as stack:
        for _ in range(MOST_READERS):
            stack.enter_context(daemon.http.stream("GET", "/api/thoughts")).raise_for_status()
        assert status() == 429
        assert daemon.say("The spare key is under the mat")["text"]
    eventually(lambda: status() == 200)


def test_open_prints_a_link_that_signs_in(shell):
    assert "not running" in shell.error("open")
    daemon = shell.start()
    address, _, code = shell.run("open", "--no-browser").stdout.strip().partition("/#code=")
    assert address == daemon.url
    assert daemon.http.post("/launch", json={"code": code}).json() == daemon.token


def test_the_launch_code_works_once(tmp_path):
    with Orrin(tmp_path) as agent, socket.create_server(("127.0.0.1", 0)) as listener:
        backend = Backend(agent, listener, stop=pytest.fail)
        backend.start()
        address, _, code = backend.one_time_link().partition("#code=")
        first, second = (
            httpx.post(f"{address}launch", json={"code": code}, trust_env=False) for _ in range(2)
        )
        backend.stop()
        assert (first.json(), second.status_code) == (agent.home.token(), 401)
