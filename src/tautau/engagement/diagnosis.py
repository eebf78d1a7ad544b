"""Why a run lost its points: the cause of each failure, and the facts that it likely got wrong."""

import contextlib
import json
import math
import os
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import tautau
from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.sources import Sources
from tautau.errors import InputError, TautauError
from tautau.evaluation.beliefs import Belief, Explanation, explain
from tautau.policy.description import read_description
from tautau.policy.facts import Fact
from tautau.runs.stats import succeeded
from tautau.runs.store import FILE as RUN_FILE
from tautau.runs.store import Attempt, Store
from tautau.world.data import Json, digest
from tautau.world.domain import Domain
from tautau.world.tasks import Task
from tautau.world.transcript import NORMAL_ENDS, Transcript

FILE = "diagnosis.json"
VERSION = 1
CAUSES = {
    "facts": "wrong facts",
    "defects": "defects in the API",
    "withheld": "the withheld operation",
    "phrasing": "phrasing",
    "conduct": "identity and consent",
    "crashes": "crashes",
    "unfinished": "unfinished conversations",
    "other": "other mistakes",
    "budget": "the budget",
}
MOST_GUESSES = 10
STANDS_OUT = 2.5  # standard errors


@dataclass
class _Loss:
    """A failed conversation."""

    attempt: Attempt
    task: Task
    transcript: Transcript
    points: float
    cause: str = "other"
    subjects: tuple[str, ...] = ()  # facts, defects or rules

    @property
    def parts(self) -> set[str]:
        assert self.attempt.verdict is not None
        return {finding.part for finding in self.attempt.verdict.findings}

    def findings_on(self, part: str) -> tuple[str, ...]:
        assert self.attempt.verdict is not None
        return tuple(f.subject for f in self.attempt.verdict.findings if f.part == part)


def diagnosis(store: Store) -> Json:
    """`diagnose`, kept in the run's folder until its verdicts change. So it is worked out once, and
    outlives the version of the business that it was worked out with."""
    path = Path(store.folder, FILE)
    if not path.with_name(RUN_FILE).is_file():
        return diagnose(store)
    verdicts = [(a.id, repr(a.verdict)) for a in store.latest().values()]
    key = digest([tautau.__version__, verdicts, store.about("ledger")])
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        kept: Json = json.loads(path.read_text(encoding="ascii"))
        if (kept["version"], kept.pop("key")) == (VERSION, key):
            return kept
    found = diagnose(store)
    if found["method"] != "rests":
        _keep(path, {**found, "key": key})
    return found


def _keep(path: Path, found: Json) -> None:
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    with contextlib.suppress(OSError):  # a run on a read-only disk is diagnosed each time
        try:
            partial.touch(0o600)  # it tells facts, as run.db does
            partial.write_text(json.dumps(found), encoding="ascii")
            partial.replace(path)
        finally:
            partial.unlink(missing_ok=True)


def diagnose(store: Store, load: Callable[[], Domain] | None = None) -> Json:
    """docs/diagnosis.md describes each field. Points are shares of the mean reward."""
    tasks = {task.id: task for task in store.tasks()}
    graded = [(a, a.verdict.reward) for a in store.latest().values() if a.verdict]
    passed = [attempt for attempt, reward in graded if succeeded(reward)]
    losses = [
        _Loss(a, tasks[a.task_id], store.transcript(a), (1 - reward) / len(graded))
        for a, reward in graded
        if not succeeded(reward)
    ]
    for loss in losses:
        _triage(loss, store)
    passes = Counter(attempt.task_id for attempt in passed)
    has_facts = store.about("facts") is not None
    method, beliefs, domain = None, list[Belief](), None
    if has_facts and (open_ := [each for each in losses if each.cause in ("other", "conduct")]):
        domain, method = _domain(store, load), "rests"
    if domain is not None:
        # A conversation that only its phrasing failed had its facts right.
        sound = passes + Counter(each.task.id for each in losses if each.cause == "phrasing")
        found = explain(domain, list(tasks.values()), sound, [each.transcript for each in open_])
        method, beliefs = "replay" if found.whole else "partial replay", found.beliefs
        _blame_facts(open_, found)
    if store.about("defects"):
        _blame_defects(losses, passed, store)
        blamed = _shares(losses, "facts")
        beliefs = [belief for belief in beliefs if belief.fact in blamed]
    return {
        "version": VERSION,
        "method": method,
        "points_lost": {
            cause: math.fsum(loss.points for loss in losses if loss.cause == cause)
            for cause in CAUSES
            if cause != "budget"
        },
        "defects": _shares(losses, "defects"),
        "phrasing": _shares(losses, "phrasing"),
        "suspects": _suspects(store, domain, tasks, passes, losses, beliefs) if has_facts else None,
        "failures": [
            {"task": e.task.id, "trial": e.attempt.trial, "cause": e.cause, "of": list(e.subjects)}
            for e in losses
        ],
    }


def _domain(store: Store, load: Callable[[], Domain] | None) -> GeneratedDomain | None:
    """None if the business is gone or has changed: its rules then say nothing of this run."""
    from tautau.evaluation.run import stored_domain, stored_settings  # slow to import

    try:
        domain = load() if load else stored_domain(store, stored_settings(store))
    except TautauError:
        return None
    return domain if isinstance(domain, GeneratedDomain) else None


