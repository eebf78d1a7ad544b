"""What an agent seems to believe: the changed facts under which its failures would be right.

The rulebook is run again with one fact changed. A change is believed if the failed conversations
fit the new gold better, by more than it costs in passed ones that would now have failed. The best
change is kept and the search goes on from there, so a task with two wrong facts is explained too.
"""

import heapq
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from operator import mul
from typing import Any

from tautau.domains.generated.domain import GeneratedDomain
from tautau.grading.diff import diff
from tautau.grading.generated import grade_generated
from tautau.policy.casework import work_out
from tautau.world.gold import Gold
from tautau.world.tasks import Task
from tautau.world.transcript import Transcript

MOST_REPLAYS = 8000  # a count and not a time, so that a run always gets the same diagnosis
SCREEN = 3  # failed tasks on which every value of a fact is tried
REPRODUCED = 0.75  # the fit from which a failure counts as reproduced
# An agent that never heard of a rule acts as if its figure were nothing, or out of reach.
UNHEARD_OF = (0, 10**7)
_TIE = 1e-9


@dataclass(frozen=True)
class Belief:
    fact: str
    values: tuple[Any, ...]  # those that fit equally well, the nearest to the truth first
    reproduced: int  # failed conversations


@dataclass(frozen=True)
class Explanation:
    beliefs: list[Belief]
    blamed: list[tuple[str, ...]]  # for each failure, the beliefs that bear on it
    whole: bool  # False if the search stopped at MOST_REPLAYS


@dataclass
class _Replay:
    reads: dict[str, Any]
    fits: list[float]  # of each failure, from 0 (no better than the true gold) to 1
    moved: bool  # the gold is another, so a passed conversation speaks against it


@dataclass
class _Trials:
    """One task, and how its conversations went."""

    task: Task
    passes: int = 0
    failures: dict[int, Transcript] = field(default_factory=dict)
    weights: list[int] = field(default_factory=list)
    faults: list[tuple[int, ...]] = field(default_factory=list)  # against the true gold
    replays: dict[tuple[str, Any] | None, _Replay] = field(default_factory=dict)
    fitted: list[tuple[Gold, list[float]]] = field(default_factory=list)

    def worth(self, replay: _Replay) -> float:
        return sum(map(mul, replay.fits, self.weights)) - self.passes * replay.moved


def explain(
    domain: GeneratedDomain,
    tasks: Sequence[Task],
    passes: Mapping[str, int],
    failures: Sequence[tuple[Transcript, int]],
) -> Explanation:
    """`passes` counts each task's passed conversations. Each failure stands for so many alike."""
    trials = {task.id: _Trials(task, passes.get(task.id, 0)) for task in tasks}
    for number, (transcript, weight) in enumerate(failures):
        each = trials[transcript.task_id]
        assert each.task.gold is not None
        each.failures[number] = transcript
        each.weights.append(weight)
        each.faults.append(_faults(each.task.gold, transcript))
    search = _Search(domain, [each for each in trials.values() if each.passes or each.failures])
    search.run()
    return search.conclude(len(failures))


