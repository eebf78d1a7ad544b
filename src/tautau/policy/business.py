"""How a business describes itself: a rulebook, tools, and ways to stage a situation."""

from collections import Counter
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from tautau.errors import unknown
from tautau.policy.draws import Draw
from tautau.policy.facts import Fact, Policy, Section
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

    @property
    def sort(self) -> str:
        if isinstance(self.aim, str):
            return "standing"
        return "table" if self.aim.in_table else "rule"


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
class Scope:
    """A part of a business that is a domain by itself. It lists what all parts share, too."""

    sections: Sequence[Section]
    intents: Collection[str]
    tools: Collection[str]
    starting_agents: Sequence[StartingAgent] = ()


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
    # Of each intent's probes, how many are scored. The others only fill the pool. None for all.
    scored: int | None = None
    scopes: Mapping[str, Scope] = field(default_factory=dict)
    scope: str | None = None  # the one that this is narrowed to

    def within(self, name: str) -> "Business":
        """The same company and values at any seed, with one scope's rules, requests and tools."""
        if name not in self.scopes:
            raise unknown(f"scope of {self.name}", name, self.scopes)
        scope, book = self.scopes[name], self.rulebook
        intents = {key: intent for key, intent in book.intents.items() if key in scope.intents}
        titles = {section.title for section in scope.sections}
        kept = {detail for intent in intents.values() for detail in intent.details}
        dropped = {detail for intent in book.intents.values() for detail in intent.details} - kept
        rulebook = replace(
            book,
            sections=[section for section in book.sections if section.title in titles],
            intents=intents,
            details=[detail for detail in book.details if detail.name not in dropped],
        )
        return replace(
            self,
            rulebook=rulebook,
            toolkits={side: tools.only(scope.tools) for side, tools in self.toolkits.items()},
            probes=[each for each in self.probes if each.intent in intents],
            starting_agents=scope.starting_agents,
            scopes={},
            scope=name,
        )

    @cached_property
    def named_probes(self) -> dict[str, Probe]:
        """The names key the draws, so that a new probe restages no other."""
        seen: Counter[str] = Counter()
        named = {}
        for each in self.probes:
            label = f"{each.intent}/{each.aim if isinstance(each.aim, str) else each.aim.id}"
            seen[label] += 1
            named[f"{label}/{seen[label]}"] = each
        return named

    @cached_property
    def probe_names(self) -> dict[str, dict[str, list[str]]]:
        """By intent, and then by what they aim at."""
        names: dict[str, dict[str, list[str]]] = {}
        for name, each in self.named_probes.items():
            names.setdefault(each.intent, {}).setdefault(each.sort, []).append(name)
        return names
