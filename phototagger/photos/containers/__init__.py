"""Where each file format keeps its metadata and its image data. Nothing here decodes pixels."""

from phototagger.photos.formats import RAW_FORMATS, sniff
from phototagger.photos.source import Source


def is_raw(source: Source) -> bool:
    return sniff(source) in RAW_FORMATS
