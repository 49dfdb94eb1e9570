import json
import logging
import os
import socket
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from orrin import InputError
from orrin.core.loop.cycle import Loop
from orrin.delivery import channels, commands
from orrin.values.percepts import Duty
from support.fakes import nonsense
from support.live import eventually

KEY = "k3yThatMustNotLeak"


class Hook(HTTPServer):
    """A webhook on loopback."""

    status = 200

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.url = f"json://{self.host}/{KEY}"
        self.received, self.paths, self.requests = [], [], 0
        self.refuses = lambda _: None


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.paths.append(self.path)
        self.send_response(self.server.status)
        self.end_headers()

    def do_POST(self):
        self.server.paths.append(self.path)
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        self.server.requests += 1
        text = body.get("message") or body.get("content") or body["text"]
        status = self.server.refuses(text) or self.server.status
        if status == 200:
            self.server.received.append(text)
        self.send_response(status)
        self.end_headers()

    def log_message(self, *_):
        pass


@pytest.fixture
def hook():
    with Hook() as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_a_channel_that_is_down_gets_it_afterwards_and_once(world, hook, caplog):
    caplog.set_level(logging.DEBUG, "orrin")
    world.logs("ERROR from before the channel")
    world.agent.channels.add(hook.url)
    hook.status = 500
    world.agent.say("Remind me in a minute to stretch")
    world.run(hours=1)
    assert 5 < hook.requests < 15
    report = world.agent.channels.report()
    assert (report.channels[0].waiting, bool(report.channels[0].trouble)) == (1, True)
    world.restart()
    hook.status = 200
    world.run(hours=1)
    assert hook.received == ["Reminder: stretch"]
    assert world.told().count("Reminder: stretch") == 1
    world.agent.close()
    assert KEY not in f"{report} {caplog.text}"
    assert KEY.encode() not in (world.home / "orrin.db").read_bytes()
    assert (world.home / "channels.json").stat().st_mode & 0o077 == 0


def test_quiet_hours_hold_everything_but_reminders(world, hook):
    world.agent.channels.add(hook.url)
    world.agent.channels.set_quiet_hours("8pm to 11am")
    world.logs("ERROR disk on fire")
    world.agent.say("Remind me at 10:00 to stretch")
    world.run(minutes=119)
    assert hook.received == ["Reminder: stretch"]
    world.run(hours=2)
    assert ["disk on fire" in text for text in hook.received] == [False, True]


def test_a_removed_channel_gets_nothing_and_its_url_is_gone(world, hook):
    world.agent.channels.add(hook.url, "phone")
    world.agent.channels.remove("phone")
    world.logs("ERROR disk on fire")
    assert hook.requests == 0
    assert KEY.encode() not in world.stored_bytes()


def test_a_bad_url_is_refused_without_being_repeated(world):
    with pytest.raises(InputError, match="Apprise") as refusal:
        world.agent.channels.add(f"nonesuch://{KEY}")
    assert KEY not in str(refusal.value)


def test_a_live_reminder_reaches_the_terminal_the_desktop_and_a_hook(shell, hook):
    script, shown = shell.folder / "notify-send", shell.folder / "shown"
    script.write_text(f'#!/bin/sh\nprintf "%s\\n" "$@" >> {shown}\n')
    script.chmod(0o755)
    shell.environment |= {
        "PATH": f"{shell.folder}{os.pathsep}{os.environ['PATH']}",
        "DISPLAY": ":99",
    }
    daemon = shell.start()
    assert [c["name"] for c in shell.json("channels", "add", hook.url)["channels"]] == [
        "desktop",
        "json",
    ]
    goal = shell.json("goals", "remind", "to fix <b>$(this)", "--when", "in 1 second")
    assert eventually(lambda: hook.received) == ["Reminder: fix <b>$(this)"]
    eventually(lambda: "Reminder: fix" in daemon.screen())
    assert "fix &lt;b&gt;$(this)" in shown.read_text()
    eventually(lambda: shell.json("goals", "show", goal["id"])["state"] == "done")
    assert "Do you mean" in shell.error("goals", "remind", "x", "--when", "on 3/4")


def test_a_url_can_be_piped_in(shell, hook):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    out, err = shell.spawn("channels", "add", **pipes).communicate(f"{hook.url}\n", timeout=60)
    assert (out.splitlines()[0], err) == (f"json: 0 waiting ({hook.host})", "")


