"""The model client: one pool of connections, with retries, timeouts and usage."""

import asyncio
import json
import random
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Self

import aiohttp

from tautau.errors import InputError
from tautau.models import direct, via_litellm
from tautau.models.cost import usage_of
from tautau.models.direct import Exchange
from tautau.models.keys import redact
from tautau.models.model import Endpoint, Model, ModelError
from tautau.models.wires import CHAT, Wire
from tautau.world.data import Json
from tautau.world.transcript import Usage

ATTEMPTS = 5
REQUEST_SECONDS = 600.0
LONGEST_WAIT = 60.0
PROBE_SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class Completion:
    body: Json  # in the format of the request, whoever served it
    usage: Usage

    @property
    def message(self) -> Json:
        message: Json = self.body["choices"][0]["message"]
        return message


class Client:
    def __init__(self, retry_delay: float = 1.0) -> None:
        self._retry_delay = retry_delay

    async def __aenter__(self) -> Self:
        # No cap on connections: the run's concurrency is the only limit.
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    async def complete(self, model: Model, request: Json, role: str) -> Completion:
        """The model's reply. Its own settings win over the request's. Raises ModelError."""
        return await self.exchange(model, Exchange(CHAT, request), role)

    async def exchange(self, model: Model, exchange: Exchange, role: str) -> Completion:
        """As `complete`, in any format that the model speaks, streamed or not."""
        wire, request = exchange.wire, exchange.request
        endpoint = model.endpoint(wire)
        seconds = float(model.settings.get("timeout") or REQUEST_SECONDS)
        attempt, begun = 0, False

        def on_event(event: Json) -> None:
            nonlocal begun
            begun = True  # and so it cannot be tried again
            exchange.on_event(event)

        watched = replace(exchange, on_event=on_event)
        while True:
            try:
                if endpoint is None:
                    whole = {k: v for k, v in request.items() if not k.startswith("stream")}
                    body = await via_litellm.complete(model, whole, seconds)
                else:
                    body = await direct.complete(self._session, model, endpoint, watched, seconds)
                if request.get("stream") and not begun:
                    for event in wire.events(body):
                        exchange.on_event(event)
                return Completion(body, usage_of(role, model, wire.usage(body)))
            except ModelError as error:
                attempt += 1
                if error.trouble != "transient" or attempt == ATTEMPTS or begun:
                    trouble = "fatal" if isinstance(error, direct.Unreachable) else error.trouble
                    message = redact(f"{model.name}: {error}", model.settings)
                    raise ModelError(trouble, message) from None
                backoff = self._retry_delay * 2 ** (attempt - 1) * random.uniform(0.25, 0.75)
                await asyncio.sleep(min(LONGEST_WAIT, max(backoff, error.retry_after or 0)))

    async def check(self, models: Iterable[tuple[str, Model]], wire: Wire = CHAT) -> None:
        """Finds a missing key, server or model, given (role, model), and spends no token."""
        servers: dict[Endpoint, list[tuple[str, Model]]] = {}
        for role, model in models:
            try:
                endpoint = check_key(model, wire)
            except InputError as error:
                raise InputError(f"The {role}'s model: {error}") from None
            if endpoint:
                servers.setdefault(endpoint, []).append((role, model))
        for endpoint, served in servers.items():
            listed = await self._listed(*served[0], endpoint)
            absent = [(r, m) for r, m in served if not any(m.served_name in n for n in listed)]
            # Some servers answer to any name. One that lists some of ours does go by its list.
            if absent and len(absent) < len(served):
                role, model = absent[0]
                raise InputError(
                    f"The {role}'s model: {endpoint.place} does not serve {model.served_name!r}. "
                    f"It lists {', '.join(listed[:12])}."
                )

    async def _listed(self, role: str, model: Model, endpoint: Endpoint) -> list[str]:
        try:
            asked = direct.send(self._session, model, endpoint, "/models", None, PROBE_SECONDS)
            async with asked as reply:
                status, data = reply.status, await reply.read()
        except direct.Unreachable as error:
            raise InputError(f"The {role}'s model: {model.name}: {error}") from None
        except ModelError:
            return []
        # A restricted key may be barred from the list and still be good for completions.
        if status == 401 and b"scope" not in data:
            raise InputError(
                f"The {role}'s model: {endpoint.place} refuses the key for {model.name}. "
                f"Check {endpoint.key_variable}."
            )
        try:
            return [str(entry["id"]) for entry in json.loads(data)["data"]]
        except (ValueError, LookupError, TypeError):
            return []


def check_key(model: Model, wire: Wire = CHAT) -> Endpoint | None:
    """Raises if the model plainly cannot be called. Sends nothing."""
    if not model.speaks(wire):
        raise InputError(
            f"{model.name} cannot be called in the {wire.title} format. Name a model whose "
            "provider serves it, or openai/NAME with the address of a proxy that translates."
        )
    endpoint = model.endpoint(wire)
    if endpoint is None:
        via_litellm.check(model)
    elif endpoint.is_public and not endpoint.key:
        raise InputError(f"{model.name} needs a key: set {endpoint.key_variable}, or use .env.")
    return endpoint
