"""Closing one run of the editor in the journal, and opening the next."""

from collections.abc import Callable
from pathlib import Path

from .. import changes
from ..engine import editor, packages
from ..storage.logbook import Entry
from ..storage.store import Store
from .journal import Journal

# The last revisions before a crash were never written down, and must not be used twice.
_REVISION_GAP = 1000


def open_run(journal: Journal, store: Store) -> bool:
    """Works out from the files what the last run left. Returns whether it ended in a crash."""
    crashed = not journal.closed_cleanly
    entries = _unseen_saves(journal, packages.file_of) + _settled_intent(journal, store)
    if journal.logbook.segments():
        journal.revision += _REVISION_GAP
    journal.begin_segment([*entries, {"t": "restarted", "crashed": crashed}])
    return crashed


def close_run(journal: Journal, file_of: Callable[[str], Path]) -> None:
    """Makes no engine call, since the editor is already shutting down."""
    journal.begin_segment([*_unseen_saves(journal, file_of), {"t": "restarted", "crashed": False}], closing=True)
    journal.logbook.close()


def _unseen_saves(journal: Journal, file_of: Callable[[str], Path]) -> list[Entry]:
    signatures = {package: packages.signature_of(file_of(package)) for package in journal.unsaved}
    return [
        {"t": "saved", "package": package, "signature": signature, "sure": False}
        for package, signature in signatures.items()
        # Time and size alone, which a project keeps when it is moved to another drive.
        if (signature or [])[:2] != (journal.files.get(package) or [])[:2]
    ]


def _settle(change: changes.Change, store: Store) -> changes.Change | None:
    """A failure here must not keep the bridge from starting, now and at each later start."""
    try:
        return change.settle(store)
    except Exception as error:
        editor.warn(f"A {change.kind} of {change.label} was cut short by the crash, and is left as it is: {error}")
        return change


def _settled_intent(journal: Journal, store: Store) -> list[Entry]:
    if journal.intent is None:
        return []
    settled = (_settle(changes.from_json(stored), store) for stored in journal.intent["changes"])
    happened = [change.to_json() for change in settled if change]
    return [{**journal.intent, "t": "step", "changes": happened}] if happened else []
