"""The recording client: writes unique keys to one shard and remembers each acknowledgement."""

import itertools
import secrets
import threading
import time
from collections.abc import Iterator

from valkey.crc import key_slot
from valkey.exceptions import AuthenticationError, ValkeyError

from harness.data import value_of
from harness.servers import CLIENT_ERRORS, Client, Servers
from harness.wait import until

RETRY_SECONDS = 0.05
LAST_WRITE_SECONDS = 10


class Recorder(threading.Thread):
    """Has a thread and a client of its own, so that one shard's stall is not charged to another."""

    def __init__(self, servers: Servers, slots: set[int], writes_per_second: float) -> None:
        super().__init__(daemon=True)
        self.acknowledged: list[str] = []
        self.longest_stall = 0.0
        self._servers, self._slots, self._interval = servers, slots, 1 / writes_per_second
        self._client: Client = until("a client connects", servers.client, tolerating=CLIENT_ERRORS)
        self._stopping = threading.Event()
        self._give_up_at = float("inf")

    def stop(self, patience: float = LAST_WRITE_SECONDS) -> None:
        """The write under way goes on for a while: cutting it short would hide a stall."""
        self._give_up_at = time.monotonic() + patience
        self._stopping.set()

    def run(self) -> None:
        for key in self._keys():
            began = time.monotonic()
            while not self._try_write(key) and time.monotonic() < self._give_up_at:
                time.sleep(RETRY_SECONDS)
            self.longest_stall = max(self.longest_stall, time.monotonic() - began)
            if self._stopping.wait(self._interval):
                return

    def _keys(self) -> Iterator[str]:
        prefix = secrets.token_hex(4)
        candidates = (f"{prefix}:{number}" for number in itertools.count())
        return (key for key in candidates if key_slot(key.encode()) in self._slots)

    def _try_write(self, key: str) -> bool:
        try:
            self._client = self._client or self._servers.client()
            self._client.set(key, value_of(key))
        except CLIENT_ERRORS as error:
            if not self._recovers_from(error):
                self._client = None
            return False
        self.acknowledged.append(key)
        return True

    def _recovers_from(self, error: Exception) -> bool:
        """A cluster client refreshes its own map, much sooner than a new client could be built."""
        transient = isinstance(error, ValkeyError) and not isinstance(error, AuthenticationError)
        return transient and self._servers.clustered
