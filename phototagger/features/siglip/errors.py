"""The failures after which a caller has something to offer: a download, or a folder."""

from phototagger.domain.errors import PhototaggerError
from phototagger.features.siglip.checkpoint import Part


class OfflineError(PhototaggerError):
    """The model hub cannot be reached, or does not hand over the weights."""


class MissingEncoderError(PhototaggerError):
    """A half of the encoder is not installed, or was found damaged and is no longer."""

    def __init__(self, part: Part, message: str = "") -> None:
        super().__init__(message or f"The {part.label} is not installed.")
        self.part = part
