"""Small seeded inputs."""

import numpy as np

from phototagger.kernels import Sparse, WordModel


def unit_vectors(rng, count, dims):
    vectors = rng.standard_normal((count, dims), np.float32)
    return vectors / np.linalg.norm(vectors, axis=1, keepdims=True)


def word_model(rng, size, count, most_tags=5):
    """`count` of twice as many exemplars, some with no tags and some with a repeated one."""
    tags = [rng.integers(size, size=rng.integers(most_tags + 1)) for _ in range(2 * count)]
    return WordModel(
        Sparse.from_rows(tags),
        rng.permutation(2 * count)[:count],
        rng.dirichlet(np.ones(count)),
        rng.uniform(0.1, 0.5, count),
        rng.uniform(0.1, 0.5, count),
        rng.dirichlet(np.ones(size)),
    )


def conflicts_of(size, pairs):
    rows = [[] for _ in range(size)]
    for a, b in pairs:
        rows[a].append(b)
        rows[b].append(a)
    return Sparse.from_rows(rows)
