"""Coverage-guided fuzzing of one parser, for errors and for time that outgrows the input.

Coverage cannot see inside a regular expression, so most mutations work on whole words. Some mark a
stretch of the input to be repeated until the input is as long as the product allows.
"""

import argparse
import ast
import os
import re
import signal
import sys
import time
import traceback
from pathlib import Path
from random import Random

import atheris

INSTRUMENTED = [
    "orrin.base.text",
    "orrin.conversation",
    "orrin.goals",
    "orrin.memory",
    "orrin.senses",
]
with atheris.instrument_imports(include=INSTRUMENTED):
    from benchmarks.endurance.parsers import TARGETS, Target

REPEAT = "\x01"
WORTH_A_LOOK = 0.1
TOO_SLOW = 10.0
"""Seconds of CPU for one input. Instrumented code takes several times its usual time."""

MOST_GROWTH = 9
"""Of the time, for four times the input."""

_TESTS = Path(__file__).parents[2] / "tests"
_NUMBERS = "0 00 13 24 29 31 32 60 99 0000 0001 9999 999999 1e308 1e999 -1 0.5".split()  # noqa: SIM905
_ODD = [
    *_NUMBERS,
    *" \t\n,.:;-/\\\"'()[]{}?!%*\0\u0130\u0131\u017f\u212a\u00b2\u0663\u00df\u5417\u0301",
    *(" / ", "\\ud800", "9" * 30, "9" * 5000),
]


class TooSlow(BaseException):
    """Not an `Exception`, which a fault boundary would take for its own."""


class Fuzzer:
    def __init__(self, target: Target, seconds: float) -> None:
        self._target, self._seconds = target, seconds
        self._seeds = sorted(_strings_in(target.tests))
        self._pieces = sorted({piece for seed in self._seeds for piece in _pieces(seed)})
        self._findings: set[str] = set()
        self._runs, self._slowest = 0, 0.0
        self._started = time.process_time()
        signal.signal(signal.SIGPROF, _interrupt)

    def mutate(self, data: bytes, most: int, seed: int) -> bytes:
        random = Random(seed)
        if random.random() < 0.1:
            return atheris.Mutate(data, most)
        text = data.decode(errors="replace").replace(REPEAT, "")
        pieces = _pieces(random.choice(self._seeds) if random.random() < 0.3 else text)
        for _ in range(random.randint(0, 3)):
            at = random.randint(0, len(pieces))
            new = random.choice(random.choice((self._pieces, self._seeds, _ODD, [""])))
            if pieces[at:] and pieces[at].isdigit() and random.random() < 0.7:
                pieces[at] = random.choice(_NUMBERS)  # which keeps the form, and tries its range
                continue
            pieces[at : at + random.randint(0, 2)] = [new, random.choice(("", " "))]
        if random.random() < 0.02:
            at = random.randint(0, len(pieces))
            pieces.insert(at + random.randint(1, 4), REPEAT)
            pieces.insert(at, REPEAT)
        return "".join(pieces).encode()[:most]

    def try_one(self, data: bytes) -> None:
        given, longest = data.decode(errors="replace"), self._target.longest
        if len(given) % 2:  # the limit for requests, since a longer message skips their parser
            longest = min(longest, 2000)
        seconds = self._time(given, longest)
        if seconds > WORTH_A_LOOK and given.count(REPEAT) == 2:
            quarter = self._time(given, longest // 4)
            if seconds > MOST_GROWTH * quarter:
                self._findings.add(given)
                print(f"{quarter:.2f} s, then {seconds:.2f} s: {given[:300]!r}", flush=True)
        self._runs, self._slowest = self._runs + 1, max(self._slowest, seconds)
        if time.process_time() - self._started > self._seconds:
            counts = f"{self._runs:,} inputs, {len(self._findings)} findings"
            print(f"{counts}, slowest {self._slowest:.2f} s", flush=True)
            os._exit(bool(self._findings))  # libFuzzer never returns

    def _time(self, given: str, longest: int) -> float:
        began = time.thread_time()
        signal.setitimer(signal.ITIMER_PROF, TOO_SLOW)
        try:
            self._target.read(_stretched(given, longest))
        except (Exception, TooSlow) as error:  # noqa: BLE001 - each is a finding
            self._note(error, given)
        signal.setitimer(signal.ITIMER_PROF, 0)
        return time.thread_time() - began

    def _note(self, error: BaseException, given: str) -> None:
        frames = traceback.extract_tb(error.__traceback__)
        frame = ([each for each in frames if "/orrin/" in each.filename] or frames)[-1]
        place = f"{Path(frame.filename).name}:{frame.lineno}"
        finding = f"{type(error).__name__} at {place}"
        if isinstance(error, AssertionError):  # one place reports the faults of many
            finding += f" {str(error)[:50]}"
        if finding not in self._findings:
            self._findings.add(finding)
            print(f"{finding} ({str(error)[:120]}): {given[:300]!r}", flush=True)


def _interrupt(*_: object) -> None:
    raise TooSlow


def _stretched(text: str, longest: int) -> str:
    if text.count(REPEAT) != 2:
        return text
    before, unit, after = text.split(REPEAT)
    return before + unit * ((longest - len(before + after)) // max(len(unit), 1)) + after


def _pieces(text: str) -> list[str]:
    return re.findall(r"(?s)[^\W\d]+|\d+|.", text)


def _strings_in(patterns: tuple[str, ...]) -> set[str]:
    files = [file for pattern in patterns for file in _TESTS.glob(pattern)]
    nodes = [node for file in files for node in ast.walk(ast.parse(file.read_text()))]
    values = [node.value for node in nodes if isinstance(node, ast.Constant)]
    return {each.encode(errors="replace").decode() for each in values if isinstance(each, str)}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("target", choices=TARGETS)
    parser.add_argument("--seconds", type=float, default=120, help="of CPU")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    fuzzer = Fuzzer(TARGETS[arguments.target], arguments.seconds)
    flags = [f"-seed={arguments.seed}", "-max_len=6000", "-len_control=0", "-verbosity=0"]
    flags.append("-report_slow_units=1000")  # or it leaves them as files
    atheris.Setup([sys.argv[0], *flags], fuzzer.try_one, custom_mutator=fuzzer.mutate)
    atheris.Fuzz()
