"""Tabs, viewports and asset editors."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated, Any, TypedDict

import unreal

from ...engine import assets, editor, viewport, workspace
from ...engine.workspace import OPEN, SWITCHES, TABS, Setting
from ...errors import Refusal, engine_error
from ...guards.preconditions import LIVE_EDITOR, NO_PLAY
from ..arguments import Name
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg

TabNames = Annotated[list[Annotated[str, Arg(enum=list(TABS))]], Arg(maxItems=50)]


class _Named(TypedDict):
    viewport: Annotated[str, Arg("From get_workspace.")]


class ViewportSwitches(_Named, total=False):
    game_view: bool
    exact_camera_view: bool
    cinematic_control: bool


@dataclass
class Earlier:
    """What agents have changed, as it was before their first change."""

    views: dict[str, viewport.View] = field(default_factory=dict)
    settings: dict[Setting, bool] = field(default_factory=dict)


PERSONS = Earlier()


def _described(settings: Mapping[Setting, bool]) -> dict[str, Any]:
    keys = dict.fromkeys(owner for owner, switch in settings if switch != OPEN)
    return {
        "viewports": [{"viewport": key, **{switch: settings[key, switch] for switch in SWITCHES}} for key in keys],
        "open_tabs": [name for name in TABS if settings[name, OPEN]],
        "closed_tabs": [name for name in TABS if not settings[name, OPEN]],
    }


def _apply(wanted: Mapping[Setting, bool], before: Mapping[Setting, bool]) -> dict[Setting, bool]:
    try:
        workspace.write(wanted)
        now = workspace.read()
        if refused := [" ".join(setting) for setting, value in wanted.items() if now.get(setting, value) != value]:
            raise engine_error(f"The editor did not change: {', '.join(refused)}.")
    except Exception:
        workspace.write(before)
        raise
    return now


@command(Effect.READ, Example(), needs=[LIVE_EDITOR])
def get_workspace(context: Context) -> dict[str, Any]:
    """Lists the level editor's layout: its viewports, and which tabs and panels are open."""
    return {**_described(workspace.read()), "active_viewport": workspace.active_viewport()}


@command(Effect.CONTROL, Example({"open_tabs": ["World Settings"]}), needs=[LIVE_EDITOR, NO_PLAY])
def set_workspace(
    context: Context,
    open_tabs: TabNames | None = None,
    closed_tabs: TabNames | None = None,
    viewports: Annotated[list[ViewportSwitches], Arg(maxItems=50)] | None = None,
) -> dict[str, Any]:
    """Opens or closes tabs and panels of the level editor's layout, and sets each viewport's switches.
    reset_workspace puts them back."""
    if both := set(open_tabs or ()) & set(closed_tabs or ()):
        raise Refusal("invalid_arguments", f"{min(both)} is to be both open and closed.", "Name it in one list.")
    before = workspace.read()
    if "Viewport" in (closed_tabs or ()) and before["Viewport", OPEN]:
        raise Refusal("validation", "Closing the viewport would lose its camera.", "Only the person closes it.")
    wanted = {(name, OPEN): name in (open_tabs or ()) for name in [*(open_tabs or ()), *(closed_tabs or ())]}
    for given in viewports or ():
        key = given["viewport"]
        if key not in (known := workspace.viewports()):
            raise Refusal("not_found", f"There is no viewport {key[:200]!r}.", "Name one of these.", allowed=known)
        wanted |= {(key, switch): bool(value) for switch, value in given.items() if switch in SWITCHES}
    if context.dry_run:
        return _described(before | wanted)
    now = _apply(wanted, before)
    PERSONS.settings = {each: before[each] for each in wanted if before[each] != wanted[each]} | PERSONS.settings
    return _described(now)


@command(
    Effect.CONTROL,
    Example(setup=[("set_viewport", {"view_mode": "unlit"}), ("set_workspace", {"closed_tabs": ["Details"]})]),
    needs=[LIVE_EDITOR, NO_PLAY],
)
def reset_workspace(context: Context) -> dict[str, Any]:
    """Puts the camera, the view mode, tabs and viewports back as the person had them before set_viewport and
    set_workspace. Asset editors stay open."""
    view, before = PERSONS.views.get(editor.open_level_path()), workspace.read()
    settings = {
        each: value for each, value in PERSONS.settings.items() if each in before and each != ("Viewport", OPEN)
    }
    if context.dry_run:
        return {**_described(before | settings), "view": view}
    if view:
        viewport.show(view)
        view = viewport.read()
    now = _apply(settings, before)
    PERSONS.views, PERSONS.settings = {}, {}
    return {**_described(now), "view": view}


@command(Effect.CONTROL, Example({"asset_path": "/Game/Props/MI_Crate"}), needs=[LIVE_EDITOR])
def open_asset_editor(context: Context, asset_path: Name) -> dict[str, Any]:
    """Opens an asset in its editor window for the person to look at, as a double click does. For a level, use
    open_level."""
    asset = assets.resolve(asset_path, unreal.Object)
    path = assets.path_of(asset)
    editors = editor.subsystem(unreal.AssetEditorSubsystem)
    if not context.dry_run and not editors.open_editor_for_assets(editor.as_array([asset])):
        raise engine_error(f"The editor did not open {path}.")
    return {"asset": path}
