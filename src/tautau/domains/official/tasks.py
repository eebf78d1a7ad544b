"""Reading the official task files."""

from collections.abc import Sequence
from pathlib import Path
from textwrap import indent
from typing import Any, Literal, overload

from pydantic import BaseModel

from tautau.errors import InputError
from tautau.files import read_json, validate
from tautau.world.data import Json
from tautau.world.environment import side_of
from tautau.world.tasks import Action, Criteria, StateAssertion, Task
from tautau.world.tau2 import from_tau2

_Part = Literal["DB", "ENV_ASSERTION", "NL_ASSERTION", "ACTION", "COMMUNICATE"]
_Role = Literal["assistant", "user"]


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
    requestor: _Role = "assistant"
    name: str
    arguments: Json
    compare_args: tuple[str, ...] | None = None

    def parsed(self) -> Action:
        return Action(side_of(self.requestor), self.name, self.arguments, self.compare_args)


class _Function(BaseModel):
    env_type: _Role
    func_name: str
    arguments: Json


class _Assertion(_Function):
    assert_value: bool = True

    def parsed(self) -> StateAssertion:
        side = side_of(self.env_type)
        return StateAssertion(side, self.func_name, self.arguments, self.assert_value)


class _Data(BaseModel):
    agent_data: Json | None = None
    user_data: Json | None = None


class _InitialState(BaseModel):
    initialization_data: _Data | None = None
    initialization_actions: list[_Function] | None = None
    message_history: list[Json] | None = None


class _Criteria(BaseModel):
    actions: list[_Action] | None = None
    env_assertions: list[_Assertion] | None = None
    communicate_info: tuple[str, ...] | None = None
    nl_assertions: tuple[str, ...] | None = None
    reward_basis: tuple[_Part, ...] = ("DB", "COMMUNICATE")

    def parsed(self) -> Criteria:
        checks = self.env_assertions
        return Criteria(
            basis=self.reward_basis,
            actions=None if self.actions is None else tuple(a.parsed() for a in self.actions),
            communicate=self.communicate_info or (),
            assertions=self.nl_assertions or (),
            state_assertions=None if checks is None else tuple(c.parsed() for c in checks),
        )


class _Task(BaseModel):
    id: str
    user_scenario: _Scenario
    ticket: str | None = None
    initial_state: _InitialState | None = None
    evaluation_criteria: _Criteria | None = None
    user_tools: tuple[str, ...] | None = None
    required_documents: list[str] | None = None


def parse_task(source: Json, place: object) -> Task:
    """A task in the authors' format. `place` says where it stands, for error messages."""
    task = validate(_Task, source, place)
    state = task.initial_state or _InitialState()
    try:
        history = tuple(from_tau2(state.message_history)) if state.message_history else ()
    except InputError as error:
        raise InputError(f"{place}: initial_state.message_history: {error}") from error
    setup = {
        key: part for key, part in state.model_dump(exclude={"message_history"}).items() if part
    }
    return Task(
        task.id,
        str(task.user_scenario),
        criteria=(task.evaluation_criteria or _Criteria()).parsed(),
        source=source,
        ticket=task.ticket,
        setup=setup or None,
        history=history,
        user_tools=task.user_tools,
    )


class TaskFile(Sequence[Task]):
    """A file's tasks, each parsed when first asked for: a run needs 114 of telecom's 2,285.

    A folder holds them one to a file.
    """

    def __init__(self, path: Path) -> None:
        self._path = path
        self._parsed: dict[int, Task] = {}
        if path.is_dir():
            files = sorted(path.glob("task_*.json"))
            self.sources = [validate(Json, read_json(file), file) for file in files]
        else:
            self.sources = validate(list[Json], read_json(path), path)
        self.places: dict[str, int] = {}
        for place, source in enumerate(self.sources):
            name = source.get("id")
            if not isinstance(name, str):
                raise InputError(f"{path}, task number {place + 1}: id: it must be given as text")
            if self.places.setdefault(name, place) != place:
                raise InputError(f"{path}: more than one task has the id {name!r}")
        if not self.sources:
            raise InputError(f"{path}: it holds no task")

    def __len__(self) -> int:
        return len(self.sources)

    @overload
    def __getitem__(self, place: int) -> Task: ...
    @overload
    def __getitem__(self, place: slice) -> list[Task]: ...
    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        if place not in self._parsed:
            source = self.sources[place]
            self._parsed[place] = parse_task(source, f"{self._path}, task {source['id']}")
        return self._parsed[place]

    def splits(self, path: Path) -> dict[str, list[str]]:
        """The splits in a file of them. Each must name only tasks that are here."""
        splits = validate(dict[str, list[str]], read_json(path), path)
        if "base" not in splits:  # it would silently be all 2,285 of telecom's
            raise InputError(f"{path}: it has no split named 'base'")
        for split, names in splits.items():
            if lacking := [name for name in names if name not in self.places]:
                raise InputError(
                    f"{path}: the split {split!r} names the task {lacking[0]!r}, which is not in "
                    f"{self._path.name}"
                )
        return splits


def _sections(*sections: tuple[str, str | None]) -> str:
    tab = "\t"
    return "\n".join(f"{name}:\n{indent(text, tab)}" for name, text in sections if text is not None)
