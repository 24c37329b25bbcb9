"""Whether the files that a plan changes can be written, and which of them must be checked out first."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from ..changes import AddLevel, Change, RemoveAsset, RestorePackages
from ..changes.package_changes import file_matches
from ..engine import packages, source_control
from ..engine.source_control import FileState
from ..errors import MAX_ALLOWED, Refusal


class Target(NamedTuple):
    file: Path
    state: FileState
    needs_checkout: bool


def _written(change: Change) -> Sequence[str]:
    if isinstance(change, RestorePackages):
        return [package for package, copy in change.copies.items() if not file_matches(package, copy)]
    return change.packages


def _removed(change: Change) -> Sequence[str]:
    if isinstance(change, RestorePackages):
        return [package for package, copy in change.copies.items() if not copy["content"]]
    return change.packages if isinstance(change, RemoveAsset) else ()


def targets(changes: Sequence[Change]) -> dict[str, Target]:
    """By package, with one round trip at most."""
    names = dict.fromkeys(package for change in changes for package in _written(change))
    files = {package: packages.file_of(package) for package in names}
    files |= {c.thing: files[c.thing].with_suffix(".umap") for c in changes if isinstance(c, AddLevel)}
    # Nobody can hold the package of an unsaved actor, whereas a new asset's path may be taken in the depot.
    outside_undo = {package for change in changes if not change.undoable for package in change.packages}
    asked = [file for package, file in files.items() if package in outside_undo or file.exists()]
    states = source_control.states(asked, trusting=not any(change.writes_files for change in changes))
    removed = {package for change in changes for package in _removed(change)}
    found = {package: (file, states.get(file) or FileState()) for package, file in files.items()}
    return {p: Target(file, state, state.can_check_out and p not in removed) for p, (file, state) in found.items()}


def require_writable(changes: Sequence[Change]) -> dict[str, Target]:
    """Checks nothing out. A refusal gives the first cause, and `files` those of the others."""
    for package in dict.fromkeys(package for change in changes for package in change.packages):
        packages.require_not_shared(package)
    found = targets(changes)
    blocked = {p: why for p, target in found.items() if (why := source_control.obstacle(p, target.file, target.state))}
    if not blocked:
        return found
    package, first = next(iter(blocked.items()))
    if actor := next((change.label for change in changes if change.package == package and change.level), None):
        first.message += f" It holds {actor}."
    if len(blocked) > 1:
        first.message += f" In all, {len(blocked)} of the files cannot be written."
    first.details["files"] = [{"package": p, "reason": why.message} for p, why in list(blocked.items())[:MAX_ALLOWED]]
    raise first


def reason_against(change: Change) -> str | None:
    """For taking work back, where a file that cannot be written is reported and the rest goes on."""
    try:
        require_writable([change])
        if isinstance(change, RemoveAsset) and packages.file_of(change.thing).exists():
            source_control.require_reachable(change.thing)
    except Refusal as refusal:
        return f"{refusal.message} {refusal.hint}"
    return None


def due(changes: Sequence[Change]) -> set[str]:
    """The packages that applying the changes would check out."""
    found = targets(changes) if source_control.is_enabled() else {}
    return {package for package, target in found.items() if target.needs_checkout}


def listed(names: Iterable[str]) -> dict[str, list[str]]:
    """As a reply shows the packages that its call checks out."""
    return {source_control.CHECKED_OUT: found} if (found := sorted(names)) else {}
