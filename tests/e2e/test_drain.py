"""Real `kubectl drain`, of one node or of all at once."""

import pytest

from harness import shardwarden
from harness.checker import promise_kept
from harness.managed import MOVABLE
from harness.nodes import NODES, Drains, drain, uncordon_all
from harness.wait import until

pytestmark = pytest.mark.exclusive

MEMBERS_ONLY = "--pod-selector=shardwarden.io/cluster"


def drain_every_node(valkey):
    """No evicted pod has anywhere to go, so the gate must hold until there is room again."""
    old = valkey.pods() + valkey.sentinels()
    with Drains(NODES.names(), MEMBERS_ONLY) as drains:
        drains.wait_refused()
        assert any(map(valkey.namespace.is_gone, old)), "what can go safely should have gone"
        uncordon_all()
        drains.finish()
    valkey.wait_replaced(old)


@pytest.mark.parametrize(("shards", "replicas"), [(1, 1), (2, 1), (3, 2), (5, 1)])
def test_draining_every_node_at_once_keeps_each_shard_serving_and_finishes(cluster, shards, replicas):
    """P1"""
    cluster.create(shards=shards, replicas=replicas, storage=MOVABLE)

    with promise_kept(cluster):
        drain_every_node(cluster)


@pytest.mark.long
def test_draining_every_node_at_once_never_takes_a_majority_of_sentinels(sentinel):
    sentinel.create_one_shard(storage=MOVABLE)

    with promise_kept(sentinel):
        drain_every_node(sentinel)


def test_a_roll_and_a_drain_share_one_budget(cluster):
    """A3"""
    cluster.create(shards=2, replicas=2, storage=MOVABLE)
    node = cluster.primary().node

    with promise_kept(cluster):
        old = cluster.start_roll()
        until("the roll is under way", lambda: cluster.status.get("disruptions"))
        drain({node}, MEMBERS_ONLY)
        cluster.wait_replaced(old)

    assert node not in {pod.node for pod in cluster.pods()}


def test_the_operators_own_nodes_can_be_drained_together_with_the_members_on_them(cluster):
    """H3"""
    cluster.create(shards=3, replicas=1, storage=MOVABLE)
    nodes = {pod.node for pod in shardwarden.pods()}
    guests = [pod for pod in cluster.pods() if pod.node in nodes]
    assert len(nodes) == 2

    with promise_kept(cluster):
        drain(nodes)
        cluster.wait_replaced(guests)

    assert nodes.isdisjoint(pod.node for pod in cluster.pods() + shardwarden.pods())


@pytest.mark.long
def test_the_only_copy_of_a_shard_is_copied_off_a_drained_node(valkey):
    """H1"""
    valkey.create_one_shard(replicas=0)
    only = valkey.primary()

    with promise_kept(valkey, budget=0):
        drain({only.node}, MEMBERS_ONLY)
        uncordon_all()  # a sentinel's volume may be pinned there
        valkey.wait_replaced([only])

    (successor,) = valkey.pods()
    assert successor.node != only.node
