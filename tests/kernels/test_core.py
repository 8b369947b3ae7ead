"""The extension on its own: its guards, its dispatch and its threads."""

import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from phototagger import kernels
from phototagger.domain.errors import PhototaggerError
from phototagger.kernels import _core
from tests.kernels.examples import unit_vectors, word_model

KERNELS = ["log_likelihoods", "nearest", "beam_search", "best_set"]


def arguments(kernel, size=20):
    """A right call, whose work grows with `size`."""
    if kernel == "log_likelihoods":
        bank = np.ones((size, 3, 5, _core.LANES), np.float32)
        out = np.empty((2, size * _core.LANES - 1))
        return [np.zeros((9, 5), np.float32), bank, 0.7, np.ones(2), out]
    if kernel == "nearest":
        queries, rows = (np.ones((size, _core.CODE_STEP), kind) for kind in (np.int16, np.int8))
        outputs = [np.empty((size, 2), kind) for kind in (np.int32, np.float32)]
        return [queries, rows, np.ones(size, np.float32), *outputs]
    tags = [np.arange(size + 1, dtype=np.int32), np.arange(size, dtype=np.int32)]
    values = [np.full(size, 0.1) for _ in range(5)]
    conflicts = [array.copy() for array in tags]
    return [*tags, tags[1].copy(), *values, np.ones(size, bool), *conflicts, 9, 9, 9, 1]


def arrays_in(call):
    return [(i, value) for i, value in enumerate(call) if isinstance(value, np.ndarray)]


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_core_refuses_buffers_of_the_wrong_kind(kernel):
    call, function = arguments(kernel), getattr(_core, kernel)
    function(*call)
    for i, right in arrays_in(call):
        wrong = [right.astype(np.float16), right[None], right.repeat(2, axis=0)[::2], "text"]
        if right.itemsize > 1:
            shifted = np.frombuffer(bytearray(right.nbytes + 1), right.dtype, offset=1)
            wrong += [shifted.reshape(right.shape), right.astype(right.dtype.newbyteorder())]
        for value in wrong:
            with pytest.raises((ValueError, TypeError), match=r"array of|contiguous|bytes-like"):
                function(*call[:i], value, *call[i + 1 :])


@pytest.mark.parametrize("kernel", KERNELS)
def test_the_core_refuses_buffers_that_are_too_short(kernel):
    call = arguments(kernel)
    # The number of regions is free, in the query and in the bank.
    free = [(0, 0), (1, 1)] if kernel == "log_likelihoods" else []
    for i, right in arrays_in(call):
        for axis in (axis for axis in range(right.ndim) if (i, axis) not in free):
            with pytest.raises(ValueError, match=r"fit|misshapen|must have|row|offsets"):
                getattr(_core, kernel)(*call[:i], right.take([0], axis), *call[i + 1 :])


@pytest.mark.parametrize("bad", [-1, 21, 2**31 - 1, -(2**31)])
def test_the_core_refuses_indices_out_of_range(bad):
    for i, right in arrays_in(arguments("best_set")):
        if right.dtype == np.int32:
            call = arguments("best_set")
            call[i][1] = bad
            with pytest.raises(ValueError, match=r"not a row|outside|out of range"):
                _core.best_set(*call)


@pytest.mark.parametrize("kernel", ["log_likelihoods", "nearest"])
def test_the_core_does_not_write_to_a_read_only_buffer(kernel):
    call = arguments(kernel)
    call[-1].flags.writeable = False
    with pytest.raises(ValueError, match="read-only"):
        getattr(_core, kernel)(*call)


@pytest.mark.parametrize("bad", [np.nan, np.inf])
def test_the_core_stays_in_bounds_on_values_that_are_not_finite(path, bad):
    call = arguments("log_likelihoods")
    expected = np.empty_like(call[-1])
    _core.log_likelihoods(*call[:-1], expected)
    call[1][0, :, :, 0] = bad
    _core.log_likelihoods(*call)
    assert (call[-1][:, 1:] == expected[:, 1:]).all()

    call = arguments("nearest")
    call[2][:] = bad
    _core.nearest(*call)
    assert set(call[3].ravel()) <= set(range(20))


@pytest.mark.parametrize("kernel", KERNELS)
def test_another_thread_runs_during_a_kernel(kernel):
    """Python is told never to switch threads, so only the kernel can let the other one run."""
    call, function = arguments(kernel, 1000), getattr(_core, kernel)
    go, ran = threading.Event(), []
    other = threading.Thread(target=lambda: ran.append(go.wait()))
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1000)
    try:
        other.start()
        go.set()
        for _ in range(5000):
            function(*call)
            if ran:
                break
        assert ran
    finally:
        sys.setswitchinterval(interval)
        other.join()


def test_threads_get_the_same_answers_as_one(rng):
    vectors, words = unit_vectors(rng, 960, 32), word_model(rng, 300, 200)
    bank, index = kernels.RegionBank(vectors.reshape(120, 8, 32)), kernels.EmbeddingIndex(32)
    index.add(vectors)

    def work(n):
        return (
            kernels.log_likelihoods(vectors[n : n + 8], bank, 0.5 + n / 20, [1]).tolist(),
            index.nearest(vectors[n : n + 8], 5)[0].tolist(),
            kernels.beam_search(words, words.base, depth=6, width=n + 1),
        )

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(work, range(32))) == list(map(work, range(32)))


def test_the_fastest_path_is_chosen_and_another_can_be_forced():
    fastest = kernels.instruction_sets()[0]
    assert kernels.instruction_set() == fastest
    with kernels.using("portable"):
        assert kernels.instruction_set() == "portable"
    with pytest.raises(PhototaggerError, match="cannot run the mmx"), kernels.using("mmx"):
        pass
    assert kernels.instruction_set() == fastest
