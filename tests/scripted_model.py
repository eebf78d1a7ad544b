"""Replies in the three wire formats, written apart from the product's own code for them."""

import json
from itertools import count

from tests.support import Raw, calling, completion

# Each reply reports these: 1,000 tokens in, of which 600 were cached, and 100 out.
USAGES = {
    "chat": {
        "prompt_tokens": 1000,
        "completion_tokens": 100,
        "prompt_tokens_details": {"cached_tokens": 600},
    },
    "responses": {
        "input_tokens": 1000,
        "output_tokens": 100,
        "total_tokens": 1100,
        "input_tokens_details": {"cached_tokens": 600},
        "output_tokens_details": {"reasoning_tokens": 0},
    },
    "messages": {
        "input_tokens": 300,
        "cache_read_input_tokens": 600,
        "cache_creation_input_tokens": 100,
        "output_tokens": 100,
    },
}
PATHS = {"chat": "chat/completions", "responses": "responses", "messages": "messages"}
_ids = count()


def reply(wire, stream, text, call=None, usage=True):
    """`call` is a tool's name and arguments."""
    body, events = made(wire, text, call, usage)
    return streamed(events) if stream else Raw(200, body)


def made(wire, text, call=None, usage=True):
    """A reply whole, and as events."""
    make = {"chat": _chat, "responses": _responses, "messages": _messages}[wire]
    return make(text, call, f"call_{next(_ids)}", USAGES[wire] if usage else None)


def streamed(events):
    return Raw(200, "".join(map(encoded, events)), {"Content-Type": "text/event-stream"})


def encoded(event):
    if isinstance(event, str):
        return f"data: {event}\r\n\r\n"
    name = f"event: {event['type']}\r\n" if "type" in event else ""
    return f": a comment\r\n{name}data: {json.dumps(event)}\r\n\r\n"


def _halves(text):
    return text[: len(text) // 2], text[len(text) // 2 :]


def _chat(text, call, id, usage):
    body = completion({**(calling(*call, id) if call else {}), "content": text}, usage)
    deltas = [{"role": "assistant", "content": half} for half in _halves(text)]
    if call:
        start = {"id": id, "type": "function", "function": {"name": call[0], "arguments": ""}}
        more = [{"function": {"arguments": half}} for half in _halves(json.dumps(call[1]))]
        deltas += [{"tool_calls": [{"index": 0, **piece}]} for piece in (start, *more)]
    choices = [{"delta": delta, "finish_reason": None} for delta in deltas]
    choices.append({"delta": {}, "finish_reason": "tool_calls" if call else "stop"})
    head = {"id": id, "object": "chat.completion.chunk", "created": 1, "model": "upstream"}
    events = [{**head, "choices": [{"index": 0, **choice}]} for choice in choices]
    return body, [*events, {**head, "choices": [], "usage": usage}, "[DONE]"]


def _responses(text, call, id, usage):
    part = {"type": "output_text", "text": text, "annotations": []}
    items = [{"type": "message", "id": f"msg_{id}", "role": "assistant", "content": [part]}]
    if call:
        namespace, _, name = call[0].rpartition(".")
        item = {"id": f"fc_{id}", "call_id": id, "name": name, "status": "completed"}
        if isinstance(call[1], str):
            item |= {"type": "custom_tool_call", "input": call[1]}
        else:
            item |= {"type": "function_call", "arguments": json.dumps(call[1])}
        items.append(item | ({"namespace": namespace} if namespace else {}))
    head = {"id": f"resp_{id}", "object": "response", "created_at": 1, "model": "upstream"}
    body = {**head, "status": "completed", "output": items, "usage": usage}
    events = [{"type": "response.created", "response": {**head, "output": []}}]
    for index, item in enumerate(items):
        for stage in ("added", "done"):
            events.append(
                {"type": f"response.output_item.{stage}", "output_index": index, "item": item}
            )
    return body, [*events, {"type": "response.completed", "response": body}]


def _messages(text, call, id, usage):
    blocks = [{"type": "text", "text": text}]
    starts = [{"type": "text", "text": ""}]
    deltas = [[{"type": "text_delta", "text": half} for half in _halves(text)]]
    if call:
        blocks.append({"type": "tool_use", "id": id, "name": call[0], "input": call[1]})
        starts.append({**blocks[-1], "input": {}})
        halves = _halves(json.dumps(call[1]))
        deltas.append([{"type": "input_json_delta", "partial_json": half} for half in halves])
    head = {"id": f"msg_{id}", "type": "message", "role": "assistant", "model": "upstream"}
    stop = {"stop_reason": "tool_use" if call else "end_turn", "stop_sequence": None}
    begun = {**head, "content": [], "usage": usage and {**usage, "output_tokens": 1}}
    events = [{"type": "message_start", "message": begun}]
    for index, start in enumerate(starts):
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        events += [
            {"type": "content_block_delta", "index": index, "delta": d} for d in deltas[index]
        ]
        events.append({"type": "content_block_stop", "index": index})
    counted = usage and {"output_tokens": usage["output_tokens"]}
    events += [{"type": "message_delta", "delta": stop, "usage": counted}, {"type": "message_stop"}]
    return {**head, "content": blocks, **stop, "usage": usage}, events
