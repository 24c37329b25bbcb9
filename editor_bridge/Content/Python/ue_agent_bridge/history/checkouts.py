"""The files that agents have opened in source control: opening them, keeping the list, and giving them up."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from ..changes import Change
from ..engine import packages, source_control
from ..engine.source_control import ADDED, CHECKED_OUT, MARKED_FOR_DELETE, FileState
from ..errors import as_refusal
from ..guards import checkout
from .journal import Journal
from .records import OpenFile, Session
from .watcher import Watcher


def _note(journal: Journal, opened: Mapping[str, OpenFile | None], **more: object) -> None:
    news = {package: now and asdict(now) for package, now in opened.items() if journal.opened.get(package) != now}
    if news or more:
        journal.note({"t": "opened", "packages": news, **more})


def _file_of(package: str, opened: OpenFile) -> Path:
    """A deleted level's file is not found by looking."""
    return packages.file_of(package).with_suffix(opened.suffix)


class StepCheckouts:
    def __init__(self, watcher: Watcher, number: int) -> None:
        self._watcher = watcher
        self._journal = watcher.journal
        self._number = number
        self._checked_out: set[str] = set()
        self._written: dict[str, checkout.Target] = {}

    def _opened(self, action: str, file: Path) -> OpenFile:
        session = self._journal.session
        return OpenFile(action, file.suffix, self._number, session.id if session else None)

    def claim(self, changes: Sequence[Change]) -> None:
        """Checks out what the changes need, or refuses. Taking an edit back needs no file until it is saved."""
        if not source_control.is_enabled():
            return
        changes = [change for change in changes if not (change.undoable and change.reverts)]
        found = checkout.require_writable(changes)
        written = {package for change in changes if change.writes_files for package in change.packages} & found.keys()
        self._written = {package: found[package] for package in written} | self._written
        due = {package: target.file for package, target in found.items() if target.needs_checkout}
        expected = {package: ADDED for package in written if found[package].state.can_add}
        expected |= {package: MARKED_FOR_DELETE for package in written if found[package].state.can_check_out}
        expected |= dict.fromkeys(due, CHECKED_OUT)
        # Noted first, so that a crash leaves no open file unlisted.
        _note(self._journal, {package: self._opened(way, found[package].file) for package, way in expected.items()})
        self._checked_out.update(due)
        if due:
            source_control.check_out(due)

    def claim_ahead(self, changes: Sequence[Change]) -> None:
        """One checkout for a step that goes on to apply the changes one by one, and checks each in its turn."""
        if source_control.is_enabled():
            edits = [change for change in changes if change.undoable]
            found = checkout.targets(edits)
            self.claim([change for change in edits if all(found[p].needs_checkout for p in change.packages)])

    def conclude(self) -> None:
        """Gives up what was checked out for nothing, as by a step that failed, and notes what the engine has opened."""
        step = self._journal.steps.get(self._number)
        used = {package for record in (step.records if step else ()) for package in record.change.packages}
        # The step's outcome stands whatever happens here, and the list is checked again when it is read.
        with suppress(Exception):
            self._follow_writes()
            _release(self._watcher, self._checked_out - used)

    def _follow_writes(self) -> None:
        source_control.forget(target.file for target in self._written.values())
        if not self._written or not source_control.is_available():
            return
        unsure = {p: t for p, t in self._written.items() if not (t.state.is_ours and t.file.exists())}
        states = source_control.states([target.file for target in unsure.values()])
        opened = {
            package: self._opened(now, target.file) if now else None
            for package, target in unsure.items()
            if (now := states[target.file].opened) != target.state.opened or not now
        }
        _note(self._journal, opened)


def _release(watcher: Watcher, names: Collection[str]) -> list[str]:
    """Gives those that are no longer open."""
    journal = watcher.journal
    files = {package: _file_of(package, journal.opened[package]) for package in names if package in journal.opened}
    if not files or not source_control.is_available():
        return []
    source_control.release(list(files.values()))
    states = source_control.states(files.values())
    released = sorted(package for package, file in files.items() if not states[file].opened)
    # The provider wrote the same bytes anew, which the watcher must not take for a save.
    signatures = {package: packages.signature_of(files[package]) for package in released if package in watcher.tracked}
    _note(journal, dict.fromkeys(released), files=signatures)
    return released


def checked_out_since(journal: Journal, step: int) -> list[str]:
    return [package for package, file in journal.opened.items() if file.step >= step and file.action == CHECKED_OUT]


def _still_open(journal: Journal, names: Iterable[str]) -> dict[str, str]:
    """How each is open now, since the person may have submitted it. With no server to ask, as it was last known."""
    noted = {package: journal.opened[package] for package in names}
    if not noted or not source_control.is_available():
        return {package: opened.action for package, opened in noted.items()}
    files = {package: _file_of(package, opened) for package, opened in noted.items()}
    states = source_control.states(files.values())
    now = {package: _own_action(noted[package], states[file]) for package, file in files.items()}
    _note(journal, {package: None for package, action in now.items() if not action})
    return {package: action for package, action in now.items() if action}


def _own_action(noted: OpenFile, state: FileState) -> str | None:
    """An added file that is open in another way has been submitted in between."""
    return None if noted.action == ADDED != state.opened else state.opened


def _by_action(actions: Mapping[str, str]) -> dict[str, list[str]]:
    return {way: sorted(p for p in actions if actions[p] == way) for way in (CHECKED_OUT, ADDED, MARKED_FOR_DELETE)}


def opened_by(journal: Journal, session: Session) -> dict[str, list[str]]:
    return _by_action(_still_open(journal, [p for p, file in journal.opened.items() if file.session == session.id]))


def after_rollback(watcher: Watcher, session: Session, first_step: int) -> tuple[dict[str, Any], list[str]]:
    """Gives up each checkout of the session or its rollback where neither the file nor memory holds a change."""
    journal = watcher.journal
    own = [package for package, file in journal.opened.items() if file.session == session.id or file.step >= first_step]
    try:
        opened = _still_open(journal, own)
        released = _release(watcher, [p for p in opened if opened[p] == CHECKED_OUT and watcher.matches_its_file(p)])
    except Exception as error:
        failure = f"The work is taken back, but its checkouts could not be given up. {as_refusal(error).message}"
        return {"released": [], "still_open": sorted(own)}, [failure]
    left = sorted(opened.keys() - released)
    warning = (
        "The files in `still_open` stay open in source control: each differs from the depot's, if only by having been"
        " saved again, or may have unsaved edits. Ask the person to revert or submit them."
    )
    return {"released": released, "still_open": left}, [warning] if left else []
