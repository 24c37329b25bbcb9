"""An editor that was started with -nullrhi."""

import pytest

from bridge.support import SM_CRATE, without_identities

HEADLESS = "-NullRHI -unattended"


@pytest.mark.parametrize("engine", ["5.6", "5.8"])
def test_play_is_refused_as_safety_check_foretells(benches, engine):
    bench = benches.start(engine=engine, command_line=HEADLESS)
    assert bench.ok("get_capabilities")["headless"]
    assert bench.ok("safety_check", operation="start_play")["verdict"] == "unsafe"
    error = bench.refused("start_play")
    assert (error["code"], error["made_no_changes"]) == ("requires_live_editor", True)
    assert not bench.person.run("result = levels.is_in_play_in_editor()")


def test_an_editor_that_draws_off_screen_can_play(benches):
    bench = benches.start(command_line="-RenderOffscreen -unattended -log=no-nullrhi.log")
    assert not bench.ok("get_capabilities")["headless"]
    bench.ok("start_play")
    assert bench.person.run("result = levels.is_in_play_in_editor()")


def test_actors_are_spawned_as_in_a_live_editor_and_rolled_back(benches):
    def spawn_all(bench):
        before = bench.state
        bench.ok("begin_agent_session")
        for source in ("PointLight", "PointLight", SM_CRATE):
            bench.ok("spawn_actor", source=source, location=[1, 2, 3])
        bench.ok("spawn_actor", source=SM_CRATE, label="Named", scale=[2, 2, 2])
        during = without_identities(bench.state)
        assert bench.ok("rollback_agent_session")["verdict"] == "pass"
        assert bench.state == before
        return during

    assert spawn_all(benches.start(command_line=HEADLESS)) == spawn_all(benches.start())


@pytest.mark.parametrize(
    ("params", "code"),
    [
        ({"source": "PostProcessVolume"}, "requires_live_editor"),
        ({"source": "PostProcessVolume", "dry_run": True}, "requires_live_editor"),
        ({"source": "Light"}, "validation"),
    ],
)
def test_what_cannot_be_spawned_is_refused(benches, params, code):
    bench = benches.start(command_line=HEADLESS)
    before = bench.state
    assert bench.refused("spawn_actor", **params)["code"] == code
    assert bench.state == before
