"""Rebuilding the records from a conversation's tool calls."""

import json
from collections.abc import Sequence
from typing import Any

from tautau.errors import Ungradable
from tautau.world.environment import Environment
from tautau.world.messages import Message
from tautau.world.transcript import exchanges


def replay(env: Environment, messages: Sequence[Message]) -> None:
    """Run the writes again. A result unlike the recorded one means that the record is not true."""
    for index, call, recorded in exchanges(messages):
        tool = env.tool(call.name, recorded.by)
        if tool is None or not tool.mutates:
            continue
        result = env.answer(call, recorded.by)
        # Two refusals agree whatever their wording, which may be Python's own.
        both_refuse = result.is_error and recorded.is_error
        if not both_refuse and _parsed(result.text) != _parsed(recorded.text):
            raise Ungradable(
                f"Message {index}: {call.name} is recorded as giving {recorded.text[:200]!r}, "
                f"but on replay it gives {result.text[:200]!r}."
            )


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except ValueError:
        return text
