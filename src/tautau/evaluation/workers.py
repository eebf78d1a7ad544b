"""Examiners in worker processes. The run's own process stays the only one that writes to it."""

import contextlib
import os
from collections.abc import AsyncIterator, Awaitable, Callable
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path

from tautau.evaluation.examiner import Examiner, Keep
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Agent
from tautau.models.keys import variables_for_models
from tautau.runs.cluster import Pool, WorkerLost, pool
from tautau.runs.parcel import Parcel, pack, unpack
from tautau.runs.store import SUBMISSION, Attempt, Store
from tautau.sandbox.scratch import scratch
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.tasks import Task
from tautau.world.transcript import Failure, Transcript

Seating = Callable[[Store, Settings], Awaitable[tuple[Domain, Agent]]]
"""Makes a run's domain and agent again, from its notes and submission. It must pickle."""


@dataclass
class Workers:
    _pool: Pool

    @property
    def count(self) -> int:
        return self._pool.count

    async def hold(self, task: Task, number: int, keep: Keep) -> None:
        try:
            transcript, log = await self._pool.call("hold", task.id, number)
        except WorkerLost as error:
            failure = Failure("harness", str(error), outlook="final")
            transcript = Transcript(task.id, number, [], "infrastructure_error", failure=failure)
            log = None
        keep(transcript, log)

    async def grade(self, task: Task, attempt: Attempt, transcript: Transcript) -> None:
        try:
            graded = await self._pool.call("grade", attempt, transcript)
        except WorkerLost as error:
            attempt.grading_failure = Failure("harness", str(error))
            return
        for field in fields(attempt):
            setattr(attempt, field.name, getattr(graded, field.name))


@contextlib.asynccontextmanager
async def on_workers(
    store: Store, settings: Settings, seating: Seating, say: Callable[[str], None]
) -> AsyncIterator[Workers]:
    notes, slots = store.notes(), settings.max_concurrency
    async with pool(settings.ray, settings.workers, slots, _passed_on(notes), say) as workers:
        settings = settings.model_copy(update={"sharers": workers.count})
        settings.connect()  # a limit that cannot be shared is refused here, and once
        submission = store.folder / SUBMISSION
        files = pack(submission) if submission.is_dir() else None
        workers.start(partial(_open, seating, notes, store.tasks(), settings, files, Path.cwd()))
        yield Workers(workers)


def _passed_on(notes: Json) -> dict[str, str]:
    """The keys and addresses that a worker needs, so that it calls the very same models."""
    menu = (notes.get("engagement") or {}).get("menu", {}).get("models", {})
    return variables_for_models(entry.get("api_key_env") for entry in menu.values())


def at_home(settings: Settings, folder: Path) -> Settings:
    """Moves to the command's folder, and keeps its data folder, where this machine has them."""
    with contextlib.suppress(OSError):
        os.chdir(folder)
    is_here = settings.data_dir is None or Path(settings.data_dir).exists()
    return settings if is_here else settings.model_copy(update={"data_dir": None})


@contextlib.asynccontextmanager
async def _open(
    seating: Seating,
    notes: Json,
    tasks: list[Task],
    settings: Settings,
    submission: Parcel | None,
    home: Path,
) -> AsyncIterator["_Remote"]:
    settings = at_home(settings, home)
    with scratch() as folder, Store.in_memory(folder, [], **notes) as store:
        if submission is not None:
            unpack(submission, folder / SUBMISSION)
        domain, agent = await seating(store, settings)
        async with settings.connect() as client:
            await client.check(settings.models(domain, tasks))
            examiner = Examiner(store, lambda: domain, settings, client, print, agent)
            yield _Remote(examiner, {task.id: task for task in tasks})


@dataclass
class _Remote:
    examiner: Examiner
    tasks: dict[str, Task]

    async def hold(self, task_id: str, number: int) -> tuple[Transcript, list[Json] | None]:
        kept = []
        await self.examiner.hold(self.tasks[task_id], number, lambda *held: kept.append(held))
        return kept[0]

    async def grade(self, attempt: Attempt, transcript: Transcript) -> Attempt:
        await self.examiner.grade(self.tasks[attempt.task_id], attempt, transcript)
        return attempt
