"""Studies of several builds: `build --builds`, `ablate`, and `resume` and `report` on them."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import typer

from tautau.cli.flags import Flags, spelt
from tautau.cli.gating import gates_in
from tautau.cli.printing import (
    builder_of,
    figure,
    interval,
    score_label,
    show,
    show_json,
    signed,
    table,
)
from tautau.cli.settings import engagement_from, from_flags, order_from
from tautau.errors import InputError


def conduct(flags: Flags, levers: list[str] | None) -> NoReturn:
    """With `levers` it is an ablation: of those, or if none is named of all."""
    from tautau.cli.progress import watch
    from tautau.engagement.scoring.score import Seal
    from tautau.engagement.suites.running import run
    from tautau.engagement.suites.study import FULL, Study, ablated
    from tautau.evaluation.run import new_folder

    if gates_in(flags):
        raise InputError("The CI flags judge one run's figures: drop --builds.")
    if flags["builder"] == "external":
        raise InputError("A study needs a builder that tautau can start, and not `external`.")
    engagement, settings, _ = engagement_from(flags)
    study = Study(
        arms={FULL: engagement} if levers is None else ablated(engagement, levers),
        builds=flags["builds"],
        order=order_from(flags),
        settings=settings,
        seal=from_flags(Seal, flags),
    )
    folder = new_folder(flags["out"], "builds" if levers is None else "ablation")
    study.vet(folder)
    watch(partial(run, folder, study))
    _conclude(folder, flags["as_json"])


def holds_study(folder: Path) -> bool:
    from tautau.engagement.places import STUDY_FILE

    return (folder / STUDY_FILE).is_file()


def report(folder: Path, flags: Flags) -> NoReturn:
    _refuse(folder, flags)
    _conclude(folder, flags["as_json"])


def resume(folder: Path, flags: Flags) -> NoReturn:
    from tautau.cli.progress import watch
    from tautau.engagement.suites.running import run
    from tautau.engagement.suites.study import read_study

    _refuse(folder, flags)
    watch(partial(run, folder, read_study(folder)))
    _conclude(folder, flags["as_json"])


def _refuse(folder: Path, flags: Flags) -> None:
    if given := gates_in(flags) or [name for name in flags if flags[name] and name != "as_json"]:
        raise InputError(f"{folder} is a study. {spelt(given[0])} is for one of the runs in it.")


def _conclude(folder: Path, as_json: bool) -> NoReturn:
    from tautau.engagement.suites.study import study_report

    found = study_report(folder)
    show_json(found) if as_json else show(_study_lines(found))
    raise typer.Exit(found["builds"]["whole"] < found["builds"]["planned"])


def _study_lines(found: dict[str, Any]) -> Iterator[str]:
    builder, label = builder_of(found), score_label(found)
    done = "{whole} of {planned} whole".format(**found["builds"])
    yield from table([("Domain", found["domain"] or ""), ("Builder", builder), ("Builds", done)])
    rows, first = [("", label, "Each build", "Change")], found["arms"][0]
    for arm in found["arms"]:
        score = figure(arm["score"])
        score += f" {interval(arm['interval'])}" if arm["interval"] else ""
        ends, change = arm.get("difference_interval"), ""
        if ends:
            change = signed(arm["difference"], ends)
            change += ", within the noise" * (ends[0] <= 0 <= ends[1])
        rows.append((arm["name"], score, " ".join(figure(r["score"]) for r in arm["runs"]), change))
    yield ""
    yield from table([row[1:3] for row in rows] if found["kind"] == "builds" else rows)
    if variance := first["variance"]:
        builds, noise = (variance[part] ** 0.5 for part in ("builds", "conversations"))
        least, most = ("", "") if variance["exact"] else ("at least ", "at most ")
        yield "\nStandard deviation of one build's score"
        yield f"  between builds         {least}{builds:.3f}"
        yield f"  between conversations  {most}{noise:.3f}"
        yield from ["  With --num-trials 2 or more the split is exact."] * (not variance["exact"])
    elif found["kind"] == "ablation":
        yield "\nEach arm is one build, so how much builds vary is unknown: see --builds."
    if found["builds"]["whole"] < found["builds"]["planned"]:
        yield f"\nTo finish it: tautau resume {found['run']}"
