"""Calls over aiohttp, to OpenAI, Anthropic and every server that imitates them."""

import contextlib
import json
import math
import urllib.request
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit

import aiohttp
from pydantic_core import to_json

from tautau.models.model import Endpoint, Model, ModelError
from tautau.models.trouble import failure, failure_within, message_in
from tautau.models.wires import CHAT, MESSAGES, Wire
from tautau.models.wires.base import merged
from tautau.world.data import Json
from tautau.world.limits import exceeds

LARGEST_REPLY = 64 * 2**20  # bytes, streamed or not
DEEPEST_REPLY = 100
CONNECT_SECONDS = 20.0


@dataclass(frozen=True)
class Exchange:
    """One request to a model."""

    wire: Wire
    request: Json
    headers: Mapping[str, str] = field(default_factory=dict)
    on_event: Callable[[Json], None] = lambda event: None  # for a request that asks for a stream
    is_ours: bool = False  # and not a submission's or a builder's, which is sent as it is


async def complete(
    session: aiohttp.ClientSession,
    model: Model,
    endpoint: Endpoint,
    exchange: Exchange,
    seconds: float,
) -> Json:
    """The whole reply, whether or not it came as a stream."""
    wire = exchange.wire
    body = merged(wire.metered(exchange.request), wire.settings(model.wire_settings))
    body["model"] = model.served_name
    async with send(session, model, endpoint, wire.path, body, seconds, exchange.headers) as reply:
        if reply.status == 200 and reply.content_type == "text/event-stream":
            return await _follow(reply, exchange)
        text = await text_of(reply)
    if reply.status in (404, 405) and wire is not CHAT:  # the server may be well, and lack this
        raise ModelError("rejected", f"it is not served as {wire.title}: {message_in(text)}")
    if reply.status != 200:
        raise failure(reply.status, text, reply.headers)
    whole = _parse(text)
    if error := wire.trouble_in(whole):
        raise failure_within(error)
    if not wire.is_reply(whole):
        raise ModelError("transient", f"not a {wire.title} reply: {message_in(text)}")
    return whole


async def _follow(reply: aiohttp.ClientResponse, exchange: Exchange) -> Json:
    wire, events = exchange.wire, []
    async for data in _data(_bounded(reply)):
        if not (event := _parse(data)):  # such as [DONE]
            continue
        if error := wire.trouble_in(event):
            raise failure_within(error)
        events.append(event)
        exchange.on_event(event)
    whole = wire.assemble(events)
    if whole is None:
        raise ModelError("transient", "the stream broke off")
    return whole


async def text_of(reply: aiohttp.ClientResponse) -> str:
    return b"".join([chunk async for chunk in _bounded(reply)]).decode("utf-8-sig", "replace")


async def _bounded(reply: aiohttp.ClientResponse) -> AsyncIterator[bytes]:
    size = 0
    async for chunk in reply.content.iter_any():
        if (size := size + len(chunk)) > LARGEST_REPLY:
            raise ModelError("lasting", f"the reply is larger than {LARGEST_REPLY // 2**20} MiB")
        yield chunk


async def _data(chunks: AsyncIterator[bytes]) -> AsyncIterator[str]:
    """The data of each server-sent event. aiohttp's own line reader has too low a limit."""
    rest, lines = bytearray(), []
    async for chunk in chunks:
        rest += chunk
        if b"\n" not in chunk:
            continue
        *whole, rest = rest.split(b"\n")
        for line in whole:
            if line.startswith(b"data:"):
                lines.append(line[5:])
            elif lines and not line.strip():
                yield b"\n".join(lines).decode(errors="replace")
                lines = []
    yield b"\n".join([*lines, rest.removeprefix(b"data:")]).decode(errors="replace")


def _parse(text: str) -> Json:
    try:
        parsed = json.loads(text)
    except (ValueError, RecursionError):
        return {}
    if text.count("[") + text.count("{") > DEEPEST_REPLY and exceeds(
        parsed, math.inf, DEEPEST_REPLY
    ):
        return {}
    return parsed if isinstance(parsed, dict) else {}


@contextlib.asynccontextmanager
async def send(
    session: aiohttp.ClientSession,
    model: Model,
    endpoint: Endpoint,
    path: str,
    body: Json | None,
    seconds: float,
    headers: Mapping[str, str] | None = None,
) -> AsyncIterator[aiohttp.ClientResponse]:
    """One request. A stream may last for any time, so long as no pause lasts `seconds`."""
    headers, is_anthropic = dict(headers or {}), model.provider == "anthropic"
    if is_anthropic or path == MESSAGES.path:
        headers["anthropic-version"] = "2023-06-01"
    if endpoint.key and is_anthropic:
        headers["x-api-key"] = endpoint.key
    elif endpoint.key:
        headers["Authorization"] = f"Bearer {endpoint.key}"
    timeout = aiohttp.ClientTimeout(total=seconds, sock_connect=min(CONNECT_SECONDS, seconds * 0.9))
    if body and body.get("stream"):
        timeout = aiohttp.ClientTimeout(connect=CONNECT_SECONDS, sock_read=seconds)
    try:
        async with session.request(
            "GET" if body is None else "POST",
            endpoint.url + path,
            data=None if body is None else _payload(body),
            headers={**headers, **model.settings.get("extra_headers", {})},
            proxy=_proxy(endpoint.url),
            timeout=timeout,
        ) as response:
            yield response
    except aiohttp.ConnectionTimeoutError:
        raise Unheard("transient", f"cannot reach {endpoint.place}: no answer") from None
    except TimeoutError:
        raise Stalled("transient", f"no reply within {seconds:g} s") from None
    except aiohttp.ClientConnectorError as error:
        raise Unreachable("transient", f"cannot reach {endpoint.place}: {error.strerror}") from None
    except (aiohttp.ClientError, OSError) as error:
        # Not repr(): aiohttp's includes the request's headers.
        raise ModelError("transient", f"broken reply: {type(error).__name__}: {error}") from None


def _payload(body: Json) -> aiohttp.BytesPayload:
    """Each request repeats the policy, the tools and the history, so the encoder's speed counts."""
    try:
        data = to_json(body)
    except ValueError:  # such as a lone surrogate, which UTF-8 cannot hold and an escape can
        data = json.dumps(body).encode()
    return aiohttp.BytesPayload(data, content_type="application/json")


class Unreachable(ModelError):
    """Nothing is listening. It is worth a few retries, and fatal if it lasts."""


class Stalled(ModelError):
    """The time ran out. Each try is slow, and may be billed, so there are fewer."""


class Unheard(Unreachable, Stalled):
    """Connecting got neither a yes nor a no."""


@cache
def _proxy(url: str) -> str | None:
    """aiohttp's own `trust_env` would look this up again, in a thread, for every request."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(host):
        return None
    return urllib.request.getproxies().get(parts.scheme)
