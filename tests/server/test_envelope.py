import json

import pytest

from ue_agent_mcp.envelope import MAX_REPLY_CHARACTERS, Json, Refusal, render, success

WIDE = {f"key{number}": "x" * 200 for number in range(30)}


def test_a_reply_that_fits_is_whole() -> None:
    envelope = success({"label": "Tür 门", "rows": list(range(5000))})
    assert json.loads(render(envelope)) == envelope


@pytest.mark.parametrize(
    "data",
    [{"text": "x" * 100_000}, {"rows": [{"label": "Crate"}] * 50_000}, dict.fromkeys(WIDE, dict.fromkeys(WIDE, WIDE))],
    ids=["long text", "long list", "wide objects"],
)
def test_a_reply_that_is_too_long_is_cut_and_says_so(data: Json) -> None:
    refusal = Refusal("engine_error", "It broke.", "Try less.", made_no_changes=False, detail=data).envelope()
    for envelope in (success(data), refusal):
        text = render({**envelope, "warnings": ["x"]})
        cut = json.loads(text)
        assert len(text) <= MAX_REPLY_CHARACTERS
        assert cut["ok"] == envelope["ok"]
        assert "was cut" in cut["warnings"][-1]
    assert (cut["error"]["code"], cut["error"]["made_no_changes"]) == ("engine_error", False)


def test_a_lone_surrogate_does_not_break_the_wire() -> None:
    assert json.loads(render(success({"file": "a\ud800b"})).encode())["data"] == {"file": "a?b"}
