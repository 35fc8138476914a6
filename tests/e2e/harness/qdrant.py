"""A QdrantCluster, as its users see it."""

from collections import Counter
from typing import Any, Self
from urllib.parse import quote

from harness.database import CALL_ERRORS, Database
from harness.namespace import Namespace, Pod
from harness.wait import until


class Qdrant(Database):
    kind, data_pool, version, port = "QdrantCluster", "qdrant", "1.18.3", 6333
    # A write that meets a stopped replica waits for consensus, which may need an election.
    max_stall = 15

    def __init__(self, namespace: Namespace, name: str = "vectors") -> None:
        super().__init__(namespace, name)

    def credentials(self) -> dict[str, str]:
        return {"api-key": self.password} if self.password else {}

    def result(self, method: str, path: str, pod: Pod | None = None, **options: Any) -> Any:
        return self.call(method, path, pod, **options).json()["result"]

    def add_collection(self, name: str, shards: int, copies: int, consistency: int = 1) -> Self:
        until("the Service answers", lambda: self.result("GET", "/cluster"), tolerating=CALL_ERRORS)
        settings = {
            "shard_number": shards,
            "replication_factor": copies,
            "write_consistency_factor": consistency,
        }
        small = {"wal_config": {"wal_capacity_mb": 1}, "optimizers_config": {"default_segment_number": 1}}
        self.result(
            "PUT",
            f"/collections/{quote(name)}",
            json={"vectors": {"size": 2, "distance": "Dot"}, **settings, **small},
        )
        self.tables.append(name)
        self.write(name, 200)
        return self

    def insert(self, table: str, numbers: list[int]) -> None:
        points = [{"id": number, "vector": [1, number]} for number in numbers]
        self.result("PUT", f"/collections/{quote(table)}/points?wait=true", json={"points": points})

    def touch(self, table: str) -> None:
        self.result("POST", f"/collections/{quote(table)}/points/scroll", json={"limit": 1})

    def stored(self, table: str) -> list[int]:
        found = self.result("POST", f"/collections/{quote(table)}/points/scroll", json={"limit": 1_000_000})
        return [point["id"] for point in found["points"]]

    def peers(self, pod: Pod | None = None) -> dict[int, str]:
        """The pod of each peer, by id."""
        peers = self.result("GET", "/cluster", pod)["peers"]
        return {
            int(number): peer["uri"].removeprefix("http://").partition(".")[0]
            for number, peer in peers.items()
        }

    def layout(self) -> dict[str, list[str]]:
        """The pod of each replica, by shard."""
        peers, layout = self.peers(), dict[str, list[str]]()
        for table in self.tables:
            view = self.result("GET", f"/collections/{quote(table)}/cluster")
            for replica in view["local_shards"] + view["remote_shards"]:
                layout.setdefault(f"{table}/{replica['shard_id']}", []).append(
                    peers[replica.get("peer_id", view["peer_id"])]
                )
        return layout

    def load(self) -> Counter[str]:
        return Counter(pod for pods in self.layout().values() for pod in pods)
