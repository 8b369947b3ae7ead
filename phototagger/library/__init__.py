"""What is stored: photos, decisions and the export journal; features and thumbnails."""

from phototagger.library.cache import Cache, Facts
from phototagger.library.database import StorageError
from phototagger.library.exemplars import Exemplar
from phototagger.library.journal import Entry, ExportRecord, Status
from phototagger.library.library import Library

__all__ = [
    "Cache",
    "Entry",
    "Exemplar",
    "ExportRecord",
    "Facts",
    "Library",
    "Status",
    "StorageError",
]
