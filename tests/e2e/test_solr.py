"""SolrCloud, against real Solr and ZooKeeper."""

import io
import zipfile
from collections import Counter

import pytest
from kazoo.exceptions import NoAuthError

from harness import shardwarden
from harness.cluster import Cluster
from harness.database import CALL_ERRORS, RefusedError, promise_kept, under_load
from harness.faults import frozen, lose_volume, wipe_disk
from harness.managed import MOVABLE
from harness.nodes import drain
from harness.solr import OLDER_VERSION, VERSION, Solr
from harness.wait import throughout, until

# JVMs leave no CPU for another test.
pytestmark = pytest.mark.exclusive
long = pytest.mark.long

EPHEMERAL = {"ephemeral": True}


@pytest.fixture
def solr(namespace):
    return Solr(namespace)


def assert_copies(solr, **copies):
    """Each shard has just the replicas that it was made with, all active and on different pods."""
    names = {pod.name for pod in solr.pods()}
    for shard, pods in solr.layout().items():
        assert len(pods) == len(set(pods) & names) == copies[shard.partition("/")[0]], shard
    assert {replica["state"] for shard in solr.replicas().values() for replica in shard} == {"active"}


def refusal(call):
    try:
        call()
    except RefusedError as error:
        return error.status
    return None


@pytest.mark.parametrize(
    ("version", "storage"),
    [
        (VERSION, EPHEMERAL),
        pytest.param(VERSION, {}, marks=long),
        pytest.param(OLDER_VERSION, EPHEMERAL, marks=long),
        pytest.param(OLDER_VERSION, {}, marks=long),
    ],
    ids=["10-ephemeral", "10-persistent", "9-ephemeral", "9-persistent"],
)
@pytest.mark.parametrize("copies", [1, pytest.param(2, marks=long)])
def test_a_new_pod_port_loses_no_document_and_the_service_answers_throughout(solr, version, storage, copies):
    """P2"""
    solr.create_small(version=version, replicas=2, storage=storage).add_collection("books", 2, copies)
    old = solr.pods()

    with promise_kept(solr):
        solr.edit(solrAddressability={"podPort": 9000})
        until("both ports are in use", lambda: {pod.port for pod in solr.pods() if pod.ready} == {8983, 9000})
        solr.wait_replaced(old)

    assert {pod.port for pod in solr.pods()} == {9000}
    assert_copies(solr, books=copies)
    in_place = copies == 2 and not storage
    assert (solr.indexes() == {0, 1}) == in_place


@long
def test_a_leader_that_is_deleted_around_the_gate_gives_way_first(solr, namespace):
    solr.create_small(replicas=2).add_collection("books", 4, 2)
    victim = namespace.pod(solr.leader("books/shard1"))

    with promise_kept(solr):
        namespace["pods"].delete(victim.name)
        until(
            "it gives way",
            lambda: "Rejoin the shard leader election" in namespace["pods"].text(f"{victim.name}/log"),
        )
        solr.wait_replaced([victim])


@long
@pytest.mark.parametrize("version", [VERSION, OLDER_VERSION])
def test_a_handover_beside_a_new_replica_sends_no_replica_into_recovery(solr, version):
    solr.create_small(version=version, replicas=3).add_collection("books", 1, 2)
    solr.admin("ADDREPLICA", collection="books", shard="shard1", waitForFinalState="true")
    solr.write("books")  # all that the new replica's log holds
    leader = solr.namespace.pod(solr.leader("books/shard1"))
    recoveries = {pod.name: solr.recoveries(pod) for pod in solr.pods() if pod.name != leader.name}

    until("it may go", lambda: solr.namespace.evict(leader.name).granted)
    solr.wait_replaced([leader])

    assert recoveries == {pod.name: solr.recoveries(pod) for pod in solr.pods() if pod.name != leader.name}
    assert solr.wrong() == []


