import numpy as np
import pytest

from phototagger.domain.errors import PhototaggerError
from phototagger.kernels import EmbeddingIndex, reference
from tests.kernels.examples import unit_vectors


def index_of(vectors):
    index = EmbeddingIndex(vectors.shape[1])
    index.add(vectors)
    return index


@pytest.mark.parametrize(
    ("count", "dims", "query_count", "k", "error"),
    [(1501, 768, 9, 32, 0.003), (25, 33, 4, 40, 0.01), (3, 1, 1, 1, 1e-6), (50, 7, 6, 50, 0.01)],
)
def test_every_path_agrees_with_the_reference(path, rng, count, dims, query_count, k, error):
    vectors, queries = unit_vectors(rng, count, dims), unit_vectors(rng, query_count, dims)
    indices, similarities = index_of(vectors).nearest(queries, k)
    assert (indices.dtype, similarities.dtype) == (np.int32, np.float32)
    assert all(len(set(row)) == min(k, count) for row in indices)
    assert (np.diff(similarities) <= 0).all()
    exact = np.take_along_axis(queries @ vectors.T, indices, axis=1)
    np.testing.assert_allclose(similarities, exact, atol=error)
    np.testing.assert_allclose(similarities, reference.nearest(vectors, queries, k)[1], atol=error)


def test_the_greatest_possible_dot_product_does_not_overflow(path):
    flat = np.full((1, 4096), 1 / 64)
    indices, similarities = index_of(np.vstack([-flat, flat])).nearest(flat, 2)
    assert indices.tolist() == [[1, 0]]
    np.testing.assert_allclose(similarities, [[1, -1]], atol=1e-3)


def test_of_equal_vectors_the_oldest_comes_first(path):
    indices, _ = index_of(np.tile(np.eye(2), (40, 1))).nearest([[0, 1]], 5)
    assert indices.tolist() == [[1, 3, 5, 7, 9]]


def test_adding_in_pieces_is_the_same_as_at_once(rng):
    vectors, index = unit_vectors(rng, 200, 40), EmbeddingIndex(40)
    for piece in np.split(vectors, [0, 1, 2, 3, 4, 5, 70, 71]):
        index.add(np.asfortranarray(piece, np.float64))
    assert len(index) == 200
    np.testing.assert_equal(
        index.nearest(vectors[::3], 4), index_of(vectors).nearest(vectors[::3], 4)
    )
    assert index.nearest(vectors, 1)[0].ravel().tolist() == list(range(200))


def test_empty_and_zero_inputs(path):
    index = index_of(np.array([[0.0, 0.0], [1.0, 0.0]]))
    assert EmbeddingIndex(2).nearest([[1, 0]], 3)[0].shape == (1, 0)
    assert index.nearest(np.zeros((0, 2)), 3)[0].shape == (0, 2)
    assert index.nearest([[1, 0]], 0)[1].shape == (1, 0)
    np.testing.assert_allclose(index.nearest([[0, 0], [1, 0]], 2)[1], [[0, 0], [1, 0]], atol=1e-6)


@pytest.mark.parametrize(
    ("vectors", "cause"),
    [([[1, 0], [np.nan, 0]], "finite"), ([[1, 0, 0]], "3 dimensions"), ([1, 0], "2-D")],
)
def test_bad_vectors_are_refused_and_change_nothing(vectors, cause):
    index = index_of(np.eye(2))
    with pytest.raises(PhototaggerError, match=cause):
        index.add(vectors)
    with pytest.raises(PhototaggerError, match=cause):
        index.nearest(vectors, 1)
    assert len(index) == 2


def test_bad_sizes_are_refused():
    with pytest.raises(PhototaggerError, match="dimensions"):
        EmbeddingIndex(0)
    with pytest.raises(PhototaggerError, match="neighbours"):
        EmbeddingIndex(2).nearest([[1, 0]], -1)
