"""Where a restart would cost data or leave no room in the budget, a new member comes first."""

import pytest

from harness.checker import promise_kept
from harness.data import fill, missing
from harness.managed import MOVABLE
from harness.wait import until


def evict_until_gone(valkey, pod):
    """Asks again and again, as a drain does."""
    until(f"{pod.name} may go", lambda: valkey.namespace.evict(pod).code != 429)
    valkey.wait_replaced([pod])


def test_an_ephemeral_primary_is_evicted_once_its_replica_has_it_all_and_is_filled_again(valkey, namespace):
    valkey.create_one_shard(storage={"ephemeral": True})
    keys, primary = fill(valkey), valkey.primary()

    with promise_kept(valkey):
        assert namespace.evict(primary).granted
        valkey.wait_replaced([primary])

    assert valkey.server(namespace.pod(primary.name)).dbsize() > len(keys)
    assert missing(valkey, keys) == []


def test_an_ephemeral_sole_copy_is_replaced_by_a_new_member_when_evicted(valkey, namespace):
    valkey.create_one_shard(replicas=0, storage={"ephemeral": True})
    keys, only, used = fill(valkey), valkey.primary(), valkey.indexes()

    with promise_kept(valkey, budget=0):
        assert "only copy" in namespace.evict(only).message
        evict_until_gone(valkey, only)

    assert len(valkey.pods()) == 1
    assert min(valkey.indexes()) > max(used)
    assert missing(valkey, keys) == []


@pytest.mark.long
@pytest.mark.parametrize(
    "spec",
    [
        pytest.param({"replicas": 0}, id="sole-copy"),
        pytest.param({"replicas": 0, "storage": {"ephemeral": True}}, id="ephemeral-sole-copy"),
        pytest.param({"podDisruptionBudget": {"maxUnavailable": 0}}, id="maxUnavailable-0"),
    ],
)
def test_a_roll_without_room_in_the_budget_never_has_a_copy_fewer(cluster, spec):
    cluster.create_one_shard(**spec)
    keys, copies = fill(cluster), len(cluster.pods())

    with promise_kept(cluster, budget=0):
        cluster.roll()

    assert len(cluster.pods()) == copies
    assert missing(cluster, keys) == []


@pytest.mark.long
def test_a_new_storage_class_and_a_new_size_are_carried_out_by_replacing_members(valkey, namespace):
    valkey.create_one_shard()
    keys = fill(valkey)

    def claims():
        specs = [namespace["persistentvolumeclaims"].get(pod.name)["spec"] for pod in valkey.pods()]
        return [(spec["storageClassName"], spec["resources"]["requests"]["storage"]) for spec in specs]

    with promise_kept(valkey):
        valkey.edit(storage=MOVABLE).wait_ready()
        assert claims() == [("shared", "10Gi")] * 2

        valkey.edit(storage={"size": "20Gi"}).wait_ready()  # the sandbox's classes cannot expand
        assert claims() == [("shared", "20Gi")] * 2

    assert missing(valkey, keys) == []


@pytest.mark.long
def test_allow_downtime_restarts_a_sole_copy_in_place_and_says_so(cluster, namespace):
    cluster.create_one_shard(replicas=0, allowDowntime=True)
    keys, only = fill(cluster), cluster.primary()

    assert namespace.evict(only).granted
    cluster.wait_replaced([only])

    assert [pod.name for pod in cluster.pods()] == [only.name]
    assert missing(cluster, keys) == []
    assert any("downtime" in event.lower() for event in namespace.events())


@pytest.mark.long
def test_allow_downtime_does_not_allow_data_loss(cluster):
    cluster.create_one_shard(replicas=0, allowDowntime=True, storage={"ephemeral": True})
    keys = fill(cluster)

    evict_until_gone(cluster, cluster.primary())

    assert missing(cluster, keys) == []


@pytest.mark.long
def test_a_disposable_sole_copy_goes_without_being_copied(cluster, namespace):
    cluster.create_one_shard(replicas=0, storage={"ephemeral": True, "disposable": True})
    keys, only = fill(cluster), cluster.primary()

    assert namespace.evict(only).granted
    cluster.wait_replaced([only])

    assert missing(cluster, keys) == keys
    assert missing(cluster, fill(cluster)) == []
