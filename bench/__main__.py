"""Runs the cases that are named."""

import argparse
import os
import sys
from collections.abc import Callable

from bench import engine_cases, valkey_cases

CASES: dict[str, Callable[[], list[str]]] = {
    "roll": valkey_cases.roll,
    "create": valkey_cases.create,
    "grow": valkey_cases.grow,
    "solr": engine_cases.solr,
    "clickhouse": engine_cases.clickhouse,
    "qdrant": engine_cases.qdrant,
    "gate": engine_cases.gate,
}


def main() -> int:
    parser = argparse.ArgumentParser("./dev bench")
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)} (default: all)")
    names = parser.parse_args().cases or list(CASES)
    if unknown := set(names) - set(CASES):
        parser.error(f"no such case: {', '.join(unknown)}; the cases are {', '.join(CASES)}")
    print(f"{len(os.sched_getaffinity(0))} cores, load average {os.getloadavg()[0]:.1f}")
    breaches = []
    for name in names:
        print(f"\n{CASES[name].__doc__}")
        breaches += CASES[name]()
    for breach in breaches:
        print(f"FAILED: {breach}", file=sys.stderr)
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
