"""The two verdicts on an official task: the original's, quirks and all, and a strict one."""

import json
import math
from collections.abc import Iterator, Sequence

from tautau.grading.diff import diff
from tautau.grading.replay import replay
from tautau.grading.verdict import Finding, Verdict, cut_short
from tautau.world.domain import Domain
from tautau.world.messages import Call, Message
from tautau.world.records import Changes
from tautau.world.tasks import Action, Criteria, Task
from tautau.world.transcript import NORMAL_ENDS, exchanges


def grade_official(
    domain: Domain,
    task: Task,
    messages: Sequence[Message],
    ended: str,
    judged: Sequence[Finding] | None,
) -> Verdict:
    """`judged` holds the assertions that a judge found unmet; None leaves assertions out."""
    criteria = task.criteria
    assert criteria is not None
    if ended not in NORMAL_ENDS:
        return Verdict(0.0, 0.0, findings=(cut_short(ended),))
    env = domain.start(task)
    replay(env, messages)
    wrong_records = diff(gold_changes(domain, task), env.records.changes())
    found = {
        # With no actions at all, not even an empty list, the original lets any state pass.
        "DB": [] if criteria.actions is None else wrong_records,
        "COMMUNICATE": list(_not_communicated(criteria, messages)),
        "ACTION": list(_not_done(criteria, messages)),
    }
    if judged is not None:
        found["NL_ASSERTION"] = list(judged)
    parts = {name: float(not findings) for name, findings in found.items()}
    official = float(math.prod(parts.get(name, 1.0) for name in criteria.basis))
    findings = [finding for name in criteria.basis for finding in found.get(name, ())]
    if official and not any(not result.is_error for _, _, result in exchanges(messages)):
        findings.append(Finding("STRICT", "tools", "a look at the records", "no successful call"))
    return Verdict(official, float(not findings), parts, tuple(findings))


def gold_changes(domain: Domain, task: Task) -> Changes:
    """What the gold actions do. One that fails is passed over, as in the original."""
    env = domain.start(task)
    for action in (task.criteria and task.criteria.actions) or ():
        env.call(action.name, action.arguments, action.by)
    return env.records.changes()


def _not_communicated(criteria: Criteria, messages: Sequence[Message]) -> Iterator[Finding]:
    # A substring of any agent text counts, even of one that the customer never received.
    own = (m.text for m in messages if m.by == "agent" and m.answers is None)
    said = [text.lower().replace(",", "") for text in own]
    for text in criteria.communicate:
        if not any(text.lower() in sentence for sentence in said):
            yield Finding("COMMUNICATE", "something to tell", text, "not said")


def _not_done(criteria: Criteria, messages: Sequence[Message]) -> Iterator[Finding]:
    calls = [call for message in messages for call in message.calls]
    for action in criteria.actions or ():
        if not any(_performs(call, action) for call in calls):
            yield Finding("ACTION", action.name, json.dumps(action.arguments), "not called")


def _performs(call: Call, action: Action) -> bool:
    """Whoever made the call, and whether or not it worked. By default only its own keys count."""
    keys = call.arguments if action.compare is None else action.compare
    return call.name == action.name and all(
        call.arguments.get(key, ...) == action.arguments.get(key, ...) for key in keys
    )
