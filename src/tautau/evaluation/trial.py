"""One conversation, from a fresh environment to its transcript."""

import asyncio
import time
from collections.abc import Callable
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass, field

from tautau.dialogue.conversation import Conversation, Player
from tautau.dialogue.human import Human
from tautau.dialogue.model_players import ModelPlayer, model_customer
from tautau.evaluation.settings import HUMAN, Settings
from tautau.models.caller import Caller
from tautau.models.client import Client
from tautau.models.model import Model
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.records import Changes
from tautau.world.script import WRAP_UPS
from tautau.world.tasks import Task
from tautau.world.tools import Tool
from tautau.world.transcript import Failed, Failure, Transcript, Usage
from tautau.world.wording import OURS, Wording


@dataclass
class Trial:
    domain: Domain
    client: Client
    conversation: Conversation
    seed: int
    usage: list[Usage] = field(default_factory=list)
    output: str = ""
    started: float = field(default_factory=time.time)
    wording: Wording = OURS
    brief: str | None = None  # a solo agent's ticket, or the ground-truth agent's steps
    log: list[Json] | None = None
    say: Callable[[str], None] = print  # to a person who plays a side
    policy: str | None = None  # this task's, where it is not simply the domain's
    elsewhere: Changes = field(default_factory=dict)  # that the agent made in its own backend

    def __post_init__(self) -> None:
        # A search may call a model, and unlocking a tool shows its description.
        aside = {"client": self.client, "usage": self.usage, "wording": self.wording}
        self.conversation.env.records.aside |= aside

    def caller(self, model: Model, role: str) -> Caller:
        return Caller(self.client, model, role, self.usage, self.log)

    def customer_tools(self, task: Task) -> list[Tool]:
        tools, offered = self.conversation.env.tools("user"), task.user_tools
        return [tool for tool in tools if offered is None or tool.name in offered]

    def customer(self, task: Task, settings: Settings) -> Player:
        env = self.conversation.env
        if settings.user_kind == HUMAN:
            return Human("user", task.scenario, self.customer_tools(task), self.say)
        if model := settings.customer:
            return self.model_customer(task, settings, model)
        # Their patterns are slow to compile.
        from tautau.dialogue.scripted import RecitingCustomer, ScriptedCustomer

        if task.lines:
            return RecitingCustomer(task.lines)
        assert task.script is not None and self.domain.phrasebook is not None
        return ScriptedCustomer(
            task.script,
            self.domain.phrasebook,
            settled=lambda intent: env.records.get(WRAP_UPS, intent) is not None,
            plain=settings.plain,
        )

    def model_customer(self, task: Task, settings: Settings, model: Model) -> ModelPlayer:
        caller, guidelines = self.caller(model, "customer"), self.domain.customer_guidelines
        tools, terse = self.customer_tools(task), settings.verbosity == "minimal"
        return model_customer(
            caller, guidelines, task.scenario, tools, self.seed, self.wording, terse
        )

    async def hold(self, agent: "Agent", customer: Player | None) -> None:
        """Hold the conversation. However it ends, even by cancellation, `transcript` is whole."""
        try:
            await self.converse(agent, customer)
            self._own_up_to_timeout()
        except asyncio.CancelledError:
            self.conversation.fail(Failed(Failure("harness", "the run was interrupted")))
            raise
        except Exception as error:
            self.conversation.fail(error)

    async def converse(self, agent: "Agent", customer: Player | None) -> None:
        async with agent(self) as player:
            # A solo agent has no customer, and never yields the turn.
            await self.conversation.run({"agent": player, "user": customer or player})

    def _own_up_to_timeout(self) -> None:
        """Running out of time scores 0, unless most of it went on outages and rate limits."""
        talk, seconds = self.conversation, self.conversation.limits.seconds or 0
        if talk.ended == "timeout" and not talk.failure and self.client.held_up > seconds / 2:
            problem = f"most of the {seconds:g} s went on stalls, retries and rate limits"
            talk.fail(Failed(Failure("provider", problem), "timeout"))

    def transcript(self, task_id: str, number: int) -> Transcript:
        conversation = self.conversation
        assert conversation.ended is not None
        return Transcript(
            task_id,
            number,
            conversation.messages,
            conversation.ended,
            changes=conversation.env.records.changes() | self.elsewhere,
            failure=conversation.failure,
            usage=self.usage,
            output=self.output,
            started=self.started,
            seconds=time.time() - self.started,
        )


Agent = Callable[[Trial], AbstractAsyncContextManager[Player]]
"""Seats an agent in a trial, and clears up after it. It is given no task, and so no gold."""
