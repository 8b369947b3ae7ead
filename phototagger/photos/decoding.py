"""From a file to pixels."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phototagger.domain.arrays import Pixels
from phototagger.domain.errors import PhototaggerError
from phototagger.photos import bitmap
from phototagger.photos.formats import Format, sniff
from phototagger.photos.picture import Need, Picture, fit
from phototagger.photos.source import open_photo


@dataclass(frozen=True, slots=True)
class Decoded:
    pixels: Pixels
    width: int
    """Of the whole upright picture, however far `pixels` is reduced."""
    height: int


def decode(path: Path, longest: int | None) -> Decoded:
    """The picture, upright and in sRGB, with at most `longest` pixels on its longer side."""
    picture = load(path, None if longest is None else Need(longest))
    image = picture.render(fit(picture.upright_size, longest))
    return Decoded(np.array(image), *picture.full_size)


def load(path: Path, need: Need | None) -> Picture:
    with open_photo(path) as source:
        kind = sniff(source)
        if kind is not Format.JPEG:
            raise PhototaggerError("Not a picture")
        return bitmap.load(source, kind, need)
