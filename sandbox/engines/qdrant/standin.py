#!/usr/bin/python3
"""Stands in for Qdrant where no real one is at hand, with just the calls of the operator and its tests.

Its consensus is a catalog that the lowest reachable peer changes and pushes to a majority. That keeps
Raft's outward rules, and none of its guarantees under partitions. Its replies are checked against the
real ones in tests/data/qdrant.
"""

import copy
import json
import os
import random
import signal
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, unquote, urlsplit
from urllib.request import Request, urlopen

Object = dict[str, Any]

STORAGE = Path(os.environ["QDRANT__STORAGE__STORAGE_PATH"])
KEYS = {os.environ.get(f"QDRANT__SERVICE__{name}") for name in ("API_KEY", "ALT_API_KEY")} - {None}


class RefusedError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def tell(uri: str, verb: str, **arguments: object) -> Any:
    with urlopen(
        Request(f"{uri}/{verb}", json.dumps(arguments).encode()), timeout=1 if verb == "swap" else 8
    ) as reply:
        answer = json.load(reply)
    if "refused" in answer:
        raise RefusedError(*answer["refused"])
    return answer["result"]


def apply(catalog: Object, op: str, a: Object) -> None:
    """One change to the catalog, refused where the real server refuses it."""
    peers, collections = catalog["peers"], catalog["collections"]
    if op == "join":
        peers[a["peer"]] = a["uri"]
    elif op == "remove":
        shards = [shard for collection in collections.values() for shard in collection["shards"]]
        if any(a["peer"] in shard for shard in shards) and not a["force"]:
            raise RefusedError(400, f"Bad request: Cannot remove peer {a['peer']} as there are shards on it")
        for holders in [peers, *shards]:
            holders.pop(a["peer"], None)
    elif op == "create":
        ring = sorted(peers) * a["shards"] * a["factor"]
        copies = min(a["factor"], len(peers))
        layout = [dict.fromkeys(ring[i * copies : (i + 1) * copies], "Active") for i in range(a["shards"])]
        collections[a["name"]] = {
            "factor": a["factor"],
            "consistency": a["consistency"],
            "shards": layout,
            "transfers": [],
        }
    else:
        collection = collections[a["name"]]
        shard, transfers = collection["shards"][a["shard"]], collection["transfers"]
        others = [peer for peer, state in shard.items() if peer != a["peer"] and state == "Active"]
        if op == "copy" and (a["source"] not in others or any(t["shard"] == a["shard"] for t in transfers)):
            raise RefusedError(
                400, "Bad request: the source is not active, or the shard is already in a transfer"
            )
        if op != "copy" and (a["peer"] not in shard or not others):
            raise RefusedError(400, "Bad request: it is no replica of the shard, or its last active one")
        transfers[:] = [
            t for t in transfers if t["shard"] != a["shard"] or a["peer"] not in (t["peer"], t["source"])
        ]
        shard[a["peer"]] = {"copy": "Partial", "mark": a.get("state")}.get(op)
        if op == "copy":
            transfers.append(a)
        if op == "drop":
            del shard[a["peer"]]


