import pytest

from bridge.support import M_CRATE, SM_CRATE
from source_files import fbx

T_NOISE = "/Game/Surfaces/T_Noise"


def crate(bench):
    return bench.now.assets[SM_CRATE]


def sockets(bench):
    inside = crate(bench).get("components", {}).values()
    return {part["socket_name"]: part for part in inside if part["class"] == "StaticMeshSocket"}


def add_socket_as_the_person(bench, name, tag=""):
    bench.person.run(f"""
        mesh = unreal.load_asset({SM_CRATE!r}); mesh.modify()
        socket = unreal.StaticMeshSocket(mesh)
        socket.set_editor_properties({{"socket_name": {name!r}, "tag": {tag!r}}})
        mesh.add_socket(socket)
    """)


def test_lods_start_at_the_second_and_can_be_removed(bench):
    bench.ok("set_mesh_lods", assets=[SM_CRATE], percents=[50, 25], screen_sizes=[0.25, 0.125])
    assert crate(bench)["lods"] == [[12, 24, 1.0], [6, 12, 0.25], [3, 6, 0.125]]
    assert [lod["triangles"] for lod in bench.ok("get_mesh_info", asset_path=SM_CRATE)["lods"]] == [12, 6, 3]
    bench.ok("set_mesh_lods", assets=[SM_CRATE], percents=[])
    assert "lods" not in crate(bench)


@pytest.mark.parametrize(
    "params",
    [
        {"percents": [0.5, 0.25]},
        {"percents": [100, 50]},
        {"percents": [25, 50]},
        {"percents": [50], "screen_sizes": []},
    ],
)
def test_lods_that_make_no_sense_are_refused(bench, params):
    assert bench.refused_cleanly("set_mesh_lods", assets=[SM_CRATE], **params)["code"] == "validation"


def test_a_collision_shape_replaces_the_earlier_one_and_complexity_leaves_it(bench):
    bench.ok("set_mesh_collision", assets=[SM_CRATE], shape="sphere")
    bench.ok("set_mesh_collision", assets=[SM_CRATE], shape="box")
    bench.ok("set_mesh_collision", assets=[SM_CRATE], complexity="complex_as_simple")
    body = crate(bench)["components"]["BodySetup"]
    assert (body["shapes"], body["collision_trace_flag"]) == (["BOX"], "CTF_USE_COMPLEX_AS_SIMPLE")
    made = bench.ok("set_mesh_collision", assets=[SM_CRATE], shape="none")["collision"][SM_CRATE]
    assert (made["primitives"], "shapes" in crate(bench)["components"]["BodySetup"]) == (0, False)


def test_sockets_go_back_beside_the_persons(bench):
    add_socket_as_the_person(bench, "Hinge")
    before = sockets(bench)
    bench.ok("set_mesh_socket", asset_path=SM_CRATE, socket="Lid", location=[1, 2, 3])
    bench.ok("set_mesh_socket", asset_path=SM_CRATE, socket="lid", location={"z": 50}, rotation={"yaw": 90})
    bench.ok("set_mesh_socket", asset_path=SM_CRATE, socket="Hinge", remove=True)
    assert {name: socket["relative_location"] for name, socket in sockets(bench).items()} == {
        "Lid": {"x": 1, "y": 2, "z": 50}
    }
    add_socket_as_the_person(bench, "Muzzle", tag="Fx")
    assert bench.ok("get_mesh_info", asset_path=SM_CRATE)["sockets"].keys() == {"Lid", "Muzzle"}
    assert bench.refused_cleanly("set_mesh_socket", asset_path=SM_CRATE, socket="Muzzle")["code"] == "unsupported"
    assert bench.ok("undo", to_step=0)["verdict"] == "pass"
    assert (sockets(bench).keys(), sockets(bench)["Hinge"]) == ({"Hinge", "Muzzle"}, before["Hinge"])


def test_a_skeletal_mesh_shows_its_bones_and_takes_a_material_by_slot(bench, tmp_path):
    file = fbx(tmp_path / "Hero.fbx", material="Skin", bones=("root", "pelvis", "spine"))
    bench.ok("import_assets", files=[str(file)], destination="/Game/Hero", prefixes={"SkeletalMesh": "SKM_"})
    info = bench.ok("get_mesh_info", asset_path="SKM_Hero", limit=2)
    assert info["bones"] == [{"name": "root", "parent": None}, {"name": "pelvis", "parent": "root"}]
    assert (info["total"], info["skeleton"], info["socket_names"]) == (3, "/Game/Hero/Hero_Skeleton", [])
    assert bench.refused("set_mesh_materials", asset_path="SKM_Hero", materials={"Skim": M_CRATE})["allowed"] == [
        "Skin"
    ]
    bench.ok("set_mesh_materials", asset_path="SKM_Hero", materials={"skin": M_CRATE})
    assert bench.now.assets["/Game/Hero/SKM_Hero"]["materials"][0]["material_interface"] == f"{M_CRATE}.M_Crate"
    assert bench.ok("undo", to_step=0)["verdict"] == "pass"
    assert not any(path.startswith("/Game/Hero") for path in bench.now.assets)


def test_a_textures_usage_goes_back_although_its_compression_decides_srgb(bench):
    before = bench.state
    bench.ok("set_texture_settings", assets=[T_NOISE], usage="normal")
    normal = bench.state
    assert normal["assets"][T_NOISE] == {"class": "Texture2D", "srgb": False, "compression_settings": "TC_NORMALMAP"}
    bench.ok("set_texture_settings", assets=[T_NOISE], usage="color")
    assert bench.state == before
    for earlier in (normal, before):
        assert bench.ok("undo")["verdict"] == "pass"
        assert bench.state == earlier


@pytest.mark.parametrize("names", [["compression_settings"], ["compression_settings", "srgb"]], ids=len)
def test_so_does_a_compression_that_is_set_as_a_property(bench, names):
    before, values = bench.state, {"compression_settings": "TC_MASKS", "srgb": False}
    bench.ok("set_properties", targets=[T_NOISE], values={name: values[name] for name in names})
    bench.person.dim("Lamp", 7)
    assert bench.ok("undo")["verdict"] == "pass"
    assert bench.state["assets"] == before["assets"]
