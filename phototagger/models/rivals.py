"""Words that look alike and are seldom both right: tuba and trombone, sunset and sunrise.

The evidence for one is evidence for all of them, so a word that its rival outdoes is marked down.
"""

from collections.abc import Iterable

import numpy as np

from phototagger.domain.arrays import Floats, Ints
from phototagger.models.lexicon import Lexicon
from phototagger.models.scaling import unit

_MOST = 24
_ALIKE = 0.35
"""The least similarity of two rivals' texts, unless they are kinds of one thing."""
_TOGETHER = 0.15
"""Words that share more than this part of their scenes go together."""
_COMMON = 100
"""A word with more scenes is a plain one, such as `man` or `sky`, and has no rivals."""
_IN_CONTENTION = -3.0


class Rivals:
    def __init__(self, lexicon: Lexicon, vectors: Floats, categories: Iterable[Ints]) -> None:
        self._table = np.repeat(np.arange(len(vectors), dtype=np.int32)[:, None], _MOST, axis=1)
        meanings = unit(
            vectors - (vectors if lexicon.reference is None else lexicon.reference).mean(axis=0)
        )
        columns = lexicon.matrix.tocsc()
        for category in categories:
            words = category[lexicon.counts[category] <= _COMMON]
            paths = (lexicon.vocabulary[word].path for word in words)
            kinds = np.array(["|".join(path[:-1]) if len(path) > 2 else "" for path in paths])
            are_kinds = (kinds[:, None] == kinds) & (kinds != "")
            alike = meanings[words] @ meanings[words].T + _ALIKE * are_kinds
            scenes, counts = columns[:, words], lexicon.counts[words]
            shared = (scenes.T @ scenes).toarray() / np.minimum(counts[:, None], counts)
            alike[shared > _TOGETHER] = 0
            nearest = np.argsort(-alike, axis=1)[:, :_MOST]
            is_rival = np.take_along_axis(alike, nearest, axis=1) >= _ALIKE
            self._table[words, : nearest.shape[1]] = np.where(
                is_rival, words[nearest], words[:, None]
            )

    def shortfalls(self, logits: Floats) -> Floats:
        """By how much each word's (n, V) log odds trail those of its best rival: zero or less."""
        rows, words = np.nonzero(logits > _IN_CONTENTION)
        best = logits[rows[:, None], self._table[words]].max(axis=1)
        shortfalls = np.zeros_like(logits)
        shortfalls[rows, words] = np.minimum(logits[rows, words] - best, 0)
        return shortfalls
