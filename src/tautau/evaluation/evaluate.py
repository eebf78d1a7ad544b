"""Filling a run: converse, store, grade. Only what the store lacks is done, so this resumes too."""

import asyncio
import json
import random
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol
from urllib.parse import quote

from tautau.dialogue.conversation import Conversation
from tautau.errors import Ungradable
from tautau.evaluation.agents import brief_for
from tautau.evaluation.house_rules import with_house_rules
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Agent, Trial
from tautau.evaluation.verdicts import graded
from tautau.models.caller import Caller
from tautau.models.client import Client
from tautau.runs.schedule import run_all
from tautau.runs.store import Attempt, Store
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.tasks import Task
from tautau.world.transcript import Failed, Failure, Transcript
from tautau.world.wording import Wording


class Progress(Protocol):
    def say(self, text: str) -> None:
        """Something that the user should know now."""

    def begin(self, total: int) -> None: ...

    def advance(self, attempt: Attempt) -> None: ...


def trial_seeds(settings: Settings) -> list[int]:
    """Drawn as the original draws them."""
    draws = random.Random(settings.seed)
    return [draws.randint(0, 1_000_000) for _ in range(settings.num_trials)]


@dataclass
class Evaluation:
    store: Store
    domain: Callable[[], Domain]  # regrading generated tasks never asks for it
    settings: Settings
    client: Client
    progress: Progress
    judged: bool = True  # False where only the strict verdict wants a judge, and none is at hand

    @cached_property
    def _wording(self) -> Wording:
        return self.settings.words()

    async def converse(self, agent: Agent) -> None:
        """Hold and grade each trial that has no verdict yet."""
        latest, tasks = self.store.latest(), self.store.tasks()
        seeds = trial_seeds(self.settings)
        jobs = [
            (task, number)
            for number in range(len(seeds))
            for task in tasks
            if (task.id, number) not in latest or latest[task.id, number].verdict is None
        ]

        async def work(job: tuple[Task, int]) -> bool:
            task, number = job
            attempt = latest.get((task.id, number))
            if attempt is not None and attempt.gradable:
                transcript = self.store.transcript(attempt)
            else:
                attempt, transcript = await self._attempts(agent, task, number, seeds[number])
            if attempt.gradable:
                await self._grade(task, attempt, transcript)
            return self._go_on(attempt)

        self.store.note("stopped", None)
        self.progress.begin(len(jobs))
        await run_all(jobs, work, self.settings.max_concurrency)

    async def regrade(self) -> None:
        """Grade every stored conversation again."""
        tasks = {task.id: task for task in self.store.tasks()}
        attempts = [attempt for attempt in self.store.latest().values() if attempt.gradable]

        async def work(attempt: Attempt) -> bool:
            await self._grade(tasks[attempt.task_id], attempt, self.store.transcript(attempt))
            return self._go_on(attempt)

        self.store.note("stopped", None)
        self.progress.begin(len(attempts))
        await run_all(attempts, work, self.settings.max_concurrency)

    async def _attempts(
        self, agent: Agent, task: Task, number: int, seed: int
    ) -> tuple[Attempt, Transcript]:
        """Failures that are not the agent's own earn another try. Every try is stored."""
        domain, retries = self.domain(), self.settings.max_retries
        while True:
            trial = self._trial(domain, task, seed)
            customer = None if domain.solo else trial.customer(task, self.settings)
            try:
                await trial.hold(agent, customer)
            finally:
                transcript = trial.transcript(task.id, number)
                attempt = self.store.add(transcript)
                if trial.log:
                    self._keep_log(attempt, trial.log)
            failure = attempt.failure
            if attempt.gradable or not retries or (failure and failure.outlook != "retry"):
                return attempt, transcript
            retries -= 1
            await asyncio.sleep(self.settings.retry_delay)

    def _trial(self, domain: Domain, task: Task, seed: int) -> Trial:
        settings = self.settings
        return Trial(
            domain,
            self.client,
            Conversation(domain.start(task), settings.limits(domain), task.history),
            seed,
            wording=self._wording,
            brief=brief_for(task, settings, self._wording),
            log=[] if settings.llm_log else None,
            say=self.progress.say,
        )

    def _keep_log(self, attempt: Attempt, log: list[Json]) -> None:
        if self.settings.llm_log == "latest":
            log = list({call["role"]: call for call in log}.values())
        name = f"{attempt.id}-task_{quote(attempt.task_id, safe='')[:120]}-{attempt.trial}.jsonl"
        path = self.store.folder / "artifacts" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(f"{json.dumps(call)}\n" for call in log))

    async def _grade(self, task: Task, attempt: Attempt, transcript: Transcript) -> None:
        """If grading fails, an earlier verdict stands and the conversation is kept."""

        def judging() -> Caller | None:
            if not (self.judged and (model := self.settings.judge)):
                return None
            return Caller(self.client, model, "judge", attempt.usage, wording=self._wording)

        try:
            verdict = await graded(self.domain, task, transcript, judging())
            attempt.verdict = await with_house_rules(verdict, transcript, self.store, judging)
            attempt.grading_failure = None
        except Failed as error:
            attempt.grading_failure = error.failure
        except Ungradable as error:
            attempt.grading_failure = Failure("harness", str(error))
        except Exception as error:
            message = f"the grader raised {type(error).__name__}: {error}"
            attempt.grading_failure = Failure("harness", message, traceback.format_exc())
        finally:
            self.store.update(attempt)

    def _go_on(self, attempt: Attempt) -> bool:
        self.progress.advance(attempt)
        failure = attempt.grading_failure or attempt.failure
        if failure is None or failure.outlook != "fatal":
            return True
        self.store.note("stopped", failure.message)
        return False
