"""A scratch folder and level that stand in for the mock's starter project, with a history of their own."""

import inspect
import json
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

from ...engine import assets, editor, identity, levels, meshes, packages, plain, portraits, references, slots
from ...engine.events import Subscriptions
from ...errors import Refusal, engine_error
from ...guards.settings import Settings
from ...history import checkpoints
from ...history.history import History
from ...storage.store import Store
from ..context import Caller, Context
from ..declare import CATALOG, Plan
from ..performing import perform

FOLDER = "/Game/UEAgentSelfTest"
LEVEL = f"{FOLDER}/Maps/Demo"
OTHER_LEVEL = f"{FOLDER}/Maps/Other"
INSTANCE = f"{FOLDER}/Props/MI_Crate"
UNUSED = f"{FOLDER}/Props/M_Unused"

_ENGINE_MATERIAL = "/Engine/BasicShapes/BasicShapeMaterial"
_ENGINE_TEXTURE = "/Engine/EngineResources/DefaultTexture"
_FIXTURES: list[tuple[str, dict[str, Any]]] = [
    ("duplicate_asset", {"asset_path": _ENGINE_MATERIAL, "destination": f"{FOLDER}/Props/M_Crate"}),
    ("duplicate_asset", {"asset_path": _ENGINE_MATERIAL, "destination": UNUSED}),
    ("duplicate_asset", {"asset_path": "/Engine/BasicShapes/Cube", "destination": f"{FOLDER}/Props/SM_Crate"}),
    ("duplicate_asset", {"asset_path": _ENGINE_TEXTURE, "destination": f"{FOLDER}/Surfaces/T_Noise"}),
    ("create_material_instance", {"asset_path": INSTANCE, "parent": f"{FOLDER}/Props/M_Crate"}),
    ("spawn_actor", {"source": f"{FOLDER}/Props/SM_Crate", "label": "Crate"}),
    ("spawn_actor", {"source": "PointLight", "label": "Lamp"}),
]


def expect(condition: object, problem: str) -> None:
    if not condition:
        raise engine_error(problem)


class _ScratchContext(Context):
    @cached_property
    def settings(self) -> Settings:
        """The project's caps are for agents."""
        return Settings()

    def confirm(self, loss: str, changes: Any, token: str | None, **options: Any) -> None:
        """Nothing on the stage is anyone's work."""


class Stage:
    def __init__(self, context: Context, history: History) -> None:
        self._runtime = context.runtime
        self.history = history

    def run(self, name: str, /, **params: Any) -> dict[str, Any]:
        context = _ScratchContext(name, Caller("selftest", checkpoints=False), self._runtime, self.history)
        self.history.watcher.observe()
        result = CATALOG[name].call(context, params)
        try:
            while inspect.isgenerator(result):  # no frame passes here, so an example must not wait for one
                next(result)
        except StopIteration as ended:
            result = ended.value
        return perform(context, result) if isinstance(result, Plan) else dict(result)

    def adapted(self, params: Mapping[str, Any]) -> dict[str, Any]:
        """An example's arguments for the stage, whose material is the engine's and has just one parameter."""
        moved = dict(json.loads(json.dumps(params).replace('"/Game/', f'"{FOLDER}/')))
        return (
            moved | {"values": {"Color": "#C04020"}}
            if moved.get("asset_path") == INSTANCE and "values" in moved
            else moved
        )

    def reset(self) -> None:
        """Builds the fixtures anew, so that no failure spoils the next check."""
        _clear()
        for level in (OTHER_LEVEL, LEVEL):
            levels.create_level(level)
        for name, params in _FIXTURES:
            self.run(name, **params)
        self.save()

    def save(self) -> None:
        self.run("save_pending_edits", assets=[entry.path for entry in assets.entries_under(FOLDER)])

    def state(self) -> dict[str, Any]:
        loaded = {entry.path: assets.load(entry.path) for entry in assets.entries_under(FOLDER)}
        actors = {values[slots.LABEL]: values for values in (checkpoints.level_values() or {}).values()}
        described = {
            path: portraits.values_of(asset) | meshes.geometry_of(asset) for path, asset in loaded.items() if asset
        }
        return {"level": {"path": editor.open_level_path()}, **actors, **described}

    def expect_state(self, wanted: dict[str, Any], when: str) -> None:
        now = self.state()
        differing = [name for name in {**wanted, **now} if name not in wanted or name not in now] or [
            f"{name} {slot}"
            for name, values in wanted.items()
            for slot in {**values, **now[name]}
            if not plain.same(values.get(slot), now[name].get(slot))
        ]
        expect(not differing, f"These differ {when}: {', '.join(differing[:10])}.")


def _folder_on_disk() -> Path:
    return packages.file_of(f"{FOLDER}/Any").parent


def _clear() -> None:
    levels.close_level()
    entries = assets.entries_under(FOLDER)
    maps = [entry.path for entry in entries if entry.asset_class == assets.LEVEL_CLASS]
    # The engine's delete would load a map, and one left loaded crashes the next level load.
    files = [packages.file_of(level) for level in maps]
    for file in files:
        file.unlink()
    assets.scan_files(files)
    using = {entry.path: set(assets.saved_referencers(entry.path)) for entry in entries if entry.path not in maps}
    assets.discard(references.users_first(using))
    shutil.rmtree(_folder_on_disk(), ignore_errors=True)


@contextmanager
def scratch_stage(context: Context) -> Iterator[Stage]:
    """Afterwards the project, the journal and the trash are as they were. The editor's undo history is gone."""
    if _folder_on_disk().exists() or assets.entries_under(FOLDER):
        raise Refusal(
            "validation",
            f"{FOLDER} exists, perhaps from a self-test that was cut short.",
            "Delete that folder in the Content Browser, then try again.",
        )
    levels.require_no_stray_map()
    with ExitStack() as undo:
        undo.callback(levels.open_level, editor.open_level_path())
        undo.callback(_clear)
        for names in (identity.first_ids, portraits.first_paths):
            undo.callback(names.update, dict(names))
            undo.callback(names.clear)
        folder = undo.enter_context(tempfile.TemporaryDirectory(dir=context.history.store.folder))
        subscriptions = Subscriptions()
        undo.callback(subscriptions.cancel)
        history = History(Store(Path(folder)), subscriptions, context.runtime.project.engine_version)
        undo.callback(history.journal.logbook.close)
        yield Stage(context, history)
