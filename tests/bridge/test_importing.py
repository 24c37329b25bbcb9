import pytest

from bridge.support import SM_CRATE
from source_files import cut_short, fbx, obj, png
from ue_agent_mcp.mock_editor.editor import EditorBlocked

NEW = "/Game/New"
PREFIXES = {"StaticMesh": "SM_", "Texture": "T_", "MaterialInterface": "M_"}


@pytest.fixture
def art(tmp_path):
    (tmp_path / "Art Drop").mkdir()
    return tmp_path / "Art Drop"


def added(bench, before):
    """By name, relative to the destination."""
    now = bench.now.assets
    return {path.removeprefix(f"{NEW}/"): now[path] for path in now.keys() - before["state"]["assets"].keys()}


def material_of(mesh):
    return (mesh["static_materials"][0]["material_interface"] or "").partition(".")[0]


def test_all_that_a_folder_makes_is_one_step_that_goes_back_and_comes_again(either_bench, art):
    bench = either_bench
    png(art / "Maps" / "wood grain.PNG")
    png(art / "Rust.png")
    fbx(art / "Kit.FBX", meshes=("Door", "Frame"), material="Wood", texture="Maps\\wood grain.PNG", version=7500)
    obj(art / "Plank.obj", material="Wood")
    (art / "._Kit.FBX").write_bytes(b"\0\5\26\7")
    before = bench.dump()

    data = bench.ok("import_assets", files=[f'"{art}"'], destination=NEW, prefixes=PREFIXES)

    made, after = added(bench, before), bench.dump()
    meshes = {"SM_Kit_Door", "SM_Kit_Frame", "SM_Plank"}
    assert made.keys() == meshes | {"M_Wood", "T_wood_grain", "Maps/T_wood_grain", "T_Rust"}
    assert {row["path"] for row in data["imported"]} == {f"{NEW}/{name}" for name in made}
    assert {material_of(made[name]) for name in meshes} == {f"{NEW}/M_Wood"}
    assert [row["file"] for row in data["skipped"]] == ["Plank.mtl"]
    assert (after["disk"], after["dirty"]) == (after["state"], [])
    assert bench.ok("undo")["verdict"] == "pass"
    assert bench.dump() == before
    (art / "Kit.FBX").unlink()
    assert bench.ok("redo")["unresolved"] == []
    assert bench.dump() == after


@pytest.mark.parametrize("write", [png, fbx, obj], ids=lambda write: write.__name__)
@pytest.mark.parametrize(
    "damage", [cut_short, lambda file: file.write_text(""), lambda file: file.write_text("<html>")]
)
def test_a_damaged_file_is_refused_with_the_editors_reason(bench, art, write, damage):
    file = write(art / f"Bad.{write.__name__}")
    if (write, damage) == (obj, cut_short):
        file.write_text(file.read_text().replace("v 0 0 100", ""))
    else:
        damage(file)
    error = bench.refused_cleanly("import_assets", files=[str(file)], destination=NEW)
    assert "damaged" in error["message"]
    assert "Cannot import" in error["log"][0]["message"]


def test_the_engine_asks_even_an_automated_import_before_it_overwrites(bench, art):
    with pytest.raises(EditorBlocked):
        bench.editor.run_python(
            "task = unreal.AssetImportTask(); task.automated, task.destination_path = True, '/Game/Surfaces'\n"
            f"task.filename = {png(art / 'T_Noise.png').as_posix()!r}\n"
            "unreal.AssetToolsHelpers.get_asset_tools().import_asset_tasks([task])"
        )


def test_no_asset_is_overwritten_by_a_file_or_by_what_it_brings(bench, art):
    png(art / "SM_Crate.png")
    png(art / "MI_Crate.png")
    fbx(art / "Barrel.fbx", material="M_Crate")
    fbx(art / "Keg.fbx", material="SM_Crate", texture="MI_Crate.png")
    before = bench.dump()

    data = bench.ok("import_assets", files=[str(art)], destination="/game/props/")

    made = {path.rpartition("/")[2]: asset for path, asset in added(bench, before).items()}
    assert bench.now.assets.items() >= before["state"]["assets"].items()
    assert made.keys() == {"Barrel", "Keg", "SM_Crate_2", "MI_Crate_2"}
    assert [material_of(made["Barrel"])] == data["reused"] == ["/Game/Props/M_Crate"]
    assert material_of(made["Keg"]) == "/Game/Props/SM_Crate_2"
    assert [row["file"] for row in data["skipped"]] == ["MI_Crate.png", "SM_Crate.png"]


def test_a_job_shows_progress_and_waits_out_the_persons_play(bench, art):
    for name in "ABC":
        png(art / f"{name}.png")
    before = bench.dump()
    params = {"files": [str(art)], "destination": NEW}
    job = bench.ok("start_job", command="import_assets", params=params)["job_id"]
    while not bench.dump()["dirty"]:
        bench.tick(1)
    bench.person.run("levels.editor_request_begin_play()")
    bench.tick(10)
    progress = bench.ok("get_job", job_id=job)["progress"]
    assert (progress["total"], progress["done"] < 3, "Play" in progress["message"]) == (3, True, True)
    bench.person.run("levels.editor_request_end_play()")
    assert bench.ok("get_job", job_id=job, wait_seconds=20)["reply"]["ok"]
    assert added(bench, before).keys() == set("ABC")


