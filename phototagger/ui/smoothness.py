"""Keeping the window's thread from waiting on Python itself."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

# Many of Qt's calls let go of the GIL, and each then waits this long to get it back from a busy
# thread. Python's own 5 ms add up to a visible stall within one frame.
_SWITCH_SECONDS = 0.0005


@contextmanager
def favour_the_window() -> Iterator[None]:
    interval = sys.getswitchinterval()
    sys.setswitchinterval(_SWITCH_SECONDS)
    try:
        yield
    finally:
        sys.setswitchinterval(interval)
