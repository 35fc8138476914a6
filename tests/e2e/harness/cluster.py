"""A ValkeyCluster or a ValkeySentinel, and the edits that a user makes to one."""

from datetime import UTC, datetime
from typing import Self

from harness.kube import Object, condition, revision
from harness.namespace import Namespace, Pod
from harness.servers import VERSION, Servers
from harness.wait import until

CLUSTER, SENTINEL = "ValkeyCluster", "ValkeySentinel"

# Volumes of this class follow their pod, so a drained member can start elsewhere.
MOVABLE = {"storageClassName": "shared"}


def plural(kind: str) -> str:
    return f"{kind.lower()}s"


def manifest(kind: str, name: str, **spec: object) -> Object:
    return {
        "apiVersion": "shardwarden.io/v1alpha1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": {"version": VERSION, **spec},
    }


def index_of(pod: Pod) -> int:
    return int(pod.labels["shardwarden.io/node-index"])


class Cluster(Servers):
    def __init__(self, namespace: Namespace, kind: str = CLUSTER, name: str = "cache") -> None:
        super().__init__(namespace, name)
        self.kind = kind
        self.clustered = kind == CLUSTER
        self.resource = namespace[plural(kind)]
        self._watch = namespace.watch(plural(kind))
        self._written: Object = {}

    def submit(self, **spec: object) -> Self:
        self._written = self.resource.create(manifest(self.kind, self.name, **spec))
        return self

    def create(self, **spec: object) -> Self:
        return self.submit(**spec).wait_ready()

    def create_one_shard(self, replicas: int = 1, **spec: object) -> Self:
        """The smallest of either kind."""
        return self.create(replicas=replicas, **({"shards": 1} if self.clustered else {}), **spec)

    def edit(self, **spec: object) -> Self:
        self._written = self.resource.patch(self.name, {"spec": spec})
        return self

    def annotate(self, key: str, value: str | None) -> None:
        change = {"metadata": {"annotations": {f"shardwarden.io/{key}": value}}}
        self._written = self.resource.patch(self.name, change)

    def refresh(self) -> Self:
        """Catches up with an edit that was made elsewhere, such as by kubectl."""
        self._written = self.resource.get(self.name)
        return self

    def wipe_status(self) -> None:
        """Leaves the resource as a restore from a backup would."""
        self._written = self.resource.patch(f"{self.name}/status", {"status": None})

    def start_roll(self) -> list[Pod]:
        """Returns the pods that the roll must replace."""
        old = self.pods() + self.sentinels()
        self.annotate("restartedAt", datetime.now(UTC).isoformat())
        return old

    def roll(self) -> None:
        self.wait_replaced(self.start_roll())

    def pool(self, pool: str) -> list[Pod]:
        wanted = {"shardwarden.io/cluster": self.name, "shardwarden.io/pool": pool}
        return [pod for pod in self.namespace.pods() if wanted.items() <= pod.labels.items()]

    def pods(self) -> list[Pod]:
        return self.pool("valkey")

    def sentinels(self) -> list[Pod]:
        return self.pool("sentinel")

    def shard_of(self, pod: Pod) -> int:
        return int(pod.labels.get("shardwarden.io/shard-index", 0))

    def indexes(self) -> set[int]:
        return {index_of(pod) for pod in self.pods()}

    def incarnations(self) -> set[tuple[str, int]]:
        """Changes whenever a server starts again, in a new pod or in the same one."""
        return {(pod.uid, pod.restarts) for pod in self.pods() + self.sentinels()}

    @property
    def status(self) -> Object:
        """Empty until the watch has caught up with our own last write."""
        seen = self._watch.objects.get(self.name)
        if not seen or revision(seen) < revision(self._written):
            return {}
        return dict(seen.get("status", {}))

    def condition(self, kind: str) -> Object:
        """Empty unless it speaks of the present spec."""
        found = condition({"status": self.status}, kind)
        return found if found.get("observedGeneration") == self._written["metadata"]["generation"] else {}

    def holds(self, kind: str) -> bool:
        return self.condition(kind).get("status") == "True"

    def member(self, name: str) -> Object:
        return next((member for member in self.status.get("members", []) if member["name"] == name), {})

    def is_settled(self) -> bool:
        pods = self.pods() + self.sentinels()
        status = self.status
        return (
            self.holds("Ready")
            and not status.get("disruptions")
            and {member["name"] for member in status.get("members", [])} == {pod.name for pod in pods}
            and all(pod.ready for pod in pods)
        )

    def wait_ready(self, timeout: float = 150) -> Self:
        until(f"{self.name} is Ready", self.is_settled, timeout)
        if self.password is None and self.namespace["secrets"].find(f"{self.name}-auth"):
            self.password = self.namespace.secret(f"{self.name}-auth")["password"]
        return self

    def wait_replaced(self, pods: list[Pod], timeout: float = 180) -> None:
        until("the old pods are gone", lambda: all(map(self.namespace.is_gone, pods)), timeout)
        self.wait_ready()

    def wait_stalled(self, *reasons: str, timeout: float = 120) -> str:
        """Returns the condition's message."""

        def message() -> str | None:
            stalled = self.condition("Stalled")
            matches = stalled.get("status") == "True" and stalled["reason"] in reasons
            return stalled["message"] if matches else None

        return until(f"{self.name} is Stalled with {' or '.join(reasons)}", message, timeout)
