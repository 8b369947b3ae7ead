"""Which instruction set the kernels run on. The fastest is chosen at import."""

from collections.abc import Iterator
from contextlib import contextmanager

from phototagger.domain.errors import PhototaggerError
from phototagger.kernels import _core


def instruction_set() -> str:
    return _core.instruction_set()


def instruction_sets() -> tuple[str, ...]:
    """Those that this processor can run, fastest first."""
    return _core.instruction_sets()


@contextmanager
def using(name: str) -> Iterator[None]:
    """Forces one instruction set, in every thread. For tests and benchmarks."""
    before = instruction_set()
    try:
        _core.select(name)
    except ValueError as error:
        raise PhototaggerError(str(error)) from error
    try:
        yield
    finally:
        _core.select(before)
