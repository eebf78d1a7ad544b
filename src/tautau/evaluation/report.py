"""A run's figures, from its store alone."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import fmean
from typing import Any

from tautau.evaluation.findability import retrieval_figures
from tautau.evaluation.settings import EPISODES, GROUND_TRUTH, USUAL_AGENT
from tautau.runs.stats import Rewards, mean_interval, pass_hat_ks, succeeded
from tautau.runs.store import Attempt, Result, Store
from tautau.world.data import Json
from tautau.world.transcript import OWNERS, Usage

VERSION = 1
NAMED = 100  # missing trials


def penalty_for(mean_credits: float, budget: float) -> float:
    return max(0.0, mean_credits / budget - 1)


def headline(store: Store, results: Sequence[Result] | None = None) -> Json:
    """What was measured, and its score. It is quick however large the run is."""
    settings, engagement = store.about("settings"), store.about("engagement")
    by_task = rewards_by_task(store.results() if results is None else results)
    planned = len(store.task_ids()) * settings["num_trials"]
    if store.about("kind") == EPISODES:  # they had no plan but to be played
        planned = len(store.results())
    budget, penalty = engagement and engagement["budget"], None
    if budget and by_task:
        graded = (attempt for attempt in store.latest().values() if attempt.verdict)
        penalty = penalty_for(fmean(map(credits_of, graded)), budget)
    penalty = store.about("penalty") or penalty  # an exported engagement brings its own
    rewards = [reward for each in by_task.values() for reward in each]
    return {
        "version": VERSION,
        "run": str(store.folder),
        "kind": store.about("kind"),
        "domain": store.about("domain")["name"],
        "digest": store.about("domain")["digest"],
        **_players(settings, store.about("customers"), engagement),
        "user_llm": settings["user_llm"],
        "agent_llm": settings["agent_llm"],
        "modality": "voice" if settings.get("voice") else "text",
        "build": store.about("build"),
        "sandbox": store.about("sandbox"),
        **_scores(list(by_task.values()), planned, penalty or 0.0),
        "penalty": penalty,
        "budget": budget,
        "conversations": {
            "planned": planned,
            "graded": len(rewards),
            "passed": sum(map(succeeded, rewards)),
        },
        "shard": settings.get("shard"),
        "stopped": store.about("stopped"),
    }


def result_of(attempt: Attempt) -> Result:
    reward = attempt.verdict.reward if attempt.verdict else None
    return Result(attempt.id, attempt.task_id, attempt.trial, reward)


def rewards_by_task(results: Iterable[Result]) -> dict[str, list[float]]:
    by_task: dict[str, list[float]] = {}
    for result in results:
        if result.reward is not None:
            by_task.setdefault(result.task_id, []).append(result.reward)
    return by_task


def report(store: Store) -> Json:
    """docs/runs.md describes each field. What does not apply is None."""
    settings, engagement = store.about("settings"), store.about("engagement")
    attempts = list(store.attempts())
    final = list({(attempt.task_id, attempt.trial): attempt for attempt in attempts}.values())
    graded = [attempt for attempt in final if attempt.verdict]
    figures = headline(store, list(map(result_of, final)))
    strict = [a.verdict.strict for a in graded if a.verdict and a.verdict.strict is not None]
    has_strict = 0 < len(strict) == len(graded)
    failures = [f for a in final if (f := a.grading_failure or a.failure)]
    owners = Counter(failure.owner for failure in failures)
    spent = store.spending()
    spent += (usage for attempt in attempts for usage in attempt.usage)
    return {
        **figures,
        "strict_score": max(0.0, fmean(strict) - (figures["penalty"] or 0)) if has_strict else None,
        "mean_credits": fmean(map(credits_of, graded)) if engagement and graded else None,
        "mean_agent_cost": _mean_agent_cost(graded),
        "disagreements": _disagreements(graded),
        "retrieval": retrieval_figures(settings, graded),
        "voice": _voice(store, final) if settings.get("voice") else None,
        "suspects": None,
        "rounds": None,
        "conversations": {
            **figures["conversations"],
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
    }


def _voice(store: Store, final: Sequence[Attempt]) -> Json:
    from tautau.evaluation.interaction import voice_figures  # text mode imports none of it

    return voice_figures(store, final)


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
    if store.about("kind") == EPISODES:
        return []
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


def credits_of(attempt: Attempt) -> float:
    return math.fsum(usage.credits or 0.0 for usage in attempt.usage)


def _scores(rewards: Rewards, planned: int, penalty: float) -> Json:
    names = ("score", "mean_reward", "interval", "bounds")
    if not rewards:
        return dict.fromkeys((*names, "pass_hat_k", "pass_hat_k_intervals"))
    graded = sum(map(len, rewards))
    earned = math.fsum(map(math.fsum, rewards))
    passes = pass_hat_ks(rewards, range(1, min(map(len, rewards)) + 1))

    def net(reward: float) -> float:
        return max(0.0, reward - penalty)

    return {
        "score": net(earned / graded),
        "mean_reward": earned / graded,
        "interval": [net(end) for end in mean_interval(rewards)],
        # With the ungraded conversations all as 0, and all as 1.
        "bounds": [net(earned / planned), net((earned + planned - graded) / planned)],
        "pass_hat_k": {str(k): chance for k, (chance, _) in passes.items()},
        "pass_hat_k_intervals": {str(k): list(interval) for k, (_, interval) in passes.items()},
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
