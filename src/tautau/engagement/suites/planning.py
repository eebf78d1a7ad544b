"""From a suite's name and a command's flags to jobs, with objections found before any runs."""

from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

from tautau.domains.registry import load_domain, pin
from tautau.engagement.building.live import without_traffic
from tautau.engagement.building.order import Order, vet
from tautau.engagement.engagement import resolve
from tautau.engagement.scoring.score import Seal
from tautau.engagement.suites.definition import split, suites
from tautau.engagement.suites.jobs import SuiteJob
from tautau.engagement.suites.manifest import Manifest
from tautau.errors import InputError
from tautau.evaluation.settings import Settings
from tautau.runs.shards import Shard
from tautau.world.domain import Domain


def plan(
    name: str,
    only: str | None,
    shard: str | None,
    levers: Mapping[str, Any],
    order: Order,
    settings_for: Callable[[str], Settings],
    seal: Seal,
    folder: Path,
) -> Manifest:
    """`levers` that are not None override every engagement's own."""
    bare, seed = split(name)
    suite, share = suites()[bare], Shard.parse(shard) if shard else None
    names = suite.select(only)
    # Pinned once, so that a private seed is one secret for all.
    pinned = pin(f"{suite.engagements[names[0]].domain}@{seed or suite.seed}").partition("@")[2]
    loaded: dict[str, Domain] = {}
    jobs = []
    for each in share.of(names) if share else names:
        engagement, _ = resolve(f"{each}@{pinned}", **levers)
        settings = settings_for(engagement.domain)
        domain = _domain(engagement.domain, loaded)
        try:
            settings = without_traffic(settings, engagement.live)
            vetted = vet(engagement, order, settings, domain, folder / each)
            count = len(settings.select(vetted.scored)) * settings.num_trials
        except InputError as error:
            raise InputError(f"{each}: {error}") from None
        tier = suite.engagements[each].tier
        jobs.append(SuiteJob(each, engagement, order, settings, seal, tier, domain.digest, count))
    given = {**levers, "num_tasks": jobs[0].settings.num_tasks}
    overrides = [_flag(key, value) for key, value in given.items() if value is not None]
    return Manifest(bare, len(suite.engagements), jobs, overrides, str(share) if share else None)


def require_unchanged(jobs: Iterable[SuiteJob]) -> None:
    loaded: dict[str, Domain] = {}
    for job in jobs:
        if (domain := _domain(job.engagement.domain, loaded)).digest != job.digest:
            raise InputError(
                f"{domain.name} has changed since the suite was begun, so {job.name} would not be "
                "comparable with the rest. Finish it with the tautau that began it."
            )


def _domain(name: str, loaded: dict[str, Domain]) -> Domain:
    """Only the latest is kept: a suite lists a domain's engagements together."""
    if name not in loaded:
        loaded.clear()
        loaded[name] = load_domain(name)
    return loaded[name]


def _flag(name: str, value: Any) -> str:
    word = name.replace("_", "-")
    return f"--{'' if value else 'no-'}{word}" if isinstance(value, bool) else f"--{word} {value}"
