"""Reading what files say about open photos, and finding those photos in the library."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from phototagger.domain.errors import PhototaggerError
from phototagger.domain.photo import Shot
from phototagger.library import Facts, StorageError
from phototagger.sidecars import SidecarFinder, read_existing
from phototagger.workflow.edits import with_file_keywords
from phototagger.workflow.pictures import stamp
from phototagger.workflow.session import Session


class Intake:
    """For the pipeline's thread only."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self._workspace = session.workspace
        self._finder = SidecarFinder()

    def look_again(self) -> None:
        """Forget which sidecars there are."""
        self._finder = SidecarFinder()

    def read(self, keys: Sequence[int]) -> None:
        """Load the photos' metadata and decisions, or note why that cannot be done."""
        shots = {key: self._session.photos[key].shot for key in keys}
        facts: dict[int, Facts] = {}
        stamps: dict[int, str] = {}
        problems: dict[int, str] = {}
        for key, shot in shots.items():
            try:
                stamps[key] = self._stamp(shot)
            except PhototaggerError as error:
                problems[key] = str(error)
                continue
            if cached := self._workspace.cache.facts(shot.path, stamps[key]):
                facts[key] = cached
        with ThreadPoolExecutor(self._workspace.threads) as threads:
            reads = {
                key: threads.submit(self._read_files, shots[key], stamps[key])
                for key in stamps
                if key not in facts
            }
            for key, read in reads.items():
                try:
                    facts[key] = read.result()
                except StorageError:
                    raise
                except PhototaggerError as error:
                    problems[key] = str(error)
        self._session.update({key: {"problem": cause} for key, cause in problems.items()})
        self._register({key: facts[key] for key in keys if key in facts})

    def _stamp(self, shot: Shot) -> str:
        own = stamp(shot.files)
        try:
            return own + stamp(self._finder.find(shot))
        except PhototaggerError:
            # A sidecar that is out of reach is for `read_existing` to report.
            return own

    def _read_files(self, shot: Shot, before: str) -> Facts:
        identity = self._workspace.decoders.identify(shot)
        embedded = identity.embedded.values()
        facts = Facts(
            identity.fingerprint,
            next((e.taken for e in embedded if e.taken), None),
            next((e.place for e in embedded if e.place), None),
            read_existing(shot, identity.embedded, self._finder),
            has_sidecar=bool(self._finder.find(shot)),
        )
        if not facts.existing.problem:
            self._workspace.cache.save_facts(shot.path, before, facts)
        return facts

    def _register(self, found: dict[int, Facts]) -> None:
        library, photos = self._workspace.library, self._session.photos
        changes: dict[int, dict[str, Any]] = {}
        with self._session.lock:
            with library.transaction():
                ids = {
                    key: library.photos.register(photos[key].shot, facts.fingerprint, facts.taken)
                    for key, facts in found.items()
                }
                stored = library.decisions.of(ids.values())
                for key, facts in found.items():
                    record = library.photos.record(ids[key])
                    decisions = with_file_keywords(stored[record.id], facts.existing)
                    if decisions != stored[record.id]:
                        library.decisions.save({record.id: decisions})
                    changes[key] = {
                        "id": record.id,
                        "is_read": True,
                        "taken": facts.taken,
                        "place": facts.place,
                        "existing": facts.existing,
                        "has_sidecar": facts.has_sidecar,
                        "decisions": decisions,
                        "reviewed": record.reviewed,
                        "stored_batch": record.batch_id,
                    }
            self._session.update(changes)
