"""A scratch folder into which files are imported, so that what they make is known before it gets a name."""

import itertools
import uuid
from dataclasses import dataclass
from pathlib import Path

import unreal

from ..errors import Refusal
from . import assets, editor, plain, reflection, slots, source_files
from .asset_names import NamingRule, legal
from .assets import AssetEntry

# What a mesh file brings along, in the order in which one uses the other.
_COMPANIONS = ("Texture", "MaterialInterface")


@dataclass(frozen=True)
class Arrival:
    path: str
    asset_class: str
    file: Path
    staged: str = ""

    @property
    def rank(self) -> int:
        """Lower for what others use."""
        order = (*_COMPANIONS, "Skeleton")
        return next((rank for rank, base in enumerate(order) if _is_a(self.asset_class, base)), len(order))


def _is_a(asset_class: str, base: str) -> bool:
    return reflection.python_type(asset_class, getattr(unreal, base)) is not None


def _family(asset_class: str) -> str | None:
    return next((base for base in _COMPANIONS if _is_a(asset_class, base)), None)


class Staging:
    def __init__(self, rule: NamingRule, with_materials: bool) -> None:
        self._folder = f"/Game/UEAgentImport_{uuid.uuid4().hex[:8]}"
        self._numbers = itertools.count()
        self._rule = rule
        self._with_materials = with_materials
        self._arrivals: dict[str, Arrival] = {}
        self.reused: set[str] = set()
        """The project's materials and textures that stand in for those of the same name in a file."""

    @property
    def arrivals(self) -> list[Arrival]:
        return sorted(self._arrivals.values(), key=lambda arrival: arrival.rank)

    def expected(self, file: Path, folder: str) -> Arrival:
        """What the file will make if it holds one asset. Refuses if that name is not free."""
        asset_class = source_files.CLASS_BY_SUFFIX[file.suffix.lower()]
        return Arrival(self._free(self._path(folder, file.stem, asset_class)), asset_class, file)

    def keep(self, *arrivals: Arrival) -> None:
        self._arrivals |= {arrival.path.casefold(): arrival for arrival in arrivals}

    def take(self, file: Path, folder: str) -> None:
        """Imports the file, and chooses a path in `folder` for each asset that is to stay. A refusal keeps none."""
        self.expected(file, folder)
        made = source_files.import_into_empty(f"{self._folder}/{next(self._numbers)}", file)
        if not made:
            raise Refusal("validation", "The editor made nothing of it. It may be damaged or empty.", "")
        main = [entry for entry in made if not _family(entry.asset_class)] or made
        names = {entry: file.stem if len(main) == 1 else _name(entry) for entry in main}
        paths = {entry: self._free(self._path(folder, name, entry.asset_class)) for entry, name in names.items()}
        if len({path.casefold() for path in paths.values()}) < len(paths):
            raise Refusal("validation", "Two of the assets in it would get the same name.", "")
        others = [entry for entry in made if entry not in main and self._with_materials]
        companions = {entry: self._path(folder, _name(entry), entry.asset_class) for entry in others}
        self.keep(*(Arrival(path, entry.asset_class, file, entry.path) for entry, path in paths.items()))
        self._take_companions(companions, main, file)

    def _take_companions(self, companions: dict[AssetEntry, str], main: list[AssetEntry], file: Path) -> None:
        kept, stand_ins = list(main), {}
        for entry in sorted(companions, key=lambda entry: _family(entry.asset_class) == "Texture"):
            path = companions[entry]
            planned, existing = self._arrivals.get(path.casefold()), assets.entry_at(path)
            holder, family = planned or existing, _family(entry.asset_class)
            # A new material's graph cannot be pointed at another texture.
            is_in_graph = family == "Texture" and any(other.asset_class == "Material" for other in kept)
            if holder and _family(holder.asset_class) == family and not is_in_graph:
                stand_ins[entry.path] = planned.staged if planned else holder.path
                self.reused.update([] if planned else [holder.path])
                continue
            numbered = itertools.chain([path], (f"{path}_{number}" for number in itertools.count(2)))
            self.keep(Arrival(next(filter(self._is_free, numbered)), entry.asset_class, file, entry.path))
            kept.append(entry)
        for entry in kept if stand_ins else ():
            _repoint(assets.resolve(entry.path, unreal.Object), stand_ins)

    def _path(self, folder: str, name: str, asset_class: str) -> str:
        return assets.new_path(f"{folder}/{self._rule.name_for(legal(name), asset_class)}")

    def _is_free(self, path: str) -> bool:
        return path.casefold() not in self._arrivals and not assets.is_taken(path)

    def _free(self, path: str) -> str:
        if earlier := self._arrivals.get(path.casefold()):
            raise Refusal("validation", f"{earlier.path} comes from {earlier.file.name}.", "")
        if assets.is_taken(path):
            raise Refusal("validation", f"{path} exists. reimport_asset updates an asset from a file.", "")
        return path

    def drop_the_rest(self) -> None:
        """Before anything is saved, so that no file refers to the scratch folder."""
        kept = {arrival.staged for arrival in self._arrivals.values()}
        assets.discard([entry.path for entry in assets.entries_under(self._folder) if entry.path not in kept])

    def close(self) -> None:
        assets.discard([entry.path for entry in assets.entries_under(self._folder)])
        library = editor.subsystem(unreal.EditorAssetSubsystem)
        # The engine's delete could follow a redirector to the imported asset.
        if library.does_directory_exist(self._folder) and not assets.redirectors_under(self._folder):
            library.delete_directory(self._folder)


def _name(entry: AssetEntry) -> str:
    return entry.path.rpartition("/")[2]


def _repoint(asset: unreal.Object, stand_ins: dict[str, str]) -> None:
    for slot, value in slots.describe(asset, unreal.Object).items():
        if (wanted := plain.with_references(value, lambda path: stand_ins.get(path, path))) != value:
            slots.write(asset, slot, wanted)
