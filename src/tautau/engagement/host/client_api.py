"""The client's REST API: each route is one of the domain's tools."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import unquote

from tautau.engagement.host.server import Refusal, Reply, Request
from tautau.world.data import Json
from tautau.world.environment import Result
from tautau.world.tools import Tool

LARGEST_REQUEST = 2**20
DEEPEST = 20


@dataclass(frozen=True)
class Operation:
    tool: Tool
    method: str
    path: str

    @cached_property
    def pattern(self) -> re.Pattern[str]:
        return re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", self.path))


def operations(tools: Iterable[Tool]) -> list[Operation]:
    return [Operation(tool, *tool.route.split()) for tool in tools if tool.route]


@dataclass
class ClientApi:
    operations: list[Operation]
    contract: Callable[[], Json]
    call: Callable[[str, Json], Result]

    async def __call__(self, request: Request) -> Reply:
        if (request.method, request.path) == ("GET", "/openapi.json"):
            return Reply(200, self.contract())
        operation, in_path = self._route(request)
        if len(request.data) > LARGEST_REQUEST:
            raise Refusal(413, "request_too_large", "The body is larger than 1 MiB")
        given = dict(_query(request, operation)) if request.method == "GET" else request.body()
        if _too_deep(given, DEEPEST):
            raise Refusal(400, "invalid_request", "The body is nested too deeply")
        return self.perform(operation, {**given, **in_path}, request)

    def perform(self, operation: Operation, arguments: Json, request: Request) -> Reply:
        return Reply(200, self.result_of(operation, arguments))

    def result_of(self, operation: Operation, arguments: Json) -> Json:
        result = self.call(operation.tool.name, arguments)
        if error := result.error:
            raise Refusal(error.status, error.code, str(error))
        return result.value if isinstance(result.value, dict) else {"result": result.value}

    def _route(self, request: Request) -> tuple[Operation, dict[str, str]]:
        matches = [(o, m) for o in self.operations if (m := o.pattern.fullmatch(request.path))]
        for operation, match in matches:
            if operation.method == request.method:
                return operation, {name: unquote(part) for name, part in match.groupdict().items()}
        if matches:
            allowed = ", ".join(operation.method for operation, _ in matches)
            raise Refusal(405, "method_not_allowed", f"This path takes {allowed}")
        raise Refusal(404, "operation_not_found", f"No operation has the path {request.path[:200]}")


def _query(request: Request, operation: Operation) -> Iterator[tuple[str, Any]]:
    """A query holds only text, so whole numbers are restored by the schema."""
    schemas = operation.tool.parameters["properties"]
    for name, text in request.query.items():
        whole = schemas.get(name, {}).get("type") == "integer" and re.fullmatch(r"-?\d{1,18}", text)
        yield name, int(text) if whole else text


def _too_deep(value: Any, levels: int) -> bool:
    parts = (
        value.values() if isinstance(value, dict) else value if isinstance(value, list) else None
    )
    return parts is not None and (not levels or any(_too_deep(part, levels - 1) for part in parts))
