"""The style paper's patches for Corel-5k (section 5): DCT coefficients in YUV."""

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from phototagger.domain.arrays import Floats, Pixels
from phototagger.features.frame import framed

_SIDE = 12
_STEP = 2
"""It gives 5,369 patches. The paper has about 5,400."""
_FREQUENCIES = 4
_KEPT = np.add.outer(np.arange(_FREQUENCIES), np.arange(_FREQUENCIES)) < _FREQUENCIES
"""The ten lowest frequencies of each channel. The paper does not say which it keeps."""
_WEIGHTS = np.array([1, 2, 2], np.float32)
"""Colour varies much less than brightness, and would else have little say in the codebook."""
_BASIS = np.cos(np.outer(np.arange(_SIDE) + 0.5, np.arange(_FREQUENCIES)) * np.pi / _SIDE)
_BASIS = (_BASIS / np.linalg.norm(_BASIS, axis=0)).astype(np.float32)

DIMENSIONS = 3 * int(_KEPT.sum())


def describe(image: Pixels) -> Floats:
    """(patches, DIMENSIONS)"""
    yuv = cv2.cvtColor(framed(image), cv2.COLOR_RGB2YUV).astype(np.float32)
    values = ((yuv - 128) * (_WEIGHTS / 255)).transpose(2, 0, 1)
    across = np.tensordot(sliding_window_view(values, _SIDE, 2)[:, :, ::_STEP], _BASIS, 1)
    both = np.tensordot(sliding_window_view(across, _SIDE, 1)[:, ::_STEP], _BASIS, 1)
    kept = np.asarray(both[..., _KEPT], np.float32).transpose(1, 2, 0, 3)
    return kept.reshape(-1, DIMENSIONS)
