"""Refuses to write a package file that another program holds open, since the engine would fail half-way."""

import os
from collections.abc import Iterable
from pathlib import Path

from ..engine import packages
from ..errors import HELD_FILE_HINT, Refusal
from ..storage import sharing


def require_not_held(written: Iterable[str]) -> None:
    held = {package: file for package in sorted(set(written)) if sharing.is_held(file := packages.file_of(package))}
    # The editor itself may hold the file of a loaded package, and lets go of it when it has to.
    for package, file in held.items():
        if not packages.is_loaded(package):
            raise _refusal(file)
    # One question for all the files, since each takes Windows a while.
    if held and _other_programs(list(held.values())):
        for file in held.values():
            if _other_programs([file]):
                raise _refusal(file)


def _other_programs(files: list[Path]) -> list[str]:
    return sorted({name for pid, name in sharing.holders(files).items() if pid != os.getpid()})


def _refusal(file: Path) -> Refusal:
    names = ", ".join(_other_programs([file]))
    message = f"{file} is held open by another program{f' ({names})' if names else ''}, so it cannot be changed."
    return Refusal("locked", message, HELD_FILE_HINT, retryable=True)
