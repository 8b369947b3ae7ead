import numpy as np
import pytest

from phototagger.domain.errors import PhototaggerError
from phototagger.kernels import Sparse, WordModel, set_probability

TAGS = Sparse.from_rows([[0, 1], [], [1, 2, 2]])
WORDS = WordModel(TAGS, [2, 0], [0.25, 0.75], [0.4, 0.2], [0.5, 0.1], [0.1, 0.2, 0.3])


def test_rows_read_back():
    assert [TAGS.row(i).tolist() for i in range(len(TAGS))] == [[0, 1], [], [1, 2, 2]]
    assert TAGS.indptr.dtype == TAGS.indices.dtype == np.int32
    assert len(Sparse.from_rows(iter([]))) == 0
    with pytest.raises(PhototaggerError, match="no row 3"):
        TAGS.row(3)


@pytest.mark.parametrize(
    ("indptr", "indices", "cause"),
    [
        ([], [], "from 0"),
        ([0, 3], [1], "from 0 to 1"),
        ([0, 2, 1], [1], "decrease"),
        ([0, 1], [-1], "negative"),
        ([0, 1], [0.5], "whole numbers"),
        ([0, 1], [2**32], "whole numbers"),
    ],
)
def test_broken_rows_are_refused(indptr, indices, cause):
    with pytest.raises(PhototaggerError, match=cause):
        Sparse(indptr, indices)


def test_the_probability_of_a_set():
    first = 0.25 * (0.4 + 0.5 * 0.2) * (0.4 + 0.5 * 0.3)
    second = 0.75 * (0.2 + 0.1 * 0.2) * (0.1 * 0.3)
    assert set_probability(WORDS, [2, 1]) == pytest.approx(first + second)
    assert set_probability(WORDS, []) == 1
    with pytest.raises(PhototaggerError, match="outside the vocabulary"):
        set_probability(WORDS, [-1])


def test_each_exemplar_needs_its_values():
    with pytest.raises(PhototaggerError, match="2 exemplars but 1 own"):
        WordModel(TAGS, [0, 1], [0.5, 0.5], [1], [0, 0], [1, 1, 1])
