"""A business at one seed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from typing import Any, cast

from tautau.domains.generated.documents import library
from tautau.errors import unknown
from tautau.policy import generation
from tautau.policy.business import Business, Scene
from tautau.policy.draws import Draw
from tautau.policy.generation import Generated
from tautau.policy.manuals import desk_guide, handbook
from tautau.world.data import freeze
from tautau.world.domain import Domain, Samples
from tautau.world.environment import Environment
from tautau.world.records import Tables
from tautau.world.tasks import Task

SAMPLE_EVERY = 7  # probes
POOL = "pool"  # the split that tests every fact

Staged = Callable[[], Generated]
"""Stages tasks and their records at its first call, so that loading a seed costs little."""


class _FromStaged:
    """A field that is a part of what was staged, unless it is given a value."""

    def __init__(self, part: str) -> None:
        self._part, self._key = part, f"_given_{part}"

    def __get__(self, domain: "GeneratedDomain | None", owner: type) -> Any:
        if domain is None:
            return None  # the field's default
        given = vars(domain)[self._key]
        return getattr(domain.staged(), self._part) if given is None else given

    def __set__(self, domain: "GeneratedDomain", value: Any) -> None:
        vars(domain)[self._key] = value


def staged_later(make: Staged) -> dict[str, Any]:
    """The fields of a domain that hold what `make` stages."""

    @cache
    def staged() -> Generated:
        made = make()
        return replace(made, tables=freeze(made.tables))

    return {"staged": staged, "tables": None, "all_tasks": None}


@dataclass(kw_only=True)
class GeneratedDomain(Domain):
    business: Business
    seed: str
    values: Mapping[str, Any]
    scene: Scene  # the company itself
    staged: Staged
    tables: Tables = cast(Tables, _FromStaged("tables"))  # noqa: RUF009
    all_tasks: Sequence[Task] = cast(Sequence[Task], _FromStaged("tasks"))

    @property
    def draw(self) -> Draw:
        return generation.draw_for(self.business, self.seed)

    def wrong_value(self, name: str) -> Any:
        """A value that the fact might have had, and has not."""
        others = [
            v for v in self.business.rulebook.facts[name].kind.values if v != self.values[name]
        ]
        return self.draw.under("wrong").choice(name, others)

    def other_customers(self, name: str) -> "GeneratedDomain":
        """The same company and facts, with other records and tasks."""
        same = self.business, f"{self.seed}/{name}", self.scene, self.values
        return replace(self, **staged_later(lambda: generation.generate(*same)))

    def one_customer(self, name: str, intents: Collection[str] | None = None) -> "GeneratedDomain":
        """The same company and facts with a single task, a new one for each name."""
        for intent in intents or ():
            if intent not in self.business.rulebook.intents:
                raise unknown(f"intent of {self.name}", intent, self.business.rulebook.intents)
        same = self.business, f"{self.seed}/one/{name}", self.scene, self.values
        return replace(
            self, **staged_later(lambda: generation.generate_one(*same, intents or None))
        )

    @cached_property
    def pool(self) -> "GeneratedDomain":
        """This domain with the tasks that are not scored as well. Together they test every fact."""
        if self.business.scored is None:
            return self
        filled = staged_later(lambda: generation.fill_pool(self.business, self.seed, self.staged()))
        return replace(self, business=replace(self.business, scored=None), **filled)

    @property
    def tested(self) -> Collection[str]:
        """The facts of which the scored tasks catch any wrong value."""
        return self.values.keys() if self.pool is self else self.staged().aimed.keys()

    def tasks(self, split: str = "base") -> list[Task]:
        if split not in ("base", POOL, *self.splits):
            raise unknown(f"split of {self.name}", split, ("base", POOL, *self.splits))
        return self.pool.tasks() if split == POOL else super().tasks(split)

    def task(self, task_id: str) -> Task:
        return Domain.task(self._holder(task_id), task_id)

    def start(self, task: Task, *, mended: bool = False) -> Environment:
        return Domain.start(self._holder(task.id), task, mended=mended)

    def _holder(self, task_id: str) -> "GeneratedDomain":
        """The pool is slow to stage, so an id that it cannot hold is not looked for there."""
        if task_id in self._places or self.pool is self:
            return self
        in_pool = generation.may_stage(self.business, self.seed, self.values, task_id)
        return self.pool if in_pool else self

    @property
    def handbook(self) -> str:
        return handbook(self.company, self.business.rulebook, self.values)

    def facts(self) -> list[dict[str, Any]]:
        return [
            {
                "id": name,
                "statement": fact.statement(self.values[name]),
                "value": self.values[name],
                "kind": fact.kind.name,
                "in_table": fact.in_table,
            }
            for name, fact in self.business.rulebook.facts.items()
        ]


def generate(business: Business, seed: str, name: str) -> GeneratedDomain:
    scene = business.company(generation.draw_for(business, seed).under("company"))
    values, rulebook = generation.draw_facts(business, seed), business.rulebook
    company = scene.details["name"]

    @cache
    def samples() -> Samples:
        # Another policy stages these: scoring records sit on thresholds, and would betray them.
        names = generation.scored_probes(business, f"{seed}/samples")[::SAMPLE_EVERY]
        few = replace(business, probes=[business.named_probes[each] for each in names])
        other = generation.generate(few, f"{seed}/samples", scene)
        return Samples(freeze(other.tables), other.tasks[0].script)

    return GeneratedDomain(
        name=name,
        company=company,
        policy=f"{handbook(company, rulebook, values)}\n{desk_guide(rulebook)}",
        toolkits=business.toolkits,
        samples=samples,
        phrasebook=rulebook.phrasebook,
        library=cache(lambda: library(company, rulebook, values)),
        business=business,
        seed=seed,
        values=values,
        scene=scene,
        **staged_later(lambda: generation.generate(business, seed, scene, values)),
    )
