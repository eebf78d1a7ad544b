"""Runs of the reference with chosen mistakes, played in this process."""

import random
from dataclasses import replace
from pathlib import Path

from tautau.evaluation.settings import Settings
from tautau.grading.generated import grade_generated
from tautau.grading.verdict import Finding, Verdict
from tautau.runs.store import Store
from tautau.world.messages import Message
from tautau.world.tasks import Task
from tautau.world.transcript import Failure, Transcript
from tests.support import play


def new_store(domain, /, tasks, folder=None, trials=1, **about):
    about = {
        "kind": "run",
        "domain": {"name": domain.name, "digest": domain.digest},
        "settings": Settings(domain=domain.name, num_trials=trials).stored(),
        "facts": domain.facts(),
        **about,
    }
    if folder is None:
        return Store.in_memory(Path(domain.name), tasks, **about)
    return Store.create(folder, tasks, **about)


def keep(store, transcript, verdict):
    attempt = store.add(transcript)
    attempt.verdict = verdict
    store.update(attempt)
    return attempt


async def misbelieving(
    domain, /, wrong, tasks=None, folder=None, trials=1, slips=0.0, quick=False, **about
):
    """`wrong` names facts, or maps them to values. A slip loses one of the changed fields. With
    `quick`, a task that rests on no wrong fact is passed without being played."""
    if not isinstance(wrong, dict):
        wrong = {name: domain.wrong_value(name) for name in wrong}
    tasks, draw = tasks or domain.tasks(), random.Random(str(folder and folder.name))
    store = new_store(domain, tasks, folder, trials, **about)
    for task in tasks:
        if quick and wrong.keys().isdisjoint(task.facts):
            keep(store, Transcript(task.id, 0, [], "user_stop"), Verdict(None, 1.0))
            continue
        played, _ = await play(domain, task, facts={**domain.values, **wrong})
        for trial in range(trials):
            transcript = replace(played, trial=trial, changes=dict(played.changes))
            if transcript.changes and draw.random() < slips:
                del transcript.changes[draw.choice(sorted(transcript.changes))]
            keep(store, transcript, grade_generated(task.gold, transcript))
    return store


def resting_on(domain, *facts, others=0):
    rest = [task for task in domain.tasks() if not set(facts) & set(task.facts)]
    return [task for task in domain.tasks() if set(facts) & set(task.facts)] + rest[:others]


def scored(folder, rewards, tasks=None, **about):
    """A run with these rewards for each task. None is a conversation that the provider lost."""
    tasks = tasks or [Task(name, f"Errand {name}") for name in rewards]
    trials = max(map(len, rewards.values()))
    usual = {
        "kind": "run",
        "domain": {"name": "airline", "digest": "d" * 64},
        "settings": Settings(domain="airline", num_trials=trials, user_llm="u").stored(),
    }
    with Store.create(folder, tasks, **usual | about) as store:
        for task, each in rewards.items():
            for trial, reward in enumerate(each):
                said = [Message("agent", "Hello <b>\x1b"), Message("user", "Bye")]
                outage = Failure("provider", "down") if reward is None else None
                found = () if reward else (Finding("DB", "orders/1", "1", "2"),)
                verdict = None if outage else Verdict(reward, reward, {}, found)
                keep(store, Transcript(task, trial, said, "user_stop", failure=outage), verdict)
    return folder
