"""Messages in the form that τ²-bench stores them."""

from collections.abc import Iterable, Iterator
from typing import Any, Literal

from pydantic import BaseModel

from tautau.files import validate
from tautau.world.data import Json
from tautau.world.messages import Call, Message, Side

_SIDES: dict[str, Side] = {"assistant": "agent", "user": "user"}


class _Call(BaseModel):
    id: str = ""
    name: str
    arguments: Json


class _Message(BaseModel):
    role: Literal["system", "assistant", "user", "tool"]
    content: str | None = None
    tool_calls: list[_Call] | None = None
    tool_messages: list["_Message"] | None = None
    id: str | None = None
    requestor: Literal["assistant", "user"] = "assistant"
    error: bool = False


def from_tau2(messages: Iterable[Any]) -> list[Message]:
    return list(_converted(validate(list[_Message], list(messages), "messages")))


def _converted(messages: Iterable[_Message]) -> Iterator[Message]:
    for m in messages:
        if m.tool_messages is not None:
            yield from _converted(m.tool_messages)
        elif m.role == "tool":
            yield Message(
                _SIDES[m.requestor], m.content or "", answers=m.id or "", is_error=m.error
            )
        elif m.role != "system":
            calls = tuple(Call(c.id, c.name, c.arguments) for c in m.tool_calls or ())
            yield Message(_SIDES[m.role], m.content or "", calls)
