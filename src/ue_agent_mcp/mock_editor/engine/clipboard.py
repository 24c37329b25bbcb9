"""Actors as text in the style of T3D, for copy, paste and duplicate."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from . import scene
from .objects import TYPES, UObject, UType, construct
from .text import export_field, import_text

if TYPE_CHECKING:
    from .core import Engine

_ACTOR = r"Begin Actor Class=(\S+) Name=(\S+) ExportPath=\"[^']*'(.*)'\""
_COMPONENT = r'Begin Object Class=/Script/\w+\.(\w+) Name="(.*)"'


def copy(actors: Iterable[UObject]) -> str:
    lines = ["Begin ElementGroup Type=Actor", "Begin Map", "   Begin Level"]
    for actor in actors:
        kind = actor.type.path
        lines.append(f"      Begin Actor Class={kind} Name={actor.name} ExportPath=\"{kind}'{actor.path}'\"")
        for component in (inner for inner in actor.inners.values() if not (inner.transient or inner.garbage)):
            begin = f'         Begin Object Class={component.type.path} Name="{component.name}"'
            lines += [begin, *_values(component, 12), "         End Object"]
        lines += [*_values(actor, 9), "      End Actor"]
    return "\n".join([*lines, "   End Level", "End Map", "End ElementGroup", ""])


def _values(source: UObject, indent: int) -> Iterator[str]:
    for name, field in source.type.fields.items():
        if name in source.values and field.saved and name != "actor_guid":
            yield " " * indent + export_field(field, source[name])


def paste(engine: Engine, text: str, keep_outside_parent: bool) -> list[UObject]:
    """References among the pasted actors lead to the copies. Nothing that referred to an original is repaired."""
    if not text.lstrip().startswith("Begin ElementGroup"):
        return []
    copies: dict[str, UObject] = {}
    assignments: list[tuple[UObject, str]] = []
    actor = target = None
    for line in map(str.strip, text.split("\n")):
        if (begun := re.fullmatch(_ACTOR, line)) and isinstance(kind := engine.packages.load_object(begun[1]), UType):
            actor = target = copies[begun[3]] = engine.actors.create(kind, begun[2])
        elif actor and (begun := re.fullmatch(_COMPONENT, line)):
            if (target := actor.inners.get(begun[2].lower())) is None:
                target = construct(TYPES[begun[1]], begun[2], actor)
                engine.undo.record_birth(target)
        elif line == "End Object":
            target = actor
        elif line == "End Actor":
            actor = target = None
        elif target is not None:
            assignments.append((target, line))

    def resolve(path: str) -> UObject | None:
        owner, _, component = path.rpartition(".")
        if owner in copies:
            return copies[owner].inners.get(component.lower())
        return copies.get(path) or engine.packages.load_reference(path)

    for target, line in assignments:
        name, _, value = line.partition("=")
        if field := target.type.find_field(name):
            try:
                target[field.name] = import_text(field.kind, value, field.default, resolve)
            except ValueError as error:
                engine.log.warning("LogProperty", f"Could not import {line}: {error}")
    pasted = list(copies.values())
    for actor in pasted:
        engine.actors.set_label(actor, actor["label"])
        root = actor["root_component"]
        parent = root and scene.parent_of(root)
        if parent and parent.outer not in pasted and not keep_outside_parent:
            scene.reparent(root, None, "None", scene.KEEP_WORLD)
    return pasted
