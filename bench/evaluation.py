"""The command line and the table that the evaluations of sound and of the picture share."""

import argparse
from collections.abc import Callable, Mapping

from listening import Row, Trial
from program import add_kinlens_option

Part = Callable[[Trial], list[Row]]


def print_row(row: Row) -> None:
    print(f"{row.measure:64}{row.target:12}{row.kinlens:22} {row.peer}", flush=True)


def evaluate(description: str | None, parts: Mapping[str, Part], peer: str) -> None:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    parser.add_argument("--tuning", action="store_true", help="use the other subjects")
    parser.add_argument("--no-peer", action="store_true", help=f"do not run {peer}")
    add_kinlens_option(parser)
    options = parser.parse_args()
    trial = Trial(not options.tuning, not options.no_peer, options.kinlens)
    print_row(Row("", "target", "kinlens", peer))
    for name in options.only:
        for row in parts[name](trial):
            print_row(row)
