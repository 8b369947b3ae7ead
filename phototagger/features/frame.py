"""The size at which the classic features look at a picture."""

import cv2
import numpy as np

from phototagger.domain.arrays import Pixels

LONG, SHORT = 192, 128
"""Corel-5k's size, for which both papers chose their patches."""


def framed(image: Pixels, zoom: float = 1) -> Pixels:
    """Squashed to 3:2, or to 2:3 if it stands upright, so that all photos have as many regions."""
    long, short = round(LONG * zoom), round(SHORT * zoom)
    size = (short, long) if image.shape[0] > image.shape[1] else (long, short)
    return np.asarray(cv2.resize(image, size, interpolation=cv2.INTER_AREA), np.uint8)
