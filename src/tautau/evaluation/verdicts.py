"""The verdict on a conversation, whichever kind of domain it took place in."""

import asyncio
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import TYPE_CHECKING, Any, Literal

from tautau.errors import Ungradable
from tautau.grading.both import JUDGED, Checks
from tautau.grading.generated import grade_generated
from tautau.grading.replay import replayed
from tautau.grading.verdict import Finding, Verdict, cut_short
from tautau.world.domain import Domain
from tautau.world.tasks import Task
from tautau.world.tau2 import from_tau2
from tautau.world.transcript import NORMAL_ENDS, Failed, Transcript

if TYPE_CHECKING:
    from tautau.models.caller import Caller


def judge_need(task: Task) -> Literal["official", "strict"] | None:
    """Which verdict rests on a judge. Where the official one does, so does the strict one."""
    if task.criteria is None or not task.criteria.assertions:
        return None
    return "official" if task.criteria.needs_judge else "strict"


def verdict_on(domain: Callable[[], Domain], task: Task, transcript: Transcript) -> Verdict:
    """The verdict without a judge, whose assertions are left out.

    The domain is asked for only by official tasks: a generated one carries its own gold.
    """
    if task.gold is not None:
        return grade_generated(task.gold, transcript)
    if transcript.ended not in NORMAL_ENDS:
        return Verdict(0.0, 0.0, findings=(cut_short(transcript.ended),))
    return Checks.of(domain(), task, transcript.messages).verdict()


async def graded(
    domain: Callable[[], Domain], task: Task, transcript: Transcript, judge: "Caller | None"
) -> Verdict:
    """The whole verdict. The judge is asked only where its ruling can decide one.

    If the official verdict needs a ruling, this raises Ungradable without a judge and Failed when
    the judge fails. If only the strict one does, that one is None instead.
    """
    from tautau.grading.judge import judge as rule

    need = judge_need(task)
    if task.criteria is None or need is None or transcript.ended not in NORMAL_ENDS:
        return verdict_on(domain, task, transcript)
    assertions, messages = task.criteria.assertions, transcript.messages
    if task.gold is not None:  # a user's own task: the judge's is one more part
        verdict = grade_generated(task.gold, transcript)
        if not verdict.reward:
            return verdict
        if judge is None:
            raise Ungradable(f"Task {task.id} needs a judge. Give --judge-llm.")
        unmet = tuple(await rule(judge, assertions, messages))
        return Verdict(None, float(not unmet), verdict.parts | {JUDGED: float(not unmet)}, unmet)
    checks = Checks.of(domain(), task, messages)
    if need == "official":
        if judge is None:
            raise Ungradable(f"Task {task.id} needs a judge. Give --judge-llm.")
        checks.official[JUDGED] = await rule(judge, assertions, checks.heard)
        if len(checks.heard) == len(messages):
            checks.strict[JUDGED] = checks.official[JUDGED]
    if JUDGED not in checks.strict and not checks.fails_strict:
        if judge is None:
            return replace(checks.verdict(), strict=None)
        try:
            checks.strict[JUDGED] = await rule(judge, assertions, messages)
        except Failed as error:
            verdict = checks.verdict()
            why = Finding("UNJUDGED", "the strict verdict", "a judge's ruling", str(error))
            return replace(verdict, strict=None, findings=(*verdict.findings, why))
    return checks.verdict()


def grade(
    domain: Domain,
    task: Task,
    messages: Iterable[dict[str, Any]],
    ended: str = "user_stop",
    judge: str | None = None,
) -> Verdict:
    """Grade τ² message dicts. `judge` names a model; without one, its assertions are left out.

    Raises Ungradable if the recorded tool results are not what the tools give, or if the official
    verdict needs a ruling that the judge does not give.
    """
    transcript = transcript_of(domain, task, messages, ended)
    if not (judge and judge_need(task)):
        return verdict_on(lambda: domain, task, transcript)
    with ThreadPoolExecutor(1) as thread:  # the caller may already be inside an event loop
        return thread.submit(asyncio.run, _judged_by(judge, domain, task, transcript)).result()


def transcript_of(
    domain: Domain, task: Task, messages: Iterable[dict[str, Any]], ended: str
) -> Transcript:
    transcript = Transcript(task.id, 0, from_tau2(messages), ended)
    if task.gold is not None:
        transcript.changes = replayed(domain, task, transcript.messages).records.changes()
    return transcript


async def _judged_by(name: str, domain: Domain, task: Task, transcript: Transcript) -> Verdict:
    from tautau.models.caller import Caller
    from tautau.models.client import Client, check_key
    from tautau.models.model import Model

    check_key(Model(name))
    async with Client() as client:
        caller = Caller(client, Model(name), "judge", [])
        try:
            return await graded(lambda: domain, task, transcript, caller)
        except Failed as error:
            raise Ungradable(str(error)) from error
