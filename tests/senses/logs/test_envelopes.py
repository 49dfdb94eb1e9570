"""Records inside the envelopes of container runtimes, the journal and syslog."""

import json
from datetime import UTC, datetime

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.senses.logs import timestamps
from orrin.senses.logs.envelopes import Line, Unwrapper
from orrin.senses.logs.records import Parser

WHEN = datetime(2027, 3, 1, 9, 0, 7, tzinfo=UTC).timestamp()
ISO = "2027-03-01T09:00:07.123456789Z"


def docker(text, end="\n"):
    return json.dumps({"log": text + end, "stream": "stderr", "time": ISO})


def cri(text, flag="F"):
    return f"{ISO} stderr {flag} {text}"


def journal(text, priority=6, **fields):
    entry = {"__REALTIME_TIMESTAMP": str(int(WHEN * 1e6)), "_HOSTNAME": "box", "MESSAGE": text}
    usual = {"PRIORITY": str(priority), "SYSLOG_IDENTIFIER": "shop", "_TRANSPORT": "stdout"}
    return json.dumps(entry | usual | fields)


def nextcloud(level):
    fields = {"reqId": "aB3", "level": level, "time": ISO, "app": "core", "method": "GET"}
    return json.dumps(fields | {"url": "/status.php", "message": "the share is gone"})


ENVELOPES = {
    "docker": docker,
    "cri": cri,
    "journal": journal,
    "rfc 3164": lambda text: f"<14>Mar  1 09:00:07 box shop[7]: {text}",
    "rfc 5424": lambda text: f'<14>1 {ISO} box shop 7 - [meta a="[b\\]"] {text}',
    "compose": lambda text: f"web-1  | {cri(text)}",
}


def read(*raw):
    unwrapper, parser = Unwrapper(), Parser()
    (record,) = [parser.read(line) for each in raw for line in unwrapper.unwrap(Line(each))]
    timestamp = record.timestamp and timestamps.Calendar(UTC, WHEN).time_of(record.timestamp)
    return record.wording.level, timestamp


@pytest.mark.parametrize("wrap", ENVELOPES.values(), ids=ENVELOPES)
@pytest.mark.parametrize(
    ("text", "level"),
    [
        ('{"level":"fatal","msg":"the pool is gone"}', "fatal"),
        ('{"level":"info","msg":"done","error":null}', "info"),
        ("FATAL the pool is gone", "fatal"),
        ("listening on port 80", "info"),
    ],
)
def test_what_is_inside_gives_the_level_and_the_envelope_the_time(wrap, text, level):
    assert read(wrap(text)) == (level, WHEN)


@pytest.mark.parametrize(
    ("line", "level"),
    [
        ("<10>Mar  1 09:00:07 box shop: the pool is gone", "fatal"),
        (f"<131>1 {ISO} box shop - - - \ufeffthe pool is gone", "error"),
        (journal("the pool is gone", 2), "fatal"),
        (journal("the pool is gone", 0), "emergency"),
        (f'{{"datetime":"{ISO}","level":600,"message":"gone"}}', "emergency"),
        (journal("LOG:  checkpoint complete", 3, CONTAINER_NAME="db"), "info"),
        (journal("a.service: Failed with result 'signal'.", 4), "trouble"),
        (journal("shop[7]: segfault at 0 ip 0", _TRANSPORT="kernel"), "trouble"),
        (journal("Failed password for root", _TRANSPORT="syslog"), "info"),
        (journal("Traceback (most recent call last):\n  File 1\nKeyError: 7", 3), "error"),
        (
            '{"timestamp":"2027-03-01 09:00:07.123 UTC","pid":7,"error_severity":"FATAL",'
            '"state_code":"3D000","message":"database \\"shop\\" does not exist"}',
            "fatal",
        ),
        (f'{{"@timestamp":"{ISO}","log":{{"level":"fatal"}},"message":"gone"}}', "fatal"),
        (f'{{"Timestamp":"{ISO}","LogLevel":"Critical","Message":"gone"}}', "fatal"),
        (f'{{"@t":"{ISO}","@l":"Fatal","@mt":"gone"}}', "fatal"),
        (f'{{"time":{int(WHEN)}123,"level":60,"msg":"gone"}}', "fatal"),
        (f'{{"timestamp":{WHEN},"level":2,"short_message":"gone"}}', "fatal"),
        (f'{{"time":"{ISO}","msg":"starting","config":{{"level":"error"}}}}', "info"),
        (
            f'{{"text":"x","record":{{"level":{{"name":"CRITICAL","no":50}},"message":"gone",'
            f'"time":{{"timestamp":{WHEN}}}}}}}',
            "fatal",
        ),
        ("F20270301 09:00:07.123456 140234 pool.cc:12] the pool is gone", "fatal"),
        *zip(map(nextcloud, range(5)), ("info", "info", "warning", "error", "fatal"), strict=True),
        (f'{{"time_iso8601":"{ISO}","request":"GET /pay HTTP/1.1","status":"502"}}', "error"),
        (f'{{"time_iso8601":"{ISO}","request":"GET /error HTTP/1.1","status":"200"}}', "info"),
        (
            f'{{"level":"info","ts":{WHEN},"msg":"handled request",'
            '"request":{"method":"GET","uri":"/pay"},"status":502}',
            "error",
        ),
        (
            f'{{"DownstreamStatus":503,"RequestMethod":"GET","RequestPath":"/","StartUTC":"{ISO}",'
            '"level":"info","msg":""}',
            "error",
        ),
        (f'{ISO} {{"level":"fatal","msg":"gone"}}', "fatal"),
        (f'{ISO} INFO sent {{"level":"fatal","msg":"gone"}}', "info"),
    ],
)
def test_a_records_level_and_time_are_read(line, level):
    assert read(line) == (level, WHEN)


