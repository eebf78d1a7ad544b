"""Chat Completions over aiohttp, for OpenAI and every server that imitates it."""

import json
import re
import urllib.request
from functools import cache
from urllib.parse import urlsplit

import aiohttp

from tautau.models.model import Endpoint, Model, ModelError, Trouble
from tautau.world.data import Json

_OVERFLOW = re.compile(
    r"context[_ ](length|window|size)|maximum context|prompt is too long|too many tokens", re.I
)
QUOTED = 600  # characters of a server's error


def trouble_of(status: int, text: str) -> Trouble:
    if status in (401, 402, 403, 404) or "insufficient_quota" in text:
        return "fatal"
    if status in (408, 409, 429) or status >= 500:
        return "transient"
    return "overflow" if _OVERFLOW.search(text) else "rejected"


async def complete(
    session: aiohttp.ClientSession, model: Model, endpoint: Endpoint, request: Json, seconds: float
) -> Json:
    body = {**request, **model.wire_settings, "model": model.served_name}
    status, data, wait = await send(session, model, endpoint, "/chat/completions", body, seconds)
    text = data.decode(errors="replace")
    if status != 200:
        raise ModelError(trouble_of(status, text), f"HTTP {status}: {_message(text)}", wait)
    try:
        reply: Json = json.loads(text)
        if not isinstance(reply["choices"][0]["message"], dict):
            raise TypeError
    except (ValueError, LookupError, TypeError, RecursionError):
        raise ModelError("transient", f"not a chat completion: {_message(text)}") from None
    return reply


async def send(
    session: aiohttp.ClientSession,
    model: Model,
    endpoint: Endpoint,
    path: str,
    body: Json | None,
    seconds: float,
) -> tuple[int, bytes, float | None]:
    """One request's status, body, and the wait that the server asks for."""
    headers = {"Authorization": f"Bearer {endpoint.key}"} if endpoint.key else {}
    try:
        async with session.request(
            "GET" if body is None else "POST",
            endpoint.url + path,
            json=body,
            headers={**headers, **model.settings.get("extra_headers", {})},
            proxy=_proxy(endpoint.url),
            timeout=aiohttp.ClientTimeout(total=seconds),
        ) as response:
            wait = re.fullmatch(r"\d+(\.\d+)?", response.headers.get("Retry-After", ""))
            return response.status, await response.read(), float(wait[0]) if wait else None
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
