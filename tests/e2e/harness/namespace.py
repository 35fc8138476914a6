"""A namespace of one's own, and the pods in it."""

import secrets
import subprocess
from base64 import b64decode
from dataclasses import dataclass
from typing import Self

from harness.kube import OUR_PLURALS, ApiError, Object, Resource, Watch, condition, name_of
from harness.wait import until

SCRATCH_LABEL = "e2e.shardwarden.io/scratch"


@dataclass(frozen=True)
class Pod:
    name: str
    uid: str
    labels: dict[str, str]
    node: str
    ip: str
    ready: bool
    terminating: bool
    restarts: int
    port: int

    @classmethod
    def parse(cls, pod: Object) -> Self:
        metadata, status = pod["metadata"], pod["status"]
        terminating = "deletionTimestamp" in metadata
        return cls(
            name=name_of(pod),
            uid=metadata["uid"],
            labels=metadata.get("labels", {}),
            node=pod["spec"].get("nodeName", ""),
            ip=status.get("podIP", ""),
            ready=condition(pod, "Ready").get("status") == "True" and not terminating,
            terminating=terminating,
            restarts=sum(container["restartCount"] for container in status.get("containerStatuses", [])),
            port=pod["spec"]["containers"][0].get("ports", [{}])[0].get("containerPort", 0),
        )


@dataclass(frozen=True)
class Eviction:
    code: int
    message: str = ""

    @property
    def granted(self) -> bool:
        return self.code == 201


class Namespace:
    """Enforces Pod Security `restricted`, so every test also shows that the pods pass it."""

    def __init__(self, prefix: str, security: str = "restricted") -> None:
        self.name = f"{prefix}-{secrets.token_hex(2)}"
        self._watches: dict[str, Watch] = {}
        labels = {"pod-security.kubernetes.io/enforce": security, SCRATCH_LABEL: "true"}
        Resource("namespaces").create({"metadata": {"name": self.name, "labels": labels}})
        until("pods can be created", lambda: self["serviceaccounts"].find("default"))
        self.watch("pods")

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Stops the pods at once, to free the CPU, and leaves the rest to Kubernetes."""
        for watch in self._watches.values():
            watch.close()
        Resource("namespaces").delete(self.name)
        for plural in self._watches.keys() & set(OUR_PLURALS):
            self[plural].delete_all()
        self["pods"].delete_all(gracePeriodSeconds=1)

    def __getitem__(self, plural: str) -> Resource:
        return Resource(plural, self.name)

    def watch(self, plural: str) -> Watch:
        if plural not in self._watches:
            self._watches[plural] = Watch(self[plural])
        return self._watches[plural]

    def pods(self) -> list[Pod]:
        return [Pod.parse(pod) for _, pod in sorted(self.watch("pods").objects.items())]

    def pod(self, name: str) -> Pod | None:
        pod = self.watch("pods").objects.get(name)
        return Pod.parse(pod) if pod else None

    def pod_history(self) -> list[Pod]:
        """Every state that any pod has been in, oldest first."""
        return [Pod.parse(change.obj) for change in self.watch("pods").history]

    def is_gone(self, pod: Pod) -> bool:
        now = self.pod(pod.name)
        return now is None or now.uid != pod.uid

    def successor(self, pod: Pod) -> Pod:
        """Waits for a ready pod that took the place of this one."""

        def replaced() -> Pod | None:
            now = self.pod(pod.name)
            return now if now and now.uid != pod.uid and now.ready else None

        return until(f"{pod.name} is back", replaced)

    def evict(self, pod: Pod | str, **delete_options: object) -> Eviction:
        """One attempt, as a drain makes it."""
        name = pod if isinstance(pod, str) else pod.name
        eviction = {
            "apiVersion": "policy/v1",
            "kind": "Eviction",
            "metadata": {"name": name},
            "deleteOptions": delete_options,
        }
        try:
            return Eviction(self["pods"].post(f"{name}/eviction", eviction)["code"])
        except ApiError as error:
            return Eviction(error.code, error.message)

    def secret(self, name: str) -> dict[str, str]:
        return {key: b64decode(value).decode() for key, value in self["secrets"].get(name)["data"].items()}

    def events(self) -> list[str]:
        events = sorted(self["events"].all(), key=lambda event: int(event["metadata"]["resourceVersion"]))
        return [f"{e['involvedObject']['name']} {e.get('reason')}: {e.get('message')}" for e in events]

    def kubectl(self, *args: str) -> str:
        command = ["kubectl", "--namespace", self.name, *args]
        return subprocess.check_output(command, text=True, timeout=120)
