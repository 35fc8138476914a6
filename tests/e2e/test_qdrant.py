"""QdrantCluster: against the real server if QDRANT_BINARY names it, and otherwise against the stand-in."""

import json
from pathlib import Path

import pytest

from harness import shardwarden
from harness.database import RefusedError, promise_kept
from harness.faults import lose_volume, wipe_disk
from harness.managed import MOVABLE
from harness.nodes import drain
from harness.qdrant import Qdrant
from harness.wait import until

long, exclusive = pytest.mark.long, pytest.mark.exclusive

RECORDED = Path(__file__).parents[1] / "data" / "qdrant" / "replies.json"


@pytest.fixture
def qdrant(namespace):
    return Qdrant(namespace)


def assert_tidy(qdrant, **copies):
    """Every peer knows just the members, and each shard has just its replication factor."""
    for pod in qdrant.pods():
        assert sorted(qdrant.peers(pod).values()) == sorted(pod.name for pod in qdrant.pods())
    for shard, pods in qdrant.layout().items():
        assert len(pods) == copies[shard.partition("/")[0]], shard


def shape(value, path=""):
    """Each path in a reply, with its type. Peer ids as keys count as one."""
    if isinstance(value, dict):
        return set().union(*(shape(v, f"{path}/{'*' if k.isdigit() else k}") for k, v in value.items()))
    if isinstance(value, list):
        return set().union(*(shape(item, f"{path}[]") for item in value))
    return {f"{path}: {type(value).__name__}"}


def test_the_replies_have_the_shapes_that_the_real_server_gave(qdrant):
    qdrant.create(size=2).add_collection("points", 2, 1)
    recorded = json.loads(RECORDED.read_text())

    for path, reply in recorded.items():
        assert shape(qdrant.call("GET", path).json()) <= shape(reply), path
    assert len(recorded) == 5
    qdrant.password = None
    with pytest.raises(RefusedError, match="401"):
        qdrant.touch("points")


@long
@exclusive
def test_no_index_returns_through_five_rounds_of_growing_and_shrinking(qdrant, namespace):
    """P4, E2"""
    qdrant.create(size=2).add_collection("points", 4, 1)
    claims = namespace["persistentvolumeclaims"]

    with promise_kept(qdrant):
        for round_ in range(5):
            for pod in qdrant.edit(size=3).wait_ready().pods():
                claims.patch(pod.name, {"metadata": {"finalizers": ["example.com/held"]}})
            assert max(qdrant.indexes()) == round_ + 2
            qdrant.edit(size=2).wait_ready()
            if round_ == 2:
                qdrant.wipe_status()
                qdrant.wait_ready()
        qdrant.roll()

    assert qdrant.status["availableNodeIndexes"] == [7, 8]
    assert claims.names() == {f"vectors-qdrant-n{index}" for index in range(9)}
    assert_tidy(qdrant, points=1)
    for name in claims.names():
        claims.patch(name, {"metadata": {"finalizers": None}})


@exclusive
@pytest.mark.parametrize(
    ("copies", "consistency"), [(1, 1), pytest.param(2, 1, marks=long), pytest.param(2, 2, marks=long)]
)
def test_a_roll_and_a_drain_lose_no_point(qdrant, copies, consistency):
    """H1"""
    qdrant.create(size=3, storage=MOVABLE).add_collection("a b.c", 3, copies, consistency)

    with promise_kept(qdrant):
        qdrant.roll()
        assert (qdrant.indexes() == {0, 1, 2}) == (copies > consistency), "what has no slack is copied first"
        node = qdrant.pods()[0].node
        guests = [pod for pod in qdrant.pods() if pod.node == node]
        drain({node}, "--pod-selector=shardwarden.io/cluster")
        qdrant.wait_replaced(guests)

    assert_tidy(qdrant, **{"a b.c": copies})


@long
@exclusive
def test_growing_rebalances_over_zones_and_shrinking_evacuates_though_the_operator_is_killed(qdrant):
    """F1, B1"""
    qdrant.create(size=3, placement={"topologyZoneKey": "topology.kubernetes.io/zone"})
    qdrant.add_collection("points", 4, 2).add_collection("sole", 2, 1)

    with promise_kept(qdrant):
        qdrant.edit(size=5).wait_ready()
        assert set(qdrant.load().values()) == {2}
        zones = {pod.name: pod.node for pod in qdrant.pods()}
        assert all(len(set(map(zones.get, pods))) == len(pods) for pods in qdrant.layout().values())

        qdrant.edit(size=2)
        until("a copy is on its way", lambda: qdrant.status.get("moves"))
        shardwarden.kill()
        qdrant.wait_ready()

    assert_tidy(qdrant, points=2, sole=1)
    assert "points" in qdrant.edit(size=1).wait_stalled("TooFewMembers")
    assert qdrant.edit(size=2).wait_ready().wrong() == []


@long
def test_the_founder_with_an_empty_disk_founds_nothing_and_is_rebuilt_under_a_new_index(qdrant):
    """C3, E1"""
    qdrant.create(size=3).add_collection("points", 3, 2)
    founder = qdrant.pods()[0]

    wipe_disk(qdrant, founder)
    until("it is retired", lambda: qdrant.status and not qdrant.member(founder.name))

    assert qdrant.wait_ready().indexes() == {1, 2, 3}
    assert not any(
        pod.ready
        for pod in qdrant.namespace.pod_history()
        if pod.name == founder.name and pod.uid != founder.uid
    )
    assert qdrant.wrong() == []
    assert_tidy(qdrant, points=2)


@long
def test_a_lost_last_replica_waits_for_a_person(qdrant):
    """E1"""
    qdrant.create(size=3).add_collection("points", 3, 2).add_collection("sole", 1, 1)
    victim = next(pod for pod in qdrant.pods() if pod.name in qdrant.layout()["sole/0"])

    lose_volume(qdrant, victim)
    assert "sole/0" in qdrant.wait_stalled("DataUnavailable")
    qdrant.annotate("accept-data-loss", victim.name)
    until("it is retired", lambda: qdrant.status and not qdrant.member(victim.name))

    del qdrant.acknowledged["sole"]
    assert qdrant.wait_ready().wrong() == []


@long
def test_a_new_key_and_new_settings_roll_ephemeral_peers_without_a_loss(qdrant, namespace):
    """I1"""
    qdrant.create(size=2, storage={"ephemeral": True}).add_collection("points", 2, 2)
    old = qdrant.pods()

    qdrant.password = "a new key"
    namespace["secrets"].patch("vectors-auth", {"stringData": {"password": qdrant.password}})
    qdrant.edit(config={"storage": {"performance": {"max_search_threads": 1}}})
    qdrant.wait_replaced(old)

    assert qdrant.wrong() == []
    assert_tidy(qdrant, points=2)
