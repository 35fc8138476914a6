"""Growing and shrinking."""

import pytest

from harness.checker import promise_kept
from harness.data import fill, missing
from harness.faults import locked_out, lose_volume
from harness.managed import index_of
from harness.servers import SLOTS
from harness.wait import throughout, until


def scale(valkey, size):
    valkey.namespace.kubectl("scale", f"{valkey.kind}/{valkey.name}", f"--replicas={size}")
    valkey.refresh().wait_ready()


def wait_only_live_claims(valkey):
    live = {pod.name for pod in valkey.pods()}
    claims = valkey.namespace["persistentvolumeclaims"]
    until("retired claims are gone", lambda: {name for name in claims.names() if "-valkey-" in name} == live)


def assert_even_with_least_moved(before, after):
    sizes = [len(slots) for slots in after.values()]
    assert sum(sizes) == SLOTS
    assert max(sizes) - min(sizes) <= 1
    for shard in before.keys() & after.keys():  # a shard only gives or only takes
        assert before[shard] <= after[shard] or after[shard] <= before[shard]


def test_shards_grow_and_shrink_evenly_and_no_index_returns_even_after_the_status_is_wiped(cluster):
    """E2, F1"""
    cluster.create_one_shard()
    keys, used = fill(cluster, 10_000), cluster.indexes()

    def resize(shards):
        slots, indexes = cluster.slots(), cluster.indexes()
        scale(cluster, shards)
        assert len(cluster.pods()) == 2 * shards
        assert_even_with_least_moved(slots, cluster.slots())
        assert all(index > max(used) for index in cluster.indexes() - indexes)
        assert set(cluster.status["availableNodeIndexes"]) == cluster.indexes()
        assert cluster.server(cluster.primary()).cluster("info")["cluster_known_nodes"] == str(2 * shards)
        wait_only_live_claims(cluster)
        used.update(cluster.indexes())

    with promise_kept(cluster):
        resize(3)
        resize(1)
        cluster.wipe_status()
        cluster.wait_ready()
        resize(2)

    assert missing(cluster, keys) == []


@pytest.mark.long
def test_replicas_grow_and_shrink_and_a_new_one_never_starts_on_an_old_volume(valkey):
    """E2"""
    valkey.create_one_shard()

    with promise_kept(valkey):
        valkey.edit(replicas=2).wait_ready()
        assert sum(valkey.has_role(pod, "replica") for pod in valkey.pods()) == 2
        used = valkey.indexes()

        valkey.edit(replicas=0).wait_ready()
        (survivor,) = valkey.pods()
        wait_only_live_claims(valkey)

        valkey.edit(replicas=1).wait_ready()

    (newcomer,) = (pod for pod in valkey.pods() if pod.name != survivor.name)
    assert index_of(newcomer) > max(used)


@pytest.mark.long
def test_kubectl_scale_sets_the_replicas_of_a_sentinel_group(sentinel):
    sentinel.create_one_shard(replicas=0)

    with promise_kept(sentinel, budget=0):
        scale(sentinel, 1)

    assert [sentinel.has_role(pod, "replica") for pod in sentinel.replicas()] == [True]


@pytest.mark.long
def test_a_shard_that_loses_a_volume_while_it_is_being_removed_still_gives_up_its_data(cluster):
    cluster.create(shards=2, replicas=1)
    keys, leaving, (replica,) = fill(cluster), cluster.shard(1), cluster.replicas(1)
    cluster.edit(paused=True)
    until("the pause is seen", lambda: cluster.condition("Available"))
    lose_volume(cluster, replica)

    cluster.edit(shards=1, paused=False).wait_replaced(leaving)

    assert cluster.shards() == [0]
    assert missing(cluster, keys) == []


@pytest.mark.long
def test_a_shard_whose_data_cannot_be_moved_is_kept_until_it_can(cluster):
    """F1"""
    cluster.create(shards=2, replicas=0)
    keys, running, leaving = fill(cluster), cluster.incarnations(), cluster.primary(1)

    with locked_out(cluster, leaving):
        cluster.edit(shards=1)
        until(
            "the status names the cause",
            lambda: leaving.name in cluster.condition("Ready").get("message", ""),
        )
        throughout("both shards stay", lambda: cluster.incarnations() == running)

    cluster.wait_replaced([leaving])
    assert missing(cluster, keys) == []
