"""`build`, `resume` and `report` on a suite."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from typer import Exit

from tautau.cli import options as o
from tautau.cli.extending import Command
from tautau.cli.printing import figure, inert, show, show_json, table
from tautau.errors import InputError

if TYPE_CHECKING:
    from tautau.engagement.suites.folder import Manifest

_FOR_ONE_RUN = "task_ids builds shown fail_under must_pass baseline max_regressions junit".split()
Only = Annotated[
    str | None, o.flag("Suite", "Engagements, businesses or tiers.", metavar="shop,bank-0*,...")
]
Private = Annotated[bool, o.flag("Suite", "Draw a secret seed.", "--private")]
DryRun = Annotated[bool, o.flag("Suite", "Print the estimate of the cost, and stop.", "--dry-run")]
Shard = Annotated[str | None, o.flag("Suite", "Do one share, for `tautau merge`.", metavar="I/N")]


def or_build(
    command: Command,
    flags: dict[str, Any],
    only: Only = None,
    private: Private = False,
    dry_run: DryRun = False,
    shard: Shard = None,
) -> None:
    """`build` takes a suite's name too."""
    from tautau.engagement.suites.definition import split, suites

    own = {"only": only, "private": private, "dry_run": dry_run, "shard": shard}
    if split(flags["name"])[0] in suites():
        _refuse({**flags, "builds": flags["builds"] > 1 or None}, flags["name"].partition("@")[0])
        _build(flags | own)
    for name in (name for name, value in own.items() if value):
        hint = "NAME@private" if name == "private" else "`build suite --only NAME`"
        raise InputError(f"{_flag(name)} is for a suite. For one engagement, write {hint}.")
    command(**flags)


def or_folder(command: Command, flags: dict[str, Any]) -> None:
    """`report` and `resume` take a suite's folder too."""
    from tautau.runs.store import holds_suite

    if not holds_suite(folder := flags["run"]):
        command(**flags)
        return
    _refuse(flags, folder)
    if command.__name__ == "resume":
        from tautau.evaluation.settings import Settings

        changes = {name: value for name, value in flags.items() if name in Settings.model_fields}
        _resume(folder, o.given_flags(changes), flags["as_is"], flags["as_json"])
    conclude(folder, flags["as_json"])


def _refuse(flags: dict[str, Any], suite: object) -> None:
    for name in (name for name in _FOR_ONE_RUN if flags.get(name) is not None):
        raise InputError(f"{suite} is a suite, and {_flag(name)} is for one engagement.")


def _flag(name: str) -> str:
    return "--show" if name == "shown" else f"--{name.replace('_', '-')}"


def sparing(flags: dict[str, Any]) -> dict[str, Any]:
    """A suite's evidence takes minutes to render, so a built-in builder gets it only on request."""
    from tautau.engagement.suites.definition import split, suite_with, suites

    of_suite = split(flags["name"])[0] in suites() or suite_with(flags["name"]) is not None
    return {**flags, "spare_evidence": of_suite and flags.get("evidence") is None}


def _build(flags: dict[str, Any]) -> NoReturn:
    from tautau.cli.building import levers_from
    from tautau.cli.scaling import refuse_private_shard
    from tautau.engagement.building.order import Order
    from tautau.engagement.scoring.score import Seal
    from tautau.engagement.suites.definition import split
    from tautau.engagement.suites.estimate import estimate
    from tautau.engagement.suites.planning import plan
    from tautau.evaluation.run import new_folder

    bare, seed = split(flags["name"])
    if flags["private"] and seed:
        raise InputError(f"Give --private or a seed, and not both: {bare}@{seed.split('-')[0]}.")
    name = f"{bare}@private" if flags["private"] else flags["name"]
    refuse_private_shard(name, flags["shard"])
    order = o.from_flags(Order, sparing(flags))
    folder = new_folder(flags["out"], f"{bare}-{order.builder}")
    settings_for = partial(o.settings_from, {**flags, "shard": None})
    chosen = name, flags["only"], flags["shard"], levers_from(flags)
    manifest = plan(*chosen, order, settings_for, o.from_flags(Seal, flags), folder)
    if flags["dry_run"]:
        expected = estimate(manifest.jobs)
        show_json(expected) if flags["as_json"] else show(_estimate_lines(expected))
        raise Exit
    _run(folder, manifest, flags["as_json"])


def _resume(folder: Path, changes: dict[str, Any], as_is: bool | None, as_json: bool) -> NoReturn:
    from tautau.engagement.suites import folder as kept
    from tautau.engagement.suites.planning import require_unchanged
    from tautau.engagement.suites.running import unfinished

    manifest = kept.read(folder)
    require_unchanged(unfinished(folder, manifest))
    manifest = replace(manifest, jobs=[job.changed(**changes) for job in manifest.jobs])
    _run(folder, manifest, as_json, as_is)


