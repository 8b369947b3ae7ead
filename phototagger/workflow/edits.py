"""Each thing that a user can decide, as a function from one photo's decisions to the next."""

from dataclasses import replace

from phototagger.domain.decision import Decision, Decisions, Source, State
from phototagger.domain.keywords import KeywordPath, path_key, same_keyword
from phototagger.domain.photo import Existing
from phototagger.workflow.tags import among


def accept(
    decisions: Decisions, existing: Existing, path: KeywordPath, source: Source = Source.USER
) -> Decisions:
    about = _about(decisions, path)
    if source == Source.BULK and any(d.state != State.UNKNOWN or d.removes for d in about):
        return decisions
    for decision in about:
        is_on = decision.state == State.YES and (
            decision.pending or among(decision.path, existing.keywords)
        )
        if is_on and len(decision.path) >= len(path):
            confirmed = replace(decision, source=source)
            return _put(decisions, path, confirmed) if decision.source == Source.BULK else decisions
    return _put(decisions, path, Decision(path, State.YES, source, pending=True))


def reject(decisions: Decisions, existing: Existing, path: KeywordPath) -> Decisions:
    """Never takes a keyword out of a sidecar."""
    if any(d.removes and d.state == State.NO for d in _about(decisions, path)):
        return decisions
    # A keyword that stays on the photo is no evidence against itself.
    teaches = not among(path, existing.keywords)
    return _put(decisions, path, Decision(path, State.NO, teaches=teaches))


def remove(
    decisions: Decisions, existing: Existing, path: KeywordPath, state: State = State.NO
) -> Decisions:
    """Take a keyword off the photo: out of its sidecars too, if it is there."""
    written = [p for p in existing.keywords if same_keyword(p, path)] or [
        d.path for d in _about(decisions, path) if d.state == State.YES and not d.pending
    ]
    if written:
        removals = (Decision(p, state, removes=True, pending=True) for p in written)
        return _put(decisions, path, *removals)
    if not any(d.state == State.YES for d in _about(decisions, path)):
        return decisions
    return _put(decisions, path, *([Decision(path, state)] if state == State.NO else []))


def clear(decisions: Decisions, existing: Existing, path: KeywordPath) -> Decisions:
    """Take back the user's decision, as if it had never been made."""
    about = [d for d in _about(decisions, path) if d.source != Source.FILE]
    if any(d.state == State.YES and not d.pending for d in about):
        return remove(decisions, existing, path, State.UNKNOWN)
    return with_file_keywords(_put(decisions, path), existing) if about else decisions


def rename(
    decisions: Decisions, existing: Existing, old: KeywordPath, new: KeywordPath
) -> Decisions:
    """Give what was decided about one keyword to another. It says nothing against the old one."""
    about = _about(decisions, old)
    was_on = next((d for d in about if d.state == State.YES), None)
    if was_on is None:
        if _about(decisions, new) or not any(d.state == State.NO for d in about):
            return decisions
        return (*decisions, Decision(new, State.NO))
    decisions = remove(decisions, existing, old, State.UNKNOWN)
    source = Source.BULK if was_on.source == Source.BULK else Source.USER
    # The removal of `dog` has to stay beside the addition of `Dog` or `Animals|dog`.
    kept = (d for d in decisions if not same_keyword(d.path, new) or (d.removes and d.path != new))
    return (*kept, Decision(new, State.YES, source, pending=True, teaches=was_on.teaches))


def with_file_keywords(decisions: Decisions, existing: Existing) -> Decisions:
    """Bring the decisions whose source is the file in line with what the file holds now.

    A keyword that we exported has a decision of its own, so it is not learned a second time.
    """
    if existing.problem:
        return decisions
    keys = {path_key(path) for path in existing.keywords}
    kept = [d for d in decisions if d.source != Source.FILE or path_key(d.path) in keys]
    known = [d.path for d in kept]
    new = (Decision(p, State.YES, Source.FILE) for p in existing.keywords if not among(p, known))
    return (*kept, *new)


def revert(decisions: Decisions, start: Decisions, end: Decisions) -> Decisions:
    """Take back the step from `start` to `end`, and leave alone what has happened since.

    If the step was exported meanwhile, its reverse has to be exported too.
    """
    made = [d for d in end if d not in start]
    restored = {d.path: d for d in start if d not in end}
    for decision in made:
        if not decision.pending or replace(decision, pending=False) not in decisions:
            continue
        was = next((d for d in start if d.path == decision.path), None)
        if decision.removes and not (was and was.removes):
            restored[decision.path] = Decision(decision.path, State.YES, pending=True)
        elif decision.state == State.YES and not (was and was.state == State.YES):
            state = was.state if was else State.UNKNOWN
            restored[decision.path] = Decision(decision.path, state, removes=True, pending=True)
    gone = {d.path for d in made} | set(restored)
    result = [
        restored.pop(d.path, d) for d in decisions if d.path in restored or d.path not in gone
    ]
    return (*result, *restored.values())


def _about(decisions: Decisions, path: KeywordPath) -> list[Decision]:
    return [decision for decision in decisions if same_keyword(decision.path, path)]


def _put(decisions: Decisions, path: KeywordPath, *new: Decision) -> Decisions:
    """Replace the decisions about a keyword, in the place of the first of them."""
    others = [d for d in decisions if not same_keyword(d.path, path)]
    place = next((n for n, d in enumerate(decisions) if same_keyword(d.path, path)), len(others))
    return (*others[:place], *new, *others[place:])
