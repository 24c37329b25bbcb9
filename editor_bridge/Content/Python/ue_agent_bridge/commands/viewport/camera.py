"""Reading and moving the level viewport's camera."""

from typing import Annotated, Any

from ...engine import editor, viewport
from ...guards.preconditions import LIVE_EDITOR, NO_PLAY
from ..arguments import Location, Rotation, Where
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg
from .aiming import Framed, Pilot, ViewMode, aimed
from .workspace import PERSONS


@command(Effect.READ, Example(), needs=[LIVE_EDITOR, NO_PLAY])
def get_viewport(context: Context) -> dict[str, Any]:
    """Gives the viewport camera's location and rotation: where the person is looking. Also its view mode, and the
    actor that it pilots."""
    return dict(viewport.read())


@command(
    Effect.CONTROL,
    Example({"actors": ["Crate"], "rotation": {"pitch": -30, "yaw": 45}}),
    needs=[LIVE_EDITOR, NO_PLAY],
)
def set_viewport(
    context: Context,
    location: Location | None = None,
    rotation: Rotation | None = None,
    actors: Framed | None = None,
    where: Where | None = None,
    pilot: Annotated[Pilot, Arg("A camera or light to look through. Empty stops piloting.")] | None = None,
    view_mode: ViewMode | None = None,
    game_view: Annotated[bool | None, Arg("Hide icons, the grid and selection outlines.")] = None,
) -> dict[str, Any]:
    """Moves the viewport camera, to focus on actors or show the person a place, or sets the view mode. With
    `actors` or `where` it frames them, from `location` or along `rotation`. reset_workspace puts it back."""
    before = viewport.read()
    view = aimed(before, location, rotation, actors, where, pilot).copy()
    view["view_mode"] = view_mode or view["view_mode"]
    view["game_view"] = view["game_view"] if game_view is None else game_view
    if context.dry_run:
        return dict(view)
    level = editor.open_level_path()
    try:
        viewport.show(view)
        view = viewport.require_shown(view)
    except Exception:
        viewport.show(before)
        raise
    PERSONS.views.setdefault(level, before)
    return dict(view)
