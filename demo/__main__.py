"""The demo's three acts, with the operator's own status as their commentary."""

import sys
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

from harness.checker import under_load
from harness.cluster import Cluster
from harness.managed import MOVABLE
from harness.namespace import Namespace
from harness.nodes import drain

SHARDS = 5


@contextmanager
def act(title: str, cluster: Cluster, times: dict[str, float]) -> Iterator[None]:
    """Times the block, and prints the Ready condition's message whenever it changes."""
    print(f"\n{title}")
    began, done = time.monotonic(), threading.Event()

    def narrate() -> None:
        shown = None
        while not done.wait(0.25):
            message = cluster.condition("Ready").get("message")
            if message and message != shown and not cluster.holds("Ready"):
                print(f"  {time.monotonic() - began:5.1f} s  {message}")
                shown = message

    narrator = threading.Thread(target=narrate)
    narrator.start()
    try:
        yield
    finally:
        done.set()
        narrator.join()
    times[title] = time.monotonic() - began
    print(f"  {times[title]:5.1f} s  done")


def main() -> int:
    times: dict[str, float] = {}
    with Namespace("demo") as namespace:
        cluster = Cluster(namespace).submit(shards=SHARDS, replicas=1, storage=MOVABLE)
        with act(f"Create {SHARDS} shards, each a primary and a replica", cluster, times):
            cluster.wait_ready()
        print(f"\n{namespace.kubectl('get', 'valkeycluster')}", end="")

        with under_load(cluster) as outcome:
            with act(f"Roll all {len(cluster.pods())} pods under load", cluster, times):
                cluster.roll()
            node = cluster.primary().node
            guests = [pod for pod in cluster.pods() if pod.node == node]
            with act(f"Drain {node} and its {len(guests)} pods under load", cluster, times):
                drain({node})
                cluster.wait_replaced(guests)

    results = {title: f"{seconds:.1f} s" for title, seconds in times.items()} | {
        "Longest write stall": f"{outcome.longest_stall:.2f} s",
        "Writes acknowledged": f"{outcome.acknowledged:,}",
        "Writes lost": f"{len(outcome.lost):,}",
    }
    print()
    for label, result in results.items():
        print(f"{label:<48}{result:>10}")
    breaches = outcome.breaches(max_stall=float("inf"))
    for breach in breaches:
        print(f"FAILED: {breach}", file=sys.stderr)
    return 1 if breaches else 0


if __name__ == "__main__":
    sys.exit(main())
