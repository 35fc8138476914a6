"""YugabyteCluster: against the distribution that YUGABYTE_HOME names, and otherwise against the stand-in."""

import json
import subprocess
from contextlib import nullcontext

import pytest

from harness import shardwarden
from harness.faults import lose_volume, wipe_disk
from harness.kube import ApiError
from harness.managed import MOVABLE
from harness.nodes import NODES, Drains
from harness.wait import throughout, until
from harness.yugabyte import NEW, OLD, REAL_HOME, Yugabyte, promise_kept

long, exclusive = pytest.mark.long, pytest.mark.exclusive
stand_in_only = pytest.mark.skipif(bool(REAL_HOME), reason="needs the stand-in's hooks or its two versions")

ZONE = "topology.kubernetes.io/zone"
TOO_FEW = "tserver.replicas must be at least replicationFactor"
LOWERED = "replicationFactor cannot be lowered"


@pytest.fixture
def yugabyte(namespace):
    return Yugabyte(namespace)


def sized(factor, tservers):
    return {"replicationFactor": factor, "tserver": {"replicas": tservers}}


def wrongly_handled(yugabyte):
    """Each way from (4, 4) to an impossible spec that was accepted, or rejected without the rule."""

    def kubectl(*arguments, manifest=None):
        command = ["kubectl", "--namespace", yugabyte.namespace.name, *arguments]
        done = subprocess.run(command, input=json.dumps(manifest), capture_output=True, text=True, timeout=60)
        return done.stderr if done.returncode else "accepted"

    def apply(*flags):
        return kubectl("apply", "--filename=-", *flags, manifest=yugabyte.manifest(**sized(4, 3)))

    def patch(**spec):
        try:
            yugabyte.edit(**spec)
        except ApiError as error:
            return error.message
        return "accepted"

    outcomes = {
        "apply": (TOO_FEW, apply()),
        "server-side apply": (TOO_FEW, apply("--server-side", "--force-conflicts")),
        "scale": (TOO_FEW, kubectl("scale", f"yugabytecluster/{yugabyte.name}", "--replicas=3")),
        "patch": (TOO_FEW, patch(tserver={"replicas": 3})),
        "replicas removed": (TOO_FEW, patch(tserver={"replicas": None})),
        "tserver removed": (TOO_FEW, patch(tserver=None)),
        "factor raised": (TOO_FEW, patch(replicationFactor=5)),
        "factor lowered": (LOWERED, patch(**sized(3, 3))),
        "factor removed": (LOWERED, patch(replicationFactor=None)),
    }
    return {route: said for route, (rule, said) in outcomes.items() if rule not in said}


def assert_tidy(yugabyte, factor, tservers):
    """The universe knows just the members, each tablet has its copies, and nobody is left shunned."""
    pods = {pod.name for pod in yugabyte.pods()}
    assert len(pods) == tservers
    assert yugabyte.masters().keys() == {pod.name for pod in yugabyte.pool("master")}
    assert len(yugabyte.masters()) == factor
    until("the balancer rests", lambda: {len(held) for held in yugabyte.layout().values()} == {factor})
    assert yugabyte.holders() <= pods
    assert not pods & (yugabyte.blacklisted() | yugabyte.blacklisted("leader_blacklist"))
    assert yugabyte.breaches() == []


def pools_in_stopping_order(yugabyte, old):
    uids = {pod.uid for pod in old}
    stops = [pod for pod in yugabyte.namespace.pod_history() if pod.terminating and pod.uid in uids]
    return list({pod.uid: pod.labels["shardwarden.io/pool"] for pod in stops}.values())


def test_fewer_tservers_than_the_factor_are_rejected_by_every_route(yugabyte):
    """P3"""
    with pytest.raises(ApiError, match=TOO_FEW):
        yugabyte.submit(replicationFactor=4)
    yugabyte.submit(paused=True).edit(**sized(4, 4))

    assert wrongly_handled(yugabyte) == {}


