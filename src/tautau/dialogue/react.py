"""The first paper's ReAct and Act agents, which write their actions as text."""

import json
from collections.abc import Sequence

from tautau.dialogue.model_players import ModelPlayer, extras
from tautau.models.caller import Caller
from tautau.models.chat import from_wire
from tautau.world.data import Json
from tautau.world.messages import Call, Message

RESPOND = "respond"

_PROMPT = """\
{policy}

# Tools
{tools}

# How to reply
You work in customer service, under the policy above. Each reply is one step, in this form:

{thought}Action:
{{"name": "<a tool's name>", "arguments": {{"<parameter>": <value>}}}}

The action must be valid JSON, with nothing after it. A tool's result comes back to you in a
message that starts "API output:". The customer sees none of this. To speak to them, use:

Action:
{{"name": "respond", "arguments": {{"content": "<your words>"}}}}"""
_THOUGHT = "Thought:\n<one line on what to do next, and why>\n"


class TextAgent(ModelPlayer):
    def __init__(
        self, caller: Caller, policy: str, tools: Sequence[Json], seed: int, thinks: bool
    ) -> None:
        prompt = _PROMPT.format(policy=policy, tools=json.dumps(tools), thought=_THOUGHT * thinks)
        super().__init__("agent", caller, prompt, extras(seed))

    def _wire(self, seen: Sequence[Message]) -> list[Json]:
        return [
            {"role": "assistant", "content": message.notes.get("written") or _written(message)}
            if message.by == "agent" and message.answers is None
            else {
                "role": "user",
                "content": "API output: " * (message.by == "agent") + message.text,
            }
            for message in seen
        ]

    def _read(self, reply: Json, position: int) -> Message:
        """A thought never reaches the customer: with no action after it, the reply is empty."""
        written = from_wire(reply, "agent", position).text
        before, marked, action = written.partition("Action:")
        if not marked:
            action = "" if "Thought:" in before else before
        notes, call_id = {"written": written}, f"call_{position}"
        action = action.strip()
        if not action.startswith(("{", "`")):
            return Message("agent", action.partition("Thought:")[0].strip(), notes=notes)
        try:
            parsed, _ = json.JSONDecoder().raw_decode(action, max(0, action.find("{")))
            name, arguments = str(parsed["name"]), {**parsed.get("arguments", {})}
        except (ValueError, LookupError, TypeError, RecursionError):
            return Message("agent", calls=(Call(call_id, "", {}, action),), notes=notes)
        if name == RESPOND:
            return Message("agent", str(arguments.get("content") or ""), notes=notes)
        return Message("agent", calls=(Call(call_id, name, arguments),), notes=notes)


def _written(message: Message) -> str:
    """A message that the model did not write, such as the greeting, in its form."""
    steps = [(c.name, c.arguments) for c in message.calls] or [(RESPOND, {"content": message.text})]
    return "\n".join(f"Action:\n{json.dumps({'name': n, 'arguments': a})}" for n, a in steps)
