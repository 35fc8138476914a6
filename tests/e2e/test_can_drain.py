"""`can-drain`, held against real drains."""

import random

import pytest

from harness import cli, shardwarden
from harness.cluster import CLUSTER, SENTINEL, Cluster
from harness.namespace import Namespace
from harness.nodes import NODES, Drains, uncordon_all
from harness.qdrant import Qdrant
from harness.wait import throughout, until

pytestmark = pytest.mark.exclusive


def random_layout(dice, namespace):
    """Volumes stay on their nodes, so a drain ends only if its nodes can be down together."""
    nodes = dice.sample(sorted(NODES.names()), dice.randint(2, 3))
    terms = [{"matchExpressions": [{"key": "kubernetes.io/hostname", "operator": "In", "values": nodes}]}]
    affinity = {"requiredDuringSchedulingIgnoredDuringExecution": {"nodeSelectorTerms": terms}}
    spec = {
        "podTemplate": {"spec": {"affinity": {"nodeAffinity": affinity}}},
        "podDisruptionBudget": {"mode": dice.choice(["Shard", "Shard", "Cluster"])},
    }
    spec["podDisruptionBudget"]["maxUnavailable"] = dice.randint(1, 2)
    kind = dice.choice([CLUSTER, CLUSTER, SENTINEL, None])
    if kind is None:
        return Qdrant(namespace).create(size=dice.randint(3, 5), **spec).add_collection("points", 2, 2)
    shards = {"shards": dice.randint(1, 3)} if kind == CLUSTER else {}
    return Cluster(namespace, kind).create(replicas=dice.randint(1, 2), **shards, **spec)


def hold_against_a_drain(managed, nodes):
    """Returns the answer."""

    def answer():
        said = cli.as_json("can-drain", *nodes)
        return said if said["answer"] != "Unknown" else None

    writes = len(shardwarden.writes(managed.namespace.name))
    said = until("the information is current", answer)
    assert cli.run("can-drain", *nodes).returncode == ["Yes", "No"].index(said["answer"])
    assert len(shardwarden.writes(managed.namespace.name)) == writes
    guests = [pod for pod in managed.members() if pod.node in nodes]

    with Drains(nodes, "--pod-selector=shardwarden.io/cluster") as drains:
        if said["answer"] == "Yes":
            drains.finish(60)
        else:
            until("an eviction is refused", lambda: "will retry" in drains.output)
            throughout(f"a pod stays, as {said}", lambda: not all(map(managed.namespace.is_gone, guests)), 7)
    uncordon_all()
    return said["answer"]


@pytest.mark.parametrize("seeds", [range(2), pytest.param(range(2, 16), marks=pytest.mark.long)], ids=str)
def test_in_random_layouts_it_agrees_with_what_drains_then_do(turn, seeds):
    answers = set()
    for seed in seeds:
        dice = random.Random(seed)
        with Namespace("test") as namespace:
            managed = random_layout(dice, namespace)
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
