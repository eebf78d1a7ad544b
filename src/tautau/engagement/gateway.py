"""The gateway: it holds the keys, admits only the menu, and meters credits."""

import json
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from tautau.engagement.host import Refusal, Reply, Request
from tautau.engagement.menu import Entry, Menu
from tautau.errors import InputError
from tautau.models.caller import provider_failure
from tautau.models.client import Client, Completion, check_key
from tautau.models.model import Model, ModelError
from tautau.world.data import Json
from tautau.world.transcript import Failure, Usage

PREFIX = "/gateway/"
BUILDER = "builder"  # the name under which a builder finds its own model

# A list of what is allowed, since any other setting might redirect the call or reach the web.
SETTINGS = frozenset(
    "messages tools tool_choice parallel_tool_calls temperature top_p max_tokens "
    "max_completion_tokens seed stop response_format reasoning_effort thinking verbosity "
    "frequency_penalty presence_penalty ".split()
)
BYTES_PER_TOKEN = 2  # for a reply that reports no usage; on the dear side of any tokenizer


@dataclass
class Gateway:
    client: Client
    menu: Menu
    role: str
    record: Callable[[Usage], None]
    on_outage: Callable[[Failure], None]  # the provider failed, and no agent is to blame
    builder_model: Model | None = None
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
        if (request.method, request.path) == ("GET", f"{PREFIX}v1/models"):
            return Reply(
                200, {"object": "list", "data": [{"id": n, "object": "model"} for n in names]}
            )
        if (request.method, request.path) != ("POST", f"{PREFIX}v1/chat/completions"):
            raise Refusal(404, "operation_not_found", "The gateway serves Chat Completions")
        body = {name: value for name, value in request.body().items() if value is not None}
        name = body.pop("model", None)
        if name not in names:
            raise Refusal(403, "off_menu", f"{name!r} is not on the menu: {', '.join(names)}")
        if name == BUILDER and self.builder_model:
            model, entry = self.builder_model, Entry(credits=(0, 0))
        else:
            model, entry = self.menu.models[name].route(name), self.menu.models[name]
        _admit(body, entry.pins)
        completion = await self._complete(model, body)
        self.record(replace(completion.usage, credits=_credits(entry, body, completion)))
        # Nothing else of the provider's is passed on: it might describe the route.
        shown = {k: completion.body.get(k) for k in ("id", "object", "created", "choices", "usage")}
        return Reply(200, {**shown, "model": name})

    async def _complete(self, model: Model, body: Json) -> Completion:
        self._waited, self._since = self.waited, time.monotonic()
        self._calls_open += 1
        try:
            check_key(model)
            return await self.client.complete(model, body, self.role)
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
        self.on_outage(failure)
        raise Refusal(503, "model_unavailable", "That model cannot be reached at present")


def _admit(body: Json, pins: Json) -> None:
    def refuse(problem: str) -> Refusal:
        return Refusal(400, "invalid_request", problem)

    if body.get("stream") is False:
        del body["stream"]
    if extra := sorted(set(body) - SETTINGS):
        raise refuse(
            f"The gateway does not pass {extra[0]!r}. It passes: {', '.join(sorted(SETTINGS))}"
        )
    for name, pinned in pins.items():
        if body.get(name, pinned) != pinned:
            raise refuse(f"{name} is pinned to {json.dumps(pinned)} for this model")
    messages, tools = body.get("messages"), body.get("tools", [])
    if not messages or not _objects(messages) or not _objects(tools):
        raise refuse("messages, and tools if given, must be lists of objects")
    if any(tool.get("type") != "function" or len(tool) > 2 for tool in tools):
        raise refuse("Only function tools are allowed: a provider's own tools could reach the web")
    for message in messages:
        content = message.get("content")
        if not isinstance(content, str | None) and not (
            _objects(content) and all(map(_inline, content))
        ):
            raise refuse("Content may be text or images given as data: URLs, and nothing to fetch")


def _objects(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _inline(part: Json) -> bool:
    image = part.get("image_url")
    url = image.get("url") if isinstance(image, dict) else image
    return part.get("type") == "text" or (
        part.get("type") == "image_url" and str(url).startswith("data:")
    )


def _credits(entry: Entry, request: Json, completion: Completion) -> float:
    read, wrote = completion.usage.input_tokens, completion.usage.output_tokens
    if not read or wrote is None:  # every request has some input, so zero is no report either
        read = len(json.dumps(request)) // BYTES_PER_TOKEN
        wrote = len(json.dumps(completion.message)) // BYTES_PER_TOKEN
    return (read * entry.rates[0] + wrote * entry.rates[1]) / 1e6
