"""The other engines, each beside the same roll taken one member at a time."""

import os
import subprocess
from collections.abc import Callable
from pathlib import Path

from bench.measure import alone, compare, report
from harness.clickhouse import ClickHouse
from harness.database import Database, under_load
from harness.qdrant import Qdrant
from harness.solr import Solr


def roll_both_ways(database: Database) -> list[str]:
    outcomes = []
    for side, most, cpu in (("one at a time", 1, "26m"), ("roll", None, "27m")):
        old = database.pods()
        with under_load(database) as outcome:
            database.edit(rollout={"maxParallel": most}, resources={"requests": {"cpu": cpu}})
            database.wait_replaced(old, timeout=600)
        report(side, outcome)
        outcomes.append(outcome)
    return compare(outcomes[1], outcomes[0], database.max_stall)


def timed(what: str, database: Database, edit: Callable[[], Database]) -> list[str]:
    with under_load(database) as outcome:
        edit().wait_ready(timeout=600)
    report(what, outcome)
    return outcome.breaches(database.max_stall)


def solr() -> list[str]:
    """Solr: roll 4 nodes with 2 shards x 2, then empty one, under load"""
    with alone() as namespace:
        cloud = Solr(namespace).create_small(replicas=4).add_collection("books", 2, 2)
        cloud.write("books", 20_000)
        return roll_both_ways(cloud) + timed("evacuation", cloud, lambda: cloud.edit(replicas=3))


def clickhouse() -> list[str]:
    """ClickHouse: roll 4 shards x 2 under load"""
    with alone() as namespace:
        return roll_both_ways(ClickHouse(namespace).create(shards=4, replicas=2).add_table("rows"))


def qdrant() -> list[str]:
    """Qdrant: grow from 3 to 5 peers with 5 shards x 2, then roll, under load"""
    print(f"  against the {'real server' if os.environ.get('QDRANT_BINARY') else 'stand-in'}")
    with alone() as namespace:
        cluster = Qdrant(namespace).create(size=3).add_collection("points", 5, 2)
        cluster.write("points", 5_000)
        return timed("rebalance", cluster, lambda: cluster.edit(size=5)) + roll_both_ways(cluster)


def gate() -> list[str]:
    """The gate: judge each member of a cluster of 5,000 shards x 3"""
    subprocess.run([Path(__file__).parents[1] / "build/tests/gate_bench"], check=True)
    return []
