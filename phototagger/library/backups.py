"""Copies of the library: automatic ones, and those that the user asks for."""

import sqlite3
import time
from contextlib import closing
from datetime import date
from pathlib import Path

from filelock import FileLock

from phototagger.domain.errors import describe
from phototagger.library.database import BUSY_SECONDS, StorageError, storage_error

DAYS_KEPT = 5
# A small library is copied after every change. A large one waits, a second for each 100 kB.
_ALWAYS_BELOW_BYTES = 20_000_000
_BYTES_PER_SECOND_WAITED = 100_000


def copy_database(source: Path, destination: Path) -> None:
    """A consistent copy in one file, made while others may write. It appears whole."""
    draft = destination.with_name(f".{destination.name}.part")
    try:
        destination.parent.mkdir(parents=True, exist_ok=True)
        draft.unlink(missing_ok=True)
        try:
            uri = f"{source.absolute().as_uri()}?mode=ro"
            with (
                closing(sqlite3.connect(uri, uri=True, timeout=BUSY_SECONDS)) as original,
                closing(sqlite3.connect(draft)) as copy,
            ):
                original.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            draft.replace(destination)
        finally:
            draft.unlink(missing_ok=True)
    except sqlite3.Error as error:
        raise storage_error(destination, error) from error
    except OSError as error:
        raise StorageError(f"{destination} cannot be written: {describe(error)}.") from error


class Backups:
    """The last copy of each of the last days on which the library changed."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def newest_first(self, library_id: str = "*") -> list[Path]:
        found = self.folder.glob(f"library-{library_id}-*.sqlite")
        return sorted(found, key=lambda path: path.stat().st_mtime_ns, reverse=True)

    def is_due(self, library: Path, library_id: str) -> bool:
        newest = self.newest_first(library_id)[:1]
        size = library.stat().st_size
        if not newest or size < _ALWAYS_BELOW_BYTES:
            return True
        return time.time() - newest[0].stat().st_mtime > size / _BYTES_PER_SECOND_WAITED

    def make(self, library: Path, library_id: str) -> None:
        """A library only ever displaces its own backups, so a new one spares its forerunner's."""
        self.folder.mkdir(parents=True, exist_ok=True)
        with FileLock(self.folder / ".lock", timeout=BUSY_SECONDS):
            for stray in self.folder.glob(".*.part*"):
                stray.unlink()
            copy_database(library, self.folder / f"library-{library_id}-{date.today()}.sqlite")
            for old in self.newest_first(library_id)[DAYS_KEPT:]:
                old.unlink()
