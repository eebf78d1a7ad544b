"""A user's own agent, in this process. It has a submission's shape and needs no base class."""

import inspect
import json
import traceback
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any

import tautau_sdk
from tautau.dialogue.conversation import Conversation
from tautau.dialogue.threads import Worker
from tautau.errors import InputError, described
from tautau.files import import_named
from tautau.models.keys import redact
from tautau.world.data import Json
from tautau.world.messages import STOP, Call, Message
from tautau.world.transcript import Failed, Failure

Factory = Callable[["Context"], Any]


def load_factory(name: str) -> Factory:
    try:
        factory: Factory = import_named(name)
    except (Exception, SystemExit) as error:
        cause = redact(described(error), {})
        raise InputError(f"--agent {name} cannot be loaded: {cause}") from None
    if not callable(factory):
        raise InputError(f"--agent {name} must be a class or a function that takes a context.")
    return factory


class Over(BaseException):
    """The conversation reached a limit in the middle of the agent's turn.

    It is no Exception, or an agent that retries on errors would never stop.
    """


@dataclass
class Context:
    """What the factory is given."""

    policy: str
    tools: list[Json]  # as a Chat Completions request lists them
    history: list[Json]  # likewise: what came before the first message that `reply` gets
    llm: str | None
    llm_args: Json = field(repr=False)
    seed: int
    _conversation: Conversation = field(repr=False)

    def call(self, tool: str, /, **arguments: Any) -> str:
        """The tool's result as a model would read it. A refusal starts with "Error: "."""
        talk = self._conversation
        if not talk.ended:
            call = Call(f"call_{len(talk.messages)}", tool, json.loads(json.dumps(arguments)))
            try:
                talk.say(Message("agent", calls=(call,)))
            except Exception as error:  # a tool's bug is not the agent's to catch, or to answer for
                talk.fail(error)
        if talk.ended:
            raise Over(f"the conversation has ended: {talk.ended}")
        return talk.messages[-1].text


def blamed(error: BaseException, context: Context) -> Failed:
    said = f"{type(error).__name__}: {error}", "".join(traceback.format_exception(error))
    message, detail = (redact(text, context.llm_args) for text in said)
    return Failed(Failure("agent", message, detail))


class OwnAgent:
    def __init__(self, factory: Factory, context: Context, ticket: str | None, worker: Worker):
        """A solo agent gets one message, its ticket, and is done when it has replied."""
        self._factory, self._context, self._ticket, self._worker = factory, context, ticket, worker
        self._agent: Any = None

    async def respond(self, seen: Sequence[Message]) -> Message:
        if self._ticket is None:
            last = next(m for m in reversed(seen) if m.by == "user")
            heard = tautau_sdk.Message(last.words, last.data, last.stops)
        else:
            heard = tautau_sdk.Message(self._ticket, None, True)
        try:
            if self._agent is None:
                self._agent = await self._do(lambda: self._factory(self._context))
            reply = await self._do(lambda: self._agent.reply(heard))
        except Over:
            return Message("agent")
        except (Exception, SystemExit) as error:
            raise blamed(error, self._context) from error
        if self._ticket is not None:
            return Message("agent", STOP)
        text, ask = getattr(reply, "text", reply), getattr(reply, "ask", None)
        if heard.last and text is None:
            text = ""
        if not isinstance(text, str) or not (text.strip() or heard.last):
            raise Failed(Failure("agent", f"reply() must return some text, not {text!r:.80}"))
        return Message("agent", text, data={"ask": list(ask)} if ask else None)

    async def _do(self, job: Callable[[], Any]) -> Any:
        result = await self._worker.do(job)
        return await result if inspect.isawaitable(result) else result
