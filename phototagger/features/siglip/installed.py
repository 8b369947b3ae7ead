"""The folder of one built half, and the manifest that shows whether it is whole."""

import json
import os
import zlib
from pathlib import Path

import numpy as np

from phototagger.features.siglip.checkpoint import SOURCES, TOKENIZER, Part

GRAPH = "encoder.onnx"
GRAPH_WEIGHTS = "encoder.weights"
TOKEN_TABLE = "tokens.int8"
MANIFEST = "manifest.json"

_LAYOUT = 1
"""Raised when the built files change, so that no version loads another's."""
_FILES = {
    Part.VISION: (GRAPH, GRAPH_WEIGHTS),
    Part.TEXT: (GRAPH, GRAPH_WEIGHTS, TOKEN_TABLE, TOKENIZER),
}


def folder_name(part: Part) -> str:
    return f"siglip2-{part}-{_LAYOUT}"


def token_row(width: int) -> np.dtype[np.void]:
    """A row of the token table. The embedding is `rotate(rotated * scale)`."""
    return np.dtype([("scale", "<f4"), ("rotated", "i1", width)])


def is_present(folder: Path) -> bool:
    # Path.is_file raises where the folder may not be entered.
    return os.path.isfile(folder / MANIFEST)  # noqa: PTH113


def files(part: Part) -> tuple[str, ...]:
    return (*_FILES[part], MANIFEST)


def write_manifest(part: Part, folder: Path) -> None:
    (folder / MANIFEST).write_text(json.dumps(_manifest(part, folder), indent=2), "utf-8")


def find_damage(part: Part, folder: Path) -> str | None:
    """What is wrong with a built half. ONNX Runtime would run on spoilt weights without a word."""
    try:
        recorded = json.loads((folder / MANIFEST).read_bytes())
        for name, checksum in _manifest(part, folder).items():
            if recorded[name] != checksum:
                return f"the checksum of {name} is wrong"
    except FileNotFoundError as error:
        return f"{Path(error.filename).name} is missing"
    except (ValueError, KeyError, TypeError):
        return f"{MANIFEST} cannot be read"
    return None


def _manifest(part: Part, folder: Path) -> dict[str, str]:
    checksums = {name: _crc32(folder / name) for name in _FILES[part]}
    return {"the original weights": SOURCES[part].tensors.sha256, **checksums}


def _crc32(path: Path) -> str:
    """Quick enough to check at every load."""
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return f"{checksum:08x}"
