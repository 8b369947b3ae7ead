"""The style of a batch: eq. 8 of the style paper, kept as a posterior.

The paper multiplies the likelihoods of a batch's n photos and keeps the best style alone. Real
photos are not independent and real folders are mixed, so n is replaced by a tempered count that
levels off, and a background style that holds every exemplar competes with the others.
"""

from dataclasses import dataclass

import numpy as np

from phototagger.domain.arrays import Doubles
from phototagger.domain.suggestion import MIXED, StyleGuess

_GUESSES = 4


@dataclass(frozen=True, slots=True)
class Styles:
    """A posterior has an entry for each name, and a last one for the background."""

    names: tuple[str, ...] = ()
    first_weight: float = 1.0
    """What the evidence of a lone photo counts for."""
    most_weight: float | None = None
    """What that of an endless batch counts for. None counts every photo, as the paper does."""
    mixed_prior: float = 0.0

    @property
    def choices(self) -> tuple[str, ...]:
        return (*self.names, MIXED)

    def weight(self, count: int) -> float:
        """The number of independent photos that `count` real ones are worth."""
        plain = self.first_weight * count
        if self.most_weight is None or not count:
            return plain
        return plain / (1 + self.first_weight * (count - 1) / self.most_weight)

    def posterior(self, total: Doubles, count: int) -> Doubles:
        """P(s|B), from the sum over `count` photos of log P(f|s) - log P(f|background)."""
        if not self.names or not count:
            return self.certain(MIXED)
        prior = np.append(
            np.full(len(total), (1 - self.mixed_prior) / len(total)), self.mixed_prior
        )
        with np.errstate(divide="ignore"):
            scores = np.log(prior) + np.append(self.weight(count) * total / count, 0.0)
        odds: Doubles = np.exp(scores - scores.max())
        return odds / float(odds.sum())

    def certain(self, name: str) -> Doubles:
        posterior = np.zeros(len(self.choices))
        posterior[self.choices.index(name)] = 1.0
        return posterior

    def guesses(self, posterior: Doubles) -> tuple[StyleGuess, ...]:
        """The best style and its runners-up."""
        best = np.argsort(-posterior, kind="stable")[:_GUESSES].tolist()
        return tuple(StyleGuess(self.choices[s], float(posterior[s])) for s in best if posterior[s])
