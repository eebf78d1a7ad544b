"""What a report counts, in one pass that holds one attempt at a time."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import Any, Self

from tautau.grading.verdict import Verdict
from tautau.runs.stats import succeeded
from tautau.runs.store import Attempt, Result, Store
from tautau.world.data import Json
from tautau.world.transcript import Usage

_SUMMED = ("input_tokens", "output_tokens", "cost")


def credits_of(attempt: Attempt) -> float:
    return math.fsum(usage.credits or 0.0 for usage in attempt.usage)


def total(amounts: Iterable[float | None]) -> Any:
    """Unknown if any part is."""
    listed = list(amounts)
    return None if None in listed else sum(amount or 0 for amount in listed)


class Tally:
    def __init__(self) -> None:
        # Of every try
        self.usage: dict[str, Json] = {}  # by role
        self.retried = 0
        # Of the tries that count
        self.after_stop = self.unread_turns = 0
        self.ended, self.owners = Counter[str](), Counter[str]()
        self.failures = Counter[tuple[str, str]]()  # by owner and message
        self.faults, self.classes = Counter[str](), Counter[str]()  # as reviews name them
        # Of those with a verdict
        self.credits: list[float] = []
        self.strict: list[float] = []  # where there is such a verdict
        self.agent_costs: list[float] = []  # where known
        self.failed_checks = Counter[str]()  # conversations, by the kind of check
        self.parts: dict[str, Json] = {}  # how often each was met, whether or not it counted
        self.disagreements: list[Json] = []  # one verdict passes and the other fails

    @classmethod
    def of(cls, store: Store, results: Iterable[Result]) -> Self:
        tally, counted = cls(), {result.id for result in results}
        tally._spend(store.spending())
        for attempt in store.attempts():
            tally._spend(attempt.usage)
            if attempt.id in counted:
                tally._count(attempt)
            else:
                tally.retried += 1
        place = {name: number for number, name in enumerate(store.task_ids())}
        tally.disagreements.sort(key=lambda each: (place.get(each["task"], 0), each["trial"]))
        return tally

    def _spend(self, calls: Iterable[Usage]) -> None:
        for call in calls:
            sums = self.usage.setdefault(call.role, dict.fromkeys(("calls", *_SUMMED), 0))
            sums["calls"] += 1
            for name in _SUMMED:
                known = sums[name] is not None and (amount := getattr(call, name)) is not None
                sums[name] = sums[name] + amount if known else None

    def _count(self, attempt: Attempt) -> None:
        self.after_stop += attempt.after_stop
        self.unread_turns += attempt.unread_turns
        self.ended[attempt.ended] += 1
        if failure := attempt.grading_failure or attempt.failure:
            self.owners[failure.owner] += 1
            self.failures[failure.owner, failure.message] += 1
        if review := attempt.review:
            self.faults[review["fault"]] += 1
            self.classes.update(filter(None, [review["class"]]))
        if attempt.verdict:
            self._count_graded(attempt, attempt.verdict)

    def _count_graded(self, attempt: Attempt, verdict: Verdict) -> None:
        self.credits.append(credits_of(attempt))
        costs = [call.cost for call in attempt.usage if call.role == "agent"]
        if costs and None not in costs:
            self.agent_costs.append(total(costs))
        self.failed_checks.update(sorted({finding.part for finding in verdict.findings}))
        for name, value in verdict.parts.items():
            counts = self.parts.setdefault(name, {"passed": 0, "failed": 0})
            counts["passed" if succeeded(value) else "failed"] += 1
        official, strict = verdict.official, verdict.strict
        if strict is not None:
            self.strict.append(strict)
            if official is not None and succeeded(official) != succeeded(strict):
                why = [f"{f.part}, {f.subject}: {f.got}" for f in verdict.findings[:3]]
                where = {"task": attempt.task_id, "trial": attempt.trial}
                self.disagreements.append(
                    where | {"official": official, "strict": strict, "why": why}
                )
