"""Processors other than this one, under qemu-user: ARM, and x86 without the wide instructions."""

import platform
import subprocess
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from phototagger.kernels import RegionBank, Sparse, reference
from tests.kernels.examples import word_model
from tests.kernels.test_likelihood import BETAS, tolerance
from tests.needs import ROOT, program

pytestmark = pytest.mark.skipif(
    (platform.system(), platform.machine()) != ("Linux", "x86_64"),
    reason="the cross-compiler and emulators are those of x86-64 Linux",
)

CORE = ROOT / "phototagger" / "kernels" / "c"
SOURCES = [path for path in CORE.glob("*.c") if not path.name.startswith("py_")]
PROCESSORS = {
    "neon": ("aarch64-linux-gnu-gcc", "qemu-aarch64", "cortex-a53"),
    "avx2": ("gcc", "qemu-x86_64", "Haswell"),
    "portable": ("gcc", "qemu-x86_64", "Nehalem"),
}


@pytest.fixture(scope="module")
def build(tmp_path_factory):
    @cache
    def driver(compiler):
        binary = tmp_path_factory.mktemp("driver") / "driver"
        flags = ["-std=c11", "-O2", "-Wall", "-Wextra", "-Werror", "-static", f"-I{CORE}"]
        sources = [Path(__file__).with_name("driver.c"), *SOURCES]
        subprocess.run([program(compiler), *flags, *sources, "-lm", "-o", binary], check=True)
        return binary

    return driver


@pytest.fixture
def run(build, expected_path):
    compiler, emulator, cpu = PROCESSORS[expected_path]

    def call(arguments, arrays, dtype):
        command = [program(emulator), "-cpu", cpu, build(compiler), *map(str, arguments)]
        data = b"".join(array.tobytes() for array in arrays)
        done = subprocess.run(command, input=data, capture_output=True, check=True)
        assert done.stderr.decode().splitlines()[-1] == expected_path
        return np.frombuffer(done.stdout, dtype)

    return call


@pytest.mark.parametrize("p", [0.02, 0.7, 0.75, 1, 1.5, 2, 9])
@pytest.mark.parametrize("expected_path", PROCESSORS)
def test_likelihoods_agree_with_the_reference(run, rng, expected_path, p):
    features = rng.standard_normal((19, 5, 35), np.float32)
    query = rng.standard_normal((7, 35), np.float32)
    query[0] = features[3, 2]
    arrays = [query, RegionBank(features)._blocks, np.array(BETAS)]
    result = run(["likelihood", 7, 19, 5, 35, len(BETAS), p], arrays, np.float64)
    expected = reference.log_likelihoods(query, features, p, BETAS)
    np.testing.assert_allclose(result, expected.ravel(), rtol=tolerance(expected_path, p))


@pytest.mark.parametrize("expected_path", PROCESSORS)
def test_dot_products_are_exact(run, rng):
    queries = rng.integers(-32767, 32768, (6, 96), np.int16)
    rows = rng.integers(-127, 128, (31, 96), np.int8)
    result = run(["nearest", 6, 31, 96, 31], [queries, rows, np.ones(31, np.float32)], np.float32)
    _, expected = reference.nearest(rows, queries, 31)
    np.testing.assert_array_equal(result, np.float32(expected).ravel())


@pytest.mark.parametrize("expected_path", PROCESSORS)
def test_beam_search_agrees_with_the_reference(run, rng):
    words = word_model(rng, 50, 30)
    tags = Sparse.from_rows(map(words.tags.row, words.exemplars))
    arrays = [tags.indptr, tags.indices, np.arange(30, dtype=np.int32)]
    arrays += [words.weights, words.own, words.shared, words.base]
    log_p = run(["beam", 30, len(tags.indices), 50, 4, 11], arrays, np.float64)
    tree = reference.beam_search(words, words.base, depth=4, width=11, keep_pruned=0)
    expected = [node.probability for level in tree.levels for node in level]
    np.testing.assert_allclose(np.exp(log_p), expected)
