"""OpenAI's Responses."""

from collections.abc import Iterator, Sequence
from typing import Any

from tautau.models.wires import base
from tautau.models.wires.base import INLINE, OWN_TOOLS, at, listed, objects, require
from tautau.world.data import Json

_OWN_TOOLS = ("function", "custom", "local_shell", "apply_patch")  # the caller runs each
_CALLS = tuple(
    "function_call custom_tool_call local_shell_call apply_patch_call tool_search_call".split()
)
_RESULTS = (*(f"{kind}_output" for kind in _CALLS[:-1]), "tool_search_output")
_OTHERS = ("message", "agent_message", "reasoning", "compaction", "additional_tools")
_TEXT = ("input_text", "output_text", "text", "refusal", "reasoning_text", "encrypted_content")


class _Responses(base.Wire):
    name, title, path = "responses", "Responses", "/responses"
    allowed = frozenset(
        "input instructions tools tool_choice parallel_tool_calls temperature top_p "
        "max_output_tokens reasoning text truncation include store stream stream_options "
        "prompt_cache_key metadata client_metadata user".split()
    )
    shown = (
        *("id", "object", "created_at", "status", "output", "usage", "incomplete_details"),
        *("tools", "tool_choice", "parallel_tool_calls", "end_turn"),
    )
    places = {
        "reasoning_effort": "reasoning.effort",
        "verbosity": "text.verbosity",
        "max_tokens": "max_output_tokens",
        "max_completion_tokens": "max_output_tokens",
    }

    def admit(self, request: Json) -> None:
        require(request.get("input"), "input must be text or a list of objects")
        require(isinstance(request.get("instructions", ""), str), "instructions must be text")
        require(at(request, "tool_choice", "type") in (None, *_OWN_TOOLS), OWN_TOOLS)
        _admit_tools(request)
        for item in base.parts(request, "input"):
            # An item with an id alone refers to something that the provider has kept.
            kind = item.get("type", "message" if "role" in item else "item_reference")
            require(kind in (*_CALLS, *_RESULTS, *_OTHERS), f"No {kind!r} item is passed on")
            _admit_tools(item)
            for part in (*base.parts(item, "content"), *base.parts(item, "output")):
                require(_inline(part), INLINE)

    def metered(self, request: Json) -> Json:
        return {**request, "store": False}

    def is_reply(self, body: Json) -> bool:
        return isinstance(body.get("output"), list) and not body.get("error")

    def assemble(self, events: Sequence[Json]) -> Json | None:
        ends = [e for e in events if e.get("type") in ("response.completed", "response.incomplete")]
        if not ends or not isinstance(body := ends[-1].get("response"), dict):
            return None
        items = [e.get("item") for e in events if e.get("type") == "response.output_item.done"]
        return {**body, "output": body.get("output") or items}

    def events(self, body: Json) -> Iterator[Json]:
        begun: Json = {**body, "status": "in_progress", "output": [], "usage": None}
        events: list[Json] = [{"type": "response.created", "response": begun}]
        for index, item in enumerate(objects(body["output"])):
            place, is_message = {"output_index": index}, item.get("type") == "message"
            opened = {**item, "content": []} if is_message else item
            events.append({"type": "response.output_item.added", **place, "item": opened})
            for number, part in enumerate(objects(item.get("content")) if is_message else []):
                spot = {**place, "item_id": item.get("id"), "content_index": number}
                empty, text = {**part, "text": ""}, base.words([part])
                events.append({"type": "response.content_part.added", **spot, "part": empty})
                events.append({"type": "response.output_text.delta", **spot, "delta": text})
            events.append({"type": "response.output_item.done", **place, "item": item})
        end = "incomplete" if body.get("status") == "incomplete" else "completed"
        events.append({"type": f"response.{end}", "response": body})
        return ({**event, "sequence_number": number} for number, event in enumerate(events))

    def usage(self, body: Json) -> Json:
        usage = body.get("usage")
        return {
            "prompt_tokens": at(usage, "input_tokens"),
            "completion_tokens": at(usage, "output_tokens"),
            "total_tokens": at(usage, "total_tokens"),
            "prompt_tokens_details": at(usage, "input_tokens_details"),
            "cost": at(usage, "cost"),
        }

    def heard(self, request: Json) -> Iterator[Json]:
        if request.get("instructions"):
            yield base.item("system", request["instructions"])
        if isinstance(request["input"], str):
            yield base.item("user", request["input"])
        for item in objects(request["input"]):
            kind = item.get("type")
            if kind in _RESULTS:
                yield base.item("tool", item.get("output"), item.get("call_id"))
            elif kind in (*_CALLS, "reasoning"):
                yield base.item("assistant", "")
            elif "content" in item:
                yield base.item(item.get("role", "user"), item["content"])

    def said(self, body: Json) -> Json:
        text, reasoning, calls = [], [], []
        for item in objects(body["output"]):
            kind = item.get("type")
            if kind in _CALLS:
                given = item.get("arguments", item.get("input", item.get("action")))
                calls.append(base.call(item.get("call_id"), item.get("name", kind), given))
            elif kind == "reasoning":
                reasoning += objects(item.get("content") or item.get("summary"))
            else:
                text += objects(item.get("content"))
        return base.answer(text, reasoning, calls)

    def passed_on(self, event: Json, model: str, request: Json) -> bytes:
        if isinstance(event.get("response"), dict):
            event = {**event, "response": self.renamed(event["response"], model)}
        return base.named(event)

    def trouble_in(self, event: Json) -> Any:
        return at(event, "response", "error") or super().trouble_in(event)

    def ending(self, error: Json | None) -> bytes:
        failed = {"type": "response.failed", "response": {"status": "failed", "error": error}}
        return b"" if error is None else base.named(failed)


def _admit_tools(holder: Json) -> None:
    for tool in listed(holder, "tools"):
        kind = tool.get("type")
        searches_here = kind == "tool_search" and tool.get("execution") == "client"
        require(kind in (*_OWN_TOOLS, "namespace") or searches_here, OWN_TOOLS)
        _admit_tools(tool)


def _inline(part: Json) -> bool:
    kind = part.get("type")
    if kind in ("input_image", "input_file"):
        sources = [
            part[k] for k in ("image_url", "file_data", "file_url", "file_id") if part.get(k)
        ]
        return bool(sources) and all(map(base.is_inline, sources))
    return kind in _TEXT


RESPONSES = _Responses()
