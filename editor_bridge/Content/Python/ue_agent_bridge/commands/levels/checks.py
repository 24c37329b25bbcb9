"""Checking the open level: the editor's Map Check, and an audit of common mistakes."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import Annotated, Any

import unreal

from ... import log_text
from ...engine import actors, audit, editor, identity, logs, packages, partition
from ...engine.audit import Finding
from ...errors import Refusal
from ...guards.preconditions import NO_PLAY
from ..arguments import Cursor, Limit, in_words, page
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg

_MOST_ACTORS_SHOWN = 50


def _map_check() -> list[log_text.Entry]:
    """Python cannot read the Message Log, which also writes to the log file."""
    mark = logs.Mark()
    unreal.SystemLibrary.execute_console_command(editor.world(), "MAP CHECK DONTDISPLAYDIALOG")
    entries = mark.entries(category="MapCheck")
    if not entries:
        hint = "The person can run Build > Map Check."
        raise Refusal("unsupported", "It wrote nothing to the log, not even its summary.", hint)
    return [entry for entry in entries if entry.is_at_least("warning")]


def _with_offenders(entries: Sequence[log_text.Entry], everyone: Sequence[unreal.Actor]) -> Iterator[Finding]:
    """In any language, a message begins with its actor's label or name. A label may hold spaces."""
    named: dict[str, list[unreal.Actor]] = defaultdict(list)
    for actor in everyone:
        for name in {actor.get_actor_label(), actor.get_name()}:
            named[name].append(actor)
    for row in log_text.grouped(entries):
        words = row["message"].split(" ")
        starts = (" ".join(words[:count]) for count in range(min(len(words), 20), 0, -1))
        offenders = next((named[start] for start in starts if start in named), [])
        yield Finding("map_check", row["severity"], row["message"], offenders)


@command(Effect.READ, Example(), needs=[NO_PLAY])
def check_level(
    context: Context,
    max_texture_size: Annotated[int, Arg("Larger textures are reported.", minimum=1)] = 4096,
    limit: Limit = 100,
    cursor: Cursor | None = None,
) -> dict[str, Any]:
    """Audits the open map before a submit: runs Map Check, and finds empty meshes, default or missing materials,
    stacked duplicates and oversized textures, each with the offending actors. Changes nothing."""
    context.warnings += partition.coverage_notes()
    everyone, unsaved, entries = identity.all_actors(), packages.dirty(), None
    try:
        entries = _map_check()
    except Refusal as refusal:
        context.warnings.append(f"Map Check's findings are missing. {refusal.message} {refusal.hint}")
    if repaired := sorted(packages.dirty() - unsaved):
        context.warnings.append(f"The editor's Map Check itself changed {in_words(repaired)}, which is now unsaved.")
    findings = [
        *_with_offenders(entries or (), everyone),
        *audit.empty_meshes(everyone),
        *audit.default_materials(everyone),
        *audit.stacked_duplicates(everyone),
        *audit.oversized_textures(everyone, max_texture_size),
    ]
    findings.sort(key=lambda finding: finding.severity == "warning")

    def show(finding: Finding) -> dict[str, Any]:
        offenders = list({actor.get_path_name(): actor for actor in finding.actors}.values())
        return {
            "check": finding.check,
            "severity": finding.severity,
            "message": finding.message,
            "actors": list(map(actors.summary, offenders[:_MOST_ACTORS_SHOWN])),
            "actor_count": len(offenders),
        }

    return {
        "map_check_ran": entries is not None,
        "counts": dict(Counter(finding.check for finding in findings)),
        **page("findings", findings, show, limit, cursor),
    }
