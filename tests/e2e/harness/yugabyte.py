"""A YugabyteCluster, as its users see it, and the hooks of the stand-in."""

import json
import os
import socket
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

import pg8000.native
import urllib3

from harness.checker import Outcome
from harness.database import CALL_ERRORS, Database, RefusedError, under_load
from harness.kube import Object, sandbox_state
from harness.managed import index_of
from harness.namespace import Namespace, Pod
from harness.wait import until

REAL_HOME = os.environ.get("YUGABYTE_HOME")
OLD, NEW = "2025.1.2.0-b110", "2025.2.0.0-b131"  # the stand-in's versions

HTTP_PORTS = {"master": 7000, "tserver": 9000}
WRONG_PASSWORD = "28P01"


def version_of(metadata: Object) -> str:
    return f"{metadata['version_number']}-b{metadata['build_number']}"


def pod_of(address: str) -> str:
    return address.partition(".")[0]


class Yugabyte(Database):
    kind, data_pool, port = "YugabyteCluster", "tserver", 5433
    version = (
        version_of(json.loads(Path(REAL_HOME, "version_metadata.json").read_text())) if REAL_HOME else OLD
    )
    # A write may wait for an election among the masters, and then for one in its tablet.
    max_stall = 20

    def __init__(self, namespace: Namespace, name: str = "ledger") -> None:
        super().__init__(namespace, name)

    def members(self) -> list[Pod]:
        """Without the pods of Jobs."""
        return [pod for pod in super().members() if "shardwarden.io/node-index" in pod.labels]

    def founder(self) -> Pod:
        return min(self.pool("master"), key=index_of)

    # Every change runs as a Job, and a stopped tserver reads ALIVE for a minute.
    def wait_ready(self, timeout: float = 360) -> Self:
        return super().wait_ready(timeout)

    def wait_replaced(self, pods: list[Pod], timeout: float = 480) -> None:
        super().wait_replaced(pods, timeout)

    def credentials(self) -> dict[str, str]:
        return {"user": "yugabyte", "password": self.password or ""}

    def sql(self, statement: str, pod: Pod | None = None, **login: str) -> list[int]:
        """Through the Service unless a pod is given, on a new connection, and just once.

        A tserver that stops breaks its connections, so that is a refusal too, and counts as a stall.
        """
        host = pod.ip if pod else f"{self.name}.{self.namespace.name}.svc.cluster.local"
        options = {"database": "yugabyte", "ssl_context": False, **self.credentials(), **login}
        try:
            with socket.create_connection((host, self.port), timeout=2) as connected:
                connected.settimeout(60)
                with pg8000.native.Connection(sock=connected, **options) as connection:
                    return [row[0] for row in connection.run(statement) or []]
        except (OSError, pg8000.native.Error) as error:
            raise RefusedError(0, str(error)) from error

    def add_table(self, name: str = "entries", tablets: int = 3) -> Self:
        until("the Service answers", lambda: self.sql("SELECT 1"), tolerating=CALL_ERRORS)
        self.sql(f"CREATE TABLE {name} (n bigint PRIMARY KEY) SPLIT INTO {tablets} TABLETS")
        self.tables.append(name)
        self.write(name, 200)
        return self

    def insert(self, table: str, numbers: list[int]) -> None:
        self.sql(f"INSERT INTO {table} VALUES {', '.join(f'({number})' for number in numbers)}")

    def touch(self, table: str) -> None:
        self.sql(f"SELECT n FROM {table} WHERE n < 0")

    def stored(self, table: str) -> list[int]:
        return self.sql(f"SELECT n FROM {table}")

    def run(self, pod: Pod, program: str, *arguments: str) -> subprocess.CompletedProcess[str]:
        """Runs one of the image's programs in a member."""
        where = [
            "--namespace",
            self.namespace.name,
            pod.name,
            "--container",
            pod.labels["shardwarden.io/pool"],
        ]
        command = ["kubectl", "exec", *where, "--", f"/home/yugabyte/bin/{program}", *arguments]
        return subprocess.run(command, capture_output=True, text=True, timeout=120)

    def admin(self, *words: str) -> str:
        masters = self.pool("master")
        addresses = ",".join(
            f"{pod.name}.{self.name}-members.{self.namespace.name}.svc:7100" for pod in masters
        )
        done = self.run(masters[0], "yb-admin", "--master_addresses", addresses, *words)
        done.check_returncode()
        return done.stdout

    def ysql_admits(self, pod: Pod, user: str, password: str) -> bool:
        try:
            return self.sql("SELECT 1", pod, user=user, password=password) == [1]
        except RefusedError as error:
            if WRONG_PASSWORD not in str(error):
                raise
            return False

    def ycql_admits(self, pod: Pod, user: str, password: str) -> bool:
        query = "SELECT now() FROM system.local"
        return self.run(pod, "ycqlsh", "-u", user, "-p", password, "-e", query, pod.ip).returncode == 0

    def serving(self) -> list[Pod]:
        """The pods behind the client Service."""
        subsets = (self.namespace["endpoints"].find(self.name) or {}).get("subsets", [])
        addresses = {address["ip"] for subset in subsets for address in subset.get("addresses", [])}
        return [pod for pod in self.pods() if pod.ip in addresses]

    def page(self, path: str, pod: Pod | None = None) -> Any:
        """From any master unless a pod is given. HTML means no leader, so this tries again."""

        def fetch() -> list[Any]:
            server = pod or next(master for master in self.pool("master") if master.ready)
            url = f"http://{server.ip}:{HTTP_PORTS[server.labels['shardwarden.io/pool']]}{path}"
            return [urllib3.request("GET", url, timeout=10, retries=False).json()]

        return until(f"{path} is JSON", fetch, 30, tolerating=(ValueError, StopIteration, *CALL_ERRORS))[0]

    def masters(self) -> dict[str, str]:
        """The role of each master, by pod."""
        return {
            pod_of(master["registration"]["private_rpc_addresses"][0]["host"]): master.get("role", "")
            for master in self.page("/api/v1/masters")["masters"]
        }

    def tservers(self) -> dict[str, Object]:
        groups = self.page("/api/v1/tablet-servers").values()
        return {pod_of(address): server for group in groups for address, server in group.items()}

    def layout(self) -> dict[str, list[str]]:
        """The pod of each replica, by tablet."""
        tablets = [tablet for tablet in self.page("/dump-entities")["tablets"] if "replicas" in tablet]
        return {tablet["tablet_id"]: [pod_of(r["addr"]) for r in tablet["replicas"]] for tablet in tablets}

    def holders(self) -> set[str]:
        return {pod for pods in self.layout().values() for pod in pods}

    def blacklisted(self, which: str = "server_blacklist") -> set[str]:
        hosts = self.page("/api/v1/cluster-config").get(which, {}).get("hosts", [])
        return {pod_of(entry["host"]) for entry in hosts}

    def versions(self) -> set[str]:
        return {version_of(self.page("/api/v1/version", pod)) for pod in self.members()}

    def _hook_folders(self) -> list[Path]:
        volumes = [
            claim["spec"].get("volumeName") for claim in self.namespace["persistentvolumeclaims"].all()
        ]
        folders = [sandbox_state() / "volumes" / volume / "stand-in" for volume in volumes if volume]
        return [folder for folder in folders if folder.exists()]

    def breaches(self) -> list[str]:
        """What the stand-ins have recorded on their disks. A real server records nothing."""
        files = [folder / "breaches" for folder in self._hook_folders()]
        return sorted({line for file in files if file.exists() for line in file.read_text().splitlines()})

    @contextmanager
    def hook(self, name: str, text: str = "") -> Iterator[None]:
        files = [folder / name for folder in self._hook_folders()]
        for file in files:
            file.write_text(text)
        try:
            yield
        finally:
            for file in files:
                file.unlink(missing_ok=True)


@contextmanager
def promise_kept(yugabyte: Yugabyte) -> Iterator[Outcome]:
    """Also fails on a lost majority that was too brief for a client to notice."""
    with under_load(yugabyte) as outcome:
        yield outcome
    if breaches := yugabyte.breaches() + outcome.breaches(yugabyte.max_stall):
        raise AssertionError("; ".join(breaches + outcome.lost[:10]))
