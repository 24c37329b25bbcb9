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
