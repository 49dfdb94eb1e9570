"""Lines in the styles of many programs: their patterns, their levels and their timestamps."""

# ruff: noqa: E501, SIM905 - log lines are long, and read best as they are written

import re
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from orrin.senses.logs import patterns, timestamps
from orrin.senses.logs.activity import Source
from orrin.senses.logs.envelopes import Line
from orrin.senses.logs.events import Event
from orrin.senses.logs.patterns import PatternSet
from orrin.senses.logs.reader import Age, LogReader
from orrin.senses.logs.records import Parser
from support.fakes import nonsense

# In each style, `{a|b}` gives the repeats of one kind of line. Different rows are different kinds.
STYLES = {
    "sshd": """
        Mar  1 09:00:0{1|2|3} {gate|gate|web-2} sshd[{7|81|9}]: Failed password for {root|ftp|sync} from 10.0.0.{1|2|3} port 22 ssh2
        Mar  1 09:00:01 gate sshd[7]: Failed password for invalid user {admin|test9|support} from 10.0.0.1 port 22 ssh2
        Mar  1 09:00:01 gate sshd[7]: Accepted password for {ada|bo|cy} from 10.0.0.1 port 22 ssh2
        Mar  1 09:00:01 gate sshd[7]: Invalid user {webmaster|0|default} from 10.0.0.1
        Mar  1 09:00:01 gate sshd[7]: input_userauth_request: invalid user {oracle|user|FILTER} [preauth]
        Mar  1 09:00:01 gate sshd[7]: pam_unix(sshd:auth): check pass; user unknown
        Mar  1 09:00:01 gate sshd[7]: session opened for user {ada|user|bo} by (uid=0)
        Mar  1 09:00:01 gate sshd[7]: Connection closed by {10.0.0.1|fe80::1:2|a.example.org} [preauth]
        Mar  1 09:00:01 gate sshd[7]: error: Received disconnect from 10.0.0.{1|2|3}: 3: Auth fail [preauth]
    """,
    "log4j": """
        2027-03-01 09:00:00,1{1|2|3} INFO [{main|IPC handler 3 on 80|Event Dispatcher}] org.shop.Jobs: Progress of job_{1|22|3} is : 0.{1|5|25}
        2027-03-01 09:00:00,111 WARN [{Renewer:ada@box-1:90|Task #2|main}] org.shop.Lease: Failed to renew lease for [c_{1|2|3}] for 3 seconds.
        2027-03-01 09:00:00,111 INFO [main] org.shop.Jobs: job_{1|2|3} moved from NEW to QUEUED
        2027-03-01 09:00:00,111 INFO [main] org.shop.Jobs: job_{1|2|3} moved from QUEUED to RUNNING
        2027-03-01 09:00:00,111 - WARN  [{Send:12:Link$Send@68|Peer[id=1]/0:0:0:0:21:Vote@7|Send:2:Link@6}] - Send worker leaving thread
        2027-03-01 09:00:00.111 ERROR {7|81|9} --- [nio-80-exec-{1|2|3}] o.s.web.Dispatcher    : No handler for /{a|b/c|d}
    """,
    "logcat": """
        03-01 09:00:00.111  170{1|2|3}  2395 D Power: acquire lock={1|23|4}, tag="{View Lock|*job*|Audio}", ws={null|Work{1}|null}
        03-01 09:00:00.111  1702  2395 D Power: release lock={1|23|4}, visible: {true|false|true}
        03-01 09:00:00.111  1702  2395 I Screen: onScreenOn
        03-01 09:00:00.111  1702  2395 I Screen: onScreenOff
    """,
    "proxy": """
        [03.01 09:00:0{1|2|3}] {a.exe|Mail.exe *64|b.exe} - {x.org|y.net|10.0.0.1}:443 close, {40 bytes|1190 bytes (1.16 KB)|0 bytes} sent, lifetime {<1 sec|00:02|01:00:03}
        [03.01 09:00:01] {a.exe|Mail.exe *64|b.exe} - x.org:443 open through proxy p.org:50 HTTPS
    """,
    "cluster": """
        {134|25|9} {node-2|Link-0N0|gige7} {unix.hw state.up|action start|node status} 180389160{1|2|3} 1 Fan speeds ( 35 {34|****|3} 33 )
        134 node-{1|2|D0} node temperature 1803891600 1 ambient={30|28|31}
        1803891600 2027.03.01 {dn2|admin|#8#} Mar 1 09:00:00 {dn2/dn2|local@admin|#8#/#8#} {crond(pam)[2]|/sbin/su[4]|sshd[3]}: session closed for user {root|news|ada}
    """,
    "desktop": """
        Mar  1 09:00:00 {adas-Laptop|guest-10-1|adas-Laptop} kernel[0]: en0: link down on {a1:b2:c3:d4:e5:f6|aa:bb:cc:dd:ee:ff|0:1:2:3:4:5}
        Mar  1 09:00:00 adas-Laptop {Web Helper[12]|launchd[1] (com.a.b[3])|Mail[4]}: -[Store sync:] took {1|2.5|30} seconds
    """,
    "web": """
        10.0.0.{1|2|3} - {-|ada|-} [01/Mar/2027:09:00:00 +0100] "GET /{a|error|b?q=1} HTTP/1.1" 200 {5|60|7} "-" "{curl/8|Mozilla/5.0 (X11; Linux)|Bot failed}"
        10.0.0.1 - - [01/Mar/2027:09:00:00 +0100] "GET /{a|b|c} HTTP/1.1" 502 5 "-" "curl/8"
        2027/03/01 09:00:00 [error] 12#12: *{1|22|3} open() "/srv/{a|b|c}" failed (2: No such file or directory), client: 10.0.0.1, server: {shop|blog|_}, request: "GET /a HTTP/1.1"
        [Mon Mar 01 09:00:00.12 2027] [core:error] [pid {1|2|3}:tid 4] [client 10.0.0.1:5] AH00126: Invalid URI in request
    """,
    "structured": """
        {"time": "2027-03-01T09:00:00Z", "level": "error", "msg": "charge declined", "user": "{ada|bo|cy}"}
        {"time": "2027-03-01T09:00:00Z", "level": "error", "msg": "refund declined", "user": "{ada|bo|cy}"}
        time=2027-03-01T09:00:00Z level=error msg="upload failed" who={ada|bo|cy} err="no room"
        time=2027-03-01T09:00:00Z level=error msg="upload failed" who={ada|bo|cy} err="permission denied"
        E0301 09:00:00.123456    {1|22|3} sync.go:{1|2|3}] pod "shop/{web|db|mail}" is not ready
    """,
    "plain": """
        ERROR cannot sync mailbox for {alice|Bob|carol-ann}
        ERROR {alice|bob|x9} could not log in
        ERROR transfer of {5|60|7} EUR from {alice|bob|carol} to {dave|erin|frank} failed
        ERROR user {alice|mark|Sterling} not found
        ERROR order {a1b2|ffffffff|550e8400-e29b-41d4-a716-446655440000} for {a@b.org|Ada Lovelace|c@d.net} is stuck
        ERROR payment failed for user {ada|will|may} order 7
        ERROR permission denied for table {users|orders|carts}
        ERROR session {z2Ifvqm8|EyhzhDkd|u8CIJh1i} expired for {ada|bo|McDonald}
        ERROR customer {Ada Lovelace|Larry Page|Alfred Long-Baker} has no address
        ERROR login failed for {mohammed|root|admin}
        ERROR Unknown recipient: {ada|bo|cy}
        ERROR Failed to start nginx.service
        ERROR Failed to start backup.service
        ERROR write failed errno=ENOSPC
        ERROR write failed errno=EACCES
        ERROR task failed with {1|22|3}
        ERROR task failed with DiskFull
        ERROR connection to stripe failed
        ERROR connection to twilio failed
        ERROR connection to database failed
        ERROR cannot reach redis
        ERROR cannot reach postgres
        ERROR cannot reach stripe
        ERROR cannot reach twilio
        ERROR cannot connect to database
        ERROR cannot connect to cache
        ERROR database connection refused
        ERROR database connection reset
        ERROR failed to encode the image
        ERROR failed to decode the image
        ERROR upload failed: 'no space left'
        ERROR upload failed: 'permission denied'
        ERROR disk full 2027-03-01 09:00:0{1|2|3}
        ERROR fan stuck 2027-03-01 09:00:00
        ERROR 连接{5|6|77}号服务器失败
        ERROR 磁盘{1|2|3}已满
        ERROR job {alice|oliver|emily} failed
        ERROR {walter|bob|john_doe} exceeded the daily limit
        ERROR indexer timed out after 5 s
        ERROR crawler timed out after 5 s
        ERROR avatar resize returned an invalid response
        ERROR sitemap crawler returned an invalid response
        ERROR [payments] timed out after {1|2|3} s
        ERROR [search] timed out after {1|2|3} s
    """,
}


