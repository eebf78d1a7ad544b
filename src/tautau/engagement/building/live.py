"""The live experiment: one batch of real conversations, with scores and no reasons."""

import contextlib
from collections.abc import Iterator
from dataclasses import replace

from tautau.dialogue.conversation import Conversation
from tautau.domains.generated.domain import GeneratedDomain
from tautau.domains.registry import load_domain
from tautau.errors import InputError, Ungradable
from tautau.evaluation.house_rules import with_house_rules
from tautau.evaluation.settings import Settings
from tautau.evaluation.trial import Agent, Trial
from tautau.evaluation.verdicts import graded
from tautau.files import adapter
from tautau.models.client import Client
from tautau.policy.draws import Draw
from tautau.runs.schedule import run_all
from tautau.runs.store import Store
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.transcript import Failed, Transcript


def traffic(domain: Domain, count: int) -> Domain:
    """The domain with the experiment's tasks alone. A business draws new customers for it; an
    official domain has only its own tasks to spare."""
    source: Domain
    if isinstance(domain, GeneratedDomain):
        source = domain.other_customers("live")
        tasks = source.tasks()
    else:
        source, by_id = domain, {task.id: task for task in domain.tasks()}
        tasks = [by_id[name] for name in Draw(domain.name).order("live", by_id)]
    if count > len(tasks) // 2:
        raise InputError(f"--live: {domain.name} can spare {len(tasks) // 2} tasks at most.")
    return replace(source, all_tasks=tasks[:count], splits={})


def without_traffic(settings: Settings, count: int) -> Settings:
    """Settings that score none of the experiment's tasks."""
    if not count:
        return settings
    domain = load_domain(settings.domain, data_dir=settings.data_dir)
    shown = {task.id for task in traffic(domain, count).tasks()}
    everything = settings.model_copy(update={"num_tasks": None}).select(domain)
    left = [task.id for task in everything if task.id not in shown]
    if not left:
        raise InputError("--live takes every task that was chosen for scoring. Choose others.")
    return (
        settings if len(left) == len(everything) else settings.model_copy(update={"task_ids": left})
    )


async def experiment(
    domain: Domain, agent: Agent, store: Store, settings: Settings, client: Client
) -> str:
    """Hold and grade the conversations, keep them in the run, and return what the builder sees."""
    cases: dict[int, Json] = {}
    shown: dict[int, str] = {}
    tasks, wording = domain.tasks(), settings.words()

    async def work(number: int) -> bool:
        task = tasks[number]
        conversation = Conversation(domain.start(task), settings.limits(domain), task.history)
        trial = Trial(domain, client, conversation, settings.seed, wording=wording)
        await trial.hold(agent, trial.customer(task, settings))
        transcript, score = trial.transcript(task.id, 0), None
        judge = trial.caller(settings.judge, "judge") if settings.judge else None
        if transcript.gradable:
            with contextlib.suppress(Failed, Ungradable):
                verdict = await graded(lambda: domain, task, transcript, judge)
                score = (await with_house_rules(verdict, transcript, store, lambda: judge)).reward
        for usage in transcript.usage:
            store.spend(replace(usage, role="live experiment"))
        cases[number] = {"score": score, "transcript": adapter(Transcript).dump_python(transcript)}
        store.note("live", [cases[done] for done in sorted(cases)])
        heading = f"Case {number + 1}: {'not scored' if score is None else f'score {score:g}'}"
        shown[number] = "\n  ".join([heading, *overheard(transcript)])
        return True

    await run_all(range(len(tasks)), work, settings.max_concurrency)
    return "\n\n".join(shown[number] for number in sorted(shown))


def overheard(transcript: Transcript) -> Iterator[str]:
    """What was said. The records, the customer's brief and the grader's findings stay sealed."""
    for message in transcript.messages:
        if message.is_speech:
            yield f"{'customer' if message.by == 'user' else 'agent'}: {message.words}"
        elif message.by == "agent":
            yield from (f"agent calls {call.name}" for call in message.calls)
    if transcript.failure and transcript.failure.owner == "agent":
        yield "(the agent stopped responding)"
