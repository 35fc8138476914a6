"""The three modes of podDisruptionBudget, and the objects that mirror them."""

from harness.checker import promise_kept
from harness.faults import slow_sync
from harness.kube import name_of
from harness.wait import until


def selects(budget, pod):
    selector, labels = budget["spec"]["selector"], pod["metadata"]["labels"]
    tests = {
        "In": lambda term: labels.get(term["key"]) in term["values"],
        "NotIn": lambda term: labels.get(term["key"]) not in term["values"],
        "Exists": lambda term: term["key"] in labels,
        "DoesNotExist": lambda term: term["key"] not in labels,
    }
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        tests[term["operator"]](term) for term in selector.get("matchExpressions", [])
    )


def pods_ever_under_two_budgets(namespace):
    """Replays both watches in etcd's order, so that no overlap is too brief to be seen."""
    world = {"Pod": {}, "PodDisruptionBudget": {}}
    changes = [(change, "Pod") for change in namespace.watch("pods").history]
    changes += [(change, "PodDisruptionBudget") for change in namespace.watch("poddisruptionbudgets").history]
    overlapped = set()
    for change, kind in sorted(changes, key=lambda entry: entry[0].revision):
        world[kind][name_of(change.obj)] = change.obj
        if change.deleted:
            del world[kind][name_of(change.obj)]
        for name, pod in world["Pod"].items():
            if sum(selects(budget, pod) for budget in world["PodDisruptionBudget"].values()) > 1:
                overlapped.add(name)
    return overlapped


def wait_budgets(namespace, expected):
    """`expected` holds each budget's minAvailable and the number of pods that it covers."""

    def shapes():
        budgets = namespace.watch("poddisruptionbudgets").objects.values()
        return [(budget["spec"].get("minAvailable"), budget["status"]["expectedPods"]) for budget in budgets]

    until(f"the budgets are {expected}", lambda: shapes() == expected, timeout=30)


def test_each_mode_sets_its_own_limit_and_no_pod_is_ever_under_two_budgets(cluster, namespace):
    namespace.watch("poddisruptionbudgets")
    cluster.create(shards=2, replicas=1)
    wait_budgets(namespace, [(1, 2), (1, 2)])

    cluster.edit(podDisruptionBudget={"mode": "Cluster"}).wait_ready()
    wait_budgets(namespace, [(3, 4)])
    (first,), (in_another_shard,) = cluster.replicas(0), cluster.replicas(1)
    with promise_kept(cluster):
        with slow_sync(cluster, cluster.primary(0)):
            assert namespace.evict(first).granted
            refusal = namespace.evict(in_another_shard)
            assert refusal.code == 429
            assert first.name in refusal.message
        cluster.wait_replaced([first])

    cluster.edit(podDisruptionBudget={"mode": "Shard", "maxUnavailable": None, "minAvailable": "50%"})
    wait_budgets(namespace, [(1, 2), (1, 2)])

    cluster.edit(podDisruptionBudget={"mode": "Disabled", "minAvailable": None}).wait_ready()
    wait_budgets(namespace, [])
    primary, (replica,) = cluster.primary(0), cluster.replicas(0)
    with slow_sync(cluster, primary):
        assert namespace.evict(replica).granted
        assert namespace.evict(primary, dryRun=["All"]).granted

    assert pods_ever_under_two_budgets(namespace) == set()
