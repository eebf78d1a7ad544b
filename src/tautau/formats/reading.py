"""A results file as a run, so that every command that reads a run reads it too."""

import math
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from tautau.domains.official.tasks import parse_task
from tautau.domains.registry import OFFICIAL
from tautau.errors import InputError
from tautau.evaluation.settings import Settings
from tautau.files import validate
from tautau.formats.document import Document, Info, RunNotes, Simulation, SimulationNotes
from tautau.formats.layouts import RESULTS, read_document
from tautau.formats.tau1 import ORIGIN
from tautau.grading.verdict import Finding, Verdict, cut_short
from tautau.knowledge.configs import config_named
from tautau.runs.stats import succeeded
from tautau.runs.store import FILE, Store
from tautau.world.data import Json
from tautau.world.tau2 import from_tau2
from tautau.world.transcript import NORMAL_ENDS, Failure, Transcript, Usage

OUTAGE = "infrastructure_error"


def is_results(path: Path) -> bool:
    if path.is_dir():
        return (path / RESULTS).is_file() and not (path / FILE).exists()
    return path.exists() and path.name != FILE


def open_run(path: Path, *, write: bool = False) -> Store:
    """A run, or a results file read into memory. Changes to that one are not saved."""
    if not path.exists():
        raise InputError(f"{path} is not a run or a results file: there is nothing by that name.")
    return as_run(read_document(path), path) if is_results(path) else Store.open(path, write=write)


def as_run(raw: Json, path: Path) -> Store:
    """Attempt number n is the document's nth simulation."""
    document = validate(Document, raw, path)
    tasks = [
        parse_task(source, f"{path}, task {source.get('id', f'number {number}')}")
        for number, source in enumerate(document.tasks, 1)
    ]
    names = Counter(task.id for task in tasks)
    if not names:
        raise InputError(f"{path} holds no tasks.")
    if odd := [name for name in names if not name.isprintable()]:
        raise InputError(f"{path}: the task id {odd[0]!r} is not printable text.")
    if twice := [name for name, count in names.items() if count > 1]:
        raise InputError(f"{path}: more than one task has the id {twice[0]!r}.")
    simulations = _numbered(document.simulations, set(names), path)
    # A resumed run keeps its first `info`, though it may have gone on to more trials.
    trials = max([document.info.num_trials, *(trial + 1 for _, trial in simulations)])
    about = _about(document.info, trials, list(simulations.values()))
    store = Store.in_memory(path, tasks, **about)
    for (_, trial), simulation in simulations.items():
        _add(store, simulation, trial, document.info)
    return store


def _numbered(listed: list[Json], tasks: set[str], path: Path) -> dict[tuple[str, int], Simulation]:
    found: dict[tuple[str, int], Simulation] = {}
    seen = Counter[str]()
    for number, raw in enumerate(listed, 1):
        simulation = validate(Simulation, raw, f"{path}, simulation {number}")
        task = simulation.task_id
        if task not in tasks:
            raise InputError(
                f"{path}: simulation {simulation.id} is of the task {task!r}, which is not among "
                "the file's tasks."
            )
        key = task, seen[task] if simulation.trial is None else simulation.trial
        if key in found:
            raise InputError(
                f"{path}: duplicate trial: task {task}, trial {key[1]} is there twice, as "
                f"{found[key].id} and as {simulation.id}. Remove the one that should not count."
            )
        found[key] = simulation
        seen[task] += 1
    return found


def _about(info: Info, trials: int, simulations: Sequence[Simulation]) -> Json:
    domain, notes = info.environment_info.domain_name, info.tautau or RunNotes()
    terse = (info.user_info.persona_config or {}).get("verbosity") == "minimal"
    user = info.user_info.implementation
    alone = user in ("dummy_user", "human")
    # The file's llm_args are left out: an address in them would be sent the reader's key.
    settings = Settings(
        domain=domain,
        num_trials=trials,
        agent_kind=info.agent_info.implementation,
        agent_llm=info.agent_info.llm,
        user_llm=None if alone else info.user_info.llm,
        verbosity="minimal" if terse else "standard",
        no_policy=notes.no_policy,
        wording=notes.wording,
        judge_llm=notes.judge_llm,
        # Without its options, for the same reason. Grading loads no retriever.
        retrieval_config=_retrieval(info),
        voice=_voice(info) if any(s.ticks for s in simulations) else None,
    )
    return {
        "kind": "results",
        "customers": "scripted" if user == "scripted" else "model",
        "domain": {"name": domain, "digest": None},
        "settings": settings.stored() | ({"user_kind": user} if alone else {}),
        "policy": info.environment_info.policy,
        "customer_guidelines": info.user_info.global_simulation_guidelines,
        "penalty": notes.penalty,
        "gold_actions": _gold_actions(simulations),
        "cannot_regrade": _cannot_regrade(info, simulations),
    }


