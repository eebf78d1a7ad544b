"""Any run as a τ² results document."""

import os
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from datetime import datetime
from pathlib import Path

import tautau
from tautau.domains.official.pins import COMMIT
from tautau.errors import InputError
from tautau.evaluation.examiner import trial_seeds
from tautau.evaluation.report import report
from tautau.evaluation.run import stored_settings
from tautau.evaluation.settings import USUAL_AGENT, Settings
from tautau.evaluation.tally import total
from tautau.formats.document import VERSION
from tautau.formats.layouts import RESULTS, read_document, write_document
from tautau.formats.reading import OUTAGE, as_run, is_results
from tautau.grading.verdict import Verdict
from tautau.knowledge.configs import is_official
from tautau.runs.store import FILE, Attempt, Store
from tautau.world.data import Json
from tautau.world.tasks import Task
from tautau.world.tau2 import to_tau2
from tautau.world.transcript import Transcript

_PARTS = ("DB", "ENV_ASSERTION", "NL_ASSERTION", "ACTION", "COMMUNICATE")


def document_at(path: Path) -> Json:
    """A run's document, or a results file's own once it is known to be sound."""
    if is_results(path):
        with as_run(document := read_document(path), path):
            return document
    with Store.open(path) as store:
        return document_of(store)


def export(source: Path, target: Path, folder_layout: bool) -> None:
    """It replaces an earlier export of ours, and nothing else. A folder gets the recordings."""
    if folder_layout and target.exists() and (target.is_file() or any(target.iterdir())):
        raise InputError(f"{target} exists and is not an empty folder. Choose another.")
    if not folder_layout and target.exists() and not _is_export(target):
        raise InputError(f"{target} exists and is no export of tautau's. Choose another name.")
    write_document(document_at(source), target, folder_layout)
    if folder_layout and not is_results(source):
        with Store.open(source) as store:
            _write_sounds(store, target)


def _write_sounds(store: Store, folder: Path) -> None:
    if store.about("settings").get("voice"):
        from tautau.formats.ticks import copy_sounds

        for attempt in store.latest().values():
            name = _simulation_id(attempt, store.transcript(attempt))
            copy_sounds(store.files(attempt), attempt.task_id, name, folder)


def _simulation_id(attempt: Attempt, transcript: Transcript) -> str:
    return str(uuid.uuid5(uuid.NAMESPACE_OID, f"{transcript.started} {attempt.id}"))


def _is_export(path: Path) -> bool:
    try:
        return path.is_file() and (
            not path.stat().st_size or "tautau" in read_document(path)["info"]
        )
    except (InputError, TypeError):
        return False


@contextmanager
def changing(path: Path, target: Path | None, *, verdicts: bool) -> Iterator[Store]:
    """A run or a results file, to regrade or to review. What was paid for reaches `target`, even
    if the work is interrupted."""
    if target:
        nearest = next(place for place in target.absolute().parents if place.exists())
        is_free = not target.is_dir() and target.name != FILE
        if not (is_free and nearest.is_dir() and os.access(nearest, os.W_OK)):
            raise InputError(f"{target} cannot be written. Give another place with -o.")
    document = read_document(path) if is_results(path) else None
    with as_run(document, path) if document else Store.open(path, write=True) as store:
        try:
            yield store
        except InputError:
            target = None  # the work never began
            raise
        finally:
            refresh(store)
            if target:
                new = _updated(document, store, verdicts) if document else document_of(store)
                write_document(new, target)


def refresh(store: Store) -> None:
    """Keep the results file that `--save-to` puts in a run's folder up to date."""
    if store.about("settings").get("results_file"):
        write_document(document_of(store), store.folder / RESULTS)


def document_of(store: Store) -> Json:
    tasks = {task.id: task for task in store.tasks()}
    settings = stored_settings(store)
    seeds = trial_seeds(settings)
    order = {name: position for position, name in enumerate(tasks)}
    attempts = sorted(store.latest().values(), key=lambda a: (a.trial, order[a.task_id]))
    return {
        "timestamp": datetime.now().isoformat(),
        "info": _info(store),
        "tasks": [task.source or _generated(task) for task in tasks.values()],
        "simulations": [_simulation(store, a, tasks[a.task_id], seeds[a.trial]) for a in attempts],
        "simulation_index": None,
    }


def _generated(task: Task) -> Json:
    """Its gold has no τ² form. The original's metrics fail on a task with no criteria at all."""
    scenario = {"instructions": task.scenario}
    return {"id": task.id, "user_scenario": scenario, "evaluation_criteria": {"actions": []}}


def _updated(document: Json, store: Store, verdicts: bool) -> Json:
    """A results file's document with its run's new verdicts or reviews, and all else as it was."""
    tasks = {task.id: task for task in store.tasks()}
    simulations = []
    for old, attempt in zip(document.get("simulations", ()), store.attempts(), strict=True):
        new, info = dict(old), dict(old.get("info") or {})
        notes = dict(info.get("tautau") or {})
        if verdicts and attempt.verdict and not attempt.grading_failure:
            new["reward_info"] = _reward(attempt.verdict, tasks[attempt.task_id])
            new["termination_reason"] = attempt.ended
            notes |= _verdict_notes(attempt.verdict)
            notes |= {"documents": attempt.documents} if attempt.documents else {}
        if attempt.review:
            new |= _review(attempt.review)
            notes["review"] = attempt.review
        simulations.append(new | {"info": info | {"tautau": notes}} if notes else new)
    sources = [task.source for task in tasks.values()]
    return document | {"tasks": sources, "simulations": simulations}


