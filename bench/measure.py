"""What the cases share. Each side runs alone, one after the other, under the same recording client."""

import statistics
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from harness import cli
from harness.checker import MAX_STALL_SECONDS, Outcome
from harness.namespace import Namespace
from harness.nodes import uncordon_all
from harness.wait import until

OURS, FLOOR = "Shardwarden", "floor"


@dataclass(frozen=True)
class Settings:
    runs: int
    slow_runs: int  # for the sides that take minutes
    shards: int
    clusters: int


@contextmanager
def alone(security: str = "restricted") -> Iterator[Namespace]:
    """A namespace that is gone before the next measurement begins."""
    with Namespace("bench", security) as namespace:
        yield namespace
    uncordon_all()
    until("the pods have stopped", lambda: not namespace["pods"].all(), 300)
    until("the claims are gone", lambda: not namespace["persistentvolumeclaims"].all(), 300)


def timed(work: Callable[[], object]) -> Outcome:
    began = time.monotonic()
    work()
    return Outcome(seconds=time.monotonic() - began)


def time_commands(*commands: tuple[str, ...]) -> None:
    for command in commands:
        began = time.monotonic()
        cli.run(*command).check_returncode()
        print(f"    {' '.join(command[:2]):<20} {time.monotonic() - began:.2f} s")


class Table:
    """The outcomes of each piece of work, by side."""

    def __init__(self, max_stall: float = MAX_STALL_SECONDS) -> None:
        self._max_stall = max_stall
        self._outcomes: dict[str, dict[str, list[Outcome]]] = {}

    def add(self, work: str, side: str, outcome: Outcome) -> None:
        self._outcomes.setdefault(work, {}).setdefault(side, []).append(outcome)
        print(f"    {work}, {side}: {outcome.seconds:.1f} s", flush=True)

    def report(self) -> list[str]:
        """Prints it, and returns our own breaches of the promise."""
        for work, sides in self._outcomes.items():
            print(f"  {work}")
            for side, outcomes in sides.items():
                ratio = "" if side == OURS else compared(median(sides[OURS]), median(outcomes), side)
                print(f"    {side:<25} {described(outcomes)}{ratio}")
        ours = (outcome for sides in self._outcomes.values() for outcome in sides[OURS])
        return [breach for outcome in ours for breach in outcome.breaches(self._max_stall)]


def median(outcomes: list[Outcome]) -> float:
    return statistics.median(outcome.seconds for outcome in outcomes)


def compared(ours: float, theirs: float, side: str) -> str:
    return (
        f"   ours takes {ours / theirs:.2f}x" if side == FLOOR else f"   ours is {theirs / ours:.1f}x as fast"
    )


def described(outcomes: list[Outcome]) -> str:
    seconds = [outcome.seconds for outcome in outcomes]
    text = f"{median(outcomes):6.1f} s ({min(seconds):.1f} to {max(seconds):.1f}, n={len(seconds)})"
    if not outcomes[0].stalls:
        return text
    stall = max(outcome.longest_stall for outcome in outcomes)
    lost, written = (sum(len(getattr(o, part)) for o in outcomes) for part in ("lost", "keys"))
    return f"{text}   longest stall {stall:5.2f} s   {lost} of {written:,} writes lost"
