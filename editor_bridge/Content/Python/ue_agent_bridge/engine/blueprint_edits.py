"""Making a Blueprint, and changing what it is made of. The engine's undo records too little of it to be used."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import unreal

from ..errors import Refusal, engine_error
from . import assets, blueprints, classes, graphs, plain, spelling, templates, variables
from .components import subsystem
from .operations import operation

# By the names that people use: the engine's name for the pin, and the type of the value. Any other pin name, `float`
# among them, silently gives an integer.
_BASIC_TYPES = {
    name: types
    for names, types in {
        "bool boolean": ("bool", "bool"),
        "byte": ("byte", "uint8"),
        "int integer int32": ("int", "int32"),
        "int64 integer64": ("int64", "int64"),
        "float double real": ("real", "double"),
        "name": ("name", "Name"),
        "string str": ("string", "str"),
        "text": ("text", "Text"),
    }.items()
    for name in names.split()
}
_STRUCTS = {spelling.fold(name): name for name in ("Vector", "Vector2D", "Rotator", "Transform", "LinearColor")}


def pin_type(name: str) -> tuple[unreal.EdGraphPinType, str]:
    """For `float`, `Vector`, `StaticMesh` or `Actor[]`. Also gives the type of its values."""
    library, name = unreal.BlueprintEditorLibrary, name.strip()
    if name.endswith("[]") and not name.endswith("[][]"):
        element, element_type = pin_type(name[:-2])
        return library.get_array_type(element), f"Array[{element_type}]"
    if basic := _BASIC_TYPES.get(spelling.fold(name)):
        return library.get_basic_type_by_name(unreal.Name(basic[0])), basic[1]
    if struct := _STRUCTS.get(spelling.fold(name)):
        return library.get_struct_type(getattr(unreal, struct).static_struct()), struct
    try:
        kind = classes.resolve(name, unreal.Object) if "[" not in name else None
    except Refusal as refusal:
        if refusal.code != "not_found":
            raise
        kind = None
    if kind is None:
        hint = "Give one of the allowed types or a class, with [] after it for an array."
        allowed = ["bool", "byte", "int", "int64", "float", "name", "string", "text", *_STRUCTS.values()]
        raise Refusal("validation", f"{name[:200]!r} is not a type that a variable can have.", hint, allowed=allowed)
    return library.get_object_reference_type(kind), type(unreal.get_default_object(kind)).__name__


@operation
def make_blueprint(path: str, parent: str) -> unreal.Object:
    """Unlike the factory, the library opens no dialog over a class that cannot be a parent."""
    if unreal.find_object(None, path) is not None:
        # It refuses while the empty package of a deleted asset lingers.
        unreal.collect_garbage()
    made = unreal.BlueprintEditorLibrary.create_blueprint_asset_with_parent(
        path, classes.resolve(parent, unreal.Object)
    )
    if made is None:
        hint = "Name a class that the editor offers as a parent, such as Actor, or try another path."
        raise Refusal("validation", f"The editor did not make a Blueprint of {parent} at {path}.", hint)
    return made


@operation
def restructure_blueprint(
    blueprint: unreal.Blueprint,
    parent: str,
    remove: Mapping[str, Sequence[str]],
    components: Sequence[Mapping[str, Any]],
    new_variables: Sequence[Mapping[str, Any]],
    functions: Sequence[Mapping[str, Any]],
    values: Mapping[str, Any],
) -> dict[str, Any]:
    library = unreal.BlueprintEditorLibrary
    _remove(blueprint, remove)
    if parent:
        library.reparent_blueprint(blueprint, classes.resolve(parent, unreal.Object))
    for component in components:
        _add_component(blueprint, component["name"], component["class"], component["parent"])
    for variable in new_variables:
        name = unreal.Name(variable["name"])
        library.add_member_variable(blueprint, name, pin_type(variable["type"])[0])
        library.set_blueprint_variable_instance_editable(blueprint, name, variable["instance_editable"])
    for function in functions:
        _add_function(blueprint, function)
    report = blueprints.compile_blueprint(blueprint)
    if parent and not unreal.MathLibrary.class_is_child_of(
        blueprints.class_of(blueprint), classes.resolve(parent, unreal.Object)
    ):
        raise engine_error(f"The editor did not make {parent} the parent.")
    defaults = blueprints.defaults_of(blueprint)
    _require_named(v["name"] for v in new_variables if not variables.exists(defaults, v["name"]))
    members = {*blueprints.components_of(blueprint), *blueprints.graph_names(blueprint)}
    members.update(blueprints.variable_names(blueprint, inherited=False) or ())
    added = {member["name"] for member in (*components, *new_variables, *functions)}
    if staying := members.intersection(name for names in remove.values() for name in names) - added:
        raise engine_error(f"The editor did not remove {', '.join(sorted(staying))}.")
    return set_first_values(blueprint, values) if values else report


def set_first_values(blueprint: unreal.Blueprint, values: Mapping[str, Any]) -> dict[str, Any]:
    """For what has just been added. Gives the compiler's report, and in `adjusted` what the engine stored otherwise."""
    wanted = templates.assignments(blueprint, values)
    templates.write(blueprint, wanted)
    report, held = blueprints.compile_blueprint(blueprint), templates.DEFAULT.read(blueprint)
    adjusted = {
        templates.display_name(key): plain.for_display(held.get(key))
        for key, value in wanted.items()
        if not plain.same(held.get(key), value)
    }
    return report | ({"adjusted": adjusted} if adjusted else {})


