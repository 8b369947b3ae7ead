"""Opening the library file: checking it, upgrading it, and recovering from damage."""

import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from filelock import FileLock

from phototagger.domain.errors import PhototaggerError, describe
from phototagger.library import schema
from phototagger.library.backups import Backups, copy_database
from phototagger.library.database import (
    BUSY_SECONDS,
    DamagedError,
    Database,
    StorageError,
    storage_error,
)


def open_database(path: Path, backups: Backups) -> tuple[Database, str | None]:
    """The library, and what the user has to be told if it was found damaged."""
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with _opening_lock(path):
            notice = None
            try:
                version = check(path) if path.exists() else 0
            except DamagedError:
                notice = _recover(path, backups)
                version = check(path) if path.exists() else 0
            if version == 0:
                _create(path)
            elif version < schema.VERSION:
                copy_database(path, path.with_name(f"{path.stem}-version-{version}.sqlite"))
                _upgrade(path, version)
            return Database(path, durable=True), notice
    except OSError as error:
        raise StorageError(f"The library {path} cannot be opened: {describe(error)}.") from error


def restore(path: Path, source: Path) -> Path | None:
    """Make a backup the library. Returns where the library that it replaces is kept."""
    if not source.is_file():
        raise PhototaggerError(f"{source}: no such file.")
    try:
        check(source)
    except DamagedError as error:
        raise PhototaggerError(f"{source} is not a phototagger library, or is damaged.") from error
    path.parent.mkdir(parents=True, exist_ok=True)
    with _opening_lock(path):
        if not path.exists():
            copy_database(source, path)
            return None
        try:
            check(path)
        except DamagedError:
            kept = _set_aside(path)
            copy_database(source, path)
            return kept
        kept = _unused_name(path, "replaced")
        copy_database(path, kept)
        # Written through SQLite, so that a window that has the file open stays consistent.
        try:
            with closing(_read_only(source)) as new, closing(sqlite3.connect(path)) as old:
                new.backup(old)
        except sqlite3.Error as error:
            raise storage_error(path, error) from error
        return kept


def check(path: Path) -> int:
    """The version of a sound library. Changes nothing in the file."""
    try:
        with closing(_read_only(path)) as connection:
            (version,) = connection.execute("PRAGMA user_version").fetchone()
            if version > schema.VERSION:
                raise PhototaggerError(
                    f"{path} was made by a newer phototagger (library version {version}; this one "
                    f"reads up to {schema.VERSION}). It was left untouched. Please update."
                )
            (owner,) = connection.execute("PRAGMA application_id").fetchone()
            sound = connection.execute("PRAGMA quick_check(1)").fetchone() == ("ok",)
    except sqlite3.DatabaseError as error:
        if getattr(error, "sqlite_errorcode", None) in (None, sqlite3.SQLITE_ERROR):
            raise DamagedError(f"{path} is damaged ({error}).") from error
        raise storage_error(path, error) from error
    except UnicodeDecodeError as error:
        raise DamagedError(f"{path} is damaged.") from error
    if not sound or version < 1 or owner != schema.APPLICATION_ID:
        raise DamagedError(f"{path} is damaged.")
    return int(version)


def _read_only(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.absolute().as_uri()}?mode=ro", uri=True, timeout=BUSY_SECONDS)


def _opening_lock(path: Path) -> FileLock:
    return FileLock(path.with_suffix(".lock"), timeout=4 * BUSY_SECONDS)


def _create(path: Path) -> None:
    """The file appears whole or not at all, so that an empty one always means damage."""
    draft = path.with_suffix(".new")
    for stale in (draft, *_companions(draft), *_companions(path)):
        stale.unlink(missing_ok=True)
    _upgrade(draft, 0)
    draft.replace(path)


def _upgrade(path: Path, version: int) -> None:
    with closing(Database(path, durable=True)) as database:
        database.run_script(
            "".join(schema.STEPS[version:])
            + f"PRAGMA application_id = {schema.APPLICATION_ID};"
            + f"PRAGMA user_version = {schema.VERSION}"
        )


def _recover(path: Path, backups: Backups) -> str:
    sound = next((backup for backup in backups.newest_first() if _is_sound(backup)), None)
    draft = path.with_suffix(".restored")
    if sound:
        # Copied first: on a full disk the damaged file stays, and the next start tries again.
        copy_database(sound, draft)
    damage = f"The library was damaged, and has been set aside as {_set_aside(path)}."
    if not sound:
        return f"{damage} There was no backup, so a new library was started."
    draft.replace(path)
    made = datetime.fromtimestamp(sound.stat().st_mtime)
    return f"{damage} The backup of {made:%Y-%m-%d %H:%M} has taken its place."


def _is_sound(path: Path) -> bool:
    try:
        check(path)
    except PhototaggerError:
        return False
    return True


def _set_aside(path: Path) -> Path:
    kept = _unused_name(path, "damaged")
    for old, new in zip((*_companions(path), path), (*_companions(kept), kept), strict=True):
        if old.exists():
            old.rename(new)
    return kept


def _companions(path: Path) -> list[Path]:
    return [path.with_name(path.name + ending) for ending in ("-wal", "-shm", "-journal")]


def _unused_name(path: Path, why: str) -> Path:
    return path.with_name(f"{path.stem}-{why}-{datetime.now():%Y%m%d-%H%M%S-%f}.sqlite")
