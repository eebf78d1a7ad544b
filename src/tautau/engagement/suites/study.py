"""A study: one engagement built several times, or with each of its levers turned off in turn."""

import math
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import fmean
from typing import ClassVar, Literal

from pydantic import BaseModel

from tautau.engagement.building.order import Order, vet
from tautau.engagement.engagement import EVIDENCE_LEVERS, Engagement
from tautau.engagement.places import STUDY_FILE
from tautau.engagement.scoring.score import Seal
from tautau.engagement.suites.jobs import Job
from tautau.engagement.upkeep.figures import is_finished, is_whole
from tautau.errors import InputError, unknown
from tautau.evaluation.report import headline, rewards_by_task
from tautau.evaluation.settings import Settings
from tautau.files import read_json, validate
from tautau.runs import stats
from tautau.runs.store import Store
from tautau.world.data import Json

FULL = "full"
Build = tuple[Json, dict[str, list[float]]]
"""A run's figures, and its rewards by task."""


class Study(BaseModel):
    """A batch."""

    TITLE: ClassVar[str] = "Study"
    FILE: ClassVar[str] = STUDY_FILE
    IS_POOLED: ClassVar[bool] = False

    version: Literal[1] = 1
    arms: dict[str, Engagement]  # the first is the one that the others are compared with
    builds: int
    order: Order
    settings: Settings
    seal: Seal

    @property
    def jobs(self) -> list[Job]:
        """Each arm gets its first build before any gets a second."""
        return [self.job(arm, number) for number in range(self.builds) for arm in self.arms]

    def job(self, arm: str, number: int) -> Job:
        name = [arm] * (len(self.arms) > 1) + [f"build-{number + 1}"] * (self.builds > 1)
        return Job("/".join(name), self.arms[arm], self.order, self.settings, self.seal)

    def stored(self) -> Json:
        brief = self.order.brief and str(self.order.brief.absolute())
        order, settings = self.order.stored() | {"brief": brief}, self.settings.stored()
        return self.model_dump(mode="json") | {"order": order, "settings": settings}

    def vet(self, folder: Path) -> None:
        """Raises what would stop any arm, before another is paid for."""
        domain = self.settings.load_domain()
        for arm, engagement in self.arms.items():
            try:
                self.settings.select(
                    vet(engagement, self.order, self.settings, domain, folder).scored
                )
            except InputError as error:
                raise (error if arm == FULL else InputError(f"{arm}: {error}")) from None


def is_study(folder: Path) -> bool:
    return (folder / STUDY_FILE).is_file()


def read_study(folder: Path) -> Study:
    return validate(Study, read_json(folder / STUDY_FILE), folder / STUDY_FILE)


def ablated(engagement: Engagement, levers: Sequence[str] = ()) -> dict[str, Engagement]:
    """The engagement, and the same with each lever that is on, or each of these, turned off."""
    bare = Engagement(domain=engagement.domain)
    idle = EVIDENCE_LEVERS if engagement.evidence == "handbook" else ()
    on = {
        n.replace("_", "-"): n
        for n, value in engagement
        if value != getattr(bare, n) and n not in idle
    }
    wanted = [lever.strip().lower().replace("_", "-") for lever in levers]
    if not on:
        raise InputError("This engagement has no lever to turn off. Set some, as for `build`.")
    for lever in wanted:
        if lever not in on:
            raise unknown("lever of this engagement", lever, on)
    return {FULL: engagement} | {
        f"no-{lever}": engagement.model_copy(update={on[lever]: getattr(bare, on[lever])})
        for lever in wanted or on
    }


def study_report(folder: Path) -> Json:
    """docs/diagnosis.md describes each field."""
    study = read_study(folder)
    built = {arm: list(_built(folder, study, arm)) for arm in study.arms}
    first, arms = next(iter(built.values())), []
    for name, builds in built.items():
        change = None if builds is first else pooled_change(first, builds)
        arms.append(
            {
                "name": name,
                "runs": [{k: run[k] for k in ("run", "score", "interval")} for run, _ in builds],
                **pooled_score(builds),
                "difference": change and change[0],
                "difference_interval": change and list(change[1]),
            }
        )
    runs = [run for builds in built.values() for run, _ in builds]
    whole = sum(bool(job.ask(folder, is_finished)) for job in study.jobs)
    return {
        "version": study.version,
        "run": str(folder),
        "kind": "ablation" if len(arms) > 1 else "builds",
        "domain": runs[0]["domain"] if runs else None,
        "customers": runs[0]["customers"] if runs else None,
        "builder": study.order.builder,
        "builder_llm": study.order.builder_llm,
        "score": arms[0]["score"],
        "interval": arms[0]["interval"],
        "builds": {"planned": study.builds * len(arms), "whole": whole},
        "arms": arms,
    }


def _built(folder: Path, study: Study, arm: str) -> Iterator[Build]:
    """Only those that are wholly graded: builds are pooled on the tasks that they all have."""

    def figures(store: Store) -> Build | None:
        results = store.results()
        return (headline(store, results), rewards_by_task(results)) if is_whole(store) else None

    builds = (study.job(arm, number).ask(folder, figures) for number in range(study.builds))
    return filter(None, builds)


def pooled_score(builds: Sequence[Build]) -> Json:
    """The `score` and `interval` of one builder's builds together, and how they vary."""
    runs = [run for run, _ in builds]
    if len(builds) == 1 or len(tasks := _common(builds)) < 2:
        ends = [run["interval"] for run in runs]
        widest = [min(low for low, _ in ends), max(high for _, high in ends)] if runs else None
        score = fmean(run["score"] for run in runs) if runs else None
        return {"score": score, "interval": widest, "variance": None}
    spread = stats.spread_of([[_net(build, task) for task in tasks] for build in builds])
    variance = {"builds": spread.builds, "conversations": spread.conversations}
    return {
        "score": spread.mean,
        "interval": list(spread.interval),
        "variance": variance | {"exact": spread.exact},
    }


def pooled_change(
    before: Sequence[Build], after: Sequence[Build]
) -> tuple[float, stats.Interval] | None:
    """Paired by task, and widened by what each side's builds differ among themselves."""
    if not (before and after and (tasks := _common([*before, *after]))):
        return None
    sides = (
        [[reward for build in side for reward in _net(build, task)] for task in tasks]
        for side in (before, after)
    )
    change, ends = stats.difference(*sides)
    spreads = [(v["builds"], len(s)) for s in (before, after) if (v := pooled_score(s)["variance"])]
    freedom = sum(count - 1 for _, count in spreads)
    more = stats.student(freedom) * math.sqrt(sum(v / n for v, n in spreads)) if spreads else 0
    below, above = (math.hypot(change - end, more) for end in ends)
    return change, (max(-1.0, change - below), min(1.0, change + above))


def _net(build: Build, task: str) -> list[float]:
    """A penalty is part of what varies between builds, so each conversation bears its build's."""
    run, rewards = build
    return [reward - (run["mean_reward"] - run["score"]) for reward in rewards[task]]


def _common(builds: Sequence[Build]) -> list[str]:
    return sorted(set.intersection(*(set(rewards) for _, rewards in builds))) if builds else []
