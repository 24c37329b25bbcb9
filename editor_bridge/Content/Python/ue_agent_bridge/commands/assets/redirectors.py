"""The redirectors that moves leave behind."""

from typing import Any

from ...changes import Change, RemoveRedirector, SavePackages
from ...changes.change import asset_subject
from ...engine import assets as project_assets
from ...engine import packages, references, spelling
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY
from ..arguments import Cursor, Limit, page
from ..context import Context
from ..declare import Effect, Example, Plan, command
from .choosing import Folder, existing_folder


def _redirectors_under(path: str) -> list[str]:
    """A folder that was moved holds nothing else."""
    typed = spelling.package_path(path)[: spelling.MAX_NAME]
    return project_assets.redirectors_under(typed) or project_assets.redirectors_under(existing_folder(path))


@command(Effect.READ, Example(), needs=[ASSETS_SCANNED])
def list_redirectors(
    context: Context, path: Folder = "/Game", limit: Limit = 100, cursor: Cursor | None = None
) -> dict[str, Any]:
    """Lists the redirectors that renames have left, each with its target and what still goes through it."""

    def show(redirector: str) -> dict[str, Any]:
        targets = (name for name in project_assets.saved_dependencies(redirector) if not name.startswith("/Script/"))
        users = sorted(set(map(project_assets.owner_of, project_assets.saved_referencers(redirector))))
        return {"path": redirector, "target": next(targets, None), "referencers": users}

    return page("redirectors", _redirectors_under(path), show, limit, cursor)


@command(Effect.SAVE, Example({"path": "/Game/Props"}), needs=[NO_PLAY, ASSETS_SCANNED], destructive=True)
def fix_redirectors(context: Context, path: Folder = "/Game") -> Plan:
    """Fixes up redirectors: saves what refers to each, then moves it to the trash. `kept` has those that must stay,
    with the reason. This can clear the editor's undo history; a rollback brings the redirectors back."""
    using = {name: set(project_assets.saved_referencers(name)) for name in _redirectors_under(path)}
    unwritable = packages.unwritable(set(using).union(*using.values()))
    fixed: list[str] = []
    kept: list[dict[str, str]] = []
    for name in references.users_first(using):
        involved = [name, *sorted(using[name].difference(fixed))]
        reasons = [unwritable[package].message for package in involved if package in unwritable]
        reasons += [lock.reason for package in involved if (lock := context.locks.on_path(package))]
        reasons += filter(None, (_obstacle(context, user) for user in involved[1:]))
        if reasons:
            kept.append({"path": name, "reason": reasons[0]})
        else:
            fixed.append(name)
    users = {user for name in fixed for user in using[name]}.difference(fixed)
    changes: list[Change] = [SavePackages.planned(users)] if users else []
    changes += [RemoveRedirector(**asset_subject(name)) for name in fixed]
    data = {"fixed": sorted(fixed), "saved": sorted(set(map(project_assets.owner_of, users))), "kept": kept}
    return Plan(changes, lambda _: data)


def _obstacle(context: Context, user: str) -> str | None:
    """Why a package cannot be saved. Loading one points its references past the redirector."""
    owner, watcher = project_assets.owner_of(user), context.history.watcher
    if project_assets.is_redirector(user):
        return f"The redirector {user} leads to it, and must be fixed first."
    if project_assets.load(user) is None and not (owner == watcher.facts.level and packages.is_loaded(user)):
        return f"{owner} uses it, and is not loaded in full. Open that level, load its actors, and call this again."
    # Saving a level also saves its unsaved external actors.
    if not watcher.is_settled(user) or user in watcher.facts.unsaved_levels:
        return f"{owner} uses it, and has unsaved changes. Save it first."
    return None
