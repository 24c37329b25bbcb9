"""A simulated Unreal Editor that hosts the real bridge. See docs/mock-editor.md."""

from collections.abc import Mapping
from pathlib import Path


def main(
    project: Path, engine: str = "5.6", fps: float = 60, actors: int = 0, switches: Mapping[str, bool] = {}
) -> int:
    """Run the mock editor with its console on standard input and output. Returns the exit code."""
    from .process import run  # the simulated engine is loaded only by those who run it

    return run(project, engine, fps, actors, switches)
