"""Gymnasium environments with τ²-bench's ids, arguments and actions. Importing registers them."""

import asyncio
import json
import math
import string
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any

from tautau.adapters.api import Episodes
from tautau.adapters.episodes import AsyncEpisode
from tautau.adapters.supply import ENDLESS, pinned
from tautau.dialogue.conversation import DONE, HANGS_UP
from tautau.dialogue.human import parse_action
from tautau.dialogue.model_players import functions
from tautau.domains.registry import OFFICIAL
from tautau.errors import InputError, Ungradable, needs_extra
from tautau.world.data import Json
from tautau.world.environment import SIDES
from tautau.world.messages import STOP, Message
from tautau.world.tau2 import to_tau2

with needs_extra("gym", "The Gymnasium environments"):
    import gymnasium
    import numpy as np
    from gymnasium.utils import seeding
    from gymnasium.vector import AutoresetMode, VectorEnv
    from gymnasium.vector.utils import batch_space

AGENT_ID, USER_ID = "tau-bench-v0", "tau-bench-user-v0"
USUAL_MODEL = "gpt-4.1-2025-04-14"  # tau2's default
Moved = tuple[str, float, bool, bool, Json]


class AnyText(gymnasium.Space[str]):
    """Gymnasium's Text has a longest length and a set of characters, and speech has neither."""

    def sample(self, mask: Any = None, probability: Any = None) -> str:
        return "".join(self.np_random.choice(list(string.ascii_lowercase), 12))

    def contains(self, x: Any) -> bool:
        return isinstance(x, str)

    @property
    def is_np_flattenable(self) -> bool:
        return False

    def __eq__(self, other: object) -> bool:
        return isinstance(other, AnyText)

    def __repr__(self) -> str:
        return "AnyText()"


@dataclass(frozen=True)
class ToolInfo:
    name: str
    _schema: str = field(repr=False)

    @property
    def openai_schema(self) -> Json:
        schema: Json = json.loads(self._schema)
        return schema


class _Table:
    """What the environments of one vector share."""

    def __init__(
        self,
        side: str,
        domain: str | Sequence[str],
        task_id: str | None = None,
        max_steps: int = 100,
        solo_mode: bool = False,
        all_messages_as_observation: bool = False,
        reveal_gold: bool = False,
        **options: Any,
    ) -> None:
        names = pinned(domain)
        other = "user_llm" if side == "agent" else "agent_llm"
        if not options.get(other) and not solo_mode and (side != "agent" or names[0] in OFFICIAL):
            options[other] = USUAL_MODEL
        self.episodes = Episodes(names, side=side, solo=solo_mode, max_steps=max_steps, **options)
        self.task_id, self.shows_all, self.reveals = (
            task_id,
            all_messages_as_observation,
            reveal_gold,
        )
        if task_id is not None:
            self.episodes.inner.supply.get(str(task_id))
        self._tools: dict[object, tuple[ToolInfo, ...]] = {}

    def tools(self, episode: AsyncEpisode) -> dict[str, tuple[ToolInfo, ...]]:
        found = {}
        for side in SIDES if episode.side == "user" else (episode.side,):
            tools = episode.tools_of(side)
            if (key := (side, *(tool.function for tool in tools))) not in self._tools:
                listed = functions(tools, self.episodes.inner.wording)
                listed += [_DONE] if side == "agent" == episode.side else []
                infos = (ToolInfo(each["function"]["name"], json.dumps(each)) for each in listed)
                self._tools[key] = tuple(infos)
            found[f"{side}_tools" if episode.side == "user" else "tools"] = self._tools[key]
        return found


_DONE: Json = {
    "type": "function",
    "function": {
        "name": DONE,
        "description": "End the conversation.",
        "parameters": {"type": "object", "properties": {}},
    },
}


class _Seat:
    """One environment's episode, in tau2's terms."""

    def __init__(self, table: _Table) -> None:
        self._table = table
        self.episode: AsyncEpisode | None = None

    async def reset(self, draws: np.random.Generator, options: Json | None) -> tuple[str, Json]:
        episodes, task_id = self._table.episodes.inner, (options or {}).get("task_id")
        if task_id is None and (task_id := self._table.task_id) is None:
            task_id = episodes.task_id(int(draws.integers(episodes.size or ENDLESS)))
        self.episode = episode = await episodes.reset(task_id, seed=int(draws.integers(10**6)))
        if (failure := episode.last.failure) and failure.outlook == "fatal":
            raise Ungradable(f"No episode can be held: {failure.message}")
        self._unreported = episode.done
        return self._observation(episode), self._info(episode)

    async def step(self, action: str) -> Moved:
        if (episode := self.episode) is None or (episode.done and not self._unreported):
            raise InputError("There is no episode under way. Call reset().")
        if not isinstance(action, str):
            raise InputError(f"An action is a string, and not {type(action).__name__}.")
        self._unreported = False
        if not episode.done:
            if not action.strip():
                problem = "Invalid action with error: it is empty"
                return problem, 0.0, False, False, self._info(episode)
            await episode.say(_message(action.strip(), episode))
        lost = episode.done and episode.reward is None
        reward = math.nan if lost else episode.reward or 0.0
        info = self._info(episode)
        return self._observation(episode), reward, episode.done and not lost, lost, info

    def _observation(self, episode: AsyncEpisode) -> str:
        seen = episode.conversation.seen[episode.side]
        own = (n + 1 for n, m in enumerate(seen) if m.by == episode.side and m.answers is None)
        return lines(seen[0 if self._table.shows_all else max(own, default=0) :])

    def _info(self, episode: AsyncEpisode) -> Json:
        last, task, reveals = episode.last, episode.task, self._table.reveals
        info: Json = {"task_id": episode.task_id, "policy": episode.policy}
        info |= {**self._table.tools(episode), "simulation_run": "{}", "reward_info": "{}"}
        if episode.side == "user":
            info["scenario"] = task.scenario
        if episode.domain.solo:
            info["ticket"] = task.ticket
        if reveals:
            info["task"] = task
        if last.done:
            run = {"task_id": episode.task_id, "termination_reason": last.ended}
            run_messages = to_tau2(episode.conversation.messages)
            info["simulation_run"] = json.dumps({**run, "messages": run_messages})
        if verdict := episode.verdict:
            rewards = {
                "reward": last.reward,
                "strict": verdict.strict,
                "reward_breakdown": last.parts,
            }
            findings = {"findings": list(map(asdict, verdict.findings))} if reveals else {}
            info |= {
                "reward_info": json.dumps(rewards | findings),
                "reward_parts": dict(last.parts),
            }
        if last.failure:
            info["failure"] = f"{last.failure.owner}: {last.failure.message}"
        return info


