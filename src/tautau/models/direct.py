"""Calls over aiohttp, to OpenAI, Anthropic and every server that imitates them."""

import contextlib
import json
import re
import urllib.request
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from urllib.parse import urlsplit

import aiohttp

from tautau.models.model import Endpoint, Model, ModelError, Trouble
from tautau.models.wires import CHAT, MESSAGES, Wire
from tautau.models.wires.base import merged
from tautau.world.data import Json

_OVERFLOW = re.compile(
    r"context[_ ](length|window|size)|maximum context|prompt is too long|too many tokens", re.I
)
_INVALID = re.compile(r"invalid_(request|prompt)|insufficient_quota")
QUOTED = 600  # characters of a server's error


def trouble_of(status: int, text: str) -> Trouble:
    if status in (401, 402, 403, 404) or "insufficient_quota" in text:
        return "fatal"
    if status in (408, 409, 429) or status >= 500:
        return "transient"
    return "overflow" if _OVERFLOW.search(text) else "rejected"


@dataclass(frozen=True)
class Exchange:
    """One request to a model."""

    wire: Wire
    request: Json
    headers: Mapping[str, str] = field(default_factory=dict)
    on_event: Callable[[Json], None] = lambda event: None  # for a request that asks for a stream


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
        text = (await reply.read()).decode(errors="replace")
    if reply.status in (404, 405) and wire is not CHAT:  # the server may be well, and lack this
        raise ModelError("rejected", f"it is not served as {wire.title}: {_message(text)}")
    if reply.status != 200:
        wait = re.fullmatch(r"\d+(\.\d+)?", reply.headers.get("Retry-After", ""))
        problem = f"HTTP {reply.status}: {_message(text)}"
        raise ModelError(trouble_of(reply.status, text), problem, float(wait[0]) if wait else None)
    whole = _parse(text)
    if not wire.is_reply(whole):
        raise ModelError("transient", f"not a {wire.title} reply: {_message(text)}")
    return whole


async def _follow(reply: aiohttp.ClientResponse, exchange: Exchange) -> Json:
    wire, events = exchange.wire, []
    async for data in _data(reply.content.iter_any()):
        if not (event := _parse(data)):  # such as [DONE]
            continue
        if error := wire.trouble_in(event):
            text = json.dumps({"error": error})
            is_the_requests = _OVERFLOW.search(text) or _INVALID.search(text)
            raise ModelError(trouble_of(400 if is_the_requests else 500, text), _message(text))
        events.append(event)
        exchange.on_event(event)
    whole = wire.assemble(events)
    if whole is None:
        raise ModelError("transient", "the stream broke off")
    return whole


async def _data(chunks: AsyncIterator[bytes]) -> AsyncIterator[str]:
    """The data of each server-sent event. aiohttp's own line reader has too low a limit."""
    rest, lines = b"", []
    async for chunk in chunks:
        *whole, rest = (rest + chunk).split(b"\n")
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
    timeout = aiohttp.ClientTimeout(total=seconds)
    if body and body.get("stream"):
        timeout = aiohttp.ClientTimeout(connect=seconds, sock_read=seconds)
    try:
        async with session.request(
            "GET" if body is None else "POST",
            endpoint.url + path,
            json=body,
            headers={**headers, **model.settings.get("extra_headers", {})},
            proxy=_proxy(endpoint.url),
            timeout=timeout,
        ) as response:
            yield response
    except TimeoutError:
        raise ModelError("transient", f"no reply within {seconds:g} s") from None
    except aiohttp.ClientConnectorError as error:
        raise Unreachable("transient", f"cannot reach {endpoint.place}: {error.strerror}") from None
    except (aiohttp.ClientError, OSError) as error:
        # Not repr(): aiohttp's includes the request's headers.
        raise ModelError("transient", f"broken reply: {type(error).__name__}: {error}") from None


class Unreachable(ModelError):
    """Nothing is listening. It is worth a few retries, and fatal if it lasts."""


@cache
def _proxy(url: str) -> str | None:
    """aiohttp's own `trust_env` would look this up again, in a thread, for every request."""
    parts = urlsplit(url)
    host = parts.hostname or ""
    if host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(host):
        return None
    return urllib.request.getproxies().get(parts.scheme)


def _message(text: str) -> str:
    try:
        text = str(json.loads(text)["error"]["message"])
    except (ValueError, LookupError, TypeError, RecursionError):
        text = text.strip() or "(empty)"
    return text[:QUOTED]
