"""A ValkeyCluster or a ValkeySentinel."""

from typing import Self

from harness.managed import Managed
from harness.namespace import Namespace, Pod
from harness.servers import VERSION, Servers

CLUSTER, SENTINEL = "ValkeyCluster", "ValkeySentinel"


class Cluster(Managed, Servers):
    data_pool, version = "valkey", VERSION

    def __init__(self, namespace: Namespace, kind: str = CLUSTER, name: str = "cache") -> None:
        self.kind, self.clustered = kind, kind == CLUSTER
        Managed.__init__(self, namespace, name)
        Servers.__init__(self, namespace, name)

    def create_one_shard(self, replicas: int = 1, **spec: object) -> Self:
        """The smallest of either kind."""
        return self.create(replicas=replicas, **({"shards": 1} if self.clustered else {}), **spec)

    def sentinels(self) -> list[Pod]:
        return self.pool("sentinel")
