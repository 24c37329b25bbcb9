"""The editor's source control provider. Each question is a round trip on the game thread, so files go in bulk.

Nothing here submits, syncs, changes a read-only flag, or reverts a file that differs from the depot's.
"""

import stat
import time
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import unreal

from ..errors import Refusal
from ..storage.blobs import digest_of
from . import editor, events

CHECKED_OUT, ADDED, MARKED_FOR_DELETE = "checked_out", "added", "marked_for_delete"
# A submit or a revert makes the file read-only, which ends the trust at once. This is for workspaces where it does not.
TRUST_SECONDS = 60.0


@dataclass(frozen=True)
class FileState:
    """The defaults stand for a file of which the provider says nothing. Only its read-only flag counts then."""

    opened: str | None = None
    submitted: bool = False
    can_check_out: bool = False
    can_add: bool = False
    modified: bool = False
    held_by: str = ""
    outdated: bool = False
    conflicted: bool = False

    @property
    def is_ours(self) -> bool:
        return self.opened in (CHECKED_OUT, ADDED)


class _Answers:
    """What the provider has said: all of it for one frame, and for longer that a file may be written."""

    def __init__(self) -> None:
        self._frame = -1
        self._fresh: dict[Path, FileState] = {}
        self._trusted: dict[Path, tuple[FileState, float]] = {}

    def recall(self, files: Iterable[Path], trusting: bool) -> dict[Path, FileState]:
        if (frame := events.frame_number()) != self._frame:
            self._frame, self._fresh = frame, {}
        known = {}
        for file in files:
            state, expiry = self._trusted.get(file, (FileState(), 0.0))
            if file in self._fresh:
                known[file] = self._fresh[file]
            elif trusting and time.monotonic() < expiry and not is_read_only(file):
                known[file] = state
        return known

    def keep(self, file: Path, state: FileState) -> None:
        self._fresh[file] = state
        self._trusted.pop(file, None)
        if state.is_ours or state.can_add:
            self._trusted[file] = state, time.monotonic() + TRUST_SECONDS

    def forget(self, files: Iterable[Path]) -> None:
        for file in files:
            self._fresh.pop(file, None)
            self._trusted.pop(file, None)


_answers = _Answers()
forget = _answers.forget


def is_enabled() -> bool:
    return unreal.SourceControl.is_enabled()


def is_available() -> bool:
    return unreal.SourceControl.is_available()


def is_read_only(file: Path) -> bool:
    return file.exists() and not file.stat().st_mode & stat.S_IWUSR


def _names(files: Iterable[Path]) -> Any:
    return editor.as_array(file.as_posix() for file in files)


def _plain(state: unreal.SourceControlState) -> FileState:
    if not state.is_valid:
        return FileState()
    ways = {MARKED_FOR_DELETE: state.is_deleted, ADDED: state.is_added, CHECKED_OUT: state.is_checked_out}
    return FileState(
        opened=next((way for way, holds in ways.items() if holds), None),
        submitted=state.is_source_controlled and not (state.is_added or state.is_ignored),
        can_check_out=state.can_check_out,
        can_add=state.can_add,
        modified=state.is_modified,
        held_by=(state.checked_out_other or "someone else") if state.is_checked_out_other else "",
        outdated=state.is_source_controlled and not state.is_current,
        conflicted=state.is_conflicted,
    )


def states(files: Collection[Path], *, trusting: bool = False) -> dict[Path, FileState]:
    """One round trip at most. `trusting` spares it for writable files that were lately found to be ours."""
    known: dict[Path, FileState] = {}
    if files and is_available():
        known = _answers.recall(files, trusting)
        unknown = [file for file in dict.fromkeys(files) if file not in known]
        answers = list(unreal.SourceControl.query_file_states(_names(unknown), True)) if unknown else []
        for file, answer in zip(unknown, answers, strict=True) if len(answers) == len(unknown) else ():
            known[file] = _plain(answer)
            _answers.keep(file, known[file])
    return {file: known.get(file) or FileState() for file in files}


def state_of(file: Path) -> FileState:
    return states([file])[file]


def _refusal(message: str, hint: str, **details: Any) -> Refusal:
    return Refusal("read_only", message, hint, **details)


def _unreachable(message: str) -> Refusal:
    hint = "Ask the person to connect the editor to source control again, then retry."
    return _refusal(f"{message} the source control server cannot be reached.", hint, retryable=True)


