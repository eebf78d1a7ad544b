"""A business at one seed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tautau.policy import generation
from tautau.policy.business import Business, Scene
from tautau.policy.draws import Draw
from tautau.policy.manuals import desk_guide, handbook
from tautau.world.data import freeze
from tautau.world.domain import Domain, Samples

SAMPLE_EVERY = 7  # probes


@dataclass(kw_only=True)
class GeneratedDomain(Domain):
    business: Business
    seed: str
    values: Mapping[str, Any]
    scene: Scene  # the company itself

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
        made = generation.generate(self.business, f"{self.seed}/{name}", self.scene, self.values)
        return replace(self, tables=freeze(made.tables), all_tasks=made.tasks)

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
    made, rulebook = generation.generate(business, seed), business.rulebook
    company = made.company.details["name"]

    def samples() -> Samples:
        # Another policy stages these: scoring records sit on thresholds, and would betray them.
        few = replace(business, probes=business.probes[::SAMPLE_EVERY])
        other = generation.generate(few, f"{seed}/samples", made.company)
        return Samples(freeze(other.tables), other.tasks[0].script)

    return GeneratedDomain(
        name=name,
        company=company,
        policy=f"{handbook(company, rulebook, made.values)}\n{desk_guide(rulebook)}",
        toolkits=business.toolkits,
        tables=freeze(made.tables),
        all_tasks=made.tasks,
        samples=samples,
        phrasebook=rulebook.phrasebook,
        business=business,
        seed=seed,
        values=made.values,
        scene=made.company,
    )
