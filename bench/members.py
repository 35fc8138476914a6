"""Stand-in members: one process answers for every pod of many Qdrant clusters, and no kubelet runs any.

Each has an address in a range that the sandbox's network namespace takes for its own meanwhile.
"""

import asyncio
import json
import subprocess
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from ipaddress import IPv4Address

from harness.kube import Object
from harness.namespace import Namespace

RANGE, FIRST = "10.250.0.0/16", IPv4Address("10.250.1.0")
PEERS = 3


def name_of_cluster(number: int) -> str:
    return f"fleet{number}"


def address_of(pod: str) -> str:
    cluster, _, index = pod.removeprefix("fleet").partition("-qdrant-n")
    return str(FIRST + 4 * int(cluster) + int(index))


def replies_of(address: str, namespace: str) -> dict[bytes, bytes]:
    number, index = divmod(int(IPv4Address(address)) - int(FIRST), 4)
    name = name_of_cluster(number)
    uris = [f"http://{name}-qdrant-n{peer}.{name}-members.{namespace}.svc:6335/" for peer in range(PEERS)]
    view = {
        "status": "enabled",
        "peer_id": index + 1,
        "peers": {str(peer + 1): {"uri": uri} for peer, uri in enumerate(uris)},
        "raft_info": {"commit": 9, "pending_operations": 0, "leader": 1, "is_voter": True},
        "consensus_thread_status": {"consensus_thread_status": "working"},
    }
    copies = [{"shard_id": 0, "peer_id": peer + 1, "state": "Active"} for peer in range(PEERS)]
    bodies: dict[bytes, Object] = {
        b"/": {"version": "1.18.3"},
        b"/cluster": {"result": view},
        b"/collections": {"result": {"collections": [{"name": "points"}]}},
        b"/collections/points/cluster": {"result": {"remote_shards": copies}},
        b"/collections/points": {"result": {"config": {"params": {"replication_factor": PEERS}}}},
    }
    texts = {path: json.dumps(body).encode() for path, body in bodies.items()}
    return {
        path: b"HTTP/1.1 200 OK\r\nContent-Length: %d\r\n\r\n%s" % (len(t), t) for path, t in texts.items()
    }


class Members:
    def __init__(self, namespace: Namespace) -> None:
        self._namespace = namespace
        self.surveys: dict[str, list[float]] = {}  # when each member was asked

    @contextmanager
    def answering(self) -> Iterator[None]:
        loop = asyncio.new_event_loop()
        subprocess.run(["ip", "route", "add", "local", RANGE, "dev", "lo"], check=True)
        server = loop.run_until_complete(loop.create_server(self._protocol, "0.0.0.0", 6333, backlog=4096))
        threading.Thread(target=loop.run_forever, daemon=True).start()
        try:
            yield
        finally:
            loop.call_soon_threadsafe(server.close)
            subprocess.run(["ip", "route", "delete", "local", RANGE, "dev", "lo"], check=True)

    def start(self, pod: str) -> None:
        """Does the kubelet's part."""
        address, ready = address_of(pod), [{"type": "Ready", "status": "True"}]
        status = {"phase": "Running", "podIP": address, "podIPs": [{"ip": address}], "conditions": ready}
        self._namespace["pods"].patch(f"{pod}/status", {"status": status})

    def _protocol(self) -> asyncio.Protocol:
        members = self

        class Member(asyncio.Protocol):
            def connection_made(self, transport: asyncio.BaseTransport) -> None:
                assert isinstance(transport, asyncio.Transport)
                self.write, self.address = transport.write, transport.get_extra_info("sockname")[0]
                self.replies = replies_of(self.address, members._namespace.name)

            def data_received(self, data: bytes) -> None:
                path = data.split(b" ", 2)[1]
                if path == b"/cluster":
                    members.surveys.setdefault(self.address, []).append(time.monotonic())
                self.write(self.replies[path])

        return Member()
