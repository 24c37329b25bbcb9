"""Pictures reach an MCP client as image blocks, by every route."""

import base64
import io
import random
from pathlib import Path

import pytest
from PIL import Image

from ue_agent_mcp import pictures
from ue_agent_mcp.stdio_client import envelope_of


def size_shown(result):
    _, block = result.content
    assert result.structured_content is None and not result.is_error
    with Image.open(io.BytesIO(base64.b64decode(block.data))) as picture:
        assert block.mime_type == picture.get_format_mimetype()
        return picture.size


@pytest.mark.anyio
async def test_every_route_gives_an_image_block(mcp_client):
    call = {"command": "capture_viewport", "params": {"width": 64}}
    assert size_shown(await mcp_client.call_tool("capture_viewport", {"width": 2000, "height": 100}))[0] == 1568
    for route in ("run_query", "run_command"):
        assert size_shown(await mcp_client.call_tool(route, call)) == (64, 36)
    job = {"job_id": envelope_of(await mcp_client.call_tool("start_job", call))["data"]["job_id"], "wait_seconds": 40}
    result = await mcp_client.call_tool("get_job", job)
    assert size_shown(result) == (64, 36)

    Path(envelope_of(result)["data"]["reply"]["data"]["image"]["file"]).unlink()
    assert "Take it again" in envelope_of(await mcp_client.call_tool("get_job", job))["warnings"][0]
    thumbnail = {"command": "export_asset_thumbnail", "params": {"asset_path": "SM_Crate"}}
    assert size_shown(await mcp_client.call_tool("batch", {"commands": [thumbnail]})) == (64, 64)


def test_a_noisy_picture_with_no_alpha_is_made_to_fit_and_stays_visible(tmp_path):
    noise = Image.frombytes("RGB", (1600, 900), random.Random(1).randbytes(1600 * 900 * 3))
    noise.putalpha(0)
    noise.save(tmp_path / "noise.png", compress_level=0)
    data, kind = pictures.fitted(tmp_path / "noise.png")
    assert len(base64.b64encode(data)) < 900_000 and kind == "image/jpeg"
    with Image.open(io.BytesIO(data)) as picture:
        assert picture.width / picture.height == pytest.approx(16 / 9, abs=0.01) and picture.width > 800
        assert picture.resize((1, 1)).getpixel((0, 0)) == pytest.approx((127, 127, 127), abs=5)


def test_a_reply_cannot_name_a_file_outside_the_captures(tmp_path):
    for path in ("/home/ada/private.png", r"C:\Users\ada\..\private.png"):
        (file,) = pictures.named_in({"data": {"image": {"file": path}}}, tmp_path)
        assert file == tmp_path / "Saved" / "UEAgent" / "captures" / "private.png"