def _message(action: str, episode: AsyncEpisode) -> Message:
    side, call_id = episode.side, f"call_{len(episode.conversation.messages)}"
    try:
        message = parse_action(action, side, call_id, lenient=True)
    except ValueError:
        message = Message(side, action)
    is_done = any(call.name == DONE for call in message.calls)
    if side == "agent" and (is_done or (message.is_speech and STOP in action)):
        return Message(side, message.text or STOP, notes={HANGS_UP: True})
    return message


def lines(messages: Sequence[Message]) -> str:
    def line(message: Message) -> str:
        if message.answers is not None:
            return f"tool: {message.text}"
        calls = (
            f"{call.name}({', '.join(f'{k}={v!r}' for k, v in sorted(call.arguments.items()))})"
            for call in message.calls
        )
        return (
            f"{'user' if message.by == 'user' else 'assistant'}: {', '.join(calls) or message.text}"
        )

    return "\n".join(map(line, messages))


class AgentGymEnv(gymnasium.Env[str, str]):
    """The caller is the agent. docs/rl.md lists the arguments."""

    metadata = {"render_modes": ["ansi"], "render_fps": 1}
    _side = "agent"

    def __init__(self, *args: Any, render_mode: str | None = None, **options: Any) -> None:
        self._table = _Table(self._side, *args, **options)
        self._seat, self.render_mode = _Seat(self._table), render_mode
        self.observation_space, self.action_space = AnyText(), AnyText()

    def reset(self, *, seed: int | None = None, options: Json | None = None) -> tuple[str, Json]:
        super().reset(seed=seed)
        return self._table.episodes.loop.run(self._seat.reset(self.np_random, options))

    def step(self, action: str) -> Moved:
        return self._table.episodes.loop.run(self._seat.step(action))

    def render(self) -> Any:
        episode = self._seat.episode
        return lines(episode.conversation.messages) if episode and self.render_mode else None

    def close(self) -> None:
        self._table.episodes.close()


class UserGymEnv(AgentGymEnv):
    """The caller is the customer, and a model is the agent."""

    _side = "customer"


class GymVectorEnv(VectorEnv[Any, Any, Any]):
    """Many episodes on one copy of the domain. Their model calls are made at the same time."""

    metadata = {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(self, num_envs: int = 1, side: str = "agent", **options: Any) -> None:
        self._table, self.num_envs = _Table(side, **options), num_envs
        self._seats = [_Seat(self._table) for _ in range(num_envs)]
        self._draws = [seeding.np_random()[0] for _ in range(num_envs)]
        self._over = [False] * num_envs
        self.single_observation_space, self.single_action_space = AnyText(), AnyText()
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(self, *, seed: Any = None, options: Json | None = None) -> tuple[Any, Json]:
        if seed is not None:
            seeds = range(seed, seed + self.num_envs) if isinstance(seed, int) else seed
            self._draws = [seeding.np_random(each)[0] for each in seeds]
        self._over = [True] * self.num_envs
        observations, *_, infos = self._move([""] * self.num_envs, options)
        return observations, infos

    def step(self, actions: Sequence[str]) -> tuple[Any, Any, Any, Any, Json]:
        if isinstance(actions, str) or len(actions) != self.num_envs:
            raise InputError(f"Give {self.num_envs} actions, one for each environment.")
        return self._move(actions, None)

    def _move(
        self, actions: Sequence[str], options: Json | None
    ) -> tuple[Any, Any, Any, Any, Json]:
        async def move(at: int) -> Moved:
            if not self._over[at]:
                return await self._seats[at].step(actions[at])
            observation, info = await self._seats[at].reset(self._draws[at], options)
            return observation, 0.0, False, False, info

        async def together() -> list[Moved]:
            return await asyncio.gather(*map(move, range(self.num_envs)))

        moved = self._table.episodes.loop.run(together())
        observations, rewards, ended, lost, each_info = zip(*moved, strict=True)
        self._over = [one or other for one, other in zip(ended, lost, strict=True)]
        infos: Json = {}
        for at, info in enumerate(each_info):
            infos = self._add_info(infos, info, at)
        return observations, np.array(rewards), np.array(ended), np.array(lost), infos

    def close_extras(self, **_: Any) -> None:
        self._table.episodes.close()


def _user_vector(**options: Any) -> GymVectorEnv:
    return GymVectorEnv(side="customer", **options)


def register_gym_agent() -> None:
    """tau2's name for what importing this module has done already."""
    for name, single, vector in (
        (AGENT_ID, "AgentGymEnv", "GymVectorEnv"),
        (USER_ID, "UserGymEnv", "_user_vector"),
    ):
        gymnasium.registry.pop(name, None)
        gymnasium.register(name, f"{__name__}:{single}", vector_entry_point=f"{__name__}:{vector}")


register_gym_agent()
