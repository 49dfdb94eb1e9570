"""Record faults in real servers, or score what Orrin tells of the recordings."""

import argparse
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lab", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    record = commands.add_parser(
        "record", help="run the servers, for 12 minutes, or an hour if healthy"
    )
    record.add_argument("--quick", action="store_true", help="a minute, to try the faults")
    score = commands.add_parser("score", help="replay the recordings through Orrin")
    score.add_argument("--kept-aside", action="store_true", help="score those, and no others")
    score.add_argument("--verbose", action="store_true", help="print the notices")
    commands.add_parser("monit", help="cause faults beside a live Orrin and monit, for 14 minutes")
    commands.add_parser("remedies", help="time and teach remedies, and measure 200 checks")
    for command in (record, score):
        command.add_argument("folder", type=Path)
        command.add_argument("--only", nargs="+", default=[], metavar="NAME", help="of recordings")
    options = parser.parse_args()

    # Imported here, since scoring needs none of the servers' libraries.
    if options.command == "record":
        from benchmarks.lab.record import record_all

        record_all(options.folder, options.only, options.quick)
    elif options.command == "monit":
        from benchmarks.lab.beside_monit import compare

        compare()
    elif options.command == "remedies":
        from benchmarks.lab.remedies import measure

        measure()
    else:
        from benchmarks.lab.report import report

        report(options.folder, options.only, options.kept_aside, options.verbose)


if __name__ == "__main__":
    main()
