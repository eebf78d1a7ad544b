"""Scores with intervals. Trials of one task are not independent, so the task is the unit."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import accumulate
from statistics import fmean

Z = 1.959963984540054  # 95%
Interval = tuple[float, float]
Rewards = Sequence[Sequence[float]]  # for each task, those of its trials


def succeeded(reward: float) -> bool:
    return abs(reward - 1) <= 1e-6


def mean_interval(rewards_by_task: Rewards) -> Interval:
    """Wilson's interval on the mean reward, at the sample size that the trials are worth."""
    total = sum(map(len, rewards_by_task))
    mean = sum(map(sum, rewards_by_task)) / total
    spread = sum((sum(r) - mean * len(r)) ** 2 for r in rewards_by_task) / total**2
    return _wilson(mean, _worth(mean, spread, len(rewards_by_task), total))


def pass_hat_k(rewards_by_task: Rewards, k: int) -> tuple[float, Interval]:
    """The chance that k trials of a task all succeed, averaged over tasks."""
    return pass_hat_ks(rewards_by_task, [k])[k]


def pass_hat_ks(rewards_by_task: Rewards, ks: Iterable[int]) -> dict[int, tuple[float, Interval]]:
    alike = Counter((sum(map(succeeded, rewards)), len(rewards)) for rewards in rewards_by_task)
    tasks, trials, found = len(rewards_by_task), sum(map(len, rewards_by_task)), {}
    for k in ks:
        chances = [(math.comb(won, k) / math.comb(of, k), n) for (won, of), n in alike.items()]
        mean = math.fsum(chance * n for chance, n in chances) / tasks
        spread = sum((chance - mean) ** 2 * n for chance, n in chances) / tasks**2
        found[k] = mean, _wilson(mean, _worth(mean, spread, tasks, trials / k))
    return found


def _worth(mean: float, spread: float, tasks: int, most: float) -> float:
    """How many independent trials would give a mean that varies by `spread`."""
    if spread <= 1e-12:  # there is no telling how alike trials are: assume fully
        return tasks
    # The spread is itself an estimate, from few tasks.
    doubt = (tasks - 1) / tasks * (Z / student(tasks - 1)) ** 2
    return min(max(doubt * mean * (1 - mean) / spread, tasks), most)


def difference(first: Rewards, second: Rewards) -> tuple[float, Interval]:
    """The second's mean reward less the first's, paired by task.

    With few flips the plain interval is far too narrow, and with none it has no width. So half a
    flip is added each way, as Agresti and Min do for paired proportions. A flip is one trial's.
    """
    changes = [fmean(b) - fmean(a) for a, b in zip(first, second, strict=True)]
    tasks, mean = len(changes), fmean(changes)
    flip = fmean(1 / min(len(a), len(b)) for a, b in zip(first, second, strict=True))
    centre = sum(changes) / (tasks + 2)
    squares = sum(change**2 for change in changes) + flip**2 - (tasks + 2) * centre**2
    margin = student(tasks + 1) * math.sqrt(squares / (tasks + 1) / (tasks + 2))
    return mean, (max(-1.0, min(mean, centre - margin)), min(1.0, max(mean, centre + margin)))


@dataclass(frozen=True)
class Spread:
    """Several builds of one engagement. The parts are variances of one build's mean reward."""

    mean: float
    interval: Interval  # over builds, tasks and conversations
    builds: float
    conversations: float
    exact: bool  # False with one trial, when `conversations` is the most that it can be


def spread_of(builds: Sequence[Rewards]) -> Spread:
    """A two-way analysis of variance, of two or more builds on the same two or more tasks."""
    cells = [[fmean(rewards) for rewards in build] for build in builds]
    count, tasks = len(cells), len(cells[0])
    scores, by_task = list(map(fmean, cells)), list(map(fmean, zip(*cells, strict=True)))
    mean = fmean(scores)
    leftover = sum(
        (cell - score - task + mean) ** 2
        for row, score in zip(cells, scores, strict=True)
        for cell, task in zip(row, by_task, strict=True)
    ) / ((count - 1) * (tasks - 1))
    repeated = [_variance(r) / len(r) for build in builds for r in build if len(r) > 1]
    noise = min((fmean(repeated) if repeated else leftover) / tasks, _variance(scores))
    # Tasks and builds are both samples, and each one's spread holds the leftover once.
    of_builds = _variance(scores) / count
    of_tasks = max(0.0, _variance(by_task) / tasks - leftover / (count * tasks))
    size: float = tasks
    if (whole := of_builds + of_tasks) > 1e-12 and 0 < mean < 1:
        freedom = whole**2 / (of_builds**2 / (count - 1) + of_tasks**2 / (tasks - 1))
        size = mean * (1 - mean) / whole * (Z / student(round(freedom, 1))) ** 2
    mean = max(mean, 0.0)  # rewards less a penalty can sum to a hair under nothing
    interval = _wilson(mean, size)
    return Spread(mean, interval, _variance(scores) - noise, noise, exact=bool(repeated))


@cache
def student(freedom: float) -> float:
    """What Z is to the normal distribution, for Student's t."""
    if freedom > 20:
        return Z + (Z**3 + Z) / (4 * freedom) + (5 * Z**5 + 16 * Z**3 + 3 * Z) / (96 * freedom**2)
    # With t = √freedom · tan(angle), the density of the angle is a power of its cosine.
    step = math.pi / 2 / 1000
    heights = [math.cos((n + 0.5) * step) ** (freedom - 1) for n in range(1000)]
    areas = list(accumulate(heights))
    n = next(n for n, area in enumerate(areas) if area >= 0.95 * areas[-1])
    steps = n + 1 - (areas[n] - 0.95 * areas[-1]) / heights[n]
    return math.sqrt(freedom) * math.tan(steps * step)


def _variance(sample: Sequence[float]) -> float:
    """That of `statistics` works in fractions, and is many times slower."""
    mean = fmean(sample)
    return math.fsum((value - mean) ** 2 for value in sample) / (len(sample) - 1)


def _wilson(share: float, size: float) -> Interval:
    centre = share + Z**2 / (2 * size)
    margin = Z * math.sqrt(share * (1 - share) / size + Z**2 / (4 * size**2))
    scale = 1 + Z**2 / size
    low, high = (centre - margin) / scale, (centre + margin) / scale
    return max(0.0, min(low, share)), min(1.0, max(high, share))