def test_a_channel_that_hangs_delays_no_other_and_outlasts_a_kill(shell, hook):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        silent.settimeout(30)
        daemon = shell.start()
        shell.json("channels", "add", f"form://127.0.0.1:{silent.getsockname()[1]}/?rto=60")
        shell.json("channels", "add", hook.url)
        daemon.say("Remind me in 1 second to eat")
        with silent.accept()[0]:
            daemon.say("Remind me in 1 second to drink")
            eventually(lambda: "Reminder: drink" in hook.received)
            troubles = [channel["trouble"] for channel in shell.json("channels")["channels"]]
            assert not any(troubles), "the first request is still hanging"
            daemon.kill()
        shell.start()
        with silent.accept()[0] as again:
            assert again.recv(4) == b"POST"
    assert hook.received == ["Reminder: eat", "Reminder: drink"]


@pytest.mark.parametrize("span", ["10-7", "1-3pm"])
def test_quiet_hours_that_could_start_at_either_of_two_times_are_refused(world, span):
    with pytest.raises(InputError, match="22:00-07:00"):
        world.agent.channels.set_quiet_hours(span)


def test_a_notice_raised_with_no_daemon_reaches_the_next_terminal_once(shell):
    first = shell.start()
    first.kill()
    log = shell.folder / "app.log"
    log.touch()
    shell.json("watch", log)
    log.write_text("ERROR disk on fire\n")
    shell.json("say", "hello")
    second = shell.start()
    eventually(lambda: "NOTICE 1" in second.screen())
    shell.run("stop")
    third = shell.start()
    third.say("hello")
    eventually(lambda: "hello" in third.screen())
    assert "NOTICE" not in third.screen()


@pytest.fixture
def discord(world, hook, monkeypatch):
    from apprise.plugins.discord import NotifyDiscord

    monkeypatch.setattr(NotifyDiscord, "notify_url", f"http://127.0.0.1:{hook.server_port}")
    hook.refuses = lambda text: 400 if len(text) > 2000 else None
    world.agent.channels.add(f"discord://{'1' * 18}/{KEY}")
    return hook


def alert(world, text):
    world.perceive(text, duty=Duty.ALERT, intensity=1.0)


def test_a_long_notice_is_fitted_to_the_service(world, discord):
    words = [f"w{number:04}" for number in range(400)]
    alert(world, " ".join(words))
    assert [word for word in words if word not in " ".join(discord.received)] == []


def test_a_logs_text_stays_text_in_a_chat(world, discord):
    world.logs("ERROR @everyone <@123> **pay** [here](http://127.0.0.1/x) ada@example.org")
    (text,) = discord.received
    assert not any(live in text for live in ("@everyone", "<@123>", "**pay**", "](http"))
    assert "ada@example.org" in text


@pytest.mark.parametrize("status", [400, 403, 413, 500])
def test_a_message_that_is_always_refused_blocks_no_other_and_is_reported(world, hook, status):
    world.agent.channels.add(hook.url)
    hook.refuses = lambda text: status if "poison" in text else None
    alert(world, "x " * 200 + "poison")
    for number in range(3):
        world.run(minutes=20)
        world.logs(f"FATAL {nonsense(number)}")
        assert any(nonsense(number) in text for text in hook.received)
    assert sum("refused notice 1," in text for text in world.told()) == 1
    assert world.agent.channels.report().channels[0].waiting == 0


@pytest.mark.parametrize(("status", "reports"), [(400, 1), (404, 1), (503, 0)])
def test_a_channel_that_takes_nothing_is_reported_once(world, hook, status, reports):
    world.agent.channels.add(hook.url)
    hook.status = status
    world.logs("ERROR disk on fire")
    world.run(hours=2)
    assert len(world.told()) == 1 + reports


@pytest.mark.parametrize(("backlog", "status"), [(12, 503), (60, 503), (60, 403)])
def test_all_of_a_backlog_arrives(world, discord, backlog, status):
    discord.status = status
    texts = [nonsense(number) for number in range(backlog)]
    for text in texts:
        alert(world, text)
        world.run(minutes=1)
    discord.status = 200
    world.run(hours=1)
    assert [text for text in texts if "\n".join(discord.received).count(text) != 1] == []
    assert len(discord.received) < backlog / 3


@pytest.mark.parametrize("status", [400, 403])
@pytest.mark.parametrize("refused", [1, 2, 5])
def test_a_service_that_refuses_one_word_gets_the_rest_and_each_report(
    world, hook, status, refused
):
    world.agent.channels.add(hook.url)
    hook.refuses = lambda text: status if "poison" in text else None
    for number in range(refused):
        alert(world, f"poison {nonsense(number)}")
    alert(world, "the roof leaks")
    world.run(hours=1)
    reports = [text for text in world.told() if text.startswith("The channel")]
    assert len(reports) == refused
    assert [t for t in ("the roof leaks", *reports) if t not in "\n".join(hook.received)] == []
    assert world.agent.channels.report().channels[0].waiting == 0


