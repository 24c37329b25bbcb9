"""Task: "Check this map before I submit." """

import pytest

pytestmark = pytest.mark.anyio

MISTAKES = """
    def place(source, label, x):
        spawn = actors.spawn_actor_from_object if isinstance(source, unreal.Object) else actors.spawn_actor_from_class
        spawn(source, unreal.Vector(x, 0, 50)).set_actor_label(label)
    place(unreal.StaticMeshActor, "Nothing", 600)
    place(unreal.load_asset("/Game/Props/SM_Crate"), "Crate again", 200)
    assert levels.save_current_level()
    unreal.log_error("An error from this morning")

    def game_logic(_):
        if levels.is_in_play_in_editor():
            unreal.log_error("Accessed None trying to read property Key")
    unreal.register_slate_post_tick_callback(game_logic)
"""


async def test_check_this_map_before_i_submit(task):
    task.person.run(MISTAKES)
    task.editor.source_control(enabled=True)
    await task.begin("Check the map")
    before = task.editor.dump()
    mark = (await task.call("get_logs", limit=1))["end_cursor"]

    audit = await task.call("check_level")
    offenders = {actor["id"]: actor["label"] for finding in audit["findings"] for actor in finding["actors"]}
    assert audit["map_check_ran"] and {*offenders.values()} == {"Nothing", "Crate", "Crate again"}
    compiled = await task.call("compile_blueprints", folder="/Game")
    assert [problem["asset_path"] for problem in compiled["problems"]] == ["/Game/Blueprints/BP_Broken"]

    played = await task.call("run_play_test", seconds=0.5)
    (error,) = played["errors"]
    assert "Accessed None" in error["message"] and error["count"] > 1
    news = (await task.call("get_logs", cursor=mark, severity="error"))["entries"]
    assert error in news and "this morning" not in str(news)

    await task.call("select_actors", actors=list(offenders))
    await task.call("capture_viewport", where={"selected": True}, game_view=False, width=320)
    assert [block.type for block in task.result.content] == ["text", "image"]
    assert sorted(task.person.selection()) == sorted(offenders.values())

    ledger = await task.call("get_agent_session")
    assert ledger["changed"] == ledger["saved"] == []
    after = task.editor.dump()
    assert (after["state"], after["dirty"]) == (before["state"], [])
    await task.roll_back()
