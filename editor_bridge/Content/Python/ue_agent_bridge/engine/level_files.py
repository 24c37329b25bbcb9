"""The files of a level: its map, its built lighting, and with World Partition one for each actor.

They are handled as files, since the engine's delete would load the map, and a map left loaded crashes the editor.
"""

from pathlib import Path
from zipfile import ZipFile

from ..storage import durable
from ..storage.blobs import digest_of
from ..storage.store import Store
from . import assets, packages, source_control

_EXTERNAL_FOLDERS = ("__ExternalActors__", "__ExternalObjects__")


def _content() -> Path:
    return packages.file_of("/Game/Any").parent


def built_data_of(level: str) -> str:
    return f"{level}_BuiltData"


def files_of(level: str) -> dict[str, Path]:
    """By package, those that exist."""
    content, below = _content(), level.removeprefix("/Game/")
    files = [content / f"{below}.umap", content / f"{built_data_of(below)}.uasset"]
    for folder in _EXTERNAL_FOLDERS:
        # Exactly this deep: anything deeper is of a level in a folder that has this one's name.
        files += sorted((content / folder / below).glob("*/*/*.uasset"))
    return {f"/Game/{file.relative_to(content).with_suffix('').as_posix()}": file for file in files if file.is_file()}


def digests_of(level: str) -> dict[str, str]:
    return {package: digest_of(file) for package, file in files_of(level).items()}


def pack(level: str, store: Store) -> str:
    """Stores all of its files as one blob."""
    content = _content()
    with store.scratch_file(".zip") as scratch:
        with ZipFile(scratch, "w", strict_timestamps=False) as archive:
            for file in files_of(level).values():
                archive.write(file, file.relative_to(content))
        return store.blobs.put(scratch)


def unpack(blob: str, store: Store) -> None:
    content, digests = _content(), {}
    with ZipFile(store.blobs.path(blob)) as archive:
        for name in archive.namelist():
            with store.scratch_file("") as scratch:
                scratch.write_bytes(archive.read(name))
                digests[content / name] = store.blobs.put(scratch)
    with source_control.writing(digests):
        for file, digest in digests.items():
            if source_control.differs(file, digest):
                store.blobs.copy_out(digest, file)
    assets.scan_files(list(digests))


def remove(level: str) -> None:
    """The level must be closed."""
    files = files_of(level)
    if built_data_of(level) in files:
        packages.remove_file(built_data_of(level))
    source_control.remove(files.values())
    own = packages.file_of(level).with_suffix(".umap")
    durable.partial_of(own).unlink(missing_ok=True)
    assets.scan_files(list({own, *files.values()}))