@pytest.mark.parametrize(
    ("line", "level"),
    [
        ("bash: pg_dump: command not found", "trouble"),
        ("/bin/sh: 1: pg_dump: not found", "trouble"),
        ("cp: cannot stat 'a': No such file or directory", "trouble"),
        ("tar: a.tgz: Disk quota exceeded", "trouble"),
        ("./run.sh: line 3:  1234 Killed    python job.py", "trouble"),
        ("web-1 exited with code 137", "trouble"),
        ("web-1 exited with code 0", "info"),
        ("GET /a 404: Not Found", "info"),
    ],
)
def test_a_tools_complaint_is_trouble(line, level):
    assert read(line)[0] == level


def test_a_line_that_the_runtime_cut_is_joined():
    text = json.dumps({"padding": "x" * 20_000, "level": "fatal", "msg": "gone"})
    first, rest = text[: 16 << 10], text[16 << 10 :]
    assert read(docker(first, end=""), docker(rest)) == ("fatal", WHEN)
    assert read(cri(first, "P"), cri(rest)) == ("fatal", WHEN)


def trace(path, exception):
    head = f"[2027-03-01 09:00:07] ERROR in app: Exception on {path} [GET]"
    return [head, "Traceback (most recent call last):", '  File "a.py", line 1', exception]


@pytest.mark.parametrize("wrap", [str, docker, cri, journal])
@pytest.mark.parametrize("at_once", [True, False])
def test_a_traceback_is_quoted_with_its_own_first_line(world, wrap, at_once):
    for lines in (trace("/checkout", "KeyError: 'CHF'"), trace("/cart", "TypeError: no total")):
        for batch in [lines] if at_once or "/checkout" in lines[0] else zip(lines):
            with world.log.open("a") as file:
                file.writelines(f"{wrap(line)}\n" for line in batch)
            world.agent.settle()
        world.run(minutes=1)
    first, second = world.told()
    assert "/checkout [GET] — KeyError: 'CHF'" in first
    assert "/cart [GET] — TypeError: no total" in second


@pytest.mark.parametrize("name", ["postgresql-2027-03-01.json", "journal.jsonl"])
def test_a_file_of_records_is_a_log_whatever_its_name(world, name):
    path = world.write(name, journal("started") + "\n")
    world.agent.settle()
    with path.open("a") as file:
        file.write(journal("the pool is gone", 2) + "\n")
    world.agent.settle()
    assert "the pool is gone" in world.told()[0]


VALUES = st.recursive(
    st.none() | st.integers() | st.floats() | st.text(max_size=5) | st.sampled_from([ISO, "F"]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.just("level"), inner),
)
KEYS = ("log", "MESSAGE", "PRIORITY", "__REALTIME_TIMESTAMP", "level", "status", "time", "msg")


@given(st.dictionaries(st.sampled_from(KEYS), VALUES), st.sampled_from([str, *ENVELOPES.values()]))
def test_any_record_in_any_envelope_can_be_read(fields, wrap):
    lines = Unwrapper().unwrap(Line(wrap(json.dumps(fields))))
    assert all(len(Parser().read(line).text) < 4000 for line in lines)
    assert lines


@pytest.mark.parametrize("status", [200, 503])
@pytest.mark.parametrize(
    "line",
    [
        'INFO:     127.0.0.1:5000 - "GET /a HTTP/1.1" {}',
        '[GIN] 2027/03/01 - 09:00:07 | {} |   512.2µs |  127.0.0.1 | GET      "/a"',
        "GET /a {} 512.3 ms - 548",
        "Mar  1 09:00:07 box haproxy[7]: 10.0.0.1:5 [01/Mar/2027:09:00:07.1] web app/<NOSRV> "
        '0/-1/-1/-1/0 {} 512 - - SC-- 1/1/0/0/0 0/0 "GET /a HTTP/1.1"',
        'at=info method=GET path="/a" host=shop.example.com service=512ms status={} bytes=512',
    ],
)
def test_a_server_error_is_an_error_in_any_access_log(line, status):
    assert read(line.format(status))[0] == ("error" if status == 503 else "info")


def test_records_inside_pm2_cloudwatch_and_interleaved_streams_are_read():
    record = '{"level":60,"msg":"no room"}'
    assert read(f"0|api    | {record}")[0] == "fatal"
    assert read(json.dumps({"timestamp": 1803891607000, "message": record})) == ("fatal", WHEN)
    unwrapper = Unwrapper()
    raw = cri(record[:9], "P"), f"{ISO} stdout F ready", cri(record[9:])
    assert [line.text for each in raw for line in unwrapper.unwrap(Line(each))] == ["ready", record]
