"""A run's figures, from its store alone."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

from tautau.evaluation.findability import retrieval_figures
from tautau.evaluation.settings import GROUND_TRUTH, USUAL_AGENT
from tautau.runs.stats import mean_interval, pass_hat_k, succeeded
from tautau.runs.store import Attempt, Store
from tautau.world.data import Json
from tautau.world.transcript import OWNERS, Usage

VERSION = 1
NAMED = 100  # missing trials


def penalty_for(mean_credits: float, budget: float) -> float:
    return max(0.0, mean_credits / budget - 1)


def report(store: Store) -> Json:
    """docs/runs.md describes each field. What does not apply is None."""
    settings, engagement = store.about("settings"), store.about("engagement")
    attempts = list(store.attempts())
    final = list({(attempt.task_id, attempt.trial): attempt for attempt in attempts}.values())
    graded = [attempt for attempt in final if attempt.verdict]
    planned = len(store.task_ids()) * settings["num_trials"]
    credits = fmean(map(_credits, graded)) if engagement and graded else None
    budget = engagement and engagement["budget"]
    penalty = penalty_for(credits, budget) if budget and credits is not None else None
    penalty = store.about("penalty") or penalty  # an exported engagement brings its own
    failures = [f for a in final if (f := a.grading_failure or a.failure)]
    owners = Counter(failure.owner for failure in failures)
    build = store.about("build")
    spent = store.spending()
    spent += (usage for attempt in attempts for usage in attempt.usage)
    return {
        "version": VERSION,
        "run": str(store.folder),
        "kind": store.about("kind"),
        "domain": store.about("domain")["name"],
        "digest": store.about("domain")["digest"],
        **_players(settings, store.about("customers"), engagement),
        "user_llm": settings["user_llm"],
        "agent_llm": settings["agent_llm"],
        "build": build,
        "sandbox": store.about("sandbox"),
        **_scores(graded, planned, penalty or 0.0),
        "penalty": penalty,
        "mean_credits": credits,
        "mean_agent_cost": _mean_agent_cost(graded),
        "budget": budget,
        "disagreements": _disagreements(graded),
        "retrieval": retrieval_figures(settings, graded),
        "suspects": None,
        "rounds": None,
        "conversations": {
            "planned": planned,
            "graded": len(graded),
            "passed": sum(succeeded(a.verdict.reward) for a in graded if a.verdict),
            "missing": _missing(store, final, settings["num_trials"]),
            "without_strict": sum(a.verdict.strict is None for a in graded if a.verdict),
            "after_stop": sum(attempt.after_stop for attempt in final),
            "retried": len(attempts) - len(final),
            "failures": {owner: owners[owner] for owner in OWNERS},
            "ended": dict(Counter(attempt.ended for attempt in final).most_common()),
            "unread_turns": None if settings["user_llm"] else sum(a.unread_turns for a in final),
        },
        "failed_checks": _failed_checks(graded),
        "parts": _parts(graded),
        "gold_actions": store.about("gold_actions"),
        "faults": _faults(final),
        "failure_messages": [
            {"owner": owner, "message": message, "count": count}
            for (owner, message), count in Counter(
                (f.owner, f.message) for f in failures
            ).most_common(5)
        ],
        "usage": _usage(spent),
        "shard": settings.get("shard"),
        "stopped": store.about("stopped"),
    }


def _players(settings: Json, customers: str | None, engagement: Json | None) -> Json:
    usual = customers or ("model" if settings["user_llm"] else "scripted")
    others = {"dummy_user": "none", "human": "human"}
    agent = "submission" if engagement else settings.get("agent_kind", USUAL_AGENT)
    return {
        "customers": others.get(settings.get("user_kind", ""), usual),
        "persona": settings.get("verbosity", "standard"),
        "agent": agent,
        "ground_truth": agent == GROUND_TRUTH or agent.endswith("_gt"),
        "no_policy": settings.get("no_policy", False),
        "wording": settings.get("wording"),
    }


def _missing(store: Store, final: Sequence[Attempt], trials: int) -> list[Json]:
    """The first of the planned trials that have no conversation at all."""
    held = {(attempt.task_id, attempt.trial) for attempt in final}
    planned = ((task, trial) for task in store.task_ids() for trial in range(trials))
    lacking = islice((key for key in planned if key not in held), NAMED)
    return [{"task": task, "trial": trial} for task, trial in lacking]


def _disagreements(graded: Iterable[Attempt]) -> list[Json]:
    """The conversations that one verdict passes and the other fails."""
    return [
        {
            "task": attempt.task_id,
            "trial": attempt.trial,
            "official": verdict.official,
            "strict": verdict.strict,
            "why": [f"{f.part}, {f.subject}: {f.got}" for f in verdict.findings[:3]],
        }
        for attempt in graded
        if (verdict := attempt.verdict) and None not in (verdict.official, verdict.strict)
        if succeeded(verdict.official or 0) != succeeded(verdict.strict or 0)
    ]


def _mean_agent_cost(graded: Iterable[Attempt]) -> float | None:
    """Over the conversations whose cost is known."""
    costs = ([usage.cost for usage in a.usage if usage.role == "agent"] for a in graded)
    known = [total(each) for each in costs if each and None not in each]
    return fmean(known) if known else None


def _parts(graded: Iterable[Attempt]) -> Json:
    """How often each part of the reward was met, whether or not it counted."""
    tally: Json = {}
    for name, value in (p for a in graded if a.verdict for p in a.verdict.parts.items()):
        counts = tally.setdefault(name, {"passed": 0, "failed": 0})
        counts["passed" if succeeded(value) else "failed"] += 1
    return tally


def _faults(final: Iterable[Attempt]) -> Json | None:
    reviews = [attempt.review for attempt in final if attempt.review]
    if not reviews:
        return None
    return {
        "reviewed": len(reviews),
        "by": dict(Counter(review["fault"] for review in reviews).most_common()),
        "classes": dict(Counter(r["class"] for r in reviews if r["class"]).most_common()),
    }


def _credits(attempt: Attempt) -> float:
    return math.fsum(usage.credits or 0.0 for usage in attempt.usage)


def _scores(graded: Sequence[Attempt], planned: int, penalty: float) -> Json:
    names = ("score", "strict_score", "mean_reward", "interval", "bounds")
    if not graded:
        return dict.fromkeys((*names, "pass_hat_k", "pass_hat_k_intervals"))
    by_task: dict[str, list[float]] = {}
    verdicts = [(attempt.task_id, attempt.verdict) for attempt in graded if attempt.verdict]
    for task_id, verdict in verdicts:
        by_task.setdefault(task_id, []).append(verdict.reward)
    strict = [verdict.strict for _, verdict in verdicts if verdict.strict is not None]
    rewards = list(by_task.values())
    earned = math.fsum(map(math.fsum, rewards))
    passes = {str(k): pass_hat_k(rewards, k) for k in range(1, min(map(len, rewards)) + 1)}

    def net(reward: float) -> float:
        return max(0.0, reward - penalty)

    return {
        "score": net(earned / len(graded)),
        "strict_score": net(fmean(strict)) if len(strict) == len(verdicts) else None,
        "mean_reward": earned / len(graded),
        "interval": [net(end) for end in mean_interval(rewards)],
        # With the ungraded conversations all as 0, and all as 1.
        "bounds": [net(earned / planned), net((earned + planned - len(graded)) / planned)],
        "pass_hat_k": {k: chance for k, (chance, _) in passes.items()},
        "pass_hat_k_intervals": {k: list(interval) for k, (_, interval) in passes.items()},
    }


def _failed_checks(graded: Iterable[Attempt]) -> dict[str, int]:
    """How many conversations failed each kind of check."""
    verdicts = (attempt.verdict for attempt in graded if attempt.verdict)
    parts = (sorted({finding.part for finding in verdict.findings}) for verdict in verdicts)
    return dict(Counter(part for failed in parts for part in failed).most_common())


def _usage(spent: Iterable[Usage]) -> Json:
    by_role: dict[str, list[Usage]] = {}
    for usage in spent:
        by_role.setdefault(usage.role, []).append(usage)
    return {
        role: {
            "calls": len(calls),
            "input_tokens": total(usage.input_tokens for usage in calls),
            "output_tokens": total(usage.output_tokens for usage in calls),
            "cost": total(usage.cost for usage in calls),
        }
        for role, calls in by_role.items()
    }


def total(amounts: Iterable[float | None]) -> Any:
    """Unknown if any part is."""
    listed = list(amounts)
    return None if None in listed else sum(amount or 0 for amount in listed)
