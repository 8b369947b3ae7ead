"""The SigLIP 2 encoder, which puts pictures and texts in one space, on ONNX Runtime in int8.

Importing this package loads none of onnxruntime, onnx and tokenizers.
"""

from phototagger.features.siglip.checkpoint import DIMENSIONS, ENCODER_ID, Part
from phototagger.features.siglip.errors import MissingEncoderError, OfflineError
from phototagger.features.siglip.image import ImageEncoder
from phototagger.features.siglip.store import EncoderStore
from phototagger.features.siglip.text import TextEncoder

__all__ = [
    "DIMENSIONS",
    "ENCODER_ID",
    "EncoderStore",
    "ImageEncoder",
    "MissingEncoderError",
    "OfflineError",
    "Part",
    "TextEncoder",
]
