"""Commands that only look: intro, list, check and report."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any, NoReturn

import typer

import tautau
from tautau.cli import options as o
from tautau.cli.gating import with_gates
from tautau.cli.printing import report_lines, show, show_json, table
from tautau.errors import InputError, unknown

DomainName = Annotated[str, typer.Argument(metavar="DOMAIN", help="Such as shop@7 or retail.")]
RunOrFile = Annotated[
    Path,
    typer.Argument(metavar="RUN", help="A run's folder, or a τ-bench or τ²-bench results file."),
]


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


def check(
    domain: DomainName,
    data_dir: o.DataDir = None,
    as_json: o.AsJson = False,
    evidence: o.Evidence = None,
    bundle: o.Bundle = None,
    filler: o.Filler = None,
    client_facts: o.ClientFacts = None,
    stakeholders: o.Stakeholders = None,
    drift: o.Drift = None,
    gaps: o.Gaps = None,
    rounds: o.Rounds = None,
) -> None:
    """Prove that a domain's tasks test every fact, and that its evidence states each."""
    from tautau.cli.progress import Display
    from tautau.engagement.checks.check import check

    levers = {
        "evidence": evidence,
        "bundle": bundle,
        "filler": filler,
        "client_facts": client_facts,
        "stakeholders": stakeholders,
        "drift": drift,
        "gaps": gaps,
        "rounds": rounds,
    }
    found = check(domain, data_dir, Display().say, **levers)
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


def report(
    run: RunOrFile,
    shown: Annotated[
        str | None,
        typer.Option(
            "--show", metavar="TASK|failed", help="A task's conversations, or the first failure."
        ),
    ] = None,
    as_json: o.AsJson = False,
) -> None:
    """Print a run's score, or one of its conversations with the diff against the gold."""
    if shown is None:
        conclude(run, as_json)
    if as_json:
        raise InputError("Give --show or --json, and not both.")
    show(conversation_lines(run, shown))


def conclude(run: Path, as_json: bool) -> NoReturn:
    """Print the report, and exit with 0 only if the work is whole."""
    conclude_with(figures_of(run), as_json)


def conclude_with(figures: dict[str, Any], as_json: bool, whole: bool = True) -> NoReturn:
    figures = with_gates(figures)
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

    with open_run(run) as store:
        order = {name: position for position, name in enumerate(store.task_ids())}
        attempts = sorted(store.latest().values(), key=lambda a: (order[a.task_id], a.trial))
        if which == "failed":
            attempts = [a for a in attempts if a.verdict is None or a.verdict.reward < 1][:1]
        elif which in order:
            attempts = [attempt for attempt in attempts if attempt.task_id == which]
        else:
            raise unknown("task", which, ["failed", *order])
        for attempt in attempts:
            yield from attempt_lines(attempt, store.transcript(attempt))
        if not attempts:
            yield "No such conversation is in this run."
