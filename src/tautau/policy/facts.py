"""Facts, the values that they can take, and a policy that fixes them. Standard library only."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

from tautau.world.script import dollars

V = TypeVar("V")


@dataclass(frozen=True)
class Kind(Generic[V]):
    name: str
    values: Sequence[V]
    show: Callable[[V], str]
    grain: int = 0  # the smallest difference that a case can show; 0 if the values are choices


def days(low: int, high: int, step: int = 1) -> Kind[int]:
    return Kind("days", range(low, high + 1, step), lambda n: f"{n} day{'s' * (n != 1)}", 1)


def money(low: float, high: float, step: float = 1) -> Kind[int]:
    """The bounds are in dollars, and the values in cents."""
    cents = range(round(low * 100), round(high * 100) + 1, round(step * 100))
    return Kind("money", cents, dollars, 1)


def percent(low: int, high: int, step: int = 1) -> Kind[int]:
    return Kind("percent", range(low, high + 1, step), "{}%".format, 1)


def count(low: int, high: int, step: int = 1) -> Kind[int]:
    return Kind("count", range(low, high + 1, step), "{:,}".format, step)


def either(if_true: str, if_false: str) -> Kind[bool]:
    return Kind("either", (True, False), {True: if_true, False: if_false}.__getitem__)


def one_of(**wordings: str) -> Kind[str]:
    return Kind("one_of", tuple(wordings), wordings.__getitem__)


@dataclass(frozen=True, eq=False)
class Fact(Generic[V]):
    id: str
    kind: Kind[V]
    template: str
    is_limit: bool = False  # a threshold, which gets a task on each side
    in_table: bool = False  # one row of a table, and not a rule of its own

    def statement(self, value: V) -> str:
        return self.template.format(self.kind.show(value))

    def rivals(self, value: Any) -> list[Any]:
        """The nearest wrong beliefs. Tasks that catch these catch those further off too."""
        if self.is_limit:
            return [value - self.kind.grain, value + self.kind.grain]
        values = self.kind.values
        if self.kind.grain:
            at = values.index(value)
            return [values[near] for near in (at - 1, at + 1) if 0 <= near < len(values)]
        return [other for other in values if other != value]


@dataclass
class Section:
    """A chapter of the handbook: what holds at every seed, then the facts that vary."""

    title: str
    standing: str = ""
    facts: list[Fact[Any]] = field(default_factory=list)
    governs: Sequence[str] = ()  # intents that may follow `standing` and yet read none of the facts

    def fact(self, id: str, kind: Kind[V], template: str = "{}") -> Fact[V]:
        return self._add(Fact(id, kind, template))

    def row(self, id: str, kind: Kind[V], template: str = "{}") -> Fact[V]:
        return self._add(Fact(id, kind, template, in_table=True))

    def limit(self, id: str, kind: Kind[int], template: str, in_table: bool = False) -> Fact[int]:
        return self._add(Fact(id, kind, template, is_limit=True, in_table=in_table))

    def _add(self, fact: Fact[V]) -> Fact[V]:
        self.facts.append(fact)
        return fact


class Policy:
    """A value for each fact. It notes every read, which tells what a decision rests on."""

    def __init__(self, values: Mapping[str, Any]) -> None:
        self.values = values
        self.reads: dict[str, None] = {}  # a set that keeps its order

    def __getitem__(self, fact: Fact[V]) -> V:
        self.reads[fact.id] = None
        value: V = self.values[fact.id]
        return value
