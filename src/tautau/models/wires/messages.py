"""Anthropic's Messages."""

import json
import re
from collections.abc import Iterator, Sequence

from tautau.models.wires import base
from tautau.models.wires.base import INLINE, OWN_TOOLS, at, listed, objects, require
from tautau.world.data import Json

_OWN_TOOL = re.compile(r"custom|(bash|text_editor)_\d+")  # the caller runs each
_PLAIN = ("text", "thinking", "redacted_thinking", "tool_use", "tool_result", "tool_reference")
_GROWING = ("text", "thinking", "partial_json")


class _Messages(base.Wire):
    name, title, path = "messages", "Messages", "/messages"
    allowed = frozenset(
        "messages system tools tool_choice temperature top_p top_k max_tokens stop_sequences "
        "thinking output_config context_management cache_control metadata stream".split()
    )
    shown = (
        *("id", "type", "role", "content", "usage", "context_management"),
        *("stop_reason", "stop_sequence", "stop_details"),
    )
    places = {
        "reasoning_effort": "output_config.effort",
        "max_completion_tokens": "max_tokens",
        "stop": "stop_sequences",
    }

    def admit(self, request: Json) -> None:
        messages = listed(request, "messages")
        require(messages, "messages must be a list of objects")
        for tool in listed(request, "tools"):
            require(_OWN_TOOL.fullmatch(str(tool.get("type") or "custom")), OWN_TOOLS)
        # The other edits have the provider run the model again, outside the usage that it states.
        for edit in objects(at(request, "context_management", "edits")):
            require(str(edit.get("type")).startswith("clear_"), "Context may only be cleared")
        _admit_blocks(request, "system")
        for message in messages:
            _admit_blocks(message, "content")

    def settings(self, settings: Json) -> Json:
        if settings.get("reasoning_effort") == "none":  # not a level of effort here
            settings = {key: value for key, value in settings.items() if key != "reasoning_effort"}
            settings["thinking"] = {"type": "disabled"}
        return super().settings(settings)

    def is_reply(self, body: Json) -> bool:
        return isinstance(body.get("content"), list)

    def assemble(self, events: Sequence[Json]) -> Json | None:
        if not any(event.get("type") == "message_stop" for event in events):
            return None
        blocks: dict[str, Json] = {}
        usage: Json = {}
        for event in events:
            index, counts = str(event.get("index")), at(event.get("message", event), "usage")
            if isinstance(counts, dict):
                usage |= {key: count for key, count in counts.items() if count}
            if isinstance(event.get("content_block"), dict):
                blocks[index] = dict(event["content_block"])
            for key in _GROWING:
                if isinstance(more := at(event, "delta", key), str) and index in blocks:
                    blocks[index][key] = str(blocks[index].get(key) or "") + more
        return {"content": list(blocks.values()), "usage": {"output_tokens": 0, **usage}}

    def events(self, body: Json) -> Iterator[Json]:
        yield {"type": "message_start", "message": {**body, "content": [], "stop_reason": None}}
        for index, block in enumerate(objects(body["content"])):
            keys = [key for key in ("text", "thinking", "signature") if key in block]
            deltas = [{"type": f"{key}_delta", key: block[key]} for key in keys]
            empty: Json = {**block, **dict.fromkeys(keys, "")}
            if "input" in block:
                deltas = [{"type": "input_json_delta", "partial_json": json.dumps(block["input"])}]
                empty["input"] = {}
            yield {"type": "content_block_start", "index": index, "content_block": empty}
            for delta in deltas:
                yield {"type": "content_block_delta", "index": index, "delta": delta}
            yield {"type": "content_block_stop", "index": index}
        stop = {key: body.get(key) for key in ("stop_reason", "stop_sequence")}
        yield {"type": "message_delta", "delta": stop, "usage": body.get("usage")}
        yield {"type": "message_stop"}

    def usage(self, body: Json) -> Json:
        names = ("input_tokens", "cache_read_input_tokens", "cache_creation_input_tokens")
        fresh, cached, stored = (at(body, "usage", name) for name in names)
        counts = [count for count in (fresh, cached, stored) if type(count) is int]
        return {
            "prompt_tokens": sum(counts) if counts else None,
            "completion_tokens": at(body, "usage", "output_tokens"),
            "prompt_tokens_details": {"cached_tokens": cached, "cache_write_tokens": stored},
            "cost": at(body, "usage", "cost"),
        }

    def heard(self, request: Json) -> Iterator[Json]:
        if request.get("system"):
            yield base.item("system", request["system"])
        for message in request["messages"]:
            content = message.get("content")
            results = [block for block in objects(content) if block["type"] == "tool_result"]
            for result in results:
                yield base.item("tool", result.get("content"), result.get("tool_use_id"))
            if results:
                content = [block for block in objects(content) if block not in results]
            if content:
                yield base.item(message.get("role"), content)

    def said(self, body: Json) -> Json:
        blocks = objects(body["content"])
        calls = [
            base.call(b.get("id"), b.get("name"), b.get("partial_json") or b.get("input"))
            for b in blocks
            if b.get("type") == "tool_use"
        ]
        reasoning = [{"text": b.get("thinking")} for b in blocks if b.get("type") == "thinking"]
        return base.answer([b for b in blocks if b.get("type") == "text"], reasoning, calls)

    def passed_on(self, event: Json, model: str, request: Json) -> bytes:
        if isinstance(event.get("message"), dict):
            event = {**event, "message": self.renamed(event["message"], model)}
        return base.named(event)

    def ending(self, error: Json | None) -> bytes:
        return super().ending(error and {"type": "api_error", **error})


def _admit_blocks(holder: Json, key: str) -> None:
    for block in base.parts(holder, key):
        if block.get("type") in ("image", "document"):
            require(at(block, "source", "type") in ("base64", "text"), INLINE)
        else:
            require(block.get("type") in _PLAIN, INLINE)
        _admit_blocks(block, "content")


MESSAGES = _Messages()
