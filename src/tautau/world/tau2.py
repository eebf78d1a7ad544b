"""Messages in the form that τ²-bench stores them."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from pydantic import BaseModel

from tautau.files import validate
from tautau.world.data import Json
from tautau.world.messages import Call, Message, Side

_SIDES: dict[str, Side] = {"assistant": "agent", "user": "user"}
_ROLES = {side: role for role, side in _SIDES.items()}
# Arguments that were no JSON object go under a name that no tool takes, so no replay runs them.
_UNPARSED = "_unparsed"


class _Call(BaseModel, defer_build=True):
    id: str = ""
    name: str
    arguments: Json

    def parsed(self) -> Call:
        if list(self.arguments) == [_UNPARSED]:
            return Call(self.id, self.name, {}, str(self.arguments[_UNPARSED]))
        return Call(self.id, self.name, self.arguments)


class _Message(BaseModel, defer_build=True):
    role: Literal["system", "assistant", "user", "tool"]
    content: str | None = None
    tool_calls: list[_Call] | None = None
    tool_messages: list["_Message"] | None = None
    id: str | None = None
    requestor: Literal["assistant", "user"] = "assistant"
    error: bool = False


def from_tau2(messages: Iterable[Any], place: object = "messages") -> list[Message]:
    return list(_converted(validate(list[_Message], list(messages), place)))


def to_tau2(messages: Iterable[Message]) -> list[Json]:
    return [_stored(message) | {"turn_idx": index} for index, message in enumerate(messages)]


def _stored(message: Message) -> Json:
    role = _ROLES[message.by]
    if message.answers is not None:
        result = {"id": message.answers, "role": "tool", "content": message.text}
        return {**result, "requestor": role, "error": message.is_error}
    calls = [
        {
            "id": call.id,
            "name": call.name,
            "arguments": call.arguments if call.unparsed is None else {_UNPARSED: call.unparsed},
            "requestor": role,
        }
        for call in message.calls
    ]
    content = message.text or (None if calls else "")
    return {"role": role, "content": content, "tool_calls": calls or None}


def _converted(messages: Iterable[_Message]) -> Iterator[Message]:
    for m in messages:
        if m.tool_messages is not None:
            yield from _converted(m.tool_messages)
        elif m.role == "tool":
            yield Message(
                _SIDES[m.requestor], m.content or "", answers=m.id or "", is_error=m.error
            )
        elif m.role != "system":
            calls = tuple(call.parsed() for call in m.tool_calls or ())
            yield Message(_SIDES[m.role], m.content or "", calls)
