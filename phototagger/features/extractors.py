"""The extractor behind each name that a model file may give."""

from phototagger.domain.errors import PhototaggerError
from phototagger.domain.features import Extractor, FeatureSpec
from phototagger.features.embedding import EmbeddingExtractor
from phototagger.features.siglip import EncoderStore

SIGLIP = "siglip"


def make_extractor(spec: FeatureSpec, encoders: EncoderStore) -> Extractor:
    if spec.name == SIGLIP:
        return EmbeddingExtractor(encoders)
    raise PhototaggerError(f"This phototagger has no `{spec.name}` features. Please update.")
