"""The promise as a check: no acknowledged write lost, no shard or quorum down, no long stall."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from harness.data import missing
from harness.monitor import Monitor
from harness.recorder import Recorder
from harness.servers import Servers
from harness.wait import until

WRITES_PER_SECOND = 200

# A handover that hangs pauses writes for 5 s. One that works stays well below, even on a busy machine.
MAX_STALL_SECONDS = 4.5


@dataclass
class Outcome:
    """Filled in when the load ends."""

    seconds: float = 0
    keys: list[str] = field(default_factory=list)
    lost: list[str] = field(default_factory=list)
    stalls: dict[int, float] = field(default_factory=dict)
    violations: list[str] = field(default_factory=list)
    most_down: int = 0

    @property
    def acknowledged(self) -> int:
        return len(self.keys)

    @property
    def longest_stall(self) -> float:
        return max(self.stalls.values())

    def breaches(self, max_stall: float = MAX_STALL_SECONDS) -> list[str]:
        loss = [f"{len(self.lost)} of {self.acknowledged} acknowledged writes were lost"] if self.lost else []
        stalls = [f"shard {shard} stalled for {s:.1f} s" for shard, s in self.stalls.items() if s > max_stall]
        return loss + self.violations + stalls


@contextmanager
def under_load(servers: Servers, budget: int = 1, shards: list[int] | None = None) -> Iterator[Outcome]:
    """Writes to every shard while the block runs, then reads everything back.

    `budget` is how many copies of a shard may be down. `shards` narrows the monitor, not the writes,
    to the shards that outlive the block.
    """
    slots = servers.slots()
    recorders = {shard: Recorder(servers, slots[shard], WRITES_PER_SECOND / len(slots)) for shard in slots}
    monitor = Monitor(servers, budget, shards or list(slots))
    threads: list[Recorder | Monitor] = [*recorders.values(), monitor]
    outcome = Outcome()
    for thread in threads:
        thread.start()
    try:
        until("every shard takes writes", lambda: all(r.acknowledged for r in recorders.values()))
        began = time.monotonic()
        yield outcome
        outcome.seconds = time.monotonic() - began
    finally:
        for thread in threads:
            thread.stop()
        for thread in threads:
            thread.join()
    outcome.keys = [key for recorder in recorders.values() for key in recorder.acknowledged]
    outcome.lost = missing(servers, outcome.keys)
    outcome.stalls = {shard: recorder.longest_stall for shard, recorder in recorders.items()}
    outcome.violations = sorted(monitor.violations)
    outcome.most_down = monitor.most_down


@contextmanager
def promise_kept(
    servers: Servers, budget: int = 1, shards: list[int] | None = None, max_stall: float = MAX_STALL_SECONDS
) -> Iterator[Outcome]:
    """`under_load`, failing on any breach."""
    with under_load(servers, budget, shards) as outcome:
        yield outcome
    if breaches := outcome.breaches(max_stall):
        raise AssertionError("; ".join(breaches))
