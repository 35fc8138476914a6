"""A ClickHouseCluster, as its users see it."""

from contextlib import suppress
from typing import Any, Self

import urllib3

from harness.database import CALL_ERRORS, Database
from harness.namespace import Namespace, Pod
from harness.wait import until
from harness.zookeeper import Coordinated

COLUMNS = "(id UInt64, note Nullable(String))"


def quoted(name: str) -> str:
    return "`" + name.replace("\\", "\\\\").replace("`", "\\`") + "`"


def literal(text: str) -> str:
    return "'" + text.replace("\\", "\\\\").replace("'", "\\'") + "'"


class ClickHouse(Database, Coordinated):
    """Each of its tables is a Distributed one, over a replicated table of the same name and " local"."""

    kind, data_pool, version, port = "ClickHouseCluster", "clickhouse", "18.16.1", 8123
    # Version 18.16 looks for a new keeper session every ten seconds.
    max_stall = 15

    def __init__(self, namespace: Namespace, name: str = "events", database: str = "default") -> None:
        super().__init__(namespace, name)
        self.database = database

    def manifest(self, **spec: Any) -> dict[str, Any]:
        return super().manifest(
            **spec | {"keeper": {"type": "ZooKeeper", "replicas": 1, **spec.get("keeper", {})}}
        )

    def credentials(self) -> dict[str, str]:
        return urllib3.make_headers(basic_auth=f"default:{self.password}") if self.password else {}

    def sql(self, query: str, pod: Pod | None = None, settings: str = "") -> list[str]:
        return (
            self.call("POST", f"/?wait_end_of_query=1&{settings}", pod, body=query.encode())
            .data.decode()
            .splitlines()
        )

    def full_name(self, table: str) -> str:
        return f"{quoted(self.database)}.{quoted(table)}"

    def add_table(self, name: str, engine: str = "MergeTree") -> Self:
        until("the Service answers", lambda: self.sql("SELECT 1"), tolerating=CALL_ERRORS)
        local, path = f"{name} local", f"/clickhouse/{{shard}}/table{len(self.tables)}"
        for pod in self.pods():
            self.sql(f"CREATE DATABASE IF NOT EXISTS {quoted(self.database)}", pod)
            replicated = f"Replicated{engine}('{path}', '{{replica}}') PARTITION BY id % 3 ORDER BY id"
            self.sql(f"CREATE TABLE {self.full_name(local)} {COLUMNS} ENGINE = {replicated}", pod)
            distributed = f"Distributed('default', {literal(self.database)}, {literal(local)}, rand())"
            self.sql(f"CREATE TABLE {self.full_name(name)} {COLUMNS} ENGINE = {distributed}", pod)
        self.tables.append(name)
        until("the table takes rows", lambda: self.write(name, 200), tolerating=CALL_ERRORS)
        return self

    def insert(self, table: str, numbers: list[int]) -> None:
        self.sql(f"INSERT INTO {self.full_name(table)} (id) VALUES {', '.join(f'({n})' for n in numbers)}")

    def touch(self, table: str) -> None:
        self.sql(f"SELECT count() FROM {self.full_name(table)}")

    def stored(self, table: str) -> list[int]:
        """Read from each replica itself. Rows that are on their way get time to arrive."""
        wanted = set(self.acknowledged[table])
        found: list[int] = []

        def settled() -> bool:
            shards: dict[int, list[list[str]]] = {}
            for pod in self.pods():
                rows = self.sql(f"SELECT id FROM {self.full_name(f'{table} local')} ORDER BY id", pod)
                shards.setdefault(self.shard_of(pod), []).append(rows)
            found[:] = [int(row) for replicas in shards.values() for row in min(replicas, key=len)]
            return wanted <= set(found)

        with suppress(TimeoutError):
            until("every row has arrived", settled, timeout=40)
        return found

    def shard(self, shard: int) -> list[Pod]:
        return [pod for pod in self.pods() if self.shard_of(pod) == shard]
