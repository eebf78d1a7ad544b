"""A business at one seed."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from tautau.policy import generation
from tautau.policy.business import Business
from tautau.policy.manuals import desk_guide, handbook
from tautau.world.data import freeze
from tautau.world.domain import Domain, Samples

SAMPLE_EVERY = 7  # probes


@dataclass(kw_only=True)
class GeneratedDomain(Domain):
    business: Business
    seed: str
    values: Mapping[str, Any]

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
    )
