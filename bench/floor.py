"""The floor: our own pods, restarted in the fewest safe waves, with no operator."""

import itertools
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial

from harness.cluster import Cluster
from harness.kube import ApiError
from harness.namespace import Pod
from harness.servers import CLIENT_ERRORS, PORT
from harness.wait import until

soon = partial(until, poll=0.02)


def roll_by_hand(cluster: Cluster) -> None:
    """Every replica, a handover in each shard, and every former primary."""
    primaries = [cluster.primary(shard) for shard in cluster.shards()]
    replicas = [pod for pod in cluster.pods() if pod not in primaries]
    with ThreadPoolExecutor(len(primaries)) as pool:
        restarted = list(pool.map(lambda pod: restart(cluster, pod), replicas))
        wait_acquainted(cluster, restarted)
        former = {cluster.shard_of(pod): pod for pod in primaries}
        restarts = []
        for pod in restarted:
            promote(cluster, pod)
            restarts.append(pool.submit(restart, cluster, former[cluster.shard_of(pod)]))
        last = [pod.result() for pod in restarts]
    soon("all are ready", lambda: all((now := cluster.namespace.pod(p.name)) and now.ready for p in last))


def restart(cluster: Cluster, pod: Pod) -> Pod:
    pods, watch = cluster.namespace["pods"], cluster.namespace.watch("pods")
    old = watch.objects[pod.name]
    pods.delete(pod.name)
    soon(
        "it has stopped",
        lambda: (now := watch.objects.get(pod.name)) is None or now["status"]["phase"] == "Succeeded",
    )
    with suppress(ApiError):  # the kubelet has been quicker
        pods.delete(pod.name, gracePeriodSeconds=0)
    kept = {key: old["metadata"][key] for key in ("name", "labels", "annotations", "ownerReferences")}
    pods.create({"metadata": kept, "spec": old["spec"] | {"nodeName": ""}})
    new = soon(
        "it runs",
        lambda: now if (now := cluster.namespace.pod(pod.name)) and now.uid != pod.uid and now.ip else None,
    )
    soon(f"{pod.name} is in sync", lambda: cluster.has_role(new, "replica"))
    return new


def wait_acquainted(cluster: Cluster, heirs: list[Pod]) -> None:
    """An election among servers that do not know each other's new addresses hangs for five seconds."""
    addresses = {f"{pod.ip}:{PORT}" for pod in cluster.pods()}

    def reaches_all(heir: Pod) -> bool:
        return addresses <= {
            at for at, node in cluster.server(heir).cluster("nodes").items() if node["connected"]
        }

    for heir, other in itertools.combinations(heirs, 2):
        cluster.server(heir).execute_command("CLUSTER", "MEET", other.ip, PORT)
    for heir in heirs:
        soon(f"{heir.name} reaches all", partial(reaches_all, heir), tolerating=CLIENT_ERRORS)


def promote(cluster: Cluster, pod: Pod) -> None:
    """One after the other, since two elections in one epoch would both fail."""
    server = cluster.server(pod)
    server.execute_command("CLUSTER", "FAILOVER")
    soon(f"{pod.name} leads", lambda: server.info("replication")["role"] == "master")
