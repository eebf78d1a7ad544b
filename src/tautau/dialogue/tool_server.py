"""A conversation's tools at an address: over plain HTTP, and over MCP."""

import contextlib
import hmac
import ipaddress
import json
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from typing import Any, NoReturn, Protocol

from aiohttp import web

import tautau
from tautau.errors import InputError
from tautau.world.data import Json
from tautau.world.messages import Message

LARGEST_BODY = 16 * 2**20
STATELESS = "2026-07-28"  # the version of MCP that has no handshake
HANDSHAKES = ("2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05")
NO_ANSWER = "The tool gave no answer: the conversation has ended, or it is not the agent's turn."
Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]
_quiet = logging.Logger("tools")  # a malformed request is its sender's business
_quiet.disabled = True


class Desk(Protocol):
    """What one conversation offers to its agent."""

    @property
    def policy(self) -> str: ...

    @property
    def tools(self) -> list[Json]:
        """As a Chat Completions request lists them."""

    async def call(self, name: str, arguments: Json) -> Message | None:
        """The result, which may be a refusal. None if there is none, as when the tool has a bug."""


class Refused(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


def parsed(data: bytes | str) -> Any:
    """Raises ValueError. NaN and infinity would pass into the records."""

    def refuse(word: str) -> NoReturn:
        raise ValueError(word)

    def number(text: str) -> float:
        return value if abs(value := float(text)) != float("inf") else refuse(text)

    try:
        return json.loads(data, parse_constant=refuse, parse_float=number)
    except RecursionError:
        raise ValueError("too deep") from None


async def body_of(request: web.Request) -> Json:
    try:
        body = parsed((await request.read()).strip() or b"{}")
    except ValueError:
        raise Refused(400, "The body is not valid JSON.") from None
    if not isinstance(body, dict):
        raise Refused(400, "The body must be a JSON object.")
    return body


def tool_routes(prefix: str, desk_of: Callable[[web.Request], Desk]) -> list[web.RouteDef]:
    async def listing(request: web.Request) -> web.Response:
        desk = desk_of(request)
        return web.json_response({"policy": desk.policy, "tools": desk.tools})

    async def call(request: web.Request) -> web.Response:
        answer = await desk_of(request).call(request.match_info["tool"], await body_of(request))
        if answer is None:
            raise Refused(409, NO_ANSWER)
        return web.json_response({"content": answer.text, "is_error": answer.is_error})

    async def mcp(request: web.Request) -> web.Response:
        reply = await mcp_reply(desk_of(request), await request.read())
        return web.Response(status=202) if reply is None else web.json_response(reply)

    return [
        web.get(f"{prefix}/tools", listing),
        web.post(f"{prefix}/tools/{{tool}}", call),
        web.post(f"{prefix}/mcp", mcp),
    ]


async def mcp_reply(desk: Desk, data: bytes) -> Json | None:
    """The answer to one JSON-RPC message, or None to a notification. All state is the desk's, so
    a client may reconnect at will."""
    try:
        request = parsed(data)
    except ValueError:
        return _rpc_error(None, -32700, "Not valid JSON.")
    if not isinstance(request, dict) or not isinstance(params := request.get("params") or {}, dict):
        return _rpc_error(None, -32600, "Send one request, as an object.")
    if "id" not in request or "method" not in request:
        return None
    try:
        result = await _mcp_result(desk, request["method"], params)
    except Refused as error:
        return _rpc_error(request["id"], error.status, str(error))
    return {"jsonrpc": "2.0", "id": request["id"], "result": result}


async def _mcp_result(desk: Desk, method: object, params: Json) -> Json:
    server = {"name": "tautau", "version": tautau.__version__}
    complete = {"resultType": "complete"}
    uncached = {**complete, "ttlMs": 0, "cacheScope": "private"}
    if method in ("initialize", "server/discover"):
        about = {"capabilities": {"tools": {}}, "instructions": desk.policy}
        if method == "server/discover":
            signed = {"_meta": {"io.modelcontextprotocol/serverInfo": server}}
            return {**about, **uncached, **signed, "supportedVersions": [STATELESS]}
        wanted = params.get("protocolVersion")
        version = wanted if wanted in HANDSHAKES else HANDSHAKES[0]
        return {**about, "protocolVersion": version, "serverInfo": server}
    if method == "ping":
        return {}
    if method == "tools/list":
        tools = [
            {"name": f["name"], "description": f["description"], "inputSchema": f["parameters"]}
            for f in (tool["function"] for tool in desk.tools)
        ]
        return {**uncached, "tools": tools}
    if method != "tools/call":
        raise Refused(-32601, "This server has tools, and nothing else.")
    name, arguments = params.get("name"), params.get("arguments") or {}
    if not (isinstance(name, str) and isinstance(arguments, dict)):
        raise Refused(-32602, "Give a tool's name, and its arguments as an object.")
    if (answer := await desk.call(name, arguments)) is None:
        raise Refused(-32603, NO_ANSWER)
    content = [{"type": "text", "text": answer.text}]
    return {**complete, "content": content, "isError": answer.is_error}


def _rpc_error(number: object, code: int, message: str) -> Json:
    return {"jsonrpc": "2.0", "id": number, "error": {"code": code, "message": message}}


def is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def application(token: str | None = None, local: bool = False, public: Any = ()) -> web.Application:
    """With `token`, every path but the `public` ones needs it. With `local`, a request must name
    this machine and come from no other site's page, since a browser can reach loopback too."""

    def admit(request: web.Request) -> None:
        if token and request.path not in public:
            given = request.headers.get("Authorization", "").partition(" ")[2].strip()
            if not hmac.compare_digest(given.encode(errors="replace"), token.encode()):
                raise Refused(401, "Send the token, as Authorization: Bearer TOKEN.")
        origin = request.headers.get("Origin", f"http://{request.host}")
        name = request.host if request.host.endswith("]") else request.host.rsplit(":", 1)[0]
        if local and not (is_loopback(name) and origin == f"http://{request.host}"):
            raise Refused(403, "Without a token, this server answers only its own machine.")

    @web.middleware
    async def guard(request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            admit(request)
            return await handler(request)
        except web.HTTPError as error:
            status, message = error.status, error.reason
        except (Refused, InputError) as error:
            status, message = getattr(error, "status", 400), str(error)
        return web.json_response({"error": {"message": message}}, status=status)

    return web.Application(middlewares=[guard], client_max_size=LARGEST_BODY)


@contextlib.asynccontextmanager
async def listening(app: web.Application, host: str, port: int) -> AsyncIterator[str]:
    """Gives the address."""
    runner = web.AppRunner(app, access_log=None, logger=_quiet, shutdown_timeout=1)
    await runner.setup()
    try:
        try:
            await web.TCPSite(runner, host, port).start()
        except (OSError, OverflowError, UnicodeError) as error:
            raise InputError(f"Cannot listen on {host}, port {port}: {error}") from None
        yield f"http://{f'[{host}]' if ':' in host else host}:{runner.addresses[0][1]}"
    finally:
        await runner.cleanup()
