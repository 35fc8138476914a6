"""What a user gets from a new resource, and how the operator treats what is not its own."""

import json

import pytest
from valkey import Valkey
from valkey.exceptions import AuthenticationError

from harness import shardwarden
from harness.data import fill, missing
from harness.kube import name_of
from harness.servers import CLIENT_ERRORS, PORT, SLOTS, VERSION
from harness.wait import throughout, until


def test_the_defaults_give_three_persistent_shards_behind_a_password_that_is_shown_nowhere(
    cluster, namespace
):
    cluster.create()

    assert [len(cluster.shard(shard)) for shard in cluster.shards()] == [2, 2, 2]
    assert all(cluster.primary(shard).node != cluster.replicas(shard)[0].node for shard in cluster.shards())
    assert sum(map(len, cluster.slots().values())) == SLOTS
    assert missing(cluster, fill(cluster)) == []
    assert cluster.setting("appendonly") == {"yes"}
    assert namespace["persistentvolumeclaims"].names() == {pod.name for pod in cluster.pods()}
    assert namespace["networkpolicies"].all()

    assert cluster.holds("Available")
    assert not cluster.holds("Stalled")
    assert cluster.status["version"] == VERSION
    assert set(cluster.status["availableNodeIndexes"]) == cluster.indexes()
    assert {member["state"] for member in cluster.status["members"]} == {"InSync"}

    uri = namespace.secret("cache-auth")["uri"]
    until("the Secret's URI works", lambda: Valkey.from_url(uri).ping(), tolerating=CLIENT_ERRORS)
    with pytest.raises(AuthenticationError):
        cluster.server(cluster.primary(), password=None).dbsize()

    visible = {
        "operator log": shardwarden.logs(),
        "events": namespace.events(),
        "status": cluster.status,
        "pods": namespace["pods"].all(),
        "config maps": namespace["configmaps"].all(),
        "server logs": [namespace["pods"].text(f"{pod.name}/log") for pod in cluster.pods()],
    }
    assert [place for place, content in visible.items() if cluster.password in json.dumps(content)] == []


def test_the_role_label_and_the_service_follow_a_failover_that_the_operator_did_not_make(cluster, namespace):
    cluster.create_one_shard()
    old, (new,) = cluster.primary(), cluster.replicas()

    cluster.server(new).execute_command("CLUSTER", "FAILOVER")
    until("the replica is promoted", lambda: cluster.has_role(new, "primary"))

    def roles():
        return {pod.name: pod.labels.get("shardwarden.io/role") for pod in cluster.pods()}

    until("the labels are right", lambda: roles() == {new.name: "primary", old.name: "replica"}, timeout=3)
    until(
        "the Service leads to the new primary",
        lambda: Valkey(f"cache.{namespace.name}.svc", PORT, **cluster.login()).set("key", "value"),
        timeout=10,
        tolerating=CLIENT_ERRORS,
    )


def test_at_rest_the_operator_writes_nothing_even_after_others_add_to_its_objects(valkey, namespace):
    """J1"""
    valkey.create_one_shard()
    running = valkey.incarnations()
    addition = {"metadata": {"labels": {"mesh.example/on": "true"}, "annotations": {"mesh.example/id": "7"}}}
    kinds = ["pods", "services", "poddisruptionbudgets", "persistentvolumeclaims"]
    children = [(namespace[kind], name) for kind in kinds for name in namespace[kind].names()]
    before = shardwarden.writes(namespace.name)
    assert before, "the audit log should show the creation"

    for resource, name in children:
        resource.patch(name, addition)

    throughout("no server restarts", lambda: valkey.incarnations() == running, seconds=12)
    assert shardwarden.writes(namespace.name)[len(before) :] == []
    assert all("mesh.example/on" in resource.get(name)["metadata"]["labels"] for resource, name in children)


def test_an_object_of_someone_else_is_left_alone_and_named_in_the_status(cluster, namespace):
    """J2"""
    theirs = namespace["services"].create({"metadata": {"name": "cache"}, "spec": {"ports": [{"port": 80}]}})

    cluster.submit(shards=1, replicas=0)

    message = cluster.wait_stalled("NameTaken")
    assert "Service" in message
    assert name_of(theirs) in message
    assert namespace["services"].get("cache") == theirs

    namespace["services"].delete("cache")
    cluster.wait_ready()


@pytest.mark.long
def test_resources_and_the_pod_template_reach_the_pod(cluster, namespace):
    template = {
        "metadata": {"labels": {"team": "checkout"}},
        "spec": {"containers": [{"name": "valkey", "env": [{"name": "TZ", "value": "UTC"}]}]},
    }

    cluster.create_one_shard(replicas=0, podTemplate=template, resources={"limits": {"memory": "512Mi"}})

    (pod,) = cluster.pods()
    assert pod.labels["team"] == "checkout"
    assert namespace.kubectl("exec", pod.name, "-c", "valkey", "--", "sh", "-c", "echo $TZ") == "UTC\n"
    assert 0 < int(*cluster.setting("maxmemory")) < 512 * 2**20


@pytest.mark.long
def test_a_zone_key_spreads_each_shard_over_the_zones(cluster):
    cluster.create(shards=2, replicas=2, placement={"topologyZoneKey": "topology.kubernetes.io/zone"})

    assert [len({pod.node for pod in cluster.shard(shard)}) for shard in (0, 1)] == [3, 3]


def test_a_hostname_key_with_too_few_nodes_stalls_with_both_numbers(cluster):
    cluster.submit(shards=2, replicas=1, placement={"nodeHostnameKey": "kubernetes.io/hostname"})

    message = cluster.wait_stalled("Unschedulable")

    assert {"4", "3"} <= {word.strip(",.;:()") for word in message.split()}
    expected = ["", "node-1", "node-2", "node-3"]
    until("each node has one pod", lambda: sorted(pod.node for pod in cluster.pods()) == expected)
