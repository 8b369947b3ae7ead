"""The C core, and a numpy reference for each kernel."""

from phototagger.kernels.beam import beam_search, best_set
from phototagger.kernels.dispatch import instruction_set, instruction_sets, using
from phototagger.kernels.likelihood import RegionBank, log_likelihoods
from phototagger.kernels.nearest import EmbeddingIndex
from phototagger.kernels.words import Sparse, WordModel, set_probability

__all__ = [
    "EmbeddingIndex",
    "RegionBank",
    "Sparse",
    "WordModel",
    "beam_search",
    "best_set",
    "instruction_set",
    "instruction_sets",
    "log_likelihoods",
    "set_probability",
    "using",
]
