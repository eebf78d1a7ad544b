"""Working through a suite's jobs. Starting and resuming are the same code."""

import contextlib
import os
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from tautau.engagement.building.shift import Halted
from tautau.engagement.suites.folder import Manifest, create, discard
from tautau.engagement.suites.jobs import Job
from tautau.engagement.suites.report import figures
from tautau.engagement.suites.workers import on_workers
from tautau.engagement.upkeep.figures import cost_of
from tautau.errors import InputError, TautauError
from tautau.evaluation.evaluate import Progress
from tautau.runs.disks import network_warning
from tautau.runs.schedule import run_all
from tautau.runs.store import FILE, holds_suite, lock


def unfinished(folder: Path, manifest: Manifest) -> list[Job]:
    return [job for job in manifest.jobs if not figures(folder, job)["finished"]]


async def run(
    folder: Path, manifest: Manifest, progress: Progress, as_is: bool | None = None
) -> None:
    """Stops at what would stop the next engagement too: a bad key, a dead server, no money left."""
    with contextlib.ExitStack() as held:
        try:
            folder.mkdir(parents=True, exist_ok=True)
            held.callback(os.close, lock(folder))
        except OSError as error:
            raise InputError(f"{folder}: cannot keep a suite there: {error.strerror}") from error
        if not holds_suite(folder):
            held.push(partial(_take_back, folder))
        manifest = create(folder, manifest)  # on resuming too, since it keeps any new limits
        progress.say(f"Suite: {folder}")
        if warning := network_warning(folder):
            progress.say(warning)
        jobs = unfinished(folder, manifest)
        if jobs and (jobs[0].settings.workers or jobs[0].settings.ray):
            async with on_workers(folder, jobs, progress) as workers:
                await _Sitting(folder, manifest, progress, as_is, workers.run, workers.count).do(
                    jobs
                )
        else:
            await _Sitting(folder, manifest, progress, as_is, Job.run, 1).do(jobs)


def _take_back(folder: Path, kind: object, error: BaseException | None, trace: object) -> None:
    """If nothing could begin, the same command must work once a key, say, is mended."""
    if isinstance(error, InputError) and not any(folder.glob(f"*/{FILE}")):
        discard(folder)


@dataclass
class _Sitting:
    folder: Path
    manifest: Manifest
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
        say, jobs = self.progress.say, self.manifest.jobs
        say(f"[{jobs.index(job) + 1}/{len(jobs)}] {job.name}")
        if cap := job.settings.max_cost:  # for the whole suite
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
        if why := figures(self.folder, job)["stopped"]:
            say(f"Stopped at {job.name}: {why}")
        return not why
