"""The project's copy of the editor plugin. A manifest of what was copied tells our files from the user's."""

import hashlib
import json
import shutil
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from ue_agent_mcp import __version__
from ue_agent_mcp.bridge_files import plugin_folder
from ue_agent_mcp.setup.changes import Changes
from ue_agent_mcp.setup.document import Document
from ue_agent_mcp.setup.files import read_file, remove_empty_folders, replace_file, require_writable
from ue_agent_mcp.setup.problem import Problem
from ue_agent_mcp.setup.uproject import BRIDGE

DESCRIPTOR = f"{BRIDGE}.uplugin"
MANIFEST = "installed-files.json"


@dataclass(frozen=True)
class PluginCopy:
    project_folder: Path
    folder: Path

    @classmethod
    def of(cls, project_folder: Path) -> Self:
        """A copy that was made by hand is taken where it lies, since the engine allows only one of a name."""
        plugins = project_folder / "Plugins"
        found = sorted(file.parent for depth in ("*", "*/*", "*/*/*") for file in plugins.glob(f"{depth}/{DESCRIPTOR}"))
        if len(found) > 1:
            raise Problem(f"The plugin is there more than once: {', '.join(map(str, found))}.", "Remove all but one.")
        return cls(project_folder, found[0] if found else plugins / BRIDGE)

    @property
    def version(self) -> str | None:
        """None if the plugin is not there."""
        descriptor = Document.read(self.folder / DESCRIPTOR)
        return None if descriptor.original is None else str(descriptor.data.get("VersionName"))

    def differences(self) -> list[str]:
        """The files of this program's plugin that the copy lacks, or has in another form."""
        return [name for name, content in _shipped().items() if self._digest_of(name) != _digest(content)]

    def install(self, changes: Changes) -> None:
        shipped = _shipped()
        wanted: dict[str, bytes | None] = {name: shipped[name] for name in self.differences()}
        wanted |= {name: None for name in self._manifest() if name not in shipped and self._digest_of(name)}
        if not wanted:
            changes.say("unchanged", f"{self.folder} (plugin {__version__})")
            return
        if self._is_link:
            raise Problem(f"{self.folder} is a link to another copy of the plugin.", "Update that, or remove the link.")
        verb = "update" if self._digest_of(DESCRIPTOR) else "create"
        manifest = {name: _digest(content) for name, content in shipped.items()}
        self._apply({**wanted, MANIFEST: json.dumps(manifest, indent="\t").encode() + b"\n"}, changes)
        changes.report(verb, f"{self.folder} (plugin {__version__}, {len(wanted)} files)")

    def uninstall(self, changes: Changes) -> None:
        if self._is_link:
            changes.note(f"{self.folder} is a link, which install did not make. Remove it yourself.")
            return
        names = [name for name in {**_shipped(), **self._manifest(), MANIFEST: ""} if self._digest_of(name)]
        if not names:
            return
        self._apply(dict.fromkeys(names), changes)
        changes.report("remove", f"{self.folder} (plugin, {len(names)} files)")
        if changes.dry_run:
            return
        for cache in list(self.folder.rglob("__pycache__")):
            shutil.rmtree(cache, ignore_errors=True)
        for folder in sorted(self.folder.glob("**/"), reverse=True):
            remove_empty_folders(folder, below=self.project_folder)
        if self.folder.exists():
            changes.note(f"{self.folder} stays, for the files in it that are yours.")

    @property
    def _is_link(self) -> bool:
        return self.folder.resolve() != self.folder.parent.resolve() / self.folder.name  # junctions too

    def _apply(self, wanted: dict[str, bytes | None], changes: Changes) -> None:
        """All or nothing, since half of two versions would not start."""
        for name in wanted:
            require_writable(self.folder / name)
        shipped, manifest = _shipped(), self._manifest()
        edited = [
            name
            for name in wanted
            if name != MANIFEST and self._digest_of(name) not in (None, manifest.get(name), _digest(shipped.get(name)))
        ]
        if not changes.dry_run:
            replaced: dict[Path, bytes | None] = {}
            try:
                for name, content in wanted.items():
                    old = read_file(self.folder / name)
                    replace_file(self.folder / name, content, back_up=name in edited)
                    replaced[self.folder / name] = old
            except Problem:
                for path, old in replaced.items():
                    replace_file(path, old)
                raise
        for name in edited:
            changes.note(f"{self.folder / name} is not as install left it, so a backup is kept beside it.")

    def _digest_of(self, name: str) -> str | None:
        return _digest(read_file(self.folder / name))

    def _manifest(self) -> dict[str, str]:
        try:
            listed = Document.read(self.folder / MANIFEST).data
        except Problem:
            return {}  # as after a merge conflict: each file that differs then gets a backup
        # The manifest comes with the project, so it must not lead to files outside the plugin.
        inside = self.folder.resolve()
        return {name: digest for name, digest in listed.items() if inside in (inside / name).resolve().parents}


def _shipped() -> dict[str, bytes]:
    source = plugin_folder()
    files = (file for file in sorted(source.rglob("*")) if file.is_file() and "__pycache__" not in file.parts)
    return {file.relative_to(source).as_posix(): file.read_bytes() for file in files}


def _digest(content: bytes | None) -> str | None:
    # Source control may have changed the line ends.
    return None if content is None else hashlib.sha256(content.replace(b"\r\n", b"\n")).hexdigest()[:16]
