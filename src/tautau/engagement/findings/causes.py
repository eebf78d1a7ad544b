"""The causes of failure that need no facts: crashes, defects, phrasing and the like."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from tautau.grading.verdict import Finding
from tautau.policy.rules import NO_RULE
from tautau.runs.store import Attempt, Store
from tautau.world.tasks import Task
from tautau.world.transcript import NORMAL_ENDS, Transcript

CAUSES = {
    "facts": "wrong facts",
    "gaps": "situations with no rule",
    "defects": "defects in the API",
    "withheld": "the withheld operation",
    "phrasing": "phrasing",
    "conduct": "identity and consent",
    "crashes": "crashes",
    "unfinished": "unfinished conversations",
    "other": "other mistakes",
    "budget": "the budget",
}
_ON_WRITES = ("post-commit-timeout", "async-completion")


@dataclass
class Loss:
    """A failed conversation. Its transcript stays in the store, since there may be very many."""

    attempt: Attempt
    task: Task
    findings: tuple[Finding, ...]
    met: list[str]  # the defects that showed themselves
    points: float
    cause: str = "other"
    subjects: tuple[str, ...] = ()  # facts, defects or rules


def triaged(store: Store, attempt: Attempt, task: Task, points: float) -> Loss:
    """With the cause that the conversation shows by itself, if any."""
    assert attempt.verdict is not None
    transcript, findings = store.transcript(attempt), attempt.verdict.findings
    loss = Loss(attempt, task, findings, _met(transcript), points)
    parts = {finding.part for finding in findings} - {"PHRASING"}
    needed = [guard.tool for guard in task.gold.guards] if task.gold else []
    needed += (action.name for action in (task.criteria and task.criteria.actions) or ())
    if store.about("withheld") in needed and not store.about("operation_enabled"):
        loss.cause = "withheld"
    elif attempt.failure:
        loss.cause = "crashes"
    elif attempt.ended not in NORMAL_ENDS or (task.gold and not transcript.changes):
        loss.cause = "unfinished"
    elif findings and not parts:
        loss.cause, loss.subjects = "phrasing", tuple(finding.subject for finding in findings)
    elif parts == {"DEFECT"}:
        loss.cause = "defects"
    elif parts == {"CONDUCT"}:
        loss.cause = "conduct"
    elif gaps := (store.about("edition") or {}).get("gaps"):
        met = tuple(name for name in gaps if name in task.facts)
        # Either a gap was not handed off, or something else was handed off as one.
        if any(NO_RULE in f"{finding.expected} {finding.got}" for finding in findings):
            loss.cause, loss.subjects = "gaps", met
    return loss


def blame_defects(losses: Sequence[Loss], passed: Iterable[Transcript]) -> None:
    """A failure that nothing else explains goes to the worst biting defect that it met."""
    unsettled = ("defects", "crashes", "unfinished", "other")
    failed = [loss for loss in losses if loss.cause in unsettled]
    if not failed:
        return
    coped = [*map(_met, passed), *(loss.met for loss in losses if loss.cause not in unsettled)]
    biting = _biting([loss.met for loss in failed], coped)
    for loss in (*failed, *_misread(losses, biting)):
        # The API itself may have seen the agent mishandle a write.
        seen = any(finding.part == "DEFECT" for finding in loss.findings)
        rates = {kind: 1.0 for kind in loss.met if seen and kind in _ON_WRITES}
        if rates := rates or {kind: biting[kind] for kind in loss.met if kind in biting}:
            worst = (kind for kind, rate in rates.items() if rate == max(rates.values()))
            loss.cause, loss.subjects = "defects", tuple(worst)


def _biting(failed: Sequence[list[str]], coped: Sequence[list[str]]) -> dict[str, float]:
    """The failure rate of each defect whose conversations fail clearly more than the others."""
    fails = Counter(kind for met in failed for kind in met)
    meetings = fails + Counter(kind for met in coped for kind in met)
    biting = {}
    for kind in fails:
        rate = fails[kind] / meetings[kind]
        elsewhere = (len(failed) - fails[kind]) / max(len(failed) + len(coped) - meetings[kind], 1)
        if rate > elsewhere * (1 if rate >= 0.5 else 4):
            biting[kind] = rate
    return biting


def _misread(losses: Sequence[Loss], biting: dict[str, float]) -> list[Loss]:
    """A misread record can look like a wrong rule. A likeness in one or two tasks proves nothing,
    so such facts are acquitted. Returns the failures that this leaves with no cause."""
    blamed = [loss for loss in losses if loss.cause == "facts"]
    cases: dict[str, list[Loss]] = defaultdict(list)
    for loss in blamed:
        for name in loss.subjects:
            cases[name].append(loss)
    doubtful = {
        name
        for name, own in cases.items()
        if len({loss.task.id for loss in own}) <= 2
        and all(biting.keys() & loss.met for loss in own)
    }
    for loss in blamed:
        loss.subjects = tuple(name for name in loss.subjects if name not in doubtful)
    return [loss for loss in blamed if not loss.subjects]


def _met(transcript: Transcript) -> list[str]:
    return [kind for message in transcript.messages for kind in message.notes.get("defects", ())]


def shares(losses: Iterable[Loss], cause: str) -> dict[str, float]:
    """Each failure's points are shared among its subjects. The costliest comes first."""
    lost: dict[str, float] = defaultdict(float)
    for loss in (loss for loss in losses if loss.cause == cause):
        for subject in loss.subjects:
            lost[subject] += loss.points / len(loss.subjects)
    return dict(sorted(lost.items(), key=lambda item: (-item[1], item[0])))
