"""The formats that Pillow decodes."""

from PIL import Image

from phototagger.photos.formats import Format
from phototagger.photos.picture import Need, Picture, check_size, turn_size
from phototagger.photos.source import Source


def load(source: Source, kind: Format, need: Need | None) -> Picture:
    image = Image.open(source.file, formats=[kind])
    size = image.size
    check_size(size)
    if need:
        image.draft(None, need.of(size))
    image.load()
    orientation = image.getexif().get(274, 1)
    return Picture(image, turn_size(size, orientation), orientation)
