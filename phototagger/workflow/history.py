"""Undo and redo."""

from collections.abc import Callable
from dataclasses import dataclass

_MOST_STEPS = 500


@dataclass(frozen=True, slots=True)
class Step:
    """Something that was done. Reverting it gives the step that would do it again."""

    label: str
    keys: tuple[int, ...]
    """The open photos that it touched."""
    revert: Callable[[], "Step"]


class History:
    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []

    def record(self, step: Step) -> None:
        self.done.append(step)
        del self.done[:-_MOST_STEPS]
        self.undone.clear()

    def undo(self) -> Step | None:
        return _move(self.done, self.undone)

    def redo(self) -> Step | None:
        return _move(self.undone, self.done)


def _move(source: list[Step], target: list[Step]) -> Step | None:
    if not source:
        return None
    # If saving fails, the step stays where it is and can be tried again.
    target.append(source[-1].revert())
    return source.pop()
