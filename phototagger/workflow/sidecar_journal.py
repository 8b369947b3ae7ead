"""Changing sidecars so that a kill at any moment loses nothing and leaves nothing behind."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace

from filelock import FileLock, Timeout

from phototagger.domain.decision import Decision, State
from phototagger.domain.errors import PhototaggerError
from phototagger.library import Entry, Library, Status, StorageError
from phototagger.sidecars import Edit, temporary_path
from phototagger.workflow.tags import among

_WAIT_SECONDS = 60


@contextmanager
def sole_writer(library: Library) -> Iterator[None]:
    """One export or undo at a time, across processes."""
    lock = _lock(library)
    try:
        lock.acquire(timeout=_WAIT_SECONDS)
    except Timeout as error:
        raise PhototaggerError("Another export is running. Try again when it ends.") from error
    try:
        _settle_interrupted(library)
        yield
    finally:
        # After a cancel or a failure. On a full disk it is left to the next start.
        with suppress(StorageError):
            _settle_interrupted(library)
        lock.release()


def recover(library: Library) -> None:
    """Clear up after an export or an undo that was killed, unless one is running now."""
    journal = library.journal
    if journal.with_status(Status.PLANNED) or journal.with_status(Status.UNDOING):
        with suppress(Timeout, StorageError), _lock(library).acquire(timeout=0):
            _settle_interrupted(library)


def as_entry(photo_id: int, edit: Edit) -> Entry:
    return Entry(photo_id, edit.path, edit.before, edit.after or b"", edit.added, edit.removed)


def as_edit(entry: Entry) -> Edit:
    return Edit(entry.path, entry.before, entry.after, entry.added, entry.removed)


def reopen_decisions(library: Library, entry: Entry) -> None:
    """The decisions behind an entry that is taken back are still the user's, and unexported."""

    def was_written(decision: Decision) -> bool:
        if decision.removes:
            return among(decision.path, entry.removed)
        return decision.state == State.YES and among(decision.path, entry.added)

    with library.transaction():
        decisions = library.decisions.of([entry.photo_id])[entry.photo_id]
        reopened = tuple(replace(d, pending=True) if was_written(d) else d for d in decisions)
        library.decisions.save({entry.photo_id: reopened})


def _lock(library: Library) -> FileLock:
    return FileLock(library.path.with_name("export.lock"))


def _settle_interrupted(library: Library) -> None:
    """Find out what became of each entry. Its decisions stay pending, so at worst the next export
    finds that it has nothing to write."""
    journal = library.journal
    for status in (Status.PLANNED, Status.UNDOING):
        written: list[int] = []
        unwritten: list[int] = []
        for entry_id in journal.with_status(status):
            entry = journal.entry(entry_id)
            try:
                temporary_path(entry.path).unlink(missing_ok=True)
                now = entry.path.read_bytes() if entry.path.exists() else None
                if not entry.path.parent.is_dir():
                    continue  # Its drive is away.
            except OSError:
                continue
            # An undo that was cut short counts as not begun: doing it twice does no harm.
            is_written = status == Status.UNDOING or now != entry.before
            (written if is_written else unwritten).append(entry_id)
        journal.mark(written, Status.WRITTEN)
        journal.drop(unwritten)
