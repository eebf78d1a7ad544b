"""Which facts the client holds, and what the handbook says in their place."""

from collections import Counter
from dataclasses import dataclass, field
from itertools import cycle
from typing import Any, Literal

from tautau.domains.generated.domain import GeneratedDomain
from tautau.errors import InputError
from tautau.policy.facts import Fact
from tautau.policy.manuals import handbook

Trail = Literal["pointer", "caveat", "silent", "contested"]
_TRAILS: tuple[Trail, ...] = ("pointer", "caveat", "silent", "contested")
# Holding back a fact that nearly every task rests on would make the score all or nothing.
WIDEST = 0.2


@dataclass(frozen=True)
class Knowledge:
    held: dict[str, Trail] = field(default_factory=dict)  # nowhere settled in the evidence
    confirmable: tuple[str, ...] = ()  # in the evidence; the client says yes or no to a reading


def knowledge(domain: GeneratedDomain, count: int) -> Knowledge:
    """A larger count holds the same facts and more."""
    facts, tasks = domain.business.rulebook.facts, domain.tasks()
    resting = Counter(name for task in tasks for name in task.facts)
    eligible = [name for name in domain.tested if resting[name] <= WIDEST * len(tasks)]
    if count > len(eligible):
        raise InputError(
            f"--client-facts: {domain.name} can give its client {len(eligible)} at most."
        )
    ordered = domain.draw.order("client", eligible)
    trails = {True: cycle(_TRAILS), False: cycle(_TRAILS[:-1])}  # only a figure can be contested
    held = {name: next(trails[bool(facts[name].kind.grain)]) for name in ordered[:count]}
    figures = [name for name in ordered[count:] if facts[name].kind.grain]
    return Knowledge(held, tuple(figures[::-1][:count]))


def handbook_without(domain: GeneratedDomain, known: Knowledge) -> str:
    facts = domain.business.rulebook.facts
    lines = {name: _in_place_of(domain, facts[name], trail) for name, trail in known.held.items()}
    return handbook(domain.company, domain.business.rulebook, domain.values, lines)


def _in_place_of(domain: GeneratedDomain, fact: Fact[Any], trail: Trail) -> str | None:
    if trail == "silent":
        return None
    if not fact.kind.grain:
        # No old version of a choice is shown: with two options, it would give the other away.
        topic = fact.id.partition(".")[2].replace(".", ": ").replace("_", " ")
        if trail == "caveat":
            return f'*The rule on "{topic}" is out of date, and is left out of this edition.*'
        return f'*There is a rule on "{topic}" too. Ask the operations lead for it.*'
    true, old = map(fact.kind.show, (domain.values[fact.id], domain.wrong_value(fact.id)))
    if trail == "caveat":
        return f"{fact.template.format(old)} *(Not checked lately; this may be out of date.)*"
    if trail == "contested":
        both = " / ".join(domain.draw.order(f"contested {fact.id}", (true, old)))
        return f"{fact.template.format(f'[{both}]')} *(Our notes disagree on which.)*"
    return f"{fact.template.format('[figure]')} *(Ask the operations lead for the figure.)*"
