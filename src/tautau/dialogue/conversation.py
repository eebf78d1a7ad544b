"""The one conversation loop. `say` is a step; everything else drives it."""

import asyncio
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from tautau.world.environment import Environment, Result
from tautau.world.messages import Call, Message, Side
from tautau.world.transcript import Failed, Failure

GREETING = "Hi! How can I help you today?"


class Player(Protocol):
    async def respond(self, seen: Sequence[Message]) -> Message:
        """The next message, given all that this side has seen. Raises Failed."""


@dataclass(frozen=True)
class Limits:
    max_steps: int = 200
    max_errors: int = 10
    seconds: float | None = None
    # The agent gets one more turn once the customer has left, to act on a parting "yes" and to
    # file its wrap-up. The official rules give it none.
    last_word: bool = False


class Conversation:
    def __init__(self, env: Environment, limits: Limits) -> None:
        self.env, self.limits = env, limits
        self.messages: list[Message] = []
        self.seen: dict[Side, list[Message]] = {"agent": [], "user": []}
        self.turn: Side = "user"
        self.ended: str | None = None
        self.failure: Failure | None = None
        self._steps = self._errors = 0
        self._customer_left = False
        self._add(Message("agent", GREETING))

    def say(self, message: Message) -> None:
        """Take the next message of the side whose turn it is."""
        if self.ended or message.by != self.turn:
            raise ValueError(f"it is not the {message.by}'s turn")
        self._steps += 1
        if message.calls:
            self._steps += 1  # running the batch is a step of its own
            self._errors += sum(result.is_error for result in self.act(message))
        else:
            self._add(message)
            self.turn = "agent" if message.by == "user" else "user"
        self.ended = self._ending(message)

    def act(self, message: Message) -> list[Result]:
        """Run a message's tool calls. An agent with its own way to the tools comes straight here,
        within its turn, and keeps to its own limits."""
        self._add(message)
        return [self._answer(call, message.by) for call in message.calls]

    async def step(self, players: Mapping[Side, Player]) -> None:
        self.say(await players[self.turn].respond(self.seen[self.turn]))

    async def run(self, players: Mapping[Side, Player]) -> None:
        """Step to the end. Whatever goes wrong, the messages so far remain."""
        deadline = asyncio.timeout(self.limits.seconds)
        try:
            async with deadline:
                while not self.ended:
                    await self.step(players)
        except Exception as error:
            if deadline.expired():
                self.ended = "timeout"
            else:
                self.fail(error)

    def fail(self, error: Exception) -> None:
        """End with a failure. One that names no owner is ours."""
        if not isinstance(error, Failed):
            detail = "".join(traceback.format_exception(error))
            error = Failed(Failure("harness", f"{type(error).__name__}: {error}", detail))
        self.ended, self.failure = error.ended, error.failure

    def _answer(self, call: Call, by: Side) -> Result:
        result = self.env.answer(call, by)
        self._add(Message(by, result.text, answers=call.id, is_error=result.is_error))
        return result

    def _add(self, message: Message) -> None:
        self.messages.append(message)
        for side, seen in self.seen.items():
            if side == message.by or message.is_speech:
                seen.append(message)

    def _ending(self, message: Message) -> str | None:
        if self._errors >= self.limits.max_errors:
            return "too_many_errors"
        out_of_steps = self._steps >= self.limits.max_steps
        if self._customer_left:
            return "user_stop" if message.is_speech or out_of_steps else None
        # The official rules count a stop on the very last step as running out of steps.
        if out_of_steps:
            return "max_steps"
        if message.by == "user" and message.stops:
            self._customer_left = True
            return None if self.limits.last_word else "user_stop"
        return None
