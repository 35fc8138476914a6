"""`can-drain`, held against real drains."""

import random

import pytest

from harness import cli, shardwarden
from harness.clickhouse import ClickHouse
from harness.cluster import CLUSTER, SENTINEL, Cluster
from harness.database import Database
from harness.namespace import Namespace
from harness.nodes import NODES, Drains, uncordon_all
from harness.qdrant import Qdrant
from harness.solr import Solr
from harness.wait import throughout, until
from harness.yugabyte import Yugabyte

pytestmark = pytest.mark.exclusive

EVERY_KIND = [CLUSTER] * 4 + [SENTINEL, Qdrant] * 2 + [Solr, ClickHouse, Yugabyte]
THREE_ZOOKEEPERS = {"type": "ZooKeeper", "replicas": 3}


def random_layout(dice, namespace, kind):
    """Volumes stay on their nodes, so a drain ends only if its nodes can be down together."""
    copies = dice.choice([1, 2, 2, 3])
    budget = {"mode": dice.choice(["Shard", "Shard", "Cluster"]), "maxUnavailable": dice.randint(1, 2)}
    spec = {"podDisruptionBudget": budget}
    if kind in (CLUSTER, SENTINEL) and copies > 1 and dice.random() < 0.5:
        crowded = [
            {
                "key": "kubernetes.io/hostname",
                "operator": "NotIn",
                "values": [dice.choice(sorted(NODES.names()))],
            }
        ]
        terms = {"nodeSelectorTerms": [{"matchExpressions": crowded}]}
        affinity = {"nodeAffinity": {"requiredDuringSchedulingIgnoredDuringExecution": terms}}
        spec["podTemplate"] = {"spec": {"affinity": affinity}}
    if kind in (CLUSTER, SENTINEL):
        shards = {"shards": dice.randint(1, 3)} if kind == CLUSTER else {}
        return Cluster(namespace, kind).create(replicas=copies - 1, **shards, **spec)
    if kind is Qdrant:
        return Qdrant(namespace).create(size=dice.randint(3, 5), **spec).add_collection("points", 2, copies)
    if kind is Solr:
        return Solr(namespace).create(replicas=3, **spec).add_collection("books", 2, copies)
    if kind is ClickHouse:
        return (
            ClickHouse(namespace)
            .create(shards=2, replicas=2, keeper=THREE_ZOOKEEPERS, **spec)
            .add_table("rows")
        )
    return Yugabyte(namespace).create(tserver={"replicas": dice.randint(3, 4)}, **spec).add_table()


def hold_against_a_drain(managed, nodes):
    """Returns the answer."""

    def answer():
        said = cli.as_json("can-drain", *nodes)
        return said if said["answer"] != "Unknown" else None

    if isinstance(managed, Database):
        until("the status shows the data", lambda: managed.is_settled() and managed.status.get("shards"))
    said = until("the information is current", answer)
    assert cli.run("can-drain", *nodes).returncode == ["Yes", "No"].index(said["answer"])
    assert not managed.status.get("disruptions")
    guests = [pod for pod in managed.members() if pod.node in nodes]

    with Drains(nodes, "--pod-selector=shardwarden.io/cluster") as drains:
        if said["answer"] == "Yes":
            drains.finish()
        else:
            until(f"an eviction is refused, as {said}", lambda: "will retry" in drains.output)
            throughout(f"a pod stays, as {said}", lambda: not all(map(managed.namespace.is_gone, guests)), 12)
    uncordon_all()
    return said["answer"]


@pytest.mark.parametrize(
    "seeds", [range(4, 6), pytest.param(range(2 * len(EVERY_KIND)), marks=pytest.mark.long)], ids=len
)
def test_in_random_layouts_it_agrees_with_what_drains_then_do(turn, seeds):
    answers = set()
    for seed in seeds:
        dice = random.Random(seed)
        with Namespace("test") as namespace:
            managed = random_layout(dice, namespace, EVERY_KIND[seed // 2])
            nodes = set(dice.sample(sorted(NODES.names()), 1 + seed % 2))
            answers.add(answer := hold_against_a_drain(managed, nodes))
            print(f"seed {seed}: {managed.kind} on {sorted(nodes)}: {answer}")
    assert answers == {"Yes", "No"}


def test_it_lists_the_copy_that_would_come_first_and_says_when_it_is_stale(cluster):
    cluster.create(shards=1, replicas=0)
    only = cluster.primary()

    said = cli.run("can-drain", "-l", f"kubernetes.io/hostname={only.node}")
    assert said.returncode == 0
    assert f"copy first {only.name} holds the only copy of shard 0" in said.stdout
    assert "no node would be left" in cli.run("can-drain", *NODES.names()).stdout

    with shardwarden.stopped():
        said = cli.run("can-drain", only.node)
        assert "no replica of the operator is ready" in cli.run("status", "-A").stdout
    assert said.returncode == 2
    assert "no replica of the operator is ready" in said.stdout