def _voice(info: Info) -> Json:
    from tautau.formats.ticks import voice_settings

    return voice_settings(info.audio_native_config, info.speech_complexity)


def _retrieval(info: Info) -> str | None:
    """One that tautau lacks is left out, so that the file can still be regraded."""
    try:
        return config_named(info.retrieval_config or "").name
    except InputError:
        return None


def _cannot_regrade(info: Info, simulations: Sequence[Simulation]) -> str | None:
    if info.git_commit == ORIGIN:
        return "it is from the first τ-bench, whose tasks and records have since been changed"
    if info.environment_info.domain_name not in OFFICIAL:
        return f"{info.environment_info.domain_name} is none of {', '.join(OFFICIAL)}"
    if any(s.ticks for s in simulations):
        return "it holds voice conversations"
    if bare := [
        s.id for s in simulations if s.termination_reason in NORMAL_ENDS and not s.messages
    ]:
        return f"the simulation {bare[0]} has no messages"
    return None


def _gold_actions(simulations: Sequence[Simulation]) -> Json | None:
    tally: Json = {}
    for check in (
        c for s in simulations if s.reward_info for c in s.reward_info.action_checks or ()
    ):
        counts = tally.setdefault(check.tool_type or "unknown", {"made": 0, "expected": 0})
        counts["made"] += check.action_match
        counts["expected"] += 1
    return tally or None


def _add(store: Store, simulation: Simulation, trial: int, info: Info) -> None:
    notes = simulation.info.tautau if simulation.info else SimulationNotes()
    ended, failure = notes.ended or simulation.termination_reason, notes.failure
    if ended == OUTAGE and failure is None:
        said = simulation.info and simulation.info.error
        failure = Failure("provider", str(said or "an infrastructure error"))
    place = f"{store.folder}, messages of simulation {simulation.id}"
    transcript = Transcript(
        simulation.task_id,
        trial,
        from_tau2(simulation.messages or (), place),
        ended,
        failure=failure,
        usage=list(_usage(simulation, info)),
        seconds=simulation.duration,
    )
    if simulation.ticks:
        from tautau.formats.ticks import from_ticks

        place = f"{store.folder}, ticks of simulation {simulation.id}"
        seconds = (info.audio_native_config or {}).get("tick_duration_seconds")
        transcript.timeline, transcript.messages = from_ticks(simulation.ticks, seconds, place)
    attempt = store.add(transcript)
    if simulation.termination_reason != OUTAGE:
        attempt.verdict = _verdict(simulation, notes)
    attempt.review = notes.review.model_dump(by_alias=True) if notes.review else None
    attempt.documents = notes.documents
    store.update(attempt)


def _verdict(simulation: Simulation, notes: SimulationNotes) -> Verdict | None:
    """As recorded. Only a file of ours has a strict one."""
    recorded = simulation.reward_info
    if recorded is None:
        return None
    counted = recorded.reward_breakdown or {}
    parts = counted | ({"DB": float(recorded.db_check.db_match)} if recorded.db_check else {})
    findings = [Finding(p, "as recorded", "1", f"{v:g}") for p, v in counted.items() if v < 1]
    if simulation.termination_reason not in NORMAL_ENDS and not succeeded(recorded.reward):
        findings.append(cut_short(simulation.termination_reason))
    found = tuple(findings) if notes.findings is None else notes.findings
    if notes.has_official:
        return Verdict(recorded.reward, notes.strict, parts, found)
    return Verdict(None, recorded.reward, parts, found)


def _usage(simulation: Simulation, info: Info) -> Iterator[Usage]:
    for role, side, model, total in (
        ("agent", "assistant", info.agent_info.llm, simulation.agent_cost),
        ("customer", "user", info.user_info.llm, simulation.user_cost),
    ):
        own = (m for m in simulation.messages or () if m.get("role") == side)
        calls = [_call(role, model or "", m) for m in own if isinstance(m.get("usage"), dict)]
        if total is None or (calls and math.isclose(sum(c.cost or 0 for c in calls), total)):
            yield from calls
        else:
            yield Usage(role, model or "", cost=total)


def _call(role: str, model: str, message: Json) -> Usage:
    counts = (message["usage"].get(key) for key in ("prompt_tokens", "completion_tokens"))
    read, wrote = (count if type(count) is int else None for count in counts)
    cost = message.get("cost")
    known = isinstance(cost, int | float) and 0 <= cost < 1e9
    return Usage(role, model, read, wrote, cost if known else None)
