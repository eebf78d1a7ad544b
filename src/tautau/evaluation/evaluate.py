"""Filling a run: converse, store, grade. Only what the store lacks is done, so this resumes too."""

import asyncio
import random
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

from tautau.dialogue.conversation import Conversation
from tautau.errors import Ungradable
from tautau.evaluation.house_rules import with_house_rules
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Agent, Trial
from tautau.evaluation.verdicts import needs_judge, verdict_on
from tautau.grading.judge import judge
from tautau.models.caller import Caller
from tautau.models.client import Client
from tautau.runs.schedule import run_all
from tautau.runs.store import Attempt, Store
from tautau.world.domain import Domain
from tautau.world.tasks import Task
from tautau.world.transcript import Failed, Failure, Transcript


class Progress(Protocol):
    def say(self, text: str) -> None:
        """Something that the user should know now."""

    def begin(self, total: int) -> None: ...

    def advance(self, attempt: Attempt) -> None: ...


@dataclass
class Evaluation:
    store: Store
    domain: Callable[[], Domain]  # regrading generated tasks never asks for it
    settings: Settings
    client: Client
    progress: Progress

    async def converse(self, agent: Agent) -> None:
        """Hold and grade each trial that has no verdict yet."""
        latest, tasks = self.store.latest(), self.store.tasks()
        draws = random.Random(self.settings.seed)  # as the original draws its trials' seeds
        seeds = [draws.randint(0, 1_000_000) for _ in range(self.settings.num_trials)]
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
            conversation = Conversation(domain.start(task), self.settings.limits(domain))
            trial = Trial(domain, self.client, conversation, seed)
            customer = trial.customer(task, self.settings)
            try:
                await trial.hold(agent, customer)
            finally:
                transcript = trial.transcript(task.id, number)
                attempt = self.store.add(transcript)
            failure = attempt.failure
            if attempt.gradable or not retries or (failure and failure.outlook != "retry"):
                return attempt, transcript
            retries -= 1
            await asyncio.sleep(self.settings.retry_delay)

    async def _grade(self, task: Task, attempt: Attempt, transcript: Transcript) -> None:
        """If grading fails, an earlier verdict stands and the conversation is kept."""

        def judging() -> Caller | None:
            model = self.settings.judge
            return Caller(self.client, model, "judge", attempt.usage) if model else None

        try:
            judged = None
            if needs_judge(task, transcript.ended):
                caller = judging()
                assert task.criteria is not None and caller is not None
                judged = await judge(caller, task.criteria.assertions, transcript.messages)
            verdict = verdict_on(self.domain, task, transcript, judged)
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
