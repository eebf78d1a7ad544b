"""Whole engagements on Ray's workers, one at a time on each.

A worker that sees the suite's folder works in it. Any other gets an engagement's folder as a
parcel, and sends it back.
"""

import contextlib
import shutil
import tempfile
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

from tautau.engagement.builders.external import BUILDER as EXTERNAL
from tautau.engagement.building.shift import Halted
from tautau.engagement.suites.jobs import Job
from tautau.errors import InputError, TautauError
from tautau.evaluation.evaluate import Progress
from tautau.evaluation.workers import at_home
from tautau.files import appearing, read_text
from tautau.models.keys import variables_for_models
from tautau.models.pacing import allowances
from tautau.runs.cluster import Pool, pool, portable
from tautau.runs.parcel import Parcel, pack, unpack
from tautau.runs.store import Attempt
from tautau.sandbox.scratch import scratch


@dataclass
class _Outcome:
    """Also a worker's Progress. What it says is passed on when its engagement ends."""

    said: list[str] = field(default_factory=list)
    parcel: Parcel | None = None
    error: TautauError | None = None

    def say(self, text: str) -> None:
        self.said.append(text)

    def begin(self, total: int) -> None:
        pass

    def advance(self, attempt: Attempt) -> None:
        pass


@dataclass
class Workers:
    _pool: Pool
    count: int

    async def run(self, job: Job, folder: Path, progress: Progress, as_is: bool | None) -> None:
        """As `Job.run`."""
        placed = {"workers": 0, "ray": None, "sharers": self.count}
        parcel = pack(folder) if job.settings.ray and folder.exists() else None
        brief = job.order.brief and read_text(job.order.brief)
        job = replace(job, settings=job.settings.model_copy(update=placed))
        outcome: _Outcome = await self._pool.call("run", job, parcel, brief, as_is)
        if outcome.parcel is not None:
            with appearing(folder.resolve()) as partial:
                unpack(outcome.parcel, partial)
                shutil.rmtree(folder, ignore_errors=True)
        for text in outcome.said:
            if text.startswith("Warning"):
                progress.say(f"{job.name}: {text}")
        if outcome.error:
            raise outcome.error


@contextlib.asynccontextmanager
async def on_workers(
    folder: Path, jobs: Sequence[Job], progress: Progress
) -> AsyncIterator[Workers]:
    settings = jobs[0].settings
    if jobs[0].order.builder == EXTERNAL.name:
        raise InputError(f"{EXTERNAL.name} cannot build on a worker: drop --workers and --ray.")
    menus = (entry for job in jobs for entry in job.engagement.menu.models.values())
    env = variables_for_models(entry.api_key_env for entry in menus)
    async with pool(settings.ray, min(settings.workers, len(jobs)), 1, env, progress.say) as found:
        found.count = min(found.count, len(jobs))
        allowances(settings.provider_limit, found.count)  # refused here, and once
        # The same path may be another folder on another machine. This file tells.
        with tempfile.NamedTemporaryFile(prefix=".seen-", dir=folder.absolute()) as mark:
            found.start(partial(_open, Path(mark.name), Path.cwd()))
            yield Workers(found, found.count)


@contextlib.asynccontextmanager
async def _open(mark: Path, home: Path) -> AsyncIterator["_Remote"]:
    yield _Remote(mark.parent if mark.exists() else None, home)


@dataclass
class _Remote:
    suite: Path | None  # its folder, if this machine sees it
    home: Path

    async def run(
        self, job: Job, parcel: Parcel | None, brief: str | None, as_is: bool | None
    ) -> _Outcome:
        outcome, job = _Outcome(), replace(job, settings=at_home(job.settings, self.home))
        with scratch() as spare:
            folder = (self.suite or spare) / job.name
            if parcel is not None and self.suite is None:
                unpack(parcel, folder)
            if brief:
                (path := spare / "brief.md").write_text(brief, encoding="utf-8")
                job = replace(job, order=replace(job.order, brief=path))
            try:
                await job.run(folder, outcome, as_is)
            except Halted:
                pass  # its run notes why
            except TautauError as error:  # what was done before it must still come back
                outcome.error = portable(error, f"{job.name}: ")
            if self.suite is None and folder.exists():
                outcome.parcel = pack(folder)
        return outcome
