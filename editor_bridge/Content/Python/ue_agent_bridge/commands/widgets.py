"""Widget Blueprints: the layout of a menu or HUD."""

from collections.abc import Iterator
from typing import Annotated, Any, NotRequired, TypedDict

import unreal

from ..changes import AddAsset
from ..engine import addressing, assets, blueprint_edits, blueprints, classes, reflection, spelling
from ..errors import Refusal
from ..guards.preconditions import ASSETS_SCANNED, NO_PLAY, PACKAGE_SNAPSHOT
from .arguments import Cursor, Limit, Name, Values, in_words, page
from .blueprints import shared
from .context import Context
from .declare import Effect, Example, Plan, command
from .schema import Arg

_HUD = "/Game/UI/WBP_Hud"
_CREATE = ("create_widget_blueprint", {"asset_path": _HUD})
_SCORE = {"name": "Score", "class": "TextBlock", "parent": "Canvas", "values": {"text": "0", "slot.z_order": 1}}
_ADD = ("add_widgets", {"asset_path": _HUD, "widgets": [{"name": "Canvas", "class": "CanvasPanel"}, _SCORE]})
_WidgetBlueprint = Annotated[Name, Arg("The Widget Blueprint, such as /Game/UI/WBP_Hud.")]

_Widget = TypedDict(
    "_Widget",
    {
        "name": Name,
        "class": Annotated[Name, Arg("Such as CanvasPanel, TextBlock, Button, Image, or a Widget Blueprint.")],
        "parent": NotRequired[Annotated[Name, Arg("A panel. Omit for the root, or to go into the root.")]],
        "values": NotRequired[Annotated[dict[str, Any], Arg("Its properties, and its layout under `slot.`.")]],
    },
)


@command(Effect.EDIT, Example(_CREATE[1]), needs=[NO_PLAY, ASSETS_SCANNED], in_batch=True, makes_asset=True)
def create_widget_blueprint(
    context: Context,
    asset_path: Annotated[Name, Arg("The new asset, such as /Game/UI/WBP_Hud.")],
    parent: Annotated[Name, Arg("A kind of UserWidget.")] = "UserWidget",
) -> Plan:
    """Creates a UMG Widget Blueprint for a menu, HUD or other UI. Fill it with add_widgets."""
    path, kind = assets.new_path(asset_path), classes.resolve(parent, unreal.UserWidget)
    change = AddAsset.planned(path, blueprint_edits.make_widget_blueprint, parent=kind.get_path_name())
    return Plan([change], lambda _: {"asset_path": path})


@command(Effect.READ, Example({"asset_path": _HUD}, setup=[_CREATE, _ADD]))
def get_widgets(
    context: Context, asset_path: _WidgetBlueprint, limit: Limit = 200, cursor: Cursor | None = None
) -> dict[str, Any]:
    """Reads the hierarchy of a UMG Widget Blueprint, parents first: each widget with the properties and layout that
    differ from its class's. get_blueprint reads any other by name, such as Score.font."""
    widgets = blueprints.widgets_of(assets.resolve(asset_path, unreal.WidgetBlueprint)).values()
    in_order = [below for widget in widgets if widget.get_parent() is None for below in _with_children(widget)]
    return page("widgets", in_order, _described, limit, cursor)


def _with_children(widget: unreal.Widget) -> Iterator[unreal.Widget]:
    yield widget
    for child in widget.get_all_children() if isinstance(widget, unreal.PanelWidget) else ():
        yield from _with_children(child)


def _described(widget: unreal.Widget) -> dict[str, Any]:
    parent, layout = widget.get_parent(), shared.own_values(widget.slot) if widget.slot is not None else {}
    return {
        "name": widget.get_name(),
        "class": widget.get_class().get_name(),
        "parent": parent and parent.get_name(),
        "values": shared.own_values(widget, but=["slot"]) | {f"slot.{name}": value for name, value in layout.items()},
    }


