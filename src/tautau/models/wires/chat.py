"""Chat Completions."""

import json
from collections.abc import Iterator, Sequence
from typing import Any

from tautau.models.wires import base
from tautau.models.wires.base import INLINE, OWN_TOOLS, at, listed, objects, require
from tautau.world.data import Json

SETTINGS = frozenset(
    "messages tools tool_choice parallel_tool_calls temperature top_p max_tokens "
    "max_completion_tokens seed stop response_format reasoning_effort thinking verbosity "
    "frequency_penalty presence_penalty".split()
)


class _Chat(base.Wire):
    name, title, path = "chat", "Chat Completions", "/chat/completions"
    allowed = SETTINGS | {"stream", "stream_options", "prompt_cache_key", "user"}
    shown = ("id", "object", "created", "choices", "usage")

    def admit(self, request: Json) -> None:
        messages = listed(request, "messages")
        require(messages, "messages must be a list of objects")
        for holder in (request, *messages):  # some providers take tools in a message too
            for tool in listed(holder, "tools"):
                own = tool.get("type") == "function" and tool.keys() == {"type", "function"}
                require(own, OWN_TOOLS)
        require(at(request, "tool_choice", "type") in (None, "function"), OWN_TOOLS)
        for message in messages:
            require(all(map(_inline, base.parts(message, "content"))), INLINE)
            require(all(map(_inline, listed(message, "images"))), INLINE)
            require(not message.get("audio"), INLINE)

    def metered(self, request: Json) -> Json:
        counted = {"stream_options": {"include_usage": True}} if request.get("stream") else {}
        return {**request, **counted}

    def is_reply(self, body: Json) -> bool:
        choices = body.get("choices")
        first = choices[0] if isinstance(choices, list) and choices else None
        return isinstance(at(first, "message"), dict)

    def trouble_in(self, event: Json) -> Any:
        # OpenRouter reports an error in the choice, beside whatever had been written by then.
        for choice in objects(event.get("choices")):
            if choice.get("error") or choice.get("finish_reason") == "error":
                return choice.get("error") or event.get("error") or "the provider broke off"
        return super().trouble_in(event)

    def assemble(self, events: Sequence[Json]) -> Json | None:
        choices = [choice for event in events for choice in objects(event.get("choices"))]
        if not any(choice.get("finish_reason") for choice in choices):
            return None
        deltas = [choice.get("delta") for choice in choices]
        pieces: dict[str, list[Json]] = {}
        for piece in (p for delta in deltas for p in objects(at(delta, "tool_calls"))):
            pieces.setdefault(str(piece.get("index", piece.get("id"))), []).append(piece)
        message: Json = {
            k: _joined(deltas, k) for k in ("content", "refusal", "reasoning_content", "reasoning")
        }
        message["tool_calls"] = [
            {
                "id": call[0].get("id"),
                "function": {key: _joined(call, "function", key) for key in ("name", "arguments")},
                **{k: piece[k] for piece in call for k in ("extra_content",) if k in piece},
            }
            for call in pieces.values()
        ]
        # Moonshot states the usage inside the last choice.
        usages = [holder["usage"] for holder in (*choices, *events) if holder.get("usage")]
        ended = next(c["finish_reason"] for c in choices if c.get("finish_reason"))
        return {
            "choices": [{"message": message, "finish_reason": ended}],
            "usage": usages[-1] if usages else None,
        }

    def events(self, body: Json) -> Iterator[Json]:
        choice, head = body["choices"][0], {**body, "object": "chat.completion.chunk"}
        delta = dict(choice["message"])
        if calls := objects(delta.get("tool_calls")):
            delta["tool_calls"] = [{**call, "index": index} for index, call in enumerate(calls)]
        for part, ended in ((delta, None), (Json(), choice.get("finish_reason") or "stop")):
            piece = {"index": 0, "delta": part, "finish_reason": ended}
            yield {**head, "choices": [piece], "usage": None}
        yield {**head, "choices": []}

    def usage(self, body: Json) -> Json:
        usage = body.get("usage")
        return usage if isinstance(usage, dict) else {}

    def heard(self, request: Json) -> Iterator[Json]:
        for message in request["messages"]:
            yield base.item(
                message.get("role"), message.get("content"), message.get("tool_call_id")
            )

    def said(self, body: Json) -> Json:
        message = body["choices"][0]["message"]
        calls = [
            base.call(
                call.get("id"), at(call, "function", "name"), at(call, "function", "arguments")
            )
            for call in objects(message.get("tool_calls"))
        ]
        reasoning = message.get("reasoning_content") or message.get("reasoning")
        return base.answer(message.get("content") or message.get("refusal"), reasoning, calls)

    def passed_on(self, event: Json, model: str, request: Json) -> bytes:
        if not event.get("choices") and not at(request, "stream_options", "include_usage"):
            return b""  # it was asked for by `metered` alone
        return _data(self.renamed(event, model))

    def ending(self, error: Json | None) -> bytes:
        return b"data: [DONE]\n\n" if error is None else _data({"error": error})


def _data(event: Json) -> bytes:
    return f"data: {json.dumps(event)}\n\n".encode()


def _joined(pieces: Sequence[Any], *keys: str) -> str:
    return "".join(text for piece in pieces if isinstance(text := at(piece, *keys), str))


def _inline(part: Json) -> bool:
    kind = part.get("type")
    if kind in ("image_url", "video_url"):
        return base.is_inline(at(part, kind, "url") or part.get(kind))
    if kind == "file":
        file = part.get("file")
        return base.is_inline(at(file, "file_data")) and not at(file, "file_id")
    if kind == "input_audio":
        return base.is_inline(f"data:;base64,{at(part, kind, 'data')}")
    return kind in ("text", "refusal")


CHAT = _Chat()
