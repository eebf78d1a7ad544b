"""Simulated runs whose true scores are known. Each function says if one interval covered."""

import random

from tautau.runs.stats import difference, mean_interval, pass_hat_k, spread_of

BUILDS = 5


def _chances(draw, tasks, score):
    # U-shaped, as on the real domains: most tasks are nearly always passed or always failed.
    return [draw.betavariate(score, 1 - score) for _ in range(tasks)]


def _rewards(draw, chances, trials):
    return [[float(draw.random() < chance) for _ in range(trials)] for chance in chances]


def _score(draw, tasks, trials, score):
    low, high = mean_interval(_rewards(draw, _chances(draw, tasks, score), trials))
    return low <= score <= high


def _pass_hat_k(draw, tasks, trials, score):
    k = min(2, trials)
    _, (low, high) = pass_hat_k(_rewards(draw, _chances(draw, tasks, score), trials), k)
    return low <= (score if k == 1 else score * (score + 1) / 2) <= high


def _difference(draw, tasks, trials, score):
    """The second agent is the first, but for a third of the tasks, which it meets afresh."""
    first, afresh = _chances(draw, tasks, score), _chances(draw, tasks, score + 0.1)
    second = [new if draw.random() < 1 / 3 else old for old, new in zip(first, afresh, strict=True)]
    _, (low, high) = difference(_rewards(draw, first, trials), _rewards(draw, second, trials))
    return low <= 0.1 / 3 <= high


def _builds(draw, tasks, trials, score):
    """Each build breaks its own share of the tasks, a fifth on average."""
    chances, builds = _chances(draw, tasks, score), []
    for _ in range(BUILDS):
        broken = draw.betavariate(4, 16)
        own = [chance * (draw.random() >= broken) for chance in chances]
        builds.append(_rewards(draw, own, trials))
    low, high = spread_of(builds).interval
    return low <= 0.8 * score <= high


INTERVALS = {"score": _score, "pass^2": _pass_hat_k, "difference": _difference, "builds": _builds}


def coverage(covers, tasks, trials, score, repeats):
    draw = random.Random(f"{tasks} {trials} {score}")
    return sum(covers(draw, tasks, trials, score) for _ in range(repeats)) / repeats
