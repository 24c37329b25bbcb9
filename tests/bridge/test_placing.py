"""Measuring, tracing, snapping, varying, duplicating, and placing many actors."""

import itertools
import math
import shutil

import pytest
from pytest import approx

from bridge.support import OPEN, SM_CRATE, without_identities

COLUMN, BOULDER, CUBE = "/Game/Ruins/SM_Column", "/Game/Ruins/SM_Boulder", "/Engine/BasicShapes/Cube"


def spawn(bench, label, location, source=SM_CRATE, **more):
    bench.ok("spawn_actor", source=source, label=label, location=location, **more)


def spots(bench, stem):
    now = bench.now
    return sorted(now.location(label) for label in now.labels() if label.startswith(stem))


def in_world(bench, label):
    return bench.person.run(f"result = list(actor({label!r}).get_actor_location().to_tuple())")


def bottom(bench, label):
    return bench.person.run(f"at, half = actor({label!r}).get_actor_bounds(False); result = at.z - half.z")


def test_bounds_are_those_of_the_shape_or_else_the_pivot(bench):
    spawn(bench, "Rock", [0, 500, 0], BOULDER, rotation={"yaw": 90}, scale=2)
    data = bench.ok("get_bounds", actors=["Rock", "Lamp"])
    rock, lamp = data["bounds"]
    assert (rock["min"], rock["max"]) == ({"x": -120, "y": 320, "z": -40}, {"x": 120, "y": 640, "z": 220})
    assert lamp["min"] == lamp["max"] == {"x": 0, "y": 0, "z": 300}
    assert data["together"]["size"] == {"x": 240, "y": 640, "z": 340}
    assert bench.ok("get_bounds", assets=[COLUMN])["bounds"][0]["center"] == {"x": 0, "y": 0, "z": 200}
    assert "is a World" in bench.refused_cleanly("get_bounds", assets=[OPEN])["message"]


def test_a_trace_finds_the_nearest_surface_that_is_not_ignored(bench):
    crate, floor, nothing = bench.ok("trace_lines", starts=[[200, 0, 900], [0, 0, 900], [9000, 0, 900]])["hits"]
    assert (crate["actor"]["label"], crate["distance"], crate["normal"]["z"]) == ("Crate", 800, 1)
    assert (floor["actor"]["label"], floor["location"]["z"], nothing) == ("Floor", 0, None)
    assert bench.ok("trace_lines", starts=[200, 0, 900], ignore=["Crate"])["hits"][0]["actor"]["label"] == "Floor"
    sideways = {"starts": [[0, 0, 50]], "direction": [5, 0, 0]}
    assert bench.ok("trace_lines", **sideways)["hits"][0]["normal"] == {"x": -1, "y": 0, "z": 0}
    assert bench.ok("trace_lines", **sideways, distance=149)["hits"] == [None]
    assert bench.refused_cleanly("trace_lines", starts=[[0, 0, 0]], direction=[0, 0, 0])["code"] == "validation"


def test_snapping_drops_and_lifts_but_stacks_nothing(bench):
    places = {"RockHigh": [0, 500, 900], "RockLow": [0, 500, 400], "RockSunk": [0, -500, -60], "RockOut": [9000, 0, 70]}
    for label, location in places.items():
        spawn(bench, label, location, BOULDER, scale=1.5)
    reply = bench.call("snap_to_ground", where={"label": "Rock*"})
    assert [bench.now.location(label)[2] for label in places] == [30, 30, 30, 70]
    assert "RockOut" in reply["warnings"][0]
    bench.lift("RockSunk", -400)
    assert "from_above" in bench.refused_cleanly("snap_to_ground", actors=["RockSunk"])["hint"]
    bench.ok("snap_to_ground", actors=["RockSunk"], from_above=500, use_pivot=True, sink=5)
    assert bench.now.location("RockSunk") == (0, -500, -5)


def test_snapping_and_placing_lean_with_a_slope(bench):
    spawn(bench, "Ramp", [0, 5000, 0], "/Engine/BasicShapes/Plane", rotation={"pitch": 20, "roll": 10}, scale=20)
    spawn(bench, "Rock", [100, 5050, 900], BOULDER, rotation={"yaw": 70, "roll": 30})
    bench.ok("snap_to_ground", actors=["Rock"], align_to_slope=True)
    bench.ok("place_actors", sources=[BOULDER], points=[[-200, 4900, 900]], yaw_range=70, align_to_slope=True)
    for label in ("Rock", "SM_Boulder_1"):
        heights = bench.person.run(f"""
            rock, ramp = actor({label!r}).get_actor_transform(), actor("Ramp").get_actor_transform()
            feet = [rock.transform_location([x, y, -20]) for x in (-90, 70) for y in (-60, 60)]
            result = [ramp.inverse_transform_location(foot).z for foot in feet]
        """)
        assert heights == approx([0] * 4, abs=1e-4)
        assert bench.now.root(label)["relative_rotation"]["yaw"] == approx(70)


