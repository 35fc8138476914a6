"""A group of Valkey servers as a client sees it, whoever manages the pods."""

import random
from abc import ABC, abstractmethod
from typing import Any

from valkey import Sentinel, Valkey, ValkeyCluster
from valkey.cluster import ClusterNode
from valkey.exceptions import ValkeyClusterException, ValkeyError

from harness.namespace import Namespace, Pod
from harness.wait import until

VERSION, OLDER_VERSION = "9.1.0", "9.0.3"
PORT, SENTINEL_PORT = 6379, 26379
SLOTS = 16384

# What a client may meet while pods come and go.
CLIENT_ERRORS = (ValkeyError, ValkeyClusterException, OSError)

# The library's own annotations mix its synchronous and asynchronous replies.
Client = Any


class Servers(ABC):
    clustered = True

    def __init__(self, namespace: Namespace, name: str) -> None:
        self.namespace, self.name = namespace, name
        self.password: str | None = None
        self.ca_file: str | None = None

    @abstractmethod
    def pods(self) -> list[Pod]:
        """The pods that hold data."""

    @abstractmethod
    def shard_of(self, pod: Pod) -> int: ...

    def sentinels(self) -> list[Pod]:
        return []

    def host(self, pod: Pod) -> str:
        return f"{pod.name}.{self.name}-members.{self.namespace.name}.svc"

    def login(self) -> dict[str, Any]:
        return {
            "password": self.password,
            **({"ssl": True, "ssl_ca_certs": self.ca_file} if self.ca_file else {}),
            "socket_connect_timeout": 0.25,
            "socket_timeout": 3,
            "decode_responses": True,
        }

    def server(self, pod: Pod, **overrides: Any) -> Client:
        """A connection to this one pod."""
        port = SENTINEL_PORT if "-sentinel-n" in pod.name else PORT
        return Valkey(self.host(pod) if self.ca_file else pod.ip, port, **{**self.login(), **overrides})

    def client(self) -> Client:
        """The client an application would use, with its retries off: the caller does its own."""
        if not self.clustered:
            addresses = [(self.host(pod), SENTINEL_PORT) for pod in self.sentinels()]
            sentinel: Client = Sentinel
            return sentinel(addresses, sentinel_kwargs=self.login(), **self.login()).master_for(self.name)
        node: Client = ClusterNode
        seeds = [node(self.host(pod), PORT) for pod in self.pods() if pod.ready]
        random.shuffle(seeds)
        cluster: Client = ValkeyCluster
        return cluster(startup_nodes=seeds, cluster_error_retry_attempts=0, **self.login())

    def slots_of(self, server: Client) -> set[int]:
        """The slots that a server itself claims."""
        myself = next(node for node in server.cluster("nodes").values() if "myself" in node["flags"])
        return {slot for span in myself["slots"] for slot in range(int(span[0]), int(span[-1]) + 1)}

    def role(self, server: Client) -> str:
        """`primary`, `replica` with a live link, or `neither`, by the server's own word."""
        info = server.info("replication")
        if info["role"] != "master":
            return "replica" if info["master_link_status"] == "up" else "neither"
        if not self.clustered:
            return "primary"
        owns_slots = any("myself" in n["flags"] and n["slots"] for n in server.cluster("nodes").values())
        return "primary" if owns_slots else "neither"

    def shards(self) -> list[int]:
        return sorted({self.shard_of(pod) for pod in self.pods()})

    def shard(self, shard: int) -> list[Pod]:
        return [pod for pod in self.pods() if self.shard_of(pod) == shard]

    def has_role(self, pod: Pod, role: str) -> bool:
        try:
            return bool(pod.ip) and self.role(self.server(pod)) == role
        except CLIENT_ERRORS:
            return False

    def primary(self, shard: int = 0) -> Pod:
        def sole_primary() -> Pod | None:
            primaries = [pod for pod in self.shard(shard) if self.has_role(pod, "primary")]
            return primaries[0] if len(primaries) == 1 else None

        return until(f"shard {shard} has one primary", sole_primary)

    def replicas(self, shard: int = 0) -> list[Pod]:
        primary = self.primary(shard)
        return [pod for pod in self.shard(shard) if pod.name != primary.name]

    def slots(self) -> dict[int, set[int]]:
        """Each shard's slots."""
        if not self.clustered:
            return {0: set(range(SLOTS))}
        return {shard: self.slots_of(self.server(self.primary(shard))) for shard in self.shards()}

    def setting(self, key: str) -> set[str]:
        """The values that the servers have for a setting: one, when they agree."""
        return {self.server(pod).config_get(key)[key] for pod in self.pods()}
