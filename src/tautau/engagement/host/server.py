"""The host's side of the socket: an HTTP server that is a sandbox's one way out."""

import asyncio
import contextlib
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from tautau.sandbox.base import Mount, Sandbox
from tautau.sandbox.scratch import scratch
from tautau.world.data import Json

if TYPE_CHECKING:
    from aiohttp import web

LARGEST_BODY = 32 * 2**20
_SOCKET = "host.sock"
_quiet = logging.Logger("host")  # malformed requests are the sender's business, and not the user's
_quiet.disabled = True


class Refusal(Exception):
    """Becomes the one error envelope."""

    def __init__(self, status: int, code: str, message: str) -> None:
        super().__init__(message)
        self.reply = Reply(status, {"error": {"code": code, "message": message}})


@dataclass(frozen=True)
class Request:
    method: str
    path: str  # still URL-encoded
    query: Mapping[str, str]
    headers: Mapping[str, str]
    data: bytes
    # Sends server-sent events at once. If it is used, they are the reply, and a Reply is ignored.
    stream: Callable[[bytes], None] = lambda events: None

    def body(self) -> Json:
        try:
            body = json.loads(self.data or b"{}", parse_constant=_not_json)
        except (ValueError, RecursionError):
            raise Refusal(400, "invalid_request", "The body is not valid JSON") from None
        if not isinstance(body, dict):
            raise Refusal(400, "invalid_request", "The body must be a JSON object")
        return body


@dataclass(frozen=True)
class Reply:
    status: int
    body: Any
    headers: Mapping[str, str] = field(default_factory=dict)


Service = Callable[[Request], Awaitable[Reply]]


@dataclass(frozen=True)
class Host:
    mount: Mount

    def address(self, sandbox: Sandbox) -> str:
        return f"{sandbox.place(self.mount)}/{_SOCKET}"


@contextlib.asynccontextmanager
async def serve(
    services: Mapping[str, Service], on_bug: Callable[[Exception], None]
) -> AsyncIterator[Host]:
    """Each request goes to the first service whose key its path starts with.

    Leaving waits for requests under way, so that a model call is billed even if its caller died.
    """
    from aiohttp import web  # slow to import, and a report needs only the types above

    under_way: set[asyncio.Task[Reply]] = set()

    async def answer(request: Request) -> Reply:
        try:
            return await next(s for key, s in services.items() if request.path.startswith(key))(
                request
            )
        except Refusal as refusal:
            return refusal.reply
        except Exception as error:
            on_bug(error)
            return Refusal(500, "internal_error", "The host failed").reply

    async def handle(raw: web.BaseRequest) -> web.StreamResponse:
        data = bytearray()
        async for chunk in raw.content.iter_any():
            if len(data) <= LARGEST_BODY:  # the rest is read too, or the sender would see a reset
                data += chunk
        if len(data) > LARGEST_BODY:
            reply = Refusal(413, "request_too_large", "The request is too large").reply
        else:
            # Unbounded, so that a caller who stops reading holds up neither the call nor its bill.
            events: asyncio.Queue[bytes | None] = asyncio.Queue()
            path = raw.rel_url.raw_path
            request = Request(
                raw.method, path, raw.query, raw.headers, bytes(data), events.put_nowait
            )
            under_way.add(task := asyncio.create_task(answer(request)))
            task.add_done_callback(under_way.discard)
            task.add_done_callback(lambda _: events.put_nowait(None))
            if (first := await events.get()) is not None:
                return await _stream(raw, first, events)
            reply = task.result()
        return web.json_response(reply.body, status=reply.status, headers=reply.headers)

    with scratch() as folder:
        server = web.Server(handle, access_log=None, logger=_quiet)
        listener = await asyncio.get_running_loop().create_unix_server(
            server, f"{folder}/{_SOCKET}"
        )
        try:
            yield Host(Mount(folder, "/run/tautau"))
        finally:
            listener.close()
            current = asyncio.current_task()
            if current and current.cancelling():
                for task in under_way:
                    task.cancel()
            await asyncio.gather(*under_way, return_exceptions=True)
            await server.shutdown(0.1)


async def _stream(
    raw: "web.BaseRequest", first: bytes, rest: asyncio.Queue[bytes | None]
) -> "web.StreamResponse":
    from aiohttp import web

    response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})
    with contextlib.suppress(ConnectionError):
        await response.prepare(raw)
        await response.write(first)
        while (more := await rest.get()) is not None:
            await response.write(more)
    return response


def _not_json(word: str) -> None:
    raise ValueError(word)
