"""A task: one customer's errand, and how to tell whether it went right."""

from dataclasses import dataclass
from typing import Any

from tautau.world.gold import Gold
from tautau.world.messages import Message, Side
from tautau.world.script import Script


@dataclass(frozen=True)
class Action:
    by: Side
    name: str
    arguments: dict[str, Any]
    compare: tuple[str, ...] | None = None  # the arguments that count; None for those given


@dataclass(frozen=True)
class StateAssertion:
    """A backstage function, and what it must give once the conversation is over."""

    by: Side
    name: str
    arguments: dict[str, Any]
    value: bool = True


@dataclass(frozen=True)
class Criteria:
    """What the authors of an official task expect."""

    basis: tuple[str, ...]
    actions: tuple[Action, ...] | None = None
    communicate: tuple[str, ...] = ()
    assertions: tuple[str, ...] = ()  # in plain language, for a judge
    state_assertions: tuple[StateAssertion, ...] | None = None

    @property
    def needs_judge(self) -> bool:
        return bool(self.assertions) and "NL_ASSERTION" in self.basis


@dataclass(frozen=True)
class Task:
    id: str
    scenario: str  # all that a model customer is told

    # Official tasks
    criteria: Criteria | None = None
    source: dict[str, Any] | None = None  # as it stands in the authors' file
    ticket: str | None = None  # all that a solo agent is told
    setup: dict[str, Any] | None = None  # its `initial_state`, without the messages
    history: tuple[Message, ...] = ()  # the conversation so far, in place of the greeting
    user_tools: tuple[str, ...] | None = None  # those that the customer is offered; None for all

    lines: tuple[str, ...] = ()  # a user's own task: what its customer says if no model plays it

    # Generated tasks
    script: Script | None = None
    gold: Gold | None = None
    facts: tuple[str, ...] = ()  # those that the gold rests on
