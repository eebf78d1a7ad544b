"""Rebuilding the records: those that a conversation left, and those that the gold leaves."""

from collections.abc import Sequence
from dataclasses import replace

from tautau.errors import Ungradable
from tautau.world.domain import Domain
from tautau.world.environment import Environment
from tautau.world.messages import Message
from tautau.world.tasks import Task
from tautau.world.transcript import exchanges


def replayed(domain: Domain, task: Task, messages: Sequence[Message]) -> Environment:
    """Raises Ungradable if the messages, which include the task's history, are no true record."""
    env = domain.start(replace(task, history=()))
    answered = {id(call) for _, call, _ in exchanges(messages)}
    for index, message in enumerate(messages):
        for call in message.calls:
            if id(call) not in answered and env.writes(call.name):
                raise Ungradable(f"Message {index}: the call to {call.name} has no result.")
    env.replay(messages)
    return env


def mended(domain: Domain, task: Task, messages: Sequence[Message]) -> Environment:
    """What the writes that succeeded would have done with the strict verdict's tools."""
    env = domain.start(replace(task, history=()), mended=True)
    for _, call, result in exchanges(messages):
        if env.writes(call.name) and not result.is_error:
            env.answer(call, result.by)
    return env


def gold(domain: Domain, task: Task, *, mended: bool = False) -> Environment:
    env = domain.start(task, mended=mended)
    for action in (task.criteria and task.criteria.actions) or ():
        env.enact(action)  # Quirk.FAILED_GOLD
    return env
