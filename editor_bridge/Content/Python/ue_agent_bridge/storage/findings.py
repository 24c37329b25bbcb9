"""Which of the self-test's probes failed in this project's editor."""

import json
from pathlib import Path

from . import durable

FORMAT = 1
_NAME = "selftest.json"


def write(folder: Path, engine: str, failed: list[str]) -> None:
    durable.write_json(folder / _NAME, {"format": FORMAT, "engine": engine, "failed": failed})


def read(folder: Path, engine: str) -> list[str]:
    """What held in another version of the engine says nothing about this one."""
    try:
        stored = json.loads((folder / _NAME).read_bytes())
        return list(stored["failed"]) if stored["engine"] == engine else []
    except (OSError, ValueError, KeyError, TypeError):
        return []
