"""What a suite's file says, and the engagements that its names stand for."""

from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ConfigDict

from tautau.domains.registry import load_business
from tautau.engagement.menu import Entry, Menu, default_menu
from tautau.errors import InputError, unknown
from tautau.files import read_toml, validate

DEFAULT_MENU = "default"  # in a menu's list, all of its models


class Row(BaseModel):
    """One engagement. Its other keys are levers."""

    model_config = ConfigDict(extra="allow", frozen=True)

    domain: str
    tier: str | None = None

    @property
    def business(self) -> str:
        return self.domain.partition(".")[0]

    @property
    def levers(self) -> dict[str, Any]:
        return self.model_extra or {}


class Suite(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    about: str
    seed: int
    usual: dict[str, Any] = {}  # levers
    engagements: dict[str, Row]
    budgets: dict[str, dict[str, float]] = {}
    menus: dict[str, dict[str, list[str]]] = {}
    models: dict[str, Entry] = {}

    def fields(self, name: str, seed: str = "") -> dict[str, Any]:
        """Of the engagement, at the suite's own seed unless another is given."""
        row = self.engagements[name]
        fields = {
            "domain": f"{row.domain}@{seed or self.seed}",
            "budget": self.budget(row),
            "menu": self._menu(row),
            **self.usual,
            **row.levers,
        }
        if fields.get("inherit") is True:
            if not (agents := load_business(row.domain).starting_agents):
                raise InputError(f"{name} inherits code, and {row.domain} has no starting agent.")
            fields["inherit"] = agents[0].name
        return fields

    def budget(self, row: Row) -> float | None:
        return self.budgets.get(row.domain, {}).get(row.tier or "")

    def _menu(self, row: Row) -> Menu:
        usual = default_menu().models
        listed = self.menus.get(row.business, {}).get(row.tier or "", [DEFAULT_MENU])
        names = (name for each in listed for name in (usual if each == DEFAULT_MENU else [each]))
        return Menu(models={name: (usual | self.models)[name] for name in names})

    def select(self, only: str | None) -> list[str]:
        """The engagements whose name, business, domain or tier fits any of the patterns."""
        if only is None:
            return list(self.engagements)
        words = {
            name: [name, row.business, row.domain, *filter(None, [row.tier])]
            for name, row in self.engagements.items()
        }
        chosen: set[str] = set()
        for pattern in (part.strip().lower() for part in only.strip(", ").split(",")):
            fitting = {n for n, own in words.items() if any(fnmatchcase(w, pattern) for w in own)}
            if not fitting:
                known = dict.fromkeys(word for own in words.values() for word in reversed(own))
                raise unknown("engagement, business or tier", pattern, known)
            chosen |= fitting
        return [name for name in self.engagements if name in chosen]


@cache
def suites() -> dict[str, Suite]:
    paths = sorted(Path(__file__).parent.glob("*.toml"))
    return {path.stem: validate(Suite, read_toml(path), path) for path in paths}


def split(name: str) -> tuple[str, str]:
    """`shop-03@private` is a name and a seed. The seed may be empty."""
    bare, _, seed = name.lower().partition("@")
    return bare.strip(), seed.strip()


def suite_with(engagement: str) -> Suite | None:
    bare = split(engagement)[0]
    return next((suite for suite in suites().values() if bare in suite.engagements), None)
