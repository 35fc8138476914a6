"""Crashes, lost volumes and new addresses: the operator mends what it can and makes nothing worse."""

import time

import pytest

from harness.checker import promise_kept, under_load
from harness.cluster import Cluster
from harness.data import fill, missing, store
from harness.faults import crash, locked_out, lose_volume
from harness.nodes import NODES, cut_off, hand_out_next, power_cut
from harness.servers import CLIENT_ERRORS, VERSION
from harness.wait import throughout, until


def known_servers(valkey):
    """How many data servers each member, or each sentinel, believes there are."""
    if valkey.clustered:
        return {int(valkey.server(pod).cluster("info")["cluster_known_nodes"]) for pod in valkey.pods()}
    return {valkey.server(pod).sentinel_master(valkey.name)["num-slaves"] + 1 for pod in valkey.sentinels()}


def wait_writable(valkey, timeout):
    def write_everywhere():
        client = valkey.client()
        return all(client.set(f"probe:{number}", "") for number in range(50))

    until("every shard takes writes", write_everywhere, timeout, tolerating=CLIENT_ERRORS)


def test_a_primary_that_comes_back_empty_does_not_wipe_its_replica(valkey):
    """A2"""
    valkey.create_one_shard(storage={"ephemeral": True})
    keys, primary, (replica,) = fill(valkey), valkey.primary(), valkey.replicas()

    crash(valkey, primary)

    until("the replica takes over", lambda: valkey.has_role(replica, "primary"))
    until("the shard has a replica again", lambda: any(valkey.has_role(p, "replica") for p in valkey.pods()))
    valkey.wait_ready()
    assert missing(valkey, keys) == []


@pytest.mark.long
def test_a_member_that_answers_with_errors_is_reported_and_nothing_is_done_to_it(valkey, namespace):
    """C1"""
    valkey.create_one_shard()
    keys, running, (replica,) = fill(valkey), valkey.incarnations(), valkey.replicas()
    claims = namespace["persistentvolumeclaims"].names()

    with locked_out(valkey, replica):
        until("the member is unknown", lambda: valkey.member(replica.name).get("state") == "Unknown")
        assert replica.name in valkey.condition("Ready")["message"]
        throughout("no server restarts", lambda: valkey.incarnations() == running, seconds=8)
        assert valkey.server(replica).dbsize() == len(keys)

    valkey.wait_ready()
    assert namespace["persistentvolumeclaims"].names() == claims


def test_a_resource_that_is_created_again_takes_back_its_volumes_and_credentials(valkey, namespace):
    """C2"""
    valkey.create_one_shard()
    keys, indexes = fill(valkey), valkey.indexes()

    valkey.resource.delete(valkey.name)
    until("it is gone with its pods", lambda: not namespace.pods() and not valkey.resource.find(valkey.name))
    again = Cluster(namespace, valkey.kind).create_one_shard()

    assert again.password == valkey.password
    assert again.indexes() == indexes
    assert missing(again, keys) == []


@pytest.mark.long
def test_when_deleted_delete_removes_the_volumes_with_the_resource(cluster, namespace):
    cluster.create_one_shard(replicas=0, storage={"whenDeleted": "Delete"})
    claims = namespace["persistentvolumeclaims"]
    assert claims.names()

    cluster.resource.delete(cluster.name)

    until("the claims are gone", lambda: not claims.names())


@pytest.mark.long
def test_members_that_all_come_back_with_new_addresses_find_each_other(valkey, namespace):
    """D1"""
    valkey.create(replicas=1)
    keys, old = fill(valkey), valkey.pods() + valkey.sentinels()

    namespace["pods"].delete_all()
    valkey.wait_replaced(old)

    assert {pod.ip for pod in old}.isdisjoint(pod.ip for pod in valkey.pods())
    assert known_servers(valkey) == {len(valkey.pods())}
    assert missing(valkey, keys) == []


@pytest.mark.long
@pytest.mark.exclusive
def test_an_address_that_went_to_another_cluster_is_never_joined(cluster, namespace):
    """D1"""
    cluster.create_one_shard()
    keys, (replica,) = fill(cluster), cluster.replicas()
    cluster.edit(paused=True)
    until("the pause is seen", lambda: cluster.condition("Available"))
    namespace["pods"].delete(replica.name)
    hand_out_next(replica.node, replica.ip)
    on_that_node = {"spec": {"nodeSelector": {"kubernetes.io/hostname": replica.node}}}
    stranger = Cluster(namespace, name="stranger").create_one_shard(replicas=0, podTemplate=on_that_node)
    assert stranger.primary().ip == replica.ip

    cluster.edit(paused=False).wait_replaced([replica])

    assert (known_servers(cluster), known_servers(stranger)) == ({2}, {1})
    assert missing(cluster, keys) == []


@pytest.mark.long
def test_a_member_whose_volume_is_lost_is_rebuilt_and_its_old_identity_forgotten(valkey):
    """E1"""
    valkey.create_one_shard()
    keys, (replica,) = fill(valkey), valkey.replicas()

    with promise_kept(valkey):
        lose_volume(valkey, replica)
        valkey.wait_replaced([replica])

    until("the old identity is forgotten", lambda: known_servers(valkey) == {2})
    assert valkey.server(*valkey.replicas()).dbsize() >= len(keys)
    assert missing(valkey, keys) == []