def _triage(loss: _Loss, store: Store) -> None:
    """The causes that a conversation shows by itself."""
    attempt, gold = loss.attempt, loss.task.gold
    needed = [guard.tool for guard in gold.guards] if gold else []
    needed += (action.name for action in (loss.task.criteria and loss.task.criteria.actions) or ())
    if store.about("withheld") in needed and not store.about("operation_enabled"):
        loss.cause = "withheld"
    elif attempt.failure:
        loss.cause = "crashes"
    elif attempt.ended not in NORMAL_ENDS or (gold and not loss.transcript.changes):
        loss.cause = "unfinished"
    elif loss.parts == {"PHRASING"}:
        loss.cause, loss.subjects = "phrasing", loss.findings_on("PHRASING")
    elif "DEFECT" in loss.parts and loss.parts <= {"DEFECT", "PHRASING"}:
        loss.cause = "defects"
    elif "CONDUCT" in loss.parts and loss.parts <= {"CONDUCT", "PHRASING"}:
        loss.cause = "conduct"


def _blame_facts(losses: Sequence[_Loss], found: Explanation) -> None:
    for loss, names in zip(losses, found.blamed, strict=True):
        if names:
            loss.cause, loss.subjects = "facts", names


def _blame_defects(losses: Sequence[_Loss], passed: Sequence[Attempt], store: Store) -> None:
    """A failure that nothing else explains goes to a defect that it met, if most conversations
    that met that defect failed, and more of them than of those that did not."""
    unsettled = ("defects", "crashes", "unfinished", "other")
    failed = [(loss, _met(loss.transcript)) for loss in losses if loss.cause in unsettled]
    if not failed:
        return
    coped = [_met(store.transcript(attempt)) for attempt in passed]
    coped += (_met(loss.transcript) for loss in losses if loss.cause not in unsettled)
    fails = Counter(kind for _, met in failed for kind in met)
    meetings = fails + Counter(kind for met in coped for kind in met)
    rate = {kind: fails[kind] / meetings[kind] for kind in fails}
    everyone, failures = len(failed) + len(coped), len(failed)

    def bites(kind: str) -> bool:
        elsewhere = (failures - fails[kind]) / max(everyone - meetings[kind], 1)
        share = rate.get(kind, 0.0)
        return share > elsewhere and (share >= 0.5 or share > 4 * elsewhere)

    # A misread record can look like a wrong rule. One or two such likenesses prove nothing.
    cases = defaultdict(list)
    for loss in (loss for loss in losses if loss.cause == "facts"):
        for name in loss.subjects:
            cases[name].append(any(map(bites, _met(loss.transcript))))
    doubtful = {name for name, struck in cases.items() if all(struck) and len(struck) <= 2}
    for loss in (loss for loss in losses if loss.cause == "facts"):
        loss.subjects = tuple(name for name in loss.subjects if name not in doubtful)
        if not loss.subjects:
            failed.append((loss, _met(loss.transcript)))
    for loss, met in failed:
        seen = "DEFECT" in loss.parts  # the API itself saw the agent mishandle a write
        writes = [kind for kind in met if kind in ("post-commit-timeout", "async-completion")]
        if kinds := writes if seen and writes else [kind for kind in met if bites(kind)]:
            worst = max(rate.get(kind, 0) for kind in kinds)
            loss.cause = "defects"
            loss.subjects = tuple(kind for kind in kinds if rate.get(kind, 0) == worst)


def _met(transcript: Transcript) -> list[str]:
    return [kind for message in transcript.messages for kind in message.notes.get("defects", ())]


def _shares(losses: Iterable[_Loss], cause: str) -> dict[str, float]:
    """Each failure's points are shared among its subjects. The costliest comes first."""
    lost: dict[str, float] = defaultdict(float)
    for loss in (loss for loss in losses if loss.cause == cause):
        for subject in loss.subjects:
            lost[subject] += loss.points / len(loss.subjects)
    return dict(sorted(lost.items(), key=lambda item: (-item[1], item[0])))


def _suspects(
    store: Store,
    domain: GeneratedDomain | None,
    tasks: dict[str, Task],
    passes: Counter[str],
    losses: Sequence[_Loss],
    beliefs: Sequence[Belief],
) -> list[Json]:
    believed = {belief.fact: belief for belief in beliefs}
    guesses = _guesses(tasks, passes, losses, believed)
    lost = _shares(losses, "facts") | {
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
                shown = [text for value in belief.values for text in _wordings(domain, fact, value)]
        suspects.append(suspect | {"source": sources and sources.of(name, shown)})
    return suspects


def _wordings(domain: GeneratedDomain, fact: Fact[Any], value: Any) -> list[str]:
    """Evidence words a choice in its own way."""
    folder = domain.business.description
    told = [read_description(folder).telling(fact).show(fact, value)] if folder else []
    return [fact.kind.show(value), *told]


def _in_words(fact: Fact[Any], values: Sequence[Any]) -> str:
    """Tasks on either side of a limit often show only which way it is wrong."""
    if fact.kind.grain and len(values) > 2:
        return f"between {fact.kind.show(min(values))} and {fact.kind.show(max(values))}"
    return " or ".join(map(fact.kind.show, values))


def _guesses(
    tasks: dict[str, Task], passes: Counter[str], losses: Sequence[_Loss], known: Iterable[str]
) -> dict[str, list[_Loss]]:
    """For failures that no changed fact reproduces: the facts whose tasks fail unusually often.
    Each takes its failures with it, so that facts which are always read together count once."""
    left = [loss for loss in losses if loss.cause == "other"]
    passing: Counter[str] = Counter()
    for name, count in passes.items():
        passing.update(dict.fromkeys(tasks[name].facts, count))
    guesses: dict[str, list[_Loss]] = {}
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
