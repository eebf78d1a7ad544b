"""How an engagement's policy falls short and moves on: its gaps, and what changes in which round.

All of it follows from the seed, and none from what the builder does, so builds can be compared.
"""

from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.generated.editions import Edition, decisions, turns_on
from tautau.engagement.client.knowledge import WIDEST, Knowledge
from tautau.engagement.engagement import Engagement
from tautau.errors import InputError
from tautau.policy.rules import HAND_OFF
from tautau.world.tasks import Task

REQUESTS = 4  # changes asked for in each round after the first
WIDEST_GAP = 0.05  # of the tasks
DECOYS = 2  # open questions that a rule does answer, for each that none does
_GENERALISTS = ("customer_relations", "supervisor")  # the teams likeliest to take anything


@dataclass(frozen=True)
class Change:
    fact: str
    old: Any
    new: Any
    round: int  # in the first it is drift, and comes during the build


@dataclass(frozen=True)
class Course:
    gaps: tuple[str, ...] = ()
    decoys: tuple[str, ...] = ()
    team: str = ""
    changes: tuple[Change, ...] = ()

    def of_round(self, number: int) -> list[Change]:
        return [change for change in self.changes if change.round == number]

    def edition(self, number: int) -> Edition:
        changed = {change.fact: change.new for change in self.changes if change.round <= number}
        return Edition(number, changed, self.gaps, self.team)


def course(domain: GeneratedDomain, engagement: Engagement, known: Knowledge) -> Course:
    """No fact has two parts to play, so a failure has one lever to blame."""
    resting: dict[str, list[Task]] = defaultdict(list)
    for task in domain.tasks():
        for name in task.facts:
            resting[name].append(task)
    taken, most = {*known.held, *known.confirmable}, WIDEST * len(domain.tasks())
    free = [name for name in domain.tested if name not in taken and len(resting[name]) <= most]
    gaps, decoys = _gaps(domain, engagement.gaps, free, resting, known.held)
    # A change behind a gap might never be reached, so those come last.
    blocked = {intent for name in gaps for task in resting[name] for intent in _intents(task)}
    aimed = domain.staged().aimed
    changeable = sorted(
        (name for name in domain.draw.order("changes", free) if name not in (*gaps, *decoys)),
        key=lambda name: any(blocked & _intents(domain.task(each)) for each in aimed.get(name, ())),
    )
    rounds = [1] * engagement.drift
    rounds += (number for number in range(2, engagement.rounds + 1) for _ in range(REQUESTS))
    if len(rounds) > len(changeable):
        raise InputError(
            f"--drift and --rounds would change {len(rounds)} facts, and {domain.name} can change "
            f"{len(changeable)} at most."
        )
    changes = (
        Change(name, domain.values[name], domain.wrong_value(name), number)
        for name, number in zip(changeable, rounds, strict=False)
    )
    return Course(gaps, decoys, _team(domain) if gaps else "", tuple(changes))


def _gaps(
    domain: GeneratedDomain,
    count: int,
    free: list[str],
    resting: dict[str, list[Task]],
    held: Collection[str],
) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """With their decoys, which are facts that could as well have been gaps."""
    facts, aimed = domain.business.rulebook.facts, domain.staged().aimed
    needed = {
        each for name in held for each in aimed.get(name, ())
    }  # to test what the client holds

    def candidates() -> Iterator[str]:
        for name in domain.draw.order("gaps", free):
            tasks = resting[name]
            # Without its limit, every request of a kind would be in doubt.
            if facts[name].is_limit or len(tasks) > max(2, WIDEST_GAP * len(domain.all_tasks)):
                continue
            if all(task.id not in needed and _is_clean(domain, task, name) for task in tasks):
                yield name

    found = tuple(islice(candidates(), count * (1 + DECOYS)))
    if count > len(found):
        raise InputError(f"--gaps: {domain.name} can have {len(found)} at most.")
    return found[:count], found[count:]


def _is_clean(domain: GeneratedDomain, task: Task, name: str) -> bool:
    """The fact matters wherever it is read, for a verified caller, with nothing done yet."""
    reading = (decision for _, decision in decisions(domain, task) if name in decision.reads)
    return all(
        each.proofs and not each.deeds and each.outcome.kind != "handed_off" for each in reading
    ) and turns_on(domain, task, [name])


def _intents(task: Task) -> set[str]:
    return {request.intent for request in task.script.requests} if task.script else set()


def _team(domain: GeneratedDomain) -> str:
    tool = next((tool for tool in domain.toolkits["agent"] if tool.name == HAND_OFF), None)
    teams: list[str] = tool.parameters["properties"].get("team", {}).get("enum", []) if tool else []
    if not teams:
        raise InputError(f"--gaps: {domain.name} has no {HAND_OFF} tool with teams to hand off to.")
    return next((team for team in _GENERALISTS if team in teams), teams[0])