def _info(store: Store) -> Json:
    settings, figures = stored_settings(store), report(store)
    terse = settings.verbosity != "standard"
    changed = settings.wording != "official" or settings.no_policy or terse
    changed |= settings.voice is not None  # the voices and the prompts of a call are our own
    retrieval, options = settings.retrieval_config, settings.retrieval_config_kwargs
    changed |= retrieval is not None and not is_official(retrieval, options)
    plain = figures["agent"] == USUAL_AGENT and figures["customers"] == "model" and not changed
    return {
        "git_commit": COMMIT if settings.wording == "official" else "unknown",
        "num_trials": settings.num_trials,
        "max_steps": settings.max_steps,
        "max_errors": settings.max_errors,
        "seed": settings.seed,
        "user_info": {
            "implementation": "scripted"
            if figures["customers"] == "scripted"
            else settings.user_kind,
            "llm": settings.user_llm,
            "llm_args": settings.user_llm and settings.user_llm_args,
            "global_simulation_guidelines": store.about("customer_guidelines"),
            "persona_config": {"verbosity": settings.verbosity} if terse else None,
        },
        "agent_info": {
            "implementation": figures["agent"],
            "llm": settings.agent_llm,
            "llm_args": settings.agent_llm and settings.agent_llm_args,
        },
        # Not the name in the settings, which holds the secret of a private seed.
        "environment_info": {
            "domain_name": figures["domain"],
            "policy": store.about("policy") or "",
        },
        "retrieval_config": retrieval,
        "retrieval_config_kwargs": options or None,
        **(_voice_info(settings) if settings.voice else {}),
        "tautau": {
            "version": VERSION,
            "made_by": tautau.__version__,
            "submission_type": "standard" if plain else "custom",
            "wording": settings.wording,
            "no_policy": settings.no_policy,
            "judge_llm": store.about("regraded_by") or (settings.judge and settings.judge.name),
            "penalty": figures["penalty"],
        },
    }


def _simulation(store: Store, attempt: Attempt, task: Task, seed: int) -> Json:
    """One with no verdict is an infrastructure error, which is how τ² says "ungraded"."""
    transcript, verdict = store.transcript(attempt), attempt.verdict
    start, end = (
        datetime.fromtimestamp(moment).isoformat()
        for moment in (transcript.started, transcript.started + transcript.seconds)
    )
    heard = (message for message in transcript.messages if not message.notes.get("after_stop"))
    failure = attempt.failure or attempt.grading_failure
    notes = {
        "ended": attempt.ended,
        # Without its traceback, which holds paths of this machine.
        "failure": attempt.failure and asdict(attempt.failure) | {"detail": ""},
        "review": attempt.review,
        **({"documents": attempt.documents} if attempt.documents else {}),
        **(_verdict_notes(verdict) if verdict else {}),
    }
    return {
        "id": _simulation_id(attempt, transcript),
        "task_id": task.id,
        "trial": attempt.trial,
        "seed": seed,
        "mode": "half_duplex",
        "timestamp": end,
        "start_time": start,
        "end_time": end,
        "duration": max(0.0, transcript.seconds),
        "termination_reason": attempt.ended if verdict else OUTAGE,
        "agent_cost": _cost(attempt, "agent"),
        "user_cost": _cost(attempt, "customer"),
        "reward_info": verdict and _reward(verdict, task),
        "messages": [message | {"timestamp": start} for message in to_tau2(heard)],
        "info": {"tautau": notes} | ({"error": failure.message} if failure else {}),
        **(_review(attempt.review) if attempt.review else {}),
        **(_ticks(transcript) if transcript.timeline else {}),
    }


def _ticks(transcript: Transcript) -> Json:
    from tautau.formats.ticks import ticks_of

    return {"mode": "full_duplex", "messages": None, "ticks": ticks_of(transcript)}


def _voice_info(settings: Settings) -> Json:
    from tautau.formats.ticks import voice_info

    return voice_info(settings.voice or {}, settings.agent_llm)


def _cost(attempt: Attempt, role: str) -> float | None:
    costs = [usage.cost for usage in attempt.usage if usage.role == role]
    return total(costs) if costs else None


def _reward(verdict: Verdict, task: Task) -> Json:
    basis = task.criteria.basis if task.criteria else _PARTS
    counted = {part: verdict.parts[part] for part in basis if part in verdict.parts}
    matched = verdict.parts.get("DB")
    return {
        "reward": verdict.reward,
        "db_check": None if matched is None else {"db_match": matched == 1, "db_reward": matched},
        "reward_basis": list(basis) if task.criteria else None,
        "reward_breakdown": counted or None,
    }


def _verdict_notes(verdict: Verdict) -> Json:
    return {
        "has_official": verdict.official is not None,
        "strict": verdict.strict,
        "findings": [asdict(finding) for finding in verdict.findings],
    }


def _review(review: Json) -> Json:
    errors = review["errors"]
    by_user = [error for error in errors if error["source"] == "user"]
    stated = {
        "summary": review["summary"],
        "user_error": bool(by_user),
        "critical_user_error": any(error["severity"] != "minor" for error in by_user),
        "has_errors": bool(errors),
    }
    if review["mode"] == "full":
        return {"review": stated | {"agent_error": len(errors) > len(by_user), "errors": errors}}
    plain = [
        error | {"severity": error["severity"].partition("_")[0], "error_type": "content_error"}
        for error in errors
    ]
    return {"user_only_review": stated | {"errors": plain}}
