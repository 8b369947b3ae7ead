"""What identifies a picture."""

import hashlib
from pathlib import Path

from phototagger.photos.source import open_photo


def fingerprint(path: Path) -> str:
    with open_photo(path) as source:
        return "file1:" + hashlib.sha256(source.read()).hexdigest()[:32]
