"""`orrin observe`, the HTTP routes and the metrics, on real processes."""

import json
import signal
import subprocess

import httpx
from prometheus_client.openmetrics import parser as openmetrics
from prometheus_client.parser import text_string_to_metric_families

from orrin.base.home import Home
from support.live import eventually

PIPES = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}


def pipe(shell, text, *options):
    process = shell.spawn("observe", *options, **PIPES)
    out, err = process.communicate(text, timeout=120)
    return process.returncode, out, err


def write(process, text):
    process.stdin.write(text)
    process.stdin.flush()


def test_a_script_run_twice_gives_one_notice_without_a_daemon(shell):
    text = "starting\r\nERROR the tape is jammed\r\n42"
    assert pipe(shell, text, "--source", "backup") == (0, "", "")
    _, out, _ = pipe(shell, text, "--source", "backup", "--json")
    assert json.loads(out) == {"source": "backup", "lines": 3, "values": 1}
    (notice,) = shell.json("notices")
    assert notice["text"] == "New error in backup: ERROR the tape is jammed"
    status, _, err = pipe(shell, text, "--source", "a/b")
    assert status == 1
    assert "cannot name a source" in err


def test_a_stream_leaves_the_home_free_and_follows_the_daemon(shell):
    process = shell.spawn("observe", "--source", "app", "--json", **PIPES)
    try:
        write(process, "ERROR the tape is jammed\n")
        eventually(lambda: shell.json("notices"))
        daemon = shell.start()
        write(process, "ERROR printer on fire\n")
        eventually(lambda: "printer on fire" in daemon.screen())
        daemon.process.terminate()
        write(process, "ERROR nobody answers the door\nan unfinished line")
        eventually(lambda: len(shell.json("notices")) == 3, seconds=60)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
        assert json.loads(process.stdout.read())["lines"] == 4
    finally:
        process.kill()
        process.communicate()
    assert not Home(shell.home).is_claimed()


def test_what_is_acknowledged_survives_a_kill(shell):
    daemon = shell.start()
    many = "".join(f"request {n} served in {n % 7} ms\n" for n in range(12_000))
    assert pipe(shell, many, "--source", "web")[0] == 0
    answer = daemon.http.post("/api/observe/web", content="ERROR the pool is dry\n17\n")
    assert answer.json() == {"source": "web", "lines": 2, "values": 1}
    daemon.http.post("/api/observe", json={"source": "web", "values": {"load": 0.5}})
    assert daemon.http.post("/api/observe", json={"source": "web", "line": "x"}).status_code == 422
    refused = daemon.http.post("/api/observe/web", content=bytes(range(256)) * 9)
    assert (refused.status_code, refused.json()) == (400, {"detail": "that is not text"})
    daemon.kill()
    again = shell.start()
    (source,) = again.get("sources")
    assert (source["lines"], source["series"]) == (12_002, ["value", "load"])
    eventually(lambda: [n for n in again.get("notices") if "the pool is dry" in n["text"]])


def test_metrics_need_the_token_follow_events_and_have_bounded_labels(shell):
    daemon = shell.start()

    def scrape():
        families = text_string_to_metric_families(daemon.http.get("/metrics").text)
        return {(s.name, *s.labels.values()): s.value for f in families for s in f.samples}

    with httpx.Client(base_url=daemon.url, trust_env=False) as stranger:
        assert stranger.get("/metrics").status_code == 401
        assert stranger.post("/api/observe/x", content="1").status_code == 401
    before = scrape()
    assert before["orrin_cycling",] == 1
    daemon.http.post("/api/observe/payroll", content="ERROR the ledger is locked\n")
    eventually(lambda: scrape()["orrin_notices", "told"] > before["orrin_notices", "told"])
    after = scrape()
    assert after.keys() == before.keys()
    assert after["orrin_fed_lines_total",] == 1
    assert after["orrin_cycles_total",] > before["orrin_cycles_total",]
    shell.run("sources", "--remove", "payroll")
    assert scrape()["orrin_fed_lines_total",] == 1
    newer = daemon.http.get("/metrics", headers={"Accept": "application/openmetrics-text"})
    assert "orrin_cycles" in [
        f.name for f in openmetrics.text_string_to_metric_families(newer.text)
    ]
