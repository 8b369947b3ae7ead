"""Each C kernel beside the usual way to do its work, on one thread, by CPU time.

OPENBLAS_CORETYPE and OPENBLAS_L2_SIZE would hold numpy to an older processor's BLAS, and are read
when it loads. So `pairs` measures in a new process, without them.
"""

import json
import os
import subprocess
import sys
import time
from functools import partial

import numpy as np
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from threadpoolctl import threadpool_limits

from phototagger import kernels
from phototagger.kernels import reference

EXEMPLARS, REGIONS, DIMS = 4500, 24, 35
WORDS, SCENES = 3300, 11_000
ROUNDS = 5
LEAST_SECONDS = 0.05
"""A timing repeats its call for this long, as some CPU clocks tick slowly."""


def seconds(work):
    calls, start = 0, time.process_time()
    while (spent := time.process_time() - start) < LEAST_SECONDS:
        work()
        calls += 1
    return spent / calls


def pair(work, beside, target, ours, theirs):
    """The two sides take turns, and each keeps its best round."""
    ours_s, theirs_s = np.min([(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)], axis=0)
    return {
        "work": work,
        "beside": beside,
        "ours_s": float(ours_s),
        "theirs_s": float(theirs_s),
        "ratio": float(theirs_s / ours_s),
        "target": target,
    }


def with_scipy(query, regions, p, beta):
    distances = cdist(query, regions, "minkowski", p=p) ** p
    per_region = logsumexp(distances.reshape(REGIONS, EXEMPLARS, REGIONS) / -beta, axis=2)
    return (per_region - np.log(REGIONS)).sum(axis=0)


def with_blas(query, columns, norms, beta):
    """In float32 and in place, with the norms kept and the exemplars along the fast axis."""
    logits = (query * (2 / beta)) @ columns
    logits -= norms / beta
    logits = logits.reshape(REGIONS, REGIONS, EXEMPLARS)
    top = logits.max(axis=1)
    logits -= top[:, None]
    per_region = np.log(np.exp(logits, out=logits).mean(axis=1)) + top
    return per_region.sum(axis=0) - (query**2).sum() / beta


def likelihood_pairs(rng):
    features = rng.standard_normal((EXEMPLARS, REGIONS, DIMS), np.float32)
    query = rng.standard_normal((REGIONS, DIMS), np.float32)
    bank, beta = kernels.RegionBank(features), 4.0

    def measure(work, beside, target, p, theirs):
        ours = partial(kernels.log_likelihoods, query, bank, p, [beta])
        np.testing.assert_allclose(ours()[0], theirs(), rtol=1e-3)
        return pair(work, beside, target, ours, theirs)

    regions = features.reshape(-1, DIMS).astype(np.float64)
    for p, target in ((0.75, 150), (0.7, 50), (1.5, 50), (1, 50)):
        theirs = partial(with_scipy, query, regions, p, beta)
        yield measure(f"Minkowski likelihood, p={p}", "scipy cdist, logsumexp", target, p, theirs)
    columns = np.ascontiguousarray(features.transpose(2, 1, 0)).reshape(DIMS, -1)
    theirs = partial(with_blas, query, columns, (columns**2).sum(axis=0), beta)
    yield measure("Gaussian likelihood", "numpy on BLAS", 1.5, 2, theirs)


def beam_pairs(rng):
    """Scenes of 3 to 9 words, with Zipf's frequencies, smoothed as the product smooths them."""
    frequency = rng.permutation(1 / np.arange(3, WORDS + 3))
    frequency /= frequency.sum()
    draws = rng.choice(WORDS, (SCENES, 9), p=frequency)
    tags = kernels.Sparse.from_rows(np.unique(row[: rng.integers(3, 10)]) for row in draws)
    for count in (64, 512, 4500):
        exemplars = rng.choice(SCENES, count, replace=False)
        weights = np.exp(2 * rng.standard_normal(count))
        base = frequency * np.exp(rng.standard_normal(WORDS))
        own, shared = np.full(count, 0.4), np.full(count, 0.6)
        words = kernels.WordModel(
            tags, exemplars, weights / weights.sum(), own, shared, base / base.sum()
        )
        ours = partial(kernels.beam_search, words, frequency, depth=5, width=5)
        theirs = partial(reference.beam_search, words, frequency, depth=5, width=5)
        np.testing.assert_equal(sorted(ours().winner), sorted(theirs().winner))
        yield pair(f"Beam search, {count} exemplars", "numpy reference", 5, ours, theirs)


def nearest_pairs(rng):
    vectors = rng.standard_normal((20_000, 768), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    index = kernels.EmbeddingIndex(768)
    index.add(vectors)
    for count in (1, 32):
        queries = vectors[:count]
        yield pair(
            f"32 nearest of 20,000, {count} at once",
            "numpy on BLAS, float32",
            None,
            partial(index.nearest, queries, 32),
            lambda queries=queries: np.argpartition(queries @ vectors.T, -32, axis=1),
        )


def measure_here():
    rng = np.random.default_rng(0)
    with threadpool_limits(1):
        return [*likelihood_pairs(rng), *beam_pairs(rng), *nearest_pairs(rng)]


def pairs():
    """A dict for each pair: work, beside, ours_s, theirs_s, ratio, and target (or None)."""
    pinned = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
    environment = {name: value for name, value in os.environ.items() if name not in pinned}
    command = [sys.executable, __file__, "--json"]
    return json.loads(subprocess.check_output(command, env=environment))


def main():
    if sys.argv[1:] == ["--json"]:
        print(json.dumps(measure_here()))
        return
    print(f"Instruction set: {kernels.instruction_set()}")
    for row in pairs():
        target = f" (target {row['target']}x)" if row["target"] else ""
        print(
            f"{row['work']:34}{row['ours_s'] * 1000:8.3f} ms  {row['beside']:24}"
            f"{row['theirs_s'] * 1000:9.3f} ms {row['ratio']:7.1f}x{target}"
        )


if __name__ == "__main__":
    main()