def repeats(row):
    parts = re.split(r"\{((?:[^{}|\"]|\{1\})*\|(?:[^{}]|\{1\})*)\}", row.strip())
    return ["".join(p.split("|")[n] if i % 2 else p for i, p in enumerate(parts)) for n in range(3)]


@pytest.mark.parametrize("style", STYLES)
def test_repeats_share_a_pattern_and_other_lines_do_not(style):
    pattern_set, parser, rows = PatternSet(), Parser(), STYLES[style].strip().splitlines()
    found = {
        row: {pattern_set.see(parser.parse(x).wording, 0).id for x in repeats(row)} for row in rows
    }
    assert [row for row, ids in found.items() if len(ids) > 1] == []
    assert len(set().union(*found.values())) == len(rows)


@pytest.mark.parametrize(
    ("line", "level"),
    [
        ("2027-03-01 09:00:00 INFO retry after error", "info"),
        ("2027-03-01 09:00:00, Info    CBS    Failed to open the package", "info"),
        ("ran 12 jobs, 0 failed", "info"),
        ("batch done, error: 0", "info"),
        ("fail: Shop.Hosting[1]", "error"),
        ("Unpacking liberror-perl", "info"),
        ("job done error=none", "info"),
        ("Mar  1 09:00:00 box kernel: nfs: server nas not responding", "trouble"),
        ("Mar  1 09:00:00 box mailer[3]: relay: Connection refused", "trouble"),
        ("Mar  1 09:00:00 box mailer[3]: couldn't look up the relay", "warning"),
        ('10.0.0.1 - - [01/Mar/2027:09:00:00 +0100] "GET /error HTTP/1.1" 404 5', "info"),
        ('10.0.0.1 - - [01/Mar/2027:09:00:00 +0100] "GET / HTTP/1.1" 503 5', "error"),
        ("2027-03-01 09:00:00 UTC [12] LOG:  checkpoint complete", "info"),
        ("2027-03-01 09:00:00 UTC [12] FATAL:  too many clients", "fatal"),
        ("[2027-03-01 09:00:00] production.ERROR: no such view", "error"),
        ("[09:00:00 WRN] slow query", "warning"),
        ("W, [2027-03-01T09:00:00.1 #12]  WARN -- : slow query", "warning"),
        ("WARNING:root:slow query", "warning"),
        ("W0301 09:00:00.1 12 a.go:1] slow query", "warning"),
        ("03-01 09:00:00.111  1702  2395 E Camera: lens stuck", "error"),
        ("Mar  1 09:00:00 box kernel: Out of memory: Killed process 12", "trouble"),
        ('{"t": {"$date": "2027-03-01T09:00:00Z"}, "s": "E", "msg": "no quorum"}', "error"),
        ('{"status": 502, "path": "/"}', "error"),
    ],
)
def test_levels(line, level):
    assert Parser().parse(line).wording.level == level


