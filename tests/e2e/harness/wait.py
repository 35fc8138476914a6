"""Waiting for a condition rather than for a time."""

import time
from collections.abc import Callable
from typing import TypeVar

T = TypeVar("T")

POLL_SECONDS = 0.1


def until(
    what: str,
    probe: Callable[[], T | None],
    timeout: float = 90,
    tolerating: tuple[type[Exception], ...] = (),
    poll: float = POLL_SECONDS,
) -> T:
    """Returns the first true value of `probe`. An error in `tolerating` means "not yet"."""
    deadline = time.monotonic() + timeout
    last_error = None
    while True:
        try:
            if value := probe():
                return value
        except tolerating as error:
            last_error = error
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {timeout:g} s until {what}") from last_error
        time.sleep(poll)


def throughout(what: str, probe: Callable[[], object], seconds: float = 4) -> None:
    """Shows that something does not happen, which only time can show."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        if not probe():
            raise AssertionError(f"no longer true: {what}")
        time.sleep(POLL_SECONDS)
