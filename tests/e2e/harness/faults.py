"""Trouble, caused the way it happens to users."""

import os
import shutil
import signal
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from valkey.exceptions import ResponseError

from harness.data import fill
from harness.kube import ApiError, Resource, sandbox_state
from harness.managed import Managed
from harness.namespace import Namespace, Pod
from harness.servers import Servers
from harness.wait import until


@contextmanager
def slow_sync(servers: Servers, source: Pod) -> Iterator[None]:
    """Whoever restarts and syncs from `source` is Ready but not in sync, until the block ends."""
    fill(servers)
    servers.server(source).config_set("rdb-key-save-delay", 500_000)  # microseconds per key
    yield
    server = servers.server(source)
    server.config_set("rdb-key-save-delay", 0)
    with suppress(ResponseError):  # no snapshot is under way
        server.execute_command("BGSAVE", "CANCEL")


def crash(servers: Servers, pod: Pod) -> None:
    """The server exits without saving or handing over, and the kubelet starts it again."""
    servers.server(pod).shutdown(nosave=True, now=True, force=True)


@contextmanager
def locked_out(servers: Servers, pod: Pod) -> Iterator[None]:
    """The server answers the operator with errors, while clients notice nothing."""
    server = servers.server(pod)
    users = [line.split()[1:] for line in server.acl_list() if not line.startswith("user default ")]
    for user, *_ in users:
        server.execute_command("ACL", "SETUSER", user, "-@all", "+psync", "+replconf", "+ping")
    yield
    for user, *rules in users:
        server.execute_command("ACL", "SETUSER", user, "reset", *rules)


def lose_volume(servers: Managed, pod: Pod) -> None:
    servers.namespace["persistentvolumeclaims"].delete(pod.name)
    servers.namespace["pods"].delete(pod.name)


def wipe_disk(managed: Managed, pod: Pod) -> None:
    """The claim stays bound, to a disk that comes back empty."""
    volume = managed.namespace["persistentvolumeclaims"].get(pod.name)["spec"]["volumeName"]
    folder = sandbox_state() / "volumes" / volume
    aside = folder.rename(folder.with_suffix(".wiped"))
    folder.mkdir()
    shutil.copystat(aside, folder)
    managed.namespace["pods"].delete(pod.name, gracePeriodSeconds=1)


def main_process(pod: Pod) -> Path:
    """In /proc: process 1 of the container with the pod's volumes."""
    processes = [
        path.parent for path in Path("/proc").glob("[0-9]*/mountinfo") if _has(path, f"/pods/{pod.uid}/")
    ]
    (main,) = (
        one for one in processes if _has(one / "status", "\t1\nNSpgid") and _has(one / "environ", pod.name)
    )
    return main


@contextmanager
def frozen(pod: Pod) -> Iterator[None]:
    """The pod's server hangs, with its connections open."""
    server = int(main_process(pod).name)
    os.kill(server, signal.SIGSTOP)
    try:
        yield
    finally:
        os.kill(server, signal.SIGCONT)


@contextmanager
def stale_dns(namespace: Namespace) -> Iterator[None]:
    """Names keep their addresses, as they do in a cache or while the control plane catches up."""
    group, name = "apis/admissionregistration.k8s.io/v1", {"metadata": {"name": namespace.name}}
    policies, bindings = (
        Resource(f"validatingadmissionpolic{kind}", None, group) for kind in ("ies", "ybindings")
    )
    slices = Resource("endpointslices", namespace.name, "apis/discovery.k8s.io/v1")
    rule = {
        "apiGroups": ["*"],
        "apiVersions": ["*"],
        "operations": ["UPDATE"],
        "resources": ["endpointslices"],
    }
    here = {"matchLabels": {"kubernetes.io/metadata.name": namespace.name}}
    match = {"resourceRules": [rule], "namespaceSelector": here}

    def is_refused() -> bool:
        try:
            slices.patch(slices.all()[0]["metadata"]["name"], {})
        except ApiError:
            return True
        return False

    policies.create(name | {"spec": {"matchConstraints": match, "validations": [{"expression": "false"}]}})
    bindings.create(name | {"spec": {"policyName": namespace.name, "validationActions": ["Deny"]}})
    try:
        until("the policy holds", is_refused)
        yield
    finally:
        bindings.delete(namespace.name)
        policies.delete(namespace.name)


def _has(file: Path, text: str) -> bool:
    with suppress(OSError):  # the process has ended
        return text.encode() in file.read_bytes()
    return False
