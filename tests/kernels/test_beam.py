import math
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest

from phototagger.domain.beam import BeamTree
from phototagger.domain.errors import PhototaggerError
from phototagger.kernels import Sparse, WordModel, beam_search, best_set, reference, set_probability
from tests.kernels.examples import conflicts_of, word_model


def independent(base):
    """One exemplar with no tags, so that P(set) is the product of `base`."""
    return WordModel(Sparse.from_rows([[]]), [0], [1], [0], [1], base)


def assert_same_tree(tree, expected):
    def shape(of):
        return [[(n.word, n.parent, n.pruned) for n in level] for level in of.levels]

    def values(of):
        return [(n.probability, n.information) for level in of.levels for n in level]

    assert shape(tree) == shape(expected)
    np.testing.assert_allclose(values(tree), values(expected), rtol=1e-8, atol=1e-300)


@pytest.mark.parametrize("seed", range(48))
def test_every_path_grows_the_reference_tree(path, seed):
    rng = np.random.default_rng(seed)
    size = int(rng.choice([3, 17, 260, 1001]))
    words = word_model(rng, size, int(rng.choice([1, 9, 150])))
    # Scaled up, few sets or none have P > P0.
    background = rng.dirichlet(np.ones(size)) * rng.choice([1, 30, 1e4])
    options = {
        "depth": int(rng.integers(1, 9)),
        "width": int(rng.choice([1, 2, 5, 11, 40])),
        "set_length": rng.choice([None, 0, 1, 3]),
        "allowed": rng.random(size) < 0.8 if seed % 2 else None,
        "conflicts": conflicts_of(size, rng.integers(size, size=(size, 2))) if seed % 3 else None,
    }
    tree = beam_search(words, background, keep_pruned=seed % 4, **options)
    assert_same_tree(
        tree, reference.beam_search(words, background, keep_pruned=seed % 4, **options)
    )
    assert best_set(words, background, **options) == tree.winner


@pytest.mark.parametrize("seed", range(4))
def test_a_wide_beam_is_exhaustive_search(path, seed):
    rng = np.random.default_rng(seed)
    words, background = word_model(rng, 8, 12), rng.dirichlet(np.ones(8))
    options = {"allowed": np.arange(8) != 7, "conflicts": conflicts_of(8, [(0, 1)])}
    tree = beam_search(words, background, depth=4, width=100, **options)

    def information(chosen):
        p = set_probability(words, chosen)
        return p * math.log2(p / background[list(chosen)].prod())

    def rank(chosen):
        gains = information(chosen) > 0
        return gains, information(chosen) if gains else set_probability(words, chosen)

    assert len(tree.levels) == 4
    for level, nodes in enumerate(tree.levels):
        every = [s for s in combinations(range(7), level + 1) if s[:2] != (0, 1)]
        every.sort(key=rank, reverse=True)
        assert [tuple(sorted(tree.words(level, i))) for i in range(len(nodes))] == every
        assert [node.information for node in nodes] == pytest.approx(list(map(information, every)))


def test_a_beam_finds_the_pair_that_a_greedy_search_misses():
    tags = Sparse.from_rows([[0], [1, 2]])
    words = WordModel(tags, [0, 1], [0.6, 0.4], [0.9] * 2, [0.1] * 2, [0.1] * 3)
    assert best_set(words, np.full(3, 0.1), depth=2, width=1) == (0, 1)
    assert best_set(words, np.full(3, 0.1), depth=2, width=2) == (1, 2)


def test_a_junk_word_does_not_win_by_being_nearest_to_zero():
    level = beam_search(independent([1e-9, 0.2, 0.01]), [0.5, 0.5, 0.009], depth=1, width=2).levels[
        0
    ]
    assert [(n.word, n.parent, n.pruned) for n in level] == [
        (2, -1, False),
        (1, -1, False),
        (0, -1, True),
    ]
    assert level[1].information < level[2].information < 0


def test_beyond_the_set_length_the_likeliest_word_is_added():
    words, background = independent([0.3, 0.2, 0.25, 0.35]), np.array([1e-6, 1e-6, 0.25, 0.35])
    tree = beam_search(words, background, depth=3, width=2, set_length=1)
    assert best_set(words, background, depth=2, width=2) == (0, 1)
    assert tree.winner == (0, 3, 2)
    assert [sum(not node.pruned for node in level) for level in tree.levels] == [2, 1, 1]


