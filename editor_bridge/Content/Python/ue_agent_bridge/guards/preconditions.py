"""What must be true before a command runs. `safety_check` and the real run evaluate the same objects."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

from ..errors import Refusal


@dataclass(frozen=True)
class Facts:
    """The editor as the game thread last saw it. Plain data, so any thread may read it."""

    seen_at: float
    playing: bool
    level: str
    partitioned: bool
    scanning_assets: bool
    unsaved: frozenset[str]
    unsaved_levels: tuple[str, ...]
    failed_probes: frozenset[str] = frozenset()
    headless: bool = False
    engine: tuple[int, ...] = ()
    plugins: frozenset[str] = frozenset()


@dataclass(frozen=True)
class Precondition:
    name: str
    check: str
    remedy: str
    priority: str
    source: str
    code: str
    fault: Callable[[Facts], str | None]
    """What is wrong, or None."""
    passes_by_waiting: bool = False


def require(preconditions: Iterable[Precondition], facts: Facts) -> None:
    for precondition in preconditions:
        if fault := precondition.fault(facts):
            raise Refusal(precondition.code, fault, precondition.remedy, retryable=precondition.passes_by_waiting)


NO_PLAY = Precondition(
    name="no_play",
    check="Play is not running.",
    remedy="Call stop_play if you started it; otherwise wait for the person to stop it.",
    priority="critical",
    source="EditorActorSubsystem.cpp and EditorAssetSubsystem.cpp refuse during Play; PlayLevel.cpp bars undo.",
    code="playing",
    fault=lambda facts: "Play is running, and this must wait until it ends." if facts.playing else None,
    passes_by_waiting=True,
)

ASSETS_SCANNED = Precondition(
    name="assets_scanned",
    check="The editor has finished scanning the project's assets.",
    remedy="Wait for the scan to end, then try again.",
    priority="high",
    source="AssetRegistry.is_loading_assets: until then, names and referencers are incomplete.",
    code="editor_busy",
    fault=lambda facts: "The editor is still scanning the project's assets." if facts.scanning_assets else None,
    passes_by_waiting=True,
)

LEVEL_SAVED = Precondition(
    name="level_saved",
    check="The open level has no unsaved changes.",
    remedy="Call save_level first, which also saves any edits of the person's there, or ask them to save or discard.",
    priority="critical",
    source="FileHelpers.cpp: a level load from a script drops unsaved work without asking.",
    code="unsaved_changes",
    fault=lambda facts: (
        f"Opening a level would drop the unsaved changes in {', '.join(facts.unsaved_levels)}."
        if facts.unsaved_levels
        else None
    ),
)

LEVEL_NAMED = Precondition(
    name="level_named",
    check="The open level has a file.",
    remedy="Ask the person to give it one with File > Save Current Level As.",
    priority="high",
    source="FileHelpers.cpp: an unattended save skips an untitled level.",
    code="validation",
    fault=lambda facts: "The open level is untitled." if facts.level.startswith("/Temp/") else None,
)

NOTHING_UNSAVED = Precondition(
    name="nothing_unsaved",
    check="No level or asset has unsaved changes.",
    remedy="Save or discard them first.",
    priority="critical",
    source="FileHelpers.cpp: a level load from a script drops unsaved work without asking.",
    code="unsaved_changes",
    fault=lambda facts: f"There is unsaved work in {', '.join(sorted(facts.unsaved)[:10])}." if facts.unsaved else None,
)

LIVE_EDITOR = Precondition(
    name="live_editor",
    check="The editor has a viewport that it draws.",
    remedy="Save, call close_editor, and then launch_editor without headless.",
    priority="high",
    source="SlateApplication.cpp: with -nullrhi there is no window, and nothing is drawn.",
    code="requires_live_editor",
    fault=lambda facts: "This needs a viewport, and the editor is headless." if facts.headless else None,
)


def engine_at_least(version: str) -> Precondition:
    needed = tuple(map(int, version.split(".")))
    return Precondition(
        name=f"engine_{version}",
        check=f"The engine is {version} or later.",
        remedy="Ask the person to do it in the editor.",
        priority="critical",
        source=f"Python has no API for this before {version}.",
        code="unsupported",
        fault=lambda facts: f"This needs Unreal {version} or later." if facts.engine < needed else None,
    )


def plugin(name: str) -> Precondition:
    return Precondition(
        name=f"plugin_{name}",
        check=f"The {name} plugin is on.",
        remedy="Ask the person to enable it under Edit > Plugins, and to restart the editor.",
        priority="critical",
        source="Python has a plugin's classes only while it is on.",
        code="unsupported",
        fault=lambda facts: f"This needs the {name} plugin, which is off." if name not in facts.plugins else None,
    )


def _unless_disproved(probe: str, ability: str) -> Precondition:
    return Precondition(
        name=probe,
        check=f"The self-test has not found that this editor cannot {ability}.",
        remedy="Report it with the self-test's report. A later self-test that passes switches it back on.",
        priority="critical",
        source=f"The self-test's probe {probe}.",
        code="unsupported",
        fault=lambda facts: (
            f"This is switched off: the self-test found that this editor cannot {ability}."
            if probe in facts.failed_probes
            else None
        ),
    )


NATIVE_UNDO = _unless_disproved("native_undo", "undo a failed edit")
ACTOR_PASTE = _unless_disproved("actor_paste", "bring a deleted actor back from a copy")
COMPONENT_RETURN = _unless_disproved("component_return", "bring a removed component back")
LINE_TRACES = _unless_disproved("line_traces", "trace a line against the level")
PACKAGE_SNAPSHOT = _unless_disproved("package_snapshot", "keep a copy of unsaved work")
UNSAVED_REFERENCES = _unless_disproved("unsaved_references", "find every unsaved reference to an asset")
