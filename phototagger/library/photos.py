"""Which photo a file is. An id follows its photo through moves, renames and edits."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from phototagger.domain.photo import Shot
from phototagger.library.database import Database, pack_path, unpack_path


@dataclass(frozen=True, slots=True)
class PhotoRecord:
    id: int
    reviewed: bool
    batch_id: int | None


class Photos:
    def __init__(self, database: Database) -> None:
        self._db = database

    def reserve(self, shot: Shot) -> int:
        """An id for a shot whose files have not been read, so that a decision can be saved."""
        with self._db.transaction():
            return self._at(shot) or self._add(shot)

    def register(self, shot: Shot, fingerprint: str, taken: datetime | None) -> int:
        """The id of the photo that a shot holds now."""
        moment = taken.isoformat() if taken else None
        with self._db.transaction():
            photo_id = self._resolve(shot, fingerprint, moment)
            self._db.run(
                "UPDATE photos SET fingerprint = ?1, taken = coalesce(?2, taken) WHERE id = ?3 "
                "AND (fingerprint IS NOT ?1 OR taken IS NOT coalesce(?2, taken))",
                *(fingerprint, moment, photo_id),
            )
            self._place(photo_id, shot)
            return photo_id

    def record(self, photo_id: int) -> PhotoRecord:
        rows = self._db.rows("SELECT reviewed, batch_id FROM photos WHERE id = ?", photo_id)
        reviewed, batch_id = rows[0] if rows else (False, None)
        return PhotoRecord(photo_id, bool(reviewed), batch_id)

    def files(self, photo_id: int) -> tuple[Path, ...]:
        """Where the photo was last seen."""
        rows = self._db.rows(
            "SELECT path FROM files WHERE photo_id = ? AND position NOTNULL ORDER BY position",
            photo_id,
        )
        return tuple(unpack_path(path) for (path,) in rows)

    def all_paths(self) -> list[Path]:
        """The first file of every photo."""
        rows = self._db.rows("SELECT path FROM files WHERE position = 0")
        return [unpack_path(path) for (path,) in rows]

    def set_reviewed(self, flags: Iterable[tuple[int, bool]]) -> None:
        self._db.run_many("UPDATE photos SET reviewed = ?2 WHERE id = ?1", list(flags))

    def add_batch(self, photo_ids: Iterable[int], style: str | None) -> int:
        """Keep these photos together from now on."""
        with self._db.transaction():
            batch_id = self._db.insert("INSERT INTO batches (style) VALUES (?)", style)
            self.assign_batches((photo_id, batch_id) for photo_id in photo_ids)
            return batch_id

    def assign_batches(self, batch_ids: Iterable[tuple[int, int | None]]) -> None:
        self._db.run_many("UPDATE photos SET batch_id = ?2 WHERE id = ?1", list(batch_ids))

    def batch_style(self, batch_id: int) -> str | None:
        style: str | None = self._db.value("SELECT style FROM batches WHERE id = ?", batch_id)
        return style

    def _resolve(self, shot: Shot, fingerprint: str, moment: str | None) -> int:
        here = self._at(shot)
        known, known_moment = self._identity(here) if here else (None, None)
        if here and known == fingerprint:
            return here
        twin, has_left = self._twin(shot, fingerprint, replaces_another=known is not None)
        if here and known is None:
            if twin:
                self._inherit(here, twin)
            return here
        if twin and has_left:
            return twin
        # New pixels in an old place are an edit, unless they were taken at another time: a camera
        # that counts from IMG_0001 again must not hand old decisions to new pictures.
        if here and not twin and (None in (moment, known_moment) or moment == known_moment):
            self._keep_former(here, shot)
            return here
        photo_id = self._add(shot)
        if twin:
            self._inherit(photo_id, twin)
        return photo_id

    def _twin(
        self, shot: Shot, fingerprint: str, *, replaces_another: bool
    ) -> tuple[int | None, bool]:
        """A known photo of the same picture that this shot may be, and whether it left its place.

        A photo that is still in its place only counts if it once was here. That happens when a
        copy was opened while the original's drive was unplugged, and took the original's id.
        """
        twins = self._db.rows(
            "SELECT id, EXISTS (SELECT 1 FROM files WHERE photo_id = id AND path = ?) AS was_here "
            "FROM photos WHERE fingerprint = ? ORDER BY was_here DESC, id DESC",
            *(pack_path(shot.path), fingerprint),
        )
        places = {twin: self.files(twin) for twin, _ in twins}
        gone = [t for t, files in places.items() if not any(_is_other(f, shot) for f in files)]
        if gone:
            return max(gone, key=lambda twin: _shared_ending(places[twin], shot.path)), True
        if twins and (twins[0][1] or replaces_another):
            # Renumbering swaps names, so the twin's old place may hold another picture by now.
            return twins[0][0], False
        return None, False

    def _keep_former(self, photo_id: int, shot: Shot) -> None:
        """Keep the old picture's decisions too: it may turn up under another name."""
        if self._db.value("SELECT 1 FROM decisions WHERE photo_id = ?", photo_id):
            former = self._db.insert(
                "INSERT INTO photos (fingerprint, taken) "
                "SELECT fingerprint, taken FROM photos WHERE id = ?",
                photo_id,
            )
            self._db.run("INSERT INTO files VALUES (?, ?, NULL)", pack_path(shot.path), former)
            self._inherit(former, photo_id)

    def _inherit(self, photo_id: int, source: int) -> None:
        self._db.run(
            "INSERT OR IGNORE INTO decisions SELECT ?, keyword_id, position, state, source, "
            "removes, pending, teaches FROM decisions WHERE photo_id = ?",
            *(photo_id, source),
        )
        self._db.run(
            "UPDATE photos SET reviewed = max(reviewed, "
            "(SELECT reviewed FROM photos WHERE id = ?)) WHERE id = ?",
            *(source, photo_id),
        )

    def _at(self, shot: Shot) -> int | None:
        for path in shot.files:
            found: int | None = self._db.value(
                "SELECT photo_id FROM files WHERE path = ? AND position NOTNULL", pack_path(path)
            )
            if found:
                return found
        return None

    def _identity(self, photo_id: int) -> tuple[str | None, str | None]:
        ((fingerprint, taken),) = self._db.rows(
            "SELECT fingerprint, taken FROM photos WHERE id = ?", photo_id
        )
        return fingerprint, taken

    def _add(self, shot: Shot) -> int:
        photo_id = self._db.insert("INSERT INTO photos DEFAULT VALUES")
        self._place(photo_id, shot)
        return photo_id

    def _place(self, photo_id: int, shot: Shot) -> None:
        if self.files(photo_id) == shot.files:
            return
        for path in shot.files[1:]:
            # A RAW that was tagged alone, and now has its JPEG beside it.
            alone = self._db.value(
                "SELECT photo_id FROM files JOIN photos ON id = photo_id WHERE path = ?1 "
                "AND position = 0 AND id != ?2 "
                "AND taken IS (SELECT taken FROM photos WHERE id = ?2)",
                *(pack_path(path), photo_id),
            )
            if alone:
                self._inherit(photo_id, alone)
        self._db.run("UPDATE files SET position = NULL WHERE photo_id = ?", photo_id)
        for position, name in enumerate(map(pack_path, shot.files)):
            self._db.run("UPDATE files SET position = NULL WHERE path = ?", name)
            self._db.run("INSERT OR REPLACE INTO files VALUES (?, ?, ?)", name, photo_id, position)


def _is_other(path: Path, shot: Shot) -> bool:
    """Whether a file is there, and is not the shot's own under another letter case."""
    try:
        found = os.lstat(path)
        respelled = str(path).casefold() == str(shot.path).casefold()
        return not (respelled and os.path.samestat(found, os.lstat(shot.path)))
    except OSError:
        return False


def _shared_ending(files: tuple[Path, ...], path: Path) -> int:
    """Copies that move together each find their own id by the end of their path."""
    parts = files[0].parts if files else ()
    pairs = list(zip(reversed(parts), reversed(path.parts), strict=False))
    return next((n for n, (a, b) in enumerate(pairs) if a != b), len(pairs))
