"""A plain domain: a policy in prose, tools in Python, and records and tasks as data."""

from dataclasses import replace
from pathlib import Path
from types import ModuleType

from tautau.domains.own.reading import file_named, read_data, required
from tautau.domains.own.tasks import WrittenTask, read_tasks, tell_of
from tautau.errors import InputError, described, unknown
from tautau.files import read_text, validate
from tautau.world.data import Json, freeze, merged
from tautau.world.domain import Backend, Domain, Samples
from tautau.world.environment import Environment
from tautau.world.gold import Gold
from tautau.world.messages import Side
from tautau.world.records import Tables
from tautau.world.tasks import Action, Criteria, Task
from tautau.world.tools import Toolkit


class PlainDomain(Domain):
    """Its tasks carry their gold, as a business's do, and have the one strict verdict."""


class _Environment(Environment):
    def merge(self, side: Side, patch: Json) -> None:
        for table, records in patch.items():
            for key, fields in records.items():
                self.records.put(table, key, merged(self.records.get(table, key), fields))


def load(module: ModuleType) -> PlainDomain:
    source = Path(module.__file__ or "")
    folder = source.parent
    tables = _tables(required(folder, "records"))
    sample_file = file_named(folder, "samples")
    samples = Samples(
        {name: {} for name in tables} | dict(_tables(sample_file) if sample_file else {})
    )
    if not (policy := read_text(path := required(folder, "policy", (".md", ".txt")))).strip():
        raise InputError(f"{path}: the file is empty")
    written = read_tasks(path := required(folder, "tasks"))
    splits = {name for task in written for name in task.splits} - {"base"}
    bare = PlainDomain(
        name=folder.name,
        company=getattr(module, "COMPANY", folder.name),
        policy=policy,
        toolkits=_toolkits(module, source),
        tables=tables,
        all_tasks=[],
        samples=lambda: samples,
        splits={name: [t.id for t in written if name in t.splits] for name in sorted(splits)},
        kind=_Environment,
        backend=_backend(module, source),
    )
    return replace(bare, all_tasks=[_task(bare, t, f"{path}, task {t.id}") for t in written])


def _tables(path: Path) -> Tables:
    tables: Tables = freeze(validate(dict[str, dict[str, Json]], read_data(path), path))
    return tables


def _toolkits(module: ModuleType, source: Path) -> dict[Side, Toolkit]:
    toolkits: dict[Side, Toolkit] = {"agent": getattr(module, "tools", None)}  # type: ignore[dict-item]
    if hasattr(module, "customer_tools"):
        toolkits["user"] = module.customer_tools
    if not all(isinstance(toolkit, Toolkit) for toolkit in toolkits.values()):
        raise InputError(
            f"{source}: `tools`, and any `customer_tools`, must be a tautau.Toolkit()."
        )
    for tool in (tool for toolkit in toolkits.values() for tool in toolkit):
        try:
            _ = tool.parameters
        except Exception as error:
            line = tool.function.__code__.co_firstlineno
            raise InputError(
                f"{tool.function.__code__.co_filename}, line {line}: {tool.name} must take the "
                f"records, and then arguments with JSON's types ({type(error).__name__}: {error})."
            ) from error
    return toolkits


def _backend(module: ModuleType, source: Path) -> Backend | None:
    hooks = [getattr(module, name, None) for name in ("reset", "snapshot")]
    if any(hooks) and not all(map(callable, hooks)):
        raise InputError(f"{source}: a backend needs both reset(records) and snapshot().")
    return Backend(module.reset, module.snapshot) if any(hooks) else None


def _task(domain: Domain, written: WrittenTask, place: str) -> Task:
    for table in written.records.keys() - domain.tables.keys():
        raise InputError(f"{place}: records: {unknown('table', table, domain.tables)}")
    actions = tuple(
        Action("user" if each.by == "customer" else "agent", each.tool, each.arguments)
        for each in written.actions
    )
    lines = "\n".join(f"- {line}" for line in written.says)
    task = Task(
        written.id,
        written.scenario or f"Say these things in turn, as the conversation allows:\n{lines}",
        criteria=Criteria(("DB", "NL_ASSERTION"), actions, assertions=tuple(written.assertions)),
        setup={"initialization_data": {"agent_data": written.records}} if written.records else None,
        lines=tuple(written.says),
    )
    env = domain.start(task)
    for action in actions:
        if env.tool(action.name, action.by) is None:
            known = (tool.name for tool in env.tools(action.by))
            raise InputError(f"{place}: actions: {unknown('tool', action.name, known)}")
        try:
            result = env.enact(action)
        except Exception as error:
            raise InputError(f"{place}: {action.name} fails: {described(error)}") from error
        if result.error:
            raise InputError(f"{place}: {action.name} is refused: {result.error}")
    gold = Gold(("completed",), env.records.changes(), tuple(map(tell_of, written.tell)))
    return replace(task, gold=gold)