def _run(folder: Path, manifest: "Manifest", as_json: bool, as_is: bool | None = None) -> NoReturn:
    from tautau.cli.progress import watch
    from tautau.engagement.suites.estimate import estimate
    from tautau.engagement.suites.running import run, unfinished

    if (expected := estimate(unfinished(folder, manifest)))["parts"]:
        print(*map(inert, _estimate_lines(expected)), "", sep="\n", file=sys.stderr)
    watch(partial(run, folder, manifest, as_is=as_is))
    conclude(folder, as_json)


def conclude(folder: Path, as_json: bool) -> NoReturn:
    from tautau.engagement.suites.report import report

    figures = report(folder)
    show_json(figures) if as_json else show(_report_lines(figures))
    raise Exit(0 if figures["finished"] == figures["planned"] else 1)


def _estimate_lines(expected: dict[str, Any]) -> Iterator[str]:
    count = len(expected["engagements"])
    size = f"{count} engagement{'s' * (count != 1)}, {expected['conversations']:,} conversations"
    if not expected["parts"]:
        yield f"{size}. No model is called, so it costs nothing."
        return
    yield f"{size}. A rough estimate of the cost:"
    parts = [(f"  {part['name']}", _dollars(part), part["basis"]) for part in expected["parts"]]
    yield from table([*parts, ("  in all", _dollars(expected), "--max-cost sets a limit")])


def _dollars(part: dict[str, Any]) -> str:
    low, high = part["low"], part["high"]
    if low is None or high is None:
        return "unknown"
    return " to ".join(f"${end:,.{0 if high >= 100 else 2}f}" for end in (low, high))


def _report_lines(report: dict[str, Any]) -> Iterator[str]:
    label = "Policy recovery" if report["customers"] == "scripted" else "Score"
    rows = [("Engagement", "Tier", label, "Passed", "")]
    for row in report["engagements"]:
        score = figure(row["score"]) if row["finished"] else "-"
        passed = "{passed}/{planned}".format(**row["conversations"])
        rows.append((row["id"], row["tier"] or "", score, passed, "; ".join(_remarks(row))))
    yield from (*table(rows), "")
    rows = [("Business", "Finished", label, "95% interval", "")]
    for name, part in (*report["businesses"].items(), ("overall", report)):
        score = "-" if part["score"] is None else figure(part["score"])
        spread = "{:.2f} to {:.2f}".format(*part["interval"]) if part["interval"] else ""
        bounds = "{:.2f} if the rest all fail, {:.2f} if they all pass".format(*part["bounds"])
        finished = "{finished}/{planned}".format(**part)
        rows.append((name, finished, score, spread, bounds * (part["finished"] < part["planned"])))
    yield from (*table(rows), "", *table(list(_about(report))))
    if report["finished"] < report["planned"]:
        yield f"\nTo finish it: tautau resume {report['run']}"
    else:
        first = Path(report["run"], report["engagements"][0]["id"])
        yield f"\nFor one engagement: tautau report {first}"


def _remarks(row: dict[str, Any]) -> Iterator[str]:
    counts = row["conversations"]
    if not row["finished"]:
        yield "{graded} graded".format(**counts) if row["build"] else "not begun"
    if row["build"] not in (None, "completed", "submitted"):
        yield f"build {row['build']}"
    if rounds := row.get("rounds"):
        yield "by round " + ", ".join("-" if score is None else figure(score) for score in rounds)
    if row["penalty"]:
        yield f"penalty {row['penalty']:.2f}"
    if row["sandbox"] == "none":
        yield "not sealed"
    yield from (f"{count} {owner} failures" for owner, count in counts["failures"].items() if count)
    if row["stopped"]:
        yield f"stopped: {row['stopped'].partition(chr(10))[0][:200]}"


def _about(report: dict[str, Any]) -> Iterator[tuple[str, str]]:
    notes = [f"{report['suite']}@{report['seed']}", *report["overrides"]]
    if report["planned"] < report["size"]:
        notes.append(f"only {report['planned']} of its {report['size']} engagements")
    yield "Suite", "; ".join(notes + [f"shard {report['shard']}"] * bool(report["shard"]))
    yield "Builder", " with ".join(filter(None, (report["builder"], report["builder_llm"])))
    yield "Customers", report["user_llm"] or report["customers"]
    if report["cost"] != 0:
        yield "Cost", "unknown" if report["cost"] is None else f"${report['cost']:,.2f}"
    yield "", "These are not τ^τ-Bench's own tasks: the scores are not comparable with the paper's."
