import pytest
from playwright.sync_api import expect

from e2e.rig import browser as chromium
from e2e.rig.background import PATIENCE
from e2e.rig.lab import Lab
from e2e.screen import Screen

expect.set_options(timeout=PATIENCE * 1000)


@pytest.fixture(scope="session")
def browser_type_launch_args(browser_type_launch_args):
    return browser_type_launch_args | chromium.launch_options()


@pytest.fixture
def bare_lab(request):
    """Not started, and without Cockpit."""
    with Lab(version=getattr(request, "param", None)) as lab:
        yield lab
        assert lab.host is None or "Traceback" not in lab.log(), lab.log()


@pytest.fixture
def lab(bare_lab):
    return bare_lab.install().start().await_plugin()


@pytest.fixture(params=[chromium.PHONE, chromium.DESKTOP], ids=["phone", "desktop"])
def form(request):
    return request.param


@pytest.fixture
def visit(new_context, bare_lab):
    """Open the lab's CloudCLI, signed in, on a session if one is given."""
    errors = []

    def open_page(form=chromium.DESKTOP, session=None, **options):
        page = new_context(**form | chromium.signed_in(bare_lab) | options).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", lambda error: "blob:" in (error.stack or "") and errors.append(error))
        page.goto(bare_lab.url + (f"/session/{session.host_id}" if session else ""))
        return Screen(page)

    yield open_page
    assert not errors
