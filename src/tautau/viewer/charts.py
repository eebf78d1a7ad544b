"""Where things go on a plot. Places are percentages, so a plot fits any width and its text does
not shrink. templates/charts.html draws them."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from tautau.world.data import Json

COLOURS = 8  # the stylesheet's .c0 to .c7


@dataclass(frozen=True)
class Point:
    x: float
    y: float
    low: float
    high: float
    title: str
    link: str | None = None


@dataclass(frozen=True)
class Series:
    name: str
    points: Sequence[Point]
    link: str | None = None


@dataclass(frozen=True)
class Plot:
    """Scores, from 0 to 1, with their intervals."""

    series: Sequence[Series]
    ticks: Sequence[tuple[float, str]]
    x_name: str
    joined: bool
    frontier: Sequence[Point] = ()


def pass_hat_k(runs: Sequence[tuple[str, str | None, Json]]) -> Plot:
    """Each run is a name, an address and its figures."""
    most = max(len(figures["pass_hat_k"]) for *_, figures in runs)

    def place(k: int, number: int = 0) -> float:
        apart = (number - (len(runs) - 1) / 2) * min(1.2, 30 / most / len(runs))
        return 100 * (k - 0.5) / most + apart

    series = []
    for number, (name, link, figures) in enumerate(runs):
        points = [
            Point(place(int(k), number), chance, low, high, _title(f"{name}, k = {k}", chance))
            for k, chance in figures["pass_hat_k"].items()
            for low, high in [figures["pass_hat_k_intervals"][k]]
        ]
        series.append(Series(name, points, link))
    ks = range(1, most + 1, math.ceil(most / 10))
    ticks = [(100 * (k - 0.5) / most, str(k)) for k in ks]
    return Plot(series, ticks, "k: trials that must all pass", joined=True)


def against_cost(entries: Sequence[tuple[str, str | None, Json, float]], unit: str) -> Plot:
    """Each entry is a name, an address, figures and a cost. Costs far apart get a log scale."""
    costs = [cost for *_, cost in entries]
    least, most = min(costs), max(costs)
    if logarithmic := least > 0 and most / least > 30:
        start, end = math.floor(math.log10(least)), math.ceil(math.log10(most))
        marks = [10.0**power for power in range(start, end + 1)]
    else:
        rough = (most or 1) / 4
        power = 10 ** math.floor(math.log10(rough))
        step = next(power * each for each in (1, 2, 5, 10) if power * each >= rough)
        marks = [step * n for n in range(math.floor(most / step) + 2)]

    def place(cost: float) -> float:
        share = (math.log10(cost) - start) / (end - start) if logarithmic else cost / marks[-1]
        return 3 + 94 * share

    grouped: dict[str, list[Point]] = {}
    for name, link, figures, cost in entries:
        title = f"{_title(name, figures['score'])} at {cost:.4g}"
        low, high = figures["interval"]
        point = Point(place(cost), figures["score"], low, high, title, link)
        grouped.setdefault(name, []).append(point)
    frontier: list[Point] = []
    for point in sorted((p for each in grouped.values() for p in each), key=lambda p: (p.x, -p.y)):
        if not frontier or point.y > frontier[-1].y:
            frontier.append(point)
    series = [Series(name, points, points[0].link) for name, points in grouped.items()]
    ticks = [(place(mark), f"{mark:g}") for mark in marks]
    return Plot(series, ticks, unit + ", log scale" * logarithmic, False, frontier)


def _title(name: str, share: float) -> str:
    return f"{name}: {share:.1%}"