BERLIN = ZoneInfo("Europe/Berlin")
NOW = datetime(2027, 3, 21, 20, tzinfo=BERLIN).timestamp()


def times_of(*lines):
    calendar, parser = timestamps.Calendar(BERLIN, NOW), Parser()
    return [calendar.time_of(parser.parse(line).timestamp) for line in lines]


@pytest.mark.parametrize(
    "stamp",
    """2027-03-21 14:05:09; 2027-03-21T13:05:09.123Z; 2027-03-21T08:05:09-05:00; 2027/3/21 14:05:09;
    2027-03-21 14:05:09,123 +0100; 2027-03-21 13:05:09 UTC; 2027.03.21-14.05.09; 21.03.2027 14:05:09;
    21/03/2027 14:05:09; 3/21/2027 2:05:09 PM; 03/21/27 14:05:09; 27/03/21 14:05:09; Mar 21 14:05:09;
    [Sun Mar 21 14:05:09.5 2027]; Sun Mar 21 14:05:09 CET 2027; Mar 21, 2027 2:05:09 pm;
    [21/Mar/2027:13:05:09 +0000]; 21-MAR-2027 14:05:09; Sun, 21 Mar 2027 13:05:09 GMT;
    21 March 2027 14:05:09; 270321 140509; 20270321T130509Z; 20270321-14:5:9:12; 03-21 14:05:09.1;
    [03.21 14:05:09]; I0321 14:05:09.1; 14:05:09; 1805634309; 1805634309123; <34>Mar 21 14:05:09;
    INFO 2027-03-21 14:05:09; ts=2027-03-21T13:05:09Z""".split(";"),
)
def test_date_spellings(stamp):
    expected = datetime(2027, 3, 21, 13, 5, 9, tzinfo=UTC).timestamp()
    assert times_of(f"{stamp.strip()} started") == [expected]


