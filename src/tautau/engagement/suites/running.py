"""Working through a suite's jobs. Starting and resuming are the same code."""

import contextlib
import os
from pathlib import Path

from tautau.engagement.build import Halted
from tautau.engagement.suites.folder import Manifest, create
from tautau.engagement.suites.jobs import Job
from tautau.engagement.suites.report import figures
from tautau.errors import InputError
from tautau.evaluation.evaluate import Progress
from tautau.runs.purse import bill_of
from tautau.runs.store import FILE, Store, lock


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
        manifest = create(folder, manifest)  # on resuming too, since it keeps any new limits
        progress.say(f"Suite: {folder}")
        for job in unfinished(folder, manifest):
            progress.say(f"[{manifest.jobs.index(job) + 1}/{len(manifest.jobs)}] {job.name}")
            if cap := job.settings.max_cost:  # for the whole suite
                spent = sum(_cost(folder / each.name) for each in manifest.jobs if each is not job)
                if spent >= cap:
                    progress.say(f"Stopped: it has cost ${spent:.4f}, and --max-cost is ${cap:g}.")
                    return
                job = job.changed(max_cost=cap - spent)
            with contextlib.suppress(Halted):  # its run notes why
                await job.run(folder / job.name, progress, as_is)
            if why := figures(folder, job)["stopped"]:
                progress.say(f"Stopped at {job.name}: {why}")
                return


def _cost(run: Path) -> float:
    if not (run / FILE).exists():
        return 0.0
    with Store.open(run) as store:
        return bill_of(store).total
