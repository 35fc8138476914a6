"""What is particular to ValkeySentinel. The `valkey` fixture runs the shared behaviour on it too."""

import pytest
from valkey import Valkey

from harness.checker import promise_kept
from harness.servers import CLIENT_ERRORS, PORT, SENTINEL_PORT
from harness.wait import until


def wait_services_lead_to_the_primary(sentinel):
    primary, domain = sentinel.primary(), f"{sentinel.namespace.name}.svc"
    identity = sentinel.server(primary).info("server")["run_id"]

    def both_agree():
        data = Valkey(f"cache.{domain}", PORT, **sentinel.login())
        sentinels = Valkey(f"cache-sentinel.{domain}", SENTINEL_PORT, **sentinel.login())
        named = sentinels.sentinel_master("cache")["ip"]
        return data.info("server")["run_id"] == identity and named == sentinel.host(primary)

    until(f"both Services lead to {primary.name}", both_agree, timeout=10, tolerating=CLIENT_ERRORS)


def peers(sentinel):
    return [
        sentinel.server(pod).sentinel_master("cache")["num-other-sentinels"] for pod in sentinel.sentinels()
    ]


def test_a_roll_loses_nothing_crashes_no_sentinel_and_the_service_follows_the_primary(sentinel, namespace):
    sentinel.create()
    assert (len(sentinel.pods()), len(sentinel.sentinels())) == (3, 3)
    wait_services_lead_to_the_primary(sentinel)
    before = sentinel.primary()

    with promise_kept(sentinel):
        sentinel.roll()

    assert sentinel.primary().name != before.name
    wait_services_lead_to_the_primary(sentinel)
    assert {pod.name for pod in namespace.pod_history() if pod.restarts} == set()
    assert peers(sentinel) == [2, 2, 2], "a restarted sentinel must not be counted twice"


@pytest.mark.long
def test_the_role_label_follows_a_failover_that_the_operator_did_not_make(sentinel, namespace):
    sentinel.create_one_shard()
    (replica,) = sentinel.replicas()

    sentinel.server(sentinel.sentinels()[0]).execute_command("SENTINEL", "FAILOVER", "cache", "COORDINATED")
    until("the replica is promoted", lambda: sentinel.has_role(replica, "primary"))

    def labelled_primary():
        return [pod.name for pod in sentinel.pods() if pod.labels.get("shardwarden.io/role") == "primary"]

    until("the label is right", lambda: labelled_primary() == [replica.name], timeout=3)
    wait_services_lead_to_the_primary(sentinel)


@pytest.mark.long
def test_the_sentinel_pool_grows_and_shrinks_and_leaves_no_stale_voter(sentinel):
    sentinel.create_one_shard()

    with promise_kept(sentinel):
        for size in (5, 3):
            sentinel.edit(sentinel={"replicas": size}).wait_ready()
            until(f"{size} sentinels know each other", lambda n=size: peers(sentinel) == [n - 1] * n)