@pytest.mark.parametrize(
    ("earlier", "later"),
    [
        ("Dec 31 23:59:30", "Jan  1 00:00:30"),
        ("23:59:30", "00:00:30"),
        ("2026-03-29 01:59:30", "2026-03-29 03:00:30"),
        ("2026-10-25 02:59:30", "2026-10-25 02:00:30"),
    ],
)
def test_a_minute_stays_a_minute_over_midnight_and_clock_changes(earlier, later):
    first, second = times_of(earlier, later)
    assert second - first == 60


def test_a_date_that_does_not_exist_has_no_time():
    assert times_of("2027-02-30 09:00:00 x", "2027-03-01 29:00:00 x") == [None, None]


def test_a_word_is_a_value_once_enough_lines_differ_in_it_alone():
    pattern_set, parser = PatternSet(), Parser()
    for number in range(50):
        pattern_set.see(parser.parse(f"ERROR {nonsense(number, 1)} failed").wording, 0)
    assert len(pattern_set.patterns) == patterns.VARIANTS


def test_a_name_in_brackets_is_soon_known_for_a_value():
    pattern_set, parser = PatternSet(), Parser()
    for name in ("ada", "bo", "cy", "di", "ed", "flo", "gus"):
        pattern_set.see(parser.parse(f"ERROR [{name}] quota exceeded").wording, 0)
    assert len(pattern_set.patterns) == patterns.VARIANTS


def test_the_book_is_bounded_and_keeps_what_is_in_use(monkeypatch):
    monkeypatch.setattr(patterns, "MOST_PATTERNS", 50)
    pattern_set, parser = PatternSet(), Parser()
    for time in range(300):
        pattern_set.see(parser.parse(nonsense(time)).wording, time)
        steady = pattern_set.see(parser.parse("still here").wording, time)
    assert len(pattern_set.patterns) <= 50
    assert steady.count == 300


PIECES = """{ } " ' [ ] : = , ERROR INFO KeyError Traceback ( at 2027-03-01 09:00:00 Mar 1 99/99/99 PM
0000-00-00 +99:99 I0301 1803891600 {"level":[]} {"msg":{"type":1}} {"ts":{"$date":3}} to for""".split()


@given(st.lists(st.text() | st.lists(st.sampled_from(PIECES)).map(" ".join)))
def test_any_lines_can_be_read(lines):
    reader = LogReader("a.log", PatternSet(), Event(), Parser())
    calendar = timestamps.Calendar(BERLIN, NOW)
    for record in filter(None, map(reader.parse, map(Line, lines))):
        time = record.own_timestamp and calendar.time_of(record.own_timestamp)
        reader.take(record, time or NOW, time or NOW, Age.LIVE, Source())
    assert len(reader.harvest().percepts) <= len(lines)
