"""The few statements that the operator and the tests send, and the two ports that take them.

YSQL speaks PostgreSQL's simple query protocol. YCQL speaks only to the stand-in for ycqlsh.
"""

import math
import re
import socket
import struct
from typing import TYPE_CHECKING, BinaryIO

from yb_net import Object, RefusedError

if TYPE_CHECKING:
    from yb_tserver import Tserver

NAME = r'"((?:[^"]|"")+)"'
TEXT = r"'((?:[^']|'')*)'"

SSL_REQUEST = struct.pack("!i", 80877103)
BIGINT_COLUMN = b"\0\1n\0" + struct.pack("!ihihih", 0, 0, 20, 8, -1, 0)


def set_role(server: "Tserver", api: str, match: re.Match[str], new: bool, tolerant: bool = False) -> None:
    name, password = (
        match[1].replace('""', '"'),
        match[2].replace("''", "'") if match.lastindex == 2 else None,
    )
    server.tell_leader("set_role", api=api, name=name, password=password, new=new, tolerant=tolerant)


def run_sql(server: "Tserver", sql: str) -> list[int] | None:
    """PostgreSQL's syntax, with upstream's SPLIT INTO. None of it was checked against YSQL's grammar."""
    if sql == "SELECT 1":
        return [1]
    if match := re.fullmatch(r"SELECT n FROM (\w+)(?: WHERE n < (\d+))?", sql):
        return server.access(match[1], [], int(match[2]) if match[2] else math.inf)
    if match := re.fullmatch(r"INSERT INTO (\w+) VALUES ((?:\(\d+\),? ?)+)", sql):
        server.access(match[1], [int(number) for number in re.findall(r"\d+", match[2])])
    elif match := re.fullmatch(r"CREATE TABLE (\w+) \(n bigint PRIMARY KEY\) SPLIT INTO (\d+) TABLETS", sql):
        server.tell_leader("create_table", name=match[1], tablets=int(match[2]))
    elif match := re.fullmatch(f"CREATE ROLE {NAME}", sql):
        set_role(server, "ysql", match, new=True)
    elif match := re.fullmatch(f"ALTER ROLE {NAME} LOGIN SUPERUSER PASSWORD {TEXT}", sql):
        set_role(server, "ysql", match, new=False)
    else:
        raise RefusedError("the stand-in does not know this statement")
    return None


def answer_cql(server: "Tserver", request: Object) -> None:
    """Without a statement, it only logs in.

    CREATE ROLE: docs/content/stable/api/ycql/ddl_create_role.md (1abe83c3), which also says that it needs
    authentication on. ALTER ROLE: stable/yugabyte/templates/setup-credentials-configmap.yaml (26eb7d8f) of
    yugabyte/charts. Double quotes around the name were seen only in upstream's management software.
    """
    cql = request.get("statement")
    if cql is None:
        if not server.admits("ycql", request["user"], request["password"]):
            raise RefusedError("wrong user name or password")
    elif cql == "SELECT now() FROM system.local":
        return
    elif not server.requires_login("ycql"):
        raise RefusedError("roles need authentication to be on")
    elif match := re.fullmatch(
        f"CREATE ROLE IF NOT EXISTS {NAME} WITH SUPERUSER = true AND LOGIN = true AND PASSWORD = {TEXT}", cql
    ):
        set_role(server, "ycql", match, new=True, tolerant=True)
    elif match := re.fullmatch(f"ALTER ROLE {NAME} WITH PASSWORD = {TEXT}", cql):
        set_role(server, "ycql", match, new=False)
    else:
        raise RefusedError("the stand-in does not know this statement")


def message(kind: bytes, body: bytes) -> bytes:
    return kind + struct.pack("!i", len(body) + 4) + body


def receive(stream: BinaryIO, typed: bool = True) -> tuple[bytes, bytes]:
    head = stream.read(typed + 4)
    if len(head) < typed + 4:
        raise ConnectionResetError("the other side hung up")
    return head[:-4], stream.read(int.from_bytes(head[-4:]) - 4)


def failure(code: str, text: str) -> bytes:
    return message(b"E", f"SERROR\0C{code}\0M{text}\0\0".encode())


def result(rows: list[int] | None) -> bytes:
    if rows is None:
        return message(b"C", b"DONE\0")
    cells = (str(row).encode() for row in rows)
    data = b"".join(message(b"D", struct.pack("!hi", 1, len(cell)) + cell) for cell in cells)
    return message(b"T", BIGINT_COLUMN) + data + message(b"C", f"SELECT {len(rows)}\0".encode())


def talk_postgres(server: "Tserver", connection: socket.socket) -> None:
    stream, ready = connection.makefile("rb"), message(b"Z", b"I")
    while (startup := receive(stream, typed=False)[1]) == SSL_REQUEST:
        connection.sendall(b"N")
    words = startup[4:].decode().split("\0")
    user, password = dict(zip(words[::2], words[1::2], strict=False)).get("user"), None
    if server.requires_login("ysql"):
        connection.sendall(message(b"R", struct.pack("!i", 3)))  # in clear, where upstream asks for a hash
        password = receive(stream)[1][:-1].decode()
    if not server.admits("ysql", user, password):
        connection.sendall(failure("28P01", f"wrong password for {user}"))
        return
    connection.sendall(message(b"R", struct.pack("!i", 0)) + ready)
    while (query := receive(stream))[0] == b"Q":
        try:
            reply = result(run_sql(server, query[1][:-1].decode().strip().removesuffix(";")))
        except RefusedError as error:
            reply = failure("XX000", str(error))
        connection.sendall(reply + ready)
