"""The user's own judged photos. Learning is adding one: there is no training step."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from phototagger.domain.arrays import Doubles, Floats, Ints
from phototagger.kernels import EmbeddingIndex

_NEAREST = 48


@dataclass(frozen=True, slots=True)
class Learning:
    """How a near photo's vote moves a word's log odds. Tuned by benchmarks/suggestions."""

    reach: float = 0.25
    """The similarity below which a photo has no vote."""
    midpoint: float = 0.55
    """The similarity at which a vote has weight one."""
    bandwidth: float = 0.08
    """The step in similarity that multiplies a vote's weight by e."""
    for_weight: float = 1.5
    against_weight: float = 1.5
    floor: float = -3.0
    """A word that near photos carry starts from at least these log odds."""
    other_style: float = 0.5
    """The weight of a vote from a batch of another style."""


@dataclass(frozen=True, slots=True)
class Lesson:
    """What one photo says. It has no opinion on any word that was not judged."""

    yes: tuple[int, ...] = ()
    no: tuple[int, ...] = ()
    found: tuple[int, ...] = ()
    """Keywords that came with the file."""
    style: int | None = None

    def __bool__(self) -> bool:
        return bool(self.yes or self.no or self.found)


Neighbour = tuple[int, float]
"""A photo's id and its similarity."""


class Memory:
    def __init__(self, learning: Learning) -> None:
        self.learning = learning
        self.lessons: dict[int, Lesson] = {}
        self._index: EmbeddingIndex | None = None
        self._photo_ids: list[int] = []
        self._rows: dict[int, tuple[int, int]] = {}

    def knows(self, photo_id: int) -> bool:
        return photo_id in self._rows

    def place(self, photo_ids: Sequence[int], signatures: Floats) -> list[int]:
        """Note what photos look like. Returns those that are new or look different."""
        marks = [hash(signature.round(2).tobytes()) for signature in signatures]
        new = [n for n, i in enumerate(photo_ids) if self._rows.get(i, (0, None))[1] != marks[n]]
        if new:
            if self._index is None:
                self._index = EmbeddingIndex(signatures.shape[1])
            self._index.add(signatures[new])
        for n in new:
            self._rows[photo_ids[n]] = (len(self._photo_ids), marks[n])
            self._photo_ids.append(photo_ids[n])
        return [photo_ids[n] for n in new]

    def neighbours(
        self, signatures: Floats, own_ids: Sequence[int | None]
    ) -> list[list[Neighbour]]:
        """For each photo, the judged photos within reach, nearest first. Never the photo itself."""
        if self._index is None or not self.lessons:
            return [[] for _ in own_ids]
        rows, similarities = self._index.nearest(signatures, _NEAREST)
        return [self._voters(*found) for found in zip(rows, similarities, own_ids, strict=True)]

    def vote(self, logits: Doubles, neighbours: list[Neighbour], posterior: Doubles) -> None:
        """Move log odds in place. A yes never lowers a word, and a no never raises one."""
        if not neighbours:
            return
        learning = self.learning
        lessons = [self.lessons[photo_id] for photo_id, _ in neighbours]
        similarities = np.array([similarity for _, similarity in neighbours])
        weights = np.exp((similarities - learning.midpoint) / learning.bandwidth)
        weights -= np.exp((learning.reach - learning.midpoint) / learning.bandwidth)
        fits = [1.0 if x.style is None else posterior[x.style] + posterior[-1] for x in lessons]
        weights *= learning.other_style + (1 - learning.other_style) * np.array(fits)
        size = len(logits)
        yes = _tally([lesson.yes for lesson in lessons], weights, size)
        no = _tally([lesson.no for lesson in lessons], weights, size)
        if keyworded := weights[[bool(lesson.found) for lesson in lessons]].sum():
            # An archive's keywords name days, places and people. Counting each by the share of
            # near photos that carry it keeps them from being heaped on every similar photo.
            found = _tally([lesson.found for lesson in lessons], weights, size)
            yes += found * (found / keyworded) ** 2
        voted = np.flatnonzero(yes + no)
        yes, no = yes[voted], no[voted]
        raised = np.maximum(learning.floor - logits[voted], 0) * yes / (yes + 0.3)
        logits[voted] += (
            raised + learning.for_weight * np.log1p(yes) - learning.against_weight * np.log1p(no)
        )

    def _voters(self, rows: Ints, similarities: Floats, own_id: int | None) -> list[Neighbour]:
        near = similarities > self.learning.reach
        return [
            (photo_id, similarity)
            for row, similarity in zip(
                rows[near].tolist(), similarities[near].tolist(), strict=True
            )
            if (photo_id := self._photo_ids[row]) != own_id
            and self._rows[photo_id][0] == row
            and photo_id in self.lessons
        ]


def _tally(words: list[tuple[int, ...]], weights: Doubles, size: int) -> Doubles:
    flat = np.array([word for group in words for word in group], np.intp)
    each = np.repeat(weights, [len(group) for group in words])
    return np.bincount(flat, each, size).astype(np.float64, copy=False)
