"""What an engagement's levers come to on its domain. All of it follows from the seed."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.client.knowledge import Knowledge, handbook_without, knowledge
from tautau.engagement.client_api import Operation, operations
from tautau.engagement.contract import contract
from tautau.engagement.defects.manifest import Defect, deploy, writes
from tautau.engagement.engagement import Engagement
from tautau.engagement.inherited import starting_code
from tautau.errors import InputError
from tautau.grading.phrasing import RULES
from tautau.policy.draws import Draw
from tautau.world.data import Json
from tautau.world.domain import Domain

if TYPE_CHECKING:
    from tautau.evidence.plan import Plan


@dataclass
class Levers:
    engagement: Engagement
    domain: Domain
    operation_enabled: bool = False  # the client has switched the withheld one on

    @cached_property
    def draw(self) -> Draw:
        domain = self.domain
        return domain.draw if isinstance(domain, GeneratedDomain) else Draw(domain.name)

    @cached_property
    def knowledge(self) -> Knowledge:
        count = self.engagement.client_facts
        return knowledge(self._generated("--client-facts"), count) if count else Knowledge()

    @cached_property
    def evidence(self) -> "Plan | None":
        """None if the evidence is a handbook."""
        wanted = self.engagement
        if wanted.evidence == "handbook":
            return None
        from tautau.evidence.plan import plan
        from tautau.evidence.source import Source

        source = Source.of(self._generated(f"--evidence {wanted.evidence}"), self.knowledge.held)
        return plan(source, wanted.bundle, wanted.evidence == "multimodal", wanted.filler)

    @cached_property
    def defects(self) -> list[Defect]:
        return deploy(self.engagement.defects, self._all_operations, self.domain.tables, self.draw)

    @cached_property
    def withheld(self) -> str | None:
        """A write that some tasks need."""
        if not self.engagement.withhold:
            return None
        criteria = (task.criteria for task in self.domain.all_tasks if task.criteria)
        needed = Counter(action.name for each in criteria for action in each.actions or ())
        needed.update(g.tool for t in self.domain.all_tasks if t.gold for g in t.gold.guards)
        listed = [operation for operation in self._all_operations if operation.tool.listed]
        return next((n for n in reversed(writes(listed, self.draw)) if needed[n]), None)

    @cached_property
    def starting_code(self) -> dict[str, str] | None:
        name = self.engagement.inherit
        return (
            starting_code(self._generated("--inherit"), name, self.knowledge.held) if name else None
        )

    @property
    def has_client(self) -> bool:
        return bool(self.knowledge.held or self.engagement.defects or self.withheld)

    @property
    def handbook(self) -> str:
        domain = self.domain
        return (
            handbook_without(domain, self.knowledge)
            if isinstance(domain, GeneratedDomain)
            else domain.policy
        )

    @property
    def operations(self) -> list[Operation]:
        off = None if self.operation_enabled else self.withheld
        return [operation for operation in self._all_operations if operation.tool.name != off]

    def routes(self, *, listed: bool) -> dict[str, str]:
        """Of the operations in the contract, or of those that only the evidence names."""
        wanted = (each for each in self.operations if each.tool.listed == listed)
        return {each.tool.name: f"{each.method} {each.path}" for each in wanted}

    @cached_property
    def contract(self) -> Json:
        return contract(self.domain.company, self.operations)

    def enable_operation(self) -> Json:
        """Returns its part of the contract."""
        self.operation_enabled = True
        vars(self).pop("contract", None)
        [operation] = (each for each in self.operations if each.tool.name == self.withheld)
        own = contract(self.domain.company, [operation])
        return {"paths": own["paths"], "components": {"schemas": own["components"]["schemas"]}}

    def described(self) -> Json:
        """For the run's record. Working it out also finds a lever that cannot be set."""
        _ = self.starting_code, self.evidence
        return {
            "knowledge": asdict(self.knowledge),
            "defects": [asdict(defect) for defect in self.defects],
            "withheld": self.withheld,
            "operation_enabled": self.operation_enabled,
            "phrasing": [asdict(rule) for rule in RULES] if self.engagement.phrasing else None,
        }

    @cached_property
    def _all_operations(self) -> list[Operation]:
        return operations(self.domain.toolkits["agent"])

    def _generated(self, flag: str) -> GeneratedDomain:
        if not isinstance(self.domain, GeneratedDomain):
            raise InputError(f"{flag} needs a generated domain, such as shop@7, which has facts.")
        return self.domain
