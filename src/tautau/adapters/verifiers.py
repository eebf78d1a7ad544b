"""A verifiers environment. A rollout is one episode, and its trace holds the agent's side alone,
so the customer's tokens are never trained on."""

import json
from collections.abc import Iterator
from functools import cache
from itertools import count, islice
from typing import Any

from tautau.adapters.episodes import AsyncEpisode, AsyncEpisodes
from tautau.adapters.supply import pinned
from tautau.domains.registry import PRIVATE
from tautau.errors import InputError, Ungradable, needs_extra
from tautau.models.keys import without_keys
from tautau.models.trouble import trouble_of
from tautau.world.data import Json
from tautau.world.transcript import Failure

with needs_extra("verifiers", "The verifiers environment"):
    import openai
    import verifiers.v1 as vf
    from verifiers.v1.runtimes import ProgramResult, SubprocessConfig

_OUTCOME = "tautau"  # in a trace's info
_open: list[AsyncEpisodes] = []


class TautauData(vf.TaskData):
    source: str  # the arguments of Episodes, as JSON, since a rollout may be in another process


class TautauTask(vf.Task[TautauData]):
    @vf.reward
    async def reward(self, trace: vf.Trace) -> float:
        if (outcome := trace.info.get(_OUTCOME)) is None or outcome["reward"] is None:
            raise Ungradable(f"The episode has no reward: {outcome and outcome['failure']}")
        return float(outcome["reward"])

    @vf.metric
    async def parts(self, trace: vf.Trace) -> dict[str, float]:
        return dict(trace.info.get(_OUTCOME, {}).get("parts", {}))


class TautauConfig(vf.TasksetConfig):
    domain: str = "shop@7"  # or several, with commas between
    split: str | None = None
    hold_out: list[str] = []
    user_llm: str | None = None
    judge_llm: str | None = None
    data_dir: str | None = None
    options: dict[str, Any] = {}  # any other of Episodes. They are saved with each trace: no keys.


class TautauTaskset(vf.Taskset[TautauTask, TautauConfig]):
    def __init__(self, config: TautauConfig) -> None:
        super().__init__(config)
        named = config.model_dump(
            include={"split", "hold_out", "user_llm", "judge_llm", "data_dir"}
        )
        arguments = {**named, **config.options, "domain": pinned(config.domain)}
        if without_keys(arguments) != arguments:
            raise InputError("The options are saved with each trace. Put keys in the environment.")
        if any(f"@{PRIVATE}" in name for name in arguments["domain"]):
            raise InputError("The domain is saved with each trace, so its seed cannot be private.")
        self._source = json.dumps(arguments)
        self.INFINITE = _episodes(self._source).size is None

    def load(self) -> Iterator[TautauTask]:
        episodes = _episodes(self._source)
        for name in map(episodes.task_id, islice(count(), episodes.size)):
            data = TautauData(id=name, name=name, prompt="A customer calls.", source=self._source)
            yield TautauTask(data, self.config.task)


@cache
def _episodes(source: str) -> AsyncEpisodes:
    _open.append(episodes := AsyncEpisodes(**json.loads(source)))
    return episodes


class TautauHarness(vf.Harness[vf.HarnessConfig]):
    """Runs in this process: no program is started, and the model has no tool but the domain's."""

    APPENDS_SYSTEM_PROMPT = True
    EXECUTES_CODE = False
    NEEDS_CONTAINER = False

    async def launch(
        self,
        ctx: Any,
        trace: vf.Trace,
        runtime: Any,
        endpoint: str,
        secret: str,
        mcp_urls: dict[str, str],
        data: TautauData,
    ) -> ProgramResult:
        episode = await _episodes(data.source).reset(data.id)
        # verifiers has retried a call by the time that it fails here.
        async with openai.AsyncOpenAI(
            base_url=endpoint, api_key=secret, max_retries=0, timeout=None
        ) as client:
            while not episode.done:
                await _turn(episode, client, ctx.model, trace)
        last, failure = episode.last, episode.last.failure
        why = failure and f"{failure.owner}: {failure.message}"
        outcome: Json = {"reward": last.reward, "parts": last.parts, "ended": last.ended}
        trace.info[_OUTCOME] = outcome | {"failure": why}
        if last.ended == "context_window_exceeded":
            trace.stop(last.ended)
        return ProgramResult(int(last.reward is None), "", why or "")


async def _turn(episode: AsyncEpisode, client: Any, model: str, trace: vf.Trace) -> None:
    try:
        reply = await client.chat.completions.create(
            model=model, messages=episode.messages, tools=episode.tools
        )
    except openai.APIError as error:
        if trace.stop_condition:  # one of verifiers' own limits
            await episode.fail(Failure("agent", trace.stop_condition), "max_steps")
        elif trouble_of(getattr(error, "status_code", 0), str(error)) == "overflow":
            await episode.fail(Failure("agent", str(error)), "context_window_exceeded")
        else:
            await episode.fail(Failure("provider", str(error)))
    else:
        await episode.step(reply.choices[0].message)


class TautauEnvConfig(vf.EnvConfig):
    agent: vf.AgentConfig = vf.AgentConfig(runtime=SubprocessConfig())  # not a rented sandbox


class TautauEnv(vf.Env[TautauEnvConfig]):
    async def run(self, task: TautauTask, agents: Any) -> None:
        await agents.agent.run(task)

    async def stop(self) -> None:
        for episodes in _open:
            await episodes.close()
