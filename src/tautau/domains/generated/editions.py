"""A business at one seed, later on or less complete: facts have changed, or were never settled."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from tautau.domains.generated.domain import POOL, GeneratedDomain, staged_later
from tautau.errors import InputError
from tautau.policy import generation
from tautau.policy.casework import Decision, decide, work_out
from tautau.policy.gaps import open_question, with_gaps
from tautau.policy.generation import Generated
from tautau.policy.manuals import desk_guide, handbook
from tautau.policy.rules import NO_RULE, Rulebook
from tautau.policy.staging import Believing
from tautau.world.data import freeze
from tautau.world.environment import Environment
from tautau.world.script import Request, Script
from tautau.world.tasks import Task


@dataclass(frozen=True)
class Edition:
    """Plain data, which a run stores."""

    round: int = 1  # each has its own customers
    changed: dict[str, Any] = field(default_factory=dict)  # the new values
    gaps: tuple[str, ...] = ()
    team: str = ""  # which takes what no rule covers


@dataclass(kw_only=True)
class Revised(GeneratedDomain):
    original: GeneratedDomain
    edition: Edition

    def other_customers(self, name: str) -> "Revised":
        return revise(self.original, self.edition, name)

    @cached_property
    def pool(self) -> "Revised":
        return self

    @property
    def tested(self) -> Collection[str]:
        return self.staged().aimed.keys()

    def tasks(self, split: str = "base") -> list[Task]:
        if split == POOL:
            raise InputError("The pool cannot be scored with --drift, --gaps or --rounds.")
        return super().tasks(split)

    def facts(self) -> list[dict[str, Any]]:
        known = self.business.rulebook.facts
        unsettled = {
            name: {"statement": f"There is no rule. {open_question(known[name])}", "value": None}
            for name in self.edition.gaps
        }
        return [fact | unsettled.get(fact["id"], {}) for fact in super().facts()]


def revise(original: GeneratedDomain, edition: Edition, customers: str = "") -> Revised:
    """Every edition poses the same probes, so that its rounds are equally hard."""
    business, values = original.business, {**original.values, **edition.changed}
    rulebook = with_gaps(business.rulebook, edition.gaps, edition.team)
    parts = (original.seed, f"round {edition.round}" * (edition.round > 1), customers)

    def stage() -> Generated:
        probes = generation.scored_probes(business, original.seed)
        same = replace(business, probes=[business.named_probes[n] for n in probes], scored=None)
        made = generation.generate(same, "/".join(filter(None, parts)), original.scene, values)
        if not edition.gaps:
            return made
        whole = replace(original, values=values, tables=freeze(made.tables), all_tasks=made.tasks)
        tasks = [new for t in made.tasks if (new := _with_gaps(whole, rulebook, edition.gaps, t))]
        kept = {task.id for task in tasks}
        aimed = {name: [each for each in ids if each in kept] for name, ids in made.aimed.items()}
        return replace(made, tasks=tasks, aimed=aimed)

    written = handbook(original.company, rulebook, values, dict.fromkeys(edition.gaps))
    own = {
        "business": replace(business, rulebook=rulebook),
        "values": values,
        "policy": f"{written}\n{desk_guide(rulebook)}",
        "library": None,
        **staged_later(stage),
    }
    rest = {f.name: getattr(original, f.name) for f in fields(original) if f.name not in own}
    return Revised(**rest, **own, original=original, edition=edition)


def decisions(domain: GeneratedDomain, task: Task) -> Iterator[tuple[Request, Decision]]:
    """Of each request by itself."""
    assert task.script is not None
    env, rulebook = domain.start(task), domain.business.rulebook
    for request in task.script.requests:
        yield request, _decide(rulebook, domain.values, env, task.script, request)


def turns_on(domain: GeneratedDomain, task: Task, names: Collection[str]) -> bool:
    """Whether each request that reads one of these facts would end otherwise at another value."""
    assert task.script is not None
    env, rulebook = domain.start(task), domain.business.rulebook
    for request, decision in decisions(domain, task):
        others = [
            Believing(domain.values, name, rival)
            for name in names
            if name in decision.reads
            for rival in rulebook.facts[name].rivals(domain.values[name])
        ]
        rivals = (_decide(rulebook, values, env, task.script, request) for values in others)
        if others and not any(decision.differs(rival, in_deed=False) for rival in rivals):
            return False
    return True


def _decide(
    rulebook: Rulebook,
    values: Mapping[str, Any],
    env: Environment,
    script: Script,
    request: Request,
) -> Decision:
    return decide(rulebook, values, env, request.intent, script.identity | request.details)


def _with_gaps(
    whole: GeneratedDomain, rulebook: Rulebook, gaps: Sequence[str], task: Task
) -> Task | None:
    """None for a task that comes near a gap without turning on it: it has two fair answers."""
    script, gold, env = task.script, task.gold, whole.start(task)
    assert script is not None and gold is not None
    is_met = not set(gaps).isdisjoint(task.facts)
    if is_met and not turns_on(whole, task, gaps):
        return None

    def as_it_goes(request: Request) -> Request:
        """A hand-off has no quote, at which to withdraw or to change one's mind."""
        first = replace(request, details=request.details | request.at_first, at_first={})
        for each in (first, request) if is_met or request.at_first else ():
            if _decide(rulebook, whole.values, env, script, each).outcome.reason == NO_RULE:
                return replace(each, withdraws=False, pushes=False)
        return request

    new = replace(script, requests=tuple(map(as_it_goes, script.requests)))
    if new == script and not is_met:
        return task
    secrets = (gold.identity.secrets, gold.identity.withheld) if gold.identity else ()
    gold, made = work_out(rulebook, whole.values, env, new, *secrets)
    if any(each.deeds and each.outcome.reason == NO_RULE for each in made):
        return None  # how far to go before handing off is anybody's guess
    facts = tuple(sorted({read for each in made for read in each.reads}))
    return replace(task, script=new, gold=gold, facts=facts)