def test_a_channel_that_denies_everything_for_a_while_loses_nothing(world, hook):
    world.agent.channels.add(hook.url)
    hook.status = 403
    for number in range(5):
        alert(world, nonsense(number))
        world.run(minutes=10)
    hook.status = 200
    world.run(hours=1)
    assert len(world.told()) == 6
    assert all(nonsense(number) in "\n".join(hook.received) for number in range(5))


@pytest.mark.parametrize(
    ("status", "shown"), [(400, "0 waiting; gave up on notice"), (503, "1 waiting; retrying")]
)
def test_a_channel_is_shown_as_retrying_only_if_it_is(world, hook, status, shown):
    world.agent.channels.add(hook.url)
    hook.status = status
    world.logs("ERROR disk on fire")
    world.run(minutes=1)
    assert shown in next(commands._lines(world.agent.channels.report()))


def test_a_plain_webhook_is_posted_to_as_it_was_given(world, hook, caplog):
    caplog.set_level(logging.INFO)
    path = f"/a%2Fb/{KEY}?format=Long&to=a+b"
    (channel,) = world.agent.channels.add(f"http://{hook.host}{path}").channels
    world.logs("ERROR disk on fire")
    assert (channel.name, channel.host) == ("webhook", hook.host)
    assert (hook.paths, hook.received) == ([path], world.told())
    assert KEY not in caplog.text


@pytest.mark.parametrize(
    ("url", "host"),
    [
        (f"discord://{'1' * 18}/{KEY}", "discord.com"),
        (f"https://discord.com/api/webhooks/{'1' * 18}/{KEY}", "discord.com"),
        (f"tgram://123456789:{KEY}/7", "telegram.org"),
        (f"ntfy://{KEY}", "ntfy.sh"),
        (f"gotify://example.org:81/{KEY}", "example.org:81"),
        (f"https://ada:{KEY}@example.org/{KEY}", "example.org"),
    ],
)
def test_a_host_is_shown_and_no_token_in_its_place(url, host):
    assert channels.address_of(url).host == host


def test_a_channel_is_not_added_twice(world, hook):
    world.agent.channels.add(hook.url, "first")
    again = world.agent.channels.add(f"\ufeff {hook.url}\r\n")
    assert ([each.name for each in again.channels], "first" in again.note) == (["first"], True)


def test_the_urls_that_a_released_version_kept_still_work(world, hook):
    world.agent.channels.add(hook.url)
    (world.home / "channels.json").write_text(json.dumps({"json": hook.url}))
    world.logs("ERROR disk on fire")
    (channel,) = world.agent.channels.add(hook.url).channels
    assert (channel.host, hook.received) == (hook.host, world.told())


def test_a_channel_can_be_tested_and_shows_when_it_is_down(shell, hook, page):
    daemon = shell.start()
    shell.json("channels", "add", hook.url, "--name", "hook")
    assert shell.run("channels", "test").stdout == "hook: sent\n"
    hook.status = 503
    failed = shell.run("channels", "test", "hook")
    assert (failed.returncode, "HTTP 503" in failed.stdout) == (1, True)
    daemon.say("Remind me in 1 second to eat")
    eventually(lambda: daemon.get("status")["channels_down"])
    assert "Down       channel hook: the service did not" in shell.run("status").stdout
    page.goto(daemon.link)
    page.get_by_text("The channel hook is down").wait_for()
    hook.status = 200
    shell.json("channels", "test")
    eventually(lambda: not daemon.get("status")["channels_down"])


def test_the_ping_goes_at_its_pace_across_a_restart_until_it_is_stopped(world, hook):
    world.agent.channels.ping(f"http://{hook.host}/{KEY}", every=10)
    world.run(minutes=1)
    world.restart()
    world.run(minutes=1)
    assert 11 <= len(hook.paths) <= 14
    assert world.agent.channels.stop_ping().ping is None
    hook.paths.clear()
    world.run(minutes=5)
    assert hook.paths == []
    assert KEY.encode() not in world.stored_bytes()


def test_the_ping_stops_when_the_loop_does(world, hook, monkeypatch):
    world.agent.channels.ping(f"http://{hook.host}/")
    world.run(minutes=5)
    with monkeypatch.context() as patch:
        patch.setattr(Loop, "step", lambda _: 30.0)
        hook.paths.clear()
        world.run(minutes=10)
        assert len(hook.paths) <= 1
    world.run(minutes=3)
    assert len(hook.paths) >= 3


def test_a_ping_that_fails_shows_in_the_status(world, hook):
    hook.status = 404
    world.agent.channels.ping(f"http://{hook.host}/{KEY}")
    world.run(seconds=5)
    assert world.agent.status().channels_down == ["ping: the service did not accept it (HTTP 404)"]
    assert (world.home / "ping.json").stat().st_mode & 0o077 == 0
