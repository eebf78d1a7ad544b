"""Why a run lost its points: the cause of each failure, and the facts that it likely got wrong."""

import contextlib
import json
import math
import os
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Any

import tautau
from tautau.domains.generated.domain import GeneratedDomain
from tautau.engagement.findings.causes import CAUSES, Loss, blame_defects, shares, triaged
from tautau.engagement.findings.sources import Sources
from tautau.errors import InputError, TautauError
from tautau.evaluation.beliefs import UNHEARD_OF, Belief, Explanation, explain
from tautau.policy.description import read_description
from tautau.policy.facts import Fact
from tautau.runs.stats import succeeded
from tautau.runs.store import FILE as RUN_FILE
from tautau.runs.store import Store
from tautau.world.data import Json, digest
from tautau.world.domain import Domain
from tautau.world.tasks import Task

FILE = "diagnosis.json"
VERSION = 1
_OPEN = ("other", "conduct")  # the causes that a wrong fact may lie behind
MOST_GUESSES = 10
STANDS_OUT = 2.5  # standard errors


def diagnosis(store: Store) -> Json:
    """`diagnose`, kept in the run's folder until its attempts change. So it is worked out once, and
    outlives the version of the business that it was worked out with."""
    path = Path(store.folder, FILE)
    if not path.with_name(RUN_FILE).is_file():
        return diagnose(store)
    key = digest([tautau.__version__, store.fingerprint(), store.about("ledger")])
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
        triaged(store, attempt, tasks[attempt.task_id], (1 - reward) / len(graded))
        for attempt, reward in graded
        if not succeeded(reward)
    ]
    passes = Counter(attempt.task_id for attempt in passed)
    has_facts = store.about("facts") is not None
    method, beliefs, domain = None, list[Belief](), None
    if has_facts and any(loss.cause in _OPEN for loss in losses):
        domain, method = _domain(store, load), "rests"
    if domain is not None:
        found = _blame_facts(store, domain, list(tasks.values()), passes, losses)
        method, beliefs = "replay" if found.whole else "partial replay", found.beliefs
    if store.about("defects"):
        blame_defects(losses, map(store.transcript, passed))
        blamed = shares(losses, "facts")
        beliefs = [belief for belief in beliefs if belief.fact in blamed]
    return {
        "version": VERSION,
        "method": method,
        "points_lost": {
            cause: math.fsum(loss.points for loss in losses if loss.cause == cause)
            for cause in CAUSES
            if cause != "budget"
        },
        "defects": shares(losses, "defects"),
        "phrasing": shares(losses, "phrasing"),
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


def _blame_facts(
    store: Store,
    domain: GeneratedDomain,
    tasks: Sequence[Task],
    passes: Counter[str],
    losses: Sequence[Loss],
) -> Explanation:
    # Trials of a task that fail in just the same way are replayed once.
    alike: dict[object, list[Loss]] = {}
    for loss in (loss for loss in losses if loss.cause in _OPEN):
        alike.setdefault((loss.task.id, loss.findings), []).append(loss)
    failures = [(store.transcript(group[0].attempt), len(group)) for group in alike.values()]
    # A conversation that only its phrasing failed had its facts right.
    sound = passes + Counter(loss.task.id for loss in losses if loss.cause == "phrasing")
    found = explain(domain, tasks, sound, failures)
    for group, names in zip(alike.values(), found.blamed, strict=True):
        for loss in group if names else ():
            loss.cause, loss.subjects = "facts", names
    return found


def _suspects(
    store: Store,
    domain: GeneratedDomain | None,
    tasks: dict[str, Task],
    passes: Counter[str],
    losses: Sequence[Loss],
    beliefs: Sequence[Belief],
) -> list[Json]:
    believed = {belief.fact: belief for belief in beliefs}
    guesses = _guesses(tasks, passes, losses, believed)
    lost = shares(losses, "facts") | {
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
