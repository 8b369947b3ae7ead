"""The formats that Pillow decodes."""

import io

from PIL import Image, PngImagePlugin
from PIL.ExifTags import IFD, Base, Interop

from phototagger.photos.containers import find_metadata
from phototagger.photos.formats import Format
from phototagger.photos.picture import MAX_PIXELS, Need, Picture, check_size, turn_size
from phototagger.photos.source import MAX_BLOCK, Source
from phototagger.photos.spaces import ADOBE_RGB

# Pillow's own limits refuse a large panorama, and a PNG with a long editing history. They are
# global, so they are only ever raised.
if Image.MAX_IMAGE_PIXELS is not None:
    Image.MAX_IMAGE_PIXELS = max(Image.MAX_IMAGE_PIXELS, MAX_PIXELS)
PngImagePlugin.MAX_TEXT_CHUNK = max(PngImagePlugin.MAX_TEXT_CHUNK, MAX_BLOCK)


def load(source: Source, kind: Format, need: Need | None) -> Picture:
    """`source` is a whole file."""
    image = open_checked(source, kind)
    if kind is Format.TIFF:
        # This is the one format that Pillow turns as it loads.
        turn = image.getexif().get(Base.Orientation, 1)
        image.load()
        return Picture(image, image.size, turn if turn in range(1, 9) else 1, turned=True)
    size = image.size
    if need and kind is Format.JPEG:
        image.draft(None, need.of(size))
    image.load()
    blocks = find_metadata(source)
    # A camera that is set to Adobe RGB embeds no profile, and says so with this mark of DCF's.
    adobe = blocks.exif.below(IFD.Interop).data(Interop.InteropIndex).startswith(b"R03")
    orientation = blocks.orientation
    return Picture(
        image, turn_size(size, orientation), orientation, space=ADOBE_RGB if adobe else None
    )


def load_directory(source: Source, offset: int) -> Picture:
    """The picture in another directory of a TIFF than the first."""
    file = io.BytesIO()
    file.writelines(source.chunks())
    file.seek(4)
    file.write(offset.to_bytes(4, "little" if source.read(0, 2) == b"II" else "big"))
    return load(Source(file, 0, source.size), Format.TIFF, None)


def open_checked(source: Source, kind: Format) -> Image.Image:
    """Reads the header only."""
    image = Image.open(source.file, formats=[kind])
    check_size(image.size)
    return image
