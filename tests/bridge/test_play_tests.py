"""Timed play tests, frame statistics and automation tests."""

import json

import pytest

from bridge.test_play import is_playing

FALLS = {"static_mesh_component.mobility": "movable", "static_mesh_component.body_instance.simulate_physics": True}


def during_play(bench, code, after_frames=3):
    """The game's own logic, which runs on each frame from then on."""
    bench.person.run(f"""
        frames = []
        def tick(_):
            if levels.is_in_play_in_editor():
                frames.append(1)
                if len(frames) >= {after_frames}:
                    {code}
        unreal.register_slate_post_tick_callback(tick)
    """)


@pytest.mark.parametrize("simulate", [False, True])
def test_a_play_test_follows_actors_in_the_game_and_leaves_the_level_alone(either_bench, simulate):
    bench = either_bench
    bench.ok("spawn_actor", source="/Engine/BasicShapes/Cube", label="Lost", location=[5000, 0, -1048500])
    bench.ok("set_properties", targets=["Crate", "Lost"], values=FALLS)
    bench.lift("Crate", 400)
    before = bench.dump()
    watch = {"actors": ["Crate", "Lost", "Lamp"], "properties": ["light_component.intensity"]}
    report = bench.ok("run_play_test", seconds=1.5, simulate=simulate, **watch)
    crate, lost, lamp = (actor["samples"] for actor in report["actors"])
    heights = [sample["location"]["z"] for sample in crate]
    assert heights == sorted(heights, reverse=True) and heights[0] > 300 and heights[-1] == 50
    assert lost[0]["present"] and lost[-1]["present"] is False
    assert [sample["light_component.intensity"] for sample in lamp] == [5000]
    assert report["player"] is None if simulate else report["player"][0]["location"] == {"x": -400, "y": 0, "z": 92}
    assert (report["ended_by"], report["errors"]) == ("time", [])
    assert report["frame_stats"]["frames"] >= 4
    assert not is_playing(bench) and bench.dump() == before


def test_only_new_problems_are_reported_and_repeats_are_counted(bench):
    bench.person.run("unreal.log_error('From before')")
    during_play(bench, "unreal.log_error('Accessed None'); unreal.log_warning(f'Frame {len(frames)}')", 1)
    report = bench.ok("run_play_test", seconds=1)
    (error,) = report["errors"]
    assert (error["message"], error["count"]) == ("Accessed None", report["error_count"])
    assert report["warning_count"] == report["error_count"] > 2
    assert report["warnings"][0]["message"] == "Frame 1" and len(report["warnings"]) <= 20


def test_the_person_can_cut_a_play_test_short(benches):
    bench = benches.start()
    during_play(bench, "levels.editor_request_end_play()")
    assert bench.ok("run_play_test", seconds=100)["ended_by"] == "play_stopped"

    bench = benches.start()
    paused = json.dumps({"format": 1, "paused": True, "revoked": []})
    during_play(
        bench, f"import pathlib; pathlib.Path({str(bench.state_folder / 'controls.json')!r}).write_text({paused!r})"
    )
    assert bench.ok("run_play_test", seconds=100)["ended_by"] == "pause"
    assert not is_playing(bench)


def test_a_play_test_that_cannot_be_done_does_not_begin(bench):
    error = bench.refused_cleanly("run_play_test", actors=["Lamp"], properties=["light_component.intensty"])
    assert "intensity" in str(error["allowed"])
    assert bench.refused_cleanly("run_play_test", where={"label": "*"}, samples=50)["code"] == "limit_exceeded"
    assert not is_playing(bench)
    bench.editor.engine.levels.serve_play_request = lambda: bench.editor.engine.log.error("LogPlayLevel", "No pawn")
    assert bench.refused_cleanly("run_play_test")["errors"][0]["message"] == "No pawn"


def test_frame_statistics(bench):
    moments = [0.01 * frame for frame in range(20)] + [0.5]
    expected = {"frames": 20, "fps": 40, "median_ms": 10, "p95_ms": 310, "worst_ms": 310, "hitches": 1}
    assert bench.module("commands.play.frames").frame_statistics(moments) == expected
    first = bench.editor.engine.loop.frame
    assert 0 < bench.ok("get_frame_stats", seconds=0.05)["frames"] < bench.editor.engine.loop.frame - first


@pytest.fixture
def tested(bench):
    bench.configure('approval = "agent"')
    scripts = bench.project / "Content" / "Python"
    scripts.mkdir()
    (scripts / "test_doors.py").write_text("import pathlib; pathlib.Path(__file__).with_name('ran').touch()")
    (scripts / "test_keys.py").write_text("raise ValueError('The key is missing.')")
    return bench


def run_tests(bench, *tests):
    token = bench.refused("run_automation_tests", tests=list(tests))["confirm_token"]
    return bench.call("run_automation_tests", tests=list(tests), confirm_token=token)


def test_automation_tests_are_listed_and_run_with_their_own_errors(tested):
    doors, keys = tested.ok("list_automation_tests", query="python")["tests"]
    assert not (tested.project / "Content/Python/ran").exists()
    report = run_tests(tested, "doors", keys)["data"]
    assert (tested.project / "Content/Python/ran").exists()
    assert (report["result"], report["passed"], report["failed"], report["not_run"]) == ("fail", 1, 1, 0)
    assert report["tests"] == [
        {"name": keys, "result": "failed", "errors": ["LogPython: ValueError: The key is missing."]},
        {"name": doors, "result": "passed", "errors": []},
    ]
    assert run_tests(tested, "doors")["data"]["result"] == "pass"
    assert run_tests(tested, "windows")["error"]["code"] == "not_found"


def test_automation_tests_cannot_quit_the_editor_or_drop_unsaved_work(tested):
    for name in ("doors; Quit", "doors\nQuit", " "):
        assert tested.refused_cleanly("run_automation_tests", tests=[name])["code"] == "invalid_arguments"
    tested.person.dim("Lamp", 1)
    assert tested.refused_cleanly("run_automation_tests", tests=["doors"])["code"] == "unsaved_changes"