@pytest.mark.parametrize("search", [beam_search, reference.beam_search])
def test_ties_go_to_the_better_parent_and_the_lower_word(search):
    tree = search(independent([0.5] * 4), np.full(4, 0.25), depth=2, width=4)
    sets = [tree.words(1, i) for i in range(len(tree.levels[1]))]
    assert sets == [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)]


def test_a_deep_search_does_not_underflow(rng):
    base = rng.uniform(1e-6, 2e-6, 400)
    tree = beam_search(independent(base), np.full(400, 1e-7), depth=120, width=4)
    assert tree.levels[-1][0].probability == 0
    assert sorted(tree.winner) == sorted(np.argsort(-base)[:120])


def test_a_deep_wide_search_is_the_reference_search(rng):
    words, background = word_model(rng, 500, 30), rng.dirichlet(np.ones(500))
    expected = reference.beam_search(words, background, depth=100, width=20)
    assert_same_tree(beam_search(words, background, depth=100, width=20), expected)


def test_the_tree_ends_where_no_set_can_grow():
    words, background = independent([0.4, 0.3, 0.2]), np.full(3, 0.1)
    rivals = conflicts_of(3, [(0, 1), (0, 2)])
    assert best_set(words, background, depth=10**12, width=2) == (0, 1, 2)
    assert best_set(words, background, depth=3, width=2, conflicts=rivals) == (1, 2)
    assert best_set(independent([0, 0.3, 0.2]), [0.1, 0.1, 0], depth=3, width=2) == (1,)


def test_nothing_to_search_gives_an_empty_tree():
    words, background = independent([0.4, 0.3]), np.full(2, 0.1)
    nobody = WordModel(words.tags, [], [], [], [], words.base)
    assert beam_search(words, background, depth=0, width=1) == BeamTree()
    assert beam_search(nobody, background, depth=2, width=1) == BeamTree()
    assert best_set(replace(words, weights=[0]), background, depth=2, width=1) == ()
    assert best_set(words, background, depth=2, width=1, allowed=np.zeros(2, bool)) == ()
    assert best_set(independent([]), [], depth=2, width=1) == ()


def test_strided_arrays_are_read_right():
    words = independent(np.array([0.1, 9, 0.3, 9, 0.2, 9])[::2])
    allowed = np.array([True, False, False, True, True, False])[::2]
    background = np.broadcast_to(np.float32(0.01), 3)
    assert best_set(words, background, depth=3, width=2, allowed=allowed) == (2, 0)


@pytest.mark.parametrize("bad", [np.nan, np.inf, -1.0])
@pytest.mark.parametrize("name", ["weights", "own", "shared", "base", "background"])
def test_a_value_that_is_no_probability_is_refused(name, bad):
    words, background = independent([0.4, 0.3]), np.full(2, 0.1)
    (background if name == "background" else getattr(words, name))[-1] = bad
    with pytest.raises(PhototaggerError, match=f"{name}.* finite"):
        best_set(words, background, depth=1, width=1)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"depth": -1}, "depth"),
        ({"depth": 1.5}, "depth"),
        ({"width": 0}, "width"),
        ({"width": 10**9}, "at most"),
        ({"set_length": -1}, "set length"),
        ({"keep_pruned": -1}, "pruned"),
        ({"background": np.ones(3)}, "background must have 2"),
        ({"background": np.ones((2, 1))}, "1-D"),
        ({"allowed": np.ones(3, bool)}, "mask must have 2"),
        ({"allowed": np.array([0, 1])}, "booleans"),
        ({"conflicts": Sparse.from_rows([[]])}, "a row for each word"),
        ({"conflicts": Sparse.from_rows([[2], [2]])}, "conflict is outside"),
        ({"words": replace(independent([1, 1]), exemplars=[1])}, "not a row"),
        ({"words": replace(independent([1, 1]), exemplars=[-1])}, "not a row"),
        ({"words": replace(independent([1, 1]), tags=Sparse([0, 1], [2]))}, "tag is outside"),
    ],
)
def test_a_bad_call_is_refused(change, cause):
    call = {"words": independent([0.4, 0.3]), "background": np.ones(2), "depth": 2, "width": 2}
    with pytest.raises(PhototaggerError, match=cause):
        beam_search(**call | change)
