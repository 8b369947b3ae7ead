import numpy as np
import pytest

from phototagger import kernels


@pytest.fixture(params=kernels.instruction_sets())
def path(request):
    """Runs the test on each instruction set of this processor."""
    with kernels.using(request.param):
        yield request.param


@pytest.fixture
def rng():
    return np.random.default_rng(7)
