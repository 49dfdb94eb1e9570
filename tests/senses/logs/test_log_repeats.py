"""Counting a repeat must come to the same as reading it in full."""

from random import Random

import pytest

from orrin.senses.logs.activity import Source
from orrin.senses.logs.envelopes import Line
from orrin.senses.logs.events import Event
from orrin.senses.logs.patterns import PatternSet
from orrin.senses.logs.reader import Age, LogReader
from orrin.senses.logs.records import Parser
from orrin.senses.logs.repeats import Repeats

NOW = 1_803_891_600
PLAIN, SYSLOG = "2027-03-01 09:00:00 ", "Mar  1 09:00:00 box app[{n}]: "
ACCESS = '10.0.0.{n} - - [01/Mar/2027:09:00:00 +0000] "GET /{page} HTTP/1.1" {status} 9 "-" "-" '
COMMON = [
    PLAIN + "INFO order {n} placed",
    PLAIN + "tests ran: {few} failed",
    PLAIN + "ERROR could not price order {n}",
    PLAIN + "ERROR gateway said status {status}",
    PLAIN + "WARNING cache entry {n} expired",
    PLAIN + "INFO GET /{page} {status} {n} ms",
    PLAIN + "LOG:  duration: {n}0.5 ms  statement: SELECT {few}",
    SYSLOG + "sync {n} failed",
    SYSLOG + "at frame{n}()",
    ACCESS + "{few}.{n}00",
    ACCESS.replace('"-" "-"', '"/{page}" "curl/{n}"'),
    PLAIN + "ERROR job {id} on R{n}-N{few} ended with code {few}",
    PLAIN + "job {id} exited with code {sign}{n}",
    SYSLOG + "[{n}] retry",
    "INFO: order {n} placed",
    "ERROR: no price for order {n}",
    "order {n} placed",
    '{{"level":{level},"time":180389160000{n},"msg":"order {n} placed"}}',
    PLAIN + "\x1b[31mERROR\x1b[0m could not price order {n}",
    '{{"level": "error", "msg": "no price for {id}", "err": {{"message": "code {n}"}}}}',
    '{{"level": "error", "msg": "\\u4e2{n}\\u6587"}}',
    '{{"level": {{"no": {level}}}, "msg": "sync {n}"}}',
    '{{"status":{status},"took":{n}}}',
    '{{"method":"GET","path":"/{page}","status":{status},"duration_ms":{n}}}',
]
RARE = [
    PLAIN + "DETAIL:  Key (id)=({n}) already exists.",
    PLAIN + "INFO the new password:\n" + PLAIN + "INFO order {n} placed",
    "Traceback (most recent call last):\n  File x\nKeyError: {n}",
    "ValueError: no {n}",
    SYSLOG + "Traceback (most recent call last):",
    "",
]


def lines_of(random):
    forms = random.sample(COMMON, random.randint(1, 4))
    texts = (
        random.choice(RARE if random.random() < 0.03 else forms).format(
            n=random.randint(1, 9),
            id=f"{random.getrandbits(32):08x}0",
            level=random.choice((30, 30, 30, 50)),
            sign=random.choice(("", "-")),
            few=random.choice((0, 0, 3)),
            page=random.choice(("cart", "cart/17", "login")),
            status=random.choice((200, 200, 200, 403, 404, 502)),
        )
        for _ in range(200)
    )
    return [Line(text, number=n) for n, text in enumerate("\n".join(texts).split("\n"), 1)]


def outcome(reads, sift):
    patterns, found, taken = PatternSet(), [], 0
    reader = LogReader("app.log", patterns, Event(), Parser())
    for minute, lines in enumerate(reads):
        time = NOW + 45 * minute
        for line in sift(lines, reader):
            taken += 1
            if record := reader.parse(line):
                reader.take(record, time, time, Age.LIVE, Source(line.number, time))
        found.append((reader.harvest(), reader.counter.take()))
    return (found, patterns.patterns, reader.event), taken


def in_full(lines, _):
    return lines


@pytest.mark.parametrize("seed", range(60))
def test_the_outcome_is_that_of_reading_every_line(seed):
    random = Random(seed)
    reads = [lines_of(random) for _ in range(4)]
    assert outcome(reads, Repeats().sift)[0] == outcome(reads, in_full)[0]


@pytest.mark.parametrize("form", [COMMON[n] for n in (0, 2, 3, 7, 9, 10, 11, 14, 17, 18)])
def test_few_of_a_thousand_like_lines_are_read_in_full(form):
    values = ({"n": n % 9 + 1, "page": f"a/{n}", "id": f"{n:03x}f7"} for n in range(1000))
    lines = [Line(form.format(few=0, status=200, level=30, **each)) for each in values]
    assert outcome([lines], Repeats().sift)[1] < 20
