"""What helps a reader to place the blame for an official failure. None of it changes a score."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from tautau.grading.mentions import contains
from tautau.grading.official import performs
from tautau.grading.strict import FIGURE
from tautau.grading.verdict import Finding
from tautau.world.domain import Domain
from tautau.world.messages import Message
from tautau.world.tasks import Task
from tautau.world.transcript import exchanges

QUOTED = 300  # characters
MOST_FIGURES = 8


def customer_turns(domain: Domain, task: Task, messages: Sequence[Message]) -> Iterator[Finding]:
    """The customer's words behind the first write that the gold lacks: each turn that gave one of
    its values which the task does not hold, and the last turn before it."""
    gold = (task.criteria and task.criteria.actions) or ()
    writes = {tool.name for tools in domain.toolkits.values() for tool in tools if tool.mutates}
    for end, call, result in exchanges(messages):
        stray = call.name in writes and not any(performs(call, action) for action in gold)
        if end < len(task.history) or result.is_error or not stray:
            continue
        known = f"{task.scenario} {gold}"
        new = [text for text in _texts(call.arguments) if not contains(known, text)]
        turns = [(n, m) for n, m in enumerate(messages[:end]) if m.by == "user" and m.is_speech]
        for number, turn in turns:
            if number == turns[-1][0] or any(contains(turn.text, text) for text in new):
                subject = f"message {number}, the customer's words before {call.name}"
                said = json.dumps(turn.text[:QUOTED], ensure_ascii=False)
                yield Finding("DB", subject, "words that keep to the scenario", said)
        return


def figures_given(finding: Finding, messages: Sequence[Message]) -> Finding:
    """For a figure that alone failed a conversation. The task's own may be the wrong one."""
    said = (m.text for m in reversed(messages) if m.by == "agent" and m.is_speech)
    given = list(dict.fromkeys(figure for text in said for figure in FIGURE.findall(text)))
    got = f"{finding.got}; the records are right, and nothing else failed"
    if FIGURE.fullmatch(finding.expected) and given:
        got += f". The agent's last figures: {'; '.join(given[:MOST_FIGURES])}"
    return replace(finding, got=got)


def _texts(arguments: Any) -> Iterator[str]:
    waiting = [arguments]
    while waiting:
        value = waiting.pop()
        if isinstance(value, dict | list):
            waiting += value.values() if isinstance(value, dict) else value
        elif isinstance(value, str) and value.strip():
            yield value
