"""Writing decisions to sidecars, and taking an export back."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice
from pathlib import Path

from phototagger.domain.decision import Decisions, Source, State
from phototagger.domain.errors import PhototaggerError
from phototagger.domain.export import KeywordChange, Layout, Program
from phototagger.domain.keywords import KeywordPath
from phototagger.domain.photo import Problem
from phototagger.domain.progress import Progress, silent
from phototagger.library import Status
from phototagger.sidecars import (
    ChangedMeanwhileError,
    Edit,
    ShotPlan,
    SidecarFinder,
    plan_export,
    plan_undo,
    write_edit,
)
from phototagger.workflow.catalog import bundled_vocabulary
from phototagger.workflow.session import Photo
from phototagger.workflow.sidecar_journal import as_edit, as_entry, reopen_decisions, sole_writer
from phototagger.workflow.workspace import Workspace

_CHUNK = 32
_ATTEMPTS = 3


@dataclass(frozen=True, slots=True)
class FileChange:
    path: Path
    is_new: bool
    added: tuple[KeywordPath, ...]
    removed: tuple[KeywordPath, ...]


@dataclass(slots=True)
class Report:
    """What an export or an undo did, or would do."""

    changes: list[FileChange] = field(default_factory=list)
    warnings: list[Problem] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)

    def warning_counts(self) -> list[tuple[str, int]]:
        return Counter(warning.cause for warning in self.warnings).most_common()

    def note(self, edit: Edit) -> None:
        self.changes.append(FileChange(edit.path, edit.before is None, edit.added, edit.removed))


@dataclass(frozen=True, slots=True)
class _Job:
    photo: Photo
    id: int
    decisions: Decisions


class Exporter:
    """Its methods block. Afterwards, tell an open pipeline to `reread` the photos."""

    def __init__(self, workspace: Workspace, program: Program, layout: Layout) -> None:
        self._workspace = workspace
        self._library = workspace.library
        self._program = program
        self._layout = layout

    def preview(self, photos: Sequence[Photo], progress: Progress = silent) -> Report:
        report, finder = Report(), SidecarFinder()
        for jobs in self._jobs(photos, progress, "Checking sidecars"):
            for job in jobs:
                plan = self._plan(job, finder)
                _note_remarks(report, plan)
                for edit in plan.edits:
                    report.note(edit)
        return report

    def export(self, photos: Sequence[Photo], progress: Progress = silent) -> Report:
        """Each sidecar is read again just before it is written. A failure stays pending."""
        report, finder = Report(), SidecarFinder()
        with sole_writer(self._library):
            export_id = self._library.journal.begin(self._program)
            for jobs in self._jobs(photos, progress, "Writing sidecars"):
                for attempts_left in reversed(range(_ATTEMPTS)):
                    jobs = self._write(export_id, jobs, finder, report, retry=attempts_left > 0)
        return report

    def _jobs(
        self, photos: Sequence[Photo], progress: Progress, stage: str
    ) -> Iterator[list[_Job]]:
        for start in range(0, len(photos), _CHUNK):
            progress(stage, start, len(photos))
            some = {photo.id: photo for photo in photos[start : start + _CHUNK] if photo.id}
            stored = self._library.decisions.of(some)
            yield [
                _Job(photo, i, stored[i])
                for i, photo in some.items()
                if keyword_change(stored[i], self._layout) != KeywordChange()
            ]
        progress(stage, len(photos), len(photos))

    def _plan(self, job: _Job, finder: SidecarFinder) -> ShotPlan:
        shot = job.photo.shot
        try:
            embedded = self._workspace.decoders.identify(shot).embedded
        except PhototaggerError as error:
            return ShotPlan(shot, (), (), (Problem(shot.path, str(error)),))
        change = keyword_change(job.decisions, self._layout)
        return plan_export(shot, change, self._program, embedded, finder)

    def _write(
        self, export_id: int, jobs: list[_Job], finder: SidecarFinder, report: Report, retry: bool
    ) -> list[_Job]:
        """Returns the jobs whose sidecars another program changed in the meantime."""
        journal = self._library.journal
        plans = [self._plan(job, finder) for job in jobs]
        with self._library.transaction():
            entries = [
                [journal.plan(export_id, as_entry(job.id, edit)) for edit in plan.edits]
                for job, plan in zip(jobs, plans, strict=True)
            ]
        written, unwritten, complete, again = [], [], [], []
        for job, plan, entry_ids in zip(jobs, plans, entries, strict=True):
            failures, is_stale = [], False
            for edit, entry_id in zip(plan.edits, entry_ids, strict=True):
                try:
                    write_edit(edit)
                except PhototaggerError as error:
                    unwritten.append(entry_id)
                    failures.append(Problem(edit.path, str(error)))
                    is_stale |= isinstance(error, ChangedMeanwhileError)
                else:
                    written.append(entry_id)
                    report.note(edit)
            if is_stale and retry:
                again.append(job)
                continue
            _note_remarks(report, replace(plan, problems=(*plan.problems, *failures)))
            if not (plan.problems or failures):
                complete.append(job)
        with self._library.transaction():
            journal.mark(written, Status.WRITTEN)
            journal.drop(unwritten)
            self._mark_exported(complete)
        return again

    def _mark_exported(self, jobs: list[_Job]) -> None:
        """A decision that was changed during the export stays pending."""
        store = self._library.decisions
        now = store.of(job.id for job in jobs)
        store.save(
            {
                job.id: tuple(
                    replace(d, pending=False) if d in job.decisions else d for d in now[job.id]
                )
                for job in jobs
                if any(d.pending for d in job.decisions)
            }
        )


def undo_export(workspace: Workspace, progress: Progress = silent) -> Report | None:
    """Take back the last export's changes and nothing else. None if there is no export left."""
    library, report = workspace.library, Report()
    journal = library.journal
    with sole_writer(library):
        if (last := journal.last_export()) is None:
            return None
        done = 0
        for entry_ids in _chunks(journal.with_status(Status.WRITTEN, last.id)):
            progress("Restoring sidecars", done, last.sidecars)
            entries = {entry_id: journal.entry(entry_id) for entry_id in entry_ids}
            # Pending first: after a kill, a decision must not pass for exported when it is not.
            with library.transaction():
                journal.mark(entries, Status.UNDOING)
                for entry in entries.values():
                    reopen_decisions(library, entry)
            undone = [i for i, entry in entries.items() if _undo(as_edit(entry), report)]
            with library.transaction():
                journal.mark(entries, Status.WRITTEN)
                journal.mark(undone, Status.UNDONE)
            done += len(entry_ids)
    return report


