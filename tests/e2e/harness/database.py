"""The promise as a check, for the engines that clients reach over HTTP."""

import itertools
import threading
import time
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import urllib3

from harness.checker import Outcome
from harness.managed import Managed
from harness.namespace import Namespace, Pod
from harness.wait import until

BATCH = 5
PAUSE_SECONDS = 0.1


class RefusedError(Exception):
    """The server answered with an error."""

    def __init__(self, status: int, body: str) -> None:
        super().__init__(f"{status}: {body[:400]}")
        self.status = status


CALL_ERRORS = (RefusedError, urllib3.exceptions.HTTPError)


class Database(Managed, ABC):
    """Every record is a number that is never used twice, so a list of numbers is the whole record."""

    port: int
    max_stall: float  # How long a write may wait, in seconds.

    def __init__(self, namespace: Namespace, name: str) -> None:
        super().__init__(namespace, name)
        self.tables: list[str] = []
        self.acknowledged: dict[str, list[int]] = {}
        self._numbers = itertools.count(1)

    @abstractmethod
    def credentials(self) -> dict[str, str]: ...

    @abstractmethod
    def insert(self, table: str, numbers: list[int]) -> None: ...

    @abstractmethod
    def touch(self, table: str) -> None:
        """A cheap read that needs every shard."""

    @abstractmethod
    def stored(self, table: str) -> list[int]: ...

    def call(
        self, method: str, path: str, pod: Pod | None = None, **options: Any
    ) -> urllib3.BaseHTTPResponse:
        """Through the Service unless a pod is given, on a new connection, and just once."""
        address = (
            f"{pod.ip}:{pod.port}"
            if pod
            else f"{self.name}.{self.namespace.name}.svc.cluster.local:{self.port}"
        )
        options = {"headers": self.credentials(), "timeout": urllib3.Timeout(connect=2, read=90), **options}
        with urllib3.PoolManager(retries=False) as http:
            response = http.request(method, f"http://{address}{path}", **options)
        if response.status != 200:
            raise RefusedError(response.status, response.data.decode(errors="replace"))
        return response

    def write(self, table: str, count: int = BATCH) -> list[int]:
        numbers = [next(self._numbers) for _ in range(count)]
        self.insert(table, numbers)
        self.acknowledged.setdefault(table, []).extend(numbers)
        return numbers

    def wrong(self) -> list[str]:
        """The acknowledged records that are missing, or there more than once."""
        wrong = []
        for table, numbers in self.acknowledged.items():
            found = Counter(self._read_back(table))
            wrong += [f"{table}:{number} x{found[number]}" for number in numbers if found[number] != 1]
        return wrong

    def _read_back(self, table: str) -> list[int]:
        """Only an error is tried again: an absent record is final."""
        return until(f"{table} can be read", lambda: [self.stored(table)], 60, tolerating=CALL_ERRORS)[0]


class _Client(threading.Thread):
    """Calls again and again, and keeps the longest time without a success."""

    def __init__(self, call: Callable[[], object]) -> None:
        super().__init__(daemon=True)
        self.longest_stall = 0.0
        self.unanswered: list[str] = []
        self.stopping = threading.Event()
        self._call = call

    def run(self) -> None:
        since = time.monotonic()
        while not self.stopping.wait(PAUSE_SECONDS):
            succeeded = self._try()
            self.longest_stall = max(self.longest_stall, time.monotonic() - since)
            since = time.monotonic() if succeeded else since

    def _try(self) -> bool:
        try:
            self._call()
        except RefusedError:
            return False
        except urllib3.exceptions.HTTPError as error:
            self.unanswered.append(f"the Service did not answer: {error}")
            return False
        return True


@contextmanager
def under_load(database: Database) -> Iterator[Outcome]:
    """Writes and reads every table through the Service while the block runs, then reads all back."""
    calls: list[Callable[[str], object]] = [database.write, database.touch]
    clients = [_Client(partial(call, table)) for table in database.tables for call in calls]
    outcome = Outcome()
    for client in clients:
        client.start()
    try:
        began = time.monotonic()
        yield outcome
        outcome.seconds = time.monotonic() - began
    finally:
        for client in clients:
            client.stopping.set()
        for client in clients:
            client.join()
    outcome.keys = [f"{table}:{n}" for table, numbers in database.acknowledged.items() for n in numbers]
    outcome.lost = database.wrong()
    outcome.stalls = dict(enumerate(client.longest_stall for client in clients))
    outcome.violations = sorted({error for client in clients for error in client.unanswered})


@contextmanager
def promise_kept(database: Database) -> Iterator[Outcome]:
    with under_load(database) as outcome:
        yield outcome
    if breaches := outcome.breaches(database.max_stall):
        raise AssertionError("; ".join(breaches + outcome.lost[:10]))
