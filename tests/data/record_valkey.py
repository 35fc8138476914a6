"""record_valkey.py BIN: record what the Valkey in BIN answers to a survey, into valkey/.

The servers run on loopback with the settings of src/engines/valkey/scripts. Sentinels need the
members' names in /etc/hosts, so this moves into namespaces of its own, which takes root.
"""

import hashlib
import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import valkey

HERE = Path(__file__).resolve().parent
DEFAULTS = HERE.parents[1] / "src/engines/valkey/scripts/defaults.conf"
PASSWORD = "internal"
ABOUT_THE_MACHINE = ("os:", "executable:", "config_file:")

QUESTIONS = [
    "INFO replication persistence keyspace",
    "INFO server",
    "ACL LIST",
    "CONFIG GET proc-title-template cluster-node-timeout min-replicas-to-write"
    " replica-priority replica-announce-ip",
]
OWN_QUESTIONS = {
    "cluster": ["CLUSTER NODES", "CLUSTER INFO", "CLUSTER GETSLOTMIGRATIONS"],
    "replica": [],
    "sentinel": [
        "SENTINEL CONFIG GET announce-ip",
        "SENTINEL DEBUG",
        *(f"SENTINEL {what} cache" for what in ("PRIMARY", "REPLICAS", "SENTINELS")),
    ],
}

COMMON = """
bind {ip}
bind-source-addr {ip}
port {port}
protected-mode no
user default on #{client_hash} ~* &* +@all
user shardwarden on >{password} ~* &* +@all
"""
SERVER = """
include {defaults}
proc-title-template "{{title}} {empty_digest} "
save ""
appendonly yes
primaryuser replication
primaryauth {password}
"""
OWN_SETTINGS = {
    "cluster": SERVER
    + """
user replication {replication} >{password} ~* &* +@all
cluster-enabled yes
cluster-announce-ip {ip}
cluster-announce-hostname {host}
cluster-preferred-endpoint-type hostname
cluster-allow-replica-migration no
cluster-node-timeout 4000
""",
    "replica": SERVER
    + """
user replication on >{password} ~* &* +@all
replicaof 127.0.0.1 1
replica-priority 0
replica-announce-ip {host}
""",
    "sentinel": """
sentinel resolve-hostnames yes
sentinel announce-hostnames yes
sentinel announce-ip {host}
sentinel sentinel-user shardwarden
sentinel sentinel-pass {password}
""",
}


def until(holds: Callable[[], object]) -> None:
    deadline = time.monotonic() + 20
    while time.monotonic() < deadline:
        with suppress(valkey.ValkeyError):
            if holds():
                return
        time.sleep(0.05)
    raise TimeoutError


class Member:
    def __init__(self, kind: str, index: int, root: Path) -> None:
        self.kind = kind
        self.name = f"cache-{'sentinel' if kind == 'sentinel' else 'valkey'}-n{index}"
        self.host = f"{self.name}.cache-members.db.svc"
        self.ip = f"127.0.{2 if kind == 'sentinel' else 1}.{10 + index}"
        self.port = 26379 if kind == "sentinel" else 6379
        self.volume = root / self.name

    def start(self) -> None:
        self.volume.mkdir(exist_ok=True)
        settings = (COMMON + OWN_SETTINGS[self.kind]).format(
            **vars(self),
            defaults=DEFAULTS,
            password=PASSWORD,
            client_hash=hashlib.sha256(b"secret").hexdigest(),
            empty_digest=hashlib.sha256().hexdigest()[:12],
            replication="on" if (self.volume / "nodes.conf").exists() else "off",
        )
        (self.volume / "valkey.conf").write_text(settings)
        command = [Path(sys.argv[1]).resolve() / "valkey-server", "valkey.conf"]
        mode = ["--sentinel"] if self.kind == "sentinel" else []
        self.process = subprocess.Popen([*command, *mode], cwd=self.volume, stdout=subprocess.DEVNULL)
        until(lambda: self.ask("PING"))

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()

    def ask(self, command: str) -> Any:
        login: dict[str, Any] = {"username": "shardwarden", "password": PASSWORD}
        link = valkey.Connection(self.ip, self.port, decode_responses=True, **login)
        try:
            link.send_command(*command.split())
            return link.read_response()
        finally:
            link.disconnect()

    def says(self, text: str, command: str = "INFO replication") -> None:
        until(lambda: text in str(self.ask(command)))

    def fill(self) -> None:
        for key in range(200):
            with suppress(valkey.ResponseError):  # Another shard's key.
                self.ask(f"SET key-{key} value")

    def transcript(self) -> Iterator[str]:
        yield f"@ {self.name} {self.ip}"
        if self.process.poll() is not None:
            return
        for question in QUESTIONS + OWN_QUESTIONS[self.kind]:
            yield f"> {question}"
            try:
                reply = self.ask(question)
            except valkey.ResponseError as error:
                reply = f"-ERR {error}"
            lines = reply.splitlines() if isinstance(reply, str) else [json.dumps(reply)]
            yield from (line for line in lines if line and not line.startswith(ABOUT_THE_MACHINE))


