"""Our messages and tools in the Chat Completions form, and its replies in ours."""

import json
import re
from collections.abc import Iterable
from typing import Any

from tautau.world.data import Json
from tautau.world.messages import Call, Message, Side
from tautau.world.tools import Tool

# Some chat templates put the opening tag in the prompt, so that a reply has only the closing one.
_THINKING = re.compile(r"\A(.*)</think>|\A\s*<think>(.*)\Z", re.S)
_SENT_BACK = ("reasoning_content", "reasoning", "reasoning_details", "thinking_blocks")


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
    calls = [
        {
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
    notes = {key: reply[key] for key in _SENT_BACK if reply.get(key)}
    text = raw = text_of(reply)
    if thinking := _THINKING.match(raw):
        text, notes["raw"] = raw[thinking.end() :].strip(), raw
    listed = reply.get("tool_calls")
    calls = [
        _call(call, f"call_{position}_{index}")
        for index, call in enumerate(listed if isinstance(listed, list) else [])
        if isinstance(call, dict)
    ]
    return Message(by, text, tuple(calls), notes=notes)


def text_of(reply: Json) -> str:
    content = reply.get("content") or reply.get("refusal") or ""
    if isinstance(content, list):
        return "".join(str(part.get("text") or "") for part in content if isinstance(part, dict))
    return str(content)


def _call(call: Json, spare_id: str) -> Call:
    function = call.get("function")
    if not isinstance(function, dict):
        function = {}
    call_id, name = str(call.get("id") or spare_id), str(function.get("name") or "")
    arguments: Any = function.get("arguments") or {}
    try:
        for _ in range(2):  # some servers encode them twice
            if isinstance(arguments, str):
                arguments = json.loads(arguments.strip() or "{}")
    except (ValueError, RecursionError):
        pass
    if isinstance(arguments, dict):
        return Call(call_id, name, arguments)
    return Call(call_id, name, {}, unparsed=str(function["arguments"]))
