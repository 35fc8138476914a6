"""Installing, upgrading and removing the operator under a running database."""

import json
import ssl
import subprocess
from base64 import b64decode
from contextlib import contextmanager

import pytest
import yaml

from harness import shardwarden
from harness.checker import promise_kept
from harness.cli import ROOT
from harness.cluster import Cluster
from harness.kube import Resource
from harness.managed import MOVABLE
from harness.namespace import Namespace
from harness.nodes import SANDBOX, Drains
from harness.wait import throughout, until

long, exclusive = pytest.mark.long, pytest.mark.exclusive

CHART = ROOT / "charts" / "shardwarden"
WEBHOOKS = Resource("validatingwebhookconfigurations")


def output(*command, **options):
    return subprocess.check_output(command, text=True, **options)


def helm(*arguments):
    return output("helm", "--namespace", shardwarden.NAMESPACE, *arguments)


def install(*flags):
    helm("upgrade", "--install", "--force-conflicts", "shardwarden", CHART, *flags)
    wait_rolled_out()


def wait_rolled_out():
    output(
        "kubectl", "--namespace", shardwarden.NAMESPACE, "rollout", "status", "deployment", "--timeout=90s"
    )
    shardwarden.scale(shardwarden.REPLICAS)


@contextmanager
def put_back():
    tag = json.loads(helm("get", "values", "shardwarden", "--output=json"))["image"]["tag"]
    try:
        yield f"--set-string=image.tag={tag}"
    finally:
        install(f"--set-string=image.tag={tag}")


@exclusive
def test_the_release_archive_works_by_itself_and_takes_over_from_an_uninstalled_chart(
    cluster, namespace, tmp_path
):
    output("tar", "-C", tmp_path, "-xf", output(ROOT / "dev", "package").split()[-1], cwd=ROOT)
    (release,) = tmp_path.iterdir()
    for library in ("/lib64/ld-linux-x86-64.so.2", *(f"/lib/x86_64-linux-gnu/lib{c}.so.6" for c in "cm")):
        output("install", "-D", library, f"{tmp_path}{library}")
    in_bare_root = ("chroot", tmp_path, f"/{release.name}/bin/shardwarden", "version")
    # Without /proc, the loader must be told where the program is.
    assert output(*in_bare_root, env={"PATH": "/usr/sbin", "LD_ORIGIN_PATH": f"/{release.name}/bin"}).strip()

    namespace.kubectl("apply", "--filename", str(release / "examples" / "cluster.yaml"))
    running = cluster.refresh().wait_ready().incarnations()
    plugin = ("sh", "-c", f'PATH={release}/bin:$PATH exec kubectl "$@"', "-")
    assert "6/6 in sync" in output(*plugin, "shardwarden", "status", "-n", namespace.name)
    assert "can-drain" in output(*plugin, "__complete", "shardwarden", "can", stderr=subprocess.DEVNULL)

    manifest = f"--filename={release}/shardwarden.yaml"
    with put_back(), promise_kept(cluster):
        helm("uninstall", "shardwarden", "--wait")
        assert not WEBHOOKS.find("shardwarden")
        until("the operator has ended", lambda: not shardwarden.pods())

        output(SANDBOX, "load", release / "shardwarden-image.tar")
        output("kubectl", "apply", "--server-side", manifest)
        try:
            wait_rolled_out()
            assert namespace.evict(cluster.primary(), dryRun=["All"]).granted
        finally:
            output("kubectl", "delete", manifest, "--selector=app.kubernetes.io/name=shardwarden")

    assert cluster.incarnations() == running


