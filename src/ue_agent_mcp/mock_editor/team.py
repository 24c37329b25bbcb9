"""What happens to source control outside the editor: it is set up, its server goes down, teammates use files."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from .engine.core import Engine

FIELDS = {"enabled": bool, "available": bool, "held": dict, "outdated": list}
_KIND_NAMES = {bool: "true or false", dict: "an object of packages and who holds each", list: "a list of packages"}


def arrange(engine: Engine, wanted: Mapping[str, Any]) -> dict[str, Any]:
    """Sets each of FIELDS that is given, and tells how things then stand. Bad input changes nothing."""
    provider = engine.source_control
    for name, value in wanted.items():
        if name not in FIELDS or not isinstance(value, FIELDS[name]):
            raise ValueError(f"{name} must be {_KIND_NAMES[FIELDS[name]]}." if name in FIELDS else f"No field {name}.")
    first_time = wanted.get("enabled") and not provider.files
    in_depot = {file for _, file in engine.disk.walk("/Game")} if first_time else _free_files(engine)
    by_package = {engine.disk.package_name(file): file for file in in_depot}
    for package in (*wanted.get("held", ()), *wanted.get("outdated", ())):
        if not isinstance(package, str) or package not in by_package:
            raise ValueError(f"{package!r} is not a package in the depot, or this workspace has it open.")
    if not all(isinstance(holder, str) and holder for holder in wanted.get("held", {}).values()):
        raise ValueError("Each value in held must be a name.")
    if first_time:
        provider.take_in(in_depot)
    provider.enabled = wanted.get("enabled", provider.enabled)
    provider.reachable = wanted.get("available", provider.reachable)
    for package, file in by_package.items():
        state = provider.state(file)
        state.held_by = wanted["held"].get(package, "") if "held" in wanted else state.held_by
        state.outdated = package in wanted["outdated"] if "outdated" in wanted else state.outdated
    if wanted:
        provider.store()
    opened = {engine.disk.package_name(file): state.action for file, state in provider.files.items() if state.action}
    return {
        "enabled": provider.enabled,
        "available": provider.available,
        "opened": opened,
        "round_trips": provider.round_trips,
    }


def _free_files(engine: Engine) -> set[Path]:
    return {file for file, state in engine.source_control.files.items() if state.submitted and not state.action}
