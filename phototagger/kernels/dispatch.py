"""Which instruction set the kernels run on."""

from collections.abc import Iterator
from contextlib import contextmanager


def instruction_set() -> str:
    return "numpy"


def instruction_sets() -> tuple[str, ...]:
    return ("numpy",)


@contextmanager
def using(name: str) -> Iterator[None]:
    yield
