"""What the cases share. Each side runs alone, one after the other, under the same recording client."""

from collections.abc import Iterator
from contextlib import contextmanager

from harness.checker import MAX_STALL_SECONDS, Outcome
from harness.namespace import Namespace
from harness.wait import until


@contextmanager
def alone() -> Iterator[Namespace]:
    """A namespace whose pods have all ended before the next measurement begins."""
    with Namespace("bench") as namespace:
        yield namespace
    until("the pods have stopped", lambda: not namespace["pods"].all())


def report(side: str, outcome: Outcome) -> None:
    print(
        f"  {side:<14} {outcome.seconds:6.1f} s   longest stall {outcome.longest_stall:5.2f} s   "
        f"{len(outcome.lost)} of {outcome.acknowledged:,} writes lost"
    )


def compare(ours: Outcome, theirs: Outcome, max_stall: float = MAX_STALL_SECONDS) -> list[str]:
    print(f"  Shardwarden is {theirs.seconds / ours.seconds:.1f}x as fast")
    return ours.breaches(max_stall)
