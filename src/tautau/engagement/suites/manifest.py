"""A suite's plan, as its folder keeps it."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import ClassVar

from tautau.engagement.suites.batch import briefed
from tautau.engagement.suites.jobs import SuiteJob
from tautau.errors import InputError
from tautau.files import read_json, validate
from tautau.runs.store import SUITE_FILE
from tautau.world.data import Json

VERSION = 1


@dataclass(frozen=True)
class Manifest:
    """A batch."""

    TITLE: ClassVar[str] = "Suite"
    FILE: ClassVar[str] = SUITE_FILE
    IS_POOLED: ClassVar[bool] = True

    suite: str
    size: int  # how many engagements the whole suite has
    jobs: list[SuiteJob]
    overrides: list[str] = field(default_factory=list)  # the flags that make it not the usual suite
    shard: str | None = None

    def stored(self) -> Json:
        return {"version": VERSION, **vars(self), "jobs": [job.stored() for job in self.jobs]}


def read(folder: Path) -> Manifest:
    path = folder / SUITE_FILE
    stored = validate(dict[str, object], read_json(path), path)
    if (version := stored.pop("version", None)) != VERSION:
        raise InputError(f"{path} has format {version}, and this tautau reads {VERSION}.")
    manifest = validate(Manifest, stored, path)
    return replace(manifest, jobs=[briefed(folder, job) for job in manifest.jobs])
