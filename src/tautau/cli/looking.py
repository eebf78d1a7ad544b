"""Commands that only look: intro, list, check and report."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

import tautau
from tautau.cli import flags as o
from tautau.cli import studies, suites
from tautau.cli.flags import only, takes
from tautau.cli.gating import Check, Gates, gated, gates_in
from tautau.cli.printing import report_lines, say, show, show_json, table
from tautau.errors import InputError

DomainName = Annotated[str, typer.Argument(metavar="DOMAIN", help="Such as shop@7 or retail.")]


def version(wanted: bool) -> None:
    if wanted:
        print(f"tautau {tautau.__version__}")
        raise typer.Exit


def intro() -> None:
    """Say what tautau is, and how to start."""
    from tautau.domains.registry import BUSINESSES, OFFICIAL

    steps = [
        ("tautau demo", "see a build scored, with no key and no data"),
        ("tautau data fetch", "get the official domains' data"),
        ("tautau run -d retail --agent-llm M --user-llm M", "test a model as the agent"),
        ("tautau play -d shop@7", "be the agent yourself"),
        ("tautau build shop@7 --builder NAME", "have a coding agent build one"),
        ("tautau report RUN --show failed", "see why a conversation failed"),
    ]
    about = "tautau tests customer-service agents, and the coding agents that build them."
    show([about, "", *table(list((OFFICIAL | BUSINESSES).items())), "", *table(steps)])


def list_(
    what: Annotated[str, typer.Argument(help="domains, engagements, builders, facts or tasks.")],
    domain: Annotated[str | None, typer.Argument(help="For facts and tasks.")] = None,
    data_dir: o.DataDir = None,
    as_json: o.AsJson = False,
) -> None:
    """List what there is."""
    from tautau.engagement.catalogue import listing

    entries = listing(what, domain, data_dir)
    if as_json:
        show_json(entries)
    else:
        show(table([(entry["id"], entry.get("statement") or entry["about"]) for entry in entries]))


@takes(only(o.Levers, "evidence bundle filler client_facts stakeholders drift gaps rounds"))
def check(
    domain: DomainName, data_dir: o.DataDir = None, as_json: o.AsJson = False, **levers: Any
) -> None:
    """Prove that a domain's tasks test every fact, and that its evidence states each."""
    from tautau.engagement.checks.check import check

    found = check(domain, data_dir, say, **levers)
    show_json(found) if as_json else show(_check_lines(found))
    raise typer.Exit(0 if found["ok"] else 1)


def _check_lines(found: dict[str, Any]) -> Iterator[str]:
    rows = [("Domain", found["domain"]), ("Digest", found["digest"])]
    if found["facts"] is None:
        calls = found["failing_gold_calls"]
        writes = [f"{call['task']} ({call['tool']})" for call in calls if call["writes"]]
        rows += [
            ("Tasks", str(found["tasks"])),
            ("Failing gold calls", f"{len(calls)}, of which writes: {', '.join(writes) or 'none'}"),
            ("An idle agent passes", ", ".join(found["idle_passes"]) or "none"),
        ]
    else:
        tasks = "{tasks} over {intents} intents; {combined_tasks} combined, {refused_tasks} refused"
        facts = "{facts_tested} of {facts} tested; {rules} are rules, and the rest table entries"
        rows += [("Facts", facts.format(**found)), ("Tasks", tasks.format(**found))]
        if found["artifacts"]:
            rows.append(("Evidence", "{artifacts} artifacts read back".format(**found)))
        if found["pool"] > found["tasks"]:
            rows.append(("Pool", "{pool} tasks, of which those are the scored".format(**found)))
        if found["client_facts"]:
            rows.append(
                ("Client's facts", "{client_facts_tested} of {client_facts} tested".format(**found))
            )
        if found["defects"]:
            rows.append(("Defects", "{defects_met} of {defects} met".format(**found)))
    yield from table(rows)
    yield from found["problems"]
    yield "OK" if found["ok"] else "FAILED"


class Shown:
    shown: Annotated[
        str | None,
        typer.Option(
            "--show", metavar="TASK|failed", help="A task's conversations, or the first failure."
        ),
    ] = None
    as_json: o.AsJson = False


@takes(Shown, Gates)
def report(run: o.RunOrFile, **flags: Any) -> None:
    """Print a run's score, or one of its conversations with the diff against the gold."""
    from tautau.runs.store import holds_suite

    if holds_suite(run):
        suites.report(run, flags)
    if studies.holds_study(run):
        studies.report(run, flags)
    if flags["shown"] is None:
        with gated(flags) as gates:
            conclude(run, flags["as_json"], gates)
    if gates_in(flags):
        raise InputError("The CI flags judge one run's figures: drop --show.")
    if flags["as_json"]:
        raise InputError("Give --show or --json, and not both.")
    show(conversation_lines(run, flags["shown"]))


def conclude(run: Path, as_json: bool, gates: Check | None = None, whole: bool = True) -> NoReturn:
    """Print the report, and exit with 0 only if the work is whole and every gate is met."""
    conclude_with(figures_of(run) | ({"gates": gates(run)} if gates else {}), as_json, whole)


def conclude_with(figures: dict[str, Any], as_json: bool, whole: bool) -> NoReturn:
    show_json(figures) if as_json else show(report_lines(figures))
    counts = figures["conversations"]
    whole &= all(gate["met"] for gate in figures.get("gates", ()))
    whole &= all(each["finished"] for each in figures.get("upkeep") or ())
    raise typer.Exit(0 if whole and counts["graded"] == counts["planned"] else 1)


def figures_of(run: Path) -> dict[str, Any]:
    from tautau.engagement.findings.report import report
    from tautau.formats.reading import open_run

    with open_run(run) as store:
        return report(store)


def conversation_lines(run: Path, which: str) -> Iterator[str]:
    from tautau.evaluation.display import attempt_lines
    from tautau.formats.reading import open_run
    from tautau.viewer.choosing import chosen

    with open_run(run) as store:
        attempts = chosen(store, which)
        for attempt in attempts:
            yield from attempt_lines(attempt, store.transcript(attempt))
        if not attempts:
            yield "No such conversation is in this run."
