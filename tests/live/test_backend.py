import socket

import httpx
import psutil
import pytest
from playwright.sync_api import expect

from orrin import Orrin
from orrin.web.backend import Backend
from orrin.web.guard import LARGEST_BODY
from support.live import Shell


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("backend"))
    yield shell.start()
    shell.close()


def test_it_listens_on_loopback_only(daemon):
    sockets = psutil.Process(daemon.process.pid).net_connections()
    assert {each.laddr.ip for each in sockets if each.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize("authorization", ["", "Bearer wrong"])
def test_no_token_no_data(daemon, authorization):
    headers = {"Authorization": authorization}
    routes = [route for route in daemon.get("openapi.json")["paths"] if route.startswith("/api")]
    assert "/api/thoughts" in routes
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


def test_the_page_shows_thoughts_live_and_as_text(daemon, page):
    page.goto(daemon.link)
    expect(page.get_by_role("status")).to_have_text("Live", timeout=30_000)
    daemon.say("The <img src=x> tag is broken")
    expect(page.locator("#thoughts")).to_contain_text("<img src=x>", timeout=30_000)
    assert page.locator("#thoughts img").count() == 0
    assert daemon.token not in page.url + daemon.screen()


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
