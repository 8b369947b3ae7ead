"""Putting raw features on the scale at which a model compares them."""

from dataclasses import dataclass

import numpy as np

from phototagger.domain.arrays import Floats

_TINY = 1e-12


def unit(vectors: Floats) -> Floats:
    """Vectors along the last axis, at length one."""
    lengths = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))
    scaled: Floats = vectors / np.maximum(lengths, _TINY)[..., None]
    return scaled


@dataclass(frozen=True, eq=False)
class Scaling:
    centre: Floats
    """(dimensions,)"""
    spread: Floats | None = None
    """(dimensions,) to divide by. With None, each region is brought to length one instead."""
    basis: Floats | None = None
    """(dimensions, fewer) to project on first."""

    def apply(self, features: Floats) -> Floats:
        centred = features - self.centre
        if self.basis is not None:
            flat = centred.reshape(-1, len(self.basis)) @ self.basis
            centred = flat.reshape(*features.shape[:-1], -1)
        return unit(centred) if self.spread is None else centred / self.spread

    def pack(self) -> dict[str, Floats]:
        return {name: array for name, array in vars(self).items() if array is not None}
