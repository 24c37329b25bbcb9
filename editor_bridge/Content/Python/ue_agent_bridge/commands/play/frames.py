"""How long frames take."""

import statistics
import time
from collections.abc import Generator, Sequence
from itertools import pairwise
from typing import Annotated, Any

from ...engine import editor
from ..context import Context
from ..declare import Effect, Example, command
from ..schema import Arg

HITCH_MS = 60.0


def frame_statistics(moments: Sequence[float]) -> dict[str, Any] | None:
    """From the time at which each frame passed, in seconds."""
    lengths = sorted(1000 * (later - earlier) for earlier, later in pairwise(moments))
    if not sum(lengths):
        return None
    return {
        "frames": len(lengths),
        "fps": round(1000 / statistics.fmean(lengths), 1),
        "median_ms": round(statistics.median(lengths), 2),
        "p95_ms": round(lengths[int(0.95 * len(lengths))], 2),
        "worst_ms": round(lengths[-1], 2),
        "hitches": sum(length > HITCH_MS for length in lengths),
    }


@command(Effect.READ, Example({"seconds": 0.05}))
def get_frame_stats(
    context: Context, seconds: Annotated[float, Arg("How long to measure.", minimum=0.01, maximum=20)] = 2
) -> Generator[None, None, dict[str, Any]]:
    """Measures how fast or slow the editor runs, or the game during Play: the frame rate (FPS), frame times and
    hitches. For performance checks."""
    yield  # the first frame may still be one of an editor that idled in the background
    moments = [time.perf_counter()]
    while moments[-1] - moments[0] < seconds:
        yield
        moments.append(time.perf_counter())
    return {**(frame_statistics(moments) or {}), "playing": editor.is_playing()}
