"""World Partition: actors in packages of their own, not all of them loaded."""

import pytest

from bridge.support import DEMO, OPEN, without_identities


@pytest.fixture
def bench(either_bench):
    either_bench.person.open(OPEN)
    either_bench.ok("begin_agent_session")
    return either_bench


def stream(bench, verb, label):
    """The person loads or unloads an actor."""
    bench.python(f"""
        library = unreal.WorldPartitionBlueprintLibrary
        library.{verb}_actors([found.guid for found in library.get_actor_descs() if str(found.label) == {label!r}])
    """)


def work(bench):
    bench.lift("NearRock", 5)
    bench.ok("spawn_actor", source="PointLight", label="Fill")
    bench.ok("delete_actors", actors=["NearLamp"])


def test_answers_say_that_they_cover_loaded_actors_only(bench):
    listed = bench.call("list_actors")
    assert sorted(actor["label"] for actor in listed["data"]["actors"]) == ["Ground", "NearLamp", "NearRock"]
    assert {actor["level"] for actor in listed["data"]["actors"]} == {OPEN}
    edited = bench.call("set_transform", where={"label": "*Rock"}, location={"z": 5})
    for reply in (listed, edited, bench.call("get_world_info")):
        assert "loaded actors" in reply["warnings"][0]
    assert "loaded actors" in bench.refused("get_actor", actor="FarRock")["hint"]
    assert bench.now.location("FarRock") == (50_000, 0, 50)
    assert bench.ok("safety_status")["world_partition"]["enabled"] is True


def test_external_packages_are_reported_as_their_level(bench):
    work(bench)
    assert bench.ok("get_world_info")["unsaved"] == bench.ok("get_agent_session")["changed"] == [OPEN]
    assert [asset for asset in bench.ok("list_assets")["assets"] if "__External" in asset["path"]] == []
    assert bench.ok("save_level")["saved"] == bench.ok("get_agent_session")["saved"] == [OPEN]


def test_an_unsaved_external_actor_refuses_a_level_change(bench):
    bench.person.move("NearRock", 1, 2, 3)
    assert bench.refused_cleanly("open_level", level=DEMO)["code"] == "unsaved_changes"


@pytest.mark.parametrize("save", [("save_level", {}), ("save_assets", {"assets": [OPEN]})], ids=lambda call: call[0])
def test_a_save_writes_changed_new_and_deleted_actors(bench, save):
    work(bench)
    bench.ok(save[0], **save[1])
    assert (bench.dump()["disk"], bench.dump()["dirty"]) == (bench.state, [])
    assert bench.disk.labels() == ["FarLamp", "FarRock", "Fill", "Ground", "NearRock"]


@pytest.mark.parametrize("saved", [False, True])
def test_a_rollback_restores_the_level_and_its_files(bench, saved):
    before = bench.state
    work(bench)
    if saved:
        bench.ok("save_level")
    report = bench.ok("rollback_agent_session")
    assert (report["verdict"], report["resaved"]) == ("pass", [OPEN] if saved else [])
    assert bench.state == bench.dump()["disk"] == before


def test_a_rollback_saves_again_only_the_actors_that_the_person_left_alone(bench):
    bench.lift("NearRock", 5)
    bench.ok("save_level")
    bench.person.dim("NearLamp", 3)
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert (bench.disk.location("NearRock"), bench.disk.intensity("NearLamp")) == ((500, 0, 50), 5000)
    assert bench.now.intensity("NearLamp") == 3


def test_an_unloaded_actor_is_loaded_to_be_reverted(bench):
    before = bench.state
    stream(bench, "load", "FarLamp")
    bench.dim("FarLamp", 1)
    bench.ok("spawn_actor", source="PointLight", label="Fill", location=[60_000, 0, 0])
    bench.ok("save_level")
    stream(bench, "unload", "FarLamp")
    stream(bench, "unload", "Fill")
    assert bench.ok("get_agent_session")["undo"]["user_steps"] == 0
    assert bench.ok("rollback_agent_session", dry_run=True)["verdict"] == "pass"
    assert bench.ok("rollback_agent_session")["verdict"] == "pass"
    assert bench.state == bench.dump()["disk"] == before


def test_a_rollback_reaches_a_closed_partitioned_level(bench):
    before = bench.state
    stream(bench, "load", "FarRock")
    work(bench)
    bench.lift("FarRock", 5)
    bench.ok("save_level")
    bench.ok("open_level", level=DEMO)
    report = bench.ok("rollback_agent_session")
    assert (report["unresolved"], report["saved_on_disk"], report["resaved"]) == ([], [], [OPEN])
    assert without_identities(bench.state) == without_identities(bench.dump()["disk"]) == without_identities(before)


def test_a_rollback_works_after_a_restart(benches, bench):
    before = bench.disk
    work(bench)
    bench.ok("save_level")
    bench = benches.reopen()
    assert bench.ok("rollback_agent_session")["unresolved"] == []
    assert bench.disk.labels(OPEN) == before.labels()
    assert bench.disk.location("NearRock", OPEN) == (500, 0, 50)


def test_a_read_only_actor_file_refuses_edits_of_that_actor_alone(bench):
    package = bench.person.run("result = actor('NearRock').get_package().get_name()")
    bench.file(package).chmod(0o444)
    assert bench.refused_cleanly("delete_actors", actors=["NearRock"])["code"] == "read_only"
    bench.dim("NearLamp", 1)
    assert bench.now.intensity("NearLamp") == 1


def test_an_actor_spawned_and_deleted_between_saves_leaves_no_file(bench):
    before = bench.state
    bench.ok("spawn_actor", source="PointLight", label="Fill")
    bench.ok("delete_actors", actors=["Fill"])
    bench.ok("save_level")
    assert (bench.dump()["disk"], bench.dump()["dirty"]) == (before, [])
