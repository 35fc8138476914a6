"""P5: what the two placement keys mean, with the real scheduler. Every kind shares this logic."""

from collections import Counter

import pytest

from harness.clickhouse import ClickHouse
from harness.nodes import labelled

pytestmark = [pytest.mark.long, pytest.mark.exclusive]

RACK, HOSTNAME = "example.com/rack", "kubernetes.io/hostname"


@pytest.fixture
def clickhouse(namespace):
    return ClickHouse(namespace)


def nodes_of(clickhouse, shard):
    return Counter(pod.node for pod in clickhouse.shard(shard))


def test_each_shard_is_balanced_over_a_custom_label_and_stays_so_when_a_member_is_replaced(clickhouse):
    with labelled(RACK, {"node-1": "left", "node-2": "right"}):  # node-3 has no rack
        clickhouse.create(shards=2, replicas=2, placement={"topologyZoneKey": RACK})
        old = clickhouse.shard(1)[0]
        clickhouse.annotate("replace", old.name)
        clickhouse.wait_replaced([old])

    assert nodes_of(clickhouse, 0) == nodes_of(clickhouse, 1) == {"node-1": 1, "node-2": 1}


def test_exclusion_leaves_the_surplus_pending_and_the_dense_layout_schedules(clickhouse):
    with labelled(RACK, {"node-1": "left", "node-2": "right"}):
        message = clickhouse.submit(shards=2, replicas=2, placement={"nodeHostnameKey": RACK}).wait_stalled(
            "Unschedulable"
        )
        pending = [pod.name for pod in clickhouse.pods() if not pod.node]
        assert sorted(pod.node for pod in clickhouse.pods()) == ["", "", "node-1", "node-2"]
        assert all(
            words in message
            for words in [*pending, "nodeHostnameKey", "4 pods", "2 nodes", "topologyZoneKey"]
        )

        clickhouse.edit(placement={"nodeHostnameKey": None, "topologyZoneKey": HOSTNAME}).wait_ready()

    assert [len(nodes_of(clickhouse, shard)) for shard in (0, 1)] == [2, 2]


def test_a_label_that_no_node_has_is_named(clickhouse):
    message = clickhouse.submit(replicas=1, placement={"topologyZoneKey": RACK}).wait_stalled("Unschedulable")
    assert f"{RACK}, of which 0 values" in message


def test_the_status_tells_of_a_shard_whose_copies_share_a_node(clickhouse):
    clickhouse.create(replicas=2, podTemplate={"spec": {"nodeSelector": {HOSTNAME: "node-2"}}})
    assert "all copies of shard 0 are on node node-2" in clickhouse.condition("Available")["message"]
