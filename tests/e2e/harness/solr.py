"""A SolrCloud, as its users see it."""

from collections import Counter
from typing import Any, Self
from urllib.parse import urlencode

import urllib3

from harness.database import CALL_ERRORS, Database
from harness.kube import Object
from harness.namespace import Namespace, Pod
from harness.wait import until
from harness.zookeeper import Coordinated

VERSION, OLDER_VERSION = "10.0.0", "9.7.0"


class Solr(Database, Coordinated):
    kind, data_pool, version, port = "SolrCloud", "solr", VERSION, 8983
    # A new leader waits 2.5 s by design. Without a handover, or after a crash, the wait is 30 s.
    max_stall = 15

    def __init__(self, namespace: Namespace, name: str = "search") -> None:
        super().__init__(namespace, name)
        self.username = "admin"

    def create_small(self, **spec: Any) -> Self:
        """With one ZooKeeper server, since JVMs are costly."""
        return self.create(**{"zookeeper": {"replicas": 1}, **spec})

    def credentials(self) -> dict[str, str]:
        return urllib3.make_headers(basic_auth=f"{self.username}:{self.password}") if self.password else {}

    def admin(self, action: str, **parameters: object) -> Object:
        return dict(
            self.call("GET", f"/solr/admin/collections?{urlencode({'action': action, **parameters})}").json()
        )

    def add_collection(self, name: str, shards: int, copies: int, **parameters: object) -> Self:
        until("the Service answers", lambda: self.admin("LIST"), tolerating=CALL_ERRORS)
        parameters = {"collection.configName": "_default", "waitForFinalState": "true", **parameters}
        self.admin("CREATE", name=name, numShards=shards, replicationFactor=copies, **parameters)
        self.tables.append(name)
        self.write(name, 200)
        return self

    def insert(self, table: str, numbers: list[int]) -> None:
        self.call("POST", f"/solr/{table}/update", json=[{"id": str(number)} for number in numbers])

    def touch(self, table: str) -> None:
        self.call("GET", f"/solr/{table}/select?q=*:*&rows=0")

    def stored(self, table: str) -> list[int]:
        self.call("GET", f"/solr/{table}/update?commit=true")
        found = self.call("GET", f"/solr/{table}/select?q=*:*&fl=id&rows=1000000").json()
        return [int(document["id"]) for document in found["response"]["docs"]]

    def replicas(self) -> dict[str, list[Object]]:
        """By shard."""
        collections = self.admin("CLUSTERSTATUS")["cluster"]["collections"]
        return {
            f"{name}/{shard}": list(state["replicas"].values())
            for name, collection in collections.items()
            for shard, state in collection["shards"].items()
        }

    def layout(self) -> dict[str, list[str]]:
        """The pod of each replica, by shard."""
        return {
            shard: [r["node_name"].partition(".")[0] for r in all_] for shard, all_ in self.replicas().items()
        }

    def load(self) -> Counter[str]:
        return Counter(pod for pods in self.layout().values() for pod in pods)

    def leader(self, shard: str) -> str:
        return next(str(r["node_name"]).partition(".")[0] for r in self.replicas()[shard] if r.get("leader"))

    def recoveries(self, pod: Pod) -> int:
        return self.namespace["pods"].text(f"{pod.name}/log").count("Starting recovery process")

    def holder(self, shard: str) -> Pod:
        return next(pod for pod in self.pods() if pod.name in self.layout()[shard])