@long
def test_a_successor_without_room_takes_its_predecessors_place(solr):
    solr.create_small(replicas=3, placement={"nodeHostnameKey": "kubernetes.io/hostname"}).add_collection(
        "books", 1, 3
    )
    old = solr.pods()[0]

    with promise_kept(solr):
        solr.annotate("replace", old.name)
        solr.wait_replaced([old])

    assert_copies(solr, books=3)


@long
def test_a_pod_that_is_missing_from_the_cluster_state_stops_the_roll_until_it_is_back(solr):
    solr.create_small(replicas=2, storage=EPHEMERAL).add_collection("books", 2, 1)
    lost = solr.holder("books/shard1")
    with solr.zookeeper() as zookeeper:
        (name,) = (node for node in zookeeper.get_children("/live_nodes") if node.startswith(lost.name))
        zookeeper.delete(f"/live_nodes/{name}")
        old = solr.pods()
        solr.edit(config={"solr.autoSoftCommit.maxTime": 5000})

        solr.wait_saying(f"{lost.name} is not in the cluster state")
        throughout("the roll waits", lambda: solr.pods() == old)
        assert lost.name in solr.namespace.evict(lost).message

    solr.namespace.kubectl("exec", lost.name, "--", "sh", "-c", "kill 1")
    solr.wait_replaced(old)
    assert solr.wrong() == []


@long
def test_a_hung_node_leaves_the_service_until_it_is_live_again(solr, namespace):
    hung = solr.create_small(replicas=2).pods()[0]

    def role():
        return namespace.pod(hung.name).labels.get("shardwarden.io/role")

    with frozen(hung):
        until("it has left the Service", lambda: not role(), 60)
    until("it is back", role)


@long
def test_an_unreachable_zookeeper_stops_the_roll_until_it_is_back(solr, namespace):
    """C1"""
    solr.create_small(replicas=2).add_collection("books", 1, 2)
    (zookeeper,), old = solr.pool("zookeeper"), solr.pods()

    bystander = Cluster(namespace).create_one_shard()

    with frozen(zookeeper):
        bystander.roll()  # one hung engine holds up no other cluster
        solr.edit(modules=["ltr"]).wait_saying("ZooKeeper has no quorum")
        assert "ZooKeeper" in namespace.evict(old[0]).message
        assert not any(map(namespace.is_gone, old))

    solr.wait_replaced(old)
    assert solr.wrong() == []


@long
def test_a_roll_takes_nodes_that_share_no_shard_together_and_the_overseer_last(solr):
    solr.create_small(replicas=5)
    nodes = solr.admin("CLUSTERSTATUS")["cluster"]["live_nodes"]
    overseer = solr.admin("OVERSEERSTATUS")["leader"]
    others = sorted(set(nodes) - {overseer})
    solr.add_collection("a.b-c_d", 1, 2, createNodeSet=",".join(others[:2]))
    solr.add_collection("0", 1, 2, createNodeSet=",".join(others[2:]), perReplicaState="true")
    old = solr.pods()

    with promise_kept(solr):
        solr.edit(config={"free.text": 'a "b" \\ $(POD_IP)\nc'}, resources={"limits": {"memory": "600Mi"}})
        solr.wait_replaced(old)

    statuses = [change.obj.get("status", {}) for change in solr.namespace.watch("solrclouds").history]
    assert max(sum(entry["granted"] for entry in s.get("disruptions", [])) for s in statuses) >= 2
    stopped = list(dict.fromkeys(pod.name for pod in solr.namespace.pod_history() if pod.terminating))
    assert overseer.startswith(f"{stopped[-1]}.")
    properties = solr.call("GET", "/solr/admin/info/properties").json()["system.properties"]
    assert properties["free.text"] == 'a "b" \\ $(POD_IP)\nc'
    assert "-Xmx300m" in solr.call("GET", "/solr/admin/info/system").json()["jvm"]["jmx"]["commandLineArgs"]


