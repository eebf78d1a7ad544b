"""Scores with intervals. Trials of one task are not independent, so the task is the unit."""

import math
from collections.abc import Sequence
from statistics import fmean

Z = 1.959963984540054  # 95%
Interval = tuple[float, float]


def succeeded(reward: float) -> bool:
    return abs(reward - 1) <= 1e-6


def mean_interval(rewards_by_task: Sequence[Sequence[float]]) -> Interval:
    """Wilson's interval on the mean reward, at the sample size that the trials are worth."""
    total = sum(map(len, rewards_by_task))
    mean = sum(map(sum, rewards_by_task)) / total
    tasks = len(rewards_by_task)
    variance = sum((sum(r) - mean * len(r)) ** 2 for r in rewards_by_task) / total**2
    # With no spread between tasks there is no telling how alike trials are: assume fully.
    worth = mean * (1 - mean) / variance if variance > 1e-12 else tasks
    return _wilson(mean, min(max(worth, tasks), total))


def pass_hat_k(rewards_by_task: Sequence[Sequence[float]], k: int) -> tuple[float, Interval]:
    """The chance that k trials of a task all succeed, averaged over tasks."""
    chances = [
        math.comb(sum(map(succeeded, rewards)), k) / math.comb(len(rewards), k)
        for rewards in rewards_by_task
    ]
    if k == 1 and len({len(rewards) for rewards in rewards_by_task}) == 1:
        passes = [[float(succeeded(reward)) for reward in rewards] for rewards in rewards_by_task]
        return fmean(chances), mean_interval(passes)
    return fmean(chances), _wilson(fmean(chances), len(chances))


def _wilson(share: float, size: float) -> Interval:
    centre = share + Z**2 / (2 * size)
    margin = Z * math.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2))
    scale = 1 + Z**2 / size
    low, high = (centre - margin) / scale, (centre + margin) / scale
    return max(0.0, min(low, share)), min(1.0, max(high, share))