@command(Effect.EDIT, Example(_ADD[1], setup=[_CREATE]), needs=[NO_PLAY, ASSETS_SCANNED, PACKAGE_SNAPSHOT])
def add_widgets(
    context: Context,
    asset_path: _WidgetBlueprint,
    widgets: Annotated[list[_Widget], Arg("Parents first.", minItems=1, maxItems=200)],
) -> Plan:
    """Adds panels, text, buttons, images and bars to a UMG Widget Blueprint, with their properties and layout, and
    compiles it. Put them all into one call."""
    blueprint = assets.resolve(asset_path, unreal.WidgetBlueprint)
    present = blueprints.widgets_of(blueprint)
    known: dict[str, unreal.Object] = dict(present)
    parents = {name: panel.get_name() for name, widget in present.items() if (panel := widget.get_parent())}
    taken, planned, values = {name.lower() for name in (*known, *blueprints.graph_names(blueprint))}, [], {}
    for wanted in widgets:
        kind = classes.resolve(wanted["class"], unreal.Widget)
        _require_no_ring(blueprint, kind)
        sample = classes.sample_of(kind)
        name = shared.claim_name(wanted["name"], taken, lambda name: _is_taken(blueprint, name))
        if parent := _panel(wanted.get("parent"), known, parents):
            parents[name] = parent
        for path, given in wanted.get("values", {}).items():
            _check_value(sample, known.get(parent), path, given)
            values[f"{name}.{path}"] = given
        known[name] = sample
        planned.append({"name": name, "class": kind.get_path_name(), "parent": parent})
    summary = f"Add {in_words([name for name in known if name not in present])}"
    operation = blueprint_edits.add_source_widgets
    return shared.snapshot_edit(context, blueprint, operation, summary, widgets=planned, values=values)


def _is_taken(blueprint: unreal.Blueprint, name: str) -> bool:
    """A deleted widget lingers under its name, and making one of another class over it is fatal."""
    return unreal.find_object(blueprint, f"WidgetTree.{name}") is not None


def _require_no_ring(blueprint: unreal.Blueprint, kind: unreal.Class) -> None:
    waiting, seen = [kind], set()
    while waiting:
        kind = waiting.pop()
        if unreal.MathLibrary.class_is_child_of(kind, blueprints.class_of(blueprint)):
            raise Refusal("validation", f"{blueprint.get_name()} would contain itself.", "Add another widget.")
        path = kind.get_outermost().get_name()
        if path not in seen and isinstance(inner := assets.load(path), unreal.Blueprint):
            waiting += [widget.get_class() for widget in blueprints.widgets_of(inner).values()]
        seen.add(path)


def _panel(name: str | None, known: dict[str, unreal.Object], parents: dict[str, str]) -> str:
    """Blank for the first widget, which becomes the root."""
    if name is None and not known:
        return ""
    roots = [own for own in known if own not in parents]
    found = [own for own in known if own.lower() == name.strip().lower()] if name else roots
    panels = [own for own, widget in known.items() if isinstance(widget, unreal.PanelWidget)]
    if len(found) != 1 or found[0] not in panels:
        message = f"{(name or 'The root')[:200]} is not a panel in this Widget Blueprint."
        raise Refusal("not_found", message, "Give a panel as `parent`.", allowed=panels[:50])
    if isinstance(known[found[0]], unreal.ContentWidget) and found[0] in parents.values():
        raise Refusal("validation", f"{found[0]} holds only one widget.", "Put a box into it, and widgets into that.")
    return found[0]


def _check_value(sample: unreal.Object, panel: unreal.Object | None, path: str, given: Any) -> None:
    first, _, rest = path.partition(".")
    if spelling.fold(first) != "slot":
        addressing.assignments(sample, path, given, {})
    elif panel is None or not rest:
        hint = "Give a path such as slot.padding, on a widget that is in a panel."
        raise Refusal("validation", f"{path[:200]} cannot be set.", hint)
    elif slot_class := reflection.python_type(f"{type(panel).__name__}Slot", unreal.PanelSlot):
        addressing.assignments(unreal.get_default_object(slot_class), rest, given, {})


@command(
    Effect.EDIT,
    Example({"asset_path": _HUD, "values": {"Score.text": "100", "Score.slot.auto_size": True}}, setup=[_CREATE, _ADD]),
    needs=[NO_PLAY],
    destructive=True,
)
def set_widget_properties(
    context: Context,
    asset_path: _WidgetBlueprint,
    values: Annotated[Values, Arg('Such as {"Score.text": "0", "Score.slot.layout_data.offsets.left": 40}.')],
) -> Plan:
    """Sets the text, colour, font, visibility, anchors, position, size or padding of widgets in a UMG Widget
    Blueprint. Each path starts with a widget's name, and its layout is under `slot`."""
    blueprint = assets.resolve(asset_path, unreal.WidgetBlueprint)
    path = assets.path_of(blueprint)
    return Plan(shared.defaults_plan(context, blueprint, values).changes, lambda _: {"asset_path": path})
