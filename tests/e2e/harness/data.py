"""Test data. Every key holds a value derived from its name, so a list of keys is the whole record."""

import secrets
from collections.abc import Iterator, Sequence

from harness.servers import CLIENT_ERRORS, Servers
from harness.wait import until

VALUE_BYTES = 100
BATCH = 100_000


def value_of(key: str) -> str:
    return key.ljust(VALUE_BYTES, ".")


def _batches(keys: Sequence[str]) -> Iterator[Sequence[str]]:
    return (keys[start : start + BATCH] for start in range(0, len(keys), BATCH))


def store(servers: Servers, count: int = 1000, prefix: str = "") -> list[str]:
    prefix = prefix or secrets.token_hex(3)
    keys = [f"{prefix}:{number}" for number in range(count)]
    client = until("a client connects", servers.client, tolerating=CLIENT_ERRORS)
    write = client.mset_nonatomic if servers.clustered else client.mset
    for batch in _batches(keys):
        write({key: value_of(key) for key in batch})
    return keys


def fill(servers: Servers, count: int = 1000, prefix: str = "") -> list[str]:
    """Stores keys and waits until every replica has them, so that not even a crash may lose one."""
    keys = store(servers, count, prefix)
    for shard in servers.shards():
        _wait_replicated(servers, shard)
    return keys


def _wait_replicated(servers: Servers, shard: int) -> None:
    offset = servers.server(servers.primary(shard)).info("replication")["master_repl_offset"]
    replicas = [servers.server(pod) for pod in servers.replicas(shard)]
    until(
        f"the replicas of shard {shard} have caught up",
        lambda: all(replica.info("replication")["slave_repl_offset"] >= offset for replica in replicas),
    )


def missing(servers: Servers, keys: Sequence[str], timeout: float = 60) -> list[str]:
    """Reads every key back. Only an error is tried again: an absent key is final."""
    absent: list[str] = []

    def read_back() -> bool:
        absent.clear()
        client = servers.client()
        read = client.mget_nonatomic if servers.clustered else client.mget
        for batch in _batches(keys):
            absent.extend(k for k, value in zip(batch, read(batch), strict=True) if value != value_of(k))
        return True

    until("every shard can be read", read_back, timeout, tolerating=CLIENT_ERRORS)
    return absent
