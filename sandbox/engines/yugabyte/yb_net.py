"""Calls between the stand-in's programs: a line of JSON each way. No part of this is upstream's."""

import json
import socket
import threading
import time
from collections import defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

Object = dict[str, Any]

CONNECT_SECONDS = 1
BACKOFF_SECONDS = 0.3

_idle: defaultdict[str, deque[socket.socket]] = defaultdict(deque)
_failed_at: dict[str, float] = {}


class RefusedError(Exception):
    """The server is there, and says no."""


def split(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    return host, int(port)


def resolve(address: str) -> tuple[str, int]:
    host, port = split(address)
    return socket.gethostbyname(host), port


def _exchange(connection: socket.socket, address: str, request: Object, timeout: float) -> Any:
    try:
        connection.settimeout(timeout)
        connection.sendall(json.dumps(request).encode() + b"\n")
        with connection.makefile("rb") as stream:
            line = stream.readline()
        if not line.endswith(b"\n"):
            raise ConnectionResetError(f"{address} hung up")
        reply = json.loads(line)
        if "absent" in reply:
            raise ConnectionRefusedError(f"another server answers at {address}")
    except OSError:
        connection.close()
        raise
    _idle[address].append(connection)
    if "refused" in reply:
        raise RefusedError(reply["refused"])
    return reply["result"]


def call_afresh(address: str, request: Object, timeout: float = 2) -> Any:
    """Looks the name up again, since a pod comes back with a new address."""
    return _exchange(socket.create_connection(resolve(address), CONNECT_SECONDS), address, request, timeout)


def call(address: str, request: Object, timeout: float = 2) -> Any:
    """Keeps connections and spares a server that just failed, both to save CPU."""
    if time.monotonic() < _failed_at.get(address, 0) + BACKOFF_SECONDS:
        raise TimeoutError(f"{address} did not answer a moment ago")
    try:
        with suppress(IndexError, ConnectionError):
            return _exchange(_idle[address].pop(), address, request, timeout)
        return call_afresh(address, request, timeout)
    except OSError:
        _failed_at[address] = time.monotonic()
        _idle[address].clear()
        raise


def spawn(work: Callable[..., object], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=work, args=arguments, daemon=True)
    thread.start()
    return thread


def listen(address: str, talk: Callable[[socket.socket], None]) -> None:
    def converse(connection: socket.socket) -> None:
        with connection, suppress(OSError):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            talk(connection)

    def accept() -> None:
        while True:
            with suppress(OSError):
                spawn(converse, listener.accept()[0])

    listener = socket.create_server(resolve(address), backlog=128)
    spawn(accept)


def serve(address: str, answer: Callable[[Object], object]) -> None:
    """`answer` raises ConnectionRefusedError for a request that was meant for another server."""

    def talk(connection: socket.socket) -> None:
        for line in connection.makefile("rb"):
            reply: Object
            try:
                reply = {"result": answer(json.loads(line))}
            except RefusedError as error:
                reply = {"refused": str(error)}
            except ConnectionRefusedError:
                reply = {"absent": True}
            connection.sendall(json.dumps(reply).encode() + b"\n")

    listen(address, talk)