@long
@pytest.mark.parametrize("version", [OLDER_VERSION, VERSION])
def test_a_drain_copies_sole_replicas_off_and_keeps_the_quorum(solr, version):
    """H1"""
    solr.create(version=version, replicas=3, storage=MOVABLE)
    solr.add_collection("sole", 1, 1).add_collection("books", 2, 2)
    node = solr.holder("sole/shard1").node
    guests = [pod for pod in solr.members() if pod.node == node]

    with under_load(solr) as outcome:
        drain({node}, "--pod-selector=shardwarden.io/cluster")
        solr.wait_replaced(guests)

    assert outcome.lost == []
    assert_copies(solr, sole=1, books=2)
    breaches = outcome.breaches(solr.max_stall)
    if breaches and version == "10.0.0":
        pytest.xfail(f"it elects anew when its ZooKeeper server stops (SOLR-18298): {breaches}")
    assert breaches == []


@long
def test_growing_rebalances_over_zones_and_shrinking_evacuates_though_the_operator_is_killed(solr):
    """F1, B1"""
    solr.create_small(replicas=3, placement={"topologyZoneKey": "topology.kubernetes.io/zone"})
    solr.add_collection("books", 4, 2).add_collection("sole", 2, 1)

    with promise_kept(solr):
        solr.edit(replicas=5).wait_ready()
        assert set(solr.load().values()) == {2}
        zones = {pod.name: pod.node for pod in solr.pods()}
        assert all(max(Counter(map(zones.get, pods)).values()) == 1 for pods in solr.layout().values())

        solr.edit(replicas=2)
        until("a copy is on its way", lambda: solr.status.get("moves"))
        shardwarden.kill()
        solr.wait_ready(timeout=300)

    assert len(solr.pods()) == 2
    assert_copies(solr, books=2, sole=1)
    assert "books" in solr.edit(replicas=1).wait_stalled("TooFewMembers")
    solr.edit(replicas=2).wait_ready()
    assert solr.wrong() == []


@long
def test_no_collection_is_created_on_a_node_that_is_being_emptied(solr):
    """F2"""
    solr.create_small(version=OLDER_VERSION, replicas=2).add_collection("books", 1, 2)
    solr.edit(replicas=1).wait_stalled("TooFewMembers")
    (going,) = (member["name"] for member in solr.status["members"] if member["evacuating"])
    with solr.zookeeper() as zookeeper:
        until("it is fenced", lambda: zookeeper.get_children("/node_roles/data/off"))

    solr.add_collection("late", 4, 1)

    assert [shard for shard, pods in solr.layout().items() if going in pods] == ["books/shard1"]


@long
def test_an_upgrade_from_9_to_10_keeps_every_document(solr):
    solr.create_small(version=OLDER_VERSION, replicas=3).add_collection("books", 2, 2)
    old = solr.pods()

    with promise_kept(solr):
        solr.edit(version=VERSION).wait_replaced(old)

    assert solr.status["version"] == VERSION
    assert_copies(solr, books=2)


@long
def test_lost_disks_are_rebuilt_from_peers_and_a_lost_last_copy_waits_for_a_person(solr):
    """E1"""
    solr.create(replicas=2).add_collection("books", 2, 2).add_collection("mixed", 1, 2, pullReplicas=1)
    for lose, victim in [(wipe_disk, solr.pods()[0]), (wipe_disk, solr.pool("zookeeper")[0])]:
        lose(solr, victim)
        until("it is retired", lambda v=victim: solr.status and not solr.member(v.name), timeout=150)
        solr.wait_ready()

    assert solr.wrong() == []
    assert sorted(map(len, solr.layout().values())) == [2, 2, 3]
    assert solr.voters() == {pod.name for pod in solr.pool("zookeeper")}

    victim = solr.add_collection("sole", 1, 1).holder("sole/shard1")
    lose_volume(solr, victim)
    assert f"accept-data-loss={victim.name}" in solr.wait_stalled("DataUnavailable")
    solr.annotate("accept-data-loss", victim.name)
    until("it is retired", lambda: solr.status and not solr.member(victim.name), timeout=150)
    solr.wait_ready()
    assert solr.stored("sole") == []
    assert {record.partition(":")[0] for record in solr.wrong()} == {"sole"}


