"""An environment: one conversation's records, and the tools that each side can call on them."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tautau.errors import InputError, Ungradable
from tautau.world.data import Json
from tautau.world.limits import LONGEST_RESULT, PAST_LIMITS, exceeds
from tautau.world.messages import Call, Message, Side
from tautau.world.quirks import Quirk
from tautau.world.records import Records, Tables
from tautau.world.tasks import Action
from tautau.world.tau2 import from_tau2
from tautau.world.tools import Invalid, NotFound, Tool, ToolError, Toolkit
from tautau.world.transcript import Failure, exchanges

SIDES: tuple[Side, ...] = ("agent", "user")


def side_of(role: str) -> Side:
    """The side that the official files call `assistant` or `user`."""
    return "user" if role == "user" else "agent"


class SlowTool(Tool):
    """It waits on something outside, and touches no record, so it can run beside the event loop."""


class Unavailable(ToolError):
    """What a tool relies on has failed. It ends the conversation, with no blame on the agent."""

    status, code = 503, "service_unavailable"

    def __init__(self, failure: Failure) -> None:
        super().__init__(failure.message)
        self.failure = failure


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    value: Any = None
    error: ToolError | None = None

    @property
    def is_error(self) -> bool:
        return self.error is not None


class Environment:
    def __init__(
        self,
        tables: Tables,
        toolkits: Mapping[Side, Toolkit],
        *,
        solo: bool = False,
        mended: bool = False,
    ) -> None:
        self.records = Records(tables, mended=mended)
        self._toolkits = toolkits
        self._held: dict[Side, list[Toolkit]] = {side: [] for side in SIDES}
        for side, toolkit in toolkits.items():
            self._held["agent" if solo else side].append(toolkit)

    def tools(self, by: Side = "agent") -> list[Tool]:
        return [tool for toolkit in self._held[by] for tool in toolkit]

    def tool(self, name: str, by: Side = "agent") -> Tool | None:
        for toolkit in self._held[by]:
            if tool := toolkit.get(name):
                return tool
        return None

    def call(self, name: str, arguments: Json, by: Side = "agent") -> Result:
        """The tool's result as its caller sees it. A refusal is a result too."""
        if not self._held[by]:
            return _refusal(NotFound(self._no_tools(by)))
        if exceeds(arguments):
            return _not_run(PAST_LIMITS)
        return self._result(self.tool(name, by), name, arguments, sync=True)

    def answer(self, call: Call, by: Side) -> Result:
        if call.unparsed is not None:
            return _not_run(PAST_LIMITS if call.unparsed == PAST_LIMITS else "not a JSON object")
        return self.call(call.name, call.arguments, by)

    def is_slow(self, call: Call, by: Side) -> bool:
        return isinstance(self.tool(call.name, by), SlowTool)

    def enact(self, action: Action) -> Result:
        """Run a gold action. Each side uses its own tools, even in solo mode."""
        tool = self._toolkits.get(action.by, Toolkit()).get(action.name)
        sync = not self.records.keeps(Quirk.UNSYNCED_GOLD)
        return self._result(tool, action.name, action.arguments, sync=sync)

    def invoke(self, name: str, arguments: Json, by: Side = "agent") -> Any:
        """The value of a side's tool or backstage function. A refusal is raised."""
        tool = self._toolkits.get(by, Toolkit()).get(name, backstage=True)
        value = self.run(_known(tool, name), arguments)
        self.sync()
        return value

    def prepare(self, state: Json) -> None:
        """Apply an official task's `initial_state`: its data, its functions, then its messages."""
        data = state.get("initialization_data") or {}
        for side in SIDES:
            if (patch := data.get(f"{side}_data")) is not None:
                self.merge(side, patch)
        for step in state.get("initialization_actions") or ():
            self.invoke(step["func_name"], step["arguments"], side_of(step["env_type"]))
        if history := state.get("message_history"):
            self.replay(from_tau2(history))

    def replay(self, messages: Sequence[Message]) -> None:
        """Run the writes again. A result unlike the recorded one means that the record is false."""
        for index, call, recorded in exchanges(messages):
            if not self.writes(call.name):
                continue
            result = self.answer(call, recorded.by)
            # Two refusals agree whatever their wording, which may be Python's own.
            both_refuse = result.is_error and recorded.is_error
            if not both_refuse and not self.agrees(recorded.text, result.text):
                raise Ungradable(
                    f"Message {index}: {call.name} is recorded as giving {recorded.text[:200]!r}, "
                    f"but on replay it gives {result.text[:200]!r}."
                )

    def writes(self, name: str) -> bool:
        """Whether either side has a tool of this name that changes the records."""
        return any(tool.mutates for side in SIDES if (tool := self.tool(name, side)))

    # What a domain may do its own way

    def run(self, tool: Tool, arguments: Json) -> Any:
        return tool(self.records, arguments)

    def refuses(self, result: Result) -> bool:
        return result.is_error

    def agrees(self, recorded: str, replayed: str) -> bool:
        return bool(_parsed(recorded) == _parsed(replayed))

    def sync(self) -> None:
        """After each successful call, carry what one side did over to the other's records."""

    def merge(self, side: Side, patch: Json) -> None:
        raise InputError("only an official domain takes initialization_data")

    def render(self, value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value)

    def snapshot(self) -> Json:
        return {"agent": self.records.snapshot(), "user": None}

    def _result(self, tool: Tool | None, name: str, arguments: Json, *, sync: bool) -> Result:
        try:
            value = self.run(_known(tool, name), arguments)
            if sync:
                self.sync()
        except ToolError as error:
            return _refusal(error)
        if len(text := self.render(value)) > LONGEST_RESULT:
            problem = f"The tool ran, but its result is longer than {LONGEST_RESULT:,} characters."
            return _refusal(Invalid(problem))
        return Result(text, value)

    def _no_tools(self, by: Side) -> str:
        if by in self._toolkits:
            return "User tool calls are not allowed in solo mode"
        return f"{by.capitalize()} tools not available"


def _known(tool: Tool | None, name: str) -> Tool:
    if tool is None:
        raise NotFound(f"Tool '{name}' not found.")
    return tool


def _refusal(error: ToolError) -> Result:
    # Its frames would hold the whole conversation in a cycle, until garbage is next looked for.
    error.__traceback__ = error.__cause__ = error.__context__ = None
    return Result(f"Error: {error}", error=error)


def _not_run(why: str) -> Result:
    return _refusal(Invalid(f"The arguments are {why}. The tool was not run."))


def _parsed(text: str) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError):
        return text
