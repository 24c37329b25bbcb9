"""Pictures. A reply's `image` names a file, which the server adds to the result as an image block."""

from collections.abc import Generator
from typing import Annotated, Any

import unreal

from ...engine import assets, editor, pictures, viewport
from ...errors import Refusal
from ...guards.preconditions import LIVE_EDITOR, NO_PLAY, PACKAGE_SNAPSHOT
from ..arguments import Location, Name, Rotation, Where
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg
from .aiming import Framed, Pilot, ViewMode, aimed

Pixels = Annotated[int, Arg(minimum=16, maximum=3840)]

# Exposure and global illumination adapt over several frames after the camera has jumped.
_SETTLING_FRAMES = 10


@command(Effect.READ, Example({"actors": ["Crate"], "width": 160}), needs=[LIVE_EDITOR], listed=True)
def capture_viewport(
    context: Context,
    location: Location | None = None,
    rotation: Rotation | None = None,
    actors: Framed | None = None,
    where: Where | None = None,
    pilot: Pilot | None = None,
    view_mode: ViewMode | None = None,
    game_view: Annotated[bool, Arg("Hide icons.")] = True,
    width: Pixels = 1280,
    height: Pixels | None = None,
) -> Generator[None, None, dict[str, Any]]:
    """Takes a fresh screenshot of the level, or of the game during Play. The person's camera is put back."""
    file, size = pictures.new_file(context.runtime.project.state_folder), (width, height or width * 9 // 16)
    if editor.is_playing():
        if location or rotation or actors or where or pilot or view_mode:
            hint = "Leave out the camera's arguments to see what the player sees."
            raise Refusal("playing", "During Play the game has the camera.", hint, retryable=True)
        viewport.require_open()
        width, height = yield from pictures.screenshot(file, *size)
        return {"image": {"file": str(file), "width": width, "height": height}}
    before = viewport.read()
    view = aimed(before, location, rotation, actors, where, pilot).copy()
    view["view_mode"], view["game_view"] = view_mode or view["view_mode"], game_view
    level = editor.open_level_path()
    try:
        viewport.show(view)
        view = viewport.require_shown(view)
        yield from [None] * _SETTLING_FRAMES
        viewport.require_open()
        width, height = yield from pictures.screenshot(file, *size)
    finally:
        editor.insist(lambda: _put_back(before, view, level))
    return {"image": {"file": str(file), "width": width, "height": height}, **view}


def _put_back(before: viewport.View, used: viewport.View, level: str) -> None:
    """A camera that was only looked through stays wherever the person has flown it meanwhile."""
    now = viewport.read()
    was_moved = any(before.get(part) != used.get(part) for part in ("location", "rotation", "pilot"))
    is_same_world = not editor.is_playing() and editor.open_level_path() == level
    camera = before if was_moved and is_same_world else now
    viewport.show({**camera, "view_mode": before["view_mode"], "game_view": before["game_view"]})


@command(Effect.READ, Example({"asset_path": "/Game/Props/SM_Crate"}), needs=[LIVE_EDITOR, NO_PLAY, PACKAGE_SNAPSHOT])
def export_asset_thumbnail(context: Context, asset_path: Name) -> dict[str, Any]:
    """Shows what an asset looks like: its Content Browser thumbnail, as a picture and a PNG file. Previews a mesh,
    material or texture, unsaved changes included."""
    path = assets.path_of(assets.resolve(asset_path, unreal.Object))
    with context.history.store.scratch_file(".uasset") as scratch:
        found = pictures.thumbnail(path, scratch)
    if found is None:
        raise Refusal(
            "unsupported",
            f"{path} has only its type's icon, and no picture of its own.",
            "Meshes, materials and textures have one. To see another asset, place it and use capture_viewport.",
        )
    picture, width, height = found
    file = pictures.new_file(context.runtime.project.state_folder)
    # The standard library cannot decode it, so the server swaps the colours back and writes the PNG.
    file.with_suffix(".bgr").write_bytes(picture)
    return {"asset": path, "image": {"file": str(file), "width": width, "height": height}}