def test_a_hierarchy_moves_as_one(bench):
    bench.ok("attach_actors", actors=["Lamp"], parent="Crate")
    bench.ok("set_transform", actors=["Lamp", "Crate"], location={"z": 100}, relative=True)
    assert in_world(bench, "Lamp") == approx([0, 0, 400])
    bench.ok("snap_to_ground", actors=["Lamp", "Crate"])
    assert (in_world(bench, "Lamp"), in_world(bench, "Crate")) == (approx([0, 0, 300]), approx([200, 0, 50]))


def test_variation_follows_the_seed_whatever_else_is_chosen(bench):
    def varied(actors, **options):
        bench.ok("vary_transforms", actors=actors, yaw_range=[10, 80], **options)
        root = bench.now.root("Crate")
        bench.ok("undo")
        return root

    first = varied(["Crate"], scale_range=[2, 3], jitter={"x": 10})
    assert 10 <= first["relative_rotation"]["yaw"] <= 80 and 2 <= first["relative_scale3d"]["z"] <= 3
    assert 0 < abs(first["relative_location"]["x"] - 200) <= 10 and first["relative_location"]["z"] == 50
    assert varied(["Floor", "Crate"])["relative_rotation"] == first["relative_rotation"]
    assert varied(["Crate"], seed=2)["relative_rotation"] != first["relative_rotation"]


def test_a_grid_can_be_turned_hollow_and_on_the_ground(bench):
    grid = {"center": [0, 0, 500], "columns": 3, "rows": 4, "spacing": [400, 80, 0], "yaw": 90, "border_only": True}
    bench.ok("place_actors", sources=[COLUMN], grid=grid, label="Pillar", folder="Hall/North", on_ground=True)
    ring = [(x, y, 0) for x in (-120, -40, 40, 120) for y in (-400, 0, 400) if abs(x) == 120 or y]
    assert spots(bench, "Pillar_") == ring
    bench.ok("place_actors", sources=["PointLight"], points=[[1, 2, 3]], label="Pillar")
    assert bench.now.location("Pillar_11") == (1, 2, 3)
    assert bench.now.actor("Pillar_10")["folder"] == "Hall/North"


def test_a_scatter_repeats_keeps_its_distance_and_skips_the_void(bench):
    scatter = {"center": [0, 0, 500], "radius": 900, "count": 15, "min_distance": 250}
    for label, seed in (("A", 3), ("B", 3), ("C", 4)):
        bench.ok("place_actors", sources=[BOULDER, COLUMN], scatter=scatter, label=label, seed=seed)
    placed = spots(bench, "A_")
    assert len(placed) == 15 and placed == spots(bench, "B_") != spots(bench, "C_")
    assert min(itertools.starmap(math.dist, itertools.combinations(placed, 2))) >= 250
    assert max(math.hypot(x, y) for x, y, _ in placed) <= 900
    reply = bench.call("place_actors", sources=[BOULDER], points=[[0, 0, 9], [5000, 0, 9]], label="D", on_ground=True)
    assert (spots(bench, "D_"), bottom(bench, "D_1")) == ([(0, 0, 20)], 0)
    assert "1 of the 2" in reply["warnings"][0]


def test_actors_follow_a_spline_and_do_not_double_on_a_loop(bench):
    square = [[100, 0, 0], [500, 0, 0], [500, 400, 0], [100, 400, 0]]
    bench.ok("create_spline", points=square, label="Path", point_type="linear")
    bench.ok("place_actors", sources=[COLUMN], along={"spline": "Path", "count": 4}, label="Post")
    assert spots(bench, "Post_") == sorted(map(tuple, square))
    bench.ok("set_spline", actor="Path", closed=True)
    bench.ok("place_actors", sources=[COLUMN], along={"spline": "Path", "spacing": 200, "offset": {"y": 10}}, label="R")
    assert len(spots(bench, "R_")) == 8
    assert (bench.now.location("R_4"), bench.now.root("R_4")["relative_rotation"]["yaw"]) == ((490, 200, 0), 90)


@pytest.mark.parametrize(
    ("layout", "code", "cause"),
    [
        ({}, "invalid_arguments", "where the actors go"),
        ({"grid": {"center": [0, 0, 0], "spacing": {"x": 1}, "rows": 2}}, "validation", "spacing.y"),
        (
            {"grid": {"center": [0, 0, 0], "spacing": [1, 1, 1], "rows": 5000, "columns": 5000}},
            "limit_exceeded",
            "5000",
        ),
        ({"scatter": {"center": [0, 0, 0], "count": 50, "radius": 99, "min_distance": 99}}, "validation", "of 50 fit"),
        ({"scatter": {"center": [0, 0, 0], "count": 5}}, "invalid_arguments", "radius"),
        ({"along": {"spline": "Crate", "count": 2}}, "not_found", "no SplineComponent"),
        ({"points": [[9000, 0, 0]], "on_ground": True}, "not_found", "no ground"),
    ],
)
def test_a_layout_that_cannot_be_made_says_why(bench, layout, code, cause):
    error = bench.refused_cleanly("place_actors", sources=[CUBE], **layout)
    assert error["code"] == code and cause in error["message"]