class Peer:
    def __init__(self) -> None:
        self.file, self.uri = STORAGE / "raft_state.json", os.environ["QDRANT_URI"]
        self.leader: str | None = None
        self.saving, self.proposing = threading.Lock(), threading.Lock()
        STORAGE.mkdir(exist_ok=True)
        if self.file.exists():
            self.id, self.catalog = json.loads(self.file.read_text())
            return
        self.id = str(random.randrange(2**63, 2**64))  # as old clusters have them: too large for a double
        self.catalog = {"commit": 0, "peers": {self.id: self.uri}, "collections": {}}
        bootstrap = os.environ.get("QDRANT_BOOTSTRAP")
        self.swap(
            tell(bootstrap, "propose", op="join", a={"peer": self.id, "uri": self.uri})
            if bootstrap
            else {**self.catalog, "commit": 1}
        )

    def ask(self, peer: str, verb: str, **arguments: object) -> Any:
        return (
            getattr(self, verb)(**arguments)
            if peer == self.id
            else tell(self.catalog["peers"][peer], verb, **arguments)
        )

    def swap(self, catalog: Object) -> Object:
        with self.saving:
            if catalog["commit"] > self.catalog["commit"]:
                self.catalog = catalog
                self.file.with_suffix(".new").write_text(json.dumps([self.id, catalog]))
                self.file.with_suffix(".new").replace(self.file)
            return dict(self.catalog)

    def gossip(self, peers: Object) -> bool:
        """True if a majority answers."""
        reached = []
        for peer, uri in peers.items():
            with suppress(OSError):
                self.swap(self.catalog if peer == self.id else tell(uri, "swap", catalog=self.catalog))
                reached.append(peer)
        voters = [peer for peer in reached if peer in self.catalog["peers"]]
        self.leader = min(voters) if 2 * len(reached) > len(peers) else None
        return self.leader is not None

    def propose(self, op: str, a: Object) -> Object:
        deadline = time.monotonic() + 5
        while time.monotonic() < deadline:
            with suppress(OSError, KeyError):
                if self.leader not in (None, self.id):
                    return self.swap(self.ask(str(self.leader), "propose", op=op, a=a))
                with self.proposing:
                    voters = self.catalog["peers"]
                    if self.gossip(voters) and self.leader == self.id:
                        changed = copy.deepcopy(self.catalog) | {"commit": self.catalog["commit"] + 1}
                        apply(changed, op, a)
                        self.swap(changed)
                        self.gossip(voters)
                        return dict(changed)
            time.sleep(0.1)
        raise RefusedError(500, "Service internal error: Waiting for consensus operation commit failed")

    def store(self, name: str, shard: int, ids: list[int]) -> None:
        with (STORAGE / f"{name.encode().hex()}-{shard}").open("a") as file:
            file.write("".join(f"{number}\n" for number in ids))

    def load(self, name: str, shard: int) -> list[int]:
        file = STORAGE / f"{name.encode().hex()}-{shard}"
        return sorted(set(map(int, file.read_text().split()))) if file.exists() else []

    def upsert(self, name: str, ids: list[int]) -> None:
        collection = self.catalog["collections"][name]
        for number, shard in enumerate(collection["shards"]):
            own, took, failed = [i for i in ids if i % len(collection["shards"]) == number], [], []
            for peer in (peer for peer, state in shard.items() if state != "Dead" and own):
                try:
                    self.ask(peer, "store", name=name, shard=number, ids=own)
                    took.append(shard[peer])
                except (OSError, KeyError):
                    failed.append(peer)
            if own and ("Active" not in took or len(took) < min(collection["consistency"], len(shard))):
                raise RefusedError(500, "Service internal error: too few replicas took the update")
            for peer in failed:
                self.propose("mark", {"name": name, "shard": number, "peer": peer, "state": "Dead"})

    def scroll(self, name: str) -> list[int]:
        found = []
        for number, shard in enumerate(self.catalog["collections"][name]["shards"]):
            for peer in (peer for peer, state in shard.items() if state == "Active"):
                with suppress(OSError, KeyError):
                    found += self.ask(peer, "load", name=name, shard=number)
                    break
            else:
                raise RefusedError(500, f"Service internal error: shard {number} has no active replica")
        return found

    def tend(self) -> None:
        """Sends the shards that are due from here, and asks for its own dead ones."""
        for name, collection in self.catalog["collections"].items():
            for transfer in (t for t in collection["transfers"] if t["source"] == self.id):
                time.sleep(0.5)  # for writes that were routed before the transfer began
                where = {"name": name, "shard": transfer["shard"]}
                self.ask(transfer["peer"], "store", **where, ids=self.load(name, transfer["shard"]))
                self.propose("mark", {**where, "peer": transfer["peer"], "state": "Active"})
            for number, shard in enumerate(collection["shards"]):
                sources = [peer for peer, state in shard.items() if state == "Active"]
                if shard.get(self.id) == "Dead" and sources:
                    self.propose(
                        "copy",
                        {"name": name, "shard": number, "peer": self.id, "source": random.choice(sources)},
                    )

    def cluster(self) -> Object:
        working = self.id in self.catalog["peers"]
        raft = {
            "commit": self.catalog["commit"],
            "pending_operations": 0,
            "leader": int(self.leader or 0),
            "is_voter": working,
        }
        return {
            "status": "enabled",
            "peer_id": int(self.id),
            "peers": {peer: {"uri": f"{uri}/"} for peer, uri in self.catalog["peers"].items()},
            "raft_info": raft,
            "consensus_thread_status": {"consensus_thread_status": "working" if working else "stopped"},
        }

    def layout(self, collection: Object) -> Object:
        replicas = [
            (n, peer, state) for n, shard in enumerate(collection["shards"]) for peer, state in shard.items()
        ]
        return {
            "peer_id": int(self.id),
            "local_shards": [
                {"shard_id": n, "state": state} for n, peer, state in replicas if peer == self.id
            ],
            "remote_shards": [
                {"shard_id": n, "peer_id": int(peer), "state": state}
                for n, peer, state in replicas
                if peer != self.id
            ],
            "shard_transfers": [
                {"shard_id": t["shard"], "from": int(t["source"]), "to": int(t["peer"])}
                for t in collection["transfers"]
            ],
        }

    def answer(self, method: str, path: list[str], query: dict[str, list[str]], body: Object) -> object:
        collections = self.catalog["collections"]
        match method, path:
            case "GET", ["cluster"]:
                return self.cluster()
            case "DELETE", ["cluster", "peer", peer]:
                self.propose("remove", {"peer": peer, "force": query.get("force") == ["true"]})
            case "GET", ["collections"]:
                return {"collections": [{"name": name} for name in collections]}
            case "PUT", ["collections", name]:
                factors = {
                    "factor": body["replication_factor"],
                    "consistency": body["write_consistency_factor"],
                }
                self.propose("create", {"name": name, "shards": body["shard_number"], **factors})
            case _, ["collections", name, *_] if name not in collections:
                raise RefusedError(404, f"Not found: Collection `{name}` doesn't exist!")
            case "GET", ["collections", name]:
                self.scroll(name)
                factors = {
                    "replication_factor": collections[name]["factor"],
                    "write_consistency_factor": collections[name]["consistency"],
                }
                return {"config": {"params": factors}}
            case "GET", ["collections", name, "cluster"]:
                return self.layout(collections[name])
            case "POST", ["collections", name, "cluster"] if order := body.get("replicate_shard"):
                peers = {"peer": str(order["to_peer_id"]), "source": str(order["from_peer_id"])}
                self.propose("copy", {"name": name, "shard": order["shard_id"], **peers})
            case "POST", ["collections", name, "cluster"] if order := body.get("drop_replica"):
                self.propose(
                    "drop", {"name": name, "shard": order["shard_id"], "peer": str(order["peer_id"])}
                )
            case "PUT", ["collections", name, "points"]:
                self.upsert(name, [point["id"] for point in body["points"]])
                return {"status": "completed"}
            case "POST", ["collections", name, "points", "scroll"]:
                return {"points": [{"id": number} for number in self.scroll(name)[: body["limit"]]]}
            case _:
                raise RefusedError(404, "the stand-in has no such call")
        return True