def keyword_change(decisions: Decisions, layout: Layout) -> KeywordChange:
    """Only decisions are written, never a suggestion that nobody has reviewed."""
    accepted = [d for d in decisions if d.state == State.YES and d.source != Source.FILE]
    return KeywordChange(
        add=tuple(laid_out(d.path, layout) for d in accepted if d.pending),
        remove=tuple(d.path for d in decisions if d.removes and d.pending),
        exported=tuple(laid_out(d.path, layout) for d in accepted if not d.pending),
    )


def laid_out(path: KeywordPath, layout: Layout) -> KeywordPath:
    if layout == Layout.FLAT:
        return path[-1:]
    if layout == Layout.HIERARCHY and len(path) == 1:
        vocabulary = bundled_vocabulary()
        index = vocabulary.find(path)
        # Exactly the model's word: the user's `Rose` may well be a person.
        if index is not None and vocabulary[index].name == path[0]:
            return vocabulary[index].path
    return path


def _undo(edit: Edit, report: Report) -> bool:
    try:
        if not edit.path.parent.is_dir():
            raise PhototaggerError("Its folder is not there. Is the drive connected?")
        if reverse := plan_undo(edit):
            write_edit(reverse)
            report.note(reverse)
    except PhototaggerError as error:
        report.problems.append(Problem(edit.path, str(error)))
        return False
    return True


def _note_remarks(report: Report, plan: ShotPlan) -> None:
    report.warnings.extend(Problem(plan.shot.path, warning) for warning in plan.warnings)
    report.problems.extend(plan.problems)


def _chunks(entry_ids: Iterable[int]) -> Iterator[list[int]]:
    remaining = iter(entry_ids)
    while chunk := list(islice(remaining, _CHUNK)):
        yield chunk
