"""Beam search for the most informative tag set."""

from phototagger.domain.arrays import Bools, Doubles
from phototagger.domain.beam import BeamTree
from phototagger.kernels.reference import beam_search
from phototagger.kernels.words import Sparse, WordModel

__all__ = ["beam_search", "best_set"]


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
    tree: BeamTree = beam_search(
        words,
        background,
        depth=depth,
        width=width,
        set_length=set_length,
        allowed=allowed,
        conflicts=conflicts,
    )
    return tree.winner
