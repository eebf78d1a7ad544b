"""An agent that was written for tau2-bench, as it is. It needs that package, which it imports."""

import inspect
from collections.abc import Callable, Sequence
from importlib import import_module
from itertools import takewhile
from typing import Any

from pydantic import Field, create_model

from tautau.dialogue.conversation import DONE, HANGS_UP
from tautau.dialogue.own_agent import Context, Over, blamed
from tautau.dialogue.threads import Worker
from tautau.world.data import Json
from tautau.world.messages import Call, Message
from tautau.world.tau2 import to_tau2
from tautau.world.transcript import Failed, Failure, Usage

# LiteLLM's errors that are a provider's, and none of the agent's making.
_OUTAGES = {"RateLimitError", "APIConnectionError", "Timeout", "InternalServerError"}
_OUTAGES |= {"ServiceUnavailableError", "BadGatewayError", "AuthenticationError"}
_TYPES = {"string": str, "integer": int, "number": float, "boolean": bool, "array": list}


def is_for_tau2(factory: Callable[..., Any]) -> bool:
    """A subclass of its agents, or a factory for its registry."""
    try:
        names = inspect.signature(factory).parameters
    except (TypeError, ValueError):
        return False
    return hasattr(factory, "generate_next_message") or "domain_policy" in names


class Tau2Agent:
    def __init__(
        self, factory: Callable[..., Any], context: Context, usage: list[Usage], worker: Worker
    ) -> None:
        self._factory, self._context, self._usage, self._worker = factory, context, usage, worker
        self._forms = import_module("tau2.data_model.message")
        self._agent: Any = None
        self._state: Any = None

    async def respond(self, seen: Sequence[Message]) -> Message:
        try:
            return await self._worker.do(lambda: self._turn(seen))
        except Over:
            return Message("agent")
        except (Exception, SystemExit) as error:
            failed = blamed(error, self._context)
            if type(error).__name__ in _OUTAGES and type(error).__module__.startswith("litellm"):
                outlook: Any = "fatal" if "Authentication" in type(error).__name__ else "retry"
                failure = Failure(
                    "provider", failed.failure.message, failed.failure.detail, outlook
                )
                raise Failed(failure) from error
            raise failed from error

    async def stop(self) -> None:
        if self._agent is not None and hasattr(self._agent, "stop"):
            await self._worker.do(lambda: self._agent.stop(None, self._state))

    def _turn(self, seen: Sequence[Message]) -> Message:
        results = list(takewhile(lambda m: m.answers is not None, reversed(seen)))
        news = self._theirs(results[::-1] or seen[-1:])
        if self._agent is None:
            self._agent = self._made()
            if hasattr(self._agent, "set_seed") and getattr(self._agent, "llm", "") is not None:
                self._agent.set_seed(self._context.seed)
            self._state = self._agent.get_init_state(self._theirs(seen[: -len(news)]))
        several = len(news) > 1 and self._forms.MultiToolMessage(role="tool", tool_messages=news)
        reply, self._state = self._agent.generate_next_message(several or news[0], self._state)
        reply.validate()
        if tokens := reply.usage:
            counts = tokens.get("prompt_tokens"), tokens.get("completion_tokens")
            # tau2 gives an unknown cost as 0.
            self._usage.append(Usage("agent", self._context.llm or "", *counts, reply.cost or None))
        calls = tuple(
            Call(call.id or f"call_{len(seen)}_{n}", call.name, dict(call.arguments))
            for n, call in enumerate(reply.tool_calls or ())
        )
        if hasattr(self._agent, "is_stop") and self._agent.is_stop(reply):
            return Message("agent", reply.content or DONE, notes={HANGS_UP: True})
        return Message("agent", reply.content or "", calls)

    def _made(self) -> Any:
        context, wanted = self._context, inspect.signature(self._factory).parameters
        offered: Json = {
            "tools": list(map(self._tool, context.tools)),
            "domain_policy": context.policy,
        }
        offered |= {"llm": context.llm, "llm_args": context.llm_args}
        takes_all = any(each.kind is each.VAR_KEYWORD for each in wanted.values())
        given: Json = {name: v for name, v in offered.items() if takes_all or name in wanted}
        return self._factory(**given, **({"task": None} if "task" in wanted else {}))  # no gold

    def _tool(self, schema: Json) -> Any:
        """One of tau2's own class, which shows our schema and calls our tool."""
        base: Any = import_module("tau2.environment.tool").Tool
        function = schema["function"]

        def call(**arguments: Any) -> str:
            return self._context.call(function["name"], **arguments)

        call.__name__, call.__doc__ = function["name"], function["description"]
        shown = {"openai_schema": property(lambda _: schema), "__module__": __name__}
        tool = type(base)("Tool", (base,), shown)(call)
        required = function["parameters"].get("required", ())
        fields: Json = {
            name: (
                _TYPES.get(part.get("type"), Any),
                Field(... if name in required else None, description=part.get("description")),
            )
            for name, part in function["parameters"]["properties"].items()
        }
        tool.params = create_model("parameters", **fields)
        return tool

    def _theirs(self, messages: Sequence[Message]) -> list[Any]:
        forms = self._forms
        kinds = {"user": forms.UserMessage, "assistant": forms.AssistantMessage}
        return [kinds.get(m["role"], forms.ToolMessage)(**m) for m in to_tau2(messages)]
