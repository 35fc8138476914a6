"""What the operator itself costs."""

import gc
import itertools
import os
import resource
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from bench import peers
from bench.measure import Settings, alone, time_commands, timed
from bench.members import PEERS, Members, name_of_cluster
from harness import shardwarden
from harness.cluster import Cluster
from harness.faults import main_process
from harness.kube import Resource, condition
from harness.namespace import Namespace, Pod
from harness.qdrant import Qdrant
from harness.wait import until

SETTLING_SECONDS, WINDOW_SECONDS = 10, 20
NO_SCHEDULER = {"spec": {"schedulerName": "none"}}


def mebibytes(process: Path) -> float:
    status = dict(line.split(":", 1) for line in (process / "status").read_text().splitlines())
    return int(status["VmRSS"].split()[0]) / 1024


def cpu_seconds(process: Path) -> float:
    fields = (process / "stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def fresh_leader() -> Path:
    """A new process, so that earlier cases leave nothing in its heap."""
    with shardwarden.stopped():
        pass
    return main_process(until("one leads", shardwarden.leader))


def fresh_peer() -> Path:
    def running() -> list[tuple[str, Pod]]:
        found = Resource("pods").all("app.kubernetes.io/name=valkey-operator,control-plane")
        return [(pod["metadata"]["namespace"], Pod.parse(pod)) for pod in found]

    ((namespace, old),) = running()
    Resource("pods", namespace).delete(old.name)
    return main_process(
        until("it is back", lambda: next((p for _, p in running() if p.ready and p.uid != old.uid), None))
    )


def memory(_: Settings) -> list[str]:
    """Resident memory with Valkey clusters of 3 shards x 2, of which those beyond five get no node"""

    def ours(namespace: Namespace, number: int) -> None:
        cluster = Cluster(namespace, name=f"cache{number}")
        if number < 5:
            cluster.create()
        else:
            cluster.submit(podTemplate=NO_SCHEDULER, storage={"ephemeral": True})

    def theirs(namespace: Namespace, number: int) -> None:
        cluster = peers.PeerValkey(namespace, f"peer{number}")
        if number < 5:
            cluster.create_with(3)
        else:
            cluster.submit(shards=3, scheduling={"nodeSelector": {"no": "node"}})

    sides = [("Shardwarden", fresh_leader, ours)]
    sides += [("valkey-operator", fresh_peer, theirs)] * peers.is_installed(peers.VALKEY)
    first: dict[int, float] = {}
    for side, fresh, add in sides:
        process = fresh()
        with alone("privileged") as namespace:
            for done, count in itertools.pairwise((0, 1, 5, 100)):
                for number in range(done, count):
                    add(namespace, number)
                time.sleep(SETTLING_SECONDS * (3 if count > 5 else 1))
                size = mebibytes(process)
                beside = f"ours is {first.setdefault(count, size) / size:.2f} of it"
                if add is ours:
                    (standby,) = {main_process(pod) for pod in shardwarden.pods()} - {process}
                    beside = f"the standby {mebibytes(standby):.1f} MiB"
                print(f"  {side:<16} {count:>3} clusters   {size:5.1f} MiB   {beside}")
    return []


def fleet(settings: Settings) -> list[str]:
    """Many Qdrant clusters of 3 stand-in members each, at rest"""
    resource.setrlimit(resource.RLIMIT_NOFILE, (resource.getrlimit(resource.RLIMIT_NOFILE)[1],) * 2)
    process, breaches = fresh_leader(), []
    with alone() as namespace, (members := Members(namespace)).answering():
        for done, count in itertools.pairwise((0, settings.clusters // 10, settings.clusters)):
            took = timed(partial(add_clusters, namespace, members, range(done, count))).seconds
            print(f"  {count} clusters, after {took:.0f} s")
            breaches += observe(namespace, members, process, count)
    return breaches


def add_clusters(namespace: Namespace, members: Members, numbers: range) -> None:
    manifest = Qdrant(namespace).manifest(size=PEERS, storage={"ephemeral": True}, podTemplate=NO_SCHEDULER)

    def add(name: str) -> None:
        namespace["qdrantclusters"].create(manifest | {"metadata": {"name": name}})
        for pod in (f"{name}-qdrant-n{index}" for index in range(PEERS)):
            until(f"{pod} exists", partial(namespace.pod, pod), 300)
            members.start(pod)

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, map(name_of_cluster, numbers)))
    clusters = namespace.watch("qdrantclusters")
    until(
        "all are Ready",
        lambda: all(condition(c, "Ready").get("status") == "True" for c in clusters.objects.values()),
        600,
    )


def observe(namespace: Namespace, members: Members, process: Path, count: int) -> list[str]:
    gc.freeze()  # a collection over the watched objects would stop the members and the stopwatch alike
    time.sleep(SETTLING_SECONDS)
    writes, cpu, began = len(shardwarden.writes(namespace.name)), cpu_seconds(process), time.monotonic()
    time.sleep(WINDOW_SECONDS)
    cpu, ended = cpu_seconds(process) - cpu, time.monotonic()
    writes = len(shardwarden.writes(namespace.name)) - writes
    asked = (
        [began, *(at for at in times if began < at < ended), ended]
        for times in list(members.surveys.values())
    )
    gap = max(later - earlier for times in asked for earlier, later in itertools.pairwise(times))
    print(f"    {cpu / (ended - began):.3f} cores   {mebibytes(process):.1f} MiB   {writes} API writes")
    print(f"    longest time between two surveys {gap:.1f} s")

    def edit(name: str) -> None:
        namespace["qdrantclusters"].patch(name, {"spec": {"networkPolicy": {"disabled": True}}})
        while namespace["networkpolicies"].find(name):
            time.sleep(0.005)

    edits = [
        1000 * timed(partial(edit, name_of_cluster(count - 1 - n))).seconds
        for n in range(min(20, count // 2))
    ]
    print(f"    an edit is carried out in {statistics.median(edits):.0f} ms, at most {max(edits):.0f} ms")
    here = ("-n", namespace.name)
    time_commands(("status", *here), ("status", "fleet0", *here))
    return [f"{writes} API writes at rest"] if writes else []
