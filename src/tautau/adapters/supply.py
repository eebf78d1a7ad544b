"""Where episodes get their tasks: a domain's split, or an endless stream of new ones."""

import re
from collections.abc import Callable, Collection, Sequence
from functools import cache
from typing import Protocol

from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.registry import is_business, pin
from tautau.errors import InputError, unknown
from tautau.evaluation.settings import Settings
from tautau.policy.draws import Draw
from tautau.world.domain import Domain
from tautau.world.tasks import Task

STREAMS = ("train", "test")
ENDLESS = 10**15  # numbers from which a stream's task is drawn


class Supply(Protocol):
    size: int | None  # None if there is no end

    def id_at(self, number: int) -> str: ...

    def get(self, task_id: str) -> tuple[Domain, Task]: ...


class Split:
    def __init__(self, settings: Settings) -> None:
        self.domain = settings.load_domain()
        self.tasks = settings.select(self.domain)
        self.size: int | None = len(self.tasks)

    def id_at(self, number: int) -> str:
        return self.tasks[number % len(self.tasks)].id

    def get(self, task_id: str) -> tuple[Domain, Task]:
        return self.domain, self.domain.task(task_id)


class Stream:
    """Task number n is made when it is asked for, and is the same on every machine.

    A business without a seed is another company, with another policy, in each task. The two splits
    never share such a company, nor any customer. What is held out is in `test` alone.
    """

    size: int | None = None

    def __init__(
        self,
        names: Sequence[str],
        split: str,
        hold_out: Collection[str],
        load: Callable[[str], Domain],
    ) -> None:
        self._split, self._load, self._seeded = split, load, cache(load)
        offered, known = dict[str, list[str]](), set[str]()
        for name in names:
            business = self._company(name, 0).business
            own = {business.name, name, name.rpartition("@")[0] or name}
            known |= {*own, *business.probe_names}
            offered[name] = [
                intent
                for intent in business.probe_names
                if not hold_out or (split == "test") != {intent, *own}.isdisjoint(hold_out)
            ]
        for name in sorted(set(hold_out) - known):
            raise unknown("business or intent to hold out", name, sorted(known))
        self._intents = {name: intents for name, intents in offered.items() if intents}
        if not self._intents:
            raise InputError("Everything is held out, so there is nothing to train on.")

    def id_at(self, number: int) -> str:
        return f"{self._split}-{number}"

    def get(self, task_id: str) -> tuple[Domain, Task]:
        if not (found := re.fullmatch(rf"{self._split}-(0|[1-9][0-9]{{0,17}})", task_id)):
            raise InputError(f"Unknown task {task_id!r}. They are named as {self.id_at(0)} is.")
        name = Draw("stream").choice(task_id, sorted(self._intents))
        domain = self._company(name, int(found[1])).one_customer(task_id, self._intents[name])
        return domain, domain.all_tasks[0]

    def _company(self, name: str, number: int) -> GeneratedDomain:
        # Far above the seeds that people type, and odd or even by the split.
        seed = 10**19 + 2 * number + STREAMS.index(self._split)
        domain = self._seeded(name) if _has_seed(name) else self._load(f"{name}@{seed}")
        assert isinstance(domain, GeneratedDomain)
        return domain


def pinned(domains: str | Sequence[str]) -> list[str]:
    """As `pin`, but a business may go without a seed."""
    names = [name.strip() for name in (domains.split(",") if isinstance(domains, str) else domains)]
    if not names:
        raise InputError("Name at least one domain.")
    return [pin(f"{n}@0")[:-2] if is_business(n) and not _has_seed(n) else pin(n) for n in names]


def usual_split(names: Sequence[str]) -> str:
    needs_stream = len(names) > 1 or (is_business(names[0]) and not _has_seed(names[0]))
    return "train" if needs_stream else "base"


def supply_for(names: Sequence[str], settings: Settings, hold_out: Collection[str]) -> Supply:
    split = settings.task_split_name
    if split in STREAMS and all(map(is_business, names)):
        if settings.task_ids or settings.num_tasks:
            raise InputError(f"A business's {split} split is endless: choose tasks at each reset.")
        return Stream(
            names,
            split,
            hold_out,
            lambda n: settings.model_copy(update={"domain": n}).load_domain(),
        )
    if hold_out or usual_split(names) != "base":
        raise InputError(
            "Several domains, a missing seed and hold_out all need an endless stream: name only "
            "businesses, such as shop, with the split train or test."
        )
    return Split(settings)


def _has_seed(name: str) -> bool:
    return "@" in name.rpartition("/")[2]
