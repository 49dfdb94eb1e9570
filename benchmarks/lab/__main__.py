"""Record faults in real servers, or score what Orrin tells of the recordings."""

import argparse
from pathlib import Path


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.lab", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    record = commands.add_parser("record", help="run the servers, for about 12 minutes")
    record.add_argument("--quick", action="store_true", help="a minute, to try the faults")
    score = commands.add_parser("score", help="replay the recordings through Orrin")
    score.add_argument("--kept-aside", action="store_true", help="score those, and no others")
    score.add_argument("--verbose", action="store_true", help="print the notices")
    for command in (record, score):
        command.add_argument("folder", type=Path)
        command.add_argument("--only", nargs="+", default=[], metavar="NAME", help="of recordings")
    options = parser.parse_args()

    # Imported here, since scoring needs none of the servers' libraries.
    if options.command == "record":
        from benchmarks.lab.record import record_all

        record_all(options.folder, options.only, options.quick)
    else:
        from benchmarks.lab.report import report

        report(options.folder, options.only, options.kept_aside, options.verbose)


if __name__ == "__main__":
    main()
