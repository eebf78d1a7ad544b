"""Commands that say why and which: why, compare and analyze."""

from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from tautau.cli import flags as o
from tautau.cli.flags import RunOrFile
from tautau.cli.looking import figures_of
from tautau.cli.printing import (
    builder_of,
    figure,
    interval,
    show,
    show_json,
    signed,
    table,
    why_lines,
)
from tautau.cli.settings import json_object

Json = dict[str, Any]
FLIPS_SHOWN = 20


def why(run: RunOrFile, as_json: o.AsJson = False) -> None:
    """Say where a run lost its points, and which facts its agent got wrong."""
    figures = figures_of(run)
    if as_json:
        return show_json(figures["diagnosis"])
    lines = list(why_lines(figures, most=None))[1:]
    nothing = "No points were lost." if figures["score"] == 1 else "No cause stands out."
    return show(lines or ["Nothing was graded." if figures["score"] is None else nothing])


def compare(
    first: RunOrFile,
    second: RunOrFile,
    allow_different: Annotated[
        bool,
        Option(
            "--allow-different", "--force", help="If the digests differ, pair the unchanged tasks."
        ),
    ] = False,
    as_json: o.AsJson = False,
) -> None:
    """Pair two runs by task, and say whether they differ by more than chance."""
    from tautau.evaluation.compare import compare
    from tautau.formats.reading import open_run

    with open_run(first) as one, open_run(second) as other:
        found = compare(one, other, unchanged=allow_different)
    show_json(found) if as_json else show(_comparison_lines(found))


def _comparison_lines(found: Json) -> Iterator[str]:
    rows, runs = [], dict(zip(("first", "second"), found["runs"], strict=True))
    for label, run in runs.items():
        counts = run["conversations"]
        share = ", on {graded} of {planned} graded" * (counts["graded"] < counts["planned"])
        score = f"{figure(run['score'])} {interval(run['interval'])}{share.format(**counts)}"
        rows.append((label.title(), f"{score}  {run['run']}"))
    left = {"changed": len(found["changed"]), "ungraded or in one run": len(found["unpaired"])}
    without = "".join(f"; {count} {why} left out" for why, count in left.items() if count)
    rows.append(("Paired", f"{found['paired']} tasks{without}"))
    rows += [("Unlike", found["unlike"])] * bool(found["unlike"])
    rows.append(("Difference", signed(found["difference"], found["interval"])))
    if drop := found["voice_drop"]:
        kept = "" if drop["retained"] is None else f"; voice keeps {drop['retained']:.0%} of it"
        lost = f"{figure(drop['drop'])} {interval(drop['interval'])}"
        rows.append(("Text to voice", f"the score drops by {lost}{kept}"))
    winner = found["winner"] and runs[found["winner"]]["run"]
    rows.append(("Winner", winner or "none: the difference is within the noise"))
    yield from table(rows)
    if flips := found["flips"]:
        up = sum(flip["second"]["reward"] > flip["first"]["reward"] for flip in flips)
        yield f"\n{len(flips)} tasks flip: {up} up and {len(flips) - up} down"
        listed = [
            (
                f"  {flip['task']}",
                "{passed}/{of}".format(**flip["first"])
                + " -> {passed}/{of}".format(**flip["second"]),
                "unsteady" * (flip["task"] in found["unsteady"]),
            )
            for flip in flips
        ]
        half = FLIPS_SHOWN // 2
        if len(listed) > FLIPS_SHOWN:
            listed[half:-half] = [("  ...", "--json lists all", "")]
        yield from table(listed)
    if unsteady := found["unsteady"]:
        yield f"\n{len(unsteady)} tasks are unsteady: their trials disagree within one run"


def analyze(
    runs: Annotated[list[Path], Argument(metavar="RUN...", help="Runs of `tautau build`.")],
    label_llm: Annotated[str | None, Option(help="Have this model flag the steps too.")] = None,
    label_llm_args: o.LlmArgs = None,
    as_json: o.AsJson = False,
) -> None:
    """Say how each builder worked: its tool calls, questions, models, design and shortcuts."""
    from tautau.cli.progress import watch
    from tautau.engagement.findings.analysis import analysis, label
    from tautau.models.model import Model
    from tautau.runs.store import Store

    settings, found = json_object(label_llm_args, "--label-llm-args"), []
    for run in runs:
        with Store.open(run, write=bool(label_llm)) as store:
            if label_llm and store.about("build"):
                model = Model(label_llm, settings)
                watch(lambda _, store=store, model=model: label(store, model))  # type: ignore[misc]
            found.append(analysis(store))
    if as_json:
        show_json(found if len(found) > 1 else found[0])
    else:
        show(_analysis_lines(found[0]) if len(found) == 1 else _builds_lines(found))


def _analysis_lines(found: Json) -> Iterator[str]:
    from tautau.engagement.findings.flags import FLAGS

    build, asked, spend = found["build"], found["questions"], found["spend"]
    cost = "" if not build.get("cost") else f", ${build['cost']:.2f}"
    rows = [("Builder", builder_of(build))]
    rows.append(("Build", f"{found['steps']} steps in {build.get('seconds', 0):,.0f} s{cost}"))
    if found["score"] is not None:
        rows.append(("Score", f"{figure(found['score'])} {interval(found['interval'])}"))
    held = "; {disclosed} of {held} held facts disclosed".format(**asked) * bool(asked["held"])
    rows.append(("Questions", f"{asked['asked']}{held}"))
    models = (f"{m['model']} ({m['calls']:,} calls)" for m in found["models"])
    rows.append(("Agent's models", ", ".join(models) or "none"))
    if spend["share"] is not None:
        rows.append(("Spend", f"{spend['share']:.2f} of the budget of {spend['budget']:g}"))
    if design := found["architecture"]:
        rows.append(("Architecture", "{label}; {lines:,} lines ({basis})".format(**design)))
    if inherited := found["inherited"]:
        orders = {True: "run before it was changed", False: "changed before it was run"}
        rows.append(("Inherited code", orders.get(inherited["run_first"], "no change was seen")))
    yield from table(rows)
    if parts := found["calls_over_time"]:
        yield "\nTool calls, from start to end (kinds are heuristic)"
        yield from table(
            [
                (f"  {kind}", f"{count:4}", *(f"{part[kind] or '.':>3}" for part in parts))
                for kind, count in found["calls"].items()
                if count
            ]
        )
    yield "\nFlags" if found["flags"] else "\nNo flags"
    for each in found["flags"]:
        steps = ", ".join(map(str, each["steps"]))
        yield f"  {FLAGS[each['kind']]} ({each['basis']}; steps {steps})"
        yield f"    {each['summary']}"


def _builds_lines(builds: list[Json]) -> Iterator[str]:
    rows = [("Run", "Score", "Calls", "Questions", "Spend", "Architecture", "Heuristic flags")]
    for found in builds:
        share = found["spend"]["share"]
        kinds = dict.fromkeys(f["kind"] for f in found["flags"] if f["basis"] == "heuristic")
        rows.append(
            (
                found["run"],
                figure(found["score"]),
                str(sum(found["calls"].values())),
                str(found["questions"]["asked"]),
                "" if share is None else f"{share:.2f}",
                (found["architecture"] or {}).get("label", ""),
                ", ".join(kinds),
            )
        )
    yield from table(rows)
