"""Naming actors, assets, classes and properties as people and the editor spell them."""

import pytest

from bridge.support import INTENSITY, M_CRATE, MATERIAL, MI_CRATE, MI_RED, SM_CRATE


def labels(bench, **where):
    return sorted(actor["label"] for actor in bench.ok("list_actors", where=where)["actors"])


def test_an_actor_has_many_names(bench):
    crate = bench.now.actor("Crate")
    guid, path = crate["actor_guid"], f"/Game/Maps/Demo.Demo:PersistentLevel.{crate['name']}"
    dashed = "-".join([guid[:8], guid[8:12], guid[12:16], guid[16:20], guid[20:]])
    copied = [f"/Script/Engine.StaticMeshActor'{path}'", f"StaticMeshActor'\"{path}\"'"]
    names = ["Crate", "crate", " Crate ", guid, guid.lower(), f"{{{dashed}}}", crate["name"], path, *copied]
    for height, name in enumerate(names):
        assert bench.ok("get_actor", actor=name)["id"] == bench.ok("get_properties", target=name)["target"] == guid
        bench.lift(name, height)
        assert bench.now.location("Crate") == (200, 0, height)


def test_an_ambiguous_label_is_refused_with_the_id_and_place_of_each_match(bench):
    twin = bench.ok("spawn_actor", source="SM_Crate", label="Crate", location=[7, 8, 9])["actor"]["id"]
    for command, params in [
        ("get_actor", {"actor": "Crate"}),
        ("delete_actors", {"actors": ["crate"]}),
        ("set_properties", {"targets": ["Crate"], "values": {"hidden": True}}),
    ]:
        error = bench.refused_cleanly(command, **params)
        assert (error["code"], len(error["allowed"])) == ("ambiguous", 2)
    (listed,) = (match for match in error["allowed"] if twin in match)
    assert "7, 8, 9" in listed
    bench.ok("delete_actors", actors=[listed])
    assert bench.now.location("Crate") == (200, 0, 50)


def test_an_exact_label_wins_over_one_in_another_case(bench):
    bench.ok("spawn_actor", source="PointLight", label="LAMP")
    bench.dim("Lamp", 1)
    assert (bench.now.intensity("Lamp"), bench.now.intensity("LAMP")) == (1, 5000)
    assert bench.refused_cleanly("get_actor", actor="lamp")["code"] == "ambiguous"


def test_labels_that_look_like_something_else_still_name_their_actor(bench):
    for label in ("Wall [old]", "Props/Light", "42", "M_Crate", "true", "It's 'lit'", '["Lamp"]', "A, B"):
        bench.ok("spawn_actor", source="PointLight", label=label)
        bench.dim(label, 1)
        assert bench.now.intensity(label) == 1
        assert label in labels(bench, label=label)
    assert bench.now.intensity("Lamp") == 5000


def test_an_unknown_actor_refuses_the_whole_edit_with_near_matches(bench):
    error = bench.refused_cleanly("delete_actors", actors=["Lamp", "Crat"])
    assert (error["code"], error["allowed"][0]) == ("not_found", "Crate")


def test_an_actor_named_twice_is_changed_once(bench):
    assert bench.ok("delete_actors", actors=["Lamp", "lamp", bench.now.actor("Lamp")["actor_guid"]])["matched"] == 1
    assert "Lamp" not in bench.now.labels()


def test_where_selects_by_each_condition_and_by_all_together(bench):
    bench.ok("set_properties", targets=["Crate", "Lamp"], values={"tags": ["Hero"], "folder": "Set/Props"})
    bench.ok("set_properties", targets=["Sun"], values={"folder": "Settings"})
    bench.person.select("Floor", "Lamp")
    assert labels(bench, **{"class": "light"}) == ["Lamp", "Sun"]
    assert labels(bench, label="*L*R") == ["Floor"]
    assert labels(bench, tag="hero") == labels(bench, folder="set") == ["Crate", "Lamp"]
    assert labels(bench, mesh="SM_Crate") == ["Crate"]
    assert labels(bench, selected=True) == ["Floor", "Lamp"]
    assert labels(bench, selected=False, tag="Hero") == ["Crate"]


def test_selected_picks_one_of_several_actors_with_one_label(bench):
    bench.person.select("Crate")
    bench.ok("spawn_actor", source="SM_Crate", label="Crate", location=[7, 8, 9])
    bench.ok("delete_actors", where={"selected": True, "label": "Crate"})
    assert bench.now.location("Crate") == (7, 8, 9)


