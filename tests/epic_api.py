"""Fixtures that give the index of Epic's real stub."""

import importlib.metadata
import os
import shutil
import time
from pathlib import Path

import pytest

from ue_agent_mcp.knowledge.building import build_index
from ue_agent_mcp.knowledge.index import ApiIndex
from ue_agent_mcp.knowledge.sources import STUB, find_source
from ue_agent_mcp.knowledge.stub_reader import read_stub


@pytest.fixture(scope="session")
def epic_stub():
    try:
        return Path(str(importlib.metadata.distribution("unreal-stub").locate_file("unreal/unreal.py")))
    except importlib.metadata.PackageNotFoundError:
        (pytest.fail if os.environ.get("UE_AGENT_CI") else pytest.skip)("Epic's stub comes with the dev extra.")


@pytest.fixture(scope="session")
def epic_index_file(epic_stub, tmp_path_factory):
    """Built once for the whole run: the first xdist worker to ask builds it, and the others wait."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if os.environ.get("PYTEST_XDIST_WORKER") else own) / "epic-index"
    file = folder / "index.sqlite"
    try:
        folder.mkdir()
    except FileExistsError:
        while not file.exists():
            assert not (folder / "failed").exists(), "Another worker could not build the index."
            time.sleep(0.2)
        return file
    try:
        build_index(read_stub(epic_stub), file)
    except BaseException:
        (folder / "failed").touch()
        raise
    return file


@pytest.fixture
def epic_index(epic_index_file):
    with ApiIndex(epic_index_file) as index:
        yield index


@pytest.fixture
def give_epic_index(epic_index_file):
    """Makes the index of Epic's stub a project's current one, without building it again."""

    def give(project):
        (project / STUB).parent.mkdir(parents=True, exist_ok=True)
        (project / STUB).touch()
        index_file = find_source(project).index_file
        index_file.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(epic_index_file, index_file)
        return project

    return give
