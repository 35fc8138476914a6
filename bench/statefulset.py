"""The baseline: a plain StatefulSet, formed and rebalanced by hand."""

import subprocess
from pathlib import Path
from typing import Self

from harness.namespace import Namespace, Pod
from harness.servers import CLIENT_ERRORS, PORT, SLOTS, Servers
from harness.wait import until


class StatefulSet(Servers):
    """Each shard has a primary and one replica."""

    def __init__(self, namespace: Namespace) -> None:
        super().__init__(namespace, "plain")
        self._shard_by_ordinal: list[int] = []

    def pods(self) -> list[Pod]:
        return sorted(self.namespace.pods(), key=ordinal)

    def shard_of(self, pod: Pod) -> int:
        return self._shard_by_ordinal[ordinal(pod)]

    def create_with(self, shards: int) -> Self:
        self.namespace.kubectl("create", "--filename", str(Path(__file__).with_suffix(".yaml")))
        primaries, replicas = self._start(shards)
        for shard, pod in enumerate(primaries):
            first, last = SLOTS * shard // shards, SLOTS * (shard + 1) // shards - 1
            self.server(pod).execute_command("CLUSTER", "ADDSLOTSRANGE", first, last)
            self.server(pod).execute_command("CLUSTER", "SET-CONFIG-EPOCH", shard + 1)
        self._join(primaries, replicas)
        return self

    def grow(self, shards: int) -> None:
        self._join(*self._start(shards - len(self.shards())))
        command = ["valkey-cli", "--cluster", "rebalance", f"{self.pods()[0].ip}:{PORT}"]
        subprocess.run([*command, "--cluster-use-empty-masters"], check=True, stdout=subprocess.DEVNULL)

    def roll(self) -> None:
        old = self.pods()
        self.namespace.kubectl("rollout", "restart", f"statefulset/{self.name}")
        until("the old pods are gone", lambda: all(map(self.namespace.is_gone, old)), timeout=600)
        self.wait_ready()

    def wait_ready(self) -> None:
        self._wait_pods()
        self._wait_replicating()

    def _start(self, shards: int) -> tuple[list[Pod], list[Pod]]:
        """Replicas get the higher ordinals. A roll takes those first, which is the baseline's best case."""
        existing = len(self._shard_by_ordinal)
        self._shard_by_ordinal += [*range(existing // 2, existing // 2 + shards)] * 2
        self.namespace["statefulsets"].patch(self.name, {"spec": {"replicas": len(self._shard_by_ordinal)}})
        self._wait_pods()
        new = self.pods()[existing:]
        return new[:shards], new[shards:]

    def _join(self, primaries: list[Pod], replicas: list[Pod]) -> None:
        first, *others = self.pods()
        for pod in others:
            self.server(first).execute_command("CLUSTER", "MEET", pod.ip, PORT)
        self._wait_cluster_info("cluster_known_nodes", str(len(self.pods())))
        for primary, replica in zip(primaries, replicas, strict=True):
            self._replicate(primary, replica)
        self._wait_replicating()
        self._wait_cluster_info("cluster_state", "ok")
        until("every node knows every replica", self._agree_on_replicas)

    def _replicate(self, primary: Pod, replica: Pod) -> None:
        primary_id = self.server(primary).execute_command("CLUSTER", "MYID")
        until(
            f"{replica.name} follows {primary.name}",
            lambda: self.server(replica).execute_command("CLUSTER", "REPLICATE", primary_id),
            tolerating=CLIENT_ERRORS,
        )

    def _agree_on_replicas(self) -> bool:
        views = [self.server(pod).cluster("nodes").values() for pod in self.pods()]
        return all(sum("slave" in node["flags"] for node in view) == len(views) // 2 for view in views)

    def _wait_pods(self) -> None:
        wanted = len(self._shard_by_ordinal)
        until("every pod is ready", lambda: sum(pod.ready for pod in self.pods()) == wanted)

    def _wait_replicating(self) -> None:
        until(
            "every shard has a replica",
            lambda: sum(self.has_role(pod, "replica") for pod in self.pods()) == len(self.shards()),
        )

    def _wait_cluster_info(self, key: str, value: str) -> None:
        servers = [self.server(pod) for pod in self.pods()]
        until(f"{key} is {value}", lambda: all(server.cluster("info")[key] == value for server in servers))


def ordinal(pod: Pod) -> int:
    return int(pod.name.rpartition("-")[2])
