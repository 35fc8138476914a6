"""`status`, `restart` and `replace`, and how they find the API server."""

import json
import os
import pty
import subprocess

import pytest

from harness import cli
from harness.checker import promise_kept
from harness.data import fill, missing
from harness.faults import lose_volume
from harness.wait import until

READ = {"apiGroups": [""], "resources": ["pods", "nodes"], "verbs": ["get", "list"]}
OURS = {"apiGroups": ["shardwarden.io"], "resources": ["*"], "verbs": ["get", "list", "patch"]}


def test_status_draws_each_copy_under_its_node_and_follows_a_restart(cluster, namespace, tmp_path):
    cluster.create(shards=2, replicas=1)
    here = ("-n", namespace.name)

    lines = cli.run("status", *here).stdout.splitlines()
    for pod in cluster.pods():
        (row,) = (line for line in lines if line.startswith(f"  shard {cluster.shard_of(pod)}"))
        (heads,) = (line for line in lines if line.lstrip().startswith("node-"))
        cell = row[heads.index(pod.node) :].split("  ")[0].split()
        assert pod.name.rpartition("-")[2] + "*" * cluster.has_role(pod, "primary") in cell
    assert "zone-a" in cli.run("status", "valkeycluster/cache", "--by=zone", *here).stdout
    assert cli.as_json("status", "cache", f"-n={namespace.name}")["clusters"][0]["status"]["inSync"] == "4/4"
    assert cli.run("__complete", "restart", *here, "ca").stdout == "cache\n:4\n"

    ours, theirs = pty.openpty()
    subprocess.run([cli.BINARY, "status", *here], stdout=theirs, check=True)
    assert b"\x1b[32m" in os.read(ours, 4096)
    assert "\x1b" not in "".join(lines)

    old, shown = cluster.members(), tmp_path / "shown"
    with shown.open("w") as out, subprocess.Popen([cli.BINARY, "status", "-w", *here], stdout=out) as watch:
        try:
            with promise_kept(cluster):
                assert cli.run("restart", "cache", *here).returncode == 0
                cluster.refresh().wait_replaced(old)
        finally:
            watch.kill()
    assert "Roll of cache-valkey-n" in shown.read_text()


def test_one_member_is_restarted_or_replaced_and_no_other(cluster, namespace):
    cluster.create_one_shard()
    here = ("-n", namespace.name)
    primary, (replica,) = cluster.primary(), cluster.replicas()

    with promise_kept(cluster):
        assert cli.run("restart", "cache", "--member", primary.name, *here).returncode == 0
        cluster.refresh().wait_replaced([primary])
        assert not namespace.is_gone(replica)

        restarted = namespace.pod(primary.name)
        assert cli.as_json("replace", "cache", "--member", replica.name, *here)["value"] == replica.name
        cluster.refresh().wait_replaced([replica])

    assert not namespace.is_gone(restarted)
    assert cluster.indexes() == {int(primary.name[-1]), 2}


@pytest.mark.long
def test_accepting_the_loss_of_one_member_is_the_way_out_that_the_status_names(cluster, namespace):
    cluster.create(shards=1, replicas=0)
    keys, only = fill(cluster), cluster.primary()
    lose_volume(cluster, only)
    cluster.wait_stalled("DataUnavailable")
    here = ("-n", namespace.name)
    way_out = f"replace cache --member {only.name} --accept-data-loss"
    assert f"kubectl shardwarden {way_out}" in cli.run("status", *here).stdout

    assert cli.run(*way_out.split(), *here).returncode == 0

    until("a new member serves", lambda: not cluster.refresh().member(only.name) and cluster.is_settled())
    assert missing(cluster, keys) == keys
    assert any("DataGivenUp" in event for event in namespace.events())


def test_each_kubeconfig_and_each_mistake_gives_the_result_or_one_sentence(cluster, namespace, tmp_path):
    cluster.submit(paused=True)

    def using(user, name="config", server="https://10.200.0.1:6443", save=str):
        (tmp_path / name).write_bytes(save(cli.kubeconfig(user, namespace.name, server)).encode())
        return f"--kubeconfig={tmp_path / name}"

    def plugin(command):
        env = [{"name": "FILE", "value": str(tmp_path / "credential")}]
        return {"exec": {"apiVersion": "client.authentication.k8s.io/v1", "command": command, "env": env}}

    with cli.token_with(namespace, READ, OURS) as token, cli.token_with(namespace, READ) as powerless:
        (tmp_path / "credential").write_text(json.dumps({"status": {"token": token}}))
        (tmp_path / "login").write_text(
            '#!/bin/sh\necho "$KUBERNETES_EXEC_INFO" | grep -q Exec && cat "$FILE"'
        )
        (tmp_path / "login").chmod(0o755)
        (tmp_path / "first").write_text("current-context: mine")
        me = {"token": token}
        flags = [
            using(me),
            using(me, "windows", save=lambda text: "\ufeff" + text.replace("\n", "\r\n")),
            using(plugin("./login"), "cloud"),
        ]
        until("the rights hold", lambda: cli.run("status", flags[0]).returncode == 0)
        for flag in flags:
            assert "/cache" in cli.run("status", flag).stdout, flag
        assert "/cache" in cli.run("status", KUBECONFIG=f"{tmp_path}/first:{tmp_path}/config").stdout
        assert "once spec.paused is removed" in cli.run("restart", "cache", flags[0]).stdout
        assert json.loads(cli.run("can-drain", "node-1", flags[0], "-o", "json").stdout)["nodes"] == [
            "node-1"
        ]

        assert 'no cluster named "cash"' in cli.complaint("restart", "cash", flags[0])
        assert 'no member named "x"' in cli.complaint("replace", "cache", "--member=x", flags[0])
        assert "empty" in cli.complaint("restart", "cache", "--member", "", flags[0])
        assert 'no node named "node-9"' in cli.complaint("can-drain", "node-9", flags[0])
        assert 'no context named "other"' in cli.complaint("status", "--context=other", flags[0])
        assert "cannot list resource" in cli.complaint("status", using({"token": powerless}))
        assert "127.0.0.1:1" in cli.complaint("status", using(me, server="https://127.0.0.1:1"))
        assert "plugin ./absent cannot be run" in cli.complaint("status", using(plugin("./absent")))
        assert "Unauthorized" in cli.complaint("status", using({"token": "wrong"}))
