"""Commands that work on finished conversations, in a run or in a results file."""

from enum import StrEnum
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer
from typer import Argument, Option

from tautau.cli import flags as o
from tautau.cli import suites
from tautau.cli import tau2_flags as t
from tautau.cli.flags import RunOrFile, only, takes
from tautau.cli.looking import conclude, conclude_with
from tautau.cli.printing import report_lines, say, show, show_json
from tautau.cli.settings import given_flags, json_object
from tautau.errors import InputError

submit = typer.Typer(help="Prepare and check a τ-bench leaderboard entry.", no_args_is_help=True)
Paths = Annotated[list[Path], Argument(metavar="RUN...", help="Runs or results files.")]


class Format(StrEnum):
    tau2 = "tau2"
    tau2_dir = "tau2-dir"
    html = "html"
    csv = "csv"
    atif = "atif"
    chat = "chat"


def export(
    run: RunOrFile,
    target: Annotated[Path, Argument(metavar="FILE", help="The file, or folder, to write.")],
    form: Annotated[
        Format | None,
        Option("--format", help="Default: html or csv if the file's name says so, or else tau2."),
    ] = None,
    reveal: Annotated[
        bool, Option("--reveal", help="Put a private run's facts and tasks in html or csv too.")
    ] = False,
    passed: Annotated[
        bool, Option("--passed", help="For atif and chat: only the conversations that passed.")
    ] = False,
    data_dir: o.DataDir = None,
) -> None:
    """Write a run as τ²-bench's results, as one HTML report, as CSV, as ATIF or as chat JSONL."""
    form = form or {".html": Format.html, ".csv": Format.csv}.get(target.suffix.lower())
    if form in (Format.atif, Format.chat):
        _export_trajectories(run, target, form, passed, data_dir)
    elif passed:
        raise InputError("--passed is for --format atif or chat.")
    elif form in (Format.html, Format.csv):
        _export_report(run, target, form, reveal)
    else:
        _export_results(run, target, folder_layout=form == Format.tau2_dir)


def _export_trajectories(
    run: Path, target: Path, form: Format, passed: bool, data_dir: Path | None
) -> None:
    from tautau.adapters.trajectories import write_atif, write_chat
    from tautau.evaluation.sharing import is_private
    from tautau.formats.reading import open_run

    write = write_atif if form == Format.atif else write_chat
    with open_run(run) as store:
        count = write(store, target, passed, data_dir)
        warning = ". They hold this private run's policy" * is_private(store)
    show([f"Wrote {count} conversations to {target}{warning}"])


def _export_report(run: Path, target: Path, form: Format, reveal: bool) -> None:
    from tautau.evaluation.sharing import is_private, write_file
    from tautau.formats.reading import open_run
    from tautau.viewer.sharing import FORMS

    if target.exists() and run.exists() and target.samefile(run):
        raise InputError(f"{target} is the results file itself. Choose another name.")
    with open_run(run) as store:
        write_file(target, FORMS[form](store, reveal))
        sealed = is_private(store) and not reveal
    show([f"Wrote {target}" + ", without its facts and tasks (--reveal adds them)" * sealed])


def _export_results(run: Path, target: Path, folder_layout: bool) -> None:
    from tautau.evaluation.sharing import is_private
    from tautau.formats.reading import is_results, open_run
    from tautau.formats.writing import export

    export(run, target, folder_layout)
    if not is_results(run):
        with open_run(run) as store:
            if is_private(store):
                say(f"Warning: {target} holds this private run's policy and tasks.")
    show([f"Wrote {target}"])


def merge(
    shards: Annotated[list[Path], Argument(metavar="SHARD...", help="Each one's folder.")],
    out: Annotated[Path | None, Option(help="Default: a new folder under runs/.")] = None,
    as_json: o.AsJson = False,
) -> None:
    """Join the shards of a run, or of a suite."""
    from tautau.engagement.suites import merging
    from tautau.evaluation.merge import merge
    from tautau.evaluation.run import new_folder
    from tautau.runs.store import holds_suite

    folder = new_folder(out, "merged")
    if any(map(holds_suite, shards)):
        merging.merge(shards, folder)
        suites.conclude(folder, as_json)
    merge(shards, folder)
    conclude(folder, as_json)


