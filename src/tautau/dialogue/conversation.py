"""The one conversation loop. `say` is a step; everything else drives it."""

import asyncio
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Protocol

from tautau.dialogue.parting import leaves_work
from tautau.dialogue.threads import Worker
from tautau.errors import described
from tautau.world.environment import Environment, Result, Unavailable
from tautau.world.limits import LONGEST_MESSAGE, MOST_CALLS, PAST_LIMITS, exceeds
from tautau.world.messages import STOP, Call, Message, Side
from tautau.world.tools import ToolError
from tautau.world.transcript import Failed, Failure

GREETING = "Hi! How can I help you today?"
DONE = "done"  # the tool with which a solo agent stops
HANGS_UP = "hangs_up"  # a note on the message with which any other agent does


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
    # It gets that turn only if it may have an action to finish, and outside the official record:
    # the turn's messages are marked `after_stop`, and nothing that happens in it alters the ending.
    grace: bool = False
    solo: bool = False  # there is no customer, and the agent may only call tools
    one_thing_a_turn: bool = False  # text beside a tool call breaks the protocol


class Conversation:
    def __init__(self, env: Environment, limits: Limits, history: Sequence[Message] = ()) -> None:
        """A history takes the greeting's place. Its writes must be in `env` already."""
        self.env, self.limits = env, limits
        self.messages: list[Message] = []
        self.seen: dict[Side, list[Message]] = {"agent": [], "user": []}
        self.turn: Side = "agent"
        self.ended: str | None = None
        self.failure: Failure | None = None
        self._steps = self._errors = 0
        self.customer_left = False
        self._ready: dict[int, Result] = {}  # of slow calls that `wait_for` has run, by their id()
        self._stop: Message | None = None  # the customer's last, once a turn of grace has begun
        for message in history or [Message("agent", GREETING)] * (not limits.solo):
            self._add(message)
            self.turn = _other(message.by) if message.is_speech else message.by
        for call in history[-1].calls if history else ():
            self._answer(call, self.turn)

    def say(self, message: Message) -> None:
        """Take the next message of the side whose turn it is."""
        if self.ended or message.by != self.turn:
            raise ValueError(f"it is not the {message.by}'s turn")
        self._steps += 1
        if self.limits.solo and any(call.name == DONE for call in message.calls):
            message = Message("agent", STOP)  # as in the original, calls beside it are dropped
        if breach := self._breach(message):
            self._add(_within_limits(message))
            self.fail(Failed(Failure("agent" if message.by == "agent" else "customer", breach)))
            return
        if message.calls:
            self._steps += 1  # running the batch is a step of its own
            self._errors += sum(result.is_error for result in self.act(message))
        else:
            self._add(message)
            self.turn = _other(message.by)
        self.ended = self.ended or self._ending(message)

    def act(self, message: Message) -> list[Result]:
        """Run a message's tool calls. An agent with its own way to the tools comes straight here,
        within its turn, and keeps to its own limits."""
        self._add(message := _within_limits(message))
        return [self._answer(call, message.by) for call in message.calls]

    async def wait_for(self, message: Message) -> None:
        """Run a message's slow calls ahead of `say` or `act`, while other conversations go on."""
        for call in message.calls[:MOST_CALLS]:
            if self.env.is_slow(call, message.by):
                with Worker() as worker:
                    answer = partial(self.env.answer, call, message.by)
                    self._ready[id(call)] = await worker.do(answer)

    def recall(self, call: Call, answer: Message) -> None:
        """Have a slow call give what it gave in another conversation."""
        self._ready[id(call)] = Result(answer.text, error=ToolError() if answer.is_error else None)

    def answer_to(self, call: Call) -> Message | None:
        """Of the call just made. A failure is no answer, so that it cannot pass for a refusal."""
        last = self.messages[-1] if self.messages else None
        return last if last and last.answers == call.id and not self.failure else None

    async def step(self, players: Mapping[Side, Player]) -> None:
        message = await players[self.turn].respond(self.seen[self.turn])
        if not self.ended:  # a player that says its own tool calls may have run into a limit
            await self.wait_for(message)
            self.say(message)

    async def run(self, players: Mapping[Side, Player]) -> None:
        """Step to the end. Whatever goes wrong, the messages so far remain."""
        deadline = asyncio.timeout(self.limits.seconds)
        try:
            async with deadline:
                while not self.ended:
                    await self.step(players)
        except Exception as error:
            if deadline.expired() and self._stop is None:
                self.ended = "timeout"
            else:
                self.fail(error)

    def fail(self, error: Exception) -> None:
        """End with a failure. One that names no owner is ours."""
        if not isinstance(error, Failed):
            detail = "".join(traceback.format_exception(error))
            error = Failed(Failure("harness", described(error), detail))
        if self._stop is None:
            self.ended, self.failure = error.ended, error.failure
        else:
            self.ended, self._stop.notes["cut_short"] = "user_stop", error.failure.message

    def _answer(self, call: Call, by: Side) -> Result:
        result = self._ready.pop(id(call), None) or self.env.answer(call, by)
        self._add(Message(by, result.text, answers=call.id, is_error=result.is_error))
        if isinstance(result.error, Unavailable):
            self.fail(Failed(result.error.failure))
        return result

    def _add(self, message: Message) -> None:
        if self._stop is not None:
            message = replace(message, notes={**message.notes, "after_stop": True})
        self.messages.append(message)
        self.seen[message.by].append(message)
        if message.is_speech:
            self.seen[_other(message.by)].append(message)

    def _breach(self, message: Message) -> str | None:
        if len(message.text) > LONGEST_MESSAGE:
            return f"a message was longer than {LONGEST_MESSAGE:,} characters"
        if len(message.calls) > MOST_CALLS:
            return f"a message had more than {MOST_CALLS} tool calls"
        if self.limits.solo and message.is_speech and STOP not in message.text:
            return f"a solo agent may only call tools, and `{DONE}` to stop"
        if self.limits.one_thing_a_turn and message.calls and message.text.strip():
            return "a message had both text and a tool call"
        return None

    def _ending(self, message: Message) -> str | None:
        if self._errors >= self.limits.max_errors:
            return "too_many_errors" if self._stop is None else "user_stop"
        out_of_steps = self._steps >= self.limits.max_steps
        if self.customer_left:
            return "user_stop" if message.is_speech or out_of_steps else None
        # The official rules count a stop on the very last step as running out of steps.
        if out_of_steps:
            return "max_steps"
        if (
            message.by == "agent"
            and message.is_speech
            and (self.limits.solo or HANGS_UP in message.notes)
        ):
            return "agent_stop"
        if message.by == "user" and message.stops:
            self.customer_left = True
            if self.limits.grace and leaves_work(self.seen["user"]):
                self._stop = message
            return None if self.limits.last_word or self._stop else "user_stop"
        return None


def _within_limits(message: Message) -> Message:
    """As much of it as can be stored, and sent back to a model."""
    calls = tuple(
        Call(call.id, call.name, {}, PAST_LIMITS) if exceeds(call.arguments) else call
        for call in message.calls[:MOST_CALLS]
    )
    if len(message.text) <= LONGEST_MESSAGE and calls == message.calls:
        return message
    return replace(message, text=message.text[:LONGEST_MESSAGE], calls=calls)


def _other(side: Side) -> Side:
    return "agent" if side == "user" else "user"
