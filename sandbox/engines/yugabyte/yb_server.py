"""What the stand-ins for yb-master and yb-tserver share: flags, a disk, peers, and the judge of breaches.

The masters replicate one catalog (yb_consensus), and their leader decides each tablet's members and
leader (yb_balancer), which upstream leaves partly to the tablets. The tservers hold the rows (yb_tserver).
That keeps the outward rules about majorities, and few of the guarantees under partitions.

Citations name files of github.com/yugabyte/yugabyte-db. "No commit" marks a file that was found by a text
search, which gives neither its commit nor its path: the path is then inferred from what the file defines.

Tests reach in through files in `stand-in/` on the data disk: they read `breaches`, and on masters they
write `hold-moves` and `garble`.
"""

import json
import os
import signal
import socket
import sys
import threading
import time
import traceback
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path
from typing import Any

from yb_http import serve_pages
from yb_net import Object, RefusedError, call, call_afresh, resolve, serve, spawn

# A real distribution has this file too, with more keys.
VERSION: Object = json.loads((Path(__file__).parent / ".." / "version_metadata.json").read_text())

# The three delays are documented. The other defaults are from memory.
DEFAULTS = {
    "tserver_unresponsive_timeout_ms": "60000",
    "follower_unavailable_considered_failed_sec": "900",
    "blacklist_progress_initial_delay_secs": "120",
    "raft_heartbeat_interval_ms": "500",
    "leader_failure_max_missed_heartbeat_periods": "6",
    "replication_factor": "3",
    "webserver_interface": "0.0.0.0",
}

POOL = ThreadPoolExecutor(64)

# The members of a Raft group by uuid, each with an `address` and a `type`.
Members = dict[str, Object]


def voters(members: Members) -> Members:
    return {uuid: member for uuid, member in members.items() if member["type"] == "VOTER"}


def is_majority(uuids: Any, members: Members) -> bool:
    return 2 * len(voters(members).keys() & uuids) > len(voters(members))


def new_id() -> str:
    return os.urandom(16).hex()


def log(message: str) -> None:
    print(time.strftime("%X"), message, file=sys.stderr, flush=True)


def read_flags(arguments: list[str]) -> dict[str, str]:
    flags: dict[str, str] = {}
    for argument in arguments:
        name, equals, value = argument.strip().lstrip("-").partition("=")
        if name == "flagfile":
            flags |= read_flags(Path(value).read_text().splitlines())
        elif name:
            flags[name] = value if equals else "true"
    return flags


