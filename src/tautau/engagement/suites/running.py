"""Working through a batch's jobs. Starting and resuming are the same code."""

import contextlib
import os
from collections.abc import Awaitable, Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tautau.engagement.building.shift import Halted
from tautau.engagement.suites.batch import Batch, J, briefed, discard, keep
from tautau.engagement.suites.jobs import Job
from tautau.engagement.suites.workers import on_workers
from tautau.engagement.upkeep.figures import cost_of, is_finished, why_stopped
from tautau.errors import InputError, TautauError
from tautau.evaluation.evaluate import Progress
from tautau.runs.disks import network_warning
from tautau.runs.schedule import run_all
from tautau.runs.store import FILE, lock


def unfinished(folder: Path, jobs: Iterable[J]) -> list[J]:
    return [job for job in jobs if not job.ask(folder, is_finished)]


async def run(folder: Path, batch: Batch, progress: Progress, as_is: bool | None = None) -> None:
    """Stops at what would stop the next job too: a bad key, a dead server, no money left."""
    with contextlib.ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            held.callback(os.close, lock(folder))
            if not (folder / batch.FILE).exists():
                held.push(partial(_take_back, folder, batch))
            keep(folder, batch)  # on resuming too, since it keeps any new limits
        except OSError as error:
            problem = f"cannot keep a {batch.TITLE.lower()} there: {error.strerror}"
            raise InputError(f"{folder}: {problem}") from error
        progress.say(f"{batch.TITLE}: {folder}")
        if warning := network_warning(folder):
            progress.say(warning)
        jobs = [briefed(folder, job) for job in unfinished(folder, batch.jobs)]
        sitting = partial(_Sitting, folder, batch, progress, as_is)
        if batch.IS_POOLED and jobs and (jobs[0].settings.workers or jobs[0].settings.ray):
            async with on_workers(folder, jobs, progress) as workers:
                await sitting(workers.run, workers.count).do(jobs)
        else:
            await sitting(Job.run, 1).do(jobs)


def _take_back(
    folder: Path, batch: Batch, kind: object, error: BaseException | None, trace: object
) -> None:
    """If nothing could begin, the same command must work once a key, say, is mended."""
    has_begun = any((folder / job.name / FILE).exists() for job in batch.jobs)
    if isinstance(error, InputError) and not has_begun:
        discard(folder, batch)


@dataclass
class _Sitting:
    folder: Path
    batch: Batch
    progress: Progress
    as_is: bool | None
    run_job: Callable[[Job, Path, Progress, bool | None], Awaitable[None]]
    at_once: int
    _allowed: dict[str, float] = field(default_factory=dict)  # dollars, to each job under way
    _errors: list[TautauError] = field(default_factory=list)

    async def do(self, jobs: list[Job]) -> None:
        """Those under way finish even if one fails, since they are paid for."""
        await run_all(jobs, self._do_one, self.at_once)
        if self._errors:
            raise self._errors[0]

    async def _do_one(self, job: Job) -> bool:
        say, jobs = self.progress.say, self.batch.jobs
        say(f"[{[each.name for each in jobs].index(job.name) + 1}/{len(jobs)}] {job.name}")
        if self.batch.IS_POOLED and (cap := job.settings.max_cost):
            costs = {
                each.name: cost_of(self.folder / each.name, each.engagement.rounds) for each in jobs
            }
            left = cap - sum((costs | self._allowed).values())
            if left <= 0:
                say(f"Stopped: it has cost ${sum(costs.values()):.4f}, and --max-cost is ${cap:g}.")
                return False
            self._allowed[job.name] = costs[job.name] + left / (self.at_once - len(self._allowed))
            job = job.changed(max_cost=self._allowed[job.name])
        try:
            await self.run_job(job, self.folder / job.name, self.progress, self.as_is)
        except Halted:
            pass  # its run notes why
        except TautauError as error:
            self._errors.append(error)
            return False
        finally:
            self._allowed.pop(job.name, None)
        if why := job.ask(self.folder, why_stopped):
            say(f"Stopped at {job.name}: {why}")
        return not why
