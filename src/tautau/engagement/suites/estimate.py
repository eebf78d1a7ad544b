"""What a suite may cost, in dollars, before any of it is spent."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tautau.engagement.builders.registry import builder_named
from tautau.engagement.suites.jobs import SuiteJob
from tautau.evaluation.tally import total
from tautau.models.cost import price
from tautau.models.model import Model
from tautau.world.data import Json

BUILD = (18.0, 42.0)  # the paper's mean for a build with Codex, and with Claude Code
# Assumed tokens, read and written, for a short conversation and for a long one.
CUSTOMER = ((6_000, 200), (24_000, 600))
JUDGE = ((1_500, 200), (4_000, 600))


class Part(NamedTuple):
    name: str
    low: float | None  # None if a model's price is not known
    high: float | None
    basis: str


def estimate(jobs: Sequence[SuiteJob]) -> Json:
    """`parts` is empty if the run is free."""
    parts = list(_parts(jobs)) if jobs else []
    return {
        "engagements": [job.name for job in jobs],
        "conversations": _held(jobs),
        "low": total(part.low for part in parts),
        "high": total(part.high for part in parts),
        "parts": [part._asdict() for part in parts],
    }


def _parts(jobs: Sequence[SuiteJob]) -> Iterator[Part]:
    order, settings = jobs[0].order, jobs[0].settings
    if order.model:
        builds = sum(job.engagement.rounds for job in jobs)
        low, high = (min(cost, order.max_build_cost or cost) * builds for cost in BUILD)
        basis = "the paper's builds averaged ${:g} to ${:g}; yours depend on the model".format(
            *BUILD
        )
        yield Part("builds", low, high, basis)
    if settings.customer or not builder_named(order.builder).is_ours:
        budgets = [job.engagement.budget for job in jobs]
        most = total(b and b * _held([job]) for b, job in zip(budgets, jobs, strict=True))
        yield Part("agents", 0.0, most, "up to their budgets, at a dollar a credit")
    if settings.customer:
        yield _priced("customers", settings.customer, _held(jobs), CUSTOMER)
    judged = _held(job for job in jobs if job.engagement.phrasing)
    if settings.judge and judged:
        yield _priced("judge", settings.judge, judged, JUDGE)
    for name, model in (
        ("client", settings.client_llm),
        ("rewording", jobs[0].engagement.evidence_llm),
    ):
        if model:
            yield Part(name, 0.0, 0.0, f"{model} is not counted")


def _held(jobs: Iterable[SuiteJob]) -> int:
    return sum((job.conversations + job.engagement.live) * job.engagement.rounds for job in jobs)


def _priced(name: str, model: Model, count: int, sizes: Sequence[tuple[int, int]]) -> Part:
    low, high = (price(model, *tokens) for tokens in sizes)
    if low is None or high is None:
        return Part(name, None, None, f"the price of {model.name} is not known")
    tokens = f"{sum(sizes[0]):,} to {sum(sizes[1]):,} tokens"
    return Part(name, low * count, high * count, f"{count:,} conversations of {tokens}")
