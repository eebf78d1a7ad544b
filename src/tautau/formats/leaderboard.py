"""A submission to the τ-bench leaderboard: preparing one, and checking one."""

import datetime
import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BaseModel, ConfigDict, Field

import tautau
from tautau.domains.registry import load_domain
from tautau.errors import InputError
from tautau.evaluation.report import report
from tautau.evaluation.settings import USUAL_AGENT
from tautau.files import read_json, validate
from tautau.formats.document import Info, RunNotes
from tautau.formats.layouts import write_document, write_json
from tautau.formats.reading import as_run
from tautau.formats.writing import document_at
from tautau.world.data import Json
from tautau.world.tasks import Task

FILE, TRAJECTORIES = "submission.json", "trajectories"
DOMAINS = ("retail", "airline", "telecom", "banking_knowledge")
Percent = Annotated[float, Field(ge=0, le=100)]
Name = Annotated[str, Field(min_length=1)]


class _Closed(BaseModel):
    model_config = ConfigDict(extra="forbid")


class _Contact(_Closed):
    email: str | None = None
    name: str | None = None
    github: str | None = None


class _Scores(_Closed):
    pass_1: Percent | None = None
    pass_2: Percent | None = None
    pass_3: Percent | None = None
    pass_4: Percent | None = None
    cost: Annotated[float, Field(ge=0)] | None = None
    retrieval_config: str | None = None


class _Verification(_Closed):
    modified_prompts: bool | None = None
    omitted_questions: bool | None = None
    details: str | None = None


class _Methodology(_Closed):
    evaluation_date: datetime.date | None = None
    tau2_bench_version: str | None = None
    user_simulator: str | None = None
    notes: str | None = None
    verification: _Verification | None = None


class _Reference(_Closed):
    title: str
    url: str
    type: str | None = None


class _Release(_Closed):
    release_date: datetime.date | None = None
    announcement_url: str | None = None
    announcement_title: str | None = None


class Submission(BaseModel):
    model_name: Name
    model_organization: Name
    submitting_organization: Name
    submission_date: datetime.date
    submission_type: Literal["standard", "custom"] = "standard"
    modality: Literal["text", "voice"] = "text"
    contact_info: _Contact
    results: dict[Literal["retail", "airline", "telecom", "banking_knowledge"], _Scores | None]
    is_new: bool = False
    trajectories_available: bool = False
    trajectory_files: dict[str, str] | None = None
    references: list[_Reference] | None = None
    methodology: _Methodology | None = None
    model_release: _Release | None = None
    voice_config: Json | None = None
    interaction_metrics: Json | None = None


@dataclass(frozen=True)
class Entry:
    """The conversations of one domain."""

    path: Path
    document: Json
    info: Info
    tasks: list[Task]
    figures: Json

    @classmethod
    def read(cls, path: Path) -> Self:
        document = document_at(path)
        with as_run(document, path) as store:
            info = validate(Info, document["info"], path)
            return cls(path, document, info, store.tasks(), report(store))

    @property
    def domain(self) -> str:
        return self.info.environment_info.domain_name

    @property
    def notes(self) -> RunNotes:
        return self.info.tautau or RunNotes()

    @property
    def is_custom(self) -> bool:
        return self.notes.submission_type == "custom" or self.figures["agent"] != USUAL_AGENT

    def scores(self) -> Json:
        chances = (self.figures["pass_hat_k"] or {}).items()
        passes = {f"pass_{k}": 100 * chance for k, chance in chances if int(k) <= 4}
        more = {"cost": self.figures["mean_agent_cost"]}
        return passes | more | {"retrieval_config": self.info.retrieval_config}

    def problems(self, data_dir: Path | None) -> Iterator[str]:
        """What keeps it off the leaderboard."""
        counts = self.figures["conversations"]
        if self.figures["ground_truth"]:
            yield "its agent was shown the gold actions"
        if self.figures["voice"] and self.figures["voice"]["preset"] != "regular":
            yield "its calls are not of --speech-complexity regular"
        for gap in counts["missing"][:3]:
            yield f"task {gap['task']}, trial {gap['trial']} is missing"
        if counts["graded"] < counts["planned"]:
            yield f"only {counts['graded']} of {counts['planned']} conversations are graded"
        if self.domain not in DOMAINS:
            yield f"the leaderboard has no domain {self.domain}, only {', '.join(DOMAINS)}"
            return
        base, own = (
            {task.id: replace(task, source=None, setup=_set(task.setup)) for task in tasks}
            for tasks in (load_domain(self.domain, data_dir=data_dir).tasks(), self.tasks)
        )
        for names, trouble in (
            ([name for name in base if name not in own], "of the base split are missing"),
            ([name for name in own if name not in base], "are not of the base split"),
            ([name for name in own if own[name] != base.get(name, own[name])], "are altered"),
        ):
            if names:
                yield f"{len(names)} tasks {trouble}: {', '.join(names[:3])}"


def _set(setup: Json | None) -> Json | None:
    """The original writes out the nulls that its task files leave unsaid."""
    return {key: value for key, value in (setup or {}).items() if value is not None} or None