def _require_named(missing: Iterable[str]) -> None:
    """The engine numbers a name that is taken, and tells nobody."""
    for name in missing:
        message = f"The editor did not accept the name {name}, which a parent class or a child may have."
        raise Refusal("validation", message, "Choose another name.")


def _own_handle(blueprint: unreal.Blueprint) -> unreal.SubobjectDataHandle:
    return subsystem().k2_gather_subobject_data_for_blueprint(blueprint)[0]


def _remove(blueprint: unreal.Blueprint, remove: Mapping[str, Sequence[str]]) -> None:
    for name in remove["variables"]:
        graphs.editor_of(blueprint, blueprints.graph_names(blueprint)[0]).remove_member_variable(unreal.Name(name))
    for name in remove["functions"]:
        unreal.BlueprintEditorLibrary.remove_function_graph(blueprint, unreal.Name(name))
    for name in remove["components"]:
        if component := blueprints.components_of(blueprint).get(name):
            subsystem().delete_subobject(_own_handle(blueprint), component.handle, blueprint)


def _add_component(blueprint: unreal.Blueprint, name: str, class_path: str, parent: str) -> None:
    known = blueprints.components_of(blueprint)
    roots = (c for c in known.values() if not c.parent and isinstance(c.template, unreal.SceneComponent))
    above = known.get(parent) or next(roots, None)
    params = unreal.AddNewSubobjectParams(
        parent_handle=above.handle if above else _own_handle(blueprint),
        new_class=classes.resolve(class_path, unreal.ActorComponent),
        blueprint_context=blueprint,
    )
    handle, reason = subsystem().add_new_subobject(params)
    if str(reason):
        raise Refusal("validation", f"The editor cannot add a {class_path}: {reason}.", "Choose another class.")
    subsystem().rename_subobject(handle, unreal.Text(name))
    _require_named({name} - blueprints.components_of(blueprint).keys())


def _add_function(blueprint: unreal.Blueprint, function: Mapping[str, Any]) -> None:
    graph = unreal.BlueprintEditorLibrary.add_function_graph(blueprint, function["name"])
    _require_named({function["name"]} - {graph and graph.get_name()})
    for name, type_name in function["inputs"].items():
        editor = graphs.editor_of(blueprint, function["name"])
        editor.add_graph_input_parameter(unreal.Name(name), pin_type(type_name)[0])
    for name, type_name in function["outputs"].items():
        editor = graphs.editor_of(blueprint, function["name"])
        editor.add_graph_output_parameter(unreal.Name(name), pin_type(type_name)[0])


@operation
def make_widget_blueprint(path: str, parent: str) -> unreal.Object:
    factory = unreal.WidgetBlueprintFactory()
    factory.set_editor_property("parent_class", classes.resolve(parent, unreal.UserWidget))
    return assets.create(path, unreal.WidgetBlueprint, factory)


@operation
def add_source_widgets(
    blueprint: unreal.WidgetBlueprint, widgets: Sequence[Mapping[str, str]], values: Mapping[str, Any]
) -> dict[str, Any]:
    for widget in widgets:
        kind, name = classes.resolve(widget["class"], unreal.Widget), unreal.Name(widget["name"])
        unreal.EditorUtilityLibrary.add_source_widget(blueprint, kind, name, unreal.Name(widget["parent"] or "None"))
        # It returns the widget even if the parent has not taken it.
        if unreal.EditorUtilityLibrary.find_source_widget_by_name(blueprint, name) is None:
            raise engine_error(f"The editor did not put {name} into {widget['parent'] or 'the root'}.")
    return set_first_values(blueprint, values)
