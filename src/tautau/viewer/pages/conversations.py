"""The grid of tasks by trials, and one conversation."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import zip_longest

from tautau.evaluation.report import planned_trials, result_of
from tautau.evaluation.tally import credits_of, total
from tautau.runs.stats import succeeded
from tautau.runs.store import Attempt, Result, Store
from tautau.viewer.library import NotFound
from tautau.viewer.pages.calls import call_of
from tautau.viewer.pages.visit import Visit, facts_by_id, resting
from tautau.world.data import Json
from tautau.world.messages import Call, Message
from tautau.world.transcript import exchanges

ROWS, CELLS = 50, 600  # on a page
STATES = ("failed", "ungraded", "passed", "missing")
FILTERS = {
    "": "All",
    "failed": "Failed",
    "unsteady": "Unsteady",
    "passed": "Passed",
    "ungraded": "Ungraded",
}


@dataclass
class Row:
    task: str
    cells: list[Result | None]
    states: list[str] = field(init=False)

    def __post_init__(self) -> None:
        self.states = [state_of(cell) for cell in self.cells]

    @property
    def opens(self) -> int | None:
        """The trial to look at first."""
        ranked = (self.states.index(state) for state in STATES[:-1] if state in self.states)
        return next(ranked, None)

    def is_among(self, name: str) -> bool:
        states = set(self.states)
        return {
            "failed": "failed" in states,
            "unsteady": {"passed", "failed"} <= states,
            "passed": states == {"passed"},
            "ungraded": bool(states & {"ungraded", "missing"}),
        }.get(name, True)


def state_of(result: Result | None) -> str:
    if result is None or result.reward is None:
        return "ungraded" if result else "missing"
    return "passed" if succeeded(result.reward) else "failed"


def rows_of(store: Store, results: Sequence[Result]) -> list[Row]:
    held = {(result.task_id, result.trial): result for result in results}
    plan = planned_trials(store, results).items()
    return [Row(task, [held.get((task, n)) for n in range(trials)]) for task, trials in plan]


def grid(visit: Visit) -> Json:
    store, words = visit.store, visit.get("q")
    rows = rows_of(store, visit.run.results)
    trials = max((len(row.cells) for row in rows), default=1)
    if request := visit.get("request"):
        rows = [row for row in rows if row.task.rpartition("-")[0] == request]
    if words:
        found = store.mentioning(words)
        rows = [
            row
            for row in rows
            if words.lower() in row.task.lower() or any(c and c.id in found for c in row.cells)
        ]
    if fact := visit.get("fact"):
        rests = set(visit.run.kept(resting).get(fact, ()))
        rows = [row for row in rows if row.task in rests]
    if cause := visit.get("cause"):
        struck = {f["task"] for f in visit.failures if cause in (f["cause"], *f["of"])}
        rows = [row for row in rows if row.task in struck]
    counts = {name: sum(row.is_among(name) for row in rows) for name in FILTERS}
    rows = [row for row in rows if row.is_among(visit.get("show"))]
    leaf = visit.leaf(rows, max(5, min(ROWS, CELLS // trials)))
    notes = {row.task: _trouble(store, row) for row in leaf.items}
    return {"leaf": leaf, "trials": trials, "counts": counts, "FILTERS": FILTERS, "notes": notes}


def _trouble(store: Store, row: Row) -> Attempt | None:
    """The first trial that did not pass."""
    bad = (n for n, state in enumerate(row.states) if state in ("failed", "ungraded"))
    trial = next(bad, None)
    return None if trial is None else store.tries(row.task, trial)[-1]


def conversation(visit: Visit) -> Json:
    store, name, trial = visit.store, visit.query.get("task", ""), visit.number("trial")
    if not (tries := store.tries(name, trial)):
        raise NotFound(f"This run has no conversation for task {name}, trial {trial}.")
    number = min(max(visit.number("try", len(tries)), 1), len(tries))
    results, ids = visit.run.results, store.task_ids()
    order = {task: place for place, task in enumerate(ids)}
    here = (order[name], trial)
    failed = sorted((order[r.task_id], r.trial) for r in results if state_of(r) != "passed")
    around = [key for key in failed if key < here][-1:], [key for key in failed if key > here][:1]
    previous, following = (
        keys and visit.link("conversation", task=ids[keys[0][0]], trial=keys[0][1])
        for keys in around
    )
    own = {result.trial: result for result in results if result.task_id == name}
    return {
        "talk": talk(store, tries[number - 1]),
        "row": Row(name, [own.get(n) for n in range(max(own) + 1)]),
        "tries": len(tries),
        "number": number,
        "previous": previous,
        "following": following,
        "facts": visit.run.kept(facts_by_id),
    }


def cause(visit: Visit) -> Json:
    key = visit.query.get("task"), visit.number("trial")
    failure = next((f for f in visit.failures if (f["task"], f["trial"]) == key), None)
    return {"failure": failure, "suspects": visit.suspects}


def talk(store: Store, attempt: Attempt) -> Json:
    """All that templates/talk.html shows of one conversation."""
    transcript, verdict = store.transcript(attempt), attempt.verdict
    findings: dict[str, list[object]] = {}
    for finding in verdict.findings if verdict else ():
        findings.setdefault(finding.part, []).append(finding)
    spent = [
        {
            "role": role,
            "calls": len(calls := [usage for usage in attempt.usage if usage.role == role]),
            "input_tokens": total(usage.input_tokens for usage in calls),
            "output_tokens": total(usage.output_tokens for usage in calls),
            "cost": total(usage.cost for usage in calls),
        }
        for role in dict.fromkeys(usage.role for usage in attempt.usage)
    ]
    return {
        "attempt": attempt,
        "state": state_of(result_of(attempt)),
        "transcript": transcript,
        "task": store.task(attempt.task_id),
        "turns": list(_turns(transcript.messages)),
        "call": call_of(store, attempt, transcript.timeline),
        "findings": findings,
        "usage": {each["role"]: each for each in spent},
        "cost": total(usage.cost for usage in attempt.usage),
        "credits": credits_of(attempt),
    }


def _turns(messages: Sequence[Message]) -> Iterator[Json]:
    """Each message with the results of its calls."""
    results: dict[int, list[Message]] = {}
    for index, _, result in exchanges(messages):
        asker = next(n for n in range(index, -1, -1) if messages[n].answers is None)
        results.setdefault(asker, []).append(result)
    for number, message in enumerate(messages):
        if message.answers is None:
            calls: list[tuple[Call, Message | None]]
            calls = list(zip_longest(message.calls, results.get(number, ())))
            yield {"number": number, "message": message, "calls": calls}
