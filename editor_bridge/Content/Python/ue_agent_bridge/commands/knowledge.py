"""The editor's part in the API index, for a project that has no Python stub. The server does the rest."""

import hashlib
import json
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..engine import introspection
from ..errors import Refusal, as_refusal
from .context import Context
from .declare import Effect, Example, command

EXPORT_FORMAT = 1
FRAME_BUDGET_SECONDS = 0.003


@dataclass
class _Export:
    folder: Path
    classes: int = 0
    file: Path | None = None
    failure: Refusal | None = None

    def run(self) -> Iterator[None]:
        partial = self.folder / "export.partial"
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            digest = hashlib.sha256()
            with partial.open("wb") as file:
                file.write(json.dumps({"format": EXPORT_FORMAT}).encode() + b"\n")
                pause_at = time.perf_counter() + FRAME_BUDGET_SECONDS
                for record in introspection.records():
                    line = json.dumps(record).encode() + b"\n"
                    file.write(line)
                    digest.update(line)
                    self.classes += "base" in record
                    if time.perf_counter() > pause_at:
                        yield
                        pause_at = time.perf_counter() + FRAME_BUDGET_SECONDS
            self._keep(partial, self.folder / f"export-{digest.hexdigest()[:16]}.jsonl")
        except Exception as error:
            self.failure = as_refusal(error)
        finally:
            with suppress(OSError):
                partial.unlink()

    def _keep(self, partial: Path, file: Path) -> None:
        """An unchanged API keeps its file, and with it its index."""
        if not file.exists():
            partial.replace(file)
        for older in set(self.folder.glob("export-*.jsonl")) - {file}:
            with suppress(OSError):
                older.unlink()
        self.file = file


_exports: dict[Path, _Export] = {}


@command(Effect.READ, Example())
def export_api(context: Context) -> dict[str, Any]:
    """Starts listing this editor's Python classes for the API index, a little each frame, and says how far that is.
    The server calls it when the project has no Python stub."""
    folder = context.runtime.project.state_folder / "knowledge"
    export = _exports.get(folder)
    if export and export.failure:
        del _exports[folder]
        raise export.failure
    if export is None or (export.file and not export.file.exists()):
        export = _exports[folder] = _Export(folder)
        context.runtime.add_errand(export.run())
    return {"done": export.file is not None, "classes": export.classes}
