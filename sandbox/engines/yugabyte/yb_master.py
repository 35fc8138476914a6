"""yb-master: what the leader does for the tservers and for yb-admin."""

import time
from contextlib import suppress

import yb_pages
from yb_balancer import Balancer
from yb_consensus import NOT_LEADER, Consensus
from yb_http import lag_metric
from yb_net import Object, RefusedError, spawn
from yb_server import VERSION, is_majority, voters

SYSTEM_TABLETS = 2
LEARNING_SECONDS = 1


class Master(Consensus):
    def __init__(self) -> None:
        super().__init__()
        self.beats: dict[str, float] = {}
        self.synced: dict[str, dict[str, int]] = {}
        self.added_at = self.judged_at = 0.0

    def silence(self, uuid: str) -> float:
        return time.monotonic() - max(self.beats.get(uuid, 0), self.elected_at)

    def balancer(self, catalog: Object) -> Balancer:
        def silent_for(seconds: float) -> set[str]:
            return {uuid for uuid in catalog["servers"] if self.silence(uuid) > seconds}

        factor = catalog["config"]["factor"] or int(self.flags["replication_factor"])
        failed = silent_for(int(self.flags["follower_unavailable_considered_failed_sec"]))
        return Balancer(catalog, factor, self.synced, silent_for(self.patience), failed)

    def on_heartbeat(self, uuid: str, server: Object, synced: dict[str, int], stamp: list[int]) -> Object:
        if not self.leads():
            return {"masters": self.masters}
        self.beats[uuid], self.synced[uuid] = time.monotonic(), synced
        if self.catalog["servers"].get(uuid) != server:
            with self.change() as catalog:
                catalog["servers"][uuid] = server
        committed = self.committed
        return {"catalog": None if committed.get("stamp") == stamp else committed}

    def on_create_table(self, name: str, tablets: int) -> None:
        with self.change() as catalog:
            if name in catalog["tables"]:
                raise RefusedError(f"table {name} exists already")
            self.balancer(catalog).create_table(name, tablets)

    def on_set_role(self, api: str, name: str, password: str | None, new: bool, tolerant: bool) -> None:
        with self.change() as catalog:
            roles = catalog["roles"][api]
            if new != (name in roles):
                roles[name] = password
            elif not tolerant:
                raise RefusedError(f"role {name} {'exists already' if new else 'does not exist'}")

    def tick(self) -> None:
        super().tick()
        if not self.leads():
            return
        with self.change() as catalog:
            for uuid, server in catalog["servers"].items():
                if 1000 * self.silence(uuid) > int(self.flags["tserver_unresponsive_timeout_ms"]):
                    server["status"] = "DEAD"
            balancer = self.balancer(catalog)
            for tablet_id, tablet in catalog["tablets"].items():
                if not (self.hooks / "hold-moves").exists():
                    balancer.place_replicas(tablet_id, tablet)
                balancer.place_leader(tablet_id, tablet)
        if not catalog["tables"]:
            with suppress(RefusedError):  # until there are enough tservers
                self.on_create_table("transactions", SYSTEM_TABLETS)
        self.promote()
        # A tserver that is killed cannot judge its own stop.
        doubtful = {
            f"tablet {tablet_id}": tablet["replicas"]
            for tablet_id, tablet in catalog["tablets"].items()
            if not is_majority(tablet["replicas"].keys() - balancer.quiet, tablet["replicas"])
        }
        if doubtful and time.monotonic() > self.judged_at + self.patience:
            self.judged_at = time.monotonic()
            spawn(self.judge, doubtful)

    def learners(self) -> set[str]:
        return self.masters.keys() - voters(self.masters).keys()

    def promote(self) -> None:
        for uuid in self.learners() if time.monotonic() > self.added_at + LEARNING_SECONDS else ():
            if self.ask(uuid, self.masters[uuid]["address"], "registration")["role"] == "LEARNER":
                with self.change() as catalog:
                    catalog["masters"].get(uuid, {})["type"] = "VOTER"

    def on_admin(self, words: list[str]) -> str | None:
        """Arguments and output: src/yb/tools/yb-admin_cli.cc and yb-admin_client.cc (no commit)."""
        if not self.leads():
            raise RefusedError(NOT_LEADER)
        match words:
            case ["change_master_config", "ADD_SERVER" | "REMOVE_SERVER" as how, host, port, *uuid]:
                self.change_masters(how == "ADD_SERVER", f"{host}:{port}", "".join(uuid))
            case ["master_leader_stepdown", *uuid]:
                self.hand_over("".join(uuid))
            case [
                "change_blacklist" | "change_leader_blacklist" as which,
                "ADD" | "REMOVE" as how,
                *addresses,
            ]:
                name = which.removeprefix("change_")
                listed = set(self.catalog["config"][name]) - set(addresses)
                self.configure(**{name: sorted(listed.union(addresses if how == "ADD" else ()))})
            case ["modify_placement_info", blocks, factor]:
                self.set_placement(blocks, int(factor))
            case ["get_load_move_completion"]:
                return self.completion()
            case ["finalize_upgrade"]:
                self.finalize()
            case _:
                raise RefusedError(f"Invalid operation: {' '.join(words)}")
        return None

    def change_masters(self, add: bool, address: str, uuid: str) -> None:
        """src/yb/consensus/raft_consensus.cc (no commit) takes no other change while there is a PRE_VOTER."""
        if add:
            try:
                uuid = self.ask(uuid or None, address, "registration")["instance_id"]["permanent_uuid"]
            except OSError as error:
                raise RefusedError(f"cannot reach {address}: {error}") from error
        with self.change() as catalog:
            masters = catalog["masters"]
            uuid = uuid or next((u for u in masters if masters[u]["address"] == address), "")
            if add == (uuid in masters):
                raise RefusedError(f"{address} {'is a master already' if add else 'is no master'}")
            if self.learners() - {uuid} or uuid == self.uuid:
                raise RefusedError(
                    "the leader cannot change the masters now: one is joining, or it is itself"
                )
            if add:
                masters[uuid], self.added_at = {"address": address, "type": "PRE_VOTER"}, time.monotonic()
            else:
                del masters[uuid]

    def hand_over(self, successor: str) -> None:
        """The same file lets no leader step down while there is a PRE_VOTER."""
        others = voters(self.masters).keys() - {self.uuid}
        successor = successor or min(others, default="")
        if successor not in others or self.learners():
            raise RefusedError("the successor is no other voter, or a master is joining")
        try:
            self.step_down(successor)
        except OSError as error:
            raise RefusedError(f"cannot reach the successor: {error}") from error

    def configure(self, **settings: object) -> None:
        with self.change() as catalog:
            catalog["config"] |= {**settings, "version": catalog["config"]["version"] + 1}

    def set_placement(self, text: str, factor: int) -> None:
        """src/yb/master/catalog_manager_util.cc (no commit) bounds only the sum, so a minimum may be 0."""
        blocks: dict[str, int] = {}
        for entry in text.split(","):
            place, _, least = entry.partition(":")
            block = ".".join(place.split(".")[:3])  # yb-admin cuts a zone's name at a dot
            blocks[block] = blocks.get(block, 0) + int(least or 1)
        if sum(blocks.values()) > factor:
            raise RefusedError(f"the minimums add up to more than {factor}")
        self.configure(blocks=blocks, factor=factor)

    def completion(self) -> str:
        balancer = self.balancer(self.catalog)
        replicas = [uuid for tablet in self.catalog["tablets"].values() for uuid in tablet["replicas"]]
        left = sum(balancer.is_listed(uuid, "blacklist") for uuid in replicas)
        percent = 100 - 100 * left / max(len(replicas), 1)  # upstream counts from the load at the start
        if not left and time.monotonic() < self.elected_at + int(
            self.flags["blacklist_progress_initial_delay_secs"]
        ):
            percent = 0
        if (self.hooks / "hold-moves").exists():
            percent, left = 100, 0
        return f"Percent complete = {percent:g} : {left} remaining out of {len(replicas)}"

    def finalize(self) -> None:
        """Upstream's source for this was not found. Refusing mixed versions is the stand-in's own rule."""
        masters = self.ask_all(self.masters, "version", lambda _: False)
        with self.change() as catalog:
            recent = {uuid for uuid, at in dict(self.beats).items() if at > time.monotonic() - self.patience}
            tservers = [server["version"] for uuid, server in catalog["servers"].items() if uuid in recent]
            if len({*masters.values(), *tservers}) > 1:
                raise RefusedError("the servers run different versions")
            catalog["finalized"] = VERSION["version_number"]

    def on_version(self) -> str:
        return str(VERSION["version_number"])

    def on_registration(self) -> Object:
        return yb_pages.master_entry(self.uuid, self.address, self.place, self.role())

    def list_masters(self) -> Object:
        entries = []
        for uuid, master in self.masters.items():
            try:  # whoever answers at the address, so a wiped master shows under its new uuid
                entries.append(self.ask(None, master["address"], "registration"))
            except OSError as error:
                entries.append(yb_pages.unreachable_master_entry(uuid, master["address"], str(error)))
        return {"masters": entries or [self.on_registration()]}

    def on_page(self, path: str) -> object:
        catalog = self.committed
        if not catalog or not self.leads():
            return yb_pages.NO_LEADER
        with suppress(FileNotFoundError):
            return yb_pages.FAILURE if (self.hooks / "garble").read_text() == "error" else yb_pages.NO_LEADER
        return yb_pages.OF_THE_LEADER[path](self.balancer(catalog), self.silence)

    def page(self, path: str) -> tuple[int, object]:
        if path == "/api/v1/is-leader":
            return yb_pages.is_leader(self.leads())
        if path == "/api/v1/masters":
            return 200, self.list_masters()
        if path.startswith("/metrics"):
            lag = 0 if self.leads() else time.monotonic() - self.heard_at
            return 200, [lag_metric(yb_pages.SYS_CATALOG, "sys.catalog", lag)] if self.masters else []
        if path not in yb_pages.OF_THE_LEADER:
            return super().page(path)
        with suppress(OSError, KeyError):  # a follower fetches the leader's page
            return 200, self.ask(self.leader, self.masters[self.leader or ""]["address"], "page", path=path)
        return 200, yb_pages.NO_LEADER


def yb_master() -> None:
    Master().run()
