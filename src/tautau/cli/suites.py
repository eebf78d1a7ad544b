"""`build`, `resume` and `report` on a suite."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NoReturn

from typer import Exit

from tautau.cli.flags import Flags, Levers, among, flag, spelt
from tautau.cli.gating import gates_in
from tautau.cli.printing import builder_of, figure, say, score_label, show, show_json, table
from tautau.cli.settings import from_flags, order_from, refuse_private_shard, settings_from
from tautau.errors import InputError

if TYPE_CHECKING:
    from tautau.engagement.suites.manifest import Manifest


class Suite:
    only: Annotated[
        str | None, flag("Suite", "Engagements, businesses or tiers.", metavar="shop,bank-0*,...")
    ] = None
    private: Annotated[bool, flag("Suite", "Draw a secret seed.", "--private")] = False
    dry_run: Annotated[
        bool, flag("Suite", "Print the estimate of the cost, and stop.", "--dry-run")
    ] = False
    shard: Annotated[
        str | None, flag("Suite", "Do one share, for `tautau merge`.", metavar="I/N")
    ] = None


def is_suite(name: str) -> bool:
    from tautau.engagement.suites.definition import split, suites

    return split(name)[0] in suites()


def refuse_its_flags(flags: Flags) -> None:
    """Where only one engagement is built."""
    for name in filter(flags.get, Suite.__annotations__):
        hint = "NAME@private" if name == "private" else "`build suite --only NAME`"
        raise InputError(f"{spelt(name)} is for a suite. For one engagement, write {hint}.")


def _refuse(suite: object, flags: Flags) -> None:
    given = [name for name in ("task_ids", "shown") if flags.get(name) is not None]
    if given := given + ["builds"] * (flags.get("builds", 1) > 1) + gates_in(flags):
        raise InputError(f"{suite} is a suite, and {spelt(given[0])} is for one engagement.")


def build(flags: Flags) -> NoReturn:
    from tautau.engagement.scoring.score import Seal
    from tautau.engagement.suites.definition import split
    from tautau.engagement.suites.estimate import estimate
    from tautau.engagement.suites.planning import plan
    from tautau.evaluation.run import new_folder

    bare, seed = split(flags["name"])
    _refuse(bare, flags)
    if flags["private"] and seed:
        raise InputError(f"Give --private or a seed, and not both: {bare}@{seed.split('-')[0]}.")
    name = f"{bare}@private" if flags["private"] else flags["name"]
    refuse_private_shard(name, flags["shard"])
    order = order_from(flags)
    folder = new_folder(flags["out"], f"{bare}-{order.builder}")
    settings_for = partial(settings_from, {**flags, "shard": None})
    chosen = name, flags["only"], flags["shard"], among(Levers, flags)
    manifest = plan(*chosen, order, settings_for, from_flags(Seal, flags), folder)
    if flags["dry_run"]:
        expected = estimate(manifest.jobs)
        show_json(expected) if flags["as_json"] else show(_estimate_lines(expected))
        raise Exit
    _run(folder, manifest, flags["as_json"])


def resume(folder: Path, flags: Flags, changes: dict[str, Any]) -> NoReturn:
    from tautau.engagement.suites.manifest import read
    from tautau.engagement.suites.planning import require_unchanged
    from tautau.engagement.suites.running import unfinished

    _refuse(folder, flags)
    manifest = read(folder)
    require_unchanged(unfinished(folder, manifest.jobs))
    manifest = replace(manifest, jobs=[job.changed(**changes) for job in manifest.jobs])
    _run(folder, manifest, flags["as_json"], flags["as_is"])


def report(folder: Path, flags: Flags) -> NoReturn:
    _refuse(folder, flags)
    conclude(folder, flags["as_json"])


def _run(folder: Path, manifest: "Manifest", as_json: bool, as_is: bool | None = None) -> NoReturn:
    from tautau.cli.progress import watch
    from tautau.engagement.suites.estimate import estimate
    from tautau.engagement.suites.running import run, unfinished

    if (expected := estimate(unfinished(folder, manifest.jobs)))["parts"]:
        say("\n".join([*_estimate_lines(expected), ""]))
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
    label = score_label(report)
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
    yield "Builder", builder_of(report)
    yield "Customers", report["user_llm"] or report["customers"]
    if report["cost"] != 0:
        yield "Cost", "unknown" if report["cost"] is None else f"${report['cost']:,.2f}"
    yield "", "These are not τ^τ-Bench's own tasks: the scores are not comparable with the paper's."
