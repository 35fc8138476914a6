"""A resource of any of our kinds, and the edits that a user makes to one."""

from datetime import UTC, datetime
from typing import Self

from harness.kube import Object, condition, revision
from harness.namespace import Namespace, Pod
from harness.wait import until

# Volumes of this class follow their pod, so a drained member can start elsewhere.
MOVABLE = {"storageClassName": "shared"}


def plural(kind: str) -> str:
    return f"{kind.lower()}s"


def index_of(pod: Pod) -> int:
    return int(pod.labels["shardwarden.io/node-index"])


class Managed:
    kind: str
    data_pool: str
    version: str

    def __init__(self, namespace: Namespace, name: str) -> None:
        self.namespace, self.name = namespace, name
        self.password: str | None = None
        self.resource = namespace[plural(self.kind)]
        self._watch = namespace.watch(plural(self.kind))
        self._written: Object = {}

    def manifest(self, **spec: object) -> Object:
        return {
            "apiVersion": "shardwarden.io/v1alpha1",
            "kind": self.kind,
            "metadata": {"name": self.name},
            "spec": {"version": self.version, **spec},
        }

    def submit(self, **spec: object) -> Self:
        self._written = self.resource.create(self.manifest(**spec))
        return self

    def create(self, **spec: object) -> Self:
        return self.submit(**spec).wait_ready()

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
        old = self.members()
        self.annotate("restartedAt", datetime.now(UTC).isoformat())
        return old

    def roll(self) -> None:
        self.wait_replaced(self.start_roll())

    def members(self) -> list[Pod]:
        return [pod for pod in self.namespace.pods() if pod.labels.get("shardwarden.io/cluster") == self.name]

    def pool(self, pool: str) -> list[Pod]:
        return [pod for pod in self.members() if pod.labels["shardwarden.io/pool"] == pool]

    def shard_of(self, pod: Pod) -> int:
        return int(pod.labels.get("shardwarden.io/shard-index", 0))

    def pods(self) -> list[Pod]:
        return self.pool(self.data_pool)

    def indexes(self) -> set[int]:
        return {index_of(pod) for pod in self.pods()}

    def incarnations(self) -> set[tuple[str, int]]:
        """Changes whenever a server starts again, in a new pod or in the same one."""
        return {(pod.uid, pod.restarts) for pod in self.members()}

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
        pods = self.members()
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

    def wait_saying(self, words: str, timeout: float = 90) -> str:
        """Returns the Ready condition's message."""

        def message() -> str | None:
            said = str(self.condition("Ready").get("message", ""))
            return said if words in said else None

        return until(f"{self.name} says {words!r}", message, timeout)
