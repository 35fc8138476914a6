"""Single evictions, as the webhook answers them."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from harness import shardwarden
from harness.checker import promise_kept
from harness.data import fill, missing
from harness.faults import locked_out, slow_sync
from harness.wait import throughout, until


def assert_waits_for(eviction, shard, member):
    assert eviction.code == 429, eviction
    assert f"shard {shard}" in eviction.message
    assert member.name in eviction.message


def test_a_healthy_primary_is_evicted_at_the_first_attempt_and_a_dry_run_changes_nothing(valkey, namespace):
    valkey.create_one_shard()
    primary, (replica,) = valkey.primary(), valkey.replicas()

    assert namespace.evict(primary, dryRun=["All"]).granted
    throughout(
        "the dry run leaves no trace",
        lambda: valkey.has_role(primary, "primary") and valkey.is_settled(),
        seconds=2,
    )

    with promise_kept(valkey):
        assert namespace.evict(primary).granted
        valkey.wait_replaced([primary])

    assert valkey.primary().name == replica.name


def test_a_ready_copy_that_is_still_syncing_holds_up_its_own_shard_and_no_other(cluster, namespace):
    """P1, A1"""
    cluster.create(shards=3, replicas=2)
    primary, (first, second) = cluster.primary(0), cluster.replicas(0)
    elsewhere = cluster.replicas(2)[0]

    with promise_kept(cluster) as outcome:
        with slow_sync(cluster, primary):
            assert namespace.evict(first).granted
            assert namespace.evict(elsewhere).granted
            namespace.successor(first)

            with ThreadPoolExecutor() as pool:
                for eviction in pool.map(namespace.evict, [second, primary]):
                    assert_waits_for(eviction, 0, first)
            assert cluster.member(first.name)["state"] != "InSync"

        cluster.wait_ready()
        assert namespace.evict(second).granted
        cluster.wait_replaced([second])

    assert outcome.most_down == 2


def test_a_replica_that_one_eviction_promotes_is_not_given_to_another(cluster, namespace):
    """A4"""
    cluster.create_one_shard()
    primary, (replica,) = cluster.primary(), cluster.replicas()

    with promise_kept(cluster), ThreadPoolExecutor() as pool:
        with slow_sync(cluster, replica):
            first = pool.submit(namespace.evict, primary)
            until("the handover is in the ledger", lambda: cluster.status.get("disruptions"))
            second = namespace.evict(replica)

            assert first.result().granted
            assert_waits_for(second, 0, primary)
        cluster.wait_replaced([primary])


@pytest.mark.long
def test_a_broken_pod_may_be_evicted(cluster, namespace):
    """H2"""
    cluster.create_one_shard()
    (replica,) = cluster.replicas()

    with promise_kept(cluster):
        cluster.edit(image="localhost/no-such-image:1").wait_stalled("MemberFailing")

        assert namespace.evict(replica).granted
        assert namespace.evict(cluster.primary()).code == 429


@pytest.mark.long
def test_a_broken_pod_stays_while_its_data_exists_nowhere_else(cluster, namespace):
    """H2"""
    cluster.create_one_shard(replicas=0, storage={"ephemeral": True})
    keys, only = fill(cluster), cluster.primary()

    with locked_out(cluster, only):
        until("the member is unknown", lambda: cluster.member(only.name).get("state") == "Unknown")

        assert namespace.evict(only).code == 429
        assert not namespace.is_gone(only)

    cluster.wait_ready()
    assert missing(cluster, keys) == []


def test_a_paused_cluster_refuses_evictions_and_keeps_an_edit_for_later(cluster, namespace):
    cluster.create_one_shard()
    running = cluster.incarnations()

    cluster.edit(paused=True)
    until("the pause is seen", lambda: cluster.condition("Available"))
    old = cluster.start_roll()

    eviction = namespace.evict(cluster.replicas()[0])
    assert eviction.code == 429
    assert "paused" in eviction.message
    throughout("no server restarts", lambda: cluster.incarnations() == running)

    cluster.edit(paused=False).wait_replaced(old)


@pytest.mark.long
@pytest.mark.exclusive
def test_a_waiting_eviction_is_answered_when_the_operator_is_killed(cluster, namespace):
    cluster.create_one_shard(replicas=2)
    primary, (first, second) = cluster.primary(), cluster.replicas()

    with slow_sync(cluster, primary), ThreadPoolExecutor() as pool:
        assert namespace.evict(first).granted
        namespace.successor(first)
        waiting = pool.submit(namespace.evict, second)
        throughout("the eviction waits", lambda: not waiting.done(), seconds=1)
        shardwarden.kill()

        assert_waits_for(waiting.result(), 0, first)
