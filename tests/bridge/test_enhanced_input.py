import pytest

MOVE, KEYS = "/Game/Input/IA_Move", "/Game/Input/IMC_Player"
BACK = {"action": MOVE, "key": "S", "modifiers": [{"class": "Negate", "x": False}], "triggers": [{"class": "Hold"}]}


@pytest.fixture
def bench(either_bench):
    either_bench.ok("create_input_action", asset_path=MOVE, value_type="axis2d")
    either_bench.ok("create_input_mapping_context", asset_path=KEYS)
    either_bench.ok("set_input_mappings", asset_path=KEYS, mappings=[BACK, {"action": "IA_Move", "key": "space"}])
    return either_bench


def stored(bench):
    asset = bench.now.assets[KEYS]
    return (asset if bench.editor.engine.version == "5.6" else asset["default_key_mappings"])["mappings"]


def test_mappings_are_stored_where_the_engine_reads_them_and_read_back_as_valid_input(bench):
    assert bench.now.assets[MOVE]["value_type"] == "AXIS2D"
    assert [mapping["key"]["key_name"] for mapping in stored(bench)] == ["S", "SpaceBar"]
    assert {"class": "InputModifierNegate", "x": False} in bench.now.assets[KEYS]["components"].values()
    read = bench.ok("get_input_mappings", asset_path=KEYS)["mappings"]
    assert read[0] == BACK
    assert bench.ok("set_input_mappings", asset_path=KEYS, mappings=read)["step"] is None


def test_a_removed_mapping_comes_back_whole_after_a_restart(benches, bench):
    bench.ok("save_assets", assets=[MOVE, KEYS])
    before = bench.state
    bench.ok("begin_agent_session")
    bench.ok("set_input_mappings", asset_path=KEYS, remove=[{"action": MOVE, "key": "s"}])
    assert len(stored(bench)) == 1
    bench.ok("save_assets", assets=[KEYS])
    bench = benches.reopen()
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == before


def test_what_the_engine_would_store_in_vain_is_refused(bench):
    for mistake in (
        {"key": "Spacebarr"},
        {"action": "/Game/Props/M_Crate"},
        {"modifiers": [{"class": "Hold"}]},
        {"modifiers": [{"class": "Negate", "w": True}]},
        {"triggers": [{"class": "TimedBase"}]},
    ):
        error = bench.refused_cleanly("set_input_mappings", asset_path=KEYS, mappings=[BACK | mistake])
        assert error["code"] in ("validation", "not_found"), error
