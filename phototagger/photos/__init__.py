"""Files on disk: scanning, decoding, metadata, grouping into batches."""

from phototagger.photos.decoding import Decoded, decode
from phototagger.photos.embedded import read_embedded
from phototagger.photos.events import split_events
from phototagger.photos.fingerprints import fingerprint
from phototagger.photos.pool import DecoderPool
from phototagger.photos.reading import Identity, Reading, identify, read
from phototagger.photos.scanning import ScannedFolder, scan

__all__ = [
    "Decoded",
    "DecoderPool",
    "Identity",
    "Reading",
    "ScannedFolder",
    "decode",
    "fingerprint",
    "identify",
    "read",
    "read_embedded",
    "scan",
    "split_events",
]
