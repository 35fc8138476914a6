"""The invariant monitor: asks the servers themselves, and trusts nothing that the operator says."""

import threading
from collections import Counter
from dataclasses import dataclass

from harness.namespace import Pod
from harness.servers import CLIENT_ERRORS, Client, Servers

SWEEP_SECONDS = 0.2


@dataclass(frozen=True)
class Sweep:
    violations: frozenset[str] = frozenset()
    down: int = 0


class Monitor(threading.Thread):
    """Checks that each shard has a primary and stays within its budget, and that most sentinels are up.

    No primary may ever be down, which also rules out losing a majority of them. A sweep is not a
    snapshot, so only what two sweeps in a row agree on counts; a restart lasts about ten.
    """

    def __init__(self, servers: Servers, budget: int, shards: list[int]) -> None:
        super().__init__(daemon=True)
        self.violations: set[str] = set()
        self.most_down = 0
        self._servers, self._budget = servers, budget
        self._copies = {shard: len(servers.shard(shard)) for shard in shards}
        self._sentinels = len(servers.sentinels())
        self._connections: dict[tuple[str, str], Client] = {}
        self._synced: set[tuple[str, int]] = set()
        self._stopping = threading.Event()
        self._last = self._sweep()

    def stop(self) -> None:
        self._stopping.set()

    def run(self) -> None:
        try:
            while not self._stopping.wait(SWEEP_SECONDS):
                sweep = self._sweep()
                self.violations |= sweep.violations & self._last.violations
                self.most_down = max(self.most_down, min(sweep.down, self._last.down))
                self._last = sweep
        except Exception as error:
            self.violations.add(f"the monitor stopped: {error!r}")
            raise

    def _sweep(self) -> Sweep:
        roles = [(self._servers.shard_of(pod), self._role(pod)) for pod in self._servers.pods()]
        up = Counter(shard for shard, role in roles if role)
        violations = set()
        for shard, copies in self._copies.items():
            if (shard, "primary") not in roles:
                violations.add(f"shard {shard} had no primary")
            if up[shard] < copies - self._budget:
                violations.add(f"shard {shard} had {up[shard]} of {copies} copies up")
        voters = sum(map(self._answers, self._servers.sentinels()))
        if self._sentinels and voters <= self._sentinels // 2:
            violations.add(f"{voters} of {self._sentinels} sentinels were up")
        down = sum(max(0, copies - up[shard]) for shard, copies in self._copies.items())
        return Sweep(frozenset(violations), down)

    def _role(self, pod: Pod) -> str | None:
        """None for a member that is stopping, silent, or not yet in sync since it started."""
        if pod.terminating or not pod.ip:
            return None
        try:
            role = self._servers.role(self._connection(pod))
        except CLIENT_ERRORS:
            return None
        if role != "neither":
            self._synced.add((pod.uid, pod.restarts))
        # A handover drops the links for a moment, but not the data.
        return role if (pod.uid, pod.restarts) in self._synced else None

    def _answers(self, pod: Pod) -> bool:
        try:
            return bool(pod.ip and not pod.terminating and self._connection(pod).ping())
        except CLIENT_ERRORS:
            return False

    def _connection(self, pod: Pod) -> Client:
        key = (pod.uid, pod.ip)
        if key not in self._connections:
            self._connections[key] = self._servers.server(pod)
        return self._connections[key]