@long
@exclusive
def test_an_upgrade_and_a_killed_leader_in_the_middle_of_a_drain_restart_nothing_and_abort_nothing(cluster):
    cluster.create(shards=3, replicas=1, storage=MOVABLE)
    output(ROOT / "dev", "image", "localhost/shardwarden:rebuilt")
    output(SANDBOX, "load", ROOT / "build" / "shardwarden-image.tar")

    def kill_leader():
        shardwarden.PODS.delete(until("one leads", shardwarden.leader).name, gracePeriodSeconds=1)

    with put_back(), promise_kept(cluster):
        for trouble in (lambda: install("--set=image.tag=rebuilt"), kill_leader):
            node = cluster.primary().node
            guests = [pod for pod in cluster.pods() if pod.node == node]
            others = {(pod.uid, pod.restarts) for pod in cluster.pods() if pod.node != node}
            with Drains({node}, "--pod-selector=shardwarden.io/cluster") as drains:
                until("the drain is under way", lambda: cluster.status.get("disruptions"))
                trouble()
                drains.finish()
            output("kubectl", "uncordon", node)
            cluster.wait_replaced(guests)
            assert others <= cluster.incarnations()


@long
@exclusive
def test_a_certificate_that_is_due_is_renewed_without_a_gap(cluster, namespace, tmp_path):
    cluster.create_one_shard()
    secrets = Resource("secrets", shardwarden.NAMESPACE)
    request = ("openssl", "req", "-x509", "-newkey=ed25519", "-nodes", "-subj=/CN=due", "-days=30")
    due = output(*request, "-keyout", tmp_path / "key")
    operators = shardwarden.pods()

    def served():
        assert namespace.evict(cluster.replicas()[0], dryRun=["All"]).granted
        return {ssl.get_server_certificate((pod.ip, 9443)) for pod in operators}

    def stored():
        return b64decode(secrets.get("shardwarden-webhook")["data"]["tls.crt"]).decode()

    (old,) = served()
    secrets.patch("shardwarden-webhook", {"stringData": {"tls.crt": due}})

    until("both replicas serve a new one", lambda: served() == {stored()} - {old, due}, 60)
    assert shardwarden.pods() == operators


@long
@exclusive
def test_an_operator_for_one_namespace_has_no_right_to_another_and_leaves_it_alone(cluster, namespace):
    account = f"--as=system:serviceaccount:{shardwarden.NAMESPACE}:shardwarden"
    with put_back() as tag, Namespace("test") as other:
        install(tag, f"--set=watchNamespace={namespace.name}")
        ignored = Cluster(other).submit()

        cluster.create_one_shard()
        assert namespace.evict(cluster.primary()).granted
        throughout("the other namespace has no pods", lambda: not ignored.members(), 2)
        with pytest.raises(subprocess.CalledProcessError):
            other.kubectl("auth", "can-i", "get", "secrets", account)


def test_the_operator_passes_pod_security_and_the_chart_names_a_misspelt_value():
    label = ("namespace", shardwarden.NAMESPACE, "pod-security.kubernetes.io/enforce=restricted")
    output("kubectl", "label", "--overwrite", "--dry-run=server", "--warnings-as-errors", *label)

    misspelt = subprocess.run(["helm", "template", CHART, "--set=replica=1"], capture_output=True, text=True)
    assert "replica" in misspelt.stderr


@pytest.mark.parametrize(
    ("generation", "holds", "paused", "health"),
    [
        (2, {"Available", "Ready"}, "false", "Healthy"),
        (1, {"Available", "Ready"}, "false", "Progressing"),
        (2, {"Available"}, "false", "Progressing"),
        (2, {"Available", "Stalled"}, "false", "Degraded"),
        (2, set(), "false", "Degraded"),
        (2, {"Available"}, "true", "Suspended"),
    ],
)
def test_argo_cd_is_told_the_health_of_the_present_generation(generation, holds, paused, health):
    settings = yaml.safe_load((CHART / "files" / "argocd-health.yaml").read_text())["data"]
    script = yaml.safe_load(settings["resource.customizations"])["shardwarden.io/*"]["health.lua"]
    conditions = ",".join(
        f"{{type='{kind}', status='{kind in holds}', observedGeneration={generation}}}"
        for kind in ("Available", "Ready", "Stalled")
    )
    status = f"{{founded=true, conditions={{{conditions}}}}}"
    resource = f"obj = {{metadata={{generation=2}}, spec={{paused={paused}}}, status={status}}}"

    assert output("lua5.1", "-e", f"{resource} io.write((function() {script} end)().status)") == health
