"""The installed command, as a user meets it."""

import signal
import subprocess
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest

from support.live import eventually


def append(path, text):
    with path.open("a") as file:
        file.write(text)


def test_a_first_run_from_note_to_notice_to_crash(shell):
    notes, log = shell.folder / "notes", shell.folder / "app.log"
    notes.mkdir()
    log.write_text("ERROR an old problem\n")
    daemon = shell.start("--watch", "notes", "--watch", "app.log")

    (notes / "new").mkdir()
    (notes / "new" / "lease.md").write_text("The lease ends on 30 June.")
    eventually(lambda: "Read lease.md" in daemon.screen())
    reply = shell.json("say", "When does the lease end?")
    assert "lease.md" in reply["text"]
    assert reply["sources"][0]["origin"].endswith("lease.md")

    append(log, "".join(f"ERROR shard {n} refused the connection\n" for n in range(1000)))
    eventually(lambda: "NOTICE 1: New error in app.log" in daemon.screen())
    assert "learned value" in shell.run("why").stdout
    assert shell.json("rate", 1, "not-useful")["useful"] is False

    daemon.kill()
    append(log, "ERROR shard 5 refused the connection\nERROR out of inodes\n")
    daemon = shell.start()
    eventually(lambda: "inodes" in daemon.screen())
    append(log, "ERROR shard 5 refused the handshake\n")
    eventually(lambda: daemon.get("notices?held=true"))
    told = shell.json("notices")
    assert [("shard" in n["text"], n["useful"]) for n in told] == [(True, False), (False, None)]
    assert "30 June" in shell.run("say", "When", "does the lease end?").stdout

    assert shell.run("stop").returncode == 0
    assert daemon.process.wait(10) == 0
    assert shell.json("status")["running"] is False


def test_acknowledged_means_committed(shell):
    daemon = shell.start()
    facts = [f"The {thing} is in box {n}" for n, thing in enumerate(["kettle", "drill", "tent"])]
    with ThreadPoolExecutor() as pool:
        list(pool.map(daemon.say, facts))
    daemon.kill()
    assert shell.json("status")["memories"] == 3
    assert "box 2" in shell.json("say", "Where is the tent?")["text"]


def test_recall_chat_and_forget_through_the_daemon(shell):
    daemon = shell.start()
    chat = shell.spawn("chat", stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    said, _ = chat.communicate("My locker is zq81\nThe locker room is cold\nWhat is my locker?\n")
    assert said.count("Noted.") == 2
    assert "zq81" in said
    (found,) = shell.json("recall", "zq81")
    assert "nothing was forgotten" in shell.error("forget", "locker")
    assert [each["id"] for each in shell.json("forget", "--id", found["id"])] == [found["id"]]
    daemon.kill()
    assert not any(b"zq81" in file.read_bytes() for file in shell.home.iterdir())
    assert shell.json("status")["memories"] == 1


def test_a_command_on_its_own_downloads_nothing(shell):
    cache = shell.folder / "models"
    shell.environment |= {"ORRIN_EMBEDDINGS": "1", "HF_HUB_CACHE": str(cache)}
    shell.run("say", "The tent is in the attic")
    assert "attic" in shell.run("say", "Where is the tent?").stdout
    assert "keywords only" in shell.json("status")["recall"]
    assert not cache.exists()


def test_offline_it_goes_by_keywords_and_the_vectors_come_later(shell):
    cache = str(shell.folder / "models")
    shell.environment |= {"ORRIN_EMBEDDINGS": "1", "HF_HUB_CACHE": cache, "HF_HUB_OFFLINE": "1"}
    daemon = shell.start()
    daemon.say("My bicycle has a puncture")
    eventually(lambda: "keywords only: offline" in daemon.get("status")["recall"])
    assert shell.json("recall", "puncture")
    assert not shell.json("recall", "flat tyre")
    daemon.kill()
    del shell.environment["HF_HUB_OFFLINE"]
    daemon = shell.start()
    eventually(lambda: not daemon.get("status")["unembedded"], seconds=120)
    assert shell.json("recall", "flat tyre")
    eventually(lambda: "Recall goes by keywords and embeddings" in daemon.screen())


def test_commands_take_turns_when_no_daemon_runs(shell):
    commands = [
        shell.spawn("say", f"Box {n} is heavy", stdout=subprocess.DEVNULL) for n in range(3)
    ]
    assert [command.wait(60) for command in commands] == [0, 0, 0]
    assert shell.json("status")["memories"] == 3


def test_a_second_daemon_and_a_busy_port_are_refused(shell):
    daemon = shell.start()
    assert "already running" in shell.error("run", "--no-browser", "--port=0")
    shell.environment["ORRIN_DATA_HOME"] += "-2"
    port = daemon.url.rpartition(":")[2]
    assert f"port {port}" in shell.error("run", "--no-browser", "--port", port)


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_is_a_clean_exit_even_with_a_page_open(shell, number):
    daemon = shell.start()
    with daemon.http.stream("GET", "/api/thoughts"):
        daemon.process.send_signal(number)
        assert daemon.process.wait(10) == 0
    assert "Traceback" not in daemon.screen()
    assert not (shell.home / "orrin.db-wal").exists()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["watch", ".env"], "never reads"),
        (["rate", 7, "useful"], "no notice 7"),
        (["rate", 7, "maybe"], "'maybe' is not one of"),
        (["stop"], "not running"),
    ],
)
def test_an_error_is_one_line(shell, arguments, message):
    assert message in shell.error(*arguments)


def test_a_bad_setting_is_one_line_that_names_it(shell):
    shell.environment["ORRIN_IDLE_SLEEP"] = "soon"
    assert "ORRIN_IDLE_SLEEP" in shell.error("run", "--no-browser", "--port=0")


def test_a_log_line_cannot_command_the_terminal(shell):
    log = shell.folder / "app.log"
    log.touch()
    daemon = shell.start("--watch", log)
    append(log, "ERROR \x1b]0;title\x07 [bold]ouch\n")
    eventually(lambda: "ouch" in daemon.screen())
    for text in (daemon.screen(), shell.run("notices").stdout, shell.run("why").stdout):
        assert "\x1b" not in text
        assert "[bold]ouch" in text


def test_words_may_begin_with_a_dash(shell):
    shell.json("say", "-18", "degrees", "is", "the", "freezer", "setting")
    assert shell.json("recall", "-18")[0]["text"] == "-18 degrees is the freezer setting"


def test_a_command_does_not_hang_on_a_suspended_daemon(shell):
    daemon = shell.start()
    daemon.process.send_signal(signal.SIGSTOP)
    try:
        eventually(lambda: psutil.Process(daemon.process.pid).status() == psutil.STATUS_STOPPED)
        assert f"kill -CONT {daemon.process.pid}" in shell.error("say", "My locker is 12")
    finally:
        daemon.process.send_signal(signal.SIGCONT)
    assert shell.json("status")["memories"] == 0
