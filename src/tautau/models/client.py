"""The model client: one pool of connections, with pacing, retries, timeouts and usage."""

import asyncio
import copy
import json
import logging
import random
import time
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Self

import aiohttp

from tautau.errors import InputError
from tautau.models import direct, via_litellm
from tautau.models.cost import usage_of
from tautau.models.direct import Exchange
from tautau.models.keys import redact
from tautau.models.model import Endpoint, Model, ModelError, Trouble
from tautau.models.pacing import Allowance, Lane
from tautau.models.prompt_cache import with_breakpoints
from tautau.models.replies import Tape, request_key
from tautau.models.trouble import message_in, trouble_of, unsupported
from tautau.models.wires import CHAT, Wire
from tautau.world.data import Json
from tautau.world.transcript import Usage

ATTEMPTS = 5
STALLS = 2
THROTTLES = 8  # in a row, with no reply to any request between them: over a minute of backoff
REQUEST_SECONDS = 600.0
LONGEST_BACKOFF = 60.0
PROBE_SECONDS = 10.0
_log = logging.getLogger("tautau")


@dataclass(frozen=True, slots=True)
class Completion:
    body: Json  # in the format of the request, whoever served it
    usage: Usage

    @property
    def message(self) -> Json:
        message: Json = self.body["choices"][0]["message"]
        return message


