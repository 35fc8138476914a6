"""The operator's own Deployment."""

import json
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from harness.kube import ApiError, Resource, sandbox_state
from harness.namespace import Pod
from harness.wait import until

NAMESPACE = "shardwarden-system"
REPLICAS = 2

PODS = Resource("pods", NAMESPACE)


def pods() -> list[Pod]:
    return [Pod.parse(pod) for pod in PODS.all("app.kubernetes.io/name=shardwarden")]


def leader() -> Pod | None:
    holder = Resource("leases", NAMESPACE).get("shardwarden")["spec"].get("holderIdentity")
    return next((pod for pod in pods() if pod.name == holder), None)


def scale(replicas: int) -> None:
    Resource("deployments", NAMESPACE).patch("shardwarden", {"spec": {"replicas": replicas}})
    until(f"the operator has {replicas} replicas", lambda: [pod.ready for pod in pods()] == [True] * replicas)


@contextmanager
def stopped() -> Iterator[None]:
    scale(0)
    try:
        yield
    finally:
        scale(REPLICAS)


def logs() -> list[str]:
    lines = []
    for pod in pods():
        for query in ["?previous=true"] * bool(pod.restarts) + [""]:
            with suppress(ApiError):  # its node may be off
                lines += PODS.text(f"{pod.name}/log{query}").splitlines()
    return lines


def writes(namespace: str) -> list[str]:
    """Every write that the operator has sent to a namespace, whether or not it changed anything."""
    log = (sandbox_state() / "log" / "audit.log").read_text()
    entries = [json.loads(line) for line in log.split("\n")[:-1] if f"/namespaces/{namespace}/" in line]
    return [f"{entry['verb']} {entry['requestURI']}" for entry in entries]


def kill() -> None:
    """Every replica, at once."""
    for pod in pods():
        PODS.delete(pod.name, gracePeriodSeconds=1)
