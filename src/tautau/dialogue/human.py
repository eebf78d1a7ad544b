"""A person at the terminal, as agent or as customer."""

import ast
import json
import re
from collections.abc import Callable, Sequence

from tautau.dialogue.threads import Worker
from tautau.world.messages import STOP, Call, Message, Side
from tautau.world.tools import Tool
from tautau.world.transcript import Failed, Failure

HELP = """\
Type words to speak, or name(key="value", ...) to call a tool.
/tools lists the tools, /brief shows your instructions again, and /stop ends the conversation."""


def read_line() -> str | None:
    """None at the end of input. Unbuffered, since a thread may still be waiting here at exit."""
    with open(0, "rb", buffering=0, closefd=False) as keyboard:
        line = keyboard.readline()
    return line.decode("utf-8-sig", errors="replace").strip() if line else None


class Human:
    def __init__(
        self, side: Side, brief: str, tools: Sequence[Tool], say: Callable[[str], None]
    ) -> None:
        self._side, self._say, self._shown = side, say, 0
        listed = (f"{_signature(tool)}\n    {tool.description}" for tool in tools)
        self._pages = {"/brief": brief, "/tools": "\n".join(listed) or "You have no tools."}
        say(f"{brief}\n\n{HELP}\n")

    async def respond(self, seen: Sequence[Message]) -> Message:
        for message in seen[self._shown :]:
            if message.answers is not None:
                self._say(f"<- {message.text}")
            elif message.by != self._side or not self._shown:
                self._say(f"{'agent' if message.by == 'agent' else 'customer'}: {message.text}")
        self._shown = len(seen) + 1
        with Worker() as worker:
            while (line := await worker.do(read_line)) not in (None, "/stop"):
                if line and line.startswith("/"):
                    self._say(self._pages.get(line, HELP))
                elif line:
                    try:
                        return parse_action(line, self._side, f"call_{len(seen)}")
                    except ValueError as error:
                        self._say(str(error))
        customer = [message for message in seen if message.by == "user"]
        if self._side == "user" or not customer or customer[-1].stops:
            return Message(self._side, STOP)
        raise Failed(Failure("agent", "the player left before the customer did"))


def _signature(tool: Tool) -> str:
    return f"{tool.name}({', '.join(tool.parameters.get('properties', ()))})"


def parse_action(line: str, by: Side, call_id: str, lenient: bool = False) -> Message:
    """A tool call as JSON or as `name(key=literal, ...)`; anything else is speech. If `lenient`,
    positional arguments are dropped, as the original drops them."""
    if not re.fullmatch(r"\{.*\}|\w+\(.*\)", line, re.S):
        return Message(by, line)
    try:
        if line.startswith("{"):
            written = json.loads(line)
            name, arguments = str(written["name"]), {**written["arguments"]}
        else:
            name, arguments = _call(line, lenient)
        return Message(by, calls=(Call(call_id, name, json.loads(json.dumps(arguments))),))
    except (SyntaxError, ValueError, LookupError, TypeError, RecursionError, MemoryError):
        raise ValueError('That is no tool call. Write name(key="value", other=2).') from None


def _call(line: str, lenient: bool) -> tuple[str, dict[str, object]]:
    call = ast.parse(line, mode="eval").body
    if not isinstance(call, ast.Call) or (call.args and not lenient):
        raise ValueError(line)
    return ast.unparse(call.func), {
        str(word.arg): word.value.id  # a bare word is a string
        if isinstance(word.value, ast.Name)
        else ast.literal_eval(word.value)
        for word in call.keywords
    }
