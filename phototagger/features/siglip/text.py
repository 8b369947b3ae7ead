"""Texts to embeddings."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np

from phototagger.domain.arrays import Floats
from phototagger.domain.progress import Progress, silent
from phototagger.features.siglip import installed, runtime
from phototagger.features.siglip.checkpoint import DIMENSIONS, TEXT_LENGTH, TOKENIZER
from phototagger.features.siglip.quantise import rotate

_PAD, _END = 0, 1
_STAGE = "Encoding text"


class TextEncoder:
    """Any number of threads may use one encoder at once.

    Each text runs alone, since the texts of a batch would share their int8 scales and so sway
    each other. Its 64 tokens are rows enough for the matrix kernels.
    """

    def __init__(self, folder: Path, threads: int) -> None:
        from tokenizers import Tokenizer

        # From version 1.0 a tokenizer is compiled before use.
        tokenizer: Any = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer = tokenizer.compile() if hasattr(tokenizer, "compile") else tokenizer
        self._table = np.memmap(
            folder / installed.TOKEN_TABLE, installed.token_row(DIMENSIONS), mode="r"
        )
        self._run = runtime.load(folder / installed.GRAPH, threads=1)
        self._threads = max(1, threads)

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """A unit embedding for each text, (len(texts), 768). Case and a long tail are ignored."""
        embeddings = np.empty((len(texts), DIMENSIONS), np.float32)
        pool = ThreadPoolExecutor(self._threads, "text-encoder")
        try:
            for index, embedding in enumerate(pool.map(self._embed, texts)):
                embeddings[index] = embedding
                progress(_STAGE, index + 1, len(texts))
        finally:
            pool.shutdown(cancel_futures=True)
        return embeddings

    def _embed(self, text: str) -> Floats:
        rows = self._table[self._token_ids(text)]
        tokens = rotate(rows["rotated"] * rows["scale"][:, None])
        return self._run({"tokens": tokens[None]}).ravel()

    def _token_ids(self, text: str) -> list[int]:
        # A command line in another encoding yields lone surrogates, which the tokenizer refuses.
        text = text.lower().encode(errors="replace").decode()
        ids = self._tokenizer.encode(text, add_special_tokens=False).ids
        words = [token for token in ids if token != _PAD][: TEXT_LENGTH - 1]
        return [*words, _END] + [_PAD] * (TEXT_LENGTH - 1 - len(words))
