"""Trouble, caused the way it happens to users."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress

from valkey.exceptions import ResponseError

from harness.data import fill
from harness.namespace import Pod
from harness.servers import Servers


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


def lose_volume(servers: Servers, pod: Pod) -> None:
    servers.namespace["persistentvolumeclaims"].delete(pod.name)
    servers.namespace["pods"].delete(pod.name)
