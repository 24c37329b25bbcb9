"""A timed play test."""

import time
from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any

import unreal

from ... import log_text
from ...engine import actors as level_actors
from ...engine import addressing, editor, game, logs
from ...errors import Refusal
from ...guards.preconditions import LIVE_EDITOR, NO_PLAY
from ..arguments import ActorNames, Where, chosen_actors
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg
from .frames import frame_statistics
from .switching import switch

MOST_ACTORS = 20
MOST_SAMPLES = 100
# A paused or slowed game would otherwise hold the queue for ever.
OVERTIME_SECONDS = 15.0


@dataclass
class _Track:
    """Each sample holds only what differs from the one before."""

    samples: list[dict[str, Any]] = field(default_factory=list)
    last: dict[str, Any] = field(default_factory=dict)

    def add(self, at: float, reading: dict[str, Any] | None) -> None:
        now = {"present": reading is not None, **(reading or {})}
        if news := {name: value for name, value in now.items() if name not in self.last or self.last[name] != value}:
            self.samples.append({"seconds": round(at, 2), **news})
        self.last = now


@dataclass
class _Recording:
    watched: list[tuple[dict[str, Any], game.Counterpart, _Track]]
    properties: Sequence[str]
    player: _Track = field(default_factory=_Track)
    moments: list[float] = field(default_factory=list)
    played: float = 0.0

    def sample(self) -> None:
        self.player.add(self.played, game.player())
        for _, counterpart, track in self.watched:
            actor = counterpart.find()
            track.add(self.played, game.reading(actor, self.properties) if actor else None)


@command(Effect.CONTROL, Example({"seconds": 0.1, "actors": ["Crate"]}), needs=[LIVE_EDITOR, NO_PLAY])
def run_play_test(
    context: Context,
    seconds: Annotated[float, Arg("Of game time.", minimum=0.01, maximum=120)] = 5,
    simulate: Annotated[bool, Arg("Run physics and Blueprints with no player.")] = False,
    actors: ActorNames | None = None,
    where: Where | None = None,
    properties: Annotated[list[str], Arg("To sample beside location and rotation.", maxItems=10)] | None = None,
    samples: Annotated[int, Arg(minimum=2, maximum=50)] = 5,
) -> Generator[None, None, dict[str, Any]]:
    """Plays or simulates the level for some seconds, stops, and reports: new errors and warnings in the log, the frame
    rate, and how the player and the chosen actors moved or changed. A playtest changes nothing in the level."""
    recording = _planned(context, actors, where, properties or (), samples)
    if context.dry_run:
        return {"actors": [summary for summary, _, _ in recording.watched]}
    mark = logs.Mark()
    try:
        yield from switch(True, simulate=simulate)
        ended_by = yield from _play(context, recording, seconds, samples)
        yield from switch(False)
    except Exception as error:
        editor.request_play(False)
        if isinstance(error, Refusal):
            error.details["errors"] = log_text.brief(mark.entries("error"))
        raise
    problems = mark.entries("warning")
    errors = [entry for entry in problems if entry.is_at_least("error")]
    return {
        "seconds": round(recording.played, 2),
        "ended_by": ended_by,
        "error_count": len(errors),
        "errors": log_text.brief(errors),
        "warning_count": len(problems) - len(errors),
        "warnings": log_text.brief(entry for entry in problems if entry.severity == "warning"),
        "frame_stats": frame_statistics(recording.moments),
        "player": None if simulate else recording.player.samples,
        "actors": [{**summary, "samples": track.samples} for summary, _, track in recording.watched],
    }


def _planned(
    context: Context, names: list[str] | None, where: Where | None, properties: Sequence[str], samples: int
) -> _Recording:
    chosen = chosen_actors(context, names, where) if names is not None or where or properties else []
    if len(chosen) > MOST_ACTORS or len(chosen) * samples > MOST_SAMPLES:
        raise Refusal(
            "limit_exceeded",
            f"{len(chosen)} actors with {samples} samples each would not fit a reply.",
            f"Choose up to {MOST_ACTORS} actors, and up to {MOST_SAMPLES} samples in all.",
        )
    for name in properties:
        _require_on_one(chosen, name)
    return _Recording([(level_actors.summary(a), game.Counterpart(a), _Track()) for a in chosen], properties)


def _require_on_one(chosen: Sequence[unreal.Actor], name: str) -> None:
    if not any(name in game.reading(actor, [name]) for actor in chosen):
        addressing.read(chosen[0], name)  # which says why


def _play(context: Context, recording: _Recording, seconds: float, samples: int) -> Generator[None, None, str]:
    """Gives what ended it."""
    give_up, taken = time.monotonic() + 2 * seconds + OVERTIME_SECONDS, 0
    previous = game.seconds() or 0.0
    while editor.is_playing():
        now = game.seconds() or 0.0  # Play can begin some frames before it has a world
        recording.moments.append(time.perf_counter())
        # The clock starts again when the game opens another level.
        recording.played += max(0.0, now - previous)
        previous = now
        context.progress.update(done=round(recording.played, 1), total=seconds)
        if recording.played >= seconds * taken / (samples - 1):
            recording.sample()
            taken += 1
        if recording.played >= seconds:
            return "time"
        if not context.caller.person and context.runtime.controls.read().obstacle(context.agent, edits=True):
            return "pause"
        if time.monotonic() > give_up:
            return "slow_game"
        yield
    return "play_stopped"
