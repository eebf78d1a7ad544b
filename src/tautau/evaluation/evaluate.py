"""Filling a run: converse, store, grade. Only what the store lacks is done, so this resumes too."""

import asyncio
import json
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol
from urllib.parse import quote

from tautau.evaluation.examiner import Examiner, Examiners
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Agent
from tautau.evaluation.workers import Seating, on_workers
from tautau.models.client import Client
from tautau.runs.purse import Purse
from tautau.runs.schedule import run_all
from tautau.runs.store import Attempt, Store
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.tasks import Task
from tautau.world.transcript import Failure, Transcript

LOSSES_IN_A_ROW = 6  # or more than are held at once, which one short outage could explain


class Progress(Protocol):
    def say(self, text: str) -> None:
        """Something that the user should know now."""

    def begin(self, total: int) -> None: ...

    def advance(self, attempt: Attempt) -> None: ...


class _Job(NamedTuple):
    task: Task
    number: int
    earlier: Attempt | None  # its latest try
    retries: int = 0


@dataclass
class Evaluation:
    store: Store
    domain: Callable[[], Domain]  # regrading generated tasks never asks for it
    settings: Settings
    client: Client
    progress: Progress
    judged: bool = True  # False where only the strict verdict wants a judge, and none is at hand
    _losses: int = field(default=0, init=False)

    async def converse(self, agent: Agent, seating: Seating | None = None) -> None:
        """Hold and grade each trial that has no verdict yet. With `seating`, workers may do so."""
        settings, jobs = self.settings, self._lacking()
        if jobs and seating and (settings.workers or settings.ray):
            async with on_workers(self.store, settings, seating, self.progress.say) as workers:
                await self._fill(jobs, workers, workers.count * settings.max_concurrency)
        else:
            await self._fill(jobs, self._examiner(agent), settings.max_concurrency)

    async def regrade(self) -> None:
        """Grade every stored conversation again."""
        tasks, examiner = {task.id: task for task in self.store.tasks()}, self._examiner(None)
        attempts = [attempt for attempt in self.store.latest().values() if attempt.gradable]

        async def work(attempt: Attempt) -> bool:
            transcript = self.store.transcript(attempt)
            await self._grade(examiner, tasks[attempt.task_id], attempt, transcript)
            self.progress.advance(attempt)
            return self._go_on(attempt.grading_failure)

        self.store.note("stopped", None)
        self.progress.begin(len(attempts))
        await run_all(attempts, work, self.settings.max_concurrency)

    def _examiner(self, agent: Agent | None) -> Examiner:
        say = self.progress.say
        return Examiner(
            self.store, self.domain, self.settings, self.client, say, agent, self.judged
        )

    def _lacking(self) -> deque[_Job]:
        """Those that have failed before come last, so that they cannot stop the others."""
        latest, tasks = self.store.latest(), self.store.tasks()
        trials = ((task, number) for number in range(self.settings.num_trials) for task in tasks)
        jobs = (_Job(task, number, latest.get((task.id, number))) for task, number in trials)
        lacking = (job for job in jobs if job.earlier is None or job.earlier.verdict is None)
        return deque(sorted(lacking, key=lambda j: bool(j.earlier and not j.earlier.gradable)))

    async def _fill(self, jobs: deque[_Job], examiners: Examiners, concurrency: int) -> None:
        purse = Purse(self.settings.max_cost, self.store)

        async def work(job: _Job) -> bool:
            if job.retries:
                await asyncio.sleep(self.settings.retry_delay)
            if refusal := await purse.admit():
                return self._stop(refusal)
            paid = len(job.earlier.usage) if job.earlier and job.earlier.gradable else 0
            attempt = await self._try(examiners, job)
            purse.settle(attempt.usage[paid:], whole=attempt.gradable and not paid)
            failure = None if attempt.gradable else attempt.failure
            # Failures that are not the agent's own earn another try, once the others have had one.
            if failure and failure.outlook == "retry" and job.retries < self.settings.max_retries:
                jobs.append(job._replace(earlier=attempt, retries=job.retries + 1))
            else:
                self.progress.advance(attempt)
            self._losses = self._losses + (not job.retries) if failure else 0
            if failure and self._losses >= max(LOSSES_IN_A_ROW, concurrency + 1) and jobs:
                return self._stop(
                    f"{self._losses} conversations in a row failed: {failure.message}"
                )
            return self._go_on(attempt.grading_failure or failure)

        self.store.note("stopped", None)
        self.progress.begin(len(jobs))
        await run_all(jobs, work, concurrency)

    async def _try(self, examiners: Examiners, job: _Job) -> Attempt:
        """Every try is stored, and before it is graded."""
        kept: list[tuple[Attempt, Transcript]] = []

        def keep(transcript: Transcript, log: list[Json] | None) -> None:
            kept.append((attempt := self.store.add(transcript), transcript))
            if log:
                self._keep_log(attempt, log)

        if job.earlier and job.earlier.gradable:
            kept.append((job.earlier, self.store.transcript(job.earlier)))
        else:
            await examiners.hold(job.task, job.number, keep)
        [(attempt, transcript)] = kept
        if attempt.gradable:
            await self._grade(examiners, job.task, attempt, transcript)
        return attempt

    async def _grade(
        self, examiners: Examiners, task: Task, attempt: Attempt, transcript: Transcript
    ) -> None:
        try:
            await examiners.grade(task, attempt, transcript)
        finally:
            self.store.update(attempt)

    def _keep_log(self, attempt: Attempt, log: list[Json]) -> None:
        if self.settings.llm_log == "latest":
            log = list({call["role"]: call for call in log}.values())
        name = f"{attempt.id}-task_{quote(attempt.task_id, safe='')[:120]}-{attempt.trial}.jsonl"
        path = self.store.folder / "artifacts" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(f"{json.dumps(call)}\n" for call in log))

    def _go_on(self, failure: Failure | None) -> bool:
        return self._stop(failure.message) if failure and failure.outlook == "fatal" else True

    def _stop(self, why: str) -> bool:
        self.store.note("stopped", why)
        return False