class Client:
    def __init__(
        self,
        retry_delay: float = 1.0,
        allowances: Mapping[str, Allowance] | None = None,
        *,
        seconds: float | None = None,
        offline: bool = False,
    ) -> None:
        """`seconds` shortens a trial's wait for a reply. Offline, only a tape is asked."""
        self._retry_delay, self._allowances = retry_delay, allowances or {}
        self._seconds = min(REQUEST_SECONDS, seconds or REQUEST_SECONDS)
        self._lanes: dict[tuple[str | None, str | None], Lane] = {}
        self._dropped: dict[str, set[str]] = {}  # by model: settings that it has refused
        self.tape: Tape | None = None
        self.offline = offline
        self._is_a_trials = False
        self.held_up = 0.0  # seconds that a trial has lost to queues, failed tries and backoff

    async def __aenter__(self) -> Self:
        # No cap on connections: the run's concurrency is the only limit.
        self._session = aiohttp.ClientSession(connector=aiohttp.TCPConnector(limit=0))
        return self

    async def __aexit__(self, *_: object) -> None:
        await self._session.close()

    def for_trial(self, tape: Tape | None) -> Self:
        """The same connections and lanes, with one trial's cached replies and its own delays."""
        own = copy.copy(self)
        own.tape, own._is_a_trials, own.held_up = tape, True, 0.0
        return own

    async def complete(self, model: Model, request: Json, role: str) -> Completion:
        """The model's reply. Its own settings win over the request's. Raises ModelError."""
        return await self.exchange(model, Exchange(CHAT, request, is_ours=True), role)

    async def exchange(self, model: Model, exchange: Exchange, role: str) -> Completion:
        """As `complete`, in any format that the model speaks, streamed or not."""
        wire, request, begun = exchange.wire, exchange.request, list[bool]()

        def on_event(event: Json) -> None:
            begun[:] = [True]  # and so it cannot be tried again
            exchange.on_event(event)

        key = request_key(model, wire.name, request) if self.tape else ""
        if self.tape and (kept := self.tape.take(key)) and wire.is_reply(kept[0]):
            body, usage = kept
        elif self.offline:
            raise ModelError("lasting", f"{model.name}: the reply cache lacks this request")
        else:
            marked = with_breakpoints(model, request) if wire is CHAT else request
            watched = replace(exchange, request=marked, on_event=on_event)
            body = await self._persist(model, watched, role, begun)
            usage = usage_of(role, model, wire.usage(body))
            if self.tape:
                self.tape.keep(key, body, usage)
        if request.get("stream") and not begun:
            for event in wire.events(body):
                exchange.on_event(event)
        return Completion(body, usage)

    async def _persist(
        self, model: Model, exchange: Exchange, role: str, begun: list[bool]
    ) -> Json:
        endpoint = model.endpoint(exchange.wire)
        lane, failures = self._lane(model, endpoint), Counter[int]()  # by the tries allowed
        began, answered = time.monotonic(), lane.answered
        try:
            while True:
                async with lane:
                    sent = time.monotonic()
                    try:
                        body = await self._send(model, endpoint, exchange)
                    except ModelError as raised:
                        if (error := raised).trouble == "throttled":
                            lane.throttled(error.retry_after)
                    except asyncio.CancelledError:
                        # Time that the agent's model takes is the agent's own.
                        began += (time.monotonic() - sent) * (role == "agent")
                        raise
                    else:
                        began += time.monotonic() - sent
                        lane.succeeded()
                        return body
                if lane.answered > answered:  # the server is well, and only busy
                    answered, failures[THROTTLES] = lane.answered, 0
                failures[allowed := _tries_for(error)] += 1
                if failures[allowed] >= allowed or begun:
                    message = redact(f"{model.name}: {error}", model.settings)
                    raise ModelError(_in_the_end(error), message)
                backoff = self._retry_delay * 2 ** (failures[allowed] - 1)
                if not lane.answered and error.trouble == "transient":
                    backoff /= 4  # a server that has never answered is more likely dead than busy
                backoff = min(LONGEST_BACKOFF, backoff * random.uniform(0.25, 0.75))
                await asyncio.sleep(max(backoff, error.retry_after or 0))
        finally:
            self.held_up += (time.monotonic() - began) * self._is_a_trials

    async def _send(self, model: Model, endpoint: Endpoint | None, exchange: Exchange) -> Json:
        usual = self._seconds if self._is_a_trials else REQUEST_SECONDS
        seconds = float(model.settings.get("timeout") or usual)
        if endpoint is not None and exchange.is_ours and model.settings.get("drop_params", True):
            return await self._adapting(model, endpoint, exchange, seconds)
        if endpoint is not None:
            return await direct.complete(self._session, model, endpoint, exchange, seconds)
        whole = {k: v for k, v in exchange.request.items() if not k.startswith("stream")}
        body = await via_litellm.complete(model, whole, seconds)
        if not CHAT.is_reply(body):  # as when Gemini blocks a prompt
            raise ModelError("transient", "the reply has no message")
        return body

    async def _adapting(
        self, model: Model, endpoint: Endpoint, exchange: Exchange, seconds: float
    ) -> Json:
        """Leaves out the sampling settings that the model refuses, as LiteLLM does for others."""
        dropped = self._dropped.setdefault(model.name, set())
        while True:
            settings = {k: v for k, v in model.settings.items() if k not in dropped}
            request = {k: v for k, v in exchange.request.items() if k not in dropped}
            sent = Model(model.name, settings), endpoint, replace(exchange, request=request)
            try:
                return await direct.complete(self._session, *sent, seconds)
            except ModelError as error:
                if (name := unsupported(error)) is None or name not in {*settings, *request}:
                    raise
                if name not in dropped:
                    dropped.add(name)
                    _log.warning("Warning: %s refuses its %s, which is left out.", model.name, name)

    def _lane(self, model: Model, endpoint: Endpoint | None) -> Lane:
        key = model.provider, endpoint.url if endpoint else model.settings.get("api_base")
        if key not in self._lanes:
            self._lanes[key] = Lane(self._allowances.get(model.provider or "", Allowance()))
        return self._lanes[key]

    async def check(self, models: Iterable[tuple[str, Model]], wire: Wire = CHAT) -> None:
        """Finds a missing key, server or model, given (role, model), and spends no token."""
        servers: dict[Endpoint, list[tuple[str, Model]]] = {}
        for role, model in () if self.offline else models:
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
                status, text = reply.status, await direct.text_of(reply)
        except direct.Unreachable as error:
            raise InputError(f"The {role}'s model: {model.name}: {error}") from None
        except ModelError:
            return []
        # A restricted key may be barred from the list and still be good for completions.
        if status in (400, 401) and trouble_of(status, text) == "fatal" and "scope" not in text:
            said = redact(message_in(text), model.settings)
            raise InputError(
                f"The {role}'s model: {endpoint.place} refuses the key for {model.name}. "
                f"Check {endpoint.key_variable}. It says: {said}"
            )
        try:
            return [str(entry["id"]) for entry in json.loads(text)["data"]]
        except (ValueError, LookupError, TypeError, RecursionError):
            return []


def _tries_for(error: ModelError) -> int:
    if isinstance(error, direct.Stalled):
        return STALLS
    return {"transient": ATTEMPTS, "throttled": THROTTLES}.get(error.trouble, 1)


def _in_the_end(error: ModelError) -> Trouble:
    """What an error comes to once it has had all its tries."""
    if isinstance(error, direct.Unreachable):
        return "fatal"
    if isinstance(error, direct.Stalled):
        return "lasting"
    return "transient" if error.trouble == "throttled" else error.trouble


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
