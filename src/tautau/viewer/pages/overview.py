"""A run's first page: its score at once, and then why."""

from collections.abc import Iterable
from statistics import fmean

from tautau.engagement.upkeep.figures import by_round
from tautau.evaluation.report import rewards_by_task
from tautau.runs.stats import mean_interval
from tautau.runs.store import Result
from tautau.viewer.pages.visit import Visit
from tautau.world.data import Json

MOST_REQUESTS = 40


def overview(visit: Visit) -> Json:
    requests = by_request(visit.run.results) if visit.store.about("facts") else []
    return {"requests": requests, "rounds": by_round(visit.store)}


def by_request(results: Iterable[Result]) -> list[Json]:
    """The worst first. A generated task is named after its first request."""
    grouped: dict[str, list[list[float]]] = {}
    for task, rewards in rewards_by_task(results).items():
        grouped.setdefault(task.rpartition("-")[0], []).append(rewards)
    rows: list[Json] = [
        {
            "name": name,
            "tasks": len(rewards),
            "score": fmean(reward for each in rewards for reward in each),
            "interval": mean_interval(rewards),
        }
        for name, rewards in grouped.items()
    ]
    return sorted(rows, key=lambda row: (row["score"], row["name"]))[:MOST_REQUESTS]
