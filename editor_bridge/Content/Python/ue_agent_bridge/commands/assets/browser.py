"""The Content Browser's selection."""

from collections.abc import Generator
from typing import Any

import unreal

from ...engine import assets as project_assets
from ...engine import editor, spelling
from ...guards.preconditions import LIVE_EDITOR, NO_PLAY
from ..arguments import AssetNames, Cursor, Limit, in_words, page
from ..context import Context
from ..declare import Effect, Example, command

# The browser filters its list over several frames before it selects.
_PATIENCE_FRAMES = 30


def _selected() -> dict[str, str]:
    found = unreal.EditorUtilityLibrary.get_selected_asset_data()
    return {str(data.package_name): str(data.asset_class_path.asset_name) for data in found}


@command(Effect.READ, Example(), needs=[LIVE_EDITOR])
def get_selected_assets(context: Context, limit: Limit = 100, cursor: Cursor | None = None) -> dict[str, Any]:
    """Lists the assets that the person has selected in the Content Browser, and the folders that it shows."""
    selected, folders = _selected(), unreal.EditorUtilityLibrary.get_selected_path_view_folder_paths()
    listed = page("assets", sorted(selected), lambda path: {"path": path, "class": selected[path]}, limit, cursor)
    return {**listed, "folders": [spelling.package_path(folder) for folder in folders]}


@command(Effect.CONTROL, Example({"assets": ["/Game/Props/SM_Crate"]}), needs=[LIVE_EDITOR, NO_PLAY])
def select_assets(context: Context, assets: AssetNames) -> Generator[None, None, dict[str, Any]]:
    """Shows assets to the person by selecting them in the Content Browser, as Browse to Asset does."""
    paths = sorted({project_assets.require(name).path for name in assets})
    if context.dry_run:
        return {"selected": paths}
    unreal.EditorAssetLibrary.sync_browser_to_objects(editor.as_array(map(project_assets.object_path, paths)))
    for _ in range(_PATIENCE_FRAMES):
        if not (missing := sorted(set(paths) - _selected().keys())):
            return {"selected": paths}
        yield
    context.warnings.append(f"The Content Browser has not selected {in_words(missing)}. It may be closed or locked.")
    return {"selected": [path for path in paths if path not in missing]}
