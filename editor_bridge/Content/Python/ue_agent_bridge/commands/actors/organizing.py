"""The Outliner: labels, folders, tags, attachment and the selection."""

import re
from collections import Counter
from typing import Annotated, Any, Literal

import unreal

from ...changes import SetValue, planning
from ...engine import actors as level_actors
from ...engine import hierarchy, identity, partition, slots, spelling
from ...errors import Refusal, near_matches
from ...guards.preconditions import NO_PLAY
from ..arguments import ActorNames, Name, Where, chosen_actors, in_words
from ..context import Context
from ..declare import Effect, Example, Plan, command
from ..schema import Arg

Tags = Annotated[list[Annotated[str, Arg(minLength=1, maxLength=1023)]], Arg(minItems=1, maxItems=100)]

_MOST_GROUPS = 150
_PLACEHOLDER = re.compile(r"\{(\w*)\}")
_ON_THE_PARENT = {"location": {"x": 0.0, "y": 0.0, "z": 0.0}, "rotation": {"pitch": 0.0, "yaw": 0.0, "roll": 0.0}}


@command(Effect.READ, Example(), needs=[NO_PLAY])
def summarize_outliner(context: Context) -> dict[str, Any]:
    """Gives an overview of the level: its Outliner folders, tags and classes, each with a count of actors."""
    context.warnings += partition.coverage_notes()
    everyone = identity.all_actors()
    groups = {
        "folders": Counter(filter(None, map(level_actors.folder_of, everyone))),
        "tags": Counter(tag for actor in everyone for tag in {*map(str, actor.tags)}),
        "classes": Counter(actor.get_class().get_name() for actor in everyone),
    }
    for name, counts in groups.items():
        if len(counts) > _MOST_GROUPS:
            context.warnings.append(f"Only the {_MOST_GROUPS} most used of {len(counts)} {name} are shown.")
    shown = {name: dict(sorted(counts.most_common(_MOST_GROUPS))) for name, counts in groups.items()}
    return {"actors": len(everyone), **shown}


@command(
    Effect.EDIT,
    Example({"actors": ["Crate", "Lamp"], "label": "Set_{label}_{n}", "folder": "Props", "add_tags": ["Loot"]}),
    needs=[NO_PLAY],
    destructive=True,
    in_batch=True,
)
def organize_actors(
    context: Context,
    actors: ActorNames | None = None,
    where: Where | None = None,
    label: Annotated[Name | None, Arg("A pattern, with {label}, {class} and the number {n}.")] = None,
    find: Annotated[Name | None, Arg("Text to replace in each label.")] = None,
    replace: Annotated[str | None, Arg("What replaces `find`. Omit to remove it.")] = None,
    folder: Annotated[str | None, Arg("Outliner folder; / is the top.")] = None,
    keep_subfolders: Annotated[bool, Arg("Keep the folders below `where.folder`, to rename or move it.")] = False,
    add_tags: Tags | None = None,
    remove_tags: Tags | None = None,
) -> Plan:
    """Renames, tags or files actors in bulk: labels by a pattern or by find and replace, an Outliner folder, and
    tags to add or remove. Their other tags stay."""
    if replace is not None and find is None:
        raise Refusal("invalid_arguments", "`replace` is given without `find`.", "Give the text to replace.")
    if not (label or find or add_tags or remove_tags) and folder is None:
        raise Refusal("invalid_arguments", "There is nothing to change.", "Give a `label`, a `folder` or tags.")
    old_folder = spelling.outliner_folder((where or {}).get("folder", ""))
    if keep_subfolders and not (old_folder and folder is not None):
        raise Refusal("invalid_arguments", "`keep_subfolders` needs `folder` and `where.folder`.", "Give both.")
    chosen, changes = chosen_actors(context, actors, where), []
    for number, actor in enumerate(chosen, 1):
        values: dict[str, Any] = {}
        if label or find:
            own = actor.get_actor_label()
            words = {"label": own.replace(find, replace or "") if find else own, "class": actor.get_class().get_name()}
            values["label"] = _filled(label or "{label}", words | {"n": str(number).zfill(len(str(len(chosen))))})
        if folder is not None:
            values["folder"] = folder + (level_actors.folder_of(actor)[len(old_folder) :] if keep_subfolders else "")
        if add_tags or remove_tags:
            values["tags"] = _retagged([str(tag) for tag in actor.tags], add_tags or [], remove_tags or [])
        changes += planning.set_values(actor, values)
    labels = Counter(change.after for change in changes if change.slot == slots.LABEL)
    if shared := [name for name, count in labels.items() if count > 1]:
        context.warnings.append(f"Several actors get the label {in_words(shared, 3)}. {{n}} in `label` numbers them.")
    return Plan(changes, lambda _: {"matched": len(chosen)})


def _filled(pattern: str, words: dict[str, str]) -> str:
    if unknown := set(_PLACEHOLDER.findall(pattern)) - words.keys():
        allowed = [f"{{{word}}}" for word in words]
        raise Refusal("validation", f"`label` has no placeholder {{{min(unknown)}}}.", "Use these.", allowed=allowed)
    return _PLACEHOLDER.sub(lambda match: words[match[1]], pattern)


