"""The verdict on a conversation, whichever kind of domain it took place in."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from tautau.errors import Ungradable
from tautau.grading.generated import grade_generated
from tautau.grading.official import grade_official
from tautau.grading.replay import replay
from tautau.grading.verdict import Finding, Verdict
from tautau.world.domain import Domain
from tautau.world.tasks import Task
from tautau.world.tau2 import from_tau2
from tautau.world.transcript import NORMAL_ENDS, Failed, Transcript


def needs_judge(task: Task, ended: str) -> bool:
    return ended in NORMAL_ENDS and task.criteria is not None and task.criteria.needs_judge


def verdict_on(
    domain: Callable[[], Domain], task: Task, transcript: Transcript, judged: list[Finding] | None
) -> Verdict:
    """The domain is asked for only by official tasks: a generated one carries its own gold."""
    if task.gold is not None:
        return grade_generated(task.gold, transcript)
    return grade_official(domain(), task, transcript.messages, transcript.ended, judged)


def grade(
    domain: Domain,
    task: Task,
    messages: Iterable[dict[str, Any]],
    ended: str = "user_stop",
    judge: str | None = None,
) -> Verdict:
    """Grade τ² message dicts. `judge` names a model; without one, its assertions are left out.

    Raises Ungradable if the recorded tool results are not what the tools give, or if the judge
    gives no ruling.
    """
    transcript = Transcript(task.id, 0, from_tau2(messages), ended)
    if task.gold is not None:
        env = domain.start(task)
        replay(env, transcript.messages)
        transcript.changes = env.records.changes()
    judged = None
    if judge and needs_judge(task, ended):
        with ThreadPoolExecutor(1) as thread:  # the caller may already be inside an event loop
            judged = thread.submit(asyncio.run, _ask_judge(judge, task, transcript)).result()
    return verdict_on(lambda: domain, task, transcript, judged)


async def _ask_judge(name: str, task: Task, transcript: Transcript) -> list[Finding]:
    from tautau.grading.judge import judge
    from tautau.models.caller import Caller
    from tautau.models.client import Client, check_key
    from tautau.models.model import Model

    assert task.criteria is not None
    check_key(Model(name))
    async with Client() as client:
        caller = Caller(client, Model(name), "judge", [])
        try:
            return await judge(caller, task.criteria.assertions, transcript.messages)
        except Failed as error:
            raise Ungradable(str(error)) from error
