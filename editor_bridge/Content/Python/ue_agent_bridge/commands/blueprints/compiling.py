"""Compiling Blueprints to find their errors."""

from collections.abc import Generator
from typing import Annotated, Any

import unreal

from ...engine import assets, blueprints, editor, identity, packages
from ...errors import Refusal
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY
from ..arguments import AssetNames, Name, in_words, page
from ..assets.choosing import existing_folder
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg


def _is_blueprint(entry: assets.AssetEntry | None) -> bool:
    return entry is not None and entry.asset_class.endswith("Blueprint")


def _chosen(names: list[str] | None, folder: str | None) -> list[str]:
    if names is not None and folder is not None:
        raise Refusal("invalid_arguments", "Both `assets` and `folder` are given.", "Give one of them.")
    if names is not None:
        for entry in (entries := [assets.require(name) for name in names]):
            if not _is_blueprint(entry):
                raise Refusal("validation", f"{entry.path} exists, but is a {entry.asset_class}.", "Name Blueprints.")
        return list(dict.fromkeys(entry.path for entry in entries))
    if folder is not None:
        return sorted(entry.path for entry in assets.entries_under(existing_folder(folder)) if _is_blueprint(entry))
    used = {actor.get_class().get_outermost().get_name() for actor in identity.all_actors()}
    return sorted(path for path in used | packages.dirty_assets() if _is_blueprint(assets.entry_at(path)))


@command(Effect.CONTROL, Example({"folder": "/Game"}), needs=[NO_PLAY, ASSETS_SCANNED])
def compile_blueprints(
    context: Context,
    assets: AssetNames | None = None,
    folder: Annotated[Name | None, Arg("Every Blueprint under it.")] = None,
) -> Generator[None, None, dict[str, Any]]:
    """Compiles Blueprints and widgets, and lists the broken ones with their errors and warnings. With no arguments, it
    takes those placed in the open level and those that are unsaved. It saves nothing, and marks nothing unsaved."""
    paths = _chosen(assets, folder)
    reports: list[dict[str, Any]] = []
    for path in () if context.dry_run else paths:
        context.progress |= {"done": len(reports), "total": len(paths), "message": path}
        if reports:
            yield
        reports.append({"asset_path": path, **_compile(context, path)})
    problems = [report for report in reports if report["errors"] or report["warnings"] or not report["compiled"]]
    problems.sort(key=lambda report: report["compiled"])
    shown = page("problems", problems, dict, len(problems), None)["problems"]
    if len(shown) < len(problems):
        context.warnings.append(f"Only {len(shown)} of the {len(problems)} with problems are listed.")
    return {"matched": len(paths), "failed": sum(not report["compiled"] for report in reports), "problems": shown}


def _compile(context: Context, path: str) -> dict[str, Any]:
    if editor.is_playing():
        raise editor.playing_refusal()
    blueprint = assets.load(path)
    if not isinstance(blueprint, unreal.Blueprint):
        return {"compiled": False, "errors": ["The editor could not load it."], "warnings": []}
    unsaved = packages.dirty_levels()
    report = blueprints.compile_blueprint(blueprint)
    if dirtied := sorted(set(map(assets.owner_of, packages.dirty_levels() - unsaved))):
        context.warnings.append(f"A construction script of {path} has marked {in_words(dirtied)} unsaved.")
    return report