@pytest.mark.parametrize(
    "where",
    [None, {}, {"label": None}, {"label": ""}, {"tag": " "}, {"folder": "/"}, {"folder": " "}, {"name": "Crate"}, "{}"],
    ids=repr,
)
def test_an_empty_where_never_means_everything(bench, where):
    assert bench.refused_cleanly("delete_actors", where=where)["code"] in ("invalid_arguments", "not_found")


def test_actors_and_where_together_or_an_empty_list_are_refused(bench):
    for params in ({"actors": ["Crate"], "where": {"label": "Lamp"}}, {"actors": []}):
        assert bench.refused_cleanly("delete_actors", **params)["code"] == "invalid_arguments"


def test_an_asset_has_many_names_and_replies_use_one(bench):
    for name in [
        "/Game/Props/M_Crate.M_Crate",
        "/Script/Engine.Material'/Game/Props/M_Crate.M_Crate'",
        "\"/Script/Engine.Material'/Game/Props/M_Crate.M_Crate'\"",
        "Material'\"/Game/Props/M_Crate.M_Crate\"'",
        "Material /Game/Props/M_Crate.M_Crate",
        "/All/Game/Props/M_Crate",
        "Game/Props/M_Crate",
        "/game/props/m_crate",
        " /Game//Props/M_Crate\r\n",
        "M_Crate",
        "m_crate.uasset",
        "Content/Props/M_Crate.uasset",
        "C:\\Projects\\My Game\\Content\\Props\\M_Crate.uasset",
        "../../../Game/Content/Props/M_Crate.uasset",
        str(bench.file(M_CRATE)),
    ]:
        assert bench.ok("get_properties", target=name)["target"] == M_CRATE, name
        bench.ok("set_properties", targets=["Floor"], values={MATERIAL: name})
        assert bench.now.root("Floor")["override_materials"] == [f"{M_CRATE}.M_Crate"], name
        bench.ok("undo")


def test_a_bare_name_that_two_assets_share_is_ambiguous(bench):
    bench.ok("duplicate_asset", asset_path="M_Unused", destination="/Game/Surfaces/")
    error = bench.refused_cleanly("delete_assets", assets=["M_Unused"])
    assert sorted(error["allowed"]) == ["/Game/Props/M_Unused", "/Game/Surfaces/M_Unused"]


def test_an_asset_in_the_wrong_folder_is_suggested_and_not_guessed(bench):
    error = bench.refused_cleanly("delete_assets", assets=["/Game/Materials/M_Unused"])
    assert (error["code"], error["allowed"][0]) == ("not_found", "/Game/Props/M_Unused")


def test_a_misspelled_bare_asset_name_gets_near_matches(bench):
    assert SM_CRATE in bench.refused_cleanly("spawn_actor", source="SM_Crat")["allowed"]
    assert MI_CRATE in bench.refused_cleanly("get_properties", target="MI_Crat")["allowed"]


def test_an_asset_of_the_wrong_class_is_said_to_exist(bench):
    for command, params, actual in [
        ("set_material_properties", {"asset_path": M_CRATE, "values": {"Roughness": 1}}, "Material"),
        ("set_material_properties", {"asset_path": SM_CRATE, "values": {"Roughness": 1}}, "StaticMesh"),
        ("create_material_instance", {"asset_path": MI_RED, "parent": SM_CRATE}, "StaticMesh"),
        ("set_properties", {"targets": ["Crate"], "values": {MATERIAL: SM_CRATE}}, "StaticMesh"),
        ("spawn_actor", {"source": M_CRATE}, "Material"),
    ]:
        assert f"exists, but is a {actual}" in bench.refused_cleanly(command, **params)["message"]


def test_a_path_that_no_asset_can_have_is_refused(bench):
    for path in [
        "MI_Red",
        "/Game",
        "/Game/Props/",
        "/Game/Props",
        "/Game/My Props/MI_Red",
        "/Game/../MI_Red",
        "/Game/Props/MI_Red?",
        "/Game/Props/MI_Red.v2",
        "/Game/Props/NUL",
        "/Engine/MI_Red",
        "/Game/__ExternalActors__/MI_Red",
        "/Game/" + "x" * 1500,
    ]:
        assert (
            bench.refused_cleanly("create_material_instance", asset_path=path, parent=M_CRATE)["code"] == "validation"
        )


def test_a_class_has_many_names(bench):
    names = ["PointLight", "pointlight", "Point Light", "point_light", "APointLight", "unreal.PointLight"]
    names += ["/Script/Engine.PointLight", "/Script/CoreUObject.Class'/Script/Engine.PointLight'"]
    for name in names:
        bench.ok("spawn_actor", source=name, label=name)
        assert bench.now.actor(name)["class"] == "PointLight"


