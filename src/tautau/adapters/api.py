"""The Python API's blocking forms, and whole runs. docs/python.md describes them."""

import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from tautau.adapters.blocking import Loop
from tautau.adapters.episodes import Action, AsyncEpisode, AsyncEpisodes, Step
from tautau.dialogue.own_agent import Factory
from tautau.domains.registry import pin
from tautau.engagement.findings import report as reporting
from tautau.errors import InputError
from tautau.evaluation import run as evaluation
from tautau.evaluation.agents import agent_for
from tautau.evaluation.settings import SOLO, USUAL_AGENT, Settings
from tautau.files import validate
from tautau.formats.reading import open_run
from tautau.grading.verdict import Verdict
from tautau.runs.store import Attempt
from tautau.world.data import Json


class Episode:
    def __init__(self, inner: AsyncEpisode, source: "Episodes") -> None:
        self._inner, self._source, self.task_id = inner, source, inner.task_id

    @property
    def messages(self) -> list[Json]:
        return self._inner.messages

    @property
    def tools(self) -> list[Json]:
        return self._inner.tools

    @property
    def last(self) -> Step:
        return self._inner.last

    @property
    def done(self) -> bool:
        return self._inner.done

    @property
    def reward(self) -> float | None:
        return self._inner.reward

    @property
    def verdict(self) -> Verdict | None:
        return self._inner.verdict

    def step(self, action: Action) -> Step:
        return self._source.loop.run(self._inner.step(action))

    def stop(self) -> Step:
        return self._source.loop.run(self._inner.stop())

    def fork(self) -> "Episode":
        return Episode(self._source.loop.run(self._inner.fork()), self._source)


class Episodes:
    """AsyncEpisodes, for callers who do not await."""

    def __init__(self, domain: str | Sequence[str], **options: Any) -> None:
        self.inner = AsyncEpisodes(domain, **options)
        self.size, self.task_id, self.loop = self.inner.size, self.inner.task_id, Loop()
        self.close = weakref.finalize(self, _close, self.inner, self.loop)

    def reset(self, task_id: str | None = None, *, seed: int | None = None) -> Episode:
        return Episode(self.loop.run(self.inner.reset(task_id, seed=seed)), self)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


def _close(episodes: AsyncEpisodes, loop: Loop) -> None:
    with loop:
        loop.run(episodes.close())


class _Quiet:
    def say(self, text: str) -> None: ...

    def begin(self, total: int) -> None: ...

    def advance(self, attempt: Attempt) -> None: ...


async def run_async(
    domain: str,
    *,
    agent: str | Factory = USUAL_AGENT,
    out: str | Path | None = None,
    **settings: Any,
) -> Json:
    """`tautau run`, and then its report. `agent` may be your own agent's class or factory."""
    factory = None if isinstance(agent, str) else agent
    kind = agent if isinstance(agent, str) else _name_of(agent)
    usual = {"domain": pin(domain), "agent_kind": kind}
    usual |= {"user_kind": "dummy_user"} if kind == SOLO else {}
    if folder := settings.get("data_dir"):
        settings["data_dir"] = str(Path(folder).expanduser().absolute())
    chosen = validate(Settings, usual | settings, "run")
    if factory and (chosen.workers or chosen.ray):
        raise InputError("Workers import your agent themselves. Name it as 'module:name'.")
    seat = agent_for(chosen, factory)
    return report(await evaluation.run(chosen, Path(out) if out else None, _Quiet(), agent=seat))


def run(domain: str, **options: Any) -> Json:
    """As `run_async`."""
    with Loop() as loop:
        return loop.run(run_async(domain, **options))


def report(run: str | Path) -> Json:
    """What `tautau report --json` prints."""
    with open_run(Path(run)) as store:
        return reporting.report(store)


def _name_of(factory: Factory) -> str:
    named = factory if hasattr(factory, "__qualname__") else type(factory)
    return f"{named.__module__}:{named.__qualname__}"
