"""The metadata inside a photo file."""

from pathlib import Path

from PIL import Image

from phototagger.domain.photo import Embedded
from phototagger.photos.source import open_photo


def read_embedded(path: Path) -> Embedded:
    with open_photo(path) as source:
        try:
            return Embedded(xmp=Image.open(source.file).info.get("xmp"))
        except OSError:
            return Embedded()