@contextmanager
def running(kind: str, count: int) -> Iterator[list[Member]]:
    with tempfile.TemporaryDirectory() as root, ExitStack() as stack:
        members = [Member(kind, index, Path(root)) for index in range(count)]
        for member in members:
            with Path("/etc/hosts").open("a") as hosts:
                hosts.write(f"{member.ip} {member.host}\n")
            stack.callback(member.kill)
            member.start()
        yield members


def record(scene: str, members: list[Member]) -> None:
    lines = [line for member in members for line in member.transcript()]
    (HERE / "valkey" / f"{scene}.txt").write_text("\n".join(lines) + "\n")


def found(primaries: list[Member], members: list[Member]) -> None:
    for shard, primary in enumerate(primaries):
        first, end = (16384 * edge // len(primaries) for edge in (shard, shard + 1))
        primary.ask(f"CLUSTER ADDSLOTSRANGE {first} {end - 1}")
        primary.ask(f"CLUSTER SET-CONFIG-EPOCH {shard + 1}")
    for index, member in enumerate(members):
        member.ask("ACL SETUSER replication on")
        for other in members[:index]:
            member.ask(f"CLUSTER MEET {other.ip} 6379")
    for primary in primaries:
        primary.says("cluster_state:ok", "CLUSTER INFO")
        primary.fill()


def follow(replica: Member, primary: Member) -> None:
    until(lambda: replica.ask(f"CLUSTER REPLICATE {primary.ask('CLUSTER MYID')}"))


def one_shard() -> None:
    with running("cluster", 2) as members:
        primary, replica = members
        record("cluster-new", members)
        found([primary], members)
        primary.ask("CONFIG SET rdb-key-save-delay 5000")
        follow(replica, primary)
        replica.says("master_sync_in_progress:1")
        record("cluster-replica-syncing", members)
        replica.says("master_link_status:up")
        primary.fill()
        time.sleep(1)
        record("cluster-one-shard", members)
        primary.kill()
        replica.says("master_link_status:down")
        record("cluster-primary-just-gone", members)
        time.sleep(23)
        record("cluster-primary-long-gone", members)
        shutil.rmtree(primary.volume)
        primary.start()
        time.sleep(1.5)
        record("cluster-primary-blank", members)


def two_shards() -> None:
    with running("cluster", 2) as members:
        found(members, members)
        source, target = members
        source.ask("CONFIG SET rdb-key-save-delay 100000")
        source.ask(f"CLUSTER MIGRATESLOTS SLOTSRANGE 0 4000 NODE {target.ask('CLUSTER MYID')}")
        source.says("snapshotting", "CLUSTER GETSLOTMIGRATIONS")
        record("cluster-moving-slots", members)
        source.ask("CLUSTER CANCELSLOTMIGRATIONS")


def three_shards() -> None:
    with running("cluster", 6) as members:
        primaries, replicas = members[::2], members[1::2]
        found(primaries, members)
        for primary, replica in zip(primaries, replicas, strict=True):
            follow(replica, primary)
            replica.says("master_link_status:up")
        time.sleep(5)
        record("cluster-three-shards", members)
        for replica in replicas:
            replica.kill()
        for replica in replicas:
            replica.ip = replica.ip.replace("127.0.1.", "127.0.3.")
            replica.start()
        for replica in replicas:
            replica.says("master_link_status:up")
        time.sleep(0.5)
        record("cluster-stale-addresses", members)


def with_sentinels() -> None:
    with running("replica", 2) as servers, running("sentinel", 3) as sentinels:
        first, second = servers
        record("sentinel-new", servers + sentinels)
        first.ask("REPLICAOF NO ONE")
        first.fill()
        second.ask(f"REPLICAOF {first.host} 6379")
        second.says("master_link_status:up")
        for server in servers:
            server.ask("CONFIG SET replica-priority 100")
        for sentinel in sentinels:
            sentinel.ask("SENTINEL DEBUG info-period 1000")
            sentinel.ask(f"SENTINEL MONITOR cache {first.host} 6379 2")
            sentinel.ask(
                f"SENTINEL SET cache auth-user shardwarden auth-pass {PASSWORD}"
                " down-after-milliseconds 5000 failover-timeout 10000 parallel-syncs 16"
            )
        time.sleep(5)
        record("sentinel-healthy", servers + sentinels)
        sentinels[0].ask("SENTINEL FAILOVER cache COORDINATED")
        for sentinel in sentinels:
            sentinel.says(second.host, "SENTINEL PRIMARY cache")
        time.sleep(4)
        record("sentinel-failed-over", servers + sentinels)
        second.kill()
        shutil.rmtree(second.volume)
        second.start()
        record("sentinel-primary-blank", servers + sentinels)


if __name__ == "__main__":
    if sys.argv[2:] != ["--inside"]:
        os.execvp("unshare", ["unshare", "--net", "--mount", sys.executable, *sys.argv, "--inside"])
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    with tempfile.NamedTemporaryFile() as own_hosts:
        subprocess.run(["mount", "--bind", own_hosts.name, "/etc/hosts"], check=True)
        for scenes in (one_shard, two_shards, three_shards, with_sentinels):
            scenes()
