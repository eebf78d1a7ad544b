"""What evidence is written from, and what a file claims about it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, Protocol

from tautau.errors import InputError
from tautau.policy.business import Business
from tautau.policy.description import Description, Telling, read_description
from tautau.policy.draws import Draw
from tautau.policy.facts import Fact
from tautau.policy.rules import Rulebook

Role = Literal[
    "current",  # the true value
    "pointer",  # the rule, with a schedule's line in place of the value
    "figure",  # that line
    "superseded",  # a wrong value, older than the true one
    "proposed",  # a wrong value, which someone in charge turns down
    "elsewhere",  # a wrong value, which holds for customers that this desk does not serve
    "contested",  # one of two values for a fact that the client holds
    "stale",  # a wrong value for such a fact, or none, with a warning
    "referral",  # no value: ask the client
    "standing",  # a section's text that holds at every seed
]
TRUE_ROLES: tuple[Role, ...] = ("current", "pointer", "figure")


@dataclass(frozen=True)
class Claim:
    fact: str  # for standing text, the section's title
    role: Role
    words: str  # a sentence, or a table's "row | column: value"
    shown: str = ""  # the value within them
    marks: tuple[str, ...] = ()  # what else the file must say for a reader to weigh it rightly


class Seeded(Protocol):
    """A generated domain, which lies in a layer that this one cannot import."""

    business: Business
    company: str
    values: Mapping[str, Any]

    @property
    def draw(self) -> Draw: ...


@dataclass(frozen=True)
class Source:
    company: str
    rulebook: Rulebook
    description: Description
    values: Mapping[str, Any]
    draw: Draw
    held: Mapping[str, str] = field(default_factory=dict)  # the trail of each client-held fact

    @classmethod
    def of(cls, domain: Seeded, held: Mapping[str, str] | None = None) -> "Source":
        business = domain.business
        if business.description is None:
            raise InputError(
                f"{business.name} has no description for evidence: use --evidence handbook."
            )
        description = read_description(business.description)
        return cls(
            domain.company, business.rulebook, description, domain.values, domain.draw, held or {}
        )

    @property
    def facts(self) -> Mapping[str, Fact[Any]]:
        return self.rulebook.facts

    @cached_property
    def tellings(self) -> dict[str, Telling]:
        if faults := self.description.faults(self.facts):
            more = f" (and {len(faults) - 1} more)" * (len(faults) > 1)
            raise InputError(faults[0] + more)
        return {name: self.description.telling(fact) for name, fact in self.facts.items()}

    def show(self, name: str, value: Any) -> str:
        return self.tellings[name].show(self.facts[name], value)

    def true(self, name: str) -> str:
        return self.show(name, self.values[name])

    def wrong(self, name: str, role: Role) -> str:
        """Another value that the fact might have had."""
        values = self.facts[name].kind.values
        ahead = 1 + self.draw.under(role).below(name, len(values) - 1)
        return self.show(name, values[(values.index(self.values[name]) + ahead) % len(values)])

    def is_figure(self, name: str) -> bool:
        return bool(self.facts[name].kind.grain)