class Handler(BaseHTTPRequestHandler):
    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True
    peer: Peer

    def log_message(self, *_: object) -> None:
        pass

    def respond(self) -> tuple[int, object]:
        url = urlsplit(self.path)
        path = [unquote(part) for part in url.path.split("/") if part]
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        internal = self.connection.getsockname()[1] == 6335
        key = self.headers.get("api-key") or self.headers.get("Authorization", "").removeprefix("Bearer ")
        try:
            if internal:
                return 200, {"result": getattr(self.peer, path[0])(**body)}
            if not path:
                return 200, {"version": "1.18.3"}
            if path == ["readyz"]:
                return 200 if self.peer.leader else 503, ""
            if KEYS and key not in KEYS:
                return 401, ""
            return 200, {
                "result": self.peer.answer(self.command, path, parse_qs(url.query), body),
                "status": "ok",
            }
        except RefusedError as error:
            return (
                (200, {"refused": [error.status, str(error)]})
                if internal
                else (error.status, {"status": {"error": str(error)}})
            )

    def serve(self) -> None:
        status, answer = self.respond()
        content = json.dumps(answer).encode()
        self.send_response(status)
        self.send_header("Content-Length", str(len(content)))
        self.end_headers()
        self.wfile.write(content)

    do_GET = do_PUT = do_POST = do_DELETE = serve


def main() -> None:
    signal.signal(signal.SIGTERM, lambda *_: os._exit(0))
    peer = Handler.peer = Peer()
    for port in (6333, 6335):
        threading.Thread(target=ThreadingHTTPServer(("", port), Handler).serve_forever, daemon=True).start()
    while True:
        with suppress(OSError, KeyError, RefusedError):
            if peer.gossip(peer.catalog["peers"]):
                peer.tend()
        time.sleep(0.3)


if __name__ == "__main__":
    main()
