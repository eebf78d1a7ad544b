"""A domain: policy, tools, records and tasks."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tautau.errors import InputError, TautauError, unknown
from tautau.files import adapter
from tautau.world.data import digest
from tautau.world.environment import Environment
from tautau.world.library import Library, Retrieval
from tautau.world.messages import Side
from tautau.world.records import Tables
from tautau.world.script import Phrasebook, Script
from tautau.world.tasks import Task
from tautau.world.tools import Toolkit


@dataclass(frozen=True)
class Samples:
    """For a builder's kit: made-up records of the same form, and a caller who fits them."""

    tables: Tables
    script: Script | None = None


@dataclass(frozen=True)
class Meaning:
    """What the strict verdict must know of an official domain's records and tools."""

    lookups: frozenset[str] = frozenset()  # the reads that reach a customer's records
    unordered: frozenset[str] = frozenset()  # the fields that hold a list in no telling order
    minted: tuple[tuple[str, ...], ...] = ()  # groups of ids that new records take in turn


@dataclass(frozen=True)
class Backend:
    """Hooks into the records that a user's own agent keeps elsewhere. Either may be async."""

    reset: Callable[[dict[str, Any]], Any]  # is given the tables that a task starts from
    snapshot: Callable[[], Any]  # gives the tables as they are


@dataclass(kw_only=True)
class Domain:
    name: str
    company: str
    policy: str
    toolkits: Mapping[Side, Toolkit]
    tables: Tables
    all_tasks: Sequence[Task]
    samples: Callable[[], Samples]
    splits: Mapping[str, Sequence[str]] = field(default_factory=dict)
    phrasebook: Phrasebook | None = None  # None where there are no scripted customers
    customer_guidelines: str | None = None  # the authors' own, for a model customer
    solo: bool = False  # there is no customer: the agent has a ticket, and both sides' tools
    kind: type[Environment] = Environment
    meaning: Meaning = Meaning()
    library: Callable[[], Library] | None = None  # None where there are no documents
    retrieval: Retrieval | None = None  # None where the policy says all that there is
    backend: Backend | None = None

    def policy_for(self, task: Task) -> str:
        """`policy`, unless the retrieval puts this task's own documents into it."""
        return self.retrieval.policy_for(task) if self.retrieval else self.policy

    @property
    def plain_policy(self) -> str:
        return self.retrieval.plain_policy if self.retrieval else self.policy

    def tasks(self, split: str = "base") -> list[Task]:
        if split == "base" and split not in self.splits:
            return list(self.all_tasks)
        if split not in self.splits:
            raise unknown(f"split of {self.name}", split, self.splits or ["base"])
        wanted = set(self.splits[split])
        return [self.all_tasks[place] for name, place in self._places.items() if name in wanted]

    def task(self, task_id: str) -> Task:
        if task_id not in self._places:
            raise unknown(f"task of {self.name}", task_id, self._places)
        return self.all_tasks[self._places[task_id]]

    def start(self, task: Task, *, mended: bool = False) -> Environment:
        """A fresh environment in the task's initial state. It shares the records until it changes
        one. With `mended`, its tools are those of the strict verdict."""
        env = self.environment(self.tables, mended=mended, script=task.script)
        try:
            env.prepare(task.setup or {})
            env.records.settle()
            env.replay(task.history)
        except TautauError as error:
            raise InputError(f"Task {task.id} of {self.name} cannot start: {error}") from error
        return env

    def environment(
        self, tables: Tables, *, mended: bool = False, script: Script | None = None
    ) -> Environment:
        """Where customers hold a device, it is the script's, or else a sound one."""
        if self.phrasebook:
            tables = {**tables, **self.phrasebook.in_hand(script.device if script else {})}
        return self.kind(tables, self.toolkits, solo=self.solo, mended=mended)

    @cached_property
    def digest(self) -> str:
        """Equal digests mean the same policy, records, tasks and gold."""
        tasks: Any = adapter(list[Task]).dump_python(list(self.all_tasks), mode="json")
        return digest([self.plain_policy, self.tables, _without_empty(tasks)])

    @cached_property
    def _places(self) -> Mapping[str, int]:
        return {task.id: place for place, task in enumerate(self.all_tasks)}


def _without_empty(value: Any) -> Any:
    """Drops unset fields, so that a field added later leaves older digests as they were."""
    if isinstance(value, dict):
        kept = ((key, _without_empty(item)) for key, item in value.items())
        return {key: item for key, item in kept if item not in (None, "", [], {}, False)}
    return [_without_empty(item) for item in value] if isinstance(value, list) else value
