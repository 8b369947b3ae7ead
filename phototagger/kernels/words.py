"""What the exemplars say about words: P(w|J), and from it the probability of a tag set."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from phototagger.domain.arrays import Doubles, Ints
from phototagger.domain.errors import PhototaggerError
from phototagger.kernels import checks


@dataclass(frozen=True, slots=True, eq=False)
class Sparse:
    """Rows of indices in CSR form. A row is a set: an index that repeats counts once."""

    indptr: Ints
    indices: Ints

    def __post_init__(self) -> None:
        indptr = checks.integers(self.indptr, "row offsets")
        indices = checks.integers(self.indices, "row entries")
        if not len(indptr) or indptr[0] != 0 or indptr[-1] != len(indices):
            raise PhototaggerError(f"The row offsets must run from 0 to {len(indices)}")
        if (indptr[1:] < indptr[:-1]).any():
            raise PhototaggerError("The row offsets must not decrease")
        if (indices < 0).any():
            raise PhototaggerError("The row entries must not be negative")
        object.__setattr__(self, "indptr", indptr)
        object.__setattr__(self, "indices", indices)

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[int] | Ints]) -> Self:
        listed = list(rows)
        return cls(
            np.cumsum([0, *map(len, listed)], dtype=np.int32),
            checks.integers(list(chain.from_iterable(listed)), "row entries"),
        )

    def __len__(self) -> int:
        return len(self.indptr) - 1

    def row(self, index: int) -> Ints:
        if not 0 <= index < len(self):
            raise PhototaggerError(f"There is no row {index} among {len(self)}")
        return self.indices[self.indptr[index] : self.indptr[index + 1]]

    def entries(self, rows: Ints) -> tuple[Ints, Ints]:
        """Every entry of some rows: its row's position in `rows`, and its value."""
        if len(rows) and not 0 <= rows.min() <= rows.max() < len(self):
            raise PhototaggerError(f"A row is out of range: there are {len(self)}")
        starts = self.indptr[rows]
        lengths = self.indptr[rows + 1] - starts
        positions = np.repeat(np.arange(len(rows), dtype=np.int32), lengths)
        shifts = starts - (np.cumsum(lengths) - lengths)
        return positions, self.indices[np.arange(len(positions)) + shifts[positions]]


@dataclass(frozen=True, slots=True, eq=False)
class WordModel:
    """One photo's neighbours, with P(w|J) = own[J] [w in J] + shared[J] base[w].

    Eq. 2 is own = 1 / (μ + N_J), shared = μ / (μ + N_J) and base = p_v.
    """

    tags: Sparse
    """The words of every exemplar. Only the rows in `exemplars` are read."""
    exemplars: Ints
    """(K,) the rows of `tags` that take part."""
    weights: Doubles
    """(K,) P(J|f)."""
    own: Doubles
    """(K,)"""
    shared: Doubles
    """(K,)"""
    base: Doubles
    """(V,)"""

    def __post_init__(self) -> None:
        object.__setattr__(self, "exemplars", checks.integers(self.exemplars, "exemplars"))
        object.__setattr__(self, "base", checks.array(self.base, np.float64, 1, "base"))
        for name in ("weights", "own", "shared"):
            values = checks.array(getattr(self, name), np.float64, 1, name)
            if len(values) != len(self.exemplars):
                raise PhototaggerError(
                    f"There are {len(self.exemplars)} exemplars but {len(values)} {name} values"
                )
            object.__setattr__(self, name, values)


def set_probability(words: WordModel, word_indices: Sequence[int] | Ints) -> float:
    """P(w|f) = Σ_J P(J|f) Π P(w|J) of one tag set: eq. 1, given the photo."""
    chosen = np.unique(checks.integers(word_indices, "words"))
    if len(chosen) and not 0 <= chosen[0] <= chosen[-1] < len(words.base):
        raise PhototaggerError(f"A word is outside the vocabulary of {len(words.base)}")
    for name in ("weights", "own", "shared", "base"):
        values = getattr(words, name)
        if not (np.isfinite(values) & (values >= 0)).all():
            raise PhototaggerError(f"The {name} values must be finite and not negative")
    positions, tags = words.tags.entries(words.exemplars)
    joint = words.weights.copy()
    for word in chosen:
        given_exemplar = words.shared * words.base[word]
        holders = positions[tags == word]
        given_exemplar[holders] += words.own[holders]
        joint *= given_exemplar
    return float(joint.sum())