class _Search:
    def __init__(self, domain: GeneratedDomain, trials: list[_Trials]) -> None:
        self._domain, self._trials = domain, trials
        self._values = dict(domain.values)
        self._believed: dict[str, list[Any]] = {}
        self._left = MOST_REPLAYS
        for each in trials:
            reads = {name: domain.values[name] for name in each.task.facts}
            each.replays[None] = _Replay(reads, [0.0] * len(each.failures), moved=False)
        self._index()

    def run(self) -> None:
        """A belief can open the way to another, so passes go on until one finds nothing."""
        while self._left > 0 and self._sweep():
            pass

    def _sweep(self) -> bool:
        """Lazily greedy: a fact is tried only when the most that it could gain tops the heap."""
        heap = [(-self._room(name) * self._rate(name), name) for name in self._resting]
        heapq.heapify(heap)
        found = False
        while heap and self._left > 0:
            name = heapq.heappop(heap)[1]
            gain, values = self._best(name)
            if gain <= _TIE:
                continue
            if heap and gain < -heap[0][0] - _TIE:
                heapq.heappush(heap, (-gain, name))
                continue
            self._believe(name, values)
            found = True
        return found

    def _believe(self, name: str, values: list[Any]) -> None:
        self._values[name], self._believed[name] = values[0], values
        if values[0] == self._domain.values[name]:
            del self._believed[name]
        self._index()

    def _index(self) -> None:
        self._resting: dict[str, list[_Trials]] = {}
        for each in self._trials:
            for name in self._replay(each).reads:
                self._resting.setdefault(name, []).append(each)

    def _open(self, each: _Trials) -> float:
        return sum(each.weights) - each.worth(self._replay(each))

    def _room(self, name: str) -> float:
        return sum(map(self._open, self._resting.get(name, ())))

    def _rate(self, name: str) -> float:
        resting = self._resting[name]
        return self._room(name) / sum(sum(each.weights) + each.passes for each in resting)

    def _best(self, name: str) -> tuple[float, list[Any]]:
        resting = self._resting.get(name, [])
        failing = sorted(
            (each for each in resting if self._open(each) > _TIE),
            # A task that rests on few facts says most about each.
            key=lambda each: len(self._replay(each).reads),
        )
        if not failing:
            return 0.0, []
        others = [each for each in resting if self._open(each) <= _TIE]
        best, values = _TIE * 2, list[Any]()
        for value in self._promising(name, failing):
            gain, room = 0.0, sum(map(self._open, failing))
            for each in (*failing, *others):
                gain += self._gain(each, name, value)
                room -= self._open(each)
                if gain + room < best - _TIE:
                    break
            else:
                values = [*values, value] if gain <= best + _TIE else [value]
                best = max(best, gain)
        return (best, values) if values else (0.0, [])

    def _promising(self, name: str, failing: Sequence[_Trials]) -> list[Any]:
        """The values that help with some failure, the most helpful and then the nearest first."""
        fact, true = self._domain.business.rulebook.facts[name], self._domain.values[name]
        unheard_of = UNHEARD_OF if fact.kind.grain else ()
        values = list(dict.fromkeys([*fact.rivals(true), *fact.kind.values, *unheard_of]))
        values.remove(self._values[name])
        if not fact.kind.grain:
            return values
        values.sort(key=lambda value: abs(value - true))
        # The fact can decide only those tasks that one of its extremes moves.
        ends = (min(values), max(values))
        moved = (each for each in failing if any(self._stirs(each, name, end) for end in ends))
        screen = [each for each, _ in zip(moved, range(SCREEN), strict=False)]
        help_ = {v: [self._gain(each, name, v) for each in screen] for v in values}
        helpful = [value for value in values if any(gain > _TIE for gain in help_[value])]
        return sorted(helpful, key=lambda value: -round(sum(help_[value]), 6))

    def _stirs(self, each: _Trials, name: str, value: Any) -> bool:
        return self._replay(each, (name, value)).fits is not self._replay(each).fits

    def _gain(self, each: _Trials, name: str, value: Any) -> float:
        return each.worth(self._replay(each, (name, value))) - each.worth(self._replay(each))

    def _replay(self, each: _Trials, change: tuple[str, Any] | None = None) -> _Replay:
        """The task under what is believed so far, and one more change."""
        values = _Changed(self._values, change)
        kept = each.replays.get(change)
        if kept is None or any(values[name] != value for name, value in kept.reads.items()):
            kept = each.replays[change] = self._work_out(each, values)
        return kept

    def _work_out(self, each: _Trials, values: "_Changed") -> _Replay:
        self._left -= 1
        task, domain = each.task, self._domain
        assert task.script is not None and task.gold is not None
        who = task.gold.identity
        unsaid = (who.secrets, who.withheld) if who else ()
        try:
            gold, _ = work_out(
                domain.business.rulebook, values, domain.start(task), task.script, *unsaid
            )
        except Exception:  # rules and tools need not cope with a policy that no seed draws
            return _Replay(values.reads, [0.0] * len(each.failures), moved=True)
        seen = replace(gold, figures=())
        fits = next((fits for other, fits in each.fitted if other == seen), None)
        if fits is None:
            pairs = zip(each.faults, each.failures.values(), strict=True)
            fits = [_fit(gold, transcript, before) for before, transcript in pairs]
            each.fitted.append((seen, fits))
        return _Replay(values.reads, fits, seen != replace(task.gold, figures=()))

    def conclude(self, count: int) -> Explanation:
        """Keep the beliefs without which some failure would not be reproduced."""
        bearing: list[list[str]] = [[] for _ in range(count)]
        reproduced: Counter[str] = Counter()
        for name in self._believed:
            for each in self._resting.get(name, ()):
                without = self._replay(each, (name, self._domain.values[name])).fits
                fits = zip(
                    each.failures, each.weights, self._replay(each).fits, without, strict=True
                )
                for number, weight, fit, fit_without in fits:
                    if fit > max(fit_without, 0) + _TIE:
                        bearing[number].append(name)
                        reproduced[name] += weight * (fit >= REPRODUCED)
        beliefs = [
            Belief(name, self._still_fitting(name), reproduced[name])
            for name in self._believed
            if reproduced[name]
        ]
        blamed = [tuple(name for name in names if reproduced[name]) for names in bearing]
        return Explanation(beliefs, blamed, whole=self._left > 0)

    def _still_fitting(self, name: str) -> tuple[Any, ...]:
        """Later beliefs can tell apart values that tied when this one was found."""
        first, *others = self._believed[name]
        resting = self._resting[name]
        tied = (v for v in others if sum(self._gain(each, name, v) for each in resting) > -_TIE)
        return (first, *tied)


class _Changed(Mapping[str, Any]):
    """A policy with one value changed, which notes what is read. A copy would be slow."""

    def __init__(self, values: Mapping[str, Any], change: tuple[str, Any] | None) -> None:
        self._values, self._change = values, change
        self.reads: dict[str, Any] = {}

    def __getitem__(self, name: str) -> Any:
        change = self._change
        self.reads[name] = value = change[1] if change and change[0] == name else self._values[name]
        return value

    def __iter__(self) -> Iterator[str]:
        return iter(self._values)

    def __len__(self) -> int:
        return len(self._values)


def _faults(gold: Gold, transcript: Transcript) -> tuple[int, ...]:
    """How many findings there are in each part of the verdict: the records first."""
    verdict = grade_generated(gold, transcript)
    found = Counter(finding.part for finding in verdict.findings)
    return tuple(found[part] for part in verdict.parts)


def _fit(gold: Gold, transcript: Transcript, before: Sequence[int]) -> float:
    """A failure is reproduced once the first part that it failed is clean: an agent with the wrong
    fee in its records believes that fee, though it may also have forgotten to say so."""
    if wrong := len(diff(gold.changes, transcript.changes)):  # far quicker than a whole verdict
        return max(0.0, 1 - wrong / max(before[0], 1)) / 2
    after = _faults(gold, transcript)
    lead = next((place for place, count in enumerate(before) if count), 0)
    if not any(after[: lead + 1]):
        return REPRODUCED + (1 - REPRODUCED) / (1 + sum(after))
    return max(0.0, 1 - sum(after) / max(sum(before), 1)) / 2