def _retagged(own: list[str], added: list[str], removed: list[str]) -> list[str]:
    """The engine's names ignore case."""
    going = {tag.strip().casefold() for tag in removed}
    tags = [tag for tag in own if tag.casefold() not in going]
    for tag in filter(None, map(str.strip, added)):
        if tag.casefold() not in map(str.casefold, tags):
            tags.append(tag)
    return tags


@command(Effect.EDIT, Example({"actors": ["Lamp"], "parent": "Crate"}), needs=[NO_PLAY], in_batch=True)
def attach_actors(
    context: Context,
    parent: Annotated[Name, Arg("An id or label.")],
    actors: ActorNames | None = None,
    where: Where | None = None,
    socket: Annotated[Name | None, Arg("A socket or bone of the parent's root mesh.")] = None,
    snap: Annotated[bool, Arg("Move onto the parent or socket. Otherwise they stay where they are.")] = False,
) -> Plan:
    """Attaches actors to a parent, so that they move with it as its children in a hierarchy or group."""
    holder = level_actors.resolve(parent)
    chosen = [actor for actor in chosen_actors(context, actors, where) if actors or actor != holder]
    attachment = {"parent": identity.remember(holder), "socket": _socket(holder, socket) if socket else "None"}
    changes: list[SetValue] = []
    for actor in chosen:
        _require_attachable(actor, holder)
        if snap or slots.read(actor, slots.ATTACHMENT) != attachment:
            relative = hierarchy.relative_transform(actor, holder, attachment["socket"])
            changes += planning.attach(actor, attachment, relative | _ON_THE_PARENT if snap else relative)
    return Plan(changes, lambda _: {"matched": len(chosen)})


def _socket(parent: unreal.Actor, name: str) -> str:
    known = {str(own).casefold(): str(own) for own in hierarchy.root_of(parent).get_all_socket_names()}
    if name.strip().casefold() not in known:
        message = f"{parent.get_actor_label()} has no socket {name[:200]!r}."
        raise Refusal("not_found", message, "Name one, or leave it out.", allowed=near_matches(name, known.values()))
    return known[name.strip().casefold()]


def _require_attachable(actor: unreal.Actor, parent: unreal.Actor) -> None:
    names, static = f"{actor.get_actor_label()} cannot be attached to {parent.get_actor_label()}", "STATIC"
    if actor == parent or actor in hierarchy.ancestors(parent):
        raise Refusal("validation", f"{names}: it would be its own ancestor.", "Leave it out, or detach the parent.")
    if level_actors.sublevel_of(actor) != level_actors.sublevel_of(parent):
        raise Refusal("validation", f"{names}, which is in another sublevel.", "Choose a parent in the same one.")
    own, theirs = (slots.read(one, f"{hierarchy.root_of(one).get_name()}:mobility") for one in (actor, parent))
    if own == static != theirs:
        raise Refusal(
            "validation",
            f"{names}: it is static, and the parent is not.",
            "Set root_component.mobility to MOVABLE on the child, or to STATIC on the parent, with set_properties.",
        )


@command(
    Effect.EDIT,
    Example({"actors": ["Lamp"]}, setup=[("attach_actors", {"actors": ["Lamp"], "parent": "Crate"})]),
    needs=[NO_PLAY],
    in_batch=True,
)
def detach_actors(context: Context, actors: ActorNames | None = None, where: Where | None = None) -> Plan:
    """Detaches or unparents actors. They stay where they are."""
    chosen = chosen_actors(context, actors, where)
    attached = (actor for actor in chosen if actor.get_attach_parent_actor() is not None)
    changes = [change for actor in attached for change in planning.attach(actor, None, slots.world_transform(actor))]
    return Plan(changes, lambda _: {"matched": len(chosen)})


@command(Effect.CONTROL, Example({"actors": ["Crate", "Lamp"]}), needs=[NO_PLAY])
def select_actors(
    context: Context,
    actors: ActorNames | None = None,
    where: Where | None = None,
    mode: Annotated[
        Literal["replace", "add", "remove", "clear"], Arg("`clear` deselects all, and takes no actors.")
    ] = "replace",
) -> dict[str, Any]:
    """Selects or deselects actors in the editor, to highlight them for the person. list_actors with
    `where: {selected: true}` reads the selection."""
    if mode == "clear" and (actors or where):
        raise Refusal("invalid_arguments", "`clear` takes no actors.", "Use `remove` to deselect only some.")
    chosen = dict.fromkeys([] if mode == "clear" else chosen_actors(context, actors, where))
    before = level_actors.selection()
    others = [actor for actor in before if actor not in chosen]
    wanted = {"replace": [*chosen], "add": [*others, *chosen], "remove": others, "clear": []}[mode]
    if not context.dry_run:
        level_actors.select(wanted)
    selected = set(wanted if context.dry_run else level_actors.selection())
    if refused := [actor.get_actor_label() for actor in wanted if actor not in selected]:
        context.warnings.append(f"The editor did not select {in_words(refused)}: hidden, or in a locked level.")
    return {"selected": len(selected), "selected_before": len(before)}
