"""The papers' measures. Words may be indices or names."""

import math
from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Generic, TypeVar

Word = TypeVar("Word", bound=Hashable)


def harmonic(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


@dataclass(frozen=True, slots=True)
class WordScore:
    carried: int
    """The number of photos that have the word."""
    given: int
    right: int

    @property
    def precision(self) -> float:
        return self.right / self.given if self.given else 0.0

    @property
    def recall(self) -> float:
        return self.right / self.carried

    @property
    def f1(self) -> float:
        return harmonic(self.precision, self.recall)


@dataclass(frozen=True)
class Scores(Generic[Word]):
    words: Mapping[Word, WordScore]
    """Every word that some scored photo has."""
    photo_precision: float
    photo_recall: float

    @property
    def precision(self) -> float:
        return _mean(word.precision for word in self.words.values())

    @property
    def recall(self) -> float:
        return _mean(word.recall for word in self.words.values())

    @property
    def f1(self) -> float:
        """Of the mean precision and the mean recall, as in both papers."""
        return harmonic(self.precision, self.recall)

    @property
    def recalled(self) -> int:
        """N+, the number of words that were right at least once."""
        return sum(word.right > 0 for word in self.words.values())

    @property
    def photo_f(self) -> float:
        """The style paper's image-wise F-measure."""
        return harmonic(self.photo_precision, self.photo_recall)


def score(given: Sequence[Collection[Word]], truth: Sequence[Collection[Word]]) -> Scores[Word]:
    """A photo with no true word has no recall, but what it is given counts as wrong."""
    pairs = [(set(ours), set(theirs)) for ours, theirs in zip(given, truth, strict=True)]
    carried = Counter(word for _, theirs in pairs for word in theirs)
    offered = Counter(word for ours, _ in pairs for word in ours)
    right = Counter(word for ours, theirs in pairs for word in ours & theirs)
    return Scores(
        {word: WordScore(count, offered[word], right[word]) for word, count in carried.items()},
        _mean(len(ours & theirs) / max(len(ours), 1) for ours, theirs in pairs if ours or theirs),
        _mean(len(ours & theirs) / len(theirs) for ours, theirs in pairs if theirs),
    )


def perplexity(probabilities: Iterable[float]) -> float:
    """Annotation perplexity (the BS-CRM paper's footnote 8), from each photo's P(w|f)."""
    return math.exp(-fmean(map(math.log, probabilities)))


def _mean(values: Iterable[float]) -> float:
    return fmean(list(values) or [0.0])
