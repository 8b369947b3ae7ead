"""Nearest neighbours among unit vectors."""

import numpy as np
from numpy.typing import ArrayLike

from phototagger.domain.arrays import Floats, Ints
from phototagger.kernels import checks, reference


class EmbeddingIndex:
    def __init__(self, dims: int) -> None:
        self._vectors = np.zeros((0, dims), np.float32)

    def __len__(self) -> int:
        return len(self._vectors)

    def add(self, vectors: ArrayLike) -> None:
        self._vectors = np.concatenate([self._vectors, checks.finite(vectors, 2, "vectors")])

    def nearest(self, queries: ArrayLike, k: int) -> tuple[Ints, Floats]:
        indices, scores = reference.nearest(self._vectors, checks.finite(queries, 2, "queries"), k)
        return indices, scores.astype(np.float32)
