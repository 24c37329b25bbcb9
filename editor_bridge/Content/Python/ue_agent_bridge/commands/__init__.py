"""The catalog. Importing a domain's module declares its commands."""

from . import (
    actors,
    assets,
    batch,
    checkpoints,
    levels,
    materials,
    pending,
    play,
    properties,
    safety,
    sessions,
    state,
    trash,
    undo,
)
from .declare import CATALOG, Command, Effect, catalog_document, find_command

__all__ = [
    "CATALOG",
    "Command",
    "Effect",
    "actors",
    "assets",
    "batch",
    "catalog_document",
    "checkpoints",
    "find_command",
    "levels",
    "materials",
    "pending",
    "play",
    "properties",
    "safety",
    "sessions",
    "state",
    "trash",
    "undo",
]
