import asyncio
import socket
import threading

import pytest

from tautau.engagement.host.server import Reply, serve
from tautau.sandbox.unsealed import Unsealed
from tautau_sdk.transport import send


@pytest.fixture
async def ask():
    async def echo(request):
        said = [request.method, request.path, dict(request.query), request.body()]
        return Reply(202, [*said, request.headers.get("Note")], {"Retry-After": "1"})

    async with serve({"": echo}, print) as host:
        yield lambda *request: asyncio.to_thread(send, host.address(Unsealed()), *request)


async def test_a_request_and_its_reply_arrive_whole(ask):
    body = {"text": "é\r\n\r\n" * 200_000}
    reply = await ask("POST", "/a%20b?c=d", body, {"Note": "x: y"})
    assert (reply.status, reply.headers["retry-after"]) == (202, "1")
    assert reply.body == ["POST", "/a%20b", {"c": "d"}, body, "x: y"]
    assert (await ask("GET", "/")).body == ["GET", "/", {}, {}, None]
    assert (await ask("HEAD", "/")).body is None


@pytest.mark.parametrize(
    "path, headers", [("/a b", {}), ("/é", {}), ("/\n", {}), ("/", {"Note": "x\r\nOther: y"})]
)
async def test_text_that_would_break_the_request_is_refused(ask, path, headers):
    with pytest.raises(ValueError, match=r"URL-encoded|line break"):
        await ask("GET", path, None, headers)


@pytest.mark.parametrize("sent", [b"", b"HTTP/1.0 200 OK\r\nContent-Length: 3\r\n\r\n12"])
def test_half_a_reply_is_no_reply(tmp_path, monkeypatch, sent):
    def hang_up():
        with listener.accept()[0] as channel:
            channel.recv(4096)
            channel.sendall(sent)

    monkeypatch.chdir(tmp_path)
    with socket.create_server("host.sock", family=socket.AF_UNIX) as listener:
        threading.Thread(target=hang_up).start()
        with pytest.raises(ConnectionError):
            send("host.sock", "GET", "/")
