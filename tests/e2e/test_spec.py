"""The API server alone decides which specs are possible."""

import re
import subprocess
from pathlib import Path

import pytest
import yaml

from harness import shardwarden
from harness.cluster import CLUSTER, SENTINEL, Cluster
from harness.kube import ApiError
from harness.solr import Solr

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.yaml"))

# Each spec, with a word that the rejection must hold.
IMPOSSIBLE = [
    ({"podDisruptionBudget": {"minAvailable": 1, "maxUnavailable": 1}}, "minAvailable"),
    ({"podDisruptionBudget": {"maxUnavailable": -1}}, "maxUnavailable"),
    ({"podDisruptionBudget": {"maxUnavailable": "half"}}, "maxUnavailable"),
    ({"podDisruptionBudget": {"minAvailable": "150%"}}, "minAvailable"),
    ({"podDisruptionBudget": {"mode": "Sometimes"}}, "mode"),
    ({"podDisruptionBudget": {"minAvailable": 50}}, "minAvailable"),
    ({"podDisruptionBudget": {"mode": "Disabled", "maxUnavailable": 1}}, "Disabled"),
    ({"resources": {"requests": {"memory": "2Gi"}, "limits": {"memory": "1Gi"}}}, "limit"),
    ({"replicas": -1}, "replicas"),
    ({"rollout": {"maxParallel": 0}}, "maxParallel"),
    ({"version": None}, "version"),
    ({"version": "latest"}, "version"),
    ({"version": "8.1.0"}, "9.0"),
    ({"storage": {"size": "plenty"}}, "size"),
    ({"storage": {"disposable": True}}, "ephemeral"),
    ({"storage": {"ephemeral": True, "storageClassName": "local"}}, "ephemeral"),
    ({"auth": {"disabled": True, "secretName": "mine"}}, "secretName"),
    ({"config": {"port": 7000}}, "port"),
    ({"configFiles": [{"path": "a.conf"}]}, "secretName"),
    ({"configFiles": [{"path": "a.conf", "secretName": "a", "configMapName": "a"}]}, "secretName"),
    ({"configFiles": [{"path": "../a.conf", "secretName": "a"}]}, "path"),
]
IMPOSSIBLE_FOR = {
    CLUSTER: [({"shards": 0}, "shards")],
    SENTINEL: [({"sentinel": {"replicas": 0}}, "replicas")],
}


def rejection(write, *args):
    try:
        write(*args)
    except ApiError as error:
        return error.message if error.code == 422 else ""
    return ""


def wrongly_handled(cluster):
    """Each impossible write that was accepted, or rejected without the telling word."""

    resource, kind = cluster.resource, cluster.kind

    def create(name, spec):
        return rejection(resource.create, cluster.manifest(**spec) | {"metadata": {"name": name}}, True)

    def edit(**spec):
        return rejection(resource.patch, "cache", {"spec": spec})

    outcomes = [(spec, word, create("cache", spec)) for spec, word in IMPOSSIBLE + IMPOSSIBLE_FOR[kind]]
    outcomes += [(name, "name", create(name, {})) for name in ("x" * 41, "1st", "a.b")]

    resource.create(cluster.manifest(version="10.0.0"))
    resource.patch("cache/status", {"status": {"version": "10.0.0"}})
    outcomes += [
        ("persistent to ephemeral", "ephemeral", edit(storage={"ephemeral": True})),
        ("turning TLS on", "tls", edit(tls={"secretName": "tls"})),
        ("back to an older major version", "version", edit(version="9.1.0")),
        ("scale below 0", "spec", rejection(resource.patch, "cache/scale", {"spec": {"replicas": -1}})),
    ]
    resource.patch("cache", {"spec": {"version": "10.9.0"}})
    resource.patch("cache", {"spec": {"version": "10.0.0"}})  # a version that never ran can be taken back
    resource.delete("cache")
    return [(kind, what, message or "accepted") for what, word, message in outcomes if word not in message]


@pytest.mark.exclusive
def test_with_the_operator_stopped_impossible_specs_are_rejected_and_only_members_cannot_be_evicted(
    namespace,
):
    with shardwarden.stopped():
        wrong = [case for kind in IMPOSSIBLE_FOR for case in wrongly_handled(Cluster(namespace, kind))]
        member, bystander = namespace.evict("cache-valkey-n0"), namespace.evict("web-0")

    assert wrong == []
    assert "failed calling webhook" in member.message
    assert bystander.code == 404, "the request should get past admission, to find no such pod"


def test_solr_cannot_take_a_port_of_its_zookeeper(namespace):
    solr = Solr(namespace)
    clashing = solr.manifest(solrAddressability={"podPort": 2181})
    assert "podPort" in rejection(solr.resource.create, clashing, True)


def test_every_example_is_accepted(namespace):
    assert EXAMPLES
    for example in EXAMPLES:
        accepted = namespace.kubectl(
            "create", "--dry-run=server", "--output=name", "--filename", str(example)
        )
        assert len(accepted.split()) == len(list(yaml.safe_load_all(example.read_text())))


def test_every_manifest_in_the_docs_is_accepted(namespace):
    """One that is only a part of a spec goes into the example for its page's engine."""
    root = EXAMPLES[0].parents[1]
    bases = {
        "clickhouse": "clickhouse",
        "qdrant": "qdrant",
        "solr": "solr",
        "zookeeper": "solr",
        "yugabyte": "yugabyte",
    }
    manifests = []
    for page in [root / "README.md", *(root / "docs").glob("*.md")]:
        for block in map(yaml.safe_load, re.findall(r"```yaml\n(.*?)```", page.read_text(), re.DOTALL)):
            base = yaml.safe_load((root / "examples" / f"{bases.get(page.stem, 'cluster')}.yaml").read_text())
            manifests.append(block if "kind" in block else base | {"spec": base["spec"] | block})

    assert len(manifests) > 4
    for manifest in manifests:
        command = ["kubectl", "--namespace", namespace.name, "create", "--dry-run=server", "--filename=-"]
        subprocess.run(command, input=yaml.safe_dump(manifest), text=True, check=True)


def test_kubectl_explains_the_fields(namespace):
    for field in ("valkeycluster.spec.shards", "valkeysentinel.spec.podDisruptionBudget.mode"):
        description = namespace.kubectl("explain", field).partition("DESCRIPTION:")[2].strip()
        assert description not in ("", "<empty>")


def test_a_resource_whose_pods_are_rejected_holds_up_no_other_cluster(cluster, namespace):
    nonsense = {"spec": {"restartPolicy": "Sometimes"}}
    bad = Cluster(namespace, name="bad").submit(podTemplate=nonsense)
    assert "Sometimes" in bad.wait_stalled("PodRejected")

    cluster.create_one_shard().roll()

    assert bad.pods() == []
