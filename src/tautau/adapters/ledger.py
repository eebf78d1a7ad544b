"""Keeping episodes as a run, which `report`, `regrade`, `export` and `view` then read."""

import os
import re
import weakref
from collections import Counter
from dataclasses import replace
from pathlib import Path

import tautau
from tautau.adapters.supply import Split, Supply
from tautau.evaluation.run import about_domain
from tautau.evaluation.settings import EPISODES, Settings
from tautau.runs.store import Attempt, Store, lock
from tautau.world.data import Json, digest
from tautau.world.tasks import Task
from tautau.world.transcript import Transcript


class Ledger:
    """The store is open only while it is written, since a caller may come on any thread. The run
    stays locked between times, or a `regrade` could shut out an episode as it ends."""

    def __init__(self, folder: Path, settings: Settings, supply: Supply, stream: Json) -> None:
        self._folder, self._trials = folder.absolute(), Counter[str]()
        if isinstance(supply, Split):
            about = about_domain(supply.domain, settings)
        else:
            name = ",".join(re.sub(r"(?<=@private)-.*", "", Path(of).name) for of in stream["of"])
            about = {"tautau": tautau.__version__, "settings": settings.stored(), "stream": stream}
            about["domain"] = {"name": name, "digest": digest([stream, settings.task_split_name])}
        self._stored = about["settings"]
        with Store.create(self._folder, [], kind=EPISODES, **about):
            pass
        self.close = weakref.finalize(self, os.close, lock(self._folder))

    def add(self, task: Task, transcript: Transcript) -> Attempt:
        """Each episode of a task is its next trial."""
        name, trial = transcript.task_id, self._trials[transcript.task_id]
        with self._open() as store:
            if not trial:
                store.add_task(replace(task, id=name))
            if trial >= self._stored["num_trials"]:
                self._stored["num_trials"] = trial + 1
                store.note("settings", self._stored)
            attempt = store.add(replace(transcript, trial=trial))
        self._trials[name] += 1
        return attempt

    def update(self, attempt: Attempt) -> None:
        with self._open() as store:
            store.update(attempt)

    def _open(self) -> Store:
        return Store.open(self._folder, write=not self.close.alive)  # `write` takes the lock