def test_a_new_cluster_admits_no_default_password_knows_its_zones_and_rolls_masters_first(
    yugabyte, namespace
):
    yugabyte.password = password = """it's "quoted"; $HOME \\ 100%"""
    login = {"username": "yugabyte", "password": password}
    namespace["secrets"].create({"metadata": {"name": "mine"}, "stringData": login})
    yugabyte.submit(auth={"secretName": "mine"}, placement={"topologyZoneKey": ZONE})

    first = until("the Service has an endpoint", yugabyte.serving, 300)[0]
    assert not yugabyte.ysql_admits(first, "yugabyte", "yugabyte")
    assert not yugabyte.ycql_admits(first, "cassandra", "cassandra")
    assert yugabyte.ysql_admits(first, "yugabyte", password)
    assert yugabyte.ycql_admits(first, "yugabyte", password)

    yugabyte.wait_ready().add_table()
    zones = {pod.name: NODES.get(pod.node)["metadata"]["labels"][ZONE] for pod in yugabyte.pods()}
    assert {name: server["zone"] for name, server in yugabyte.tservers().items()} == zones
    assert len(set(zones.values())) == 3

    with promise_kept(yugabyte):
        old = yugabyte.start_roll()
        yugabyte.wait_replaced(old)

    assert pools_in_stopping_order(yugabyte, old) == ["master"] * 3 + ["tserver"] * 3
    assert_tidy(yugabyte, factor=3, tservers=3)
    (primary,) = (pod for pod in yugabyte.pool("master") if pod.labels["shardwarden.io/role"] == "primary")
    assert yugabyte.masters()[primary.name] == "LEADER"


@long
@pytest.mark.parametrize("operator", ["running", pytest.param("stopped", marks=exclusive)])
def test_the_cluster_ends_with_four_tservers_whichever_edits_the_operator_saw(yugabyte, operator):
    """P3"""
    yugabyte.create(**sized(3, 3)).add_table()

    with promise_kept(yugabyte):
        with shardwarden.stopped() if operator == "stopped" else nullcontext():
            yugabyte.edit(**sized(4, 4))
            if operator == "running":
                until("the operator has seen the edit", lambda: yugabyte.condition("Ready"))
            assert wrongly_handled(yugabyte) == {}
        yugabyte.wait_ready()

    assert_tidy(yugabyte, factor=4, tservers=4)
    assert "tolerates no more failures than 3" in yugabyte.condition("Available")["message"]


@long
@exclusive
def test_two_nodes_drained_at_once_cost_no_majority(yugabyte):
    yugabyte.create(storage=MOVABLE, master={"storage": MOVABLE}).add_table()
    nodes = set(sorted({pod.node for pod in yugabyte.members()})[:2])
    guests = [pod for pod in yugabyte.members() if pod.node in nodes]

    with promise_kept(yugabyte):
        with Drains(nodes, "--pod-selector=shardwarden.io/cluster") as drains:
            drains.finish(480)
        yugabyte.wait_replaced(guests)

    assert not nodes & {pod.node for pod in yugabyte.members()}
    assert_tidy(yugabyte, factor=3, tservers=3)


@long
def test_tservers_go_from_three_to_five_and_back_and_then_the_factor_to_five(yugabyte, namespace):
    """F1, E2"""
    yugabyte.create().add_table()

    with promise_kept(yugabyte):
        yugabyte.edit(tserver={"replicas": 5}).wait_ready()
        until("all five hold tablets", lambda: len(yugabyte.holders()) == 5, 180)
        five = {pod.name for pod in yugabyte.pods()}

        yugabyte.edit(tserver={"replicas": 3}).wait_ready()
        assert_tidy(yugabyte, factor=3, tservers=3)
        retired = five - {pod.name for pod in yugabyte.pods()}
        until("their claims are gone", lambda: not retired & namespace["persistentvolumeclaims"].names())

        yugabyte.edit(**sized(5, 5)).wait_ready()

    assert not retired & {pod.name for pod in yugabyte.pods()}
    assert_tidy(yugabyte, factor=5, tservers=5)


@long
def test_the_founder_and_a_tserver_that_lose_their_disks_are_replaced_under_new_indexes(yugabyte):
    """C3, E1"""
    yugabyte.create().add_table()
    universe = yugabyte.page("/api/v1/cluster-config")["cluster_uuid"]

    with promise_kept(yugabyte):
        for lose, pod in ((wipe_disk, yugabyte.founder()), (lose_volume, yugabyte.pods()[0])):
            lose(yugabyte, pod)
            until(
                f"{pod.name} is retired",
                lambda pod=pod: yugabyte.status and not yugabyte.member(pod.name),
                300,
            )
            yugabyte.wait_ready()

    assert yugabyte.page("/api/v1/cluster-config")["cluster_uuid"] == universe
    assert_tidy(yugabyte, factor=3, tservers=3)


