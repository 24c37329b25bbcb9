"""A studio's own commands: the example in docs/studio-commands.md, and the ways in which a file can be broken."""

import re
from pathlib import Path

import pytest

from ue_agent_mcp.catalog import built_in_catalog

PAGE = Path(__file__).parents[2] / "docs" / "studio-commands.md"
(EXAMPLE,) = re.findall(r"```python\n(.*?)```", PAGE.read_text(encoding="utf-8"), re.DOTALL)
HEAD = "import sys, unreal\nfrom ue_agent_bridge.studio import *\n"


def declared(signature, body="return {}", effect="READ", doc='"Does a thing."'):
    return f"@command(Effect.{effect})\ndef {signature}:\n    {doc}\n    {body}\n"


def write(project, **files):
    folder = project / "Content" / "Python" / "ue_agent_commands"
    folder.mkdir(parents=True, exist_ok=True)
    for name, code in files.items():
        (folder / f"{name}.py").write_text(code, encoding="utf-8-sig", newline="\r\n")


@pytest.fixture
def start(benches, bench):
    def start(**files):
        write(bench.project, **files)
        return benches.reopen()

    return start


def test_the_example_is_found_validated_previewed_and_rolled_back(mock_editor):
    write(mock_editor.project, lighting=EXAMPLE, clash=HEAD + declared("get_logs(context)"))
    mock_editor.stop()
    mock_editor.start()
    found = mock_editor.call("find_commands", query="dim lights")
    assert found["data"]["commands"][0]["name"] == "studio_dim_lights" and "get_logs never runs" in found["warnings"][0]
    assert "entries" in mock_editor.ok("get_logs")
    before, dim = mock_editor.dump()["state"], {"actors": "Lamp", "factor": 0.5}
    assert mock_editor.refused("studio_dim_lights", actors="Lamp", factor=2)["code"] == "invalid_arguments"
    assert mock_editor.refused("run_query", command="studio_dim_lights", params=dim)["code"] == "forbidden"
    preview = mock_editor.call("studio_dim_lights", **dim, dry_run=True)
    assert preview["data"]["change_count"] == 2 and "warnings" not in preview
    assert mock_editor.dump()["state"] == before

    read = """
        everyone = unreal.get_editor_subsystem(unreal.EditorActorSubsystem).get_all_level_actors()
        result = next(a.light_component.intensity for a in everyone if a.get_actor_label() == "Lamp")
    """
    intensity = mock_editor.python(read)
    mock_editor.ok("begin_agent_session")
    mock_editor.ok("studio_dim_lights", **dim)
    mock_editor.ok("batch", commands=[{"command": "studio_dim_lights", "params": dim}])
    assert mock_editor.python(read) == intensity / 4
    assert mock_editor.ok("studio_count_for_review") == {"count": 1}
    mock_editor.ok("rollback_agent_session")
    assert mock_editor.dump()["state"] == before


BROKEN = {
    "syntax": ("def f(:", "SyntaxError"),
    "raises": (declared("half_loaded(context)") + "1 / 0", "on line 7: ZeroDivisionError"),
    "exits": ("sys.exit(3)", "SystemExit"),
    "imports": ("from . import shared_user, _missing", "ImportError"),
    "replaces": (declared("spawn_actor(context)"), "already a built-in command"),
    "personal": (declared("selftest(context)"), "already a built-in command"),
    "repeats": (declared("studio_dim_lights(context)"), "ue_agent_commands.lighting"),
    "capitals": (declared("DoIt(context)"), "snake_case"),
    "undocumented": (declared("a(context)", doc=""), "docstring"),
    "no_context": (declared("b(name: str)"), "`context`"),
    "unhinted": (declared("c(context, name)"), "type hint"),
    "engine_hint": (declared("d(context, actor: unreal.Actor)"), "must be str, int"),
    "reserved": (declared("e(context, dry_run: bool)"), "dry_run"),
    "default": (declared("f(context, name: str = object())"), "must be JSON"),
    "permanent": (declared("g(context)", effect="PERMANENT"), "Effect.EDIT"),
    "bare": ("@command\ndef h(context): 'Doc.'", "Effect.READ"),
    "yields": (declared("i(context)", "yield"), "plain function"),
}


