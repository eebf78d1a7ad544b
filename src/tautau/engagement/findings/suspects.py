"""The facts that an agent likely got wrong, from its failed conversations."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.findings.causes import Loss, shares
from tautau.engagement.findings.sources import Sources
from tautau.errors import InputError, TautauError
from tautau.evaluation.beliefs import UNHEARD_OF, Belief, explain
from tautau.policy.description import read_description
from tautau.policy.facts import Fact
from tautau.runs.store import Store
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.tasks import Task

_OPEN = ("other", "conduct")  # the causes that a wrong fact may lie behind
MOST_GUESSES = 10
STANDS_OUT = 2.5  # standard errors


@dataclass
class Inquiry:
    store: Store
    tasks: dict[str, Task]
    passes: Counter[str]  # by task
    losses: Sequence[Loss]
    method: str | None = None
    domain: GeneratedDomain | None = None
    beliefs: Sequence[Belief] = field(default_factory=list)

    def replay(self, load: Callable[[], Domain] | None) -> None:
        """Puts down to the facts each loss that a changed fact reproduces."""
        # Trials of a task that fail in just the same way are replayed once.
        alike: dict[object, list[Loss]] = {}
        for loss in (loss for loss in self.losses if loss.cause in _OPEN):
            alike.setdefault((loss.task.id, loss.findings), []).append(loss)
        if alike:
            self.domain, self.method = _domain(self.store, load), "rests"
        if self.domain is None:
            return
        failures = [(self.store.transcript(same[0].attempt), len(same)) for same in alike.values()]
        # A conversation that only its phrasing failed had its facts right.
        sound = self.passes + Counter(e.task.id for e in self.losses if e.cause == "phrasing")
        found = explain(self.domain, list(self.tasks.values()), sound, failures)
        for same, names in zip(alike.values(), found.blamed, strict=True):
            for loss in same if names else ():
                loss.cause, loss.subjects = "facts", names
        self.method, self.beliefs = "replay" if found.whole else "partial replay", found.beliefs

    def suspects(self) -> list[Json]:
        """Once every cause is settled, since a defect may take a loss from a fact."""
        store, domain, losses = self.store, self.domain, self.losses
        blamed = shares(losses, "facts")
        believed = {belief.fact: belief for belief in self.beliefs if belief.fact in blamed}
        guesses = _guesses(self.tasks, self.passes, losses, believed)
        lost = blamed | {
            name: math.fsum(loss.points for loss in failed) for name, failed in guesses.items()
        }
        if not lost:
            return []
        facts, suspects = {fact["id"]: fact for fact in store.about("facts")}, []
        try:
            sources: Sources | None = Sources(store)
        except InputError:  # a damaged index of the evidence must not cost the report
            sources = None
        for name, points in lost.items():
            belief = believed.get(name)
            failed = [e for e in losses if name in e.subjects] if belief else guesses[name]
            suspect = {
                "id": name,
                "points_lost": points,
                "tasks": list(dict.fromkeys(loss.task.id for loss in failed)),
                "reproduced": belief.reproduced if belief else 0,
                "statement": facts[name]["statement"],
                "true_value": facts[name]["value"],
                "believed_values": list(belief.values) if belief else [],
                **dict.fromkeys(("true", "believed")),
            }
            shown: list[str] = []
            if domain is not None:
                fact = domain.business.rulebook.facts[name]
                suspect["true"] = fact.kind.show(domain.values[name])
                if belief:
                    suspect["believed"] = _in_words(fact, belief.values)
                    shown = [text for v in belief.values for text in _wordings(domain, fact, v)]
            suspects.append(suspect | {"source": sources and sources.of(name, shown)})
        return suspects


def _domain(store: Store, load: Callable[[], Domain] | None) -> GeneratedDomain | None:
    """None if the business is gone or has changed: its rules then say nothing of this run."""
    from tautau.evaluation.run import stored_domain, stored_settings  # slow to import

    try:
        domain = load() if load else stored_domain(store, stored_settings(store))
    except TautauError:
        return None
    return domain if isinstance(domain, GeneratedDomain) else None


def _wordings(domain: GeneratedDomain, fact: Fact[Any], value: Any) -> list[str]:
    """Evidence words a choice in its own way."""
    folder = domain.business.description
    told = [read_description(folder).telling(fact).show(fact, value)] if folder else []
    return [fact.kind.show(value), *told]


def _in_words(fact: Fact[Any], values: Sequence[Any]) -> str:
    """Tasks on either side of a limit often show only which way it is wrong."""
    if fact.kind.grain and UNHEARD_OF[1] in values:
        least = min(values)
        return "no such limit" if least == UNHEARD_OF[1] else f"{fact.kind.show(least)} or more"
    if fact.kind.grain and len(values) > 2:
        return f"between {fact.kind.show(min(values))} and {fact.kind.show(max(values))}"
    return " or ".join(map(fact.kind.show, values))


def _guesses(
    tasks: dict[str, Task], passes: Counter[str], losses: Sequence[Loss], known: Iterable[str]
) -> dict[str, list[Loss]]:
    """For failures that no changed fact reproduces: the facts whose tasks fail unusually often.
    Each takes its failures with it, so that facts which are always read together count once."""
    left = [loss for loss in losses if loss.cause == "other"]
    passing: Counter[str] = Counter()
    for name, count in passes.items():
        passing.update(dict.fromkeys(tasks[name].facts, count))
    guesses: dict[str, list[Loss]] = {}
    while left and len(guesses) < MOST_GUESSES:
        failing = Counter(name for loss in left for name in loss.task.facts if name not in known)
        usual = len(left) / (len(left) + passes.total() + 1)

        excess = {
            name: (count - usual * (size := count + passing[name]))
            / math.sqrt(size * usual * (1 - usual))
            for name, count in sorted(failing.items())
            if count >= passing[name]
        }
        name = max(excess, key=excess.__getitem__, default="")
        if excess.get(name, 0) < STANDS_OUT:
            break
        guesses[name] = [loss for loss in left if name in loss.task.facts]
        left = [loss for loss in left if name not in loss.task.facts]
    return guesses
