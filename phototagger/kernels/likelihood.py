"""The Minkowski kernel of eq. 4."""

from numpy.typing import ArrayLike

from phototagger.domain.arrays import Doubles
from phototagger.kernels import checks, reference


class RegionBank:
    def __init__(self, features: ArrayLike) -> None:
        self.features = checks.finite(features, 3, "exemplar features")

    def __len__(self) -> int:
        return len(self.features)


def log_likelihoods(query: ArrayLike, bank: RegionBank, p: float, betas: ArrayLike) -> Doubles:
    return reference.log_likelihoods(checks.finite(query, 2, "query"), bank.features, p, betas)
