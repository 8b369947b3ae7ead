"""How long work reports to whoever waits for it."""

from collections.abc import Callable

Progress = Callable[[str, int, int], None]
"""Called with (what is being done, done, total). It cancels by raising CancelledError."""


def silent(stage: str, done: int, total: int) -> None:
    """The Progress of a caller that does not watch."""
