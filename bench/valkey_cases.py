"""Valkey, beside a plain StatefulSet."""

import time

from bench.measure import alone, compare, report
from bench.statefulset import StatefulSet
from harness.checker import Outcome, under_load
from harness.cluster import Cluster
from harness.data import fill, missing

GROW_KEYS = 1_000_000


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
        print(f"  {'Shardwarden':<14} {time.monotonic() - began:6.1f} s   until every copy is in sync")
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
    print(f"  {'':<14} {rebalancing:6.1f} s   of that in `--cluster rebalance`")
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
