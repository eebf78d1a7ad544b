"""What there is to know of a wire format, and the pieces that all three are made of."""

import json
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from typing import Any

from tautau.world.data import Json

OWN_TOOLS = "Only your own tools are allowed: a provider's could reach the web"
INLINE = "Content may be text, or files given inline as base64, and nothing to fetch"
_DATA_URL = re.compile(r"data:[\w.+/-]*(;[\w=.-]+)*;base64,[\w+/=\s-]*")


class Objection(Exception):
    """Why a request may not go to a provider."""


class Wire(ABC):
    name: str
    title: str
    path: str
    # A list of what is allowed, since any other setting might redirect the call or reach the web.
    allowed: frozenset[str]
    shown: tuple[str, ...]  # the keys of a reply that say nothing of its route
    places: dict[str, str] = {}  # where it keeps a setting that Chat Completions names otherwise

    @abstractmethod
    def admit(self, request: Json) -> None:
        """Raises Objection unless the provider will only read the request and write a reply."""

    @abstractmethod
    def is_reply(self, body: Json) -> bool: ...

    @abstractmethod
    def assemble(self, events: Sequence[Json]) -> Json | None:
        """The reply that a stream adds up to, or None if it broke off."""

    @abstractmethod
    def events(self, body: Json) -> Iterator[Json]:
        """A whole reply as a stream, for when a stream was asked for and none came."""

    @abstractmethod
    def usage(self, body: Json) -> Json:
        """A reply's usage, as Chat Completions states it."""

    @abstractmethod
    def heard(self, request: Json) -> Iterator[Json]:
        """An admitted request's messages, each made by `item`."""

    @abstractmethod
    def said(self, body: Json) -> Json:
        """A reply's message, made by `answer`."""

    def settings(self, settings: Json) -> Json:
        """A model's settings, which are named as in Chat Completions, as this format names them."""
        placed: Json = {}
        for name, value in settings.items():
            for key in reversed(self.places.get(name, name).split(".")):
                value = {key: value}
            placed = merged(placed, value)
        return placed

    def metered(self, request: Json) -> Json:
        """The request as it is sent: its reply will state its usage, and be kept nowhere."""
        return request

    def renamed(self, body: Json, model: str) -> Json:
        """A reply, with no trace of its route."""
        return {**{key: body[key] for key in self.shown if key in body}, "model": model}

    @abstractmethod
    def passed_on(self, event: Json, model: str, request: Json) -> bytes:
        """One event, for whoever made the request, with no trace of its route."""

    def trouble_in(self, event: Json) -> Any:
        """The error that this event reports, if any."""
        return event.get("error") or (event if event.get("type") == "error" else None)

    def ending(self, error: Json | None) -> bytes:
        """What closes a stream."""
        return b"" if error is None else named({"type": "error", "error": error})


def named(event: Json) -> bytes:
    kind = re.sub(r"[^!-~]", "", str(event.get("type")))
    return f"event: {kind}\ndata: {json.dumps(event)}\n\n".encode()


def merged(under: Json, over: Json) -> Json:
    """Objects are merged too, except one that has a `type`: its other keys depend on that."""
    whole = dict(under)
    for key, value in over.items():
        inner = isinstance(value, dict) and "type" not in value and isinstance(under.get(key), dict)
        whole[key] = merged(under[key], value) if inner else value
    return whole


def contradicts(given: Any, pinned: Any) -> bool:
    if isinstance(given, dict) and isinstance(pinned, dict):
        return any(contradicts(given.get(key), value) for key, value in pinned.items())
    return given is not None and given != pinned


def require(holds: object, problem: str) -> None:
    if not holds:
        raise Objection(problem)


def listed(holder: Json, key: str) -> list[Json]:
    """The objects under this key of a request."""
    value = holder.get(key)
    if value is None:
        return []
    require(isinstance(value, list) and objects(value) == value, f"{key} must be a list of objects")
    return objects(value)


def parts(holder: Json, key: str) -> list[Json]:
    """The parts of a request's content, of which plain text has none."""
    return [] if isinstance(holder.get(key), str) else listed(holder, key)


def is_inline(url: Any) -> bool:
    return isinstance(url, str) and _DATA_URL.fullmatch(url) is not None


def objects(value: Any) -> list[Json]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def words(content: Any) -> str:
    """Content as text. What is not text, such as an image, is named in brackets."""
    if isinstance(content, list):
        found = ((part.get("text", part.get("refusal")), part) for part in objects(content))
        return "\n".join(t if isinstance(t, str) else f"[{p.get('type')}]" for t, p in found)
    return content if isinstance(content, str) else ""


def item(role: Any, content: Any, answers: Any = None) -> Json:
    entry = {"role": "system" if role == "developer" else str(role), "text": words(content)}
    return entry if answers is None else {**entry, "call_id": str(answers)}


def call(id: Any, name: Any, arguments: Any) -> Json:
    text = arguments if isinstance(arguments, str) else json.dumps(arguments)
    return {"id": str(id or ""), "name": str(name), "arguments": text}


def answer(text: Any, reasoning: Any, calls: list[Json]) -> Json:
    return {"text": words(text), "reasoning": words(reasoning), "calls": calls}