def test_copies_keep_their_settings_and_hierarchy(either_bench):
    bench = either_bench
    bench.ok("set_transform", actors=["Crate"], rotation={"yaw": 90}, scale=2)
    bench.ok("attach_actors", actors=["Lamp"], parent="Crate")
    bench.ok("add_component", actors=["Crate"], name="Trigger", **{"class": "Box"})
    bench.dim("Lamp", 7)
    bench.person.select("Sun")
    before = bench.state
    bench.ok("duplicate_actors", actors=["Crate"], with_children=True, offset={"y": 300}, count=2)
    bench.ok("duplicate_actors", actors=["Lamp"], offset={"x": 50})
    assert [bench.person.parent_of(f"Lamp{n}") for n in (2, 3, 4)] == ["Crate2", "Crate3", "Crate"]
    assert [in_world(bench, "Lamp3"), in_world(bench, "Lamp4")] == [approx([0, 600, 300]), approx([50, 0, 300])]
    assert bench.now.intensity("Lamp3") == 7 and "Trigger" in bench.now.actor("Crate3")["components"]
    assert bench.person.selection() == ["Sun"]
    after = bench.state
    assert bench.ok("undo", steps=2)["verdict"] == "pass"
    assert bench.state == before
    bench.ok("redo")
    assert without_identities(bench.state) == without_identities(after)


def test_the_copy_of_a_locked_actor_can_be_taken_back_or_is_refused(bench):
    bench.person.edit("actor('Crate').set_editor_property('tags', ['Hero', 'AgentLocked'])")
    bench.ok("duplicate_actors", actors=["Crate"])
    assert bench.now.actor("Crate2")["tags"] == ["Hero"]
    assert bench.ok("undo")["verdict"] == "pass"
    bench.editor.lock_movement("Lamp")
    assert bench.refused_cleanly("duplicate_actors", actors=["Lamp"])["code"] == "locked"


@pytest.mark.parametrize(
    ("command", "params"),
    [
        ("snap_to_ground", {"where": {"label": "Filler_*"}, "sink": 1}),
        ("vary_transforms", {"where": {"label": "Filler_*"}, "yaw_range": [0, 9]}),
        ("assign_material", {"where": {"label": "Filler_*"}, "material": "/Game/Props/M_Unused"}),
        ("organize_actors", {"where": {"label": "Filler_*"}, "label": "F{n}"}),
        ("duplicate_actors", {"where": {"label": "Filler_*"}}),
    ],
)
def test_a_bulk_edit_lists_the_level_only_a_few_times(benches, command, params):
    bench, calls = benches.start(actors=20), []
    spawn(bench, "Field", [4000, 0, -50], CUBE, scale=[60, 10, 1])
    bench.editor.watch_calls(lambda name: bench.running_command() == command and calls.append(name))
    assert bench.ok(command, **params)["change_count"] == 20
    assert 0 < calls.count("EditorActorSubsystem.get_all_level_actors") <= 5


def test_copies_and_splines_in_a_partitioned_level_outlive_a_crash(benches, bench, tmp_path):
    bench.ok("open_level", level=OPEN)
    before = bench.state
    bench.ok("begin_agent_session")
    bench.ok("attach_actors", actors=["NearLamp"], parent="NearRock")
    bench.ok("duplicate_actors", actors=["NearRock"], with_children=True, offset={"y": 300})
    bench.ok("create_spline", points=[[0, 0, 0], [300, 400, 0]], label="Path")
    bench.ok("add_component", actors=["NearRock2"], **{"class": "Box"})
    # The files as a kill would leave them, without what a clean exit adds.
    shutil.copytree(bench.state_folder, tmp_path / "killed", ignore=shutil.ignore_patterns("*.lock"))
    benches.stop()
    shutil.rmtree(bench.state_folder)
    (tmp_path / "killed").rename(bench.state_folder)
    bench = benches.reopen()
    bench.person.open(OPEN)
    assert bench.ok("recover_work")["unresolved"] == []
    assert (bench.person.parent_of("NearLamp2"), in_world(bench, "NearLamp2")) == ("NearRock2", [0, 300, 300])
    assert "Box" in bench.now.actor("NearRock2")["components"] and "Spline" in bench.now.actor("Path")["components"]
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == before
