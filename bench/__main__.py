"""The cases. Each side runs alone, one after the other, under the same recording client."""

import argparse
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from bench.statefulset import StatefulSet
from harness.checker import Outcome, under_load
from harness.cluster import Cluster
from harness.data import fill, missing
from harness.namespace import Namespace
from harness.wait import until

GROW_KEYS = 1_000_000


@contextmanager
def alone() -> Iterator[Namespace]:
    """A namespace whose pods have all ended before the next measurement begins."""
    with Namespace("bench") as namespace:
        yield namespace
    until("the pods have stopped", lambda: not namespace["pods"].all())


def report(side: str, outcome: Outcome) -> None:
    print(
        f"  {side:<12} {outcome.seconds:6.1f} s   longest stall {outcome.longest_stall:5.2f} s   "
        f"{len(outcome.lost)} of {outcome.acknowledged:,} writes lost"
    )


def compare(ours: Outcome, theirs: Outcome) -> list[str]:
    print(f"  Shardwarden is {theirs.seconds / ours.seconds:.1f}x as fast")
    return ours.breaches()


def roll() -> list[str]:
    """Roll 8 shards x 2 under load"""
    with alone() as namespace:
        plain = StatefulSet(namespace).create(shards=8)
        with under_load(plain) as theirs:
            plain.roll()
    report("StatefulSet", theirs)
    with alone() as namespace:
        cluster = Cluster(namespace).create(shards=8, replicas=1)
        with under_load(cluster) as ours:
            cluster.roll()
    report("Shardwarden", ours)
    return compare(ours, theirs)


def create() -> list[str]:
    """Create 12 shards x 2"""
    with alone() as namespace:
        began = time.monotonic()
        Cluster(namespace).create(shards=12, replicas=1)
        print(f"  {'Shardwarden':<12} {time.monotonic() - began:6.1f} s   until every copy is in sync")
    return []


def grow() -> list[str]:
    """Grow from 3 to 6 shards x 2 with a million keys, under load, new pods included"""
    with alone() as namespace:
        plain = StatefulSet(namespace).create(shards=3)
        keys = fill(plain, GROW_KEYS, prefix="key")
        with under_load(plain) as theirs:
            plain.add_empty_shards(3)
            began = time.monotonic()
            plain.rebalance()
            rebalancing = time.monotonic() - began
        include_stored(theirs, keys, missing(plain, keys))
    report("valkey-cli", theirs)
    print(f"  {'':<12} {rebalancing:6.1f} s   of that in `--cluster rebalance`")
    with alone() as namespace:
        cluster = Cluster(namespace).create(shards=3, replicas=1)
        keys = fill(cluster, GROW_KEYS, prefix="key")
        with under_load(cluster) as ours:
            cluster.edit(shards=6).wait_ready(timeout=600)
        include_stored(ours, keys, missing(cluster, keys))
    report("Shardwarden", ours)
    return compare(ours, theirs)


def include_stored(outcome: Outcome, stored: list[str], lost: list[str]) -> None:
    outcome.keys += stored
    outcome.lost += lost


CASES: dict[str, Callable[[], list[str]]] = {"roll": roll, "create": create, "grow": grow}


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
