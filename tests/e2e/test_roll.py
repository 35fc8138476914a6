"""Rolls: a canary, then as many members at once as the gate allows."""

import pytest

from harness.checker import promise_kept
from harness.faults import stale_dns
from harness.servers import OLDER_VERSION, VERSION
from harness.wait import throughout, until


def stopped_before_any_came_back(namespace, old):
    stopped, uids = set(), {pod.uid for pod in old}
    for pod in namespace.pod_history():
        if pod.uid not in uids and pod.ip:
            break
        if pod.terminating:
            stopped.add(pod.name)
    return stopped


def test_a_roll_takes_one_replica_then_many_and_hands_each_shard_over_once_without_a_hang(cluster, namespace):
    """A5: the replicas come back together, with new addresses, and are promoted straight away."""
    cluster.create(shards=5, replicas=1)
    old = cluster.pods()
    replicas = {cluster.replicas(shard)[0].name for shard in cluster.shards()}

    with promise_kept(cluster) as outcome:
        cluster.roll()

    (canary,) = stopped_before_any_came_back(namespace, old)
    assert canary in replicas
    assert outcome.most_down > 1
    assert {cluster.primary(shard).name for shard in cluster.shards()} == replicas
    assert len({pod.uid for pod in namespace.pod_history()}) == 2 * len(old), "each pod restarts once"


def test_no_shard_is_handed_to_a_member_whose_name_still_leads_to_its_last_pod(cluster, namespace):
    cluster.create(shards=1, replicas=1)
    primary, replica = cluster.primary(0), cluster.replicas(0)[0]

    with promise_kept(cluster):
        with stale_dns(namespace):
            old = cluster.start_roll()
            namespace.successor(replica)
            throughout("the primary stays", lambda: cluster.has_role(primary, "primary"), 8)
        cluster.wait_replaced(old)


def test_an_edit_that_cannot_start_affects_one_member_and_reverting_it_heals(cluster, namespace):
    """G1"""
    cluster.create(shards=2, replicas=1)
    old = cluster.pods()

    with promise_kept(cluster) as outcome:
        cluster.edit(image="localhost/no-such-image:1")
        message = cluster.wait_stalled("MemberFailing")
        (canary,) = filter(namespace.is_gone, old)
        assert canary.name in message
        cluster.edit(image=None).wait_ready()

        cluster.edit(resources={"requests": {"cpu": "1000"}}).wait_stalled("Unschedulable")
        cluster.edit(resources=None).wait_ready()

    assert outcome.most_down == 1


@pytest.mark.long
def test_an_edit_that_a_quota_forbids_touches_no_member(cluster, namespace):
    """G1"""
    cluster.create_one_shard()
    running = cluster.incarnations()
    quotas = namespace["resourcequotas"]
    quotas.create({"metadata": {"name": "team"}, "spec": {"hard": {"requests.memory": "4Gi"}}})
    until("the quota is in force", lambda: quotas.get("team")["status"].get("used"))

    message = cluster.edit(resources={"requests": {"memory": "5Gi"}}).wait_stalled("PodRejected")

    assert "quota" in message
    cluster.edit(resources=None).wait_ready()
    assert cluster.incarnations() == running


@pytest.mark.long
def test_a_held_roll_waits_while_evictions_go_on_and_then_keeps_to_max_parallel(cluster, namespace):
    cluster.create(shards=3, replicas=1, rollout={"maxParallel": 1})
    running = cluster.incarnations()

    with promise_kept(cluster) as outcome:
        cluster.annotate("hold-rollout", "true")
        old = cluster.start_roll()
        throughout("no server restarts", lambda: cluster.incarnations() == running)

        (replica,) = cluster.replicas(0)
        assert namespace.evict(replica).granted
        namespace.successor(replica)
        until("it is in sync again", lambda: not cluster.status.get("disruptions"))
        assert [pod.name for pod in old if namespace.is_gone(pod)] == [replica.name]

        cluster.annotate("hold-rollout", None)
        cluster.wait_replaced(old)

    assert outcome.most_down == 1


@pytest.mark.long
def test_a_version_upgrade_loses_nothing(valkey):
    valkey.create_one_shard(version=OLDER_VERSION)
    assert valkey.status["version"] == OLDER_VERSION

    with promise_kept(valkey):
        valkey.edit(version=VERSION).wait_ready()

    pods = valkey.pods() + valkey.sentinels()
    assert {valkey.server(pod).info("server")["valkey_version"] for pod in pods} == {VERSION}
    assert valkey.status["version"] == VERSION


@pytest.mark.long
def test_a_sidecar_that_fails_in_every_pod_can_be_corrected(cluster):
    sidecar = {
        "name": "exporter",
        "image": "localhost/no-such-image:1",
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
    }
    cluster.submit(shards=1, podTemplate={"spec": {"containers": [sidecar]}})
    assert "no-such-image" in cluster.wait_stalled("MemberFailing")
    until("it serves all the same", lambda: cluster.holds("Available"))

    cluster.edit(podTemplate=None).wait_ready()

    assert cluster.indexes() == {0, 1}
