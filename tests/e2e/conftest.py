"""Gives each test a namespace, keeps `exclusive` tests apart from all others, and explains failures."""

import fcntl

import pytest

from harness import nodes, shardwarden
from harness.cluster import CLUSTER, SENTINEL, Cluster
from harness.diagnosis import diagnose, leaks
from harness.kube import Resource, name_of, sandbox_state
from harness.namespace import SCRATCH_LABEL, Namespace
from harness.wait import until


def is_exclusive(test):
    return test.get_closest_marker("exclusive") is not None


def pytest_collection_modifyitems(items):
    items.sort(key=is_exclusive)  # last, so that no worker waits for the sandbox while others could run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    if call.when == "call" and report.failed and "namespace" in item.funcargs:
        try:
            report.sections.extend(diagnose(item.funcargs["namespace"]))
        except Exception as error:  # must not replace the test's own failure
            report.sections.append(("diagnosis cut short", repr(error)))
    return report


def earlier_pods_have_ended():
    scratch = Resource("namespaces").all(SCRATCH_LABEL)
    ending = [name_of(namespace) for namespace in scratch if namespace["status"]["phase"] == "Terminating"]
    return not any(Resource("pods", namespace).all() for namespace in ending)


@pytest.fixture
def turn(request):
    """A readers-writer lock on the sandbox, across pytest's worker processes."""
    exclusive = is_exclusive(request.node)
    with (sandbox_state() / "tests.lock").open("a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX if exclusive else fcntl.LOCK_SH)
        if exclusive:
            until("the pods of earlier tests have ended", earlier_pods_have_ended)
            shardwarden.scale(shardwarden.REPLICAS)  # also waits out a deploy's last old pod
        yield
        if exclusive:
            nodes.uncordon_all()
            shardwarden.scale(shardwarden.REPLICAS)


@pytest.fixture
def namespace(turn):
    with Namespace("test") as namespace:
        yield namespace
        assert leaks(namespace) == []


@pytest.fixture
def cluster(namespace):
    """A ValkeyCluster named `cache`, not yet created."""
    return Cluster(namespace, CLUSTER)


@pytest.fixture
def sentinel(namespace):
    """A ValkeySentinel named `cache`, not yet created."""
    return Cluster(namespace, SENTINEL)


@pytest.fixture(params=[CLUSTER, pytest.param(SENTINEL, marks=pytest.mark.long)])
def valkey(request, namespace):
    """Each kind in turn."""
    return Cluster(namespace, request.param)
