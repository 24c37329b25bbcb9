"""An editor that was started with -nullrhi."""

import pytest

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
