"""The agents that `--agent` names."""

from collections.abc import AsyncIterator
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress

from tautau.dialogue.conversation import Player
from tautau.dialogue.human import Human
from tautau.dialogue.model_players import ModelPlayer, functions, model_agent, solo_agent
from tautau.dialogue.own_agent import Context, Factory, OwnAgent, load_factory
from tautau.dialogue.react import TextAgent
from tautau.dialogue.tau2_agent import Tau2Agent, is_for_tau2
from tautau.dialogue.threads import Worker
from tautau.errors import InputError, unknown
from tautau.evaluation.backend import with_backend
from tautau.evaluation.settings import AGENTS, GROUND_TRUTH, HUMAN, LIVE, SOLO, Settings
from tautau.evaluation.trial import Agent, Trial
from tautau.models.caller import Caller
from tautau.models.chat import to_wire
from tautau.world.data import thaw
from tautau.world.tasks import Task
from tautau.world.wording import Wording, fill


def agent_for(settings: Settings, factory: Factory | None = None) -> Agent:
    """With `factory`, a user's own agent that need not be imported."""
    kind = settings.agent_kind
    if kind not in (*AGENTS, HUMAN, *[LIVE] * bool(settings.voice)) and ":" not in kind:
        raise unknown("agent", kind, [*AGENTS, "module:name", "URL"])
    if kind in AGENTS and settings.solo != (kind == SOLO):
        raise InputError(f"--user dummy_user goes with --agent {SOLO}, or with your own agent.")
    if kind in AGENTS and settings.agent is None:
        raise InputError(f"--agent {kind} needs a model. Give --agent-llm MODEL.")
    if kind.lower().startswith(("http://", "https://")):
        return with_backend(_remote(settings))
    factory = factory or (load_factory(kind) if ":" in kind else None)
    if factory and is_for_tau2(factory) and settings.solo:
        raise InputError(
            "tau2's solo agents are given the task, gold and all, and do not run here."
        )

    @asynccontextmanager
    async def seat(trial: Trial) -> AsyncIterator[Player]:
        policy = "" if settings.no_policy else trial.policy or trial.domain.policy
        if factory is None:
            yield _built_in(settings, trial, policy)
            return
        with Worker() as worker:
            context = _context(settings, trial, policy)
            if not is_for_tau2(factory):
                yield OwnAgent(factory, context, trial.brief, worker)
                return
            yield (player := Tau2Agent(factory, context, trial.usage, worker))
            if trial.conversation.ended != "timeout":  # or its thread is still busy
                with suppress(Exception):  # the conversation is over, and stands as it is
                    await player.stop()

    return with_backend(seat) if factory else seat


def _remote(settings: Settings) -> Agent:
    from tautau.dialogue.remote import Remote  # a server is slow to import

    remote = Remote(settings.agent_kind, settings.agent_llm, settings.agent_llm_args)

    def seat(trial: Trial) -> AbstractAsyncContextManager[Player]:
        policy = "" if settings.no_policy else trial.policy or trial.domain.policy
        tools = functions(trial.conversation.env.tools("agent"), trial.wording)
        return remote.seat(trial.conversation, policy, tools, trial.brief)

    return seat


def brief_for(task: Task, settings: Settings, wording: Wording) -> str | None:
    """All that the agent is told of its task. Only the ground-truth agent's holds any gold."""
    if settings.solo:
        return str(task.ticket)
    if settings.agent_kind != GROUND_TRUTH or task.criteria is None:
        return None
    steps = []
    for number, action in enumerate(task.criteria.actions or (), 1):
        arguments = ", ".join(f"{name}={value}" for name, value in action.arguments.items())
        step = wording.agent_step if action.by == "agent" else wording.customer_step
        steps.append(f"[Step {number}] {fill(step, call=f'{action.name}({arguments})')}")
    return "\n".join(steps)


def _built_in(settings: Settings, trial: Trial, policy: str) -> Player:
    kind, tools = settings.agent_kind, trial.conversation.env.tools("agent")
    if kind == HUMAN:
        return Human("agent", "\n\n".join(filter(None, (policy, trial.brief))), tools, trial.say)
    assert settings.agent is not None
    caller = trial.caller(settings.agent, "agent")
    if kind in ("react", "act"):
        listed = functions(tools, trial.wording)
        return TextAgent(caller, policy, listed, trial.seed, thinks=kind == "react")
    return chat_agent(trial, caller, policy)


def chat_agent(trial: Trial, caller: Caller, policy: str) -> ModelPlayer:
    tools = trial.conversation.env.tools("agent")
    if trial.domain.solo:
        return solo_agent(caller, policy, tools, trial.seed, trial.wording, trial.brief or "")
    return model_agent(caller, policy, tools, trial.seed, trial.wording, trial.brief)


def _context(settings: Settings, trial: Trial, policy: str) -> Context:
    talk = trial.conversation
    earlier = talk.seen["agent"]
    if earlier and earlier[-1].by == "user":
        earlier = earlier[:-1]
    # Copies, since an agent may change what it is given.
    tools, args = thaw([functions(talk.env.tools("agent"), trial.wording), settings.agent_llm_args])
    history = to_wire(earlier, "agent")
    return Context(policy, tools, history, settings.agent_llm, args, trial.seed, talk)