@long
def test_the_ensemble_grows_shrinks_and_rolls_under_load_and_is_closed_to_strangers(solr):
    solr.create_small(replicas=1).add_collection("books", 1, 1)

    with promise_kept(solr):
        for replicas in (3, 5, 3):
            solr.edit(zookeeper={"replicas": replicas}).wait_ready()
            assert len(solr.voters()) == replicas
        old = solr.pool("zookeeper")
        solr.edit(zookeeper={"resources": {"limits": {"memory": "400Mi"}}}).wait_replaced(old)

    with solr.zookeeper(anonymous=True) as stranger:
        for path in ("/mine", "/collections/mine", "/zookeeper/quota/mine"):
            with pytest.raises(NoAuthError):
                stranger.create(path)
        with pytest.raises(NoAuthError):
            stranger.get("/security.json")


@long
def test_empty_zookeeper_servers_never_outvote_the_one_that_has_the_data(solr):
    """C3"""
    solr.create(replicas=1).add_collection("books", 1, 1)
    victims = solr.pool("zookeeper")[:2]
    with shardwarden.stopped():
        for victim in victims:
            wipe_disk(solr, victim)

    assert victims[0].name in solr.wait_stalled("QuorumLost")
    until("their successors run", lambda: sum(pod.ready for pod in solr.pool("zookeeper")) == 3)
    throughout(
        "they make no quorum", lambda: solr.holds("Stalled") and not solr.holds("Available"), seconds=8
    )


@long
def test_an_ensemble_of_ones_own_with_a_chroot_and_a_rotated_login(solr, namespace):
    """I1"""
    solr.create_small(replicas=1)
    login = {"username": "shardwarden", "password": namespace.secret("search-internal")["password"]}
    namespace["secrets"].create({"metadata": {"name": "ensemble"}, "stringData": login})
    zookeeper = {"connectString": "nowhere:2181,search-zookeeper:2181/teams/second", "secretName": "ensemble"}
    second = Solr(namespace, "second").create(replicas=1, zookeeper=zookeeper).add_collection("books", 1, 1)
    assert second.pool("zookeeper") == []
    assert solr.admin("LIST")["collections"] == []

    running, old_password = second.incarnations(), second.password
    second.password = 'new "pass" word'
    namespace["secrets"].patch("second-auth", {"stringData": {"password": second.password}})
    until("the new password works", lambda: second.admin("LIST"), tolerating=CALL_ERRORS)
    assert second.wrong() == []
    for password in (old_password, None):
        second.password = password
        assert refusal(lambda: second.admin("LIST")) == 401
        assert refusal(lambda: second.touch("books")) == 401
    assert second.wait_ready().incarnations() == running


@long
def test_a_configset_is_uploaded_as_the_docs_say(solr):
    solr.create_small(replicas=1, modules=["ltr"])
    archive = io.BytesIO()
    with solr.zookeeper() as zookeeper, zipfile.ZipFile(archive, "w") as files:
        for folder in ("", "lang/"):
            for name in set(zookeeper.get_children(f"/configs/_default/{folder}")) - {"lang"}:
                files.writestr(folder + name, zookeeper.get(f"/configs/_default/{folder}{name}")[0] or b"")

    headers = {**solr.credentials(), "Content-Type": "application/octet-stream"}
    until("the Service answers", lambda: solr.admin("LIST"), tolerating=CALL_ERRORS)
    solr.call("POST", "/solr/admin/configs?action=UPLOAD&name=mine", body=archive.getvalue(), headers=headers)

    assert solr.add_collection("books", 1, 1, **{"collection.configName": "mine"}).wrong() == []