def test_a_rollback_keeps_an_imported_asset_that_the_person_has_changed(bench, art):
    before = bench.dump()
    bench.ok("begin_agent_session", name="Import")
    bench.ok("import_assets", files=[str(png(art / "A.png")), str(png(art / "B.png"))], destination=NEW)
    bench.person.set_on_asset(f"{NEW}/A", "lod_bias", 2)
    assert [row["target"] for row in bench.ok("rollback_agent_session")["kept_user_edits"]] == [f"{NEW}/A"]
    assert added(bench, before).keys() == {"A"}


@pytest.mark.parametrize("call", ["EditorAssetSubsystem.rename_asset", "EditorLoadingAndSavingUtils.save_packages"])
def test_a_failure_at_the_last_asset_leaves_none(bench, art, call):
    fbx(art / "Barrel.fbx", material="Wood")
    calls = []

    def fail(name):
        calls.append(name)
        if name == call and calls.count("EditorAssetSubsystem.rename_asset") == 2:
            raise RuntimeError("An injected fault.")

    bench.editor.watch_calls(fail)
    bench.refused_cleanly("import_assets", files=[str(art)], destination=NEW)


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({"files": ["Nowhere"]}, "not_found"),
        ({"destination": "/Engine/New"}, "validation"),
        ({"prefixes": {"StaticMash": "SM_"}}, "not_found"),
        ({"prefixes": {"Texture": "T/"}}, "validation"),
    ],
)
def test_bad_arguments_to_an_import(bench, art, params, code):
    sound = {"files": [str(png(art / "A.png"))], "destination": NEW}
    assert bench.refused_cleanly("import_assets", **sound | params)["code"] == code


def test_a_reimport_reads_the_changed_source_and_goes_back(bench, art):
    bench.ok("import_assets", files=[str(png(art / "A.png")), str(fbx(art / "B.fbx"))], destination=NEW)
    before = bench.state
    png(art / "A.png", (32, 16))
    fbx(art / "B.fbx", size=300, material="Extra")
    for name in "AB":
        bench.ok("reimport_asset", asset_path=f"{NEW}/{name}")
    bench.ok("reimport_asset", asset_path=f"{NEW}/B", file=str(obj(art / "Far.obj")), lod=1)
    now = bench.now.assets
    assert (now[f"{NEW}/A"]["size"], now[f"{NEW}/B"]["box_max"]["x"], len(now[f"{NEW}/B"]["lods"])) == (
        [32, 16],
        300,
        2,
    )
    assert now.keys() == before["assets"].keys()
    assert bench.ok("undo", to_step=1)["verdict"] == "pass"
    assert bench.state == before


def test_a_reimport_that_cannot_work_changes_nothing(bench, art):
    def code(**params):
        return bench.refused_cleanly("reimport_asset", **{"asset_path": SM_CRATE} | params)["code"]

    assert code() == "not_found"
    assert code(file=str(png(art / "A.png"))) == "validation"
    assert code(file=str(fbx(art / "B.fbx")), lod=2) == "validation"
    assert code(file=str(cut_short(art / "B.fbx"))) == "engine_error"
    assert code(asset_path="M_Crate") == "unsupported"


def test_an_export_replaces_a_file_only_once_that_is_confirmed(bench, art):
    bench.configure('approval = "agent"')
    (art / "T_Noise.png").write_text("The person's")
    params = {"assets": [SM_CRATE, "T_Noise"], "folder": str(art)}
    assert bench.refused("export_assets", **params)["code"] == "validation"
    token = bench.refused("export_assets", **params, overwrite=True)["confirm_token"]
    assert {file.name: file.read_text() for file in art.iterdir()} == {"T_Noise.png": "The person's"}
    bench.ok("export_assets", **params, overwrite=True, confirm_token=token)
    made = bench.ok("import_assets", files=[str(art)], destination=NEW, materials=False)["imported"]
    assert {row["class"] for row in made} == {"StaticMesh", "Texture2D"}


@pytest.mark.parametrize("params", [{"folder": "Content/Out"}, {"format": "png"}, {"assets": [SM_CRATE, "M_Crate"]}])
def test_a_refused_export_writes_nothing(bench, params):
    assert bench.refused("export_assets", **{"assets": [SM_CRATE], "folder": "Out"} | params)["code"] == "validation"
    assert not list(bench.project.rglob("Out"))


@pytest.mark.parametrize(
    ("call", "nth"), [("AssetTools.import_asset_tasks", 2), ("EditorAssetSubsystem.rename_asset", 3)]
)
def test_what_a_crash_leaves_of_an_import_is_rolled_back(mock_editor, art, call, nth):
    fbx(art / "Barrel.fbx", material="Wood")
    fbx(art / "Keg.fbx", material="Wood")
    before = mock_editor.dump()
    mock_editor.ok("begin_agent_session", name="Import")
    mock_editor.fault(call, nth=nth, then="crash")
    assert mock_editor.refused("import_assets", files=[str(art)], destination=NEW)["code"] == "editor_crashed"
    mock_editor.restart()
    assert mock_editor.ok("rollback_agent_session")["verdict"] == "pass"
    assert mock_editor.dump() == before
