"""Saving assets."""

from ...changes import SavePackages
from ...engine import assets as project_assets
from ...engine import packages
from ...guards.preconditions import NO_PLAY
from ..arguments import AssetNames
from ..context import Context
from ..declare import Effect, Example, Plan, command


@command(
    Effect.SAVE,
    Example(
        {"assets": ["/Game/Props/MI_Crate"]},
        setup=[("set_material_properties", {"asset_path": "/Game/Props/MI_Crate", "values": {"Roughness": 0.3}})],
    ),
    needs=[NO_PLAY],
    listed=True,
    destructive=True,
)
def save_assets(context: Context, assets: AssetNames) -> Plan:
    """Saves the named assets, with any unsaved edits of the person's in them. A rollback still covers your changes."""
    paths = {project_assets.require(name).path for name in assets}
    return save_plan(context, paths)


def save_plan(context: Context, paths: set[str]) -> Plan:
    """A level is saved with its external actors."""
    watcher = context.history.watcher
    candidates = packages.dirty() | set(watcher.tracked)
    due = {p for p in candidates if project_assets.owner_of(p) in paths and not watcher.is_settled(p)}
    saved = sorted(set(map(project_assets.owner_of, due)))
    data = {"saved": saved, "already_saved": sorted(paths.difference(saved))}
    return Plan([SavePackages.planned(due)] if due else [], lambda _: data)
