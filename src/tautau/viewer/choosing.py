"""Which conversations `--show` means. It is quick to import, for `tautau report`."""

from tautau.errors import unknown
from tautau.runs.stats import succeeded
from tautau.runs.store import Attempt, Store

FAILED = "failed"


def chosen(store: Store, which: str, trial: int | None = None) -> list[Attempt]:
    """A task's conversations, or for `failed` the run's first that did not pass."""
    order = {name: place for place, name in enumerate(store.task_ids())}
    if which not in order and which != FAILED:
        raise unknown("task", which, [FAILED, *order])
    results = [result for result in store.results() if trial in (None, result.trial)]
    results.sort(key=lambda result: (order[result.task_id], result.trial))
    if which in order:
        results = [result for result in results if result.task_id == which]
    else:
        results = [result for result in results if not succeeded(result.reward or 0)][:1]
    return [store.tries(result.task_id, result.trial)[-1] for result in results]
