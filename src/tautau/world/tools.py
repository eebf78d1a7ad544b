"""Typed tools. A function's signature gives its schema, its checks and its REST operation."""

import inspect
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar, get_type_hints

from pydantic import BaseModel, ConfigDict, Field, ValidationError, create_model

from tautau.errors import TautauError
from tautau.files import problems
from tautau.world.data import Json
from tautau.world.quirks import Quirk
from tautau.world.records import Records

Function = TypeVar("Function", bound=Callable[..., Any])


class ToolError(TautauError):
    """A refusal, which goes back to the caller. Any other exception in a tool is our bug."""

    status, code = 422, "business_rule_violation"


class Invalid(ToolError):
    status, code = 400, "invalid_request"


class NotFound(ToolError):
    status, code = 404, "resource_not_found"


class Conflict(ToolError):
    status, code = 409, "resource_conflict"


def about(description: str, **limits: Any) -> Any:
    """Describes a parameter or a field: `Annotated[int, about("In cents.", ge=0)]`."""
    return Field(description=description, **limits)


def found(record: Json | None, message: str) -> Json:
    if record is None:
        raise NotFound(message)
    return record


@dataclass(frozen=True)
class Tool:
    function: Callable[..., Any]
    mutates: bool
    route: str | None  # "POST /v1/orders/{order_id}/returns"; None keeps it out of the REST API
    returns: Any  # the result's type, for the contract
    checked: bool
    listed: bool = True  # if not, the API serves it, but only the evidence names it

    @property
    def name(self) -> str:
        return self.function.__name__

    @property
    def description(self) -> str:
        return " ".join((self.function.__doc__ or "").split())

    @cached_property
    def _arguments(self) -> type[BaseModel]:
        hints = get_type_hints(self.function, include_extras=True)
        _, *parameters = inspect.signature(self.function).parameters.values()
        fields: dict[str, Any] = {
            p.name: (hints[p.name], ... if p.default is p.empty else p.default) for p in parameters
        }
        return create_model(self.name, __config__=ConfigDict(extra="forbid"), **fields)

    @cached_property
    def parameters(self) -> Json:
        """The JSON Schema of the arguments."""
        whole = self._arguments.model_json_schema()
        schema: Json = _inlined(whole, whole.pop("$defs", {}))
        for part in (schema, *schema["properties"].values()):
            part.pop("title", None)
        del schema["additionalProperties"]  # some providers reject the keyword
        return schema

    def __call__(self, records: Records, arguments: Json) -> Any:
        if self.checked:
            return self.function(records, **vars(self._valid(arguments)))
        if not records.keeps(Quirk.UNCHECKED_ARGUMENTS):
            with suppress(Invalid):
                arguments = self._valid(arguments).model_dump()
        try:
            return self.function(records, **arguments)
        except OverflowError as error:
            raise Invalid("Invalid arguments: a number is too large") from error
        except (TypeError, AttributeError, ValueError, LookupError):
            self._valid(arguments, strict=True)  # a crash on ill-typed arguments is the caller's
            raise

    def _valid(self, arguments: Json, *, strict: bool | None = None) -> BaseModel:
        try:
            return self._arguments.model_validate(arguments, strict=strict)
        except ValidationError as error:
            raise Invalid(f"Invalid arguments: {problems(error, self._arguments)}") from error


def _inlined(schema: Any, definitions: Json) -> Any:
    """Without references, so that any part of it can stand alone in a contract."""
    if isinstance(schema, list):
        return [_inlined(item, definitions) for item in schema]
    if not isinstance(schema, dict):
        return schema
    named = definitions[schema["$ref"].rpartition("/")[2]] if "$ref" in schema else {}
    parts = {**named, **schema}.items()
    return {key: _inlined(item, definitions) for key, item in parts if key != "$ref"}


class Toolkit:
    """One side's tools, in the order declared. Each takes the records, then its arguments."""

    def __init__(self, *, checked: bool = True) -> None:
        self._tools: dict[str, Tool] = {}
        self._backstage: dict[str, Tool] = {}
        self._checked = checked

    def read(
        self, route: str | None = None, returns: Any = str, *, listed: bool = True
    ) -> Callable[[Function], Function]:
        return self._declare(False, route, returns, listed)

    def write(
        self, route: str | None = None, returns: Any = str, *, listed: bool = True
    ) -> Callable[[Function], Function]:
        return self._declare(True, route, returns, listed)

    def backstage(self, function: Function) -> Function:
        """Declares a function that sets a task up or checks its outcome. No player can call it."""
        self._backstage[function.__name__] = Tool(function, True, None, Any, self._checked)
        return function

    def _declare(
        self, mutates: bool, route: str | None, returns: Any, listed: bool
    ) -> Callable[[Function], Function]:
        def add(function: Function) -> Function:
            tool = Tool(function, mutates, route, returns, self._checked, listed)
            self._tools[tool.name] = tool
            return function

        return add

    def only(self, names: Collection[str]) -> "Toolkit":
        """These of the tools, and every backstage function."""
        some = Toolkit(checked=self._checked)
        some._tools = {name: tool for name, tool in self._tools.items() if name in names}
        some._backstage = self._backstage
        return some

    def get(self, name: str, *, backstage: bool = False) -> Tool | None:
        return self._tools.get(name) or (self._backstage.get(name) if backstage else None)

    def names(self) -> list[str]:
        """Of the tools and the backstage functions."""
        return [*self._tools, *self._backstage]

    def __iter__(self) -> Iterator[Tool]:
        return iter(self._tools.values())
