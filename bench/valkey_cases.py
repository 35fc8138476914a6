"""Valkey, beside a plain StatefulSet, the floor and the peer."""

import statistics
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from typing import Self

from bench import peers
from bench.floor import roll_by_hand
from bench.measure import FLOOR, OURS, Settings, Table, alone, time_commands, timed
from bench.statefulset import StatefulSet
from harness import shardwarden
from harness.checker import Outcome, under_load
from harness.cluster import SENTINEL, Cluster
from harness.data import fill, missing
from harness.kube import api_server_metric
from harness.managed import MOVABLE
from harness.namespace import Namespace
from harness.nodes import Drains

KEYS, GROW_KEYS = 100_000, 1_000_000
WEBHOOK_SECONDS = 'apiserver_admission_webhook_admission_duration_seconds_sum{name="eviction.shardwarden.io"'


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


def counting(keys: list[str], cluster: Side, outcome: Outcome) -> Outcome:
    """Adds the keys that were there before the load."""
    outcome.keys += keys
    outcome.lost += missing(cluster, keys)
    return outcome


def drain_a_third(cluster: Side | Cluster) -> None:
    """Until the node with the middle number of pods is empty and every copy is back."""
    hosts = [pod.node for pod in cluster.pods()]
    node = sorted(set(hosts), key=hosts.count)[1]
    guests = [pod for pod in cluster.pods() if pod.node == node]
    print(f"    {len(guests)} pods are on {node}")
    with Drains({node}, "--pod-selector=app.kubernetes.io/name notin (shardwarden),!control-plane") as drains:
        drains.finish(peers.PATIENCE)
    for pod in guests:
        cluster.namespace.successor(pod)
    cluster.wait_ready()


def valkey(settings: Settings) -> list[str]:
    """Valkey with a replica for each shard and 100,000 keys: create, roll, and drain one of three nodes"""
    table = Table()
    for side, make in sides(settings):
        with alone("privileged") as namespace:
            cluster = make(namespace)
            table.add("create", side, timed(partial(cluster.create_with, settings.shards)))
            keys = fill(cluster, KEYS)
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
            table.add("drain", side, counting(keys, cluster, outcome))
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
            table.add("grow", side, counting(keys, cluster, outcome))
            if isinstance(cluster, Ours):
                with under_load(cluster, shards=[0, 1, 2]) as outcome:
                    cluster.grow(3)
                table.add("shrink again", side, counting(keys, cluster, outcome))
    return table.report()


def sentinel(settings: Settings) -> list[str]:
    """Valkey with Sentinel: a primary, two replicas and three sentinels, under load"""
    table = Table()
    for _ in range(settings.runs):
        with alone() as namespace:
            cluster = Cluster(namespace, SENTINEL)
            table.add("create", OURS, timed(partial(cluster.create, replicas=2, storage=MOVABLE)))
            fill(cluster, KEYS)
            for work, act in (("roll", cluster.roll), ("drain", partial(drain_a_third, cluster))):
                with under_load(cluster) as outcome:
                    act()
                table.add(work, OURS, outcome)
    return table.report()


def verdict(settings: Settings) -> list[str]:
    """Valkey: evict a replica, as the API server and a client time it; then each command"""
    times: dict[str, list[float]] = defaultdict(list)
    with alone() as namespace:
        cluster = Ours(namespace).create_with(settings.shards)
        replicas = [cluster.replicas(shard)[0].name for shard in cluster.shards()]

        def evict(kind: str, name: str, **options: object) -> None:
            before, began = api_server_metric(WEBHOOK_SECONDS), time.monotonic()
            eviction = namespace.evict(name, **options)
            times[f"{kind}, the whole call"].append(time.monotonic() - began)
            verdict = api_server_metric(WEBHOOK_SECONDS) - before
            assert eviction.granted, eviction
            assert verdict > 0, "the API server has not timed the webhook"
            times[f"{kind}, the verdict"].append(verdict)

        for name in replicas * 3 * settings.runs:
            (pod,) = (pod for pod in cluster.pods() if pod.name == name)
            evict("dry run", name, dryRun=["All"])
            evict("real", name)
            cluster.wait_replaced([pod])
        here, member = (cluster.name, "-n", namespace.name), f"--member={replicas[0]}"
        time_commands(
            ("status", *here), ("can-drain", "node-1"), ("restart", *here, member), ("replace", *here, member)
        )
    for what, seconds in sorted(times.items()):
        median, p99 = statistics.median(seconds), statistics.quantiles(seconds, n=100, method="inclusive")[-1]
        print(f"  {what:<24} median {1000 * median:.0f} ms, p99 {1000 * p99:.0f} ms, n={len(seconds)}")
    return []
