"""Unsaved work: seeing it, saving it, discarding it."""

from typing import Annotated, Any

from ..engine import assets as project_assets
from ..engine import packages
from ..errors import Refusal
from ..guards.preconditions import ASSETS_SCANNED, NO_PLAY, PACKAGE_SNAPSHOT
from ..history.checkpoints import copy_of
from .arguments import AssetNames, ConfirmToken, Cursor, Limit, page
from .assets import save_plan
from .checkpoints import restore
from .context import Context
from .declare import Effect, Example, Plan, command
from .schema import Arg

Which = Annotated[AssetNames, Arg("Asset and level paths. Omit for all that is unsaved.")]

_EDITS: list[tuple[str, dict[str, Any]]] = [
    ("set_transform", {"actors": ["Crate"], "location": {"z": 75}}),
    ("set_material_properties", {"asset_path": "/Game/Props/MI_Crate", "values": {"Roughness": 0.3}}),
]


def _unsaved(context: Context) -> dict[str, list[str]]:
    """The dirty packages of each asset and level."""
    grouped: dict[str, list[str]] = {}
    for package in sorted(context.history.watcher.facts.unsaved):
        grouped.setdefault(project_assets.owner_of(package), []).append(package)
    return grouped


def _chosen(context: Context, names: list[str] | None) -> set[str]:
    paths = set(_unsaved(context)) if names is None else {project_assets.require(name).path for name in names}
    if any(map(packages.is_untitled, paths)):
        raise Refusal(
            "validation",
            "The open level is untitled, so it has no file to be saved to or put back from.",
            "Name the other assets in `assets`, or ask the person to save the level under a name.",
        )
    return paths


@command(Effect.READ, Example(setup=_EDITS))
def get_pending_edits(context: Context, limit: Limit = 100, cursor: Cursor | None = None) -> dict[str, Any]:
    """Lists the unsaved assets and levels, with the agent steps that each holds. Any of them may also hold the
    person's edits. Python cannot see a Blueprint's status, so each unsaved one is listed as possibly uncompiled."""
    unsaved, journal = _unsaved(context), context.history.journal
    classes = {path: entry.asset_class for path in unsaved if (entry := project_assets.entry_at(path))}

    def show(path: str) -> dict[str, Any]:
        records = [record for package in unsaved[path] for record in journal.unsaved.get(package, ())]
        return {
            "path": path,
            "class": classes.get(path),
            "never_saved": not packages.file_of(path).exists(),
            "agent_steps": sorted({record.step.number for record in records if record.live and not record.in_file}),
        }

    uncompiled = [path for path, kind in classes.items() if kind.endswith("Blueprint")]
    return {**page("unsaved", list(unsaved), show, limit, cursor), "possibly_uncompiled": uncompiled}


@command(Effect.SAVE, Example(setup=_EDITS), needs=[NO_PLAY], destructive=True)
def save_pending_edits(context: Context, assets: Which | None = None) -> Plan:
    """Saves all unsaved assets and levels, or the named ones, with any edits of the person's in them."""
    return save_plan(context, _chosen(context, assets))


@command(Effect.PERMANENT, Example(setup=_EDITS), needs=[NO_PLAY, ASSETS_SCANNED, PACKAGE_SNAPSHOT], destructive=True)
def discard_pending_edits(
    context: Context, assets: Which | None = None, confirm_token: ConfirmToken | None = None
) -> dict[str, Any]:
    """Puts unsaved assets and levels back to their files, dropping the person's unsaved edits too. It takes a
    checkpoint first, and needs confirmation. To drop only the agent's edits, use undo or roll back."""
    history, unsaved = context.whole_history(), _unsaved(context)
    chosen = [package for path in _chosen(context, assets) & unsaved.keys() for package in {path, *unsaved[path]}]
    copies = {package: copy_of(package, history.journal, history.store) for package in chosen}
    return restore(context, copies, history.watcher.facts.level, "discarding unsaved edits", confirm_token)
