"""The checker that the other tests rely on does fail when the gate is bypassed."""

import pytest

from harness.checker import promise_kept


def delete_every_pod(cluster):
    pods = cluster.pods()
    cluster.namespace["pods"].delete_all()
    cluster.wait_replaced(pods)


def test_deleting_pods_around_the_gate_is_caught_as_an_outage(cluster):
    cluster.create_one_shard()

    with pytest.raises(AssertionError, match="shard 0 had no primary") as breach, promise_kept(cluster):
        delete_every_pod(cluster)

    assert "shard 0 had 0 of 2 copies up" in str(breach.value)


def test_deleting_the_only_copy_around_the_gate_is_caught_as_lost_writes(cluster):
    cluster.create_one_shard(replicas=0, storage={"ephemeral": True, "disposable": True})

    with pytest.raises(AssertionError, match="acknowledged writes were lost"), promise_kept(cluster):
        delete_every_pod(cluster)
