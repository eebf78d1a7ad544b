"""What a page is, and what it is given."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from tautau.evaluation.report import report
from tautau.runs.store import Store
from tautau.viewer.html import address
from tautau.viewer.library import Run
from tautau.world.data import Json

T = TypeVar("T")


@dataclass(frozen=True)
class Leaf(Generic[T]):
    """One page of a long list."""

    items: Sequence[T]
    number: int
    pages: int
    total: int


@dataclass(frozen=True)
class Visit:
    run: Run
    store: Store
    page: str
    query: Mapping[str, str]

    def get(self, name: str) -> str:
        return self.query.get(name, "").strip()

    def number(self, name: str, default: int = 0) -> int:
        text = self.get(name)
        return int(text) if text.isdecimal() and len(text) < 10 else default

    def link(self, page: str = "", /, **query: Any) -> str:
        return address(self.run.name, page, **query)

    def again(self, /, **changes: Any) -> str:
        """This page with other filters, from its start."""
        return self.link(self.page, **{**self.query, "page": None, "step": None, **changes})

    def leaf(self, items: Sequence[T], size: int, holding: int = 0) -> Leaf[T]:
        """The page that is asked for, or else the one `holding` that item."""
        pages = max(1, math.ceil(len(items) / size))
        number = min(max(self.number("page", holding // size + 1), 1), pages)
        return Leaf(items[(number - 1) * size : number * size], number, pages, len(items))

    @property
    def report(self) -> Json:
        """Slow on a large run, since it reads every attempt."""
        return self.run.kept(report)

    @property
    def failures(self) -> list[Json]:
        return list((self.run.diagnosis or {}).get("failures", ()))

    @property
    def suspects(self) -> dict[str, Json]:
        found = (self.run.diagnosis or {}).get("suspects") or ()
        return {suspect["id"]: suspect for suspect in found}


@dataclass(frozen=True)
class Page:
    context: Callable[[Visit], Json]
    template: str
    tab: str | None = None
    applies: Callable[[Visit], bool] = lambda visit: True
    under: str | None = None  # the page whose tab it shares


def facts_by_id(store: Store) -> dict[str, Json]:
    return {fact["id"]: fact for fact in store.about("facts") or ()}


def resting(store: Store) -> dict[str, list[str]]:
    """The tasks that rest on each fact."""
    tasks: dict[str, list[str]] = {}
    for task in store.tasks():
        for name in task.facts:
            tasks.setdefault(name, []).append(task.id)
    return tasks
