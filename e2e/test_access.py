"""Without a valid token, nothing gives data or acts."""

import json

import aiohttp
import psutil
import pytest

from e2e.rig.background import run
from plugin_server.web.commands import COMMANDS


def own_url(lab):
    (listening,) = (each for each in lab.server().net_connections("inet") if each.status == psutil.CONN_LISTEN)
    assert listening.laddr.ip == "127.0.0.1"
    return f"http://127.0.0.1:{listening.laddr.port}"


async def converse(url, *frames, until="", **headers):
    """Every frame that the server sends before it closes, or up to one of the type `until`."""
    async with aiohttp.ClientSession(headers=headers) as http, http.ws_connect(url) as socket:
        heard = [await socket.receive_json()]
        for frame in frames:
            await socket.send_str(frame if isinstance(frame, str) else json.dumps(frame))
        async for message in socket:
            heard.append(message.json())
            if heard[-1]["type"] == until:
                break
        return heard


async def status_of(url):
    async with aiohttp.ClientSession() as http, http.get(url) as response:
        return response.status


def test_no_data_and_no_action_without_a_valid_token(lab):
    session, url = lab.chat("A private prompt").done(), own_url(lab)
    archive = {"id": 1, "command": {"do": "archive", "session": session.id}}
    forged = lab.token.rpartition(".")[0] + ".AAAA"

    for opening in ({"token": ""}, {"token": forged}, {"token": "a\r\nb"}, {"token": 5}, archive, "not JSON"):
        assert [frame["type"] for frame in run(converse(f"{url}/ws", opening, archive))] == ["hello", "refused"]
    assert run(converse(f"{url}/ws", {"token": lab.token}, archive | {"token": forged}))[-1]["type"] == "refused"
    with pytest.raises(aiohttp.WSServerHandshakeError, match="403"):
        run(converse(f"{url}/ws", {"token": lab.token}, Origin="http://example.com"))
    for path in ("rpc/app.js", "assets/launcher-status.json"):
        assert run(status_of(f"{lab.url}/api/plugins/cockpit/{path}")) == 401
    assert not session.details()["isArchived"]

    assert "A private prompt" in json.dumps(run(converse(f"{url}/ws", {"token": lab.token}, archive, until="reply")))
    assert session.details()["isArchived"]


def test_no_command_of_any_kind_is_taken_without_a_valid_token_or_from_another_site(lab):
    url, stale = f"{own_url(lab)}/ws", lab.token.rpartition(".")[0] + ".AAAA"
    for name in COMMANDS:
        request = {"id": 1, "command": {"do": name}}
        for frames in ([request], [{"token": stale}, request]):
            assert [frame["type"] for frame in run(converse(url, *frames))] == ["hello", "refused"]
    with pytest.raises(aiohttp.WSServerHandshakeError):
        run(converse(f"{lab.url}/plugin-ws/cockpit?token={stale}"))
    assert [run(status_of(f"{own_url(lab)}/{path}")) for path in ("", "status", "app.js")] == [404, 404, 200]
    for private in (".cloudcli-cockpit", ".cloudcli-cockpit/server.sock"):
        assert (lab.home / private).stat().st_mode & 0o077 == 0


def test_a_bad_request_is_told_why(lab):
    def error_for(command):
        frames = {"token": lab.token}, {"id": 7, "command": command}
        reply = run(converse(f"{own_url(lab)}/ws", *frames, until="reply"))[-1]
        assert reply["id"] == 7
        return reply["error"]

    assert "no longer exists" in error_for({"do": "archive", "session": "../../etc"})
    assert error_for({"do": "move", "sessions": ["s"], "topic": "a]b"}).startswith("A topic has 1 to 60")
    assert "no such command" in error_for({"do": "launch"})
