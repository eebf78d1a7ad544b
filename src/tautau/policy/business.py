"""How a business describes itself: a rulebook, tools, and ways to stage a situation."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from tautau.policy.draws import Draw
from tautau.policy.facts import Fact, Policy
from tautau.policy.rules import Rulebook
from tautau.policy.starting import StartingAgent
from tautau.world.data import Json
from tautau.world.messages import Side
from tautau.world.tools import Toolkit


@dataclass(frozen=True)
class Probe:
    """A kind of situation that a task must pose. What `traits` leaves open is drawn by chance.

    The aim is a fact that must decide the outcome, or else the reason code or outcome wanted.
    A trait is a value, a tuple or range to draw from, a fact, or a function of the policy.
    """

    aim: Fact[Any] | str
    intent: str
    traits: Mapping[str, Any]


def probe(aim: Fact[Any] | str, intent: str, /, **traits: Any) -> Probe:
    return Probe(aim, intent, traits)


def total(*facts: Fact[int]) -> Callable[[Policy], int]:
    return lambda policy: sum(policy[fact] for fact in facts)


@dataclass(frozen=True)
class Traits:
    """A probe's traits for one try at staging it."""

    draw: Draw
    given: Mapping[str, Any]
    policy: Policy  # the true one
    aimed_at: Policy  # the true one or a rival: a limit's two tasks stand on one value each

    def __call__(self, name: str, default: Any) -> Any:
        value = self.given.get(name, default)
        if isinstance(value, Fact):
            return self.aimed_at[value]
        if callable(value):
            return value(self.aimed_at)
        return self.draw.choice(name, value) if isinstance(value, tuple | range) else value


@dataclass
class Scene:
    """A part of a task as staged: the company, a caller, or one errand of theirs."""

    tables: dict[str, dict[str, Json]]
    details: dict[str, Any] = field(default_factory=dict)  # what the customer can say
    secrets: Sequence[str] = ()  # for the verified account holder alone
    withheld: Sequence[str] = ()  # for nobody on this call
    story: str = ""  # more for a model customer to know
    device: dict[str, Any] = field(default_factory=dict)  # as in a Script

    # Complications that would suit an errand. The generator picks among them.
    remark: str = ""
    mistaken: dict[str, Any] = field(default_factory=dict)
    at_first: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Business:
    name: str
    version: int  # raised whenever any seed's digest changes
    rulebook: Rulebook
    rulebook_module: str  # holds it as RULEBOOK, for the reference to carry
    toolkits: Mapping[Side, Toolkit]
    probes: Sequence[Probe]
    company: Callable[[Draw], Scene]  # every table, and details["name"]
    caller: Callable[[Traits, Scene], Scene]  # given the company
    errand: Callable[[Traits, str, Scene, Scene], Scene]  # given the intent, company and caller
    starting_agents: Sequence[StartingAgent] = ()  # for --inherit
    description: Path | None = None  # the folder from which evidence is written
