"""Starting and stopping Play."""

from collections.abc import Generator
from typing import Any

from ...engine import editor
from ...errors import Refusal
from ...guards.preconditions import LIVE_EDITOR
from ..context import Context
from ..declare import Effect, Example, command

# Counted in frames, since a dialog or a long start may hold any one of them.
_PATIENCE_FRAMES = 120


def switch(playing: bool, *, simulate: bool = False, dry_run: bool = False) -> Generator[None, None, dict[str, Any]]:
    was_playing = editor.is_playing()
    if was_playing != playing and not dry_run:
        editor.request_play(playing, simulate)
        for _ in range(_PATIENCE_FRAMES):
            yield
            if editor.insist(editor.is_playing) == playing:
                break
        else:
            raise Refusal(
                "engine_error",
                f"Play did not {'begin' if playing else 'end'}.",
                "A Blueprint with compile errors can stop it, as can the person. The Output Log gives the reason.",
            )
    return {"playing": playing, "was_playing": was_playing}


@command(Effect.CONTROL, Example(), needs=[LIVE_EDITOR], listed=True)
def start_play(context: Context) -> Generator[None, None, dict[str, Any]]:
    """Starts Play in the editor. Edits are refused until it stops. If a Blueprint has compile errors, the editor first
    asks the person in a dialog."""
    return (yield from switch(True, dry_run=context.dry_run))


@command(Effect.CONTROL, Example(setup=[("start_play", {})]), listed=True)
def stop_play(context: Context) -> Generator[None, None, dict[str, Any]]:
    """Stops Play in the editor."""
    return (yield from switch(False, dry_run=context.dry_run))
