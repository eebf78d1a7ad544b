"""Reading the official task files."""

from collections import Counter
from pathlib import Path
from textwrap import indent
from typing import Literal

from pydantic import BaseModel

from tautau.errors import InputError
from tautau.files import read_json, validate
from tautau.world.data import Json
from tautau.world.tasks import Action, Criteria, Task

_Part = Literal["DB", "ENV_ASSERTION", "NL_ASSERTION", "ACTION", "COMMUNICATE"]


class _Instructions(BaseModel):
    domain: str
    reason_for_call: str
    known_info: str | None = None
    unknown_info: str | None = None
    task_instructions: str

    def __str__(self) -> str:
        return f"Domain: {self.domain}\n" + _sections(
            ("Reason for call", self.reason_for_call),
            ("Known info", self.known_info),
            ("Unknown info", self.unknown_info),
            ("Task instructions", self.task_instructions),
        )


class _Scenario(BaseModel):
    persona: str | None = None
    instructions: _Instructions | str

    def __str__(self) -> str:
        return _sections(("Persona", self.persona), ("Instructions", str(self.instructions)))


class _Action(BaseModel):
    requestor: Literal["assistant", "user"] = "assistant"
    name: str
    arguments: Json
    compare_args: tuple[str, ...] | None = None

    def parsed(self) -> Action:
        by_user = self.requestor == "user"
        return Action("user" if by_user else "agent", self.name, self.arguments, self.compare_args)


class _Criteria(BaseModel):
    actions: list[_Action] | None = None
    communicate_info: tuple[str, ...] | None = None
    nl_assertions: tuple[str, ...] | None = None
    reward_basis: tuple[_Part, ...] = ("DB", "COMMUNICATE")

    def parsed(self) -> Criteria:
        return Criteria(
            basis=self.reward_basis,
            actions=None if self.actions is None else tuple(a.parsed() for a in self.actions),
            communicate=self.communicate_info or (),
            assertions=self.nl_assertions or (),
        )


class _Task(BaseModel):
    id: str
    user_scenario: _Scenario
    evaluation_criteria: _Criteria | None = None


def read_tasks(path: Path) -> list[Task]:
    tasks = []
    for number, source in enumerate(validate(list[Json], read_json(path), path)):
        task = validate(_Task, source, f"{path}, task {source.get('id', f'number {number + 1}')}")
        criteria = (task.evaluation_criteria or _Criteria()).parsed()
        tasks.append(Task(task.id, str(task.user_scenario), criteria=criteria, source=source))
    if twice := [name for name, count in Counter(task.id for task in tasks).items() if count > 1]:
        raise InputError(f"{path}: more than one task has the id {twice[0]!r}")
    return tasks


def read_splits(path: Path) -> dict[str, list[str]]:
    return validate(dict[str, list[str]], read_json(path), path) if path.is_file() else {}


def _sections(*sections: tuple[str, str | None]) -> str:
    tab = "\t"
    return "\n".join(f"{name}:\n{indent(text, tab)}" for name, text in sections if text is not None)
