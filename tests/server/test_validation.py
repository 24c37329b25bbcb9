"""Argument spellings, against a schema that uses every keyword of the protocol."""

import json
from typing import Any

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ue_agent_mcp.arguments.calls import prepare
from ue_agent_mcp.catalog import Catalog
from ue_agent_mcp.envelope import Json, Refusal


def object_of(**properties: Json) -> Json:
    return {"type": "object", "properties": properties, "additionalProperties": False}


def record(name: str, schema: Json, effect: str = "edit") -> Json:
    flags = {"listed": False, "mutating": effect != "read", "reversible": False, "destructive": False}
    return {"name": name, "description": "", "domain": "test", "effect": effect, "input_schema": schema, **flags}


NUMBER, TEXT = {"type": "number"}, {"type": "string"}
XYZ = object_of(x=NUMBER, y=NUMBER, z=NUMBER)
EDIT = object_of(
    label={**TEXT, "minLength": 1, "maxLength": 20},
    count={"type": "integer", "minimum": 1, "maximum": 10, "default": 5},
    weight=NUMBER,
    dry_run={"type": "boolean"},
    expected_revision={"type": "integer"},
    mode={**TEXT, "enum": ["static", "movable"]},
    actors={"type": "array", "items": TEXT, "minItems": 1, "maxItems": 3},
    points={"type": "array", "items": {**XYZ, "x-kind": "vector"}},
    where=object_of(**{"class": TEXT, "selected": {"type": "boolean"}}),
    values={"type": "object", "minProperties": 1},
    location={**XYZ, "x-kind": "vector"},
    scale={**XYZ, "x-kind": "scale"},
    rotation={**object_of(pitch=NUMBER, yaw=NUMBER, roll=NUMBER), "x-kind": "rotation"},
)
COMMAND = {**TEXT, "x-kind": "command"}
NESTED = {**object_of(command=COMMAND, params={"type": "object", "x-kind": "params"}), "required": ["command"]}
CATALOG = Catalog.from_document(
    {
        "hash": "",
        "commands": [
            record("do_edit", EDIT),
            record("look", {**object_of(actor=TEXT), "required": ["actor"]}, "read"),
            record("ask", object_of(operation=COMMAND), "read"),
            record("job", NESTED, "control"),
            record("many", object_of(commands={"type": "array", "items": NESTED})),
        ],
    }
)


def refusal(command: str, arguments: Any) -> Json:
    with pytest.raises(Refusal) as raised:
        prepare(CATALOG, command, arguments)
    envelope = raised.value.envelope()
    assert envelope["revision"] is None
    assert envelope["error"]["made_no_changes"] is True
    assert envelope["error"]["hint"]
    return envelope["error"]


@pytest.mark.parametrize(
    ("name", "sent", "canonical"),
    [
        ("label", 12, "12"),
        ("label", "[1, 2]", "[1, 2]"),
        ("label", "null", "null"),
        ("count", "3", 3),
        ("count", 3.0, 3),
        ("count", " 3.0 ", 3),
        ("weight", "-1.5e2", -150.0),
        ("dry_run", "True", True),
        ("dry_run", "false", False),
        ("mode", "Movable", "movable"),
        ("actors", "Crate", ["Crate"]),
        ("actors", '["Crate", 7]', ["Crate", "7"]),
        ("actors", "[old] Crate", ["[old] Crate"]),
        ("points", [1, 2, 3], [{"x": 1.0, "y": 2.0, "z": 3.0}]),
        ("where", '{"Class": "Light", "selected": null}', {"class": "Light"}),
        ("values", '{"mesh": null, "Text": "8"}', {"mesh": None, "Text": "8"}),
        ("location", {"Z": "3"}, {"z": 3.0}),
        *[
            ("location", spelling, {"x": 1.0, "y": -2.0, "z": 3.5})
            for spelling in (
                [1, "-2", 3.5],
                "[1, -2, 3.5]",
                "(X=1.000000,Y=-2.000000,Z=3.500000)",
                "X=1 Y=-2 Z=3.5",
                "1, -2, 3.5",
                "(1 -2 3.5)",
            )
        ],
        ("scale", 2, {"x": 2.0, "y": 2.0, "z": 2.0}),
        ("scale", "0.5", {"x": 0.5, "y": 0.5, "z": 0.5}),
        ("rotation", "(Pitch=0,Yaw=90,Roll=5)", {"pitch": 0.0, "yaw": 90.0, "roll": 5.0}),
        ("rotation", "P=0 Y=90 R=5", {"pitch": 0.0, "yaw": 90.0, "roll": 5.0}),
    ],
)
def test_a_spelling_becomes_canonical(name: str, sent: Any, canonical: Any) -> None:
    assert json.dumps(prepare(CATALOG, "do_edit", {name: sent}).params) == json.dumps({name: canonical})


def test_null_is_omitted_and_no_default_is_added() -> None:
    assert prepare(CATALOG, "Do.Edit", {"count": None, "LABEL": "A"}).params == {"label": "A"}


