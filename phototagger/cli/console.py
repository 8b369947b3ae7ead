"""Talking to the terminal. Results go to standard output, all else to standard error."""

import sys
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from phototagger.domain.errors import PhototaggerError
from phototagger.domain.photo import Problem

OK, FAILED, WRONG_CALL, INTERRUPTED = 0, 1, 2, 130
_CLEAR_LINE = "\r\x1b[K"


class UsageError(PhototaggerError):
    """The call itself is wrong."""


@contextmanager
def blaming_the_call() -> Iterator[None]:
    """For reading what an argument names."""
    try:
        yield
    except PhototaggerError as error:
        raise UsageError(str(error)) from error


def say(message: str) -> None:
    print((_CLEAR_LINE if sys.stderr.isatty() else "") + message, file=sys.stderr)


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def report_problems(problems: Iterable[Problem]) -> int:
    """Say each, and return the exit status."""
    status = OK
    for problem in problems:
        named = str(problem.path) in problem.cause
        say(problem.cause if named else f"{problem.path}: {problem.cause}")
        status = FAILED
    return status


def agrees(question: str) -> bool:
    """Asks only where somebody can answer."""
    if not (sys.stdin and sys.stdin.isatty()):
        return True
    print(f"{question} [Y/n] ", end="", file=sys.stderr, flush=True)
    answer = sys.stdin.readline()
    return bool(answer) and answer.strip().lower() in ("", "y", "yes")


class Meter:
    """A Progress: one line that is redrawn on a terminal, and an occasional line in a log."""

    def __init__(self) -> None:
        self._redraws = sys.stderr.isatty()
        self._interval = 0.2 if self._redraws else 10.0
        self._next = time.monotonic() + self._interval

    def __call__(self, stage: str, done: int, total: int) -> None:
        if time.monotonic() < self._next or not total:
            return
        self._next = time.monotonic() + self._interval
        line = f"{stage}: {done / total:.0%}"
        shown = _CLEAR_LINE + line if self._redraws else line + "\n"
        print(shown, end="", file=sys.stderr, flush=True)

    def __enter__(self) -> "Meter":
        return self

    def __exit__(self, *exception: object) -> None:
        if self._redraws:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
