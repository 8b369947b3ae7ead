"""Turning float weights into int8 without spoiling the encoder."""

import numpy as np
from numpy.typing import NDArray

from phototagger.domain.arrays import Floats

Int8s = NDArray[np.int8]

BLOCK = 32
"""How many neighbouring channels a rotation mixes."""
_SMALLEST_SCALE = np.float32(1e-12)


def quantise_columns(matrix: Floats) -> tuple[Int8s, Floats]:
    """Integers, and a scale for each column, of an (inputs, outputs) matrix.

    AVX2 without VNNI adds the products of rows 2i and 2i+1 in 16 bits, which saturate. With
    activations up to 255 that cannot happen while each such pair sums to at most 128 in size.
    Bounding the pairs leaves finer steps than the usual cure of 7-bit weights.
    """
    pairs = matrix[0::2] + matrix[1::2]
    largest = np.maximum(np.abs(matrix).max(axis=0), np.abs(pairs).max(axis=0))
    scales = np.maximum(largest / 127, _SMALLEST_SCALE)
    return np.rint(matrix / scales).astype(np.int8), scales


def quantise_rows(table: Floats) -> tuple[Int8s, Floats]:
    """Integers, and a scale for each row, of a table that is looked up and never multiplied."""
    scales = np.maximum(np.abs(table).max(axis=1) / 127, _SMALLEST_SCALE)
    return np.rint(table / scales[:, None]).astype(np.int8), scales


def rotate(values: Floats) -> Floats:
    """Multiply each block of the last axis by the Hadamard matrix. Twice gives the input back.

    It spreads one large channel over its block, so that one int8 step suits all channels.
    """
    return (values.reshape(-1, BLOCK) @ hadamard()).reshape(values.shape)


def hadamard() -> Floats:
    """The symmetric, orthogonal (BLOCK, BLOCK) Hadamard matrix."""
    index = np.arange(BLOCK)
    odd = np.bitwise_count(index[:, None] & index) % 2
    entry = np.float32(BLOCK**-0.5)
    return np.where(odd, -entry, entry)
