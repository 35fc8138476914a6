"""The command line, as a person runs it."""

import json
import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import yaml

from harness.kube import Object, sandbox_state
from harness.namespace import Namespace

ROOT = Path(__file__).parents[3]
BINARY = ROOT / "build" / "shardwarden"


def run(*arguments: object, **variables: str) -> subprocess.CompletedProcess[str]:
    command = [str(BINARY), *map(str, arguments)]
    return subprocess.run(command, capture_output=True, text=True, env=os.environ | variables, timeout=60)


def as_json(*arguments: object) -> Any:
    return json.loads(run(*arguments, "-o", "json").stdout)


def complaint(*arguments: object) -> str:
    """The one line with which the command fails."""
    done = run(*arguments)
    assert (done.returncode, done.stdout) == (2, ""), done
    (line,) = done.stderr.splitlines()
    return line


def kubeconfig(user: Object, namespace: str, server: str = "https://10.200.0.1:6443") -> str:
    cluster = {"server": server, "certificate-authority": str(sandbox_state() / "pki" / "ca.crt")}
    context = {"cluster": "sandbox", "user": "me", "namespace": namespace}
    return yaml.safe_dump(
        {
            "current-context": "mine",
            "clusters": [{"name": "sandbox", "cluster": cluster}],
            "users": [{"name": "me", "user": user}],
            "contexts": [{"name": "mine", "context": context}],
        }
    )


@contextmanager
def token_with(namespace: Namespace, *rules: Object) -> Iterator[str]:
    """Of an account that has just these rights, in every namespace."""
    name = f"{namespace.name}-{len(rules)}"
    role = {"apiVersion": "rbac.authorization.k8s.io/v1", "kind": "ClusterRole", "metadata": {"name": name}}
    manifest = json.dumps(role | {"rules": rules}).encode()
    subprocess.run(["kubectl", "create", "--filename=-"], input=manifest, check=True)
    namespace.kubectl("create", "serviceaccount", name)
    account = f"--serviceaccount={namespace.name}:{name}"
    namespace.kubectl("create", "clusterrolebinding", name, f"--clusterrole={name}", account)
    try:
        yield namespace.kubectl("create", "token", name).strip()
    finally:
        namespace.kubectl("delete", "clusterrole,clusterrolebinding", name)
