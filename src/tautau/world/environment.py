"""An environment: one conversation's records, and the tools that each side can call on them."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tautau.world.data import Json
from tautau.world.messages import Call, Side
from tautau.world.records import Records, Tables
from tautau.world.tools import Invalid, NotFound, Tool, ToolError, Toolkit


@dataclass(frozen=True, slots=True)
class Result:
    text: str
    value: Any = None
    error: ToolError | None = None

    @property
    def is_error(self) -> bool:
        return self.error is not None


class Environment:
    def __init__(self, tables: Tables, toolkits: Mapping[Side, Toolkit]) -> None:
        self.records = Records(tables)
        self._toolkits = toolkits

    def tools(self, by: Side = "agent") -> list[Tool]:
        return list(self._toolkits.get(by, ()))

    def tool(self, name: str, by: Side = "agent") -> Tool | None:
        return self._toolkits[by].get(name) if by in self._toolkits else None

    def invoke(self, name: str, arguments: Json, by: Side = "agent") -> Any:
        """The tool's value. A refusal is raised."""
        if by not in self._toolkits:
            raise NotFound(f"{by.capitalize()} tools not available")
        tool = self.tool(name, by)
        if tool is None:
            raise NotFound(f"Tool '{name}' not found.")
        return tool(self.records, arguments)

    def call(self, name: str, arguments: Json, by: Side = "agent") -> Result:
        """The tool's result as its caller sees it. A refusal is a result too."""
        try:
            value = self.invoke(name, arguments, by)
        except ToolError as error:
            return _refusal(error)
        return Result(self.render(value), value)

    def answer(self, call: Call, by: Side) -> Result:
        if call.unparsed is not None:
            return _refusal(Invalid("The arguments are not a JSON object. The tool was not run."))
        return self.call(call.name, call.arguments, by)

    def render(self, value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(value)

    def snapshot(self) -> Json:
        return {"agent": self.records.snapshot(), "user": None}


def _refusal(error: ToolError) -> Result:
    return Result(f"Error: {error}", error=error)
