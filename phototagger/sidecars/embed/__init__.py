"""Changing the keywords inside an image file's bytes, and nothing else in them."""

from phototagger.sidecars.embed.jpeg import retag_jpeg
from phototagger.sidecars.embed.png import retag_png
from phototagger.sidecars.embed.retagger import Retagger
from phototagger.sidecars.embed.tiff import retag_tiff

__all__ = ["Retagger", "retag_jpeg", "retag_png", "retag_tiff"]
