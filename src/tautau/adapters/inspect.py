"""An Inspect task: `inspect eval tautau/tau -T domain=retail --model ...`.

Inspect calls every model, so its logs, limits and caches apply. The customer's has the role `user`,
and the judge's the role `grader`.
"""

import json
from dataclasses import asdict
from typing import Any

from tautau.adapters.episodes import AsyncEpisode, AsyncEpisodes
from tautau.adapters.supply import pinned
from tautau.dialogue.model_players import TRIES_FOR_A_REPLY
from tautau.domains.registry import OFFICIAL
from tautau.errors import InputError, described, needs_extra
from tautau.models.client import Client, Completion
from tautau.models.model import Model, ModelError
from tautau.world.data import Json
from tautau.world.transcript import Failed, Failure, Usage

with needs_extra("inspect", "The Inspect task"):
    from inspect_ai import Task, task
    from inspect_ai import model as ai
    from inspect_ai.dataset import Sample
    from inspect_ai.scorer import Score, Scorer, Target, mean, scorer, stderr
    from inspect_ai.solver import Generate, Solver, TaskState, solver
    from inspect_ai.tool import ToolCall, ToolCallError, ToolInfo, ToolParams
    from inspect_ai.util import LimitExceededError

_OUTCOME = "tautau"  # in a sample's store
_BY_ROLE = "inspect/role"


@task
def tau(
    domain: str = "shop@7",
    split: str | None = None,
    num_tasks: int | None = None,
    customers: str | None = None,
    **options: Any,
) -> Task:
    """`customers` is "model" or "scripted". The other options are those of `tautau.Episodes`."""
    names = pinned(domain)
    if customers not in (None, "model", "scripted"):
        raise InputError("customers is either model or scripted.")
    if customers == "model" or (customers is None and names[0] in OFFICIAL):
        options["user_llm"] = _BY_ROLE
    episodes = _Episodes(names, split=split, **options)
    if (count := min(filter(None, (num_tasks, episodes.size)), default=None)) is None:
        raise InputError("This split is endless. Give -T num_tasks=N.")
    ids = map(episodes.task_id, range(count))
    return Task(
        dataset=[Sample(input="A customer gets in touch.", id=name) for name in ids],
        solver=converse(episodes),
        scorer=reward(),
        config=ai.GenerateConfig(temperature=0.0),
    )


@solver
def converse(episodes: AsyncEpisodes) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        episode = await episodes.reset(str(state.sample_id))
        state.messages, tools = list(map(_theirs, episode.messages)), _tools(episode.tools)
        try:
            while not episode.done:
                await _turn(episode, state, tools)
        except LimitExceededError as error:  # one of Inspect's, which it goes on to record
            await episode.fail(Failure("agent", error.message), "max_steps")
            raise
        finally:
            findings = episode.verdict.findings if episode.verdict else ()
            outcome = {**asdict(episode.last), "messages": None}
            state.store.set(_OUTCOME, outcome | {"findings": list(map(asdict, findings))})
        return state

    return solve


async def _turn(episode: AsyncEpisode, state: TaskState, tools: list[ToolInfo]) -> None:
    choice: Any = "any" if episode.domain.solo else "auto"
    for _ in range(TRIES_FOR_A_REPLY):
        state.output = output = await ai.get_model().generate(state.messages, tools, choice)
        if output.stop_reason == "model_length":
            await episode.fail(Failure("agent", output.completion), "context_window_exceeded")
            return
        said = output.message
        if said.text.strip() or said.tool_calls or episode.conversation.customer_left:
            break
    state.messages.append(said)
    step = await episode.step(_ours(said))
    answers = [m for m in episode.conversation.seen["agent"] if m.answers is not None]
    refused = {m.answers for m in answers[-len(step.messages) :] if m.is_error}
    names = {call.id: call.function for call in said.tool_calls or ()}
    for message in map(_theirs, step.messages):
        if isinstance(message, ai.ChatMessageTool):
            message.function = names.get(message.tool_call_id or "")
            if message.tool_call_id in refused:  # providers put "Error: " before it again
                message.error = ToolCallError("unknown", message.text.removeprefix("Error: "))
        state.messages.append(message)


