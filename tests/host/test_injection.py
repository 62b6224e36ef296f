import stat

import pytest
from hypothesis import given
from hypothesis import strategies as st

from plugin_server.errors import Refusal
from plugin_server.host import injection

PAGE = (
    b"<!doctype html>\r\n<head>\n<!-- <script>\xc3\xa9 -->\n"
    b'<title>\xe2\x80\xa8</title> <link href="a.css"></head><body></body>'
)


@pytest.fixture
def page(tmp_path):
    path = tmp_path / "index.html"
    path.write_bytes(PAGE)
    path.chmod(0o664)
    return path


def test_one_loader_goes_before_the_stylesheets_and_comes_out_whole(page):
    injection.inject(page)
    first = page.stat()
    injection.inject(page)

    assert page.read_bytes() == PAGE.replace(b"<link", injection.loader() + b"<link")
    assert (page.stat().st_ino, stat.S_IMODE(first.st_mode)) == (first.st_ino, 0o664)
    assert injection.restore(page)
    assert (page.read_bytes(), list(page.parent.iterdir())) == (PAGE, [page])


def test_an_older_loader_is_replaced(page):
    page.write_bytes(injection.with_loader(PAGE, b"<script data-cockpit-loader>old()</script>"))
    injection.inject(page)
    assert page.read_bytes() == injection.with_loader(PAGE, injection.loader())


@given(st.binary(max_size=40).filter(lambda noise: b"<" not in noise and b"&" not in noise))
def test_the_place_is_right_whatever_bytes_come_before(noise):
    assert injection.with_loader(b"<head>" + noise + b"<link>", b"!") == b"<head>" + noise + b"!<link>"


def test_a_failed_write_leaves_the_page_whole_and_names_the_fix(page, monkeypatch):
    def refuse(_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr("os.fsync", refuse)
    with pytest.raises(Refusal, match=r"Permission denied.*chown"):
        injection.inject(page)
    assert (page.read_bytes(), list(page.parent.iterdir())) == (PAGE, [page])
