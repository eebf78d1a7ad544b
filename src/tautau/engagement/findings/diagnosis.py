"""Why a run lost its points: the cause of each failure."""

import contextlib
import json
import math
from collections import Counter
from collections.abc import Callable
from pathlib import Path

import tautau
from tautau.engagement.findings.causes import CAUSES, blame_defects, shares, triaged
from tautau.files import appearing
from tautau.runs.stats import succeeded
from tautau.runs.store import FILE as RUN_FILE
from tautau.runs.store import Store
from tautau.world.data import Json, digest
from tautau.world.domain import Domain

FILE = "diagnosis.json"
VERSION = 1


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
    """A run on a read-only disk is diagnosed each time."""
    with contextlib.suppress(OSError), appearing(path, contested=True) as partial:
        partial.touch(0o600)  # it tells facts, as run.db does
        partial.write_text(json.dumps(found), encoding="ascii")


def diagnose(store: Store, load: Callable[[], Domain] | None = None) -> Json:
    """docs/diagnosis.md describes each field. Points are shares of the mean reward."""
    tasks = {task.id: task for task in store.tasks()}
    graded = {each.id: each for each in store.results() if each.reward is not None}
    passed = [each for each in graded.values() if succeeded(each.reward or 0)]
    losses = [
        triaged(store, attempt, tasks[attempt.task_id], (1 - verdict.reward) / len(graded))
        for attempt in (store.attempts() if len(passed) < len(graded) else ())
        if attempt.id in graded and (verdict := attempt.verdict) and not succeeded(verdict.reward)
    ]
    inquiry = None
    if store.about("facts") is not None:
        from tautau.engagement.findings.suspects import Inquiry  # slow to import

        inquiry = Inquiry(store, tasks, Counter(each.task_id for each in passed), losses)
        inquiry.replay(load)
    if store.about("defects"):
        blame_defects(losses, map(store.transcript, passed))
    return {
        "version": VERSION,
        "method": inquiry and inquiry.method,
        "points_lost": {
            cause: math.fsum(loss.points for loss in losses if loss.cause == cause)
            for cause in CAUSES
            if cause != "budget"
        },
        "defects": shares(losses, "defects"),
        "phrasing": shares(losses, "phrasing"),
        "suspects": inquiry and inquiry.suspects(),
        "failures": [
            {"task": e.task.id, "trial": e.attempt.trial, "cause": e.cause, "of": list(e.subjects)}
            for e in losses
        ],
    }
