"""Where replicas and leaders go: a draft of the catalog and the tservers' reports in, a changed draft out.

The rules follow upstream's documented behaviour, and were not checked against its cluster_balance.cc.
"""

from collections import Counter
from dataclasses import dataclass

from yb_net import Object, RefusedError
from yb_server import is_majority, new_id, voters


@dataclass
class Balancer:
    catalog: Object
    factor: int
    synced: dict[str, dict[str, int]]  # by server and tablet, the epoch that a replica has caught up with
    quiet: set[str]  # servers that missed a few heartbeats, and may well read ALIVE
    failed: set[str]  # servers that were silent for so long that Raft gives up on them

    def is_listed(self, uuid: str, blacklist: str) -> bool:
        """Only the exact host and port match."""
        return self.catalog["servers"][uuid]["address"] in self.catalog["config"][blacklist]

    def block(self, uuid: str) -> str | None:
        place = self.catalog["servers"][uuid]["place"]
        blocks = self.catalog["config"]["blocks"]
        return next((block for block in blocks if block.split(".") == place[: block.count(".") + 1]), None)

    def is_wanted(self, uuid: str) -> bool:
        fits = self.block(uuid) is not None or not self.catalog["config"]["blocks"]
        return fits and not self.is_listed(uuid, "blacklist")

    def surplus(self, tablet: Object) -> dict[str | None, int]:
        """By block, the wanted replicas above its minimum."""
        held = Counter(self.block(uuid) for uuid in tablet["replicas"] if self.is_wanted(uuid))
        return {block: held[block] - least for block, least in self.catalog["config"]["blocks"].items()}

    def load(self, uuid: str) -> int:
        return sum(uuid in t["replicas"] and uuid != t["source"] for t in self.catalog["tablets"].values())

    def targets(self, tablet: Object) -> list[str]:
        """The emptiest first. A stopped server is among them for as long as it reads ALIVE."""
        alive = [uuid for uuid, server in self.catalog["servers"].items() if server["status"] == "ALIVE"]
        return sorted((u for u in alive if self.is_wanted(u) and u not in tablet["replicas"]), key=self.load)

    def needed(self, tablet: Object) -> list[str]:
        """The targets for a missing replica. A block below its minimum admits no other."""
        short = [block for block, surplus in self.surplus(tablet).items() if surplus < 0]
        if short:
            return [uuid for uuid in self.targets(tablet) if self.block(uuid) in short]
        return self.targets(tablet) if len(tablet["replicas"]) < self.factor else []

    def is_spare(self, tablet: Object, uuid: str) -> bool:
        return self.surplus(tablet).get(self.block(uuid), 1) > 0

    def put(self, tablet: Object, uuid: str, kind: str) -> None:
        tablet["replicas"][uuid] = {"address": self.catalog["servers"][uuid]["address"], "type": kind}
        tablet["epoch"] += 1

    def drop(self, tablet: Object, uuid: str) -> None:
        del tablet["replicas"][uuid]
        tablet["epoch"] += 1
        tablet["source"] = None

    def create_table(self, name: str, tablets: int) -> None:
        self.catalog["tables"][name] = table = {"id": new_id(), "tablets": [new_id() for _ in range(tablets)]}
        for tablet_id in table["tablets"]:
            tablet: Object = {"table": name, "epoch": 0, "replicas": {}, "leader": None, "source": None}
            self.catalog["tablets"][tablet_id] = tablet
            while len(tablet["replicas"]) < self.factor and (
                found := self.needed(tablet) or self.targets(tablet)
            ):
                self.put(tablet, found[0], "VOTER")
            if len(tablet["replicas"]) < self.factor:
                raise RefusedError(f"too few tservers for a replication factor of {self.factor}")
            tablet["leader"] = min(tablet["replicas"], key=self.led)

    def move(self, tablet: Object) -> tuple[str, str] | None:
        """A source and a target: off an unwanted server, or else towards an even load."""
        targets = self.targets(tablet)
        for source in sorted(tablet["replicas"], key=lambda uuid: (self.is_wanted(uuid), -self.load(uuid))):
            near = [uuid for uuid in targets if self.block(uuid) == self.block(source)]
            if not self.is_wanted(source) and targets:
                return source, (near or targets)[0]
            allowed = targets if self.is_spare(tablet, source) else near
            if (
                allowed
                and self.load(source) > self.load(allowed[0]) + 1
                and not self.quiet & {*tablet["replicas"]}
            ):
                return source, allowed[0]
        return None

    def place_replicas(self, tablet_id: str, tablet: Object) -> None:
        """One change at most, and only once a majority has caught up with the last one."""
        replicas = tablet["replicas"]
        current = {
            u for u in replicas if self.synced.get(u, {}).get(tablet_id) == tablet["epoch"]
        } - self.quiet
        if not is_majority(current, replicas):
            return
        if learner := next(iter(replicas.keys() - voters(replicas).keys()), None):
            if learner in self.failed or not self.is_wanted(learner):
                self.drop(tablet, learner)
            elif learner in current:
                self.put(tablet, learner, "VOTER")
        elif (failed := self.failed & replicas.keys()) and len(replicas) > 2:
            self.drop(tablet, min(failed))
        elif len(replicas) > self.factor:
            victim = min(
                replicas,
                key=lambda u: (
                    self.is_wanted(u),
                    not self.is_spare(tablet, u),
                    u != tablet["source"],
                    -self.load(u),
                ),
            )
            self.drop(tablet, victim)
        elif needed := self.needed(tablet):
            self.put(tablet, needed[0], "PRE_VOTER")
        elif move := self.move(tablet):
            tablet["source"] = move[0]
            self.put(tablet, move[1], "PRE_VOTER")

    def led(self, uuid: str) -> int:
        return sum(tablet["leader"] == uuid for tablet in self.catalog["tablets"].values())

    def place_leader(self, tablet_id: str, tablet: Object) -> None:
        def cost(uuid: str) -> tuple[bool, float]:
            shunned = self.is_listed(uuid, "leader_blacklist") or self.is_listed(uuid, "blacklist")
            return shunned, self.led(uuid) - 1.5 * (uuid == tablet["leader"])  # a tie moves nothing

        present = voters(tablet["replicas"]).keys() - self.quiet
        able = [u for u in sorted(present) if u == tablet["leader"] or tablet_id in self.synced.get(u, {})]
        tablet["leader"] = min(able, key=cost) if able and is_majority(present, tablet["replicas"]) else None
