"""yb-admin, ysqlsh and ycqlsh, with the options that the operator and the tests use."""

import argparse
import configparser
import os
import re
import socket
import struct
import sys
import time
from contextlib import suppress
from pathlib import Path

from yb_net import RefusedError, call, call_afresh, resolve
from yb_queries import message, receive

# A backslash command to the end of its line, or all up to a semicolon that is outside quotes.
STATEMENT = re.compile(r"""\s*(\\[^\n]*|(?:"[^"]*"|'[^']*'|[^;])+);?""")


def statements(text: str | None, file: str | None) -> list[str]:
    script = Path(file).read_bytes().decode() if file else text or ""
    return [found.strip() for found in STATEMENT.findall(script) if found.strip()]


def find_leader(addresses: list[str], deadline: float) -> str:
    while time.monotonic() < deadline:
        for address in addresses:
            with suppress(OSError):
                if call(address, {"verb": "registration", "arguments": {}})["role"] == "LEADER":
                    return address
        time.sleep(0.2)
    sys.exit("Found no leader among the masters")


def yb_admin() -> None:
    """As in src/yb/tools/yb-admin_client.cc (no commit), a refused change is not tried again."""
    parser = argparse.ArgumentParser()
    parser.add_argument("--master_addresses", required=True)
    parser.add_argument("--timeout_ms", type=int, default=60_000)
    parser.add_argument("words", nargs="+")
    given = parser.parse_args()
    addresses, seconds = given.master_addresses.split(","), given.timeout_ms / 1000

    def run(*words: str) -> str | None:
        leader = find_leader(addresses, time.monotonic() + seconds)
        if words[:2] == ("change_master_config", "REMOVE_SERVER") and ":".join(words[2:4]) == leader:
            run("master_leader_stepdown")
            time.sleep(5)
            leader = find_leader(addresses, time.monotonic() + seconds)
        output: str | None = call_afresh(leader, {"verb": "admin", "arguments": {"words": words}}, seconds)
        return output

    try:
        if output := run(*given.words):
            print(output)
    except (OSError, RefusedError) as error:
        sys.exit(f"Error running {given.words[0]}: {error}")


def ysqlsh() -> None:
    """Exits as psql does, from which upstream derives it. Its own source was not checked."""
    parser = argparse.ArgumentParser(add_help=False)
    for option in "hUdcf":
        parser.add_argument(f"-{option}")
    for option in "Xq":
        parser.add_argument(f"-{option}", action="store_true")
    given = parser.parse_args()

    def succeeds(request: bytes) -> bool:
        connection.sendall(request)
        while (reply := receive(stream))[0] != b"Z":
            if reply == (b"R", struct.pack("!i", 3)):
                connection.sendall(message(b"p", os.environ.get("PGPASSWORD", "").encode() + b"\0"))
            elif reply[0] == b"E":
                print("ERROR:", reply[1].partition(b"\0M")[2].strip(b"\0").decode(), file=sys.stderr)
                receive(stream)  # the server is ready again, or hangs up after a failed login
                return False
        return True

    try:
        connection = socket.create_connection(resolve(f"{given.h}:5433"), 30)
        stream, strict = connection.makefile("rb"), given.f is None
        succeeds(message(b"", struct.pack("!i", 3 << 16) + f"user\0{given.U}\0\0".encode()))
        for statement in statements(given.c, given.f):
            if statement.startswith("\\"):
                strict = strict or statement == r"\set ON_ERROR_STOP on"
            elif not succeeds(message(b"Q", statement.encode() + b"\0")) and strict:
                sys.exit(3 if given.f else 1)
    except OSError as error:
        print(f"ysqlsh: {error}", file=sys.stderr)
        sys.exit(2)


def ycqlsh() -> None:
    """bin/ycqlsh.py (de08b84d) of yugabyte/cqlsh: it goes on after a failed statement, then exits 2."""
    parser = argparse.ArgumentParser()
    for option in ("--cqlshrc", "-u", "-p", "-e", "-f", "host"):
        parser.add_argument(option)
    given = parser.parse_args()
    settings = configparser.ConfigParser()
    settings.read(given.cqlshrc or [])
    login = {
        "user": given.u or settings.get("authentication", "username", fallback=None),
        "password": given.p or settings.get("authentication", "password", fallback=None, raw=True),
    }
    address, failed = f"{given.host}:9042", False
    try:
        call(address, login, 30)
        for statement in statements(given.e, given.f):
            try:
                call(address, {"statement": statement}, 30)
            except RefusedError as error:
                print(error, file=sys.stderr)
                failed = True
    except (OSError, RefusedError) as error:
        sys.exit(f"Connection error: {error}")
    sys.exit(2 if failed else 0)
