"""A batch: builds that are planned together, as a suite's and a study's are.

Its folder holds the plan, any brief, and a run for each job that has begun.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import ClassVar, Protocol, TypeVar

from tautau.engagement.suites.jobs import Job
from tautau.files import appearing, read_text
from tautau.world.data import Json

_BRIEF = "brief.md"
J = TypeVar("J", bound=Job)


class Batch(Protocol):
    TITLE: ClassVar[str]
    FILE: ClassVar[str]  # which holds the plan
    # If so, --max-cost is for all jobs together, and workers take whole jobs. If not, each job has
    # both to itself.
    IS_POOLED: ClassVar[bool]

    @property
    def jobs(self) -> Sequence[Job]:
        """In the order in which they start. They have one builder."""

    def stored(self) -> Json:
        """With no key."""


def keep(folder: Path, batch: Batch) -> None:
    """The plan appears whole or not at all. The brief is copied once, so all jobs get the same."""
    if (brief := batch.jobs[0].order.brief) and not (folder / _BRIEF).exists():
        (folder / _BRIEF).write_text(read_text(brief), encoding="utf-8")
    with appearing(folder / batch.FILE) as partial:
        partial.touch(0o600)  # it may hold a private seed
        partial.write_text(json.dumps(batch.stored()), encoding="utf-8")


def discard(folder: Path, batch: Batch) -> None:
    for name in (batch.FILE, _BRIEF):
        (folder / name).unlink(missing_ok=True)


def briefed(folder: Path, job: J) -> J:
    """The job with the brief that the folder keeps."""
    brief = folder / _BRIEF
    return replace(job, order=replace(job.order, brief=brief)) if brief.is_file() else job
