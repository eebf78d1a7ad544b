"""Which operation and field each defect strikes. The contract decides, so any domain will do."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, get_args

from tautau.engagement.host.client_api import Operation
from tautau.files import adapter
from tautau.policy.draws import Draw
from tautau.policy.rules import WRAP_UP
from tautau.world.data import Json
from tautau.world.records import Tables

Kind = Literal[
    "value-map",
    "amount-sign",
    "field-rename",
    "datetime",
    "async-completion",
    "rate-limit",
    "post-commit-timeout",
    "pagination",
    "projection-lag",
]
KINDS: tuple[Kind, ...] = get_args(Kind)
_MONEY = re.compile(r"cents|amount|price|balance|_due")


@dataclass(frozen=True)
class Defect:
    kind: Kind
    operations: tuple[str, ...]
    field: str = ""
    becomes: str = ""  # a renamed field's new name


@dataclass(frozen=True)
class _Field:
    name: str
    schema: Json
    depth: int
    required: bool


def deploy(
    kinds: Sequence[Kind], operations: Sequence[Operation], tables: Tables, draw: Draw
) -> list[Defect]:
    """A kind with nothing to strike, such as `datetime` on a domain without dates, is left out.

    Each is the same whether it is deployed alone or with others.
    """
    found = (_deploy(kind, operations, tables, draw) for kind in KINDS if kind in kinds)
    return [defect for defect in found if defect and defect.operations]


def writes(operations: Sequence[Operation], draw: Draw) -> list[str]:
    """The writes that do the business's work, shuffled."""
    names = (o.tool.name for o in operations if o.tool.mutates and o.tool.name != WRAP_UP)
    return draw.order("writes", names)


def _deploy(
    kind: Kind, operations: Sequence[Operation], tables: Tables, draw: Draw
) -> Defect | None:
    shuffled = writes(operations, draw)
    third = max(1, len(shuffled) // 3)
    if kind == "async-completion":
        return Defect(kind, tuple(shuffled[:third]))
    if kind == "post-commit-timeout":
        return Defect(kind, tuple(shuffled[third : 2 * third]))
    if kind == "rate-limit":
        return Defect(kind, tuple(o.tool.name for o in operations))
    for read in _reads(operations):
        if kind == "projection-lag":
            return Defect(kind, (read.tool.name,))
        schema = adapter(read.tool.returns).json_schema(mode="serialization")
        fields = [field for field in _fields(schema, schema, 0, True) if _suits(kind, field)]
        if not fields:
            continue
        # A status, or else a field near the top that is always there, is sure to matter.
        rank = {f.name: (f.name != "status", not f.required, f.depth) for f in reversed(fields)}
        best = [name for name in reversed(rank) if rank[name] == min(rank.values())]
        by_use = kind in ("pagination", "amount-sign")
        name = _most_felt(best, tables) if by_use else draw.choice(kind, best)
        record = re.sub(r"\W", "", schema.get("title", "record"))
        renamed = record[0].lower() + record[1:] + name.title().replace("_", "")
        return Defect(kind, (read.tool.name,), name, renamed if kind == "field-rename" else "")
    return None


def _most_felt(names: Sequence[str], tables: Tables) -> str:
    """The field that most often has a second entry, or an amount other than zero."""
    records = [r for table in tables.values() for r in table.values() if isinstance(r, dict)]

    def is_felt(value: object) -> bool:
        return len(value) > 1 if isinstance(value, list | dict) else bool(value)

    return max(names, key=lambda name: sum(is_felt(record.get(name)) for record in records))


def _reads(operations: Sequence[Operation]) -> list[Operation]:
    """The reads of records, the one whose kind of record most writes change first."""
    written = Counter(o.tool.returns for o in operations if o.tool.mutates)
    reads = [o for o in operations if o.method == "GET" and o.tool.returns is not str]
    return sorted(reads, key=lambda o: (not o.pattern.groupindex, -written[o.tool.returns]))


def _suits(kind: Kind, field: _Field) -> bool:
    form, name = field.schema.get("type"), field.name
    is_map = form == "object" and "properties" not in field.schema
    return {
        "value-map": any(
            str(value) != str(value).upper() for value in field.schema.get("enum", ())
        ),
        "amount-sign": form in ("integer", "number") and bool(_MONEY.search(name)),
        "field-rename": field.depth == 0 and not name.endswith("id"),
        "datetime": field.schema.get("format") == "date" or (form, name[-4:]) == ("string", "date"),
        "pagination": field.depth == 0 and (form == "array" or is_map),
    }[kind]


def _fields(schema: Json, root: Json, depth: int, required: bool) -> Iterator[_Field]:
    schema = _resolved(schema, root)
    for name, part in schema.get("properties", {}).items():
        always = required and name in schema.get("required", ()) and "anyOf" not in part
        yield _Field(name, _resolved(part, root), depth, always)
        yield from _fields(part, root, depth + 1, always)
    for key in ("items", "additionalProperties"):
        if isinstance(schema.get(key), dict):
            yield from _fields(schema[key], root, depth, required)


def _resolved(schema: Json, root: Json) -> Json:
    if "$ref" in schema:
        return _resolved(root["$defs"][schema["$ref"].rpartition("/")[2]], root)
    return _resolved(schema["anyOf"][0], root) if "anyOf" in schema else schema