@takes(
    only(o.Places, "data_dir"),
    only(o.Models, "judge_llm judge_llm_args"),
    only(o.Pace, "max_concurrency"),
)
def regrade(
    runs: Paths,
    output_dir: Annotated[
        Path | None, Option("--output-dir", "-o", help="Write updated_NAME there, for each.")
    ] = None,
    fresh_tasks: Annotated[
        bool, Option("--fresh-tasks", help="Use the data's tasks, and not the stored ones.")
    ] = False,
    as_json: o.AsJson = False,
    **flags: Any,
) -> None:
    """Grade stored conversations again. A run is updated; a results file is left as it is."""
    changes = given_flags(flags)
    targets = [output_dir and output_dir / f"updated_{_file_name(path)}" for path in runs]
    if output_dir and len(set(targets)) < len(targets):  # tau2 names every file results.json
        targets = [output_dir / f"updated_{n}_{_file_name(p)}" for n, p in enumerate(runs, 1)]
    reports, whole = [], True
    for path, target in zip(runs, targets, strict=True):
        figures, all_graded = _regraded(path, target, changes, fresh_tasks)
        reports.append(figures)
        whole &= all_graded
        if not as_json:
            show([*[""] * (len(reports) > 1), *report_lines(figures)])
    if as_json:
        show_json(reports if len(reports) > 1 else reports[0])
    raise typer.Exit(0 if whole else 1)


def _file_name(path: Path) -> str:
    return f"{path.resolve().name}.json" if path.is_dir() else path.name


def _regraded(
    path: Path, target: Path | None, changes: dict[str, Any], fresh_tasks: bool
) -> tuple[dict[str, Any], bool]:
    from tautau.cli.progress import watch
    from tautau.engagement.findings.report import report
    from tautau.evaluation.run import regrade, stored_settings
    from tautau.formats.writing import changing

    with changing(path, target, verdicts=True) as store:
        settings = stored_settings(store, **changes)
        if store.about("domain")["digest"] is None:  # a file is judged with what is at hand
            settings = settings.model_copy(update={"wording": None})
        watch(partial(regrade, store, settings, fresh_tasks=fresh_tasks))
        figures, attempts = report(store), store.latest().values()
    counts = figures["conversations"]
    failed = any(attempt.grading_failure for attempt in attempts)
    return figures, counts["graded"] == counts["planned"] and not failed


def review(
    run: RunOrFile,
    review_model: Annotated[str, Option(help="The reviewer.")] = t.USUAL_REVIEWER,
    review_model_args: o.LlmArgs = None,
    mode: Annotated[
        t.ReviewMode, Option("--mode", "-m", help="Both sides, or the customer alone.")
    ] = t.ReviewMode.full,
    passes_too: Annotated[bool, Option("--all", help="Review the passes too.")] = False,
    task_ids: o.TaskIds = None,
    limit: Annotated[int | None, Option(min=1, help="At most so many conversations.")] = None,
    max_concurrency: Annotated[
        int, Option("--max-concurrency", "-c", min=1, help="Reviews at once.")
    ] = 32,
    output: Annotated[
        Path | None, Option("--output", "-o", help="Default for a file: NAME_reviewed.json.")
    ] = None,
    show_details: Annotated[bool, Option("--show-details", help="Print each review.")] = False,
    as_json: o.AsJson = False,
) -> None:
    """Have a model say whose fault each failure was, and its class. No reward changes."""
    from tautau.cli.progress import watch
    from tautau.engagement.findings.report import report
    from tautau.evaluation.display import review_lines
    from tautau.evaluation.review import Reviewer
    from tautau.formats.reading import is_results
    from tautau.formats.writing import changing
    from tautau.models.model import Model

    model = Model(review_model, json_object(review_model_args, "--review-model-args"))
    reviewer = Reviewer(model, mode.value, passes_too, task_ids, limit, max_concurrency)
    if output is None and is_results(run):
        file = run / "results.json" if run.is_dir() else run
        stem = file.name.removesuffix(".gz").removesuffix(".json").removesuffix("_reviewed")
        output = file.with_name(f"{stem}_reviewed.json")
    with changing(run, output, verdicts=False) as store:
        unreviewed = watch(partial(reviewer.review, store))
        figures, attempts = report(store), store.latest().values()
    for a in attempts if show_details and not as_json else ():
        if a.review:
            show([f"Task {a.task_id}, trial {a.trial}", *review_lines(a.review), ""])
    conclude_with(figures, as_json, whole=not unreviewed)


