"""A suite's figures: each engagement's, and their means by business and overall."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

from tautau.engagement.suites.jobs import SuiteJob
from tautau.engagement.suites.manifest import read
from tautau.engagement.upkeep.figures import by_round
from tautau.evaluation import report as evaluation
from tautau.evaluation.tally import total
from tautau.runs.purse import bill_of
from tautau.runs.store import FILE, Store
from tautau.world.data import Json
from tautau.world.transcript import OWNERS

VERSION = 1
_MEANS = ("score", "strict_score", "mean_reward", "penalty", "mean_credits")
_COUNTS = ("planned", "graded", "passed")


def report(folder: Path) -> Json:
    """docs/suite.md describes each field."""
    manifest = read(folder)
    rows, first = [figures(folder, job) for job in manifest.jobs], manifest.jobs[0]
    businesses = dict.fromkeys(row["business"] for row in rows)
    seed = first.engagement.domain.partition("@")[2].partition("-")[0]  # never a private secret
    return {
        "version": VERSION,
        "run": str(folder),
        "kind": "suite",
        "suite": manifest.suite,
        "size": manifest.size,
        "seed": seed,
        "overrides": manifest.overrides,
        "shard": manifest.shard,
        "builder": first.order.builder,
        "builder_llm": first.order.builder_llm,
        "customers": "model" if first.settings.user_llm else "scripted",
        "user_llm": first.settings.user_llm,
        **_summary(rows),
        **dict.fromkeys(("pass_hat_k", "suspects")),
        "rounds": _by_round([row["rounds"] for row in rows if row["rounds"]]),
        "businesses": {
            name: _summary([row for row in rows if row["business"] == name]) for name in businesses
        },
        "engagements": rows,
    }


def figures(folder: Path, job: SuiteJob) -> Json:
    counts = {"planned": job.conversations, "graded": 0, "passed": 0}
    own: Json = {"conversations": counts | {"failures": dict.fromkeys(OWNERS, 0)}}
    cost: float | None = 0.0
    rounds: list[Json] = []
    if (folder / job.name / FILE).exists():
        with Store.open(folder / job.name) as store:
            own, bill = evaluation.report(store), bill_of(store)
            rounds = by_round(store) or [] if job.engagement.rounds > 1 else []
        later = (each["cost"] for each in rounds[1:] if each["run"])
        cost = total([None if bill.unpriced else bill.total, *later])
        own["stopped"] = own["stopped"] or next(filter(None, (r["stopped"] for r in rounds)), None)
    counts = {key: own["conversations"][key] for key in (*_COUNTS, "failures")}
    return {
        "id": job.name,
        "business": job.business,
        "tier": job.tier,
        "digest": job.digest,
        "finished": counts["graded"] == counts["planned"] and all(r["finished"] for r in rounds),
        **{key: own.get(key) for key in (*_MEANS, "interval", "sandbox", "stopped")},
        "build": (own.get("build") or {}).get("ended"),
        "bounds": own.get("bounds") or [0.0, 1.0],
        "conversations": counts,
        "cost": cost,
        "rounds": [each["score"] for each in rounds] or None,
    }


def _summary(rows: Sequence[Json]) -> Json:
    """Every engagement weighs the same, as in the paper. Only finished ones count in a mean."""
    done, counts = [row for row in rows if row["finished"]], [row["conversations"] for row in rows]
    return {
        "planned": len(rows),
        "finished": len(done),
        **{key: _mean(row[key] for row in done) for key in _MEANS},
        # The engagements of a business share tasks, so their errors are not taken to cancel.
        "interval": _ends([row["interval"] for row in done]),
        "bounds": _ends([row["bounds"] for row in rows]),
        "conversations": {
            **{key: sum(each[key] for each in counts) for key in _COUNTS},
            "failures": {
                owner: sum(each["failures"][owner] for each in counts) for owner in OWNERS
            },
        },
        "cost": total(row["cost"] for row in rows),
    }


def _by_round(scores: Sequence[Sequence[float | None]]) -> list[float | None] | None:
    """Over the engagements that have rounds, as far as all of them go."""
    return [None if None in each else _mean(each) for each in zip(*scores, strict=False)] or None


def _mean(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _ends(pairs: Sequence[Sequence[float]]) -> list[float] | None:
    return [fmean(ends) for ends in zip(*pairs, strict=True)] or None
