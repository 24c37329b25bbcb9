"""Level Sequences."""

import pytest

from bridge.support import INTENSITY, OTHER

INTRO = "/Game/Cinematics/LS_Intro"
FADE = {"actor": "Lamp", "property": INTENSITY, "keys": [{"frame": 48, "value": 0.3}, {"frame": 0, "value": 9}]}
FIRST_CHANNEL = f"""
sequence = unreal.load_asset({INTRO!r})
track = next(track for binding in sequence.get_bindings() for track in binding.get_tracks())
section = track.get_sections()[0]
"""


@pytest.fixture
def bench(bench):
    bench.ok("begin_agent_session", name="Intro")
    bench.ok("spawn_actor", source="CineCameraActor", label="Shot", location=[0, 70, 200])
    bench.ok("create_sequence", asset_path=INTRO, fps=24, end=120)
    return bench


def edit(bench, **params):
    return bench.ok("edit_sequence", asset_path=INTRO, **params)


def found(record, kind):
    inners = record.get("components", {}).values()
    return [record] * record["class"].endswith(kind) + [deep for inner in inners for deep in found(inner, kind)]


def stored(bench, kind):
    return found(bench.now.assets[INTRO], kind)


def test_property_keys_go_on_the_component_under_the_engines_name(bench):
    shadows = {"actor": "Lamp", "property": "light_component.affects_world", "keys": [{"frame": 1, "value": 0}]}
    edit(bench, tracks=[FADE, shadows])
    assert [binding["label"] for binding in stored(bench, "Binding")] == ["Lamp", "LightComponent0"]
    assert [track["property_path"] for track in stored(bench, "Track")] == ["Intensity", "bAffectsWorld"]
    fade, switch = (section["channels"]["None"]["keys"] for section in stored(bench, "Section"))
    assert [key[:2] for key in fade] == [[0, 9], [48_000, pytest.approx(0.3)]]
    assert switch == [[1000, False, "CONSTANT"]]


def test_an_axis_without_keys_stays_where_the_actor_is(bench):
    keys = [{"frame": 24, "location": {"x": 5}, "rotation": {"yaw": 90}, "interpolation": "linear"}]
    edit(bench, tracks=[{"actor": "Shot", "property": "transform", "keys": keys}])
    channels = stored(bench, "Section")[0]["channels"]
    assert {name: channel["keys"] for name, channel in channels.items() if channel["keys"]} == {
        "Location.X": [[24_000, 5, "LINEAR"]],
        "Rotation.Z": [[24_000, 90, "LINEAR"]],
    }
    assert [channels[name]["default"] for name in ("Location.Y", "Location.Z", "Scale.X")] == [70, 200, 1]


def test_what_is_read_is_valid_input(bench):
    move = {"actor": "Shot", "property": "transform", "keys": [{"frame": 3, "location": [1, 2, 3]}]}
    bloom = {**FADE, "actor": "Shot", "property": "camera_component.post_process_settings.bloom_intensity"}
    edit(bench, tracks=[move, bloom], camera_cuts=[{"camera": "Shot", "start": 0, "end": 60}], bind=["Crate"])
    before, read = bench.state, bench.ok("get_sequence", asset_path=INTRO)
    assert [row["binding"] for row in read["bindings"]] == ["Crate", "Shot"]
    assert [row["property"] for row in read["tracks"]] == ["transform", bloom["property"]]
    tracks = [{name: row[name] for name in move} for row in read["tracks"]]
    edit(bench, tracks=tracks, **{name: read[name] for name in ("camera_cuts", "fps", "start", "end")})
    assert bench.state == before


def test_keys_are_replaced_and_no_keys_remove_the_track(bench):
    edit(bench, tracks=[FADE])
    bench.person.run(FIRST_CHANNEL + "section.set_range(0, 10)")
    edit(bench, tracks=[{**FADE, "keys": [{"frame": 20, "value": 1}]}])
    (section,) = stored(bench, "Section")
    assert (section["channels"]["None"]["keys"], section["end_tick"]) == ([[20_000, 1, "AUTO"]], 21_000)
    edit(bench, tracks=[{**FADE, "keys": []}])
    assert stored(bench, "Track") == []


def test_a_broadcast_rate_is_exact_and_the_range_can_move_past_its_end(bench):
    bench.ok("create_sequence", asset_path="/Game/LS_Tv", fps=29.97, start=1001, end=1234)
    tv = bench.now.assets["/Game/LS_Tv"]
    assert tv["display_rate"] == {"numerator": 30_000, "denominator": 1001}
    assert (tv["start_tick"], tv["end_tick"]) == (1001 * 4004, 1234 * 4004)


@pytest.mark.parametrize(
    ("params", "cause"),
    [
        ({"end": 0}, "end at frame 0"),
        ({"fps": 29.97}, "ticks"),
        ({"tracks": [FADE, FADE]}, "same property"),
        ({"tracks": [{**FADE, "property": "light_component.light_color"}]}, "cannot be keyed"),
        ({"tracks": [{**FADE, "property": "label"}]}, "cannot be keyed"),
        ({"tracks": [{**FADE, "property": "transform"}]}, "does not fit"),
        ({"tracks": [{**FADE, "property": "hidden"}]}, "is a switch"),
        ({"tracks": [{**FADE, "keys": FADE["keys"] * 2}]}, "two keys"),
        ({"camera_cuts": [{"camera": "Lamp", "start": 0, "end": 9}]}, "no camera"),
        ({"camera_cuts": [{"camera": "Shot", "start": n, "end": 9} for n in (0, 5)]}, "overlap"),
    ],
)
def test_a_mistake_is_refused_before_anything_is_written(bench, params, cause):
    assert cause in bench.refused_cleanly("edit_sequence", asset_path=INTRO, **params)["message"]


@pytest.mark.parametrize("lock", ["section.set_is_locked(True)", "sequence.set_read_only(True)", "track.add_section()"])
def test_what_the_person_locked_or_split_is_refused(bench, lock):
    edit(bench, tracks=[FADE])
    bench.person.run(FIRST_CHANNEL + lock)
    assert "locked" in bench.refused_cleanly("edit_sequence", asset_path=INTRO, tracks=[FADE])["message"]


def test_a_sequence_in_which_the_person_set_a_key_stays(bench):
    edit(bench, tracks=[FADE])
    bench.person.run(FIRST_CHANNEL + "section.get_all_channels()[0].add_key(unreal.FrameNumber(7), 1.0)")
    report = bench.ok("rollback_agent_session")
    assert [item["target"] for item in report["kept_user_edits"]] == [INTRO]
    assert len(stored(bench, "Section")[0]["channels"]["None"]["keys"]) == 3


def test_a_rollback_from_another_level_removes_it(bench):
    edit(bench, tracks=[FADE])
    bench.ok("save_assets", assets=[INTRO])
    bench.ok("save_level")
    bench.ok("open_level", level=OTHER)
    assert bench.ok("get_sequence", asset_path=INTRO)["bindings"] == [{"binding": "Lamp", "actor": None}]
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert INTRO not in bench.now.assets