def verify(entries: Sequence[Entry], data_dir: Path | None) -> list[str]:
    return [f"{entry.path}: {problem}" for entry in entries for problem in entry.problems(data_dir)]


def mismatches(entries: Sequence[Entry]) -> Iterator[str]:
    """A submission has each domain once, and the same two models throughout."""
    for number, entry in enumerate(entries):
        if twin := next((e for e in entries[:number] if e.domain == entry.domain), None):
            yield f"{twin.path} and {entry.path} are both of {entry.domain}"
        if entry.figures["modality"] != entries[0].figures["modality"]:
            yield f"one of {entries[0].path} and {entry.path} is text and the other voice"
        for role in ("agent_info", "user_info"):
            ours, first = getattr(entry.info, role), getattr(entries[0].info, role)
            if (ours.llm, ours.llm_args) != (first.llm, first.llm_args):
                yield f"{entries[0].path} and {entry.path} differ in the model of {role}"


def prepare(entries: Sequence[Entry], details: Json, out: Path) -> tuple[Path, Submission]:
    """`details` holds the names of the model and the organisations, and the contact."""
    today = datetime.date.today()
    judges = sorted({entry.notes.judge_llm for entry in entries if entry.notes.judge_llm})
    ours = any(entry.info.tautau for entry in entries)
    notes = f"Run with tautau {tautau.__version__}. Judge: {', '.join(judges) or 'none'}."
    reworded = any(
        e.notes.no_policy
        or e.notes.wording in ("tautau", "edited")
        or e.info.user_info.persona_config
        for e in entries
    )
    fields = {
        **details,
        "submission_date": today,
        "submission_type": "custom" if any(entry.is_custom for entry in entries) else "standard",
        "results": {entry.domain: entry.scores() for entry in entries},
        "is_new": True,
        "trajectories_available": True,
        "trajectory_files": {entry.domain: f"{entry.domain}.json" for entry in entries},
        "methodology": {
            "user_simulator": entries[0].info.user_info.llm,
            "notes": notes if ours else None,
            "verification": {"modified_prompts": reworded if ours else None},
        },
    }
    if is_voice := entries[0].figures["modality"] == "voice":
        fields |= _voice_fields(entries)
    submission = validate(Submission, fields, FILE)
    parts = (submission.model_name.rpartition("/")[2], submission.submitting_organization)
    slugs = (re.sub(r"[^a-z0-9]+", "-", part.lower()).strip("-")[:80] for part in parts)
    folder = out / "_".join((*slugs, today.isoformat()))
    if folder.exists():
        raise InputError(f"{folder} exists. Remove it, or choose another --output.")
    for entry in entries:
        name = fields["trajectory_files"][entry.domain]
        write_document(entry.document, folder / TRAJECTORIES / name, folder_layout=is_voice)
    write_json(submission.model_dump(mode="json", exclude_none=True), folder / FILE, indent=2)
    return folder, submission


def _voice_fields(entries: Sequence[Entry]) -> Json:
    from tautau.formats.interaction import interaction_of

    config = entries[0].info.audio_native_config or {}
    stated = ("provider", "model", "tick_duration_seconds", "max_steps_seconds")
    return {
        "modality": "voice",
        "trajectory_files": {entry.domain: entry.domain for entry in entries},
        "voice_config": {name: config.get(name) for name in stated},
        "interaction_metrics": interaction_of([entry.path for entry in entries]),
    }


def check(folder: Path, data_dir: Path | None) -> list[str]:
    """The problems of a prepared submission. Each figure is worked out again."""
    if not (folder / FILE).is_file():
        inside = next(folder.glob(f"*/{FILE}"), None)
        raise InputError(f"{folder} has no {FILE}." + (f" Try {inside.parent}." if inside else ""))
    submission = validate(Submission, read_json(folder / FILE), folder / FILE)
    entries = [Entry.read(path) for path in sorted((folder / TRAJECTORIES).glob("[!.]*"))]
    problems = [*verify(entries, data_dir), *mismatches(entries)]
    claimed: dict[str, _Scores] = {name: s for name, s in submission.results.items() if s}
    found = {entry.domain: entry for entry in entries}
    problems += [f"{name} has scores but no trajectories" for name in claimed if name not in found]
    problems += [f"{name} has trajectories but no scores" for name in found if name not in claimed]
    for name in claimed.keys() & found.keys():
        true = found[name].scores()
        for key, stated in claimed[name].model_dump(exclude_none=True).items():
            if not _agrees(stated, true.get(key), 0.051 if key.startswith("pass") else 0.0051):
                problems.append(f"{name}: {key} is given as {stated}, but is {true.get(key)}")
    if submission.submission_type == "standard" and any(entry.is_custom for entry in entries):
        problems.append("its prompts or its agent are not the original's, so it must be custom")
    return problems if claimed else [*problems, "it has no results"]


def _agrees(stated: object, true: object, rounding: float) -> bool:
    if isinstance(stated, float) and isinstance(true, float):
        return math.isclose(stated, true, abs_tol=rounding)
    return stated == true
