"""The masters as a majority: Raft's elections, with the whole catalog in place of a log."""

import copy
import os
import random
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from yb_net import Object, RefusedError, spawn
from yb_server import VERSION, Members, Server, is_majority, log, new_id, voters

NOT_LEADER = "this master does not lead"


class Consensus(Server):
    def __init__(self) -> None:
        super().__init__("master", 7000)
        ballot: list[Any] = self.load("ballot") or [0, None]
        self.term, self.vote = ballot
        self.leader: str | None = None
        self.heard_at = self.elected_at = time.monotonic()  # a leader hears from its majority
        self.committed: Object = {}
        self.changing = threading.RLock()
        # As InitSysCatalogAsync in src/yb/master/catalog_manager.cc (no commit) decides.
        addresses = self.flags.get("master_addresses")
        if not self.catalog and addresses and self.flags.get("master_join_existing_universe") != "true":
            self.found(addresses.split(","))

    def found(self, addresses: list[str]) -> None:
        """Always alone. Upstream can also found with several masters, which the operator never asks."""
        if addresses != [self.address]:
            self.on_breach(f"a second universe was begun by {self.address}, which was told of other masters")
        if self.address not in addresses:
            os._exit(1)
        log("founding a universe")
        self.adopt(
            {
                "stamp": [0, 0],
                "universe": new_id(),
                "finalized": VERSION["version_number"],
                "masters": {self.uuid: {"address": self.address, "type": "VOTER"}},
                "servers": {},
                "tables": {},
                "tablets": {},
                "roles": {"ysql": {"yugabyte": "yugabyte"}, "ycql": {"cassandra": "cassandra"}},
                "config": {"version": 0, "factor": 0, "blocks": {}, "blacklist": [], "leader_blacklist": []},
            }
        )

    @property
    def masters(self) -> Members:
        """Empty in shell mode, which is before a master is added and after it is removed."""
        masters: Members = self.catalog.get("masters", {})
        return masters if self.uuid in masters else {}

    def groups(self) -> dict[str, Members]:
        return {"the group of masters": self.masters} if self.masters else {}

    def has_leader(self) -> bool:
        return self.leader is not None and time.monotonic() - self.heard_at < self.patience

    def leads(self) -> bool:
        return self.leader == self.uuid and self.has_leader() and bool(self.committed)

    def role(self) -> str:
        """As GetConsensusRole in src/yb/common/common_consensus_util.cc (no commit) names them."""
        if self.uuid not in voters(self.masters):
            return "LEARNER" if self.masters else "NON_PARTICIPANT"
        return "LEADER" if self.leads() else "FOLLOWER"

    def enter(self, term: int, vote: str | None = None) -> None:
        with self.lock:
            if term > self.term or (term == self.term and vote):
                self.term, self.vote, self.leader, self.committed = term, vote, None, {}
                self.save("ballot", [term, vote])

    def on_vote(self, term: int, candidate: str, stamp: list[int], trial: bool, invited: bool) -> Object:
        with self.lock:
            free = term > self.term or (term == self.term and self.vote in (None, candidate))
            granted = free and stamp >= self.catalog.get("stamp", []) and (invited or not self.has_leader())
            if granted and not trial:
                self.enter(term, candidate)
                self.heard_at = time.monotonic()
            return {"term": self.term, "agreed": granted}

    def on_append(self, term: int, leader: str, catalog: Object) -> Object:
        with self.lock:
            self.enter(term)
            if term == self.term and leader != self.uuid:
                self.leader, self.heard_at = leader, time.monotonic()
                self.adopt(catalog)
            return {"term": self.term, "agreed": term == self.term}

    def carries(self, verb: str, audience: Members, **arguments: object) -> bool:
        def won(answers: Object) -> bool:
            return is_majority([uuid for uuid in answers if answers[uuid]["agreed"]], self.masters)

        answers = self.ask_all(audience, verb, won, **arguments)
        self.enter(max((answer["term"] for answer in answers.values()), default=0))
        return won(answers)

    def campaign(self, invited: bool = False) -> None:
        """A trial comes first, so that a master that was away unseats nobody."""
        with self.changing, suppress(RefusedError):
            term = self.term + 1
            ballot = {
                "term": term,
                "candidate": self.uuid,
                "stamp": self.catalog["stamp"],
                "invited": invited,
            }
            if not all(self.carries("vote", self.masters, trial=trial, **ballot) for trial in (True, False)):
                return
            with self.lock:
                if self.term != term:
                    return
                self.leader = self.uuid
                self.heard_at = self.elected_at = time.monotonic()
            self.commit(dict(self.catalog), term)
            log(f"leading in term {term}")

    def on_succeed(self) -> None:
        spawn(self.campaign, True)

    def replicate(self, term: int, audience: Members) -> bool:
        catalog = self.catalog
        if not self.carries("append", audience, term=term, leader=self.uuid, catalog=catalog):
            return False
        self.heard_at, self.committed = time.monotonic(), catalog
        return True

    def commit(self, catalog: Object, term: int) -> None:
        audience = self.masters | catalog["masters"]  # a master also learns of its own removal
        with self.lock:
            if self.leader != self.uuid:
                raise RefusedError(NOT_LEADER)
            self.adopt(catalog | {"stamp": [term, catalog["stamp"][1] + 1]})
        while not self.replicate(term, audience):
            if self.leader != self.uuid or not self.has_leader():
                raise RefusedError("no majority of the masters took the change")
            time.sleep(0.1)

    @contextmanager
    def change(self) -> Iterator[Object]:
        """Yields a draft of the catalog, and commits it if the block changes it."""
        with self.changing:
            term, before = self.term, self.catalog
            if not self.leads():
                raise RefusedError(NOT_LEADER)
            draft = copy.deepcopy(before)
            yield draft
            if draft != before:
                self.commit(draft, term)

    def step_down(self, successor: str) -> None:
        with self.change():
            address = self.masters[successor]["address"]
            self.ask(successor, address, "append", term=self.term, leader=self.uuid, catalog=self.catalog)
            self.leader, self.committed = None, {}
        self.ask(successor, address, "succeed")

    def tick(self) -> None:
        with self.changing:
            term = self.term
            if self.leader == self.uuid and self.has_leader():
                self.replicate(term, self.masters)
                return
        silence = time.monotonic() - self.heard_at
        alone = len(voters(self.masters)) == 1
        if self.uuid in voters(self.masters) and (alone or silence > self.patience * random.uniform(1, 1.5)):
            self.campaign()
            if not self.has_leader():
                self.judge(self.groups())