@submit.command()
def prepare(
    runs: Paths,
    output: Annotated[Path, Option("--output", "-o", help="Where to make its folder.")],
    model_organization: Annotated[str, Option(prompt=True, help="Who made the model.")],
    submitting_organization: Annotated[str, Option(prompt=True, help="Who ran it.")],
    email: Annotated[str, Option(prompt=True, help="How to reach you.")],
    name: Annotated[str | None, Option(help="Your name.")] = None,
    github: Annotated[str | None, Option(help="Your GitHub account.")] = None,
    model_name: Annotated[str | None, Option(help="Default: the agent's model.")] = None,
    no_verify: Annotated[bool, Option("--no-verify", help="Skip the check of each run.")] = False,
    data_dir: o.DataDir = None,
) -> None:
    """Make a submission's folder from one run for each domain."""
    from tautau.formats import leaderboard

    entries = [leaderboard.Entry.read(path) for path in runs]
    problems = [] if no_verify else leaderboard.verify(entries, data_dir)
    if problems := [*problems, *leaderboard.mismatches(entries)]:
        _conclude(problems)
    if not (model := model_name or entries[0].info.agent_info.llm):
        raise InputError(f"{runs[0]} names no model for its agent. Give --model-name.")
    details = {
        "model_name": model,
        "model_organization": model_organization,
        "submitting_organization": submitting_organization,
        "contact_info": {"email": email, "name": name, "github": github},
    }
    folder, submission = leaderboard.prepare(entries, details, output)
    show([f"Wrote a {submission.submission_type} submission to {folder}"])


@submit.command()
def validate(
    folder: Annotated[Path, Argument(metavar="DIR", help="It holds submission.json.")],
    data_dir: o.DataDir = None,
) -> None:
    """Check a submission's fields and conversations, and work its figures out again."""
    from tautau.formats.leaderboard import check

    _conclude(check(folder, data_dir))


@submit.command()
def verify_trajs(runs: Paths, data_dir: o.DataDir = None) -> None:
    """Check that each run has every trial of every base task, unaltered."""
    from tautau.formats.leaderboard import Entry, verify

    _conclude(verify([Entry.read(path) for path in runs], data_dir))


@submit.command()
def interaction_metrics(
    runs: Paths,
    output: Annotated[Path | None, Option("--output", "-o", help="Write JSON there.")] = None,
    as_json: o.AsJson = False,
) -> None:
    """Work out how the agent took turns in voice runs, by domain and overall."""
    from tautau.cli.printing import table
    from tautau.cli.voice import interaction_rows
    from tautau.formats.interaction import interaction_of
    from tautau.formats.layouts import write_json

    found = interaction_of(runs)
    if output:
        write_json(found, output, indent=2)
    if as_json:
        show_json(found)
        return
    several = {"Overall": found["overall"]} if len(found["domains"]) > 1 else {}
    for name, panel in (found["domains"] | several).items():
        show([name, *(f"  {line}" for line in table(list(interaction_rows(panel))))])


def _conclude(problems: list[str]) -> NoReturn:
    show([*problems, "FAILED" if problems else "OK"])
    raise typer.Exit(1 if problems else 0)