@scorer(metrics=[mean(), stderr()])
def reward() -> Scorer:
    async def score(state: TaskState, target: Target) -> Score:
        outcome = state.store.get(_OUTCOME) or {}
        if not outcome.get("done"):  # a limit of Inspect's cancelled the sample
            return Score(value=0.0, explanation="The conversation was cut short.")
        failure = outcome["failure"]
        why = [f"{failure['owner']}: {failure['message']}"] if failure else []
        why += [
            "{subject}: expected {expected}, got {got}".format(**f) for f in outcome["findings"]
        ]
        about = {"explanation": "\n".join(why), "metadata": outcome}
        if outcome["reward"] is None:
            return Score.unscored(**about)
        return Score(value=outcome["reward"], **about)

    return score


class _Episodes(AsyncEpisodes):
    def connect(self) -> Client:
        return _Roles()


class _Roles(Client):
    """Has Inspect call the models of the customer and the judge."""

    async def __aenter__(self) -> "_Roles":
        return self

    async def __aexit__(self, *_: object) -> None:
        pass

    async def check(self, *_: Any, **__: Any) -> None:
        pass

    async def complete(self, model: Model, request: Json, role: str) -> Completion:
        named = None if model.name == _BY_ROLE else model.name
        chosen = ai.get_model(role="user", default=named)
        if role == "judge":
            chosen = ai.get_model(role="grader", default=named or chosen)
        messages, tools = list(map(_theirs, request["messages"])), _tools(request.get("tools", []))
        config = ai.GenerateConfig(temperature=model.settings.get("temperature"))
        try:
            output = await chosen.generate(messages, tools, config=config)
        except LimitExceededError as error:  # no outage: the conversation has run too long
            if role == "judge":
                raise ModelError("lasting", error.message) from error
            raise Failed(Failure("agent", error.message), "max_steps") from error
        except Exception as error:  # Inspect has retried it already
            raise ModelError("lasting", f"{chosen}: {described(error)}") from error
        if output.stop_reason == "model_length":
            raise ModelError("overflow", output.completion)
        return Completion(
            {"choices": [{"message": _ours(output.message)}]}, Usage(role, str(chosen))
        )


def _tools(listed: list[Json]) -> list[ToolInfo]:
    return [
        ToolInfo(name=f["name"], description=f["description"], parameters=_parameters(f))
        for f in (tool["function"] for tool in listed)
    ]


def _parameters(function: Json) -> ToolParams:
    """Inspect's schemas have no references."""
    definitions = function["parameters"].get("$defs", {})

    def inlined(part: Any) -> Any:
        if isinstance(part, dict):
            named = definitions[part["$ref"].rpartition("/")[2]] if "$ref" in part else {}
            return {k: inlined(v) for k, v in {**named, **part}.items() if not k.startswith("$")}
        return list(map(inlined, part)) if isinstance(part, list) else part

    return ToolParams.model_validate(inlined(function["parameters"]))


def _theirs(message: Json) -> ai.ChatMessage:
    content = message.get("content") or ""
    if message["role"] == "tool":
        return ai.ChatMessageTool(content=content, tool_call_id=message["tool_call_id"])
    if message["role"] != "assistant":
        kind = ai.ChatMessageUser if message["role"] == "user" else ai.ChatMessageSystem
        return kind(content=content)
    calls = [
        ToolCall(call["id"], call["function"]["name"], json.loads(call["function"]["arguments"]))
        for call in message.get("tool_calls", ())
    ]
    return ai.ChatMessageAssistant(content=content, tool_calls=calls or None)


def _ours(message: ai.ChatMessageAssistant) -> Json:
    calls = [
        {
            "id": call.id,
            "function": {"name": call.function, "arguments": call.parse_error or call.arguments},
        }
        for call in message.tool_calls or ()
    ]
    return {"role": "assistant", "content": message.text, "tool_calls": calls}
