"""The gateway: it holds the keys, admits only the menu, and meters credits."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from tautau.engagement.host.server import Refusal, Reply, Request
from tautau.engagement.menu import Entry, Menu
from tautau.errors import InputError
from tautau.models.caller import provider_failure
from tautau.models.client import Client, Completion, check_key
from tautau.models.direct import Exchange
from tautau.models.model import Model, ModelError
from tautau.models.wires import WIRES, Wire
from tautau.models.wires.base import Objection, contradicts, require
from tautau.world.data import Json
from tautau.world.transcript import Failure, Usage

PREFIX = "/gateway/"
BUILDER = "builder"  # the name under which a builder finds its own model
# Under this path every name means the builder's model. A harness picks its prompts and tools by
# the model's real name, which may also be on the menu, with other settings.
OWN_PREFIX = f"{PREFIX}{BUILDER}/"
BYTES_PER_TOKEN = 2  # for a reply that reports no usage; on the dear side of any tokenizer
# They announce the features that a harness's requests use, and go to the builder's model alone.
_HEADERS = ("anthropic-beta", "x-openai-internal-codex-responses-lite", "session-id")
_BY_PATH = {f"v1{wire.path}": wire for wire in WIRES.values()}


@dataclass
class ModelCall:
    """A call that was sent to a provider, and what came of it."""

    model: Model
    wire: Wire
    request: Json
    began: float = field(default_factory=time.monotonic)
    reply: Json | None = None
    streamed: int = 0  # events passed on
    usage: Usage | None = None  # None if nothing came back, and so nothing is owed
    error: Json | None = None
    outage: Failure | None = None

    @property
    def tokens(self) -> tuple[int, int]:
        """In and out. Where the provider does not say, a high estimate."""
        # Every request has some input, so zero is no report either.
        if self.usage and self.usage.input_tokens and self.usage.output_tokens is not None:
            return self.usage.input_tokens, self.usage.output_tokens
        said = json.dumps(self.wire.said(self.reply)) if self.reply else ""
        read = len(json.dumps(self.request)) // BYTES_PER_TOKEN
        return read, max(len(said) // BYTES_PER_TOKEN, self.streamed)


@dataclass
class Gateway:
    client: Client
    menu: Menu
    role: str
    record: Callable[[Usage], None]
    on_outage: Callable[[Failure], None]  # the provider failed, and no agent is to blame
    builder_model: Model | None = None
    on_call: Callable[[ModelCall], None] = lambda call: None
    _calls_open: int = field(default=0, init=False)
    _waited: float = field(default=0.0, init=False)
    _since: float = field(default=0.0, init=False)

    @property
    def is_waiting(self) -> bool:
        return self._calls_open > 0

    @property
    def waited(self) -> float:
        """Seconds so far in which a model was being waited for."""
        return self._waited + (time.monotonic() - self._since if self.is_waiting else 0)

    async def __call__(self, request: Request) -> Reply:
        names = [*self.menu.models, *([BUILDER] if self.builder_model else [])]
        is_own = request.path.startswith(OWN_PREFIX)
        path = request.path.removeprefix(OWN_PREFIX if is_own else PREFIX)
        if (request.method, path) == ("GET", "v1/models"):
            return Reply(
                200, {"object": "list", "data": [{"id": n, "object": "model"} for n in names]}
            )
        if request.method != "POST" or path not in _BY_PATH:
            raise Refusal(404, "operation_not_found", f"The gateway serves {', '.join(_BY_PATH)}")
        body = {name: value for name, value in request.body().items() if value is not None}
        asked = body.pop("model", None)
        name = BUILDER if is_own else asked
        if name not in names:
            raise Refusal(403, "off_menu", f"{name!r} is not on the menu: {', '.join(names)}")
        headers = {}
        if name == BUILDER and self.builder_model:
            model, entry = self.builder_model, Entry(credits=(0, 0))
            headers = {key: request.headers[key] for key in _HEADERS if key in request.headers}
        else:
            model, entry = self.menu.models[name].route(name), self.menu.models[name]
        _admit(_BY_PATH[path], body, entry.pins)
        call = ModelCall(model, _BY_PATH[path], body)
        try:
            return await self._pass(call, str(asked), headers, request.stream)
        finally:
            if call.usage:
                read, wrote = call.tokens
                credits = (read * entry.rates[0] + wrote * entry.rates[1]) / 1e6
                self.record(replace(call.usage, credits=credits))
            self.on_call(call)

    async def _pass(
        self, call: ModelCall, name: str, headers: dict[str, str], stream: Callable[[bytes], None]
    ) -> Reply:
        wire = call.wire

        def on_event(event: Json) -> None:
            if call.request.get("stream"):
                call.streamed += 1
                call.usage = call.usage or Usage(self.role, call.model.name)  # owed from now on
                stream(wire.passed_on(event, name, call.request))

        try:
            exchange = Exchange(wire, call.request, headers, on_event)
            completion = await self._complete(call, exchange)
        except Refusal as refusal:
            call.error = refusal.reply.body["error"]
            raise
        else:
            call.reply, call.usage = completion.body, completion.usage
            return Reply(200, wire.renamed(completion.body, name))
        finally:
            if call.streamed:
                stream(wire.ending(call.error))

    async def _complete(self, call: ModelCall, exchange: Exchange) -> Completion:
        model = call.model
        self._waited, self._since = self.waited, time.monotonic()
        self._calls_open += 1
        try:
            if not model.speaks(exchange.wire):
                problem = f"That model is not served as {exchange.wire.title}"
                raise Refusal(400, "invalid_request", problem)
            if not self.client.offline:
                check_key(model, exchange.wire)
            return await self.client.exchange(model, exchange, self.role)
        except InputError as error:
            failure = Failure("provider", str(error), outlook="final")
        except ModelError as error:
            if error.trouble in ("rejected", "overflow"):
                code = (
                    "context_length_exceeded" if error.trouble == "overflow" else "invalid_request"
                )
                raise Refusal(400, code, str(error)) from None
            failure = provider_failure(error)
        finally:
            self._waited, self._since = self.waited, time.monotonic()
            self._calls_open -= 1
        call.outage = failure
        self.on_outage(failure)
        raise Refusal(503, "model_unavailable", "That model cannot be reached at present")


def _admit(wire: Wire, body: Json, pins: Json) -> None:
    try:
        require(isinstance(body.get("stream", False), bool), "stream must be true or false")
        if extra := sorted(set(body) - wire.allowed):
            passed = ", ".join(sorted(wire.allowed))
            raise Objection(f"The gateway does not pass {extra[0]!r}. It passes: {passed}")
        for name, pinned in wire.settings(pins).items():
            problem = f"{name} is pinned to {json.dumps(pinned)} for this model"
            require(not contradicts(body.get(name), pinned), problem)
        wire.admit(body)
    except Objection as objection:
        raise Refusal(400, "invalid_request", str(objection)) from None
    except RecursionError:
        raise Refusal(400, "invalid_request", "The body is nested too deeply") from None
