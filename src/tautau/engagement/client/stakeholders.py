"""The client as several people: who has the last word on what, and who is out of date."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from tautau.domains.generated.domain import GeneratedDomain
from tautau.errors import unknown
from tautau.policy.facts import Fact, Section

OPERATIONS, FINANCE, COMPLIANCE, ENGINEERING = PEOPLE = (
    "operations",
    "finance",
    "compliance",
    "engineering",
)
FACTS_EACH = 3  # held, unless --client-facts says how many in all
_LEANINGS: dict[str, Callable[[Fact[object]], bool]] = {
    FINANCE: lambda fact: fact.kind.name in ("money", "percent"),
    COMPLIANCE: lambda fact: not fact.kind.grain,
}


@dataclass(frozen=True)
class Stakeholders:
    people: tuple[str, ...]
    owners: dict[str, str]  # of each section, by its title
    outdated: dict[str, str]  # for some held facts, who still believes an old value

    @property
    def api_owner(self) -> str:
        return ENGINEERING if ENGINEERING in self.people else OPERATIONS

    def named(self, name: str | None) -> str:
        wanted = (name or OPERATIONS).strip().lower()
        if wanted not in self.people:
            raise unknown("stakeholder", wanted, self.people)
        return wanted


def topics(domain: GeneratedDomain) -> dict[str, str]:
    """The title of each fact's section."""
    return {
        f.id: section.title for section in domain.business.rulebook.sections for f in section.facts
    }


def stakeholders(domain: GeneratedDomain, count: int, held: Collection[str]) -> Stakeholders:
    people, topic = PEOPLE[:count], topics(domain)
    sections = [section for section in domain.business.rulebook.sections if section.facts]
    owners = dict.fromkeys((section.title for section in sections), OPERATIONS)
    specialists = [person for person in people if person in _LEANINGS]
    for person in specialists:
        left = [section for section in sections if owners[section.title] == OPERATIONS]
        left.sort(key=lambda section: -_share(section, _LEANINGS[person]))
        own = left[: len(sections) // (1 + len(specialists))]
        owners.update((section.title, person) for section in own)
    if all(owners[topic[name]] == OPERATIONS for name in held):
        owners[topic[next(iter(held))]] = FINANCE
    # Half are in dispute: first those on which operations, whom a builder meets first, is wrong.
    ordered = sorted(held, key=lambda name: owners[topic[name]] == OPERATIONS)
    outdated = {}
    for number, name in enumerate(ordered[: (len(ordered) + 1) // 2]):
        others = [person for person in people if person != owners[topic[name]]]
        outdated[name] = domain.draw.choice(f"outdated {name}", others) if number % 2 else others[0]
    return Stakeholders(people, owners, outdated)


def _share(section: Section, fits: Callable[[Fact[object]], bool]) -> float:
    return sum(map(fits, section.facts)) / len(section.facts)
