"""Validating assets."""

from typing import Annotated, Any

import unreal

from ...engine import assets as project_assets
from ...engine import editor, meshes, packages
from ...guards.preconditions import ASSETS_SCANNED, NO_PLAY
from ..arguments import AssetNames, Cursor, Limit, Name, page
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg
from .choosing import AssetClass, chosen_assets

_MOST_MESSAGES = 10


@command(Effect.READ, Example({"path": "/Game/Props"}), needs=[NO_PLAY, ASSETS_SCANNED])
def validate_assets(
    context: Context,
    assets: AssetNames | None = None,
    path: Annotated[Name | None, Arg("A folder, with its subfolders, instead of `assets`.")] = None,
    class_: AssetClass | None = None,
    limit: Annotated[Limit, Arg("How many assets to load and check.")] = 100,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Runs the project's data validation, and finds broken references and empty material slots. Lists only the assets
    with problems. A level is checked for broken references alone."""
    has_validators = "DataValidation" in context.history.watcher.facts.plugins
    if not has_validators:
        context.warnings.append("The DataValidation plugin is off, so the project's own validators did not run.")
    checked = page("problems", chosen_assets(assets, path, class_), lambda e: _check(e, has_validators), limit, cursor)
    rows = checked["problems"]
    return {**checked, "checked": len(rows), "problems": [row for row in rows if row["errors"] or row["warnings"]]}


def _check(entry: project_assets.AssetEntry, has_validators: bool) -> dict[str, Any]:
    used = (name for name in project_assets.saved_dependencies(entry.path) if name.startswith("/Game/"))
    errors = [f"It refers to {name}, which does not exist." for name in used if not packages.file_of(name).exists()]
    warnings = []
    asset = project_assets.load(entry.path)
    if asset is None and entry.asset_class != project_assets.LEVEL_CLASS:
        errors.append("It cannot be loaded.")
    if isinstance(asset, unreal.StaticMesh | unreal.SkeletalMesh):
        empty = (slot for slot in meshes.material_slots(asset) if slot["material"] is None)
        warnings += [f"The material slot {slot['index']} ({slot['name']}) is empty." for slot in empty]
    if asset and has_validators:
        validators = editor.subsystem(unreal.EditorValidatorSubsystem)
        result, failures, doubts = validators.is_object_valid(asset, unreal.DataValidationUsecase.SCRIPT)
        is_invalid = result == unreal.DataValidationResult.INVALID
        errors += list(map(str, failures)) or ["A validator failed it, and gave no reason."] * is_invalid
        warnings += map(str, doubts)
    return {"path": entry.path, "errors": errors[:_MOST_MESSAGES], "warnings": warnings[:_MOST_MESSAGES]}
