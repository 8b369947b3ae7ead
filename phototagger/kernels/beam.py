"""Beam search for the most informative tag set (section 4.2)."""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from phototagger.domain.arrays import Bools, Doubles
from phototagger.domain.beam import BeamNode, BeamTree
from phototagger.domain.errors import PhototaggerError
from phototagger.kernels import _core, checks
from phototagger.kernels.words import Sparse, WordModel

Result = TypeVar("Result")

MAX_LEVEL_NODES = 10_000
"""A level's work grows with the square of its size."""


def beam_search(
    words: WordModel,
    background: Doubles,
    *,
    depth: int,
    width: int,
    set_length: int | None = None,
    allowed: Bools | None = None,
    conflicts: Sparse | None = None,
    keep_pruned: int = 3,
) -> BeamTree:
    """Searches for the `depth` words that maximise I = P log2(P / P0), P0 = Π background[w].

    Unlike the paper, sets with P ≤ P0 rank below the others and by P: their I is negative, and
    nearest zero for the least likely. Ties go to the better parent, then to the lower word.

    Levels beyond `set_length` extend the best set alone, by its likeliest word. `allowed` masks
    the vocabulary, and the symmetric `conflicts` lists the words that may not join each word.
    A word of background 0 is never chosen, nor a set of probability 0, so the tree can end early.
    """
    levels = _run(
        _core.beam_search,
        words,
        background,
        depth,
        width,
        set_length,
        allowed,
        conflicts,
        checks.count(keep_pruned, 0, "number of pruned nodes"),
    )
    return BeamTree(tuple(tuple(BeamNode(*node) for node in level) for level in levels))


def best_set(
    words: WordModel,
    background: Doubles,
    *,
    depth: int,
    width: int,
    set_length: int | None = None,
    allowed: Bools | None = None,
    conflicts: Sparse | None = None,
) -> tuple[int, ...]:
    """The winner of `beam_search`, without the cost of its tree."""
    return _run(_core.best_set, words, background, depth, width, set_length, allowed, conflicts, 0)


def _run(
    kernel: "Callable[[*_core.Search], Result]",
    words: WordModel,
    background: Doubles,
    depth: int,
    width: int,
    set_length: int | None,
    allowed: Bools | None,
    conflicts: Sparse | None,
    keep_pruned: int,
) -> Result:
    depth = min(checks.count(depth, 0, "depth"), len(words.base))
    if checks.count(width, 1, "beam width") + keep_pruned > MAX_LEVEL_NODES:
        raise PhototaggerError(
            f"The beam width and the pruned nodes may add up to {MAX_LEVEL_NODES} at most"
        )
    if allowed is not None and np.asarray(allowed).dtype != np.bool_:
        raise PhototaggerError("The allowed mask must hold booleans")
    # The C core checks the values and indices as it reads them, which costs no extra pass.
    try:
        return kernel(
            words.tags.indptr,
            words.tags.indices,
            words.exemplars,
            words.weights,
            words.own,
            words.shared,
            words.base,
            checks.array(background, np.float64, 1, "background"),
            None if allowed is None else checks.array(allowed, np.bool_, 1, "allowed mask"),
            None if conflicts is None else conflicts.indptr,
            None if conflicts is None else conflicts.indices,
            depth,
            width,
            depth if set_length is None else min(checks.count(set_length, 0, "set length"), depth),
            keep_pruned,
        )
    except ValueError as error:
        raise PhototaggerError(str(error)) from error
