"""Holding and grading one trial. It writes to no store, and so it can be on any machine."""

import random
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Protocol

from tautau.dialogue.conversation import Conversation
from tautau.errors import Ungradable
from tautau.evaluation.agents import brief_for
from tautau.evaluation.house_rules import with_house_rules
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Agent, Trial
from tautau.evaluation.verdicts import graded
from tautau.models.caller import Caller
from tautau.models.client import Client
from tautau.models.replies import Tape
from tautau.runs.store import Attempt, Store
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.tasks import Task
from tautau.world.transcript import Failed, Failure, Transcript
from tautau.world.wording import Wording

Keep = Callable[[Transcript, list[Json] | None], None]
"""Takes a conversation, and the log of its model calls if one was asked for."""


class Examiners(Protocol):
    """One examiner, or many on workers."""

    async def hold(self, task: Task, number: int, keep: Keep) -> None: ...

    async def grade(self, task: Task, attempt: Attempt, transcript: Transcript) -> None:
        """Sets the attempt's verdict, or its `grading_failure`, and adds the judge's usage."""


def trial_seeds(settings: Settings) -> list[int]:
    """Drawn as the original draws them."""
    draws = random.Random(settings.seed)
    return [draws.randint(0, 1_000_000) for _ in range(settings.num_trials)]


@dataclass
class Examiner:
    store: Store  # read for the run's house rules
    domain: Callable[[], Domain]  # regrading generated tasks never asks for it
    settings: Settings
    client: Client
    say: Callable[[str], None]
    agent: Agent | None = None  # None for regrading
    judged: bool = True  # False where only the strict verdict wants a judge, and none is at hand

    @cached_property
    def _wording(self) -> Wording:
        return self.settings.words()

    @cached_property
    def _seeds(self) -> list[int]:
        return trial_seeds(self.settings)

    async def hold(self, task: Task, number: int, keep: Keep) -> None:
        """The conversation is kept however it ends, even by cancellation."""
        assert self.agent is not None
        domain, tape = self.domain(), self._tape("players", task, number)
        trial = self._trial(domain, task, self._seeds[number], self.client.for_trial(tape))
        customer = None if domain.solo else trial.customer(task, self.settings)
        try:
            await trial.hold(self.agent, customer)
        finally:
            keep(transcript := trial.transcript(task.id, number), trial.log)
        if transcript.failure and transcript.failure.owner == "customer":
            self._erase(tape)

    async def grade(self, task: Task, attempt: Attempt, transcript: Transcript) -> None:
        """If grading fails, an earlier verdict stands."""
        tape = self._tape("judge", task, attempt.trial)
        client = self.client.for_trial(tape)

        def judging() -> Caller | None:
            if not (self.judged and (model := self.settings.judge)):
                return None
            return Caller(client, model, "judge", attempt.usage, wording=self._wording)

        try:
            attempt.documents = attempt.documents or self._documents_seen(task, transcript)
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
        if attempt.grading_failure or (attempt.verdict and attempt.verdict.strict is None):
            self._erase(tape)

    def _documents_seen(self, task: Task, transcript: Transcript) -> dict[str, bool] | None:
        retrieval = self.settings.retrieval_config and self.domain().retrieval
        return retrieval.seen(task, transcript.messages) if retrieval else None

    def _trial(self, domain: Domain, task: Task, seed: int, client: Client) -> Trial:
        settings = self.settings
        trial = Trial(
            domain,
            client,
            Conversation(domain.start(task), settings.limits(domain), task.history),
            seed,
            wording=self._wording,
            brief=brief_for(task, settings, self._wording),
            log=[] if settings.llm_log else None,
            say=self.say,
            policy=domain.policy_for(task),
        )
        if settings.voice is None:
            return trial
        from tautau.evaluation.calls import VoiceTrial  # text mode imports none of it

        return VoiceTrial.of(trial, task, settings)

    def _tape(self, part: str, task: Task, number: int) -> Tape | None:
        folder, domain = self.settings.reply_cache, self.settings.domain
        return Tape(Path(folder), domain, task.id, number, part) if folder else None

    def _erase(self, tape: Tape | None) -> None:
        """Or the next try would hear the same replies, and fail in the same way."""
        if tape and not self.settings.offline:
            tape.erase()
