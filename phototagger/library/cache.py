"""What was read from photo files. It can all be read again, so it may be deleted at any time."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import numpy as np
from filelock import FileLock

from phototagger.domain.arrays import Floats
from phototagger.domain.errors import describe
from phototagger.domain.photo import Existing
from phototagger.library.database import (
    BUSY_SECONDS,
    DamagedError,
    Database,
    Row,
    StorageError,
    pack_path,
)

# A change of shape takes a new file name: there is nothing here to migrate.
_FILE_NAME = "cache-1.sqlite"
_SCHEMA = """
CREATE TABLE IF NOT EXISTS facts (path BLOB PRIMARY KEY, stamp TEXT, facts TEXT);
CREATE TABLE IF NOT EXISTS pictures (path BLOB PRIMARY KEY, stamp TEXT, digest TEXT);
CREATE TABLE IF NOT EXISTS thumbnails (digest TEXT PRIMARY KEY, jpeg BLOB);
CREATE TABLE IF NOT EXISTS features (
    digest TEXT, extractor TEXT, regions INTEGER, features BLOB, PRIMARY KEY (digest, extractor)
)
"""


@dataclass(frozen=True, slots=True)
class Facts:
    """What a shot's files and sidecars say, short of their pixels."""

    fingerprint: str
    taken: datetime | None
    place: tuple[float, float] | None
    existing: Existing
    has_sidecar: bool


class Cache:
    """Files are filed under a stamp of their size and time, and pictures under a digest of their
    pixels. So a photo that is moved, copied or retitled is decoded again but not encoded again."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / _FILE_NAME
        self._damaged = folder / "damaged"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            with FileLock(folder / "cache.lock", timeout=BUSY_SECONDS):
                try:
                    self._db = self._open(afresh=self._damaged.exists())
                except DamagedError:
                    self._db = self._open(afresh=True)
        except OSError as error:
            raise StorageError(
                f"The cache {folder} cannot be opened: {describe(error)}."
            ) from error

    def facts(self, path: Path, stamp: str) -> Facts | None:
        rows = self._read(
            "SELECT facts FROM facts WHERE path = ? AND stamp = ?", pack_path(path), stamp
        )
        if not rows:
            return None
        fingerprint, taken, place, keywords, rating, has_sidecar = json.loads(rows[0][0])
        return Facts(
            fingerprint,
            datetime.fromisoformat(taken) if taken else None,
            (place[0], place[1]) if place else None,
            Existing(tuple(map(tuple, keywords)), rating),
            has_sidecar,
        )

    def save_facts(self, path: Path, stamp: str, facts: Facts) -> None:
        taken = facts.taken.isoformat() if facts.taken else None
        existing = (facts.existing.keywords, facts.existing.rating)
        text = json.dumps((facts.fingerprint, taken, facts.place, *existing, facts.has_sidecar))
        self._write("INSERT OR REPLACE INTO facts VALUES (?, ?, ?)", pack_path(path), stamp, text)

    def digest(self, path: Path, stamp: str | None) -> str | None:
        """With no stamp, the picture that was last seen at the path."""
        rows = self._read(
            "SELECT digest FROM pictures WHERE path = ?1 AND (?2 ISNULL OR stamp = ?2)",
            *(pack_path(path), stamp),
        )
        return rows[0][0] if rows else None

    def save_picture(self, path: Path, stamp: str, digest: str, thumbnail: bytes) -> None:
        self._write("INSERT OR IGNORE INTO thumbnails VALUES (?, ?)", digest, thumbnail)
        self._write(
            "INSERT OR REPLACE INTO pictures VALUES (?, ?, ?)", pack_path(path), stamp, digest
        )

    def thumbnail(self, digest: str) -> bytes | None:
        rows = self._read("SELECT jpeg FROM thumbnails WHERE digest = ?", digest)
        return rows[0][0] if rows else None

    def features(self, digests: Sequence[str], extractor: str) -> dict[str, Floats]:
        """The features of those digests that have some."""
        rows = self._read(
            "SELECT digest, regions, features FROM features "
            "WHERE digest IN (SELECT value FROM json_each(?)) AND extractor = ?",
            *(json.dumps(digests), extractor),
        )
        return {digest: np.frombuffer(data, "<f4").reshape(n, -1) for digest, n, data in rows}

    def save_features(self, digest: str, extractor: str, features: Floats) -> None:
        self._write(
            "INSERT OR REPLACE INTO features VALUES (?, ?, ?, ?)",
            *(digest, extractor, len(features), features.astype("<f4").tobytes()),
        )

    def close(self) -> None:
        self._db.close()

    def _open(self, *, afresh: bool) -> Database:
        if afresh:
            for file in (*self._path.parent.glob(f"{_FILE_NAME}*"), self._damaged):
                file.unlink(missing_ok=True)
        database = Database(self._path, durable=False)
        try:
            database.run_script(_SCHEMA)
        except StorageError:
            database.close()
            raise
        return database

    def _read(self, sql: str, *values: object) -> list[Row]:
        with self._noting_damage():
            return self._db.rows(sql, *values)

    def _write(self, sql: str, *values: object) -> None:
        with self._noting_damage():
            self._db.run(sql, *values)

    @contextmanager
    def _noting_damage(self) -> Iterator[None]:
        """The file is too large to check at each start, so damage is met while it is used."""
        try:
            yield
        except DamagedError:
            self._damaged.touch()
            raise
