"""Pictures to embeddings."""

from pathlib import Path

import numpy as np
from PIL import Image

from phototagger.domain.arrays import Floats, Pixels
from phototagger.domain.errors import PhototaggerError
from phototagger.features.siglip import installed
from phototagger.features.siglip.checkpoint import GRID, PATCH
from phototagger.features.siglip.runtime import BestDevice

_SIDE = GRID * PATCH
_CELLS = 7
"""Regions along a side of the picture."""
_MARGIN = 2
"""How many patches a region's window reaches beyond its cell."""
_WHOLE_PICTURE = np.zeros((1, GRID**2), np.float32)
_OUTSIDE = np.float32(-1e4)
"""An attention score that leaves a patch out, and still fits a GPU's float16."""


class ImageEncoder:
    """Any number of threads may use one encoder at once."""

    def __init__(self, folder: Path, threads: int) -> None:
        trial = {"pixels": _squash(_test_card()), "windows": _WHOLE_PICTURE}
        self._device = BestDevice(folder / installed.GRAPH, threads, trial)

    @property
    def notice(self) -> str | None:
        """Why a GPU that ONNX Runtime offers is not used."""
        return self._device.notice

    def encode(self, image: Pixels) -> Floats:
        """The unit embedding of a picture of any size, (768,)."""
        return self._embed(image, _WHOLE_PICTURE).ravel()

    def regions(self, image: Pixels) -> Floats:
        """A unit embedding for each cell of an even grid over the picture, (rows, columns, 768).

        Each pools the patches of its cell and of a margin around it, so neighbours overlap.
        """
        return self._embed(image, _region_windows()).reshape(_CELLS, _CELLS, -1)

    def _embed(self, image: Pixels, windows: Floats) -> Floats:
        return self._device.run({"pixels": _squash(image), "windows": windows})


def _squash(image: Pixels) -> Floats:
    """As the reference processor does: bilinear to a square, with no crop, then to [-1, 1]."""
    if image.dtype != np.uint8 or image.shape[2:] != (3,) or not image.size:
        raise PhototaggerError(
            f"The encoder takes 8-bit RGB pixels, not {image.dtype} of shape {image.shape}."
        )
    square = Image.fromarray(image).resize((_SIDE, _SIDE), Image.Resampling.BILINEAR)
    return np.asarray(square, np.float32) / np.float32(127.5) - np.float32(1)


def _region_windows() -> Floats:
    cell = GRID // _CELLS
    offsets = np.arange(GRID) - cell * np.arange(_CELLS)[:, None]
    near = (offsets >= -_MARGIN) & (offsets < cell + _MARGIN)
    return np.where(np.kron(near, near), np.float32(0), _OUTSIDE)


def _test_card() -> Pixels:
    """Squares of many colours, on which two devices are compared."""
    return (
        np.random.default_rng(0).integers(0, 256, (8, 8, 3), np.uint8).repeat(28, 0).repeat(28, 1)
    )
