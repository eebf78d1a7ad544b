"""An agent with a backend of its own: the domain's hooks reset it, and read it before and after."""

import asyncio
import inspect
import json
import traceback
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from typing import Any

from tautau.dialogue.conversation import Player
from tautau.dialogue.threads import Worker
from tautau.errors import described
from tautau.evaluation.trial import Agent, Trial
from tautau.files import validate
from tautau.models.keys import redact
from tautau.world.data import Json
from tautau.world.records import Changes, Records
from tautau.world.transcript import Failed, Failure

HOOK_SECONDS = 600


def with_backend(agent: Agent) -> Agent:
    """There is one backend, so its conversations are held one at a time."""
    turn = asyncio.Lock()

    @asynccontextmanager
    async def seat(trial: Trial) -> AsyncIterator[Player]:
        if (backend := trial.domain.backend) is None:
            async with agent(trial) as player:
                yield player
            return
        talk = trial.conversation
        async with turn:
            await _hook("reset", lambda: backend.reset(talk.env.records.snapshot()))
            before = await _hook("snapshot", backend.snapshot)
            async with agent(trial) as player:
                yield player
            try:
                trial.elsewhere = _changes(before, await _hook("snapshot", backend.snapshot))
            except Failed as error:  # however it ended, it cannot be graded
                talk.ended, talk.failure = error.ended, error.failure

    return seat


async def _hook(name: str, hook: Callable[[], Any]) -> Any:
    try:
        with Worker() as worker:
            async with asyncio.timeout(HOOK_SECONDS):
                if inspect.isawaitable(value := await worker.do(hook)):
                    value = await value
        if name == "snapshot":  # a copy, for the hook may give the backend's very own records
            return validate(dict[str, dict[str, Json]], json.loads(json.dumps(value)), "its result")
        return value
    except Exception as error:
        said = f"the domain's {name}() failed: {described(error)}", traceback.format_exc()
        raise Failed(Failure("harness", redact(said[0], {}), redact(said[1], {}))) from error


def _changes(before: Json, after: Json) -> Changes:
    """A record that is gone shows as one that has lost every field."""
    records = Records({name: before.get(name, {}) for name in before | after})
    for name in before | after:
        for key in {**before.get(name, {}), **after.get(name, {})}:
            records.put(name, key, after.get(name, {}).get(key, {}))
    return records.changes()