@long
@stand_in_only
def test_a_tserver_stays_while_it_holds_tablets_though_the_move_reads_complete(yugabyte, namespace):
    """F1"""
    yugabyte.create(tserver={"replicas": 4}).add_table()
    until("all four hold tablets", lambda: len(yugabyte.holders()) == 4)
    claims = namespace["persistentvolumeclaims"]

    with promise_kept(yugabyte):
        with yugabyte.hook("hold-moves"):
            yugabyte.edit(tserver={"replicas": 3})
            (name,) = until("a tserver is blacklisted", yugabyte.blacklisted)
            leaving = namespace.pod(name)
            yugabyte.wait_saying(f"moving the data off {name}")
            assert "Percent complete = 100 " in yugabyte.admin("get_load_move_completion")

            def stays():
                kept = "deletionTimestamp" not in claims.get(name)["metadata"]
                return kept and not namespace.is_gone(leaving) and not namespace.pod(name).terminating

            throughout("the tserver and its claim stay", stays, 15)
        yugabyte.wait_replaced([leaving])

    until("its claim is gone", lambda: not claims.find(name))
    assert_tidy(yugabyte, factor=3, tservers=3)


@long
@stand_in_only
def test_html_or_an_error_with_status_200_stops_a_roll(yugabyte):
    """C1"""
    yugabyte.create().add_table()
    before = yugabyte.incarnations()

    def untouched():
        return yugabyte.incarnations() == before and not any(pod.terminating for pod in yugabyte.members())

    with promise_kept(yugabyte):
        with yugabyte.hook("garble", "html"):
            until("the operator has noticed", lambda: not yugabyte.holds("Ready"))
            old = yugabyte.start_roll()
            throughout("HTML stops no member", untouched, 12)
            with yugabyte.hook("garble", "error"):
                throughout("an error stops no member", untouched, 12)
        yugabyte.wait_replaced(old)


@long
@stand_in_only
def test_an_upgrade_can_be_taken_back_until_it_is_finalised(yugabyte):
    yugabyte.create().add_table()

    def go_to(version, first, then):
        old = yugabyte.members()
        yugabyte.edit(version=version).wait_replaced(old)
        assert yugabyte.versions() == {version}
        assert pools_in_stopping_order(yugabyte, old) == [first] * 3 + [then] * 3
        assert yugabyte.status["finalizedVersion"] == OLD

    with promise_kept(yugabyte):
        with pytest.raises(ApiError, match="once the cluster is Ready on it"):
            yugabyte.edit(version=NEW, finalizeVersion=NEW)
        go_to(NEW, "master", "tserver")
        yugabyte.wipe_status()
        assert yugabyte.wait_ready().status["finalizedVersion"] == OLD
        go_to(OLD, "tserver", "master")
        go_to(NEW, "master", "tserver")
        yugabyte.edit(finalizeVersion=NEW)
        with pytest.raises(ApiError, match="being finalised"):
            yugabyte.edit(version=OLD, finalizeVersion=None)
        until("it is final", lambda: yugabyte.status.get("finalizedVersion") == NEW)

    with pytest.raises(ApiError, match=r"422.*version"):
        yugabyte.edit(version=OLD, finalizeVersion=None)
    assert_tidy(yugabyte.wait_ready(), factor=3, tservers=3)


@long
@stand_in_only
def test_the_check_fails_when_two_tservers_are_deleted_around_the_gate(yugabyte, namespace):
    yugabyte.create().add_table()

    def delete_two():
        victims = yugabyte.pods()[:2]
        for pod in victims:
            namespace["pods"].delete(pod.name)
        yugabyte.wait_replaced(victims)

    with pytest.raises(AssertionError, match="lost its majority"), promise_kept(yugabyte):
        delete_two()

    assert yugabyte.wrong() == []


@long
def test_a_factor_of_one_is_rolled_by_replacing_and_a_lower_one_is_not_taken_on_recreation(yugabyte):
    yugabyte.create(**sized(1, 1)).add_table()

    with promise_kept(yugabyte):
        yugabyte.roll()
        assert_tidy(yugabyte, factor=1, tservers=1)
        assert yugabyte.indexes() == {1}
        yugabyte.edit(**sized(3, 3)).wait_ready()

    yugabyte.resource.delete(yugabyte.name)
    until("the pods are gone", lambda: not yugabyte.members())
    assert "replication factor of 3" in yugabyte.submit(**sized(1, 1)).wait_stalled("InvalidConfig")
    assert yugabyte.edit(**sized(3, 3)).wait_ready().wrong() == []
    assert yugabyte.indexes() == {1, 2, 3}