@pytest.mark.parametrize(
    ("name", "sent", "complaint"),
    [
        ("label", True, "label is true"),
        ("label", "", "at least 1"),
        ("count", 11, "less than or equal to 10"),
        ("count", 2.5, "integer"),
        ("count", True, "integer"),
        ("weight", True, "number"),
        ("weight", "nan", "number"),
        ("weight", "1e999", "finite"),
        ("weight", float("inf"), "finite"),
        pytest.param("weight", 10**400, "64 bits", id="huge"),
        ("dry_run", "maybe", "boolean"),
        ("actors", [], "at least 1"),
        ("actors", ["a", "b", "c", "d"], "at most 3"),
        ("actors", ["a", None], "actors[1]"),
        ("values", {}, "empty"),
        ("values", '{"a": [NaN]}', "values.a: nan is not a finite"),
        ("location", [1, 2], "three numbers"),
        ("location", [1, None, 2], "three numbers"),
        ("location", 5, "location is 5"),
        ("location", "X=1 X=2", "location is"),
        ("location", {"x": 1, "X": 2}, "twice"),
        ("location", {"w": 1}, "location.w is not a known"),
        ("scale", True, "scale is true"),
        ("rotation", [0, 90, 0], "ambiguous"),
        ("rotation", "0, 90, 0", "ambiguous"),
        ("rotation", "X=0 Y=90 Z=0", "rotation.x is not a known"),
    ],
)
def test_a_bad_value_is_refused_with_its_cause(name: str, sent: Any, complaint: str) -> None:
    error = refusal("do_edit", {name: sent})
    assert error["code"] == "invalid_arguments"
    assert complaint in error["message"]


def test_refusals_offer_what_would_do() -> None:
    assert refusal("do_edit", {"locaton": [0, 0, 0]})["allowed"][0] == "location"
    assert refusal("do_edit", {"mode": "fixed"})["allowed"] == ["static", "movable"]
    assert refusal("look", {"actr": "Crate"})["hint"].startswith("Did you mean actor?")
    assert "actor is required" in refusal("look", {"actor": None})["message"]
    unknown = refusal("do_edti", {})
    assert (unknown["code"], unknown["allowed"][0]) == ("unknown_command", "do_edit")


def nested_lists(depth: int) -> Any:
    value: Any = []
    for _ in range(depth):
        value = [value]
    return value


@pytest.mark.parametrize(
    "values",
    [{"a": nested_lists(5000)}, '{"a":' + "[" * 100_000, {"a": [0] * 600_000}, {"a": "x" * 9_000_000}],
    ids=["deep", "deep text", "wide", "long"],
)
def test_absurd_input_is_refused(values: Any) -> None:
    assert refusal("do_edit", {"values": values})["code"] == "limit_exceeded"


def test_nested_calls_become_canonical_and_are_unwrapped() -> None:
    wrapped = {"command": "run_command", "params": {"command": "Do.Edit", "params": '{"count": "2"}', "dry_run": True}}
    call = prepare(CATALOG, "job", {"command": "many", "params": {"commands": wrapped}})
    assert call.params["params"] == {"commands": [{"command": "do_edit", "params": {"count": 2, "dry_run": True}}]}


def test_the_wrong_item_of_a_list_is_named() -> None:
    error = refusal("many", {"commands": [{"command": "do_edit"}, {"command": "do_edit", "params": {"count": 0}}]})
    assert error["message"].startswith("In many.commands[1]: do_edit: count is 0")


def test_a_server_command_cannot_be_nested() -> None:
    assert refusal("job", {"command": "find_commands"})["hint"] == "Call find_commands directly."


def test_a_command_that_is_only_asked_about_need_not_exist() -> None:
    assert prepare(CATALOG, "ask", {"operation": "Do.Edit"}).params == {"operation": "do_edit"}
    assert prepare(CATALOG, "ask", {"operation": "Nothing"}).params == {"operation": "Nothing"}


def test_run_command_hands_dry_run_to_writes_only() -> None:
    outer = {"dry_run": True, "expected_revision": 4}
    assert prepare(CATALOG, "run_command", {"command": "do_edit", **outer}).params == outer
    read = prepare(CATALOG, "run_command", {"command": "look", "params": {"actor": "A"}, **outer})
    assert read.params == {"actor": "A"}
    clash = refusal("run_command", {"command": "do_edit", "params": {"dry_run": False}, **outer})
    assert "disagree about dry_run" in clash["message"]


KEYS = st.sampled_from([*EDIT["properties"], "x", "Y", "yaw", "class"]) | st.text(max_size=3)
SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text('XYZP=(), 1.e-[]{}"\ud800', max_size=12)
VALUES = st.recursive(SCALARS, lambda inner: st.lists(inner, max_size=4) | st.dictionaries(KEYS, inner, max_size=3))


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(KEYS, VALUES, st.booleans())
def test_any_input_is_refused_or_becomes_stable_json(key: str, value: Any, as_text: bool) -> None:
    try:
        params = prepare(CATALOG, "do_edit", {key: json.dumps(value) if as_text else value}).params
    except Refusal as refused:
        assert refused.code == "invalid_arguments"
    else:
        assert prepare(CATALOG, "do_edit", json.loads(json.dumps(params, allow_nan=False))).params == params
