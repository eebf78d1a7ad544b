"""Asking for prompt caching. Claude caches only what is marked; other models need no mark."""

from typing import Any

from tautau.models.model import Model
from tautau.models.wires.base import objects
from tautau.world.data import Json

_ROUTES_TO_CLAUDE = ("anthropic", "openrouter", "bedrock", "vertex_ai")


def with_breakpoints(model: Model, request: Json) -> Json:
    """A Chat Completions request with its system prompt marked, which other conversations share,
    and its last message, which the next turn shares. The caller's own marks are left alone."""
    usual = model.provider in _ROUTES_TO_CLAUDE and "claude" in model.name.lower()
    if not model.settings.get("prompt_cache", usual):
        return request
    messages = objects(request.get("messages"))
    parts = (part for message in messages for part in objects(message.get("content")))
    if not messages or any("cache_control" in holder for holder in (request, *messages, *parts)):
        return request
    if messages[0].get("role") == "system":
        messages[0] = _marked(messages[0])
    # Writing to the cache costs a quarter more, which a lone question never earns back.
    if any(message.get("role") in ("assistant", "tool") for message in messages):
        messages[-1] = _marked(messages[-1])
    return {**request, "messages": messages}


def _marked(message: Json) -> Json:
    content: Any = message.get("content")
    parts = [{"type": "text", "text": content}] if isinstance(content, str) else objects(content)
    if not parts or not str(parts[-1].get("text") or "").strip():  # an empty one may bear no mark
        return message
    last = {**parts[-1], "cache_control": {"type": "ephemeral"}}
    return {**message, "content": [*parts[:-1], last]}
