"""Reading and compiling a Blueprint. A compile replaces its default object and placed actors, so look them up again."""

import re
from dataclasses import dataclass
from typing import Any

import unreal

from ..errors import Refusal, engine_error
from . import assets, components, editor, identity, logs, packages

_COMPILER_LINE = re.compile(r"(?:\[AssetLog\] (.*?): )?\[Compiler\]\s*(.*)", re.DOTALL)
_MOST_MESSAGES = 20
_LONGEST_MESSAGE = 500


@dataclass(frozen=True)
class Component:
    template: unreal.Object
    handle: unreal.SubobjectDataHandle
    parent: str
    is_inherited: bool
    """Its template belongs to a parent Blueprint."""
    can_be_removed: bool

    @property
    def name_when_placed(self) -> str:
        return self.template.get_name().removesuffix("_GEN_VARIABLE")


def has_graph_api() -> bool:
    return editor.has_class("BlueprintGraphEditor")


def class_of(blueprint: unreal.Blueprint) -> unreal.Class:
    generated: unreal.Class | None = blueprint.generated_class()
    if generated is None:
        raise engine_error(f"{assets.path_of(blueprint)} has no class. It may be damaged, or its parent missing.")
    return generated


def defaults_of(blueprint: unreal.Blueprint) -> unreal.Object:
    found: unreal.Object = unreal.get_default_object(class_of(blueprint))
    return found


def parent_of(blueprint: unreal.Blueprint) -> str:
    """The path of its parent class."""
    listed = assets.registry().get_assets_by_package_name(unreal.Name(assets.path_of(blueprint))) or ()
    tag = next(filter(None, (data.get_tag_value(unreal.Name("ParentClass")) for data in listed)), "")
    return tag.rstrip("'").rpartition("'")[2]


def components_of(blueprint: unreal.Blueprint) -> dict[str, Component]:
    """By the name that the Components panel shows. It avoids get_object_for_blueprint, which makes overrides."""
    if not isinstance(defaults_of(blueprint), unreal.Actor):
        return {}
    library, found = unreal.SubobjectDataBlueprintFunctionLibrary, {}
    for handle in components.subsystem().k2_gather_subobject_data_for_blueprint(blueprint):
        data = library.get_data(handle)
        template = library.get_associated_object(data)
        if isinstance(template, unreal.ActorComponent):
            above = library.get_data(library.get_parent_handle(data))
            is_below = isinstance(library.get_associated_object(above), unreal.ActorComponent)
            is_inherited = template.get_outermost() != blueprint.get_outermost()
            found[_name_of(data)] = Component(
                template,
                handle,
                _name_of(above) if is_below else "",
                is_inherited,
                library.can_delete(data) and not is_inherited,
            )
    return found


def _name_of(data: unreal.SubobjectData) -> str:
    """A native component need not have a variable."""
    library = unreal.SubobjectDataBlueprintFunctionLibrary
    name = str(library.get_variable_name(data))
    return library.get_associated_object(data).get_name() if name == "None" else name


def graph_names(blueprint: unreal.Blueprint) -> list[str]:
    """Before 5.8 nothing lists them, so they are sought among the loaded objects."""
    names = (graph.get_name() for graph in unreal.ObjectIterator(unreal.EdGraph) if graph.get_outer() == blueprint)
    return sorted(name for name in names if unreal.BlueprintEditorLibrary.find_graph(blueprint, unreal.Name(name)))


def variable_names(blueprint: unreal.Blueprint, *, inherited: bool) -> list[str] | None:
    """None before 5.8."""
    if not has_graph_api():
        return None
    names = map(str, unreal.BlueprintEditorLibrary.list_member_variable_names(blueprint, inherited))
    return [name.rpartition(".")[2] for name in names if not name.startswith("/Script/")]


def widgets_of(blueprint: unreal.Blueprint) -> dict[str, unreal.Widget]:
    """Python cannot reach the tree's root, so they are sought among the loaded objects."""
    if not isinstance(blueprint, unreal.WidgetBlueprint):
        return {}
    tree = unreal.find_object(blueprint, "WidgetTree")
    names = sorted(widget.get_name() for widget in unreal.ObjectIterator(unreal.Widget) if widget.get_outer() == tree)
    found = (unreal.EditorUtilityLibrary.find_source_widget_by_name(blueprint, unreal.Name(name)) for name in names)
    return {widget.get_name(): widget for widget in found if widget is not None}


def placed(blueprint: unreal.Blueprint) -> list[unreal.Actor]:
    """The loaded actors of its class, or of a child's."""
    generated = blueprint.generated_class()
    everyone = identity.all_actors()
    return [actor for actor in everyone if unreal.MathLibrary.class_is_child_of(actor.get_class(), generated)]


def compile_blueprint(blueprint: unreal.Blueprint) -> dict[str, Any]:
    """Gives `compiled`, `errors` and `warnings`. Only the log has the messages, and before 5.8 the verdict too."""
    library: Any = unreal.BlueprintEditorLibrary
    mark, unsaved = logs.Mark(), packages.dirty_assets()
    verdict = library.compile_blueprint(blueprint)
    identity.expect_new_actors()
    for path in packages.dirty_assets() - unsaved:
        if asset := assets.load(path):
            editor.subsystem(unreal.EditorAssetSubsystem).set_dirty_flag(asset, False)
    messages: dict[str, dict[str, None]] = {"errors": {}, "warnings": {}}
    for entry in mark.entries("warning", category="LogBlueprint"):
        line = _COMPILER_LINE.match(entry.message)
        # The Blueprints that depend on it are compiled too, and their messages name their own files.
        if not (line and line[1]) or re.search(rf"[/\\]{re.escape(blueprint.get_name())}\.[^/\\]+$", line[1]):
            text = (line[2] if line else entry.message)[:_LONGEST_MESSAGE]
            messages["warnings" if entry.severity == "warning" else "errors"][text] = None
    listed = {severity: list(texts)[:_MOST_MESSAGES] for severity, texts in messages.items()}
    return {"compiled": not listed["errors"] if verdict is None else verdict, **listed}


def require_member_name(name: str) -> str:
    if not re.fullmatch(r"[^\W\d][\w ]{0,99}", name.strip()) or name.strip().lower() in ("none", "self"):
        raise Refusal(
            "validation",
            f"{name[:200]!r} cannot be a name in a Blueprint.",
            "Give up to 100 letters, digits, spaces and '_', starting with a letter.",
        )
    return name.strip()
