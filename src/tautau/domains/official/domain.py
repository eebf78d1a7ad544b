"""What the official domains have in common: a database for each side, and a file of tasks."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from pydantic import BaseModel

from tautau.domains.official.data import customer_guidelines
from tautau.domains.official.tasks import TaskFile
from tautau.errors import InputError, unknown
from tautau.files import read_json, read_text, read_toml, validate
from tautau.world.data import Json, digest, freeze, merged
from tautau.world.domain import Domain
from tautau.world.environment import SIDES, Environment, side_of
from tautau.world.messages import Side
from tautau.world.tasks import Task
from tautau.world.tools import Toolkit


class OfficialEnvironment(Environment):
    """Shows its tables as the original's databases, in the form that the official hash covers."""

    forms: ClassVar[Mapping[Side, type[BaseModel]]]

    @classmethod
    def tables_of(cls, side: Side, database: Json) -> Json:
        return database

    @classmethod
    def database_of(cls, side: Side, tables: Json) -> Json:
        return {name: tables[name] for name in cls.forms[side].model_fields}

    @classmethod
    def loaded(cls, side: Side, data: Any, place: object) -> Json:
        """The tables in one side's data, with each field typed and each default filled in."""
        return cls.tables_of(side, validate(cls.forms[side], data, place).model_dump())

    def merge(self, side: Side, patch: Json) -> None:
        if side not in self.forms:
            raise InputError(f"{side}_data: this domain's {side} has no database")
        data = merged(self.database_of(side, self.records.snapshot()), patch)
        for name, table in self.loaded(side, data, f"{side}_data").items():
            for key, record in table.items():
                if record != self.records.get(name, key):
                    self.records.put(name, key, record)

    def snapshot(self) -> Json:
        tables = self.records.snapshot()
        return {s: self.database_of(s, tables) if s in self.forms else None for s in SIDES}


@dataclass(kw_only=True)
class OfficialDomain(Domain):
    all_tasks: TaskFile

    @cached_property
    def digest(self) -> str:
        return digest([self.plain_policy, self.tables, self.all_tasks.sources])

    @cached_property
    def _places(self) -> Mapping[str, int]:
        return self.all_tasks.places


def read_domain(
    folder: Path, kind: type[OfficialEnvironment], databases: Mapping[Side, str], **rest: Any
) -> Domain:
    """The domain in a folder of the official data. `databases` names each side's file."""
    tables: Json = {}
    for side, name in databases.items():
        read = read_toml if name.endswith(".toml") else read_json
        tables |= kind.loaded(side, read(folder / name), folder / name)
    tasks = TaskFile(folder / "tasks.json")
    domain = OfficialDomain(
        kind=kind,
        tables=freeze(tables),
        all_tasks=tasks,
        splits=tasks.splits(folder / "split_tasks.json"),
        customer_guidelines=customer_guidelines(folder, with_tools="user" in databases),
        **rest,
    )
    return checked(domain, folder / "tasks.json")


def checked(domain: Domain, place: Path) -> Domain:
    """A fault in the usual split is named before any token is spent."""
    for task in domain.tasks():
        try:
            _require_known_names(task, domain.toolkits)
        except InputError as error:
            raise InputError(f"{place}, task {task.id}: {error}") from error
    return domain


def read_policy(path: Path) -> str:
    if not (text := read_text(path)).strip():
        raise InputError(f"{path}: the file is empty")
    return text


def _require_known_names(task: Task, toolkits: Mapping[Side, Toolkit]) -> None:
    steps = (task.setup or {}).get("initialization_actions", ())
    named: list[tuple[Side, str]] = [(side_of(s["env_type"]), s["func_name"]) for s in steps]
    checks = (task.criteria and task.criteria.state_assertions) or ()
    named += [(check.by, check.name) for check in checks]
    named += [("user", name) for name in task.user_tools or ()]
    for side, name in named:
        if name not in (known := toolkits.get(side, Toolkit()).names()):
            raise unknown(f"function of the {side}", name, known)
