"""The ZooKeeper pool of a resource."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from kazoo.client import KazooClient

from harness.managed import Managed


class Coordinated(Managed):
    @contextmanager
    def zookeeper(self, anonymous: bool = False) -> Iterator[Any]:
        password = self.namespace.secret(f"{self.name}-internal")["password"]
        login = [] if anonymous else [("digest", f"shardwarden:{password}")]
        client = KazooClient(f"{self.name}-zookeeper.{self.namespace.name}.svc:2181", auth_data=login)
        client.start()
        try:
            yield client
        finally:
            client.stop()
            client.close()

    def voters(self) -> set[str]:
        with self.zookeeper() as client:
            lines = client.get("/zookeeper/config")[0].decode().splitlines()
        return {line.partition("=")[2].partition(".")[0] for line in lines if line.startswith("server.")}
