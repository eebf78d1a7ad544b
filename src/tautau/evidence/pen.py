"""Seeded choices of words, people and dates for one artifact."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

from tautau.evidence.artifact import Person
from tautau.evidence.source import Source
from tautau.files import read_toml
from tautau.policy.description import SLOT
from tautau.policy.draws import Draw

T = TypeVar("T")
LEADS, STAFF = 4, 12


@cache
def prose() -> dict[str, Any]:
    return read_toml(Path(__file__).with_name("prose.toml"))


@dataclass(frozen=True)
class Cast:
    """The company's plainly fictional people. What a lead says has authority."""

    leads: tuple[Person, ...]
    staff: tuple[Person, ...]
    absent: tuple[str, ...]  # the given names of colleagues who are only talked about

    @classmethod
    def of(cls, source: Source) -> "Cast":
        lines, draw = prose()["lines"], source.draw.under("cast")
        host = re.sub(r"[^a-z0-9]", "", source.company.lower()) or "company"
        givens, families = (draw.order(part, lines[part]) for part in ("given", "family"))
        roles = [*lines["lead_role"], *(lines["staff_role"] * STAFF)[:STAFF]]
        people = tuple(
            Person(f"{given} {family}", role, f"{given}.{family}@{host}.example".lower())
            for given, family, role in zip(givens, families, roles, strict=False)
        )
        return cls(people[:LEADS], people[LEADS:], tuple(givens[len(people) :]))


@dataclass
class Pen:
    source: Source
    cast: Cast
    draw: Draw
    _turn: int = 0
    _used: set[object] = field(default_factory=set)

    def under(self, name: object) -> "Pen":
        return Pen(self.source, self.cast, self.draw.under(name))

    def below(self, bound: int) -> int:
        self._turn += 1
        return self.draw.below(str(self._turn), bound)

    def chance(self, percent: int) -> bool:
        return self.below(100) < percent

    def pick(self, options: Sequence[T]) -> T:
        return options[self.below(len(options))]

    def fresh(self, options: Sequence[T]) -> T:
        """One that this pen has not used, while any is left."""
        chosen = self.pick([each for each in options if each not in self._used] or options)
        self._used.add(chosen)
        return chosen

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self.below(2**32))

    def line(self, name: str, subject: str = "") -> str:
        return self.fill(self.fresh(prose()["lines"][name]), subject)

    def exchange(self) -> tuple[str, str]:
        ask, say = self.fresh([tuple(pair) for pair in prose()["exchanges"]["talk"]])
        return self.fill(ask), self.fill(say)

    def fill(self, template: str, subject: str = "") -> str:
        place, lines = self.source.description.workplace, prose()["lines"]
        slots: dict[str, Sequence[str]] = {
            "subject": [subject],
            "company": [self.source.company],
            "trade": [place.trade],
            "team": place.teams,
            "project": place.projects,
            "place": place.elsewhere,
            "person": self.cast.absent,
            "weekday": lines["weekday"],
            "room": lines["room"],
        }
        return SLOT.sub(lambda slot: self.pick(slots[slot[1]]), template)


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def joined(*parts: str) -> str:
    return " ".join(filter(None, parts))
