"""A suite's folder: what was planned, and a run for each engagement that has begun."""

import json
import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from tautau.engagement.suites.jobs import Job
from tautau.errors import InputError
from tautau.files import read_json, read_text, validate
from tautau.runs.store import SUITE_FILE
from tautau.world.data import Json

VERSION = 1
_BRIEF = "brief.md"


@dataclass(frozen=True)
class Manifest:
    suite: str
    size: int  # how many engagements the whole suite has
    jobs: list[Job]
    overrides: list[str] = field(default_factory=list)  # the flags that make it not the usual suite
    shard: str | None = None

    def stored(self) -> Json:
        return {"version": VERSION, **vars(self), "jobs": [job.stored() for job in self.jobs]}


def create(folder: Path, manifest: Manifest) -> Manifest:
    """The file appears whole or not at all. Returns the manifest, with its brief kept here."""
    brief, partial = manifest.jobs[0].order.brief, folder / f".{SUITE_FILE}.partial"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if brief:
            (folder / _BRIEF).write_text(read_text(brief), encoding="utf-8")
        # Only its owner may read it: it may hold a private seed.
        flags = os.O_WRONLY | os.O_CREAT | os.O_TRUNC
        with open(os.open(partial, flags, 0o600), "w", encoding="utf-8") as file:
            json.dump(manifest.stored(), file)
        partial.rename(folder / SUITE_FILE)
    except OSError as error:
        raise InputError(f"{folder}: cannot keep a suite there: {error.strerror}") from error
    return _with_brief(folder, manifest)


def discard(folder: Path) -> None:
    for name in (SUITE_FILE, _BRIEF):
        (folder / name).unlink(missing_ok=True)


def read(folder: Path) -> Manifest:
    path = folder / SUITE_FILE
    stored = validate(dict[str, object], read_json(path), path)
    if (version := stored.pop("version", None)) != VERSION:
        raise InputError(f"{path} has format {version}, and this tautau reads {VERSION}.")
    return _with_brief(folder, validate(Manifest, stored, path))


def _with_brief(folder: Path, manifest: Manifest) -> Manifest:
    if not (brief := folder / _BRIEF).is_file():
        return manifest
    jobs = [replace(job, order=replace(job.order, brief=brief)) for job in manifest.jobs]
    return replace(manifest, jobs=jobs)
