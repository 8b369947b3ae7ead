"""Reading pieces of the checkpoint from disk, a tensor at a time."""

import hashlib
import json
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from phototagger.domain.arrays import Floats
from phototagger.features.siglip.checkpoint import Piece

_CHUNK = 4 << 20
_LENGTH_FIELD = 8
"""A safetensors file starts with the length of its JSON index."""


@dataclass(frozen=True, slots=True)
class LocalPiece:
    """A piece on this machine: a download of its own, or a run inside the whole file."""

    piece: Piece
    path: Path
    offset: int = 0

    def chunks(self) -> Iterator[bytes]:
        with self.path.open("rb") as file:
            file.seek(self.offset)
            left = self.piece.size
            while chunk := file.read(min(left, _CHUNK)):
                left -= len(chunk)
                yield chunk

    def is_genuine(self, report: Callable[[int, int], None]) -> bool:
        """Whether the bytes have the pinned checksum. Reports (bytes read, bytes in all)."""
        digest, done = hashlib.sha256(), 0
        for chunk in self.chunks():
            digest.update(chunk)
            done += len(chunk)
            report(done, self.piece.size)
        return digest.hexdigest() == self.piece.sha256


class Weights:
    """The float32 tensors of one half. They are read, not mapped, so that memory stays small."""

    def __init__(
        self, header: LocalPiece, tensors: LocalPiece, report: Callable[[int, int], None]
    ) -> None:
        self._index = json.loads(b"".join(header.chunks())[_LENGTH_FIELD:])
        self._tensors = tensors
        self._origin = header.piece.end - tensors.piece.start + tensors.offset
        self._report = report
        self._read = 0

    def __contains__(self, name: str) -> bool:
        return name in self._index

    def __getitem__(self, name: str) -> Floats:
        return self.rows(name, 0, self.shape(name)[0])

    def shape(self, name: str) -> tuple[int, ...]:
        return tuple(self._index[name]["shape"])

    def rows(self, name: str, start: int, stop: int) -> Floats:
        count, *rest = self.shape(name)
        width = math.prod(rest)
        offset = self._origin + self._index[name]["data_offsets"][0] + 4 * width * start
        size = (min(stop, count) - start) * width
        values = np.fromfile(self._tensors.path, "<f4", size, offset=offset)
        self._read += values.nbytes
        self._report(self._read, self._tensors.piece.size)
        return values.reshape(-1, *rest)
