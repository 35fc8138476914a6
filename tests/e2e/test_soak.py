"""Random maintenance and faults, for a long time. SOAK_SEED repeats the choices, though not their timing."""

import os
import random
import time
from contextlib import ExitStack

import pytest

from harness import shardwarden
from harness.checker import under_load
from harness.cluster import SENTINEL, Cluster
from harness.data import fill, missing
from harness.managed import MOVABLE
from harness.nodes import NODES, Drains, power_cut, restart_api_server, uncordon_all
from harness.wait import until

pytestmark = [pytest.mark.long, pytest.mark.exclusive]

MINUTES = float(os.environ.get("SOAK_MINUTES", "20"))
SEED = int(os.environ.get("SOAK_SEED", "1"))
FEWEST_SHARDS = 3


def edit(dice, valkey):
    edits = [
        valkey.start_roll,
        lambda: valkey.edit(replicas=dice.randint(1, 2)),
        lambda: valkey.edit(config={"maxmemory-samples": dice.randint(3, 9)}),
        lambda: valkey.edit(resources={"requests": {"cpu": f"{dice.randint(10, 30)}m"}}),
        lambda: valkey.annotate("replace", dice.choice(valkey.pods()).name),
    ]
    if valkey.clustered:
        edits.append(lambda: valkey.edit(shards=dice.randint(FEWEST_SHARDS, 4)))
    dice.choice(edits)()


def kill_operator(dice):
    shardwarden.PODS.delete(dice.choice(shardwarden.pods()).name, gracePeriodSeconds=1)


def maintain(dice, valkeys, keys, trouble):
    """Edits and a drain overlap, and `trouble` strikes in their midst. None of it may cost a write."""
    with ExitStack() as stack:
        outcomes = {}
        for valkey in valkeys:
            lasting = valkey.shards()[:FEWEST_SHARDS]
            # One copy for the budget, and one that an edit may take away for good.
            budget = len(valkey.shard(0)) - 1
            outcomes[valkey] = stack.enter_context(under_load(valkey, budget, lasting))
        for _ in range(dice.randint(1, 3)):
            edit(dice, dice.choice(valkeys))
            time.sleep(dice.uniform(0, 2))
        with Drains(set(dice.sample(sorted(NODES.names()), dice.randint(0, 1)))) as drains:
            time.sleep(dice.uniform(0, 3))
            if trouble == "operator":
                kill_operator(dice)
            drains.finish()
        uncordon_all()
        if trouble == "api server":
            edit(dice, dice.choice(valkeys))
            restart_api_server()
        for valkey in valkeys:
            valkey.refresh().wait_ready()
    for valkey, outcome in outcomes.items():
        assert outcome.breaches() == []
        keys[valkey] += outcome.keys


def lose_power(dice, valkeys, keys):
    """A crash may cost the writes that had not been replicated yet, and no earlier ones."""
    for valkey in valkeys:
        keys[valkey] += fill(valkey, 100)
    with power_cut(dice.choice(sorted(NODES.names()))):
        time.sleep(dice.uniform(1, 25))
    until("the operator is back", lambda: [pod.ready for pod in shardwarden.pods()] == [True, True])
    for valkey in valkeys:
        until(f"{valkey.name} has a copy in sync on every pod", lambda v=valkey: is_whole(v), timeout=150)
        valkey.wait_ready()


def is_whole(valkey):
    return all(valkey.has_role(pod, "primary") or valkey.has_role(pod, "replica") for pod in valkey.pods())


def test_no_write_is_lost_to_random_maintenance_among_faults(cluster, namespace):
    dice = random.Random(SEED)
    sentinel = Cluster(namespace, SENTINEL, "queue").submit(replicas=1, storage=MOVABLE)
    valkeys = [cluster.create(shards=FEWEST_SHARDS, replicas=1, storage=MOVABLE), sentinel.wait_ready()]
    keys = {valkey: fill(valkey) for valkey in valkeys}
    troubles, rounds, began = ["none", "operator", "api server", "power"], [], time.monotonic()

    while time.monotonic() - began < MINUTES * 60:
        for trouble in dice.sample(troubles, len(troubles)):
            print(f"{time.monotonic() - began:5.0f} s: round {len(rounds)}, trouble: {trouble}")
            rounds.append(trouble)
            if trouble == "power":
                lose_power(dice, valkeys, keys)
            else:
                maintain(dice, valkeys, keys, trouble)

    print(f"{len(rounds)} rounds, {sum(map(len, keys.values())):,} writes")
    for valkey in valkeys:
        assert missing(valkey, keys[valkey]) == []
