"""Whether Orrin stays useful: four weeks of each scenario over many seeds, and one long life."""

import argparse
from collections import Counter

from benchmarks.lives import Life, live_all, parse_with_seeds
from orrin.simulation.audit import Invariant
from orrin.simulation.record import Record
from orrin.simulation.scenario import shipped
from orrin.simulation.scores import Share, score


def report(name: str, by_seed: dict[int, Record]) -> bool:
    scores = score(records := list(by_seed.values()))
    first, fourth = (scores.wanted_by_week[week].value or 0 for week in (0, 3))
    checks = {
        "90% surfaced": (scores.surfaced.value or 0) >= 0.9,
        "80% wanted in week four": fourth >= 0.8,
        "better than week one": fourth > first,
        "every reminder once": scores.reminded_once.value == 1,
        "invariants": not scores.breaches,
    }
    failed = [check for check, holds in checks.items() if not holds]
    print(f"\n{name}: {'fails: ' + ', '.join(failed) if failed else 'passes'}")
    missed = Counter(str(i.kind) for r in records for i in r.incidents if i.wanted and not i.told)
    rows = scores.in_words() | {
        "Weeks one and four": f"{scores.wanted_by_week[0]}, {scores.wanted_by_week[3]}",
        "Surfaced in the worst seed": min((score([r]).surfaced for r in records), key=_value),
        "Missed": dict(missed),
        "Notices": dict(Counter(str(n.verdict) for r in records for n in r.interruptions)),
        "Never put to the test": [
            str(i) for i in Invariant if not any(r.checks[i] for r in records)
        ],
        "Checks of reversal; gravity": [
            sum(r.checks[i] for r in records) for i in (Invariant.REVERSAL, Invariant.GRAVITY)
        ],
        "Choices": sum(record.choices for record in records),
        "Swayed by": dict(sum((record.swayed for record in records), Counter())),
        "Restarts": sum(record.restarts for record in records),
        "CPU seconds, slowest run": round(max(record.cpu_seconds for record in records)),
    }
    for title, text in rows.items():
        print(f"  {title:<28}{text}")
    for seed, record in by_seed.items():
        for rule, how in record.breaches.items():
            if how:
                print(f"  seed {seed}: {rule}: {'; '.join(how[:3])}")
    return not failed


def _value(share: Share) -> float:
    return share.value or 0


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=shipped())
    parser.add_argument("--days", type=int, default=28, help="28 or more")
    options, seeds = parse_with_seeds(parser)
    lives = [Life(name, options.days, seed) for seed in seeds for name in options.scenarios]
    records = live_all(lives, options.jobs, options.keep)
    passed = [
        report(name, {life.seed: records[life] for life in lives if life.scenario == name})
        for name in options.scenarios
    ]
    if options.days > 60:
        print("\nDay, database in MB, memories")
        for number, day in enumerate(records[lives[0]].days, 1):
            if number % 30 == 0 or number == options.days:
                print(f"  {number:4}  {day.stored / 1e6:6.2f}  {day.memories:6}")
    raise SystemExit(not all(passed))


if __name__ == "__main__":
    main()
