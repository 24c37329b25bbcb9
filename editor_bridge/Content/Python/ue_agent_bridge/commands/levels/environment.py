"""The actors that set a level's mood: sun, sky, fog, clouds and post process."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, NamedTuple

import unreal

from ...changes import SetValue, planning
from ...engine import actors, addressing, editor, partition, reflection, slots
from ...errors import MAX_ALLOWED, Refusal
from ...guards.preconditions import NO_PLAY
from .. import cautions
from ..arguments import Rotation, Values
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg


class _Role(NamedTuple):
    actor_class: str
    holder: str
    """The component or struct that has its settings."""
    shown: Sequence[str] = ()


_ROLES = {
    "sun": _Role("DirectionalLight", "light_component", ("intensity", "light_color", "use_temperature", "temperature")),
    "sky_light": _Role("SkyLight", "light_component", ("intensity", "light_color", "real_time_capture")),
    "sky_atmosphere": _Role("SkyAtmosphere", "sky_atmosphere_component", ("rayleigh_scattering_scale",)),
    "fog": _Role("ExponentialHeightFog", "component", ("fog_density", "fog_height_falloff", "enable_volumetric_fog")),
    "clouds": _Role("VolumetricCloud", "volumetric_cloud_component"),
    "post_process": _Role("PostProcessVolume", "settings"),
}
_FLAG = "override_"


def _candidates(role: str) -> list[unreal.Actor]:
    return actors.matching({"class": _ROLES[role].actor_class})


def _overridden(volume: unreal.Actor) -> list[str]:
    settings: Any = volume.get_editor_property("settings")
    fields = reflection.fields_of("PostProcessSettings")
    return [name for name in fields if _FLAG + name in fields and settings.get_editor_property(_FLAG + name)]


def _shown(context: Context, role: str, actor: unreal.Actor) -> dict[str, Any]:
    summary, values = actors.summary(actor), {}
    names = [*_overridden(actor), "unbound", "priority"] if role == "post_process" else _ROLES[role].shown
    for name in names:
        values[name], held = addressing.read(actor, _path(role, actor, name))
        context.seen |= {(summary["id"], slot): value for slot, value in held.items()}
    rotation = {"rotation": slots.world_transform(actor)["rotation"]} if role == "sun" else {}
    return {**summary, **rotation, "values": values}


@command(Effect.READ, Example(), needs=[NO_PLAY])
def get_environment(context: Context) -> dict[str, Any]:
    """Finds the level's sun, sky light, sky atmosphere, height fog, clouds and post process volumes, with their main
    lighting settings. get_properties gives the rest."""
    context.warnings += partition.coverage_notes()
    return {role: [_shown(context, role, actor) for actor in _candidates(role)[:MAX_ALLOWED]] for role in _ROLES}


def _the(role: str) -> unreal.Actor:
    found = _candidates(role)
    if role == "post_process":
        found = [volume for volume in found if volume.get_editor_property("unbound")] or found
    if not found:
        hint = f"Place one with spawn_actor, whose source is {_ROLES[role].actor_class}. A batch can do both at once."
        message = f"{editor.open_level_path()} has no {_ROLES[role].actor_class}."
        raise Refusal("not_found", message, " ".join([hint, *partition.coverage_notes()]))
    if len(found) > 1:
        raise Refusal(
            "ambiguous",
            f"The level has {len(found)} actors of the class {_ROLES[role].actor_class}.",
            f"Change the one you mean with set_properties: its settings are under {_ROLES[role].holder}.",
            allowed=["{id} ({label})".format(**actors.summary(actor)) for actor in found[:MAX_ALLOWED]],
        )
    return found[0]


def _path(role: str, actor: unreal.Actor, name: str) -> str:
    """A bare name is of the settings, unless only the actor has it."""
    holder, first = _ROLES[role].holder, name.partition(".")[0].partition("[")[0]
    in_settings = reflection.find_property(type(actor.get_editor_property(holder)), first)
    return name if not in_settings and reflection.find_property(type(actor), first) else f"{holder}.{name}"


def _changes(role: str, actor: unreal.Actor, values: Mapping[str, Any]) -> list[SetValue]:
    wanted = {_path(role, actor, name): value for name, value in values.items()}
    if role == "post_process":
        fields = (reflection.find_property(unreal.PostProcessSettings, name.partition(".")[0]) for name in values)
        named = [field.name for field in fields if field]
        flags = reflection.fields_of("PostProcessSettings").keys() - named
        wanted |= {f"settings.{_FLAG}{name}": True for name in named if _FLAG + name in flags}
    return planning.set_values(actor, wanted)


@command(
    Effect.EDIT,
    Example(
        {"fog": {"fog_density": 0.05, "fog_inscattering_luminance": "#FF9A5C"}},
        setup=[("spawn_actor", {"source": "ExponentialHeightFog"})],
    ),
    needs=[NO_PLAY],
    destructive=True,
    in_batch=True,
)
def set_environment(
    context: Context,
    sun: Annotated[Values | None, Arg('Such as {"intensity": 2, "light_color": "#FF9A5C"}.')] = None,
    sun_rotation: Annotated[Rotation | None, Arg("A pitch of -90 is noon, and -5 is sunset.")] = None,
    sky_light: Values | None = None,
    sky_atmosphere: Values | None = None,
    fog: Values | None = None,
    clouds: Values | None = None,
    post_process: Annotated[Values | None, Arg('Such as {"bloom_intensity": 2, "unbound": true}.')] = None,
) -> Plan:
    """Sets the level's lighting mood or time of day (sunset, dusk, night, overcast): properties of its sun, sky, fog,
    clouds and post process (exposure, bloom, colour grading). Each post process setting gets its override flag
    switched on."""
    given = dict(zip(_ROLES, (sun, sky_light, sky_atmosphere, fog, clouds, post_process), strict=True))
    if not sun_rotation and not any(given.values()):
        raise Refusal("invalid_arguments", "There is nothing to set.", f"Give any of {', '.join(_ROLES)}.")
    axes: Any = sun_rotation
    changes = planning.set_transforms([_the("sun")], {"rotation": axes}) if axes else []
    for role, values in given.items():
        if not values:
            continue
        actor = _the(role)
        own = _changes(role, actor, values)
        context.warnings += cautions.about(actor, own)
        planned = {change.slot: change.after for change in own}
        if role == "post_process" and not planned.get(":unbound", actor.get_editor_property("unbound")):
            context.warnings.append(f"{actor.get_actor_label()} acts only inside its box, until `unbound` is true.")
        changes += own
    return Plan(changes)
