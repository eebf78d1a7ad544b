"""A run's figures, from its store alone."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice
from statistics import fmean

from tautau.evaluation.findability import retrieval_figures
from tautau.evaluation.settings import EPISODES, GROUND_TRUTH, USUAL_AGENT
from tautau.evaluation.tally import Tally, credits_of
from tautau.runs.stats import Rewards, mean_interval, pass_hat_ks, succeeded
from tautau.runs.store import Attempt, Result, Store
from tautau.world.data import Json
from tautau.world.transcript import OWNERS

VERSION = 1
NAMED = 100  # missing trials


def penalty_for(mean_credits: float, budget: float) -> float:
    return max(0.0, mean_credits / budget - 1)


def planned_trials(store: Store, results: Sequence[Result] | None = None) -> dict[str, int]:
    """How many of each task. Episodes had no plan but to be played."""
    if store.about("kind") == EPISODES:
        return Counter(each.task_id for each in (store.results() if results is None else results))
    return dict.fromkeys(store.task_ids(), store.about("settings")["num_trials"])


def headline(store: Store, results: Sequence[Result] | None = None) -> Json:
    """What was measured, and its score. It is quick however large the run is."""
    settings, engagement = store.about("settings"), store.about("engagement")
    results = store.results() if results is None else results
    by_task, planned = rewards_by_task(results), sum(planned_trials(store, results).values())
    budget, penalty = engagement and engagement["budget"], None
    if budget and by_task:
        graded = (attempt for attempt in store.counted() if attempt.verdict)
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
    results = store.results()
    figures, seen = headline(store, results), Tally.of(store, results)
    has_strict = 0 < len(seen.strict) == len(seen.credits)
    penalty = figures["penalty"] or 0
    return {
        **figures,
        "strict_score": max(0.0, fmean(seen.strict) - penalty) if has_strict else None,
        "mean_credits": fmean(seen.credits) if engagement and seen.credits else None,
        "mean_agent_cost": fmean(seen.agent_costs) if seen.agent_costs else None,
        "disagreements": seen.disagreements,
        "retrieval": retrieval_figures(settings, store.counted),
        "voice": _voice(store) if settings.get("voice") else None,
        "suspects": None,
        "rounds": None,
        "conversations": {
            **figures["conversations"],
            "missing": _missing(store, results),
            "without_strict": len(seen.credits) - len(seen.strict),
            "after_stop": seen.after_stop,
            "retried": seen.retried,
            "failures": {owner: seen.owners[owner] for owner in OWNERS},
            "ended": dict(seen.ended.most_common()),
            "unread_turns": None if settings["user_llm"] else seen.unread_turns,
        },
        "failed_checks": dict(seen.failed_checks.most_common()),
        "parts": seen.parts,
        "gold_actions": store.about("gold_actions"),
        "faults": _faults(seen),
        "failure_messages": [
            {"owner": owner, "message": message, "count": count}
            for (owner, message), count in seen.failures.most_common(5)
        ],
        "usage": seen.usage,
    }


def _voice(store: Store) -> Json:
    from tautau.evaluation.interaction import voice_figures  # text mode imports none of it

    return voice_figures(store, store.counted())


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


def _missing(store: Store, results: Sequence[Result]) -> list[Json]:
    """The first of the planned trials that have no conversation at all."""
    held = {(result.task_id, result.trial) for result in results}
    plan = planned_trials(store, results)
    planned = ((task, trial) for task, trials in plan.items() for trial in range(trials))
    lacking = islice((key for key in planned if key not in held), NAMED)
    return [{"task": task, "trial": trial} for task, trial in lacking]


def _faults(seen: Tally) -> Json | None:
    if not seen.faults:
        return None
    return {
        "reviewed": seen.faults.total(),
        "by": dict(seen.faults.most_common()),
        "classes": dict(seen.classes.most_common()),
    }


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