def test_each_broken_file_is_reported_and_costs_only_itself(start):
    sound = {
        "lighting": EXAMPLE,
        "_shared": "ANSWER = 42",
        "shared_user": HEAD + "from . import _shared\n" + declared("answer(context)", "return {'n': _shared.ANSWER}"),
    }
    bench = start(**sound, **{name: HEAD + code for name, (code, _) in BROKEN.items()})
    ping = bench.call("ping")
    assert ping["data"]["studio_commands"] == ["answer", "studio_count_for_review", "studio_dim_lights"]
    assert set(ping["warnings"]) >= set(ping["data"]["studio_problems"])
    bench.python("unreal.log_flush()")
    log = Path(bench.discovery["log_file"]).read_text(encoding="utf-8")
    for name, (_, cause) in BROKEN.items():
        (problem,) = (problem for problem in ping["data"]["studio_problems"] if f"/{name}.py" in problem)
        assert cause in problem and problem in log
    assert bench.request("GET", "/v1/hello").reply()["catalog_hash"] == built_in_catalog().hash
    assert bench.collect(bench.send("answer", {}))["data"] == {"n": 42}
    bench.ok("spawn_actor", source="PointLight", label="New")
    assert "New" in bench.now.labels()


CRATE = "chosen_actors(context, ['Crate'], None)[0]"
MISTAKES = [
    ("READ", "return {'at': unreal.Vector()}", "not JSON"),
    ("READ", f"return plan_transform({CRATE}, location={{'z': 9}})", "must return a dict"),
    ("READ", "sys.exit()", "SystemExit"),
    ("EDIT", "pass", "list of changes"),
    ("EDIT", "return 1 / 0", "ZeroDivisionError"),
    ("EDIT", f"return plan_transform({CRATE}, location=unreal.Vector())", "x, y, z"),
    ("EDIT", f"return [c for axis in 'xy' for c in plan_transform({CRATE}, location={{axis: 9}})]", "twice"),
]


def test_a_mistake_in_a_command_is_an_error_that_changes_nothing(start):
    commands = [declared(f"wrong_{n}(context)", body, effect) for n, (effect, body, _) in enumerate(MISTAKES)]
    bench = start(wrong=HEAD + "".join(commands))
    before = bench.dump()
    for n, (_, _, cause) in enumerate(MISTAKES):
        assert cause in bench.collect(bench.send(f"wrong_{n}", {}))["error"]["message"]
    assert bench.dump() == before


def test_every_plan_is_one_step_that_heeds_locks_and_rolls_back(start):
    body = f"""return [
        *plan_spawn('/Game/Props/SM_Crate', label='Spare', location={{'z': 7}}, folder='Props'),
        *plan_transform({CRATE}, location={{'z': 9}}),
        *plan_properties(find_asset('/Game/Props/M_Unused'), {{'two_sided': True}}),
        *plan_delete(chosen_actors(context, ['Lamp'], None)),
    ]"""
    bench = start(dressing=HEAD + declared("dress(context)", body, "EDIT"))
    before = bench.state
    assert bench.collect(bench.send("dress", {}, read_only=True))["error"]["code"] == "read_only"
    bench.configure('locked = ["/Game/Props/**"]')
    assert bench.collect(bench.send("dress", {}))["error"]["code"] == "locked"
    bench.configure()
    bench.ok("begin_agent_session")
    assert bench.collect(bench.send("dress", {}))["ok"]
    assert (bench.now.location("Spare"), bench.now.location("Crate")[2]) == ((0, 0, 7), 9)
    assert "Lamp" not in bench.now.labels() and bench.now.assets["/Game/Props/M_Unused"]["two_sided"]
    assert bench.dump()["undo"] == ["Agent: dress"]
    bench.ok("rollback_agent_session")
    assert bench.state == before


def test_every_public_name_is_documented(start):
    names = start(lighting=EXAMPLE).module("studio").__all__
    assert [name for name in names if not re.search(rf"`{name}\b", PAGE.read_text(encoding="utf-8"))] == []
