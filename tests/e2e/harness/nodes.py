"""Nodes: draining them and cutting their power."""

import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import ip_address
from pathlib import Path
from typing import Self

from harness.kube import Resource, condition, sandbox_state
from harness.wait import until

SANDBOX = Path(__file__).parents[3] / "sandbox" / "sandbox"

NODES = Resource("nodes")


def cordon(node: str, cordoned: bool = True) -> None:
    NODES.patch(node, {"spec": {"unschedulable": cordoned}})


def uncordon_all() -> None:
    for node in NODES.names():
        cordon(node, False)


@contextmanager
def power_cut(node: str) -> Iterator[None]:
    subprocess.run([SANDBOX, "node", "off", node], check=True)
    try:
        yield
    finally:
        subprocess.run([SANDBOX, "node", "on", node], check=True)


@contextmanager
def cut_off(node: str) -> Iterator[None]:
    """The node and its pods go on running, and reach nobody."""
    subprocess.run(["ip", "link", "set", node, "down"], check=True)
    try:
        yield
    finally:
        subprocess.run(["ip", "link", "set", node, "up"], check=True)
        until(f"{node} is Ready", lambda: condition(NODES.get(node), "Ready")["status"] == "True")


def restart_api_server() -> None:
    subprocess.run([SANDBOX, "restart-api"], check=True)


def hand_out_next(node: str, address: str) -> None:
    """The node's next pod gets this free address, as it would by chance once the range wraps around."""
    addresses = sandbox_state() / "nodes" / node / "lib/cni/networks/pods"
    until(f"{address} is free", lambda: not (addresses / address).exists())
    (addresses / "last_reserved_ip.0").write_text(str(ip_address(address) - 1))


class Drains:
    """One real `kubectl drain` per node, all at once. The nodes stay cordoned."""

    def __init__(self, nodes: set[str], *flags: str) -> None:
        for node in nodes:  # first, so that no pod moves to a node whose drain starts a moment later
            cordon(node)
        self._log = tempfile.NamedTemporaryFile("a")  # noqa: SIM115 (closed by __exit__)
        command = ["kubectl", "drain", "--ignore-daemonsets", "--delete-emptydir-data", *flags]
        self._processes = [
            subprocess.Popen([*command, node], stdout=self._log, stderr=subprocess.STDOUT) for node in nodes
        ]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for process in self._processes:
            process.kill()
            process.wait()
        self._log.close()

    @property
    def output(self) -> str:
        return Path(self._log.name).read_text()

    def wait_refused(self) -> None:
        until("the gate refuses an eviction", lambda: "denied the request" in self.output)

    def finish(self, timeout: float = 180) -> None:
        try:
            until("every drain ends", lambda: None not in [p.poll() for p in self._processes], timeout)
        except TimeoutError as error:
            error.add_note(self.output)
            raise
        if any(process.returncode for process in self._processes):
            raise AssertionError(f"a drain failed:\n{self.output}")


def drain(nodes: set[str], *flags: str) -> None:
    with Drains(nodes, *flags) as drains:
        drains.finish()


@contextmanager
def labelled(key: str, values: dict[str, str]) -> Iterator[None]:
    """`values` are by node."""
    for node, value in values.items():
        NODES.patch(node, {"metadata": {"labels": {key: value}}})
    try:
        yield
    finally:
        for node in values:
            NODES.patch(node, {"metadata": {"labels": {key: None}}})
