"""A study: one engagement built several times, or with each of its levers turned off in turn.

Its folder holds a run for each build, and the plan, so that it can be resumed.
"""

import json
import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from statistics import fmean
from typing import Literal

from pydantic import BaseModel

from tautau.engagement.building import build as building
from tautau.engagement.building.order import Order
from tautau.engagement.engagement import EVIDENCE_LEVERS, Engagement
from tautau.engagement.places import STUDY_FILE
from tautau.engagement.scoring.score import Seal
from tautau.engagement.upkeep.figures import is_finished, why_stopped
from tautau.errors import InputError, unknown
from tautau.evaluation.evaluate import Progress
from tautau.evaluation.report import headline, rewards_by_task
from tautau.evaluation.run import stored_settings
from tautau.evaluation.settings import Settings
from tautau.files import read_json, validate
from tautau.models.keys import without_keys
from tautau.runs import stats, store
from tautau.runs.store import Store
from tautau.world.data import Json

FILE = STUDY_FILE
FULL = "full"
Build = tuple[Json, dict[str, list[float]]]
"""A run's figures, and its rewards by task."""


class Study(BaseModel):
    version: Literal[1] = 1
    arms: dict[str, Engagement]  # the first is the one that the others are compared with
    builds: int
    order: Order
    settings: Settings
    seal: Seal

    def runs(self, folder: Path, arm: str) -> list[Path]:
        within = folder / arm if len(self.arms) > 1 else folder
        numbered = [within / f"build-{number + 1}" for number in range(self.builds)]
        return numbered if self.builds > 1 else [within]

    def begin(self, folder: Path) -> None:
        store.require_free(folder)
        order = replace(
            self.order,
            builder_llm_args=without_keys(self.order.builder_llm_args),
            brief=self.order.brief and self.order.brief.absolute(),
        )
        kept = self.model_copy(update={"order": order}).model_dump(mode="json")
        try:
            folder.mkdir(parents=True, exist_ok=True)
            (folder / FILE).touch(0o600)  # it may hold a private seed
            (folder / FILE).write_text(json.dumps(kept | {"settings": self.settings.stored()}))
        except OSError as error:
            raise InputError(f"{folder}: cannot make a study there: {error.strerror}") from error

    async def conduct(self, folder: Path, progress: Progress) -> None:
        """Do what the folder lacks. Each arm gets its first build before any gets a second."""
        for number in range(self.builds):
            for arm, engagement in self.arms.items():
                run = self.runs(folder, arm)[number]
                if not (run / store.FILE).exists():
                    await self._build(folder, run, engagement, progress)
                elif not _is_whole(run):
                    with Store.open(run, write=True) as kept:
                        await building.resume(kept, stored_settings(kept), progress)
                with Store.open(run) as kept:
                    if why_stopped(kept):  # the next build would be paid for, and stop too
                        return

    async def _build(
        self, folder: Path, run: Path, engagement: Engagement, progress: Progress
    ) -> None:
        try:
            await building.build(engagement, self.order, self.settings, self.seal, run, progress)
        except InputError:
            if not any(folder.rglob(store.FILE)):  # the same command must work once it is mended
                (folder / FILE).unlink()
            raise


def is_study(folder: Path) -> bool:
    return (folder / FILE).is_file()


def read_study(folder: Path) -> Study:
    return validate(Study, read_json(folder / FILE), folder / FILE)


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


def _is_whole(run: Path) -> bool:
    with Store.open(run) as kept:
        return is_finished(kept)


def study_report(folder: Path) -> Json:
    """docs/diagnosis.md describes each field."""
    study = read_study(folder)
    built = {arm: list(_built(study.runs(folder, arm))) for arm in study.arms}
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
    whole = [r for r in runs if r["conversations"]["graded"] == r["conversations"]["planned"]]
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
        "builds": {"planned": study.builds * len(arms), "whole": len(whole)},
        "arms": arms,
    }


def _built(runs: Sequence[Path]) -> Iterator[Build]:
    for run in (run for run in runs if (run / store.FILE).exists()):
        with Store.open(run) as kept:
            results = kept.results()
            figures = headline(kept, results)
        if figures["score"] is not None:
            yield figures, rewards_by_task(results)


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
