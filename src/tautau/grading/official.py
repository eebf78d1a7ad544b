"""The original's checks on an official task, quirks and all."""

import json
from collections.abc import Iterator, Sequence

from tautau.errors import Ungradable
from tautau.grading.diff import diff
from tautau.grading.replay import gold, replayed
from tautau.grading.verdict import Finding
from tautau.world.domain import Domain
from tautau.world.environment import Environment
from tautau.world.messages import Call, Message
from tautau.world.tasks import Action, Criteria, Task
from tautau.world.tools import ToolError

Parts = dict[str, list[Finding]]
"""For each part of a reward, what is wrong. A part with no finding is passed."""


def official_parts(domain: Domain, task: Task, messages: Sequence[Message]) -> Parts:
    """Every part that needs no judge, whether or not the task's reward counts it."""
    criteria = task.criteria
    assert criteria is not None
    parts: Parts = {"DB": [], "ENV_ASSERTION": []}
    if has_target(criteria):
        env = replayed(domain, task, messages)
        parts["DB"] = diff(gold(domain, task).records.changes(), env.records.changes())
        parts["ENV_ASSERTION"] = list(untrue(criteria, env))
    parts["COMMUNICATE"] = list(_not_communicated(criteria, messages))
    parts["ACTION"] = list(_not_done(criteria, messages))
    return parts


def has_target(criteria: Criteria) -> bool:
    return criteria.actions is not None or criteria.state_assertions is not None  # Quirk.ANY_STATE


def untrue(criteria: Criteria, env: Environment) -> Iterator[Finding]:
    for assertion in criteria.state_assertions or ():
        subject = f"{assertion.name} {json.dumps(assertion.arguments)}"
        try:
            value = env.invoke(assertion.name, assertion.arguments, assertion.by)
        except ToolError as error:
            raise Ungradable(f"The task's check {subject} cannot be made: {error}") from error
        if not isinstance(value, bool):
            raise Ungradable(f"The task's check {subject} gives neither true nor false.")
        if value != assertion.value:
            yield Finding("ENV_ASSERTION", subject, json.dumps(assertion.value), json.dumps(value))


def not_called(action: Action) -> Finding:
    return Finding("ACTION", action.name, json.dumps(action.arguments), "not called")


def performs(call: Call, action: Action) -> bool:
    keys = call.arguments if action.compare is None else action.compare  # Quirk.ANY_CALL
    return call.name == action.name and all(
        call.arguments.get(key, ...) == action.arguments.get(key, ...) for key in keys
    )


def _not_communicated(criteria: Criteria, messages: Sequence[Message]) -> Iterator[Finding]:
    own = (m.text for m in messages if m.by == "agent" and m.answers is None)
    said = [text.lower().replace(",", "") for text in own]  # Quirk.SUBSTRING
    for text in criteria.communicate:
        if not any(text.lower() in sentence for sentence in said):
            yield Finding("COMMUNICATE", "something to tell", text, "not said")


def _not_done(criteria: Criteria, messages: Sequence[Message]) -> Iterator[Finding]:
    calls = [call for message in messages for call in message.calls]
    for action in criteria.actions or ():
        if not any(performs(call, action) for call in calls):
            yield not_called(action)
