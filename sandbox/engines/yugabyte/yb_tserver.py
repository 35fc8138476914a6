"""yb-tserver: replicas on disk, and reads and writes by majority.

A tablet is a set of numbers that only grows, so the union over a majority holds all that was acknowledged.
A change of members raises the tablet's epoch. Replicas answer for one epoch only and catch up with each,
and the balancer waits for a majority of them, so majorities overlap from one epoch to the next.
"""

import math
import time
from contextlib import suppress
from functools import partial
from typing import Any

import yb_queries
from yb_http import lag_metric
from yb_net import Object, RefusedError, listen, serve, spawn, split
from yb_server import VERSION, Members, Server, is_majority, voters

# Long enough for a survey to meet each state.
LOADING_SECONDS = 2
CATCHING_UP_SECONDS = 1

RETRY_SECONDS = 10


class Tserver(Server):
    def __init__(self) -> None:
        super().__init__("tserver", 9000)
        self.master_addresses = self.flags["tserver_master_addrs"].split(",")
        self.rows = {
            path.stem: set(map(int, path.read_text().split())) for path in self.folder.glob("*.rows")
        }
        self.synced: dict[str, int] = {}
        self.due: dict[str, float] = {}  # when a replica may first catch up
        self.tombstones: set[str] = set()
        self.registered = False
        self.loaded_at = math.inf if self.rows else 0
        self.last_leader: dict[str, float] = {}

    def held(self) -> dict[str, Object]:
        return {key: t for key, t in self.catalog.get("tablets", {}).items() if self.uuid in t["replicas"]}

    def groups(self) -> dict[str, Members]:
        if self.stopping:
            self.heartbeat(tries=1)  # it may have just been relieved of a tablet
        return {f"tablet {tablet_id}": tablet["replicas"] for tablet_id, tablet in self.held().items()}

    def on_serves(self) -> bool:
        return not self.stopping and time.monotonic() > self.loaded_at

    def heartbeat(self, tries: int | None = None) -> bool:
        """Tries the last known leader first. Like upstream, it keeps no list of masters over a restart."""
        server = {"address": self.address, "place": self.place, "version": VERSION["version_number"]}
        report = {"uuid": self.uuid, "server": server | {"status": "ALIVE"}, "synced": dict(self.synced)}
        for address in self.master_addresses[:tries]:
            with suppress(OSError, RefusedError):
                reply = self.ask(None, address, "heartbeat", stamp=self.catalog.get("stamp"), **report)
                if reply.get("catalog"):
                    self.adopt(reply["catalog"])
                leads = "catalog" in reply
                listed = [
                    m["address"] for m in (self.catalog if leads else reply).get("masters", {}).values()
                ]
                known = [address, *listed] if leads else [*self.master_addresses, *listed]
                self.master_addresses = list(dict.fromkeys(known))
                if leads:
                    return True
        return False

    def tell_leader(self, verb: str, **arguments: object) -> None:
        deadline = time.monotonic() + RETRY_SECONDS
        while not self.heartbeat() and time.monotonic() < deadline:
            time.sleep(0.2)
        try:
            self.ask(None, self.master_addresses[0], verb, **arguments)
        except OSError as error:
            raise RefusedError(f"no master answers: {error}") from error
        self.heartbeat()

    def store(self, tablet_id: str, numbers: list[int]) -> None:
        with self.lock, (self.folder / f"{tablet_id}.rows").open("a") as file:
            rows = self.rows.setdefault(tablet_id, set())
            file.write("".join(f"{number}\n" for number in numbers if number not in rows))
            rows.update(numbers)

    def on_rows(self, tablet_id: str, epoch: int, add: list[int], below: float) -> list[int]:
        if epoch > self.catalog.get("tablets", {}).get(tablet_id, {}).get("epoch", 0):
            self.heartbeat(tries=1)
        with self.lock:
            if not self.on_serves() or self.held().get(tablet_id, {}).get("epoch") != epoch:
                raise RefusedError("this replica does not serve that epoch")
            if add:
                self.store(tablet_id, add)
                return []
            return [number for number in self.rows.get(tablet_id, ()) if number < below]

    def by_majority(self, tablet_id: str, tablet: Object, add: list[int], below: float) -> list[int] | None:
        def enough(answers: Object) -> bool:
            return is_majority(answers, tablet["replicas"]) and (not add or tablet["leader"] in answers)

        given = {"tablet_id": tablet_id, "epoch": tablet["epoch"], "add": add, "below": below}
        answers = self.ask_all(tablet["replicas"], "rows", enough, **given)
        return list(set().union(*answers.values())) if enough(answers) else None

    def access(self, table: str, add: list[int], below: float = math.inf) -> list[int]:
        """Writes `add` to the table, or without any reads it."""
        if table not in self.catalog["tables"]:
            raise RefusedError(f"table {table} does not exist")
        tablet_ids, found = self.catalog["tables"][table]["tablets"], []
        deadline = time.monotonic() + RETRY_SECONDS
        for position, tablet_id in enumerate(tablet_ids):
            share = [number for number in add if number % len(tablet_ids) == position]
            if add and not share:
                continue
            while (
                rows := self.by_majority(tablet_id, self.catalog["tablets"][tablet_id], share, below)
            ) is None:
                if time.monotonic() > deadline:
                    raise RefusedError(f"tablet {tablet_id} has no leader with a majority")
                time.sleep(0.2)
            found += rows
        return found

    def catch_up(self) -> None:
        now, held = time.monotonic(), self.held()
        with self.lock:
            for tablet_id in (self.rows.keys() | self.due.keys()) - self.held().keys():
                (self.folder / f"{tablet_id}.rows").unlink(missing_ok=True)
                for by_tablet in (self.rows, self.synced, self.due, self.last_leader):
                    by_tablet.pop(tablet_id, None)
                self.tombstones.add(tablet_id)
        for tablet_id, tablet in held.items():
            due = self.due.setdefault(tablet_id, max(now, self.loaded_at) + CATCHING_UP_SECONDS)
            behind = now > due and self.synced.get(tablet_id) != tablet["epoch"]
            if behind and (rows := self.by_majority(tablet_id, tablet, [], math.inf)) is not None:
                self.store(tablet_id, rows)
                self.synced[tablet_id] = tablet["epoch"]
            if tablet["leader"] and tablet_id in self.synced:
                self.last_leader[tablet_id] = time.monotonic()

    def keep_up(self) -> None:
        while True:
            self.catch_up()
            time.sleep(self.beat)

    def tick(self) -> None:
        if self.heartbeat() and not self.registered:
            self.registered = True
            self.loaded_at = time.monotonic() + LOADING_SECONDS if self.rows else 0
            spawn(self.keep_up)
            # So it is Ready while it still loads its tablets.
            listen(self.flags["pgsql_proxy_bind_address"], partial(yb_queries.talk_postgres, self))
            serve(self.flags["cql_proxy_bind_address"], partial(yb_queries.answer_cql, self))

    def admits(self, api: str, user: str | None, password: str | None) -> bool:
        if not self.requires_login(api):
            return True
        self.heartbeat(tries=1)  # a changed password counts at once
        return password is not None and self.catalog["roles"][api].get(user) == password

    def requires_login(self, api: str) -> bool:
        return (
            self.flags.get("ysql_enable_auth" if api == "ysql" else "use_cassandra_authentication") == "true"
        )

    def state(self, tablet_id: str, tablet: Object) -> str:
        """The words of HumanReadableState in src/yb/tablet/tablet_peer.cc (no commit)."""
        if time.monotonic() < self.loaded_at:
            return "BOOTSTRAPPING"
        copying = self.uuid not in voters(tablet["replicas"]) and tablet_id not in self.synced
        return "TABLET_DATA_COPYING" if copying else "RUNNING"

    def lag(self, tablet_id: str, tablet: Object) -> float:
        """Counts from the replica's start, not its stop, as in src/yb/util/metrics.cc (no commit)."""
        if tablet["leader"] and tablet_id in self.synced:
            return 0 if tablet["leader"] == self.uuid else time.time() % self.beat
        now = time.monotonic()
        return now - self.last_leader.get(tablet_id, self.due.get(tablet_id, now) - CATCHING_UP_SECONDS)

    def describe(self, tablet_id: str, tablet: Object) -> Object:
        """HandleTabletsJSON in src/yb/tserver/tserver-path-handlers.cc (no commit), without the sizes."""
        roles = dict.fromkeys(voters(tablet["replicas"]), "FOLLOWER") | {tablet["leader"]: "LEADER"}
        peers = [{roles.get(u, "LEARNER"): split(r["address"])[0]} for u, r in tablet["replicas"].items()]
        return {"table_name": tablet["table"], "state": self.state(tablet_id, tablet), "raft_config": peers}

    def page(self, path: str) -> tuple[int, Any]:
        held = self.held()
        if path == "/api/v1/tablets":
            gone = {
                key: {"state": "TABLET_DATA_TOMBSTONED", "raft_config": []} for key in set(self.tombstones)
            }
            return 200, gone | {key: self.describe(key, tablet) for key, tablet in held.items()}
        if path.startswith("/metrics"):
            running = {key: t for key, t in held.items() if self.state(key, t) == "RUNNING"}
            return 200, [lag_metric(key, t["table"], self.lag(key, t)) for key, t in running.items()]
        return super().page(path)


def yb_tserver() -> None:
    Tserver().run()