def obstacle(name: str, file: Path, state: FileState) -> Refusal | None:
    """Why the file can neither be written nor checked out."""
    if state.conflicted:
        return _refusal(f"{name} has a conflict in source control.", "Ask the person to resolve it.")
    if state.held_by and not state.is_ours:
        hint = "Work on something else, or have the person ask them to submit or revert it."
        return _refusal(f"{name} is checked out by {state.held_by}.", hint, held_by=state.held_by)
    if state.outdated and not state.is_ours:
        message = f"{name} is out of date: source control has a newer revision."
        return _refusal(message, "Ask the person to sync it, then try again.")
    if state.opened == MARKED_FOR_DELETE and file.exists():
        return _refusal(f"{name} is marked for delete in source control.", "Ask the person to revert that.")
    if state.can_check_out or not is_read_only(file):
        return None
    if is_enabled() and not is_available():
        return _unreachable(f"The file of {name} is read-only, and cannot be checked out:")
    return _refusal(
        f"The file of {name} is read-only, so a change to it could not be saved.",
        "Ask the person to check it out of source control, or to make it writable.",
    )


def require_reachable(name: str) -> None:
    """Before a file is removed or put back: the provider would never learn of it, and the next submit would miss it."""
    if is_enabled() and not is_available():
        raise _unreachable(f"The file of {name} cannot be deleted, moved or restored while")


def _require_no_obstacle(files: Collection[Path]) -> dict[Path, FileState]:
    """Asks afresh, since the engine may have opened a file earlier in the same step."""
    forget(files)
    found = states(files)
    for file, state in found.items():
        if refusal := obstacle(file.stem, file, state):
            raise refusal
    return found


def check_out(files: Mapping[str, Path]) -> None:
    """`files` are by the name to call them. After a refusal some may be checked out all the same."""
    before = states(files.values())
    succeeded = unreal.SourceControl.check_out_files(_names(files.values()), True)
    forget(files.values())
    if succeeded and not any(map(is_read_only, files.values())):
        for file, state in before.items():
            _answers.keep(file, replace(state, opened=CHECKED_OUT, can_check_out=False))
        return
    now = states(files.values())
    failed = [name for name, file in files.items() if not now[file].is_ours or is_read_only(file)]
    if causes := [cause for name in failed if (cause := obstacle(name, files[name], now[files[name]]))]:
        raise causes[0]
    if failed:
        hint = "The Revision Control log may give the reason. Try again, or ask the person to check it out."
        raise _refusal(f"Source control did not check out {failed[0]}.", hint, retryable=True)


def release(files: Collection[Path]) -> None:
    """Gives up the checkouts of those that equal the depot's. The provider may write such a file anew."""
    forget(files)
    unchanged = [file for file, state in states(files).items() if state.opened == CHECKED_OUT and not state.modified]
    if unchanged:
        unreal.SourceControl.revert_unchanged_files(_names(unchanged), True)
        forget(unchanged)


def differs(file: Path, digest: str) -> bool:
    return not file.exists() or digest_of(file) != digest


@contextmanager
def writing(digests: Mapping[Path, str]) -> Iterator[None]:
    """Around writing files behind the engine's back. Some may hold the wanted content on entry, and stay read-only."""
    files = [file for file, digest in digests.items() if differs(file, digest)]
    for file, state in _require_no_obstacle(files).items():
        if state.opened == MARKED_FOR_DELETE:
            # The call for many files may skip deleted ones.
            unreal.SourceControl.revert_file(file.as_posix(), True)
            forget([file])
            if not file.exists():
                hint = "Try again, or ask the person to revert it."
                raise _refusal(f"Source control did not take back the delete of {file.stem}.", hint, retryable=True)
    found = states([file for file in files if differs(file, digests[file])])
    if closed := {file.as_posix(): file for file, state in found.items() if state.can_check_out}:
        check_out(closed)
    if stuck := [file for file in found if is_read_only(file)]:
        _require_no_obstacle(stuck)
    yield
    if new := [file for file, state in found.items() if state.can_add]:
        # As after the editor's own save, a file that the provider ignores just stays unmarked.
        unreal.SourceControl.mark_files_for_add(_names(new), True)
    forget(files)


def remove(files: Iterable[Path]) -> None:
    """Deletes files behind the engine's back. The provider's call would erase even one that someone else holds."""
    found = _require_no_obstacle([file for file in files if file.exists()])
    controlled = [file for file, state in found.items() if state.submitted or state.opened]
    forget(found)
    if controlled and not unreal.SourceControl.mark_files_for_delete(_names(controlled), True):
        hint = "The Revision Control log may give the reason. Ask the person to reconcile the workspace."
        raise _refusal(f"Source control did not mark {controlled[0].stem} for delete.", hint)
    for file in found:
        file.unlink(missing_ok=True)
