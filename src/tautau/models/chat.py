"""Our messages and tools in the Chat Completions form, and its replies in ours."""

import json
import math
import re
from collections.abc import Iterable
from typing import Any

from tautau.models.wires.base import objects
from tautau.world.data import Json
from tautau.world.messages import Call, Message, Side
from tautau.world.tools import Tool

_TAGS = "think|thinking|thought|reasoning|seed:think"
_OPENS = rf"<(?:{_TAGS})>|\[THINK\]|◁think▷|<\|channel\|>analysis"
_CLOSES = rf"</(?:{_TAGS})>|\[/THINK\]|◁/think▷|<\|channel\|>final<\|message\|>"
_THOUGHT = re.compile(rf"(?:{_OPENS}).*?(?:{_CLOSES}|\Z)", re.S)
_CLOSE = re.compile(_CLOSES)
_FRAMING = re.compile(r"<\|start\|>assistant|<\|(?:end|return)\|>")  # gpt-oss's
_SENT_BACK = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks")
_KEPT = (*_SENT_BACK, "thinking", "finish_reason")
_SIGNATURES = ("extra_content", "provider_specific_fields")  # Gemini wants each call's back


def tool_schema(tool: Tool) -> Json:
    function = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}


def to_wire(messages: Iterable[Message], speaker: Side) -> list[Json]:
    """The conversation as the model that plays `speaker` sees it: its own side is `assistant`."""
    return [_to_wire(message, speaker) for message in messages]


def _to_wire(message: Message, speaker: Side) -> Json:
    if message.answers is not None:
        return {"role": "tool", "tool_call_id": message.answers, "content": message.text}
    if message.by != speaker:
        return {"role": "user", "content": message.text}
    if not message.calls:
        return {"role": "assistant", "content": message.text}
    signed = message.notes.get("signatures", {})
    calls = [
        {
            **signed.get(call.id, {}),
            "id": call.id,
            "type": "function",
            "function": {"name": call.name, "arguments": json.dumps(call.arguments)},
        }
        for call in message.calls
    ]
    # Reasoning models need their reasoning back to go on from a tool's result.
    reasoning = {key: message.notes[key] for key in _SENT_BACK if key in message.notes}
    return {"role": "assistant", "content": message.text or None, "tool_calls": calls, **reasoning}


def from_wire(reply: Json, by: Side, position: int) -> Message:
    """`position` is the reply's place in the conversation; it names calls that come with no id."""
    notes = {key: reply[key] for key in _KEPT if reply.get(key)}
    text = raw = text_of(reply)
    if _THOUGHT.search(raw) or _CLOSE.search(raw):
        # Some chat templates put the opening tag in the prompt, and the reply only closes it.
        text = _FRAMING.sub("", _CLOSE.split(_THOUGHT.sub("", raw))[-1]).strip()
        notes["raw"] = raw
    if not all(map(_is_said, objects(reply.get("content")))):
        notes["raw_parts"] = reply["content"]
    listed = objects(reply.get("tool_calls"))
    if not listed and isinstance(reply.get("function_call"), dict):  # the form before tool calls
        listed = [{"function": reply["function_call"]}]
    calls = [_call(call, f"call_{position}_{index}", notes) for index, call in enumerate(listed)]
    return Message(by, text, tuple(calls), notes=notes)


def text_of(reply: Json) -> str:
    content = reply.get("content") or reply.get("refusal") or ""
    if isinstance(content, list):
        said = filter(_is_said, objects(content))
        return "".join(str(part.get("text") or part.get("refusal") or "") for part in said)
    return str(content)


def _is_said(part: Json) -> bool:
    return not part.get("thought") and part.get("type") in (None, "text", "output_text", "refusal")


def _call(call: Json, spare_id: str, notes: Json) -> Call:
    function = call.get("function")
    if not isinstance(function, dict):
        function = {}
    call_id, name = str(call.get("id") or spare_id), str(function.get("name") or "")
    if signature := {key: call[key] for key in _SIGNATURES if call.get(key)}:
        notes.setdefault("signatures", {})[call_id] = signature
    given: Any = function.get("arguments")
    try:
        if isinstance(arguments := _decoded(given), str):  # some servers encode them twice
            arguments = _decoded(arguments)
            notes.setdefault("encoded_twice", []).append(call_id)
    except (ValueError, RecursionError):
        arguments = None
    if isinstance(arguments, dict):
        return Call(call_id, name, arguments)
    return Call(call_id, name, {}, unparsed=str(given))


def _decoded(given: Any) -> Any:
    if isinstance(given, str):
        given = json.loads(given.strip() or "{}", parse_constant=_finite, parse_float=_finite)
    return {} if given is None else given


def _finite(text: str) -> float:
    """NaN or infinity would pass into the records, and no server would take it back."""
    if not math.isfinite(number := float(text)):
        raise ValueError(text)
    return number
