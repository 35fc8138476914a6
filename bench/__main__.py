"""Runs the cases that are named."""

import argparse
import os
import sys
from collections.abc import Callable
from pathlib import Path

from bench import engine_cases, footprint, valkey_cases
from bench.measure import Settings

CASES: dict[str, Callable[[Settings], list[str]]] = {
    "valkey": valkey_cases.valkey,
    "grow": valkey_cases.grow,
    "sentinel": valkey_cases.sentinel,
    "verdict": valkey_cases.verdict,
    "solr": engine_cases.solr,
    "clickhouse": engine_cases.clickhouse,
    "qdrant": engine_cases.qdrant,
    "yugabyte": engine_cases.yugabyte,
    "gate": engine_cases.gate,
    "memory": footprint.memory,
    "fleet": footprint.fleet,
}


def cpu_ticks() -> list[int]:
    """The machine's time in each state so far. The last is what a virtual machine's host has withheld."""
    return [int(ticks) for ticks in Path("/proc/stat").read_text().split()[1:9]]


def main() -> int:
    parser = argparse.ArgumentParser("./dev bench")
    parser.add_argument("cases", nargs="*", metavar="CASE", help=f"{', '.join(CASES)} (default: all)")
    parser.add_argument("--here", action="store_true", help="use the running sandbox and its peers")
    parser.add_argument("--runs", type=int, default=3, help="of our side of each Valkey case (3)")
    parser.add_argument("--slow-runs", type=int, default=3, help="of all that takes minutes (3)")
    parser.add_argument("--shards", type=int, default=12, help="of Valkey (12)")
    parser.add_argument("--clusters", type=int, default=1000, help="in the fleet (1000)")
    given = parser.parse_args()
    names, settings = (
        given.cases or list(CASES),
        Settings(given.runs, given.slow_runs, given.shards, given.clusters),
    )
    if unknown := set(names) - set(CASES):
        parser.error(f"no such case: {', '.join(unknown)}; the cases are {', '.join(CASES)}")
    print(f"{len(os.sched_getaffinity(0))} cores, load average {os.getloadavg()[0]:.1f}")
    breaches = []
    for name in names:
        print(f"\n{CASES[name].__doc__}")
        before = cpu_ticks()
        breaches += CASES[name](settings)
        spent = [now - then for now, then in zip(cpu_ticks(), before, strict=True)]
        print(f"  the host withheld {spent[-1] / sum(spent):.0%} of the processors' time")
    for breach in breaches:
        print(f"FAILED: {breach}", file=sys.stderr)
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
