from contextlib import ExitStack

import pytest

from panel.support import Page, chromium, running_panel


@pytest.fixture
def panel(mock_editor):
    with running_panel(mock_editor.project) as running:
        yield running


@pytest.fixture(scope="module")
def shared_browser():
    """Starts Chromium at the first use, since finding its programs takes a function's fixture."""
    started = []
    with ExitStack() as stack:

        def browser(*programs):
            if not started:
                started.append(stack.enter_context(chromium(*programs)))
            return started[0]

        yield browser


@pytest.fixture
def page(require_program, shared_browser, panel):
    page = Page(shared_browser(require_program("chromium"), require_program("chromedriver")))
    yield page.open(panel.url)
    page.open("about:blank")
    assert page.errors() == []
