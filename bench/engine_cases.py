"""The other engines. A roll stands beside the peer's, or beside our own taken one member at a time."""

import os
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TypeVar

from bench import peers
from bench.measure import OURS, Settings, Table, alone, timed
from harness.clickhouse import ClickHouse
from harness.database import Database, under_load
from harness.managed import MOVABLE
from harness.namespace import Namespace
from harness.nodes import drain
from harness.qdrant import Qdrant
from harness.solr import OLDER_VERSION, Solr
from harness.yugabyte import Yugabyte

D = TypeVar("D", bound=Database)


class Workout:
    """Times one piece of work after another on a database, under load."""

    def __init__(self, database: Database, table: Table) -> None:
        self.database, self.table = database, table

    def create(self, **spec: object) -> None:
        self.table.add("create", OURS, timed(lambda: self.database.create(storage=MOVABLE, **spec)))

    def time(self, work: str, act: Callable[[], object], side: str = OURS) -> None:
        with under_load(self.database) as outcome:
            try:
                act()
            except TimeoutError:
                if not isinstance(self.database, peers.PeerSolr):
                    raise
                side += ", unfinished"
        self.table.add(work, side, outcome)

    def roll(self, work: str = "roll", most: int | None = None) -> None:
        """The data pool alone."""
        old = self.database.pods()
        label = {"metadata": {"labels": {"after": old[0].uid}}}
        edit = {"rollout": {"maxParallel": most}, "podTemplate": label}
        self.time(
            work,
            lambda: self.database.edit(**edit).wait_replaced(old, 900),
            "one at a time" if most else OURS,
        )

    def scale(self, work: str, **spec: object) -> None:
        self.time(work, lambda: self.database.edit(**spec).wait_ready(timeout=900))

    def drain(self) -> None:
        """A node without the only ZooKeeper server, which would be an outage that no gate can spare."""
        spared = {pod.node for pod in self.database.pool("zookeeper")}
        node = next(pod.node for pod in self.database.pods() if pod.node not in spared)
        guests = [pod for pod in self.database.members() if pod.node == node]

        def act() -> None:
            drain({node}, "--pod-selector=shardwarden.io/cluster")
            self.database.wait_replaced(guests, 900)

        self.time("drain", act)


def workouts(
    kind: Callable[[Namespace], D], table: Table, runs: int, security: str = "restricted"
) -> Iterator[tuple[D, Workout]]:
    for _ in range(runs):
        with alone(security) as namespace:
            database = kind(namespace)
            yield database, Workout(database, table)


def solr(settings: Settings) -> list[str]:
    """Solr 9.7: 4 nodes with 2 shards x 2 and 20,000 documents"""
    table, runs = Table(Solr.max_stall), settings.slow_runs
    spec = {"version": OLDER_VERSION, "replicas": 4, "zookeeper": {"replicas": 1}}
    for cloud, workout in workouts(Solr, table, runs):
        workout.create(**spec)
        cloud.add_collection("books", 2, 2).write("books", 20_000)
        workout.roll("roll, persistent")
        workout.drain()
        workout.scale("evacuate a node", replicas=3)
        workout.scale("add a node and rebalance", replicas=4)
    for cloud, workout in workouts(Solr, table, runs):
        cloud.create(storage={"ephemeral": True}, **spec).add_collection("books", 2, 2).write("books", 20_000)
        workout.roll("roll, ephemeral")
    for storage in ("persistent", "ephemeral") * peers.is_installed(peers.SOLR):
        for peer, workout in workouts(peers.PeerSolr, table, runs, "privileged"):
            peer.create_beside_zookeeper(4, storage == "ephemeral")
            peer.add_collection("books", 2, 2).write("books", 20_000)
            workout.time(f"roll, {storage}", peer.roll, "solr-operator")
    return table.report()


def clickhouse(settings: Settings) -> list[str]:
    """ClickHouse: 4 shards x 2"""
    table = Table(ClickHouse.max_stall)
    for cluster, workout in workouts(ClickHouse, table, settings.slow_runs):
        workout.create(shards=4, replicas=2)
        cluster.add_table("rows")
        workout.roll()
        workout.roll(most=1)
        workout.drain()
        workout.scale("add a shard", shards=5)
        workout.scale("move a shard's rows off", shards=4, onShardRemoval="MoveData")
    return table.report()


def qdrant(settings: Settings) -> list[str]:
    """Qdrant: 3 and then 5 peers, with 5 shards x 2 and 5,000 points"""
    print(f"  against the {'real server' if os.environ.get('QDRANT_BINARY') else 'stand-in'}")
    table = Table(Qdrant.max_stall)
    for cluster, workout in workouts(Qdrant, table, settings.slow_runs):
        workout.create(size=3)
        cluster.add_collection("points", 5, 2).write("points", 5_000)
        workout.scale("grow and rebalance", size=5)
        workout.roll()
        workout.roll(most=1)
        workout.drain()
    return table.report()


def yugabyte(settings: Settings) -> list[str]:
    """YugabyteDB: 3 masters and 4 tservers"""
    print(f"  against the {'real server' if os.environ.get('YUGABYTE_HOME') else 'stand-in'}")
    table = Table(Yugabyte.max_stall)
    for cluster, workout in workouts(Yugabyte, table, settings.slow_runs):
        workout.create(tserver={"replicas": 4})
        cluster.add_table()
        workout.roll()
        workout.drain()
        workout.scale("remove a tserver", tserver={"replicas": 3})
    return table.report()


def gate(_: Settings) -> list[str]:
    """The gate: judge each member of a cluster of 5,000 shards x 3"""
    subprocess.run([Path(__file__).parents[1] / "build/tests/gate_bench"], check=True)
    return []