def test_an_unknown_or_unplaceable_class_never_falls_back(bench):
    assert "PointLight" in bench.refused_cleanly("spawn_actor", source="PointLite")["allowed"]
    assert "PointLight" in bench.refused_cleanly("list_actors", where={"class": "PointLite"})["allowed"]
    for source in ("Light", "Material", "PointLightComponent", "Vector", "log", "/Script/Engine.Nothing"):
        assert bench.refused_cleanly("spawn_actor", source=source)["code"] in ("validation", "not_found"), source


def test_a_property_has_many_names(bench):
    names = ["light_component.cast_shadows", "LightComponent.CastShadows", "Light Component.Cast Shadows"]
    for name in [*names, "LightComponent0.bCastShadows", "point_light_component.cast_shadows"]:
        bench.ok("set_properties", targets=["Lamp"], values={name: False})
        assert bench.now.root("Lamp")["cast_shadows"] is False
        bench.ok("undo")


@pytest.mark.parametrize(
    ("name", "meant"),
    [
        ("intensity", INTENSITY),
        ("light_component.intensty", INTENSITY),
        ("light.intensity", INTENSITY),
        ("tag", "tags"),
    ],
)
def test_an_unknown_property_is_refused_with_near_matches(bench, name, meant):
    assert meant in bench.refused_cleanly("set_properties", targets=["Lamp"], values={"hidden": 1, name: 1})["allowed"]
    assert meant in bench.refused_cleanly("get_properties", target="Lamp", names=[name])["allowed"]


def test_odd_property_names_are_refused_as_mistakes(bench):
    for name in ("", ".", "tags[", "tags[-1]", "tags[5]", "hidden[0]", "hidden.x", "__class__", "instigator.hidden"):
        assert bench.refused_cleanly("set_properties", targets=["Lamp"], values={name: 1})["code"] == "validation", name
        assert bench.refused_cleanly("get_properties", target="Lamp", names=[name])["code"] == "validation", name


def test_location_as_a_property_points_to_set_transform(bench):
    error = bench.refused_cleanly("set_properties", targets=["Lamp"], values={"location": [1, 2, 3]})
    assert "set_transform" in error["hint"]


def test_a_property_that_one_target_lacks_refuses_all(bench):
    error = bench.refused_cleanly("set_properties", targets=["Lamp", "Crate"], values={INTENSITY: 1})
    assert "Crate" in error["message"]


def test_an_unknown_parameter_lists_the_real_ones(bench):
    error = bench.refused_cleanly("set_material_properties", asset_path=MI_CRATE, values={"Metallic": 1})
    assert {"Roughness", "Tint"} <= set(error["allowed"])


def test_list_assets_filters_by_folder_class_and_name(bench):
    def paths(**params):
        return [asset["path"] for asset in bench.ok("list_assets", **params)["assets"]]

    assert (
        paths(path="props", name="crate")
        == paths(path="Content/Props/", name="*_Crate")
        == [
            MI_CRATE,
            M_CRATE,
            SM_CRATE,
        ]
    )
    assert paths(path="/Game/Props", **{"class": "static mesh"}) == [SM_CRATE]
    assert len(paths(**{"class": "level"})) == 3
    assert paths(recursive=False) == []
    assert "/Game/Props" in bench.refused("list_assets", path="/Game/Prop")["allowed"]


def test_a_basic_shape_is_placed_by_its_bare_name_but_never_stands_in_for_an_actor(bench):
    assert bench.refused_cleanly("get_properties", target="Sphere")["code"] == "not_found"
    bench.ok("spawn_actor", source="sphere", label="Ball")
    assert bench.now.root("Ball")["static_mesh"] == "/Engine/BasicShapes/Sphere.Sphere"


def test_only_the_editors_own_suffixes_are_dropped_from_an_assets_name(bench):
    assert bench.refused_cleanly("delete_assets", assets=["/Game/Props/M_Unused.old"])["code"] == "not_found"
    error = bench.refused_cleanly("create_material_instance", asset_path="/Game/Props/MI_1.5", parent=M_CRATE)
    assert error["code"] == "validation"


def test_a_bare_destination_is_a_new_name_in_the_same_folder(bench):
    bench.ok("move_asset", asset_path="M_Unused", destination="M_Spare")
    bench.ok("duplicate_asset", asset_path="M_Spare", destination="M_Copy")
    assert {"/Game/Props/M_Spare", "/Game/Props/M_Copy"} <= bench.now.assets.keys()


def test_a_blank_condition_beside_a_real_one_is_named(bench):
    error = bench.refused_cleanly("delete_actors", where={"class": "Light", "tag": " "})
    assert "where.tag" in error["message"]
