"""The style paper's patches for its first experiment (section 4.1): dense multi-scale SIFT."""

import cv2
import numpy as np

from phototagger.domain.arrays import Floats, Pixels
from phototagger.features.frame import framed

DIMENSIONS = 128
_ZOOMS = (2, 2**0.5, 1, 0.5**0.5)
"""Shrinking the picture costs less than enlarging the patch."""
_SIDE = 16
_STEP = 6
"""It gives 4,589 patches over the four scales. The paper has about 4,800."""
_KEYPOINT_SIZE = _SIDE / 6
"""OpenCV's descriptor spans six times a keypoint's size."""


def describe(image: Pixels) -> Floats:
    """(patches, DIMENSIONS), upright, each of length one unless the patch is even."""
    sift = cv2.SIFT.create(nOctaveLayers=1, sigma=1.0)
    found = []
    for zoom in _ZOOMS:
        grey = cv2.cvtColor(framed(image, zoom), cv2.COLOR_RGB2GRAY)
        ys, xs = (range(_SIDE // 2, side - _SIDE // 2 + 1, _STEP) for side in grey.shape)
        points = [cv2.KeyPoint(x, y, _KEYPOINT_SIZE, 0) for y in ys for x in xs]
        found.append(sift.compute(grey, points)[1])
    descriptors: Floats = np.concatenate(found, dtype=np.float32) / np.float32(512)
    return descriptors
