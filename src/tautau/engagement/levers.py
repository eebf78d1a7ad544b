"""What an engagement's levers come to on its domain. All of it follows from the seed."""

from collections import Counter
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.generated.editions import Revised, revise
from tautau.engagement.client.knowledge import Knowledge, Trail, handbook_without, knowledge
from tautau.engagement.client.stakeholders import FACTS_EACH, Stakeholders, stakeholders
from tautau.engagement.defects.manifest import Defect, Kind, deploy, writes
from tautau.engagement.engagement import Engagement
from tautau.engagement.host.client_api import Operation, operations
from tautau.engagement.host.contract import contract
from tautau.engagement.kit.documents import files_in
from tautau.engagement.kit.inherited import starting_code
from tautau.engagement.upkeep.course import Course, course
from tautau.errors import InputError
from tautau.evaluation.check import moves
from tautau.grading.phrasing import RULES
from tautau.policy.draws import Draw
from tautau.policy.staging import Believing
from tautau.world.data import Json
from tautau.world.domain import Domain

if TYPE_CHECKING:
    from tautau.evidence.plan import Plan

# The defects that strike only some conversations. Any other would hide a round's other changes.
RELEASED: tuple[Kind, ...] = ("async-completion", "post-commit-timeout", "pagination")


@dataclass
class Levers:
    engagement: Engagement
    domain: Domain  # as it stood when the evidence was gathered
    operation_enabled: bool = False  # the client has switched the withheld one on
    round: int = 1
    notices_to_come: int = 0

    def __post_init__(self) -> None:
        if isinstance(given := self.domain, Revised):
            self.domain, self.round, self.scored = given.original, given.edition.round, given

    @cached_property
    def scored(self) -> Domain:
        """The domain on which this round is scored."""
        if not self.engagement.is_revised:
            return self.domain
        return revise(self.generated, self.course.edition(self.round))

    @property
    def generated(self) -> GeneratedDomain:
        return self._generated("Each of --stakeholders, --drift, --gaps and --rounds")

    @cached_property
    def course(self) -> Course:
        wanted = self.engagement
        return course(self.generated, wanted, self.knowledge) if wanted.is_revised else Course()

    @property
    def announced(self) -> Json:
        """The new value of each fact that has changed so far."""
        changes = [change for change in self.course.changes if change.round <= self.round]
        return {c.fact: c.new for c in changes[: len(changes) - self.notices_to_come]}

    @cached_property
    def stakeholders(self) -> Stakeholders | None:
        count = self.engagement.stakeholders
        return stakeholders(self.generated, count, self.knowledge.held) if count else None

    @property
    def unwritten(self) -> dict[str, Trail]:
        """What the evidence does not settle, with the trail that each leaves there."""
        return {**self.knowledge.held, **dict.fromkeys(self.course.gaps, "silent")}

    @cached_property
    def draw(self) -> Draw:
        domain = self.domain
        return domain.draw if isinstance(domain, GeneratedDomain) else Draw(domain.name)

    @cached_property
    def knowledge(self) -> Knowledge:
        count = self.engagement.client_facts
        if people := self.engagement.stakeholders:
            return knowledge(self.generated, count or people * FACTS_EACH)
        return knowledge(self._generated("--client-facts"), count) if count else Knowledge()

    @cached_property
    def evidence(self) -> "Plan | None":
        """None if the evidence is a handbook, or a user's own documents."""
        wanted = self.engagement
        if wanted.evidence == "handbook" or wanted.documents:
            return None
        from tautau.evidence.plan import plan
        from tautau.evidence.source import Source

        source = Source.of(self._generated(f"--evidence {wanted.evidence}"), self.unwritten)
        return plan(source, wanted.bundle, wanted.evidence == "multimodal", wanted.filler)

    @cached_property
    def documents(self) -> list[Path]:
        """The files of a user's own folder, if that is the evidence."""
        return files_in(folder) if (folder := self.engagement.documents) else []

    @cached_property
    def defects(self) -> list[Defect]:
        released = [kind for number, kind in self._releases.items() if number <= self.round]
        return self._deploy([*self.engagement.defects, *released])

    @property
    def new_defect(self) -> Kind | None:
        return self._releases.get(self.round)

    @cached_property
    def _releases(self) -> dict[int, Kind]:
        """The defect that each odd round from the third brings, while any is left."""
        rounds = range(3, self.engagement.rounds + 1, 2)
        spare = [kind for kind in RELEASED if rounds and kind not in self.engagement.defects]
        kinds = sorted((each.kind for each in self._deploy(spare)), key=self._release_order)
        return dict(zip(rounds, kinds, strict=False))

    def _release_order(self, kind: Kind) -> tuple[bool, int]:
        """Pagination strikes the most, so it comes last."""
        return kind == "pagination", self.draw.under("releases").below(kind, 2**32)

    def _deploy(self, kinds: list[Kind]) -> list[Defect]:
        return deploy(kinds, self._all_operations, self.domain.tables, self.draw)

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
        return starting_code(self._generated("--inherit"), name, self.unwritten) if name else None

    @property
    def has_client(self) -> bool:
        wanted = self.engagement
        return bool(self.knowledge.held or wanted.defects or self.withheld or wanted.is_revised)

    @property
    def handbook(self) -> str:
        domain = self.domain
        return (
            handbook_without(domain, Knowledge(self.unwritten))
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
            "stakeholders": self.stakeholders and asdict(self.stakeholders),
            "course": self.course_described() if self.engagement.is_revised else None,
        }

    def course_described(self) -> Json:
        """Each change so far and each gap, with the tasks of this round that it decides."""
        domain = self.scored
        assert isinstance(domain, GeneratedDomain)
        changes = []
        for change in (each for each in self.course.changes if each.round <= self.round):
            fact = domain.business.rulebook.facts[change.fact]
            before = Believing(domain.values, change.fact, change.old)
            tasks = [
                t.id for t in domain.tasks() if fact.id in t.facts and moves(domain, t, before)
            ]
            words = {"was": fact.statement(change.old), "is": fact.statement(change.new)}
            changes.append({"fact": fact.id, "round": change.round, **words, "tasks": tasks})
        gaps = [
            {"fact": name, "tasks": [task.id for task in domain.tasks() if name in task.facts]}
            for name in self.course.gaps
        ]
        return {
            "round": self.round,
            "changes": changes,
            "gaps": gaps,
            "new_defect": self.new_defect,
        }

    @cached_property
    def _all_operations(self) -> list[Operation]:
        return operations(self.domain.toolkits["agent"])

    def _generated(self, flag: str) -> GeneratedDomain:
        if not isinstance(self.domain, GeneratedDomain):
            raise InputError(f"{flag} needs a generated domain, such as shop@7, which has facts.")
        return self.domain