@pytest.mark.long
def test_losing_the_last_copy_stalls_and_nothing_starts_empty_until_the_loss_is_accepted(cluster, namespace):
    """E1"""
    cluster.create(shards=2, replicas=0)
    fill(cluster)
    survivor, victim = cluster.primary(0), cluster.primary(1)
    slots, stored = cluster.slots()[0], cluster.server(survivor).dbsize()

    lose_volume(cluster, victim)

    until("the old pod is gone", lambda: victim.uid not in {pod.uid for pod in cluster.shard(1)})
    until("a blank successor runs", lambda: [pod.ready for pod in cluster.shard(1)] == [True])
    assert victim.name in cluster.wait_stalled("DataUnavailable")
    throughout(
        "no empty server takes over",
        lambda: not any(cluster.has_role(p, "primary") for p in cluster.shard(1)),
    )
    assert not namespace.is_gone(survivor)
    assert cluster.slots_of(cluster.server(survivor)) == slots
    assert cluster.server(survivor).dbsize() == stored

    cluster.annotate("accept-data-loss", victim.name)
    cluster.wait_ready()
    assert cluster.server(survivor).dbsize() == stored
    assert missing(cluster, fill(cluster)) == []


def survives_power_loss(valkey):
    keys, primary = fill(valkey), valkey.primary()

    with power_cut(primary.node):
        wait_writable(valkey, timeout=180)
        assert missing(valkey, keys) == []
        keys += store(valkey)  # the old primary must not come back and undo these

    until("the old primary follows", lambda: any(valkey.has_role(pod, "replica") for pod in valkey.shard(0)))
    valkey.wait_ready()
    assert missing(valkey, keys) == []


@pytest.mark.long
@pytest.mark.exclusive
@pytest.mark.parametrize("shards", [1, 2, 3])
def test_after_a_node_loses_power_every_shard_serves_again_without_a_person(cluster, shards):
    survives_power_loss(cluster.create(shards=shards, replicas=1))


@pytest.mark.long
@pytest.mark.exclusive
def test_after_its_primarys_node_loses_power_a_sentinel_group_serves_again(sentinel):
    survives_power_loss(sentinel.create_one_shard())


@pytest.mark.long
@pytest.mark.exclusive
def test_a_member_whose_node_is_deleted_with_its_volume_is_rebuilt_elsewhere(cluster):
    """E1"""
    cluster.create_one_shard()
    keys, primary = fill(cluster), cluster.primary()

    with power_cut(primary.node):
        NODES.delete(primary.node)
        cluster.wait_replaced([primary], timeout=240)

        assert len(cluster.pods()) == 2
        assert known_servers(cluster) == {2}
        assert missing(cluster, keys) == []


@pytest.mark.long
@pytest.mark.exclusive
def test_a_primary_that_is_cut_off_stops_taking_writes_before_its_replica_takes_over(cluster, namespace):
    writer = {
        "name": "writer",
        "image": f"docker.io/valkey/valkey:{VERSION}",
        "command": ["sh", "-c", 'while sleep 0.5; do echo "$(date +%s) $(valkey-cli set beside 1)"; done'],
        "securityContext": {"allowPrivilegeEscalation": False, "capabilities": {"drop": ["ALL"]}},
    }
    template = {"spec": {"containers": [writer]}}
    cluster.create_one_shard(auth={"disabled": True}, podTemplate=template)
    keys, primary, (replica,) = fill(cluster), cluster.primary(), cluster.replicas()

    with cut_off(primary.node):
        cut_at = time.time()
        until("the replica takes over", lambda: cluster.has_role(replica, "primary"), timeout=120)
        taken_over_at = time.time()

    until("the old primary follows", lambda: cluster.has_role(primary, "replica"))
    lines = namespace["pods"].text(f"{primary.name}/log?container=writer").splitlines()
    last_write = max(int(line.split()[0]) for line in lines if line.endswith(" OK"))
    assert cut_at < last_write < taken_over_at - 1
    cluster.wait_ready()
    until("the fence is lifted", lambda: cluster.setting("min-replicas-to-write") == {"0"})
    assert missing(cluster, keys) == []


@pytest.mark.long
def test_a_primary_whose_disk_is_wiped_does_not_wipe_its_replica(valkey, namespace):
    """E1"""
    valkey.create_one_shard()
    keys, primary, (replica,) = fill(valkey), valkey.primary(), valkey.replicas()

    process = valkey.server(primary).info("server")["process_id"]

    namespace.kubectl(
        "exec", primary.name, "--", "sh", "-c", f"rm -r /data/*; (sleep 0.2; kill -KILL {process}) >&- 2>&- &"
    )

    until("the replica takes over", lambda: valkey.has_role(replica, "primary"))
    until("the old primary follows", lambda: valkey.has_role(primary, "replica"))
    valkey.wait_ready()
    assert known_servers(valkey) == {2}
    assert missing(valkey, keys) == []


@pytest.mark.long
def test_a_primary_that_is_deleted_around_the_gate_hands_over_as_it_stops(valkey, namespace):
    valkey.create_one_shard()
    primary, (replica,) = valkey.primary(), valkey.replicas()

    with under_load(valkey) as outcome:
        namespace["pods"].delete(primary.name)
        valkey.wait_replaced([primary])

    assert valkey.primary().name == replica.name
    assert outcome.lost == []


@pytest.mark.long
def test_a_sentinel_group_that_loses_every_volume_is_not_founded_again_empty(sentinel, namespace):
    """C3"""
    sentinel.create_one_shard(replicas=0, sentinel={"replicas": 1})
    fill(sentinel)
    only, old = sentinel.primary(), sentinel.pods() + sentinel.sentinels()

    for pod in old:
        lose_volume(sentinel, pod)

    until("blank successors run", lambda: [pod.ready for pod in namespace.pods()] == [True, True])
    assert only.name in sentinel.wait_stalled("DataUnavailable")
    throughout("none is primary", lambda: not any(sentinel.has_role(p, "primary") for p in sentinel.pods()))

    sentinel.annotate("accept-data-loss", only.name)
    sentinel.wait_ready()
    assert missing(sentinel, fill(sentinel)) == []
