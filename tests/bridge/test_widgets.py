"""Widget Blueprints."""

import pytest

HUD, ROW = "/Game/UI/WBP_Hud", "/Game/UI/WBP_Row"
WIDGETS = [
    {"name": "Canvas", "class": "Canvas Panel"},
    {"name": "Play", "class": "Button", "values": {"slot.layout_data.offsets": {"left": 40, "top": 20}}},
    {"name": "Caption", "class": "TextBlock", "parent": "play", "values": {"text": "Start"}},
]


@pytest.fixture
def hud(bench):
    bench.ok("create_widget_blueprint", asset_path=HUD)
    bench.ok("add_widgets", asset_path=HUD, widgets=WIDGETS)
    bench.person.save_all()
    return bench


def tree(bench, path=HUD):
    return bench.now.assets[path]["components"]["WidgetTree"]["components"]


def test_a_layout_is_built_and_read_back_parents_first(hud):
    (slot,) = tree(hud)["Canvas"]["components"].values()
    assert slot["layout_data"]["offsets"] == {"left": 40, "top": 20, "right": 100, "bottom": 30}
    assert tree(hud)["Caption"]["text"] == "Start"
    offsets = {"slot.layout_data.offsets.left": 40, "slot.layout_data.offsets.top": 20}
    assert hud.ok("get_widgets", asset_path=HUD)["widgets"] == [
        {"name": "Canvas", "class": "CanvasPanel", "parent": None, "values": {}},
        {"name": "Play", "class": "Button", "parent": "Canvas", "values": offsets},
        {"name": "Caption", "class": "TextBlock", "parent": "Play", "values": {"text": "Start"}},
    ]


def test_a_rollback_takes_back_values_and_keeps_the_persons(hud):
    hud.ok("begin_agent_session")
    hud.ok("set_widget_properties", asset_path=HUD, values={"Caption.text": "Go", "Play.slot.z_order": 3})
    hud.person.edit(f"""
        caption = unreal.EditorUtilityLibrary.find_source_widget_by_name(unreal.load_asset({HUD!r}), "Caption")
        caption.set_editor_property("text", "Mine")
    """)
    assert len(hud.ok("rollback_agent_session")["kept_user_edits"]) == 1
    assert tree(hud)["Caption"]["text"] == "Mine"
    assert "z_order" not in tree(hud)["Canvas"]["components"]["CanvasPanelSlot_0"]


def test_what_the_engine_would_drop_or_rename_is_refused(hud):
    for widget, words in [
        ({"name": "More", "class": "TextBlock", "parent": "Play"}, "only one"),
        ({"name": "More", "class": "TextBlock", "parent": "Caption"}, "not a panel"),
        ({"name": "caption", "class": "TextBlock"}, "already has"),
        ({"name": "More", "class": "PanelWidget"}, "cannot make"),
        ({"name": "More", "class": "TextBlock", "values": {"slot.padding": 1}}, "no property"),
        ({"name": "More", "class": HUD}, "contain itself"),
    ]:
        assert words in hud.refused_cleanly("add_widgets", asset_path=HUD, widgets=[widget])["message"]
    assert hud.refused_cleanly("set_widget_properties", asset_path=HUD, values={"Captoin.text": "x"})["allowed"]
    assert hud.refused_cleanly("set_widget_properties", asset_path=HUD, values={"Caption.slot": None})["code"]


def test_one_widget_blueprint_holds_another_but_not_in_a_ring(hud):
    hud.ok("create_widget_blueprint", asset_path=ROW)
    hud.ok("add_widgets", asset_path=HUD, widgets=[{"name": "Row", "class": ROW}])
    assert tree(hud)["Row"]["generated_class"] == f"{ROW}.WBP_Row_C"
    ring = hud.refused_cleanly("add_widgets", asset_path=ROW, widgets=[{"name": "Hud", "class": HUD}])
    assert "contain itself" in ring["message"]