class Server:
    """A method named `on_<verb>` answers the peers."""

    def __init__(self, kind: str, http_port: int) -> None:
        self.flags = DEFAULTS | read_flags(sys.argv[1:])
        self.address, self.http_port = self.flags["rpc_bind_addresses"], http_port
        self.place = [self.flags.get(f"placement_{part}", "") for part in ("cloud", "region", "zone")]
        self.beat = int(self.flags["raft_heartbeat_interval_ms"]) / 1000
        self.patience = self.beat * float(self.flags["leader_failure_max_missed_heartbeat_periods"])
        self.folder = Path(self.flags["fs_data_dirs"], "yb-data", kind)
        self.hooks = Path(self.flags["fs_data_dirs"], "stand-in")
        self.lock = threading.RLock()
        self.stopping = False
        self.said_goodbye: set[str] = set()
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGTERM})
        for folder in (self.folder, self.hooks):
            folder.mkdir(parents=True, exist_ok=True)
        self.uuid: str = self.load("instance") or new_id()
        self.save("instance", self.uuid)
        self.catalog: Object = self.load("catalog") or {}
        self.check_version()

    def load(self, name: str) -> Any:
        return json.loads((self.folder / name).read_text()) if (self.folder / name).exists() else None

    def save(self, name: str, value: object) -> None:
        (self.folder / f"{name}.new").write_text(json.dumps(value))
        (self.folder / f"{name}.new").replace(self.folder / name)

    def adopt(self, catalog: Object) -> None:
        with self.lock:
            if catalog["stamp"] > self.catalog.get("stamp", []):
                self.save("catalog", catalog)
                self.catalog = catalog
                self.check_version()

    def check_version(self) -> None:
        finalized = self.catalog.get("finalized", "0")
        if [*map(int, VERSION["version_number"].split("."))] < [*map(int, finalized.split("."))]:
            self.on_breach(f"{self.address} went back to before {finalized}, which is final")
            os._exit(1)

    def request(self, to: str | None, address: str, verb: str, **arguments: object) -> Object:
        sender = {"from": self.uuid, "stopping": self.stopping, "universe": self.catalog.get("universe")}
        return {"to": to, "address": address, "verb": verb, "arguments": arguments, **sender}

    def ask(self, to: str | None, address: str, verb: str, **arguments: object) -> Any:
        request = self.request(to, address, verb, **arguments)
        return self.answer(request) if to == self.uuid else call(address, request)

    def ask_all(
        self, members: Members, verb: str, enough: Callable[[Object], bool], **given: object
    ) -> Object:
        """The answers by uuid, as soon as they are enough, so that a dead member delays nobody."""
        calls = {
            POOL.submit(self.ask, uuid, m["address"], verb, **given): uuid for uuid, m in members.items()
        }
        answers = {}
        for done in as_completed(calls):
            with suppress(OSError, RefusedError):
                answers[calls[done]] = done.result()
                if enough(answers):
                    break
        return answers

    def answer(self, request: Object) -> Any:
        if "from" in request:  # not from a tool
            if request["address"] != self.address:  # a stale name may lead to another cluster's pod
                raise ConnectionRefusedError
            if len({request["universe"], self.catalog.get("universe")} - {None}) > 1:
                self.on_breach("a second universe was founded")
                raise ConnectionRefusedError
            if request["to"] not in (None, self.uuid):
                raise ConnectionRefusedError
            (self.said_goodbye.add if request["stopping"] else self.said_goodbye.discard)(request["from"])
        return getattr(self, f"on_{request['verb']}")(**request["arguments"])

    def on_serves(self) -> bool:
        return not self.stopping

    def on_breach(self, what: str) -> None:
        with self.lock, (self.hooks / "breaches").open("a+") as file:
            file.seek(0)
            if what not in file.read().splitlines():
                file.write(f"{what}\n")
                log(f"BREACH: {what}")

    def is_down(self, uuid: str, address: str) -> bool:
        """Silence alone proves nothing on a slow machine."""
        try:
            return not call_afresh(address, self.request(uuid, address, "serves"), timeout=1)
        except ConnectionRefusedError:
            return True
        except socket.gaierror:
            with suppress(OSError):
                return bool(resolve(self.address))  # so the name is gone, and not the name server
            return False
        except OSError:
            return uuid in self.said_goodbye

    def judge(self, groups: dict[str, Members]) -> None:
        """Records each group that lacks a majority, also with the masters, as this disk may be deleted."""
        peers = {uuid: m["address"] for members in groups.values() for uuid, m in members.items()}
        verdicts = POOL.map(self.is_down, peers, peers.values())
        down = {uuid for uuid, is_down in zip(peers, verdicts, strict=True) if is_down}
        for name, members in groups.items():
            left = voters(members).keys() - down
            if not is_majority(left, members):
                lost = sorted(peers[uuid] for uuid in voters(members).keys() & down)
                what = f"{name} lost its majority{'' if left else ' and its last copy'}: {', '.join(lost)}"
                self.on_breach(what)
                self.ask_all(self.catalog["masters"], "breach", lambda _: False, what=what)

    def groups(self) -> dict[str, Members]:
        """The Raft groups that this server is in."""
        raise NotImplementedError

    def tick(self) -> None:
        raise NotImplementedError

    def page(self, path: str) -> tuple[int, object]:
        """A status, with text or with what becomes JSON."""
        # src/yb/common/version_info.proto (0a61b1bd), which both kinds of server write out whole.
        if path == "/api/v1/version":
            return 200, {**VERSION, "build_type": "RELEASE", "ysql_major_version": 15}
        if path == "/api/v1/varz":
            return 200, {"flags": [{"name": n, "value": v, "type": "Custom"} for n, v in self.flags.items()]}
        return 404, "No such page"

    def stop(self) -> None:
        self.stopping = True
        spawn(lambda: self.judge(self.groups())).join(3)
        os._exit(0)

    def work(self) -> None:
        while True:  # until its name leads here, which is also when its peers can find it
            with suppress(OSError):
                serve(self.address, self.answer)
                break
            time.sleep(0.2)
        serve_pages(self.flags["webserver_interface"], self.http_port, self.page)
        log(f"{self.uuid} listens at {self.address}")
        peers = {uuid: member for members in self.groups().values() for uuid, member in members.items()}
        spawn(self.ask_all, peers, "serves", lambda _: False)  # takes back its goodbye
        while not self.stopping:
            try:
                self.tick()
            except (OSError, RefusedError) as error:
                log(f"will try again: {error}")
            time.sleep(self.beat)

    def run(self) -> None:
        """The main thread only waits, so that it holds no lock when a signal comes."""

        def work() -> None:
            try:
                self.work()
            except Exception:
                traceback.print_exc()
                os._exit(1)

        spawn(work)
        signal.sigwait({signal.SIGTERM})  # a handler would not run if another thread got the signal
        self.stop()
