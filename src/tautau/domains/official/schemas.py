"""The schemas that the original sends for its tools, worked out from their parsed source."""

import ast
import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date, datetime
from enum import Enum
from functools import reduce
from operator import or_
from pathlib import Path
from textwrap import dedent
from typing import Any, Literal, cast

from pydantic import ConfigDict, Field, create_model

from tautau.errors import InputError
from tautau.world.data import Json

_PLAIN: dict[str, Any] = {
    **{kind.__name__: kind for kind in (str, int, float, bool, list, dict, date, datetime)},
    "List": list,
    "Dict": dict,
    "Any": Any,
}
_HEADING = re.compile(r"^(Args|Arguments|Parameters|Returns|Yields|Raises|Examples?):[ \t]*$", re.M)
_ENTRY = re.compile(r"^(\w+)(?: \([^)]*\))?:(.*(?:\n(?:[ \t].*)?$)*)", re.M)
_TYPED = re.compile(r"^ +(\w+)(?: \((\w+)(, optional)?\))?: +(.*\S)", re.M)


def tool_schemas(modules: Mapping[Path, ast.Module]) -> dict[str, Json]:
    """Each method that is marked as a tool, as the `function` of a Chat Completions tool."""
    types = _Types([node for tree in modules.values() for node in tree.body])
    schemas = {}
    for path, tree in modules.items():
        for node in ast.walk(tree):
            if isinstance(node, ast.FunctionDef) and _is_tool(node):
                try:
                    schemas[node.name] = _schema(node, types)
                except (LookupError, ValueError, TypeError, RecursionError) as error:
                    place = f"{path}, line {node.lineno}"
                    raise InputError(f"{place}: cannot read {node.name}'s types: {error}") from None
    return schemas


def manuals(modules: Iterable[ast.Module]) -> Iterator[tuple[str, tuple[str, list[str]]]]:
    """What unlocking each discoverable tool shows: its description, and its parameters' lines."""
    for node in (node for tree in modules for node in ast.walk(tree)):
        if isinstance(node, ast.FunctionDef) and _is_tool(node, "is_discoverable_tool"):
            description, _, rest = (ast.get_docstring(node) or "").partition("\nArgs:\n")
            entries = _TYPED.findall(rest.partition("\nReturns:\n")[0])
            parameters = [
                f"{name}: {kind or 'string'} ({'optional' if optional else 'required'}) - {said}"
                for name, kind, optional, said in entries
            ]
            yield node.name, (description.strip(), parameters)


def _is_tool(function: ast.FunctionDef, marker: str = "is_tool") -> bool:
    return any(ast.unparse(mark).startswith(f"{marker}(") for mark in function.decorator_list)


def _schema(function: ast.FunctionDef, types: "_Types") -> Json:
    description, described = _docstring(ast.get_docstring(function) or "")
    parameters = function.args.args[1:]
    defaults = [types.value(default) for default in function.args.defaults]
    defaults = [...] * (len(parameters) - len(defaults)) + defaults
    fields: dict[str, Any] = {
        p.arg: (types.of(p.annotation), Field(default, description=described.get(p.arg)))
        for p, default in zip(parameters, defaults, strict=True)
    }
    schema = create_model("parameters", **fields).model_json_schema()
    name = function.name
    return {"name": name, "description": description or name, "parameters": schema}


def _docstring(text: str) -> tuple[str, dict[str, str]]:
    """The description, whose first line becomes a paragraph, and what is said of each argument."""
    opening, *rest = _HEADING.split(text)
    first, _, more = opening.partition("\n")
    sections = dict(zip(rest[::2], rest[1::2], strict=True))
    described = {}
    for name, said in _ENTRY.findall(dedent(sections.get("Args", ""))):
        line, _, others = said.removeprefix(" ").partition("\n")
        described[name] = f"{line}\n{dedent(others)}".strip("\n")
    return "\n\n".join(filter(None, (first, more.strip()))), described


class _Types:
    """Builds the types that annotations name, from the classes and aliases beside them."""

    def __init__(self, statements: list[ast.stmt]) -> None:
        self._made = dict(_PLAIN)
        self._defined: dict[str, ast.AST] = {}
        for node in statements:
            if isinstance(node, ast.ClassDef):
                self._defined[node.name] = node
            elif isinstance(node, ast.Assign):
                self._defined[ast.unparse(node.targets[0])] = node.value

    def of(self, node: ast.AST | None) -> Any:
        match node:
            case None:
                return Any
            case ast.Constant(value=None):
                return None
            case ast.Name(id=name):
                if name not in self._made:
                    self._made[name] = self.of(self._defined[name])
                return self._made[name]
            case ast.BinOp(left=left, right=right):
                return self.of(left) | self.of(right)
            case ast.Subscript(value=ast.Name(id="Literal"), slice=values):
                return Literal[ast.literal_eval(values)]
            case ast.Subscript(value=ast.Name(id=name) as outer, slice=inner):
                parts = tuple(map(self.of, inner.elts if isinstance(inner, ast.Tuple) else [inner]))
                if name in ("Optional", "Union"):
                    return reduce(or_, (*parts, None) if name == "Optional" else parts)
                return self.of(outer)[parts]
            case ast.ClassDef():
                return self._class(node)
        raise ValueError(ast.unparse(node))

    def _class(self, node: ast.ClassDef) -> Any:
        if "Enum" in map(ast.unparse, node.bases):
            members = (line for line in node.body if isinstance(line, ast.Assign))
            values = {ast.unparse(m.targets[0]): ast.literal_eval(m.value) for m in members}
            made: Any = cast(Any, Enum)(node.name, values, type=str)
            made.__doc__ = ast.get_docstring(node)
            return made
        fields: dict[str, Any] = {
            ast.unparse(line.target): (self.of(line.annotation), self._field(line.value))
            for line in node.body
            if isinstance(line, ast.AnnAssign)
        }
        closed = "BaseModelNoExtra" in map(ast.unparse, node.bases)
        config, doc = ConfigDict(extra="forbid" if closed else None), ast.get_docstring(node)
        return create_model(node.name, __config__=config, __doc__=doc, **fields)

    def _field(self, node: ast.expr | None) -> Any:
        if not isinstance(node, ast.Call):
            return ... if node is None else self.value(node)
        named = {word.arg: self.value(word.value) for word in node.keywords if word.arg}
        return Field(*map(self.value, node.args), **named)

    def value(self, node: ast.expr) -> Any:
        """A literal, or a member of an enum."""
        if isinstance(node, ast.Attribute):
            return self.of(node.value)[node.attr]
        return self.of(node) if isinstance(node, ast.Name) else ast.literal_eval(node)
