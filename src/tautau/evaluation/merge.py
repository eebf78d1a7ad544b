"""Joining the shards of a run into the run that one process would have made."""

import contextlib
import shutil
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from pathlib import Path

from tautau.errors import InputError
from tautau.evaluation.run import changed_flags, stored_settings
from tautau.files import appearing
from tautau.runs.shards import Shard, require_all
from tautau.runs.store import SUBMISSION, Store, require_free

# What else decides a score, and what a user would call it.
_ALIKE = {
    "kind": "command",
    "domain": "domain or data",
    "engagement": "engagement",
    "operation_enabled": "engagement",
    "submission": "submission",
    "sandbox": "--sandbox",
    "turn_seconds": "--turn-seconds",
    "regraded_by": "judge",
    "fresh_tasks": "set of tasks",
}


def merge(runs: Sequence[Path], out: Path) -> None:
    """The shards are left as they are. What they lack, `resume` holds in the merged run."""
    require_free(out)
    with contextlib.ExitStack() as stack:
        # For writing, which refuses a shard that is still running.
        folders = dict.fromkeys(run.resolve() for run in runs)
        if len(folders) < len(runs):
            raise InputError("A run is named twice.")
        stores = _in_order([stack.enter_context(Store.open(run, write=True)) for run in runs])
        first, *others = stores
        for other in others:
            if differences := list(_differences(first, other)):
                raise InputError(
                    f"{first.folder} and {other.folder} are not of one run: they differ in "
                    f"{', '.join(differences)}."
                )
        rounds = zip_longest(*(store.tasks() for store in stores))
        tasks = [task for dealt in rounds for task in dealt if task is not None]
        notes = first.notes()
        notes["settings"]["shard"] = notes["stopped"] = None
        with appearing(out.resolve()) as partial, Store.create(partial, tasks, **notes) as merged:
            for store in stores:
                _copy(store, merged)
            if (first.folder / SUBMISSION).is_dir():
                shutil.copytree(first.folder / SUBMISSION, partial / SUBMISSION, symlinks=True)


def _in_order(stores: list[Store]) -> list[Store]:
    shards = []
    for store in stores:
        if not (text := store.about("settings").get("shard")):
            raise InputError(f"{store.folder} is not a shard: it was run without --shard.")
        shards.append(Shard.parse(text))
    require_all([(store.folder, shard) for store, shard in zip(stores, shards, strict=True)])
    return sorted(stores, key=lambda store: shards[stores.index(store)].index)


def _differences(first: Store, other: Store) -> Iterator[str]:
    one, two = (stored_settings(store, shard="1/1") for store in (first, other))
    yield from changed_flags(one, two)
    if one.num_trials != two.num_trials:
        yield "--num-trials"
    yield from dict.fromkeys(v for k, v in _ALIKE.items() if first.about(k) != other.about(k))


def _copy(shard: Store, merged: Store) -> None:
    for usage in shard.spending():
        merged.spend(usage)
    for attempt in shard.attempts():
        old, attempt.id = attempt.id, merged.add(shard.transcript(attempt)).id
        merged.update(attempt)
        for log in shard.folder.glob(f"artifacts/{old}-*"):
            (logs := merged.folder / "artifacts").mkdir(exist_ok=True)
            shutil.copyfile(log, logs / f"{attempt.id}-{log.name.partition('-')[2]}")
