"""The background work on a session: scan, read, encode, learn, infer styles, suggest."""

import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from phototagger.domain.errors import CancelledError, PhototaggerError
from phototagger.domain.progress import Progress, silent
from phototagger.domain.suggestion import Explanation, Suggestion
from phototagger.features.siglip import MissingEncoderError
from phototagger.library import StorageError
from phototagger.models import Request
from phototagger.photos import ScannedFolder, scan
from phototagger.workflow.backlog import Backlog
from phototagger.workflow.batching import Batching
from phototagger.workflow.encoding import Encoding
from phototagger.workflow.engine import Engine
from phototagger.workflow.intake import Intake
from phototagger.workflow.session import Session
from phototagger.workflow.suggesting import Suggesting

_CHUNK = 64
_SCAN_CHUNK = 2000
_POLL_SECONDS = 2.0


@dataclass(frozen=True, slots=True)
class Status:
    done: int
    total: int
    seconds_left: float | None
    working: bool
    """Photos are being found, read or encoded."""
    paused: bool
    cancelled: bool = False


class Pipeline:
    """One thread calls `run` or `serve`. All other methods are for any thread, and return at once
    unless they say otherwise.

    The work is done in short steps, and each time the most urgent step comes first.
    """

    def __init__(self, session: Session, *, provisional: bool = True) -> None:
        """`provisional` suggests for each photo as it is encoded, before its style is known."""
        self.session = session
        self.batching = Batching(session)
        self.request = Request(threshold=session.workspace.settings.threshold)
        self._provisional = provisional
        self._wakeup = threading.Event()
        self._orders: deque[Callable[[], None]] = deque()
        self._scans: deque[Iterator[ScannedFolder]] = deque()
        self._intake = Intake(session)
        self._encoding = Encoding(session, self._wakeup.set)
        self._suggesting: Suggesting | None = None
        self._unread, self._unseen = Backlog(), Backlog()
        self._lessons, self._found_lessons = Backlog(), Backlog()
        self._unsettled: dict[int, int] = {}
        self._visible: Sequence[int] = ()
        self._held: int | None = None
        self._paused = self._cancelled = self._stopped = False
        self._idle = False
        self._outside_version = session.workspace.library.outside_version()

    @property
    def engine(self) -> Engine | None:
        return self._suggesting.engine if self._suggesting else None

    @property
    def is_idle(self) -> bool:
        """Whether everything that was asked for has been done."""
        return self._idle and not self._wakeup.is_set()

    def status(self) -> Status:
        total = len(self.session.photos)
        left = min(total, len(self._unread) + len(self._encoding.waiting) + len(self._unseen))
        pace = self._encoding.seconds_a_photo() if self._encoding.is_busy else None
        working = bool(left or self._scans or self._encoding.is_busy)
        return Status(
            total - left, total, pace and pace * left, working, self._paused, self._cancelled
        )

    def add(self, paths: Iterable[Path]) -> None:
        """Open photos and folders. Those that are open already are read again."""
        paths = list(paths)
        self._order(lambda: self._begin_scan(paths))

    def use(self, engine: Engine) -> None:
        """Suggest with this model from now on."""
        self._order(lambda: self._switch(engine))

    def show(self, keys: Sequence[int]) -> None:
        """The photos that the user can see, which go first."""
        self._visible = self._encoding.visible = tuple(keys)
        self._wakeup.set()

    def hold(self, key: int | None) -> None:
        """The photo under the user's cursor. Its suggestions only change when the user asks."""
        released, self._held = self._held, key
        if released is not None and released != key:
            self._order(lambda: self._mark_stale([released], unreviewed_only=True))

    def suggest_again(self, request: Request | None = None) -> None:
        """Renew every photo's suggestions, as after a change of threshold or of blocked words."""
        self.request = request or self.request
        self._order(self._renew_all)

    def learn(self, photo_ids: Iterable[int]) -> None:
        """Decisions about these photos have changed."""
        self._lessons.add(photo_ids)
        self._wakeup.set()

    def reread(self, keys: Iterable[int]) -> None:
        """These photos' sidecars have changed."""
        keys = list(keys)
        self._order(lambda: self._read_again(keys))

    def regrouped(self, batch_ids: set[int]) -> None:
        """The user has changed these batches' photos or style."""
        self._order(lambda: self._recount(batch_ids, by_user=True))

    def pause(self) -> None:
        """Stop reading and encoding. Learning and suggesting go on."""
        self._paused = True
        self._encoding.halt()
        self._wakeup.set()

    def resume(self) -> None:
        """Go on after a pause or a cancel, and try the photos that failed again."""
        self._paused = self._cancelled = False
        self._order(self._retry)

    def cancel(self) -> None:
        """Leave the photos that are not yet encoded as they are."""
        self._cancelled = True
        self._encoding.halt()
        self._order(self._drop_waiting)

    def stop(self) -> None:
        """Make `run` or `serve` return soon."""
        self._stopped = True
        self._encoding.halt()
        self._wakeup.set()

    def explain(
        self, key: int, *, width: int | None = None, depth: int | None = None
    ) -> Explanation | None:
        """The search behind a photo's suggestions, or None before it is encoded. Blocks briefly.

        With the model's own width and depth, the result also becomes the photo's suggestions, so
        that the tree and the tags cannot disagree. Other values only explore.
        """
        suggesting = self._suggesting
        request = replace(self.request, width=width, count=depth or self.request.count)
        explanation = suggesting.explain(key, request) if suggesting else None
        if explanation and width is depth is None and suggesting is self._suggesting:
            self.session.update({key: {"suggestions": explanation.suggestions}})
        return explanation

    def likely(self, key: int) -> tuple[Suggestion, ...]:
        """A photo's likeliest words, suggested or not, surest first. Blocks briefly."""
        return self._suggesting.likely(key) if self._suggesting else ()

    def wait_for_orders(self) -> None:
        self._wakeup.clear()
        self._wakeup.wait(_POLL_SECONDS)

    def run(self, progress: Progress = silent) -> None:
        """Work until nothing is left to do."""
        self._idle = False
        try:
            while not self._stopped:
                self._wakeup.clear()
                if self._step():
                    status = self.status()
                    progress("Reading photos", status.done, status.total)
                elif self._encoding.is_busy:
                    self._wakeup.wait()
                elif not self._step():
                    break
        finally:
            self._encoding.halt()
            self._encoding.join()
        self._idle = True

    def serve(self, on_idle: Callable[[], None] = lambda: None) -> None:
        """Work, and wait for more, until `stop`. A full disk or the like pauses, with a notice."""
        while not self._stopped:
            try:
                self.run()
                on_idle()
                while not self._wakeup.wait(_POLL_SECONDS):
                    self._look_around()
            except CancelledError:
                return
            except PhototaggerError as error:
                self.pause()
                self.session.notify(str(error))
                self._wakeup.clear()
                self._wakeup.wait(_POLL_SECONDS)

    def _order(self, order: Callable[[], None]) -> None:
        self._orders.append(order)
        self._wakeup.set()

    def _step(self) -> bool:
        if self._orders:
            self._orders.popleft()()
            return True
        if self._suggesting and not self._paused:
            self._encoding.start(self._suggesting.engine.extractor)
        return (
            self._collect()
            or self._teach(self._lessons)
            or self._read(self._unread.take_among(self._visible))
            or self._observe(self._unseen.take_among(self._visible))
            or self._suggest_visible()
            or self._scan()
            or self._teach(self._found_lessons)
            or self._observe(self._unseen.take(_CHUNK))
            or (not self._paused and self._read(self._unread.take(_CHUNK)))
            or self._settle()
            or self._suggest_rest()
        )

    def _begin_scan(self, paths: list[Path]) -> None:
        self._intake.look_again()
        self._scans.append(scan(paths))

    def _scan(self) -> bool:
        if not self._scans:
            return False
        folders, found = [], 0
        while self._scans and found < _SCAN_CHUNK:
            if (scanned := next(self._scans[0], None)) is None:
                self._scans.popleft()
                continue
            self.session.scan_problems.update((p.path, p.cause) for p in scanned.problems)
            if keys := self.session.add(scanned.shots):
                self.batching.add(scanned.folder, keys)
                self._unread.add(keys)
                folders.append(scanned.folder)
            found += len(keys) + _CHUNK
        self._recount(self.batching.regroup(folders))
        return True

    def _read(self, keys: list[int]) -> bool:
        if not keys:
            return False
        self.session.update({key: {"problem": None} for key in keys})
        self._intake.read(keys)
        self._find_features(keys)
        if folders := self.batching.completed(keys):
            self._recount(self.batching.regroup(folders))
        return True

    def _read_again(self, keys: list[int]) -> None:
        self._intake.look_again()
        self._unread.add(keys)

    def _find_features(self, keys: Iterable[int]) -> None:
        """Send each photo that was read to the encoders, unless its features are cached."""
        if not self._suggesting:
            return
        workspace = self.session.workspace
        photos = [p for key in keys if (p := self.session.photos[key]).is_read and not p.problem]
        digests = {}
        for photo in photos:
            try:
                digests[photo.key] = workspace.pictures.digest(photo.shot) or ""
            except StorageError:
                raise
            except PhototaggerError as error:
                self.session.update({photo.key: {"problem": str(error)}})
        cached = workspace.cache.features(
            list(digests.values()), self._suggesting.engine.extractor.id
        )
        self._encoding.add(key for key, digest in digests.items() if digest not in cached)
        self._has_features({key: digest for key, digest in digests.items() if digest in cached})

    def _has_features(self, digests: dict[int, str]) -> None:
        photos = self.session.photos
        self._unseen.add(key for key, digest in digests.items() if photos[key].digest != digest)
        self.session.update({key: {"digest": digest} for key, digest in digests.items()})
        self._found_lessons.add(photos[key].id or 0 for key in digests if photos[key].decisions)

    def _collect(self) -> bool:
        if self._suggesting and self._suggesting.lost:
            key = self._suggesting.lost.pop()
            self.session.update({key: {"digest": None}})
            self._encoding.add([key])
            return True
        if not self._encoding.results:
            return False
        result = self._encoding.results.popleft()
        if not self._suggesting or result.extractor != self._suggesting.engine.extractor.id:
            return True
        if isinstance(result.outcome, str):
            self._has_features({result.key: result.outcome})
            for notice in self._suggesting.engine.take_notices():
                self.session.notify(notice)
            if self._provisional:
                self._observe(self._unseen.take_among([result.key]))
                self._suggesting.stale.add([result.key])
        elif isinstance(result.outcome, PhototaggerError) and not isinstance(
            result.outcome, StorageError | MissingEncoderError
        ):
            self.session.update({result.key: {"problem": str(result.outcome)}})
        else:
            self._encoding.add([result.key])
            raise result.outcome
        return True

    def _observe(self, keys: list[int]) -> bool:
        if keys and self._suggesting:
            for batch_id in self._suggesting.observe(keys):
                self._unsettled.setdefault(batch_id, 0)
        return bool(keys)

    def _teach(self, lessons: Backlog) -> bool:
        if not self._suggesting or not lessons:
            return False
        is_urgent = lessons is self._lessons
        affected = self._suggesting.stale if is_urgent else self._suggesting.drifted
        self._suggesting.teach(lessons.take(8 * _CHUNK), affected)
        return True

    def _recount(self, batch_ids: set[int], *, by_user: bool = False) -> None:
        self._unsettled.update(dict.fromkeys(batch_ids, 0))
        if not self._suggesting:
            return
        self._suggesting.recount(batch_ids)
        if by_user:
            batches = self.session.batches
            self._renew([key for i in batch_ids if i in batches for key in batches[i].keys])

    def _settle(self) -> bool:
        """Settle the first batch that has no photo still on its way."""
        suggesting = self._suggesting
        if not suggesting:
            return False
        at_rest = not (self._unread or self._encoding.waiting or self._encoding.is_busy)
        if not (self._provisional or at_rest):
            return False
        for batch_id in list(self._unsettled):
            batch = self.session.batches.get(batch_id)
            keys, arrived = batch.keys if batch else (), self._unsettled[batch_id]
            while arrived < len(keys) and (
                suggesting.has_seen(keys[arrived]) or self.session.photos[keys[arrived]].problem
            ):
                arrived += 1
            self._unsettled[batch_id] = arrived
            if at_rest or arrived == len(keys):
                del self._unsettled[batch_id]
                suggesting.settle(batch_id)
                # Exemplars take their batch's final style.
                photos = (self.session.photos[key] for key in keys)
                self._found_lessons.add(p.id for p in photos if p.id and p.decisions)
                return True
        return False

    def _suggest_visible(self) -> bool:
        if not (suggesting := self._suggesting) or not self._visible:
            return False
        photos = self.session.photos
        new = [k for k in self._visible if photos[k].suggestions is None and photos[k].digest]
        waiting = suggesting.stale.take_among(self._visible)
        drifted = suggesting.drifted.take_among(self._visible)
        return self._suggest(list(dict.fromkeys(new + waiting + drifted)))

    def _suggest_rest(self) -> bool:
        if not (suggesting := self._suggesting):
            return False
        keys = suggesting.stale.take(_CHUNK)
        if not keys and not self._encoding.is_busy:
            keys = suggesting.drifted.take(_CHUNK)
        return self._suggest(keys)

    def _suggest(self, keys: list[int]) -> bool:
        if keys and self._suggesting:
            photos = self.session.photos
            free = [key for key in keys if key != self._held or photos[key].suggestions is None]
            self._suggesting.suggest(free, self.request)
        return bool(keys)

    def _mark_stale(self, keys: Iterable[int], *, unreviewed_only: bool = False) -> None:
        if self._suggesting:
            photos = (self.session.photos[key] for key in keys)
            self._suggesting.stale.add(
                p.key for p in photos if p.digest and not (unreviewed_only and p.reviewed)
            )

    def _renew(self, keys: Sequence[int]) -> None:
        """The user asked for it, so the photo under the cursor changes too."""
        self._mark_stale(keys)
        if self._suggesting and (held := self._held) is not None and held in keys:
            self._suggesting.suggest([held], self.request)

    def _renew_all(self) -> None:
        if self._suggesting:
            self._suggesting.engine.load_preferences()
            while self._teach(self._lessons):
                pass
        self._renew(range(len(self.session.photos)))

    def _switch(self, engine: Engine) -> None:
        self._encoding.waiting.clear()
        self._unseen.clear()
        self._suggesting = Suggesting(self.session, engine)
        photos = self.session.photos
        blank = {"digest": None, "suggestions": None, "burst": None}
        self.session.update({photo.key: blank for photo in photos if photo.digest})
        for batch_id in self.session.batches:
            self.session.update_batch(batch_id, guesses=(), settled=False)
        self._unread.add(range(len(photos)))

    def _retry(self) -> None:
        self._read_again([p.key for p in self.session.photos if p.problem or not p.digest])

    def _drop_waiting(self) -> None:
        self._scans.clear()
        self._unread.clear()
        self._encoding.waiting.clear()
        self._paused = False

    def _look_around(self) -> None:
        """While idle: take in what a command has decided meanwhile, and keep the backup fresh."""
        library = self.session.workspace.library
        if (version := library.outside_version()) != self._outside_version:
            self._outside_version = version
            photos = [photo for photo in self.session.photos if photo.id]
            for start in range(0, len(photos), _SCAN_CHUNK):
                some = photos[start : start + _SCAN_CHUNK]
                stored = library.decisions.of(photo.id or 0 for photo in some)
                if changed := [p for p in some if stored[p.id or 0] != p.decisions]:
                    self.reread(photo.key for photo in changed)
                    self.learn(photo.id or 0 for photo in changed)
        library.back_up_now_and_then()
