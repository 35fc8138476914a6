"""Valkey, beside a plain StatefulSet, the floor and the peer."""

import statistics
from collections.abc import Callable
from functools import partial
from typing import Self

from bench import peers
from bench.floor import roll_by_hand
from bench.measure import FLOOR, OURS, Settings, Table, alone, timed
from bench.statefulset import StatefulSet
from harness import shardwarden
from harness.checker import under_load
from harness.cluster import Cluster
from harness.data import fill, missing
from harness.managed import MOVABLE
from harness.namespace import Namespace
from harness.nodes import Drains

GROW_KEYS = 1_000_000


class Ours(Cluster):
    def create_with(self, shards: int) -> Self:
        return self.create(shards=shards, replicas=1, storage=MOVABLE)

    def grow(self, shards: int) -> None:
        self.edit(shards=shards).wait_ready(timeout=600)


Side = Ours | StatefulSet | peers.PeerValkey


def sides(settings: Settings) -> list[tuple[str, Callable[[Namespace], Side]]]:
    peer_runs = settings.slow_runs if peers.is_installed(peers.VALKEY) else 0
    return [
        *[(OURS, Ours)] * settings.runs,
        *[("StatefulSet", StatefulSet)] * settings.slow_runs,
        *[("valkey-operator", peers.PeerValkey)] * peer_runs,
    ]


def drain_a_third(cluster: Side) -> None:
    """Until the node with the middle number of pods is empty and every copy is back."""
    hosts = [pod.node for pod in cluster.pods()]
    node = sorted(set(hosts), key=hosts.count)[1]
    guests = [pod for pod in cluster.pods() if pod.node == node]
    with Drains({node}, "--pod-selector=app.kubernetes.io/name notin (shardwarden),!control-plane") as drains:
        drains.finish(peers.PATIENCE)
    for pod in guests:
        cluster.namespace.successor(pod)
    cluster.wait_ready()


def valkey(settings: Settings) -> list[str]:
    """Valkey with a replica for each shard: create it, roll it and drain one of three nodes, under load"""
    table = Table()
    for side, make in sides(settings):
        with alone("privileged") as namespace:
            cluster = make(namespace)
            table.add("create", side, timed(partial(cluster.create_with, settings.shards)))
            with under_load(cluster) as outcome:
                cluster.roll()
            table.add("roll", side, outcome)
            if isinstance(cluster, Ours):
                with shardwarden.stopped(), under_load(cluster) as outcome:
                    roll_by_hand(cluster)
                table.add("roll", FLOOR, outcome)
                cluster.roll()  # the new leader's first acts are not to be timed
            with under_load(cluster) as outcome:
                drain_a_third(cluster)
            table.add("drain", side, outcome)
    return table.report()


def grow(settings: Settings) -> list[str]:
    """Valkey: grow from 3 to 6 shards x 2 with a million keys, under load, new pods included"""
    table = Table()
    for side, make in sides(settings):
        with alone("privileged") as namespace:
            cluster = make(namespace).create_with(3)
            keys = fill(cluster, GROW_KEYS, prefix="key")
            with under_load(cluster) as outcome:
                cluster.grow(6)
            outcome.keys += keys
            outcome.lost += missing(cluster, keys)
            table.add("grow", side, outcome)
    return table.report()


def verdict(settings: Settings) -> list[str]:
    """Valkey: the eviction API's answer for a replica, as a client times it"""
    with alone() as namespace:
        cluster = Ours(namespace).create_with(settings.shards)
        replicas = [cluster.replicas(shard)[0] for shard in cluster.shards()]

        def answer_ms(name: str, **options: object) -> float:
            evictions = []
            took = timed(lambda: evictions.append(namespace.evict(name, **options))).seconds
            assert evictions[0].granted, evictions
            return 1000 * took

        dry = [answer_ms(pod.name, dryRun=["All"]) for _ in range(300 // len(replicas)) for pod in replicas]
        real = []
        for name in [pod.name for pod in replicas] * 2:
            (pod,) = (pod for pod in cluster.pods() if pod.name == name)
            real.append(answer_ms(name))
            cluster.wait_replaced([pod])
    for what, times in (("dry run", dry), ("real", real)):
        p99 = statistics.quantiles(times, n=100, method="inclusive")[-1]
        print(f"  {what:<8} median {statistics.median(times):.0f} ms, p99 {p99:.0f} ms, n={len(times)}")
    return []
