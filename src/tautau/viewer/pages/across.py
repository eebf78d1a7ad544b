"""The pages that look across runs."""

import contextlib
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from tautau.engagement.suites.report import report as suite_report
from tautau.engagement.suites.study import study_report
from tautau.errors import InputError
from tautau.evaluation import report as evaluation
from tautau.evaluation.compare import compare as compared
from tautau.runs.store import holds_suite
from tautau.viewer import charts
from tautau.viewer.html import address, entrant
from tautau.viewer.leaderboard import COSTS, costs_of, standings
from tautau.viewer.library import DAMAGE, Library, NotFound
from tautau.world.data import Json

Query = Mapping[str, str]


def runs(library: Library, query: Query) -> Json:
    """By folder, the newest first. One that is damaged is listed with its error."""
    words, rows = query.get("q", "").strip().lower(), []
    for run in library.scan():
        row: Json = {"run": run, "figures": None, "error": None}
        try:
            run.refresh()
            row["figures"] = figures = run.headline
            about = f"{figures['domain']} {entrant(figures)}"
        except DAMAGE as error:
            row["error"], about = str(error).replace(f"{run.path}/", ""), "damaged"
        if words in f"{run.name} {about}".lower():
            rows.append(row)
    groups: dict[str, list[Json]] = {}
    for row in sorted(rows, key=lambda row: -row["run"].changed):
        name = row["run"].name
        study = next((each for each in library.studies if name.startswith(f"{each}/")), None)
        groups.setdefault(study or name.rpartition("/")[0], []).append(row)
    for folder in filter(None, groups):
        groups[folder].sort(key=lambda row: row["run"].name)
    ordered = dict(sorted(groups.items(), key=lambda item: bool(item[0])))
    kinds = {name: "suite" if holds_suite(at) else "study" for name, at in library.studies.items()}
    return {"groups": ordered, "total": len(library.runs), "kinds": kinds}


def plots(library: Library, query: Query) -> Json:
    scored = []
    for row in (row for group in runs(library, query)["groups"].values() for row in group):
        with contextlib.suppress(*DAMAGE):  # the list of runs says what is wrong
            if row["figures"] and row["figures"]["score"] is not None:
                scored.append((row["run"].name, row["run"].kept(evaluation.report)))
    # Scores of different domains, or with different customers, do not share a plot.
    groups: dict[str, list[tuple[str, Json]]] = {}
    for name, figures in scored:
        label = f"{figures['domain']}, {figures['customers']} customers"
        groups.setdefault(label, []).append((name, figures))
    return {"groups": {label: _plots(group) for label, group in groups.items()}}


def _plots(group: list[tuple[str, Json]]) -> dict[str, charts.Plot]:
    made = {}
    if repeated := [(name, address(name), f) for name, f in group if len(f["pass_hat_k"]) > 1]:
        made["pass^k"] = charts.pass_hat_k(repeated)
    for key, (title, unit) in COSTS.items():
        costs = [(name, address(name), f, costs_of(f)[key]) for name, f in group]
        if known := [(name, link, f, cost) for name, link, f, cost in costs if cost]:
            made[title] = charts.against_cost(known, unit)
    return made


def compare(library: Library, query: Query) -> Json:
    names = [query.get(side, "") for side in ("first", "second")]
    context: Json = {"names": names, "all": [run.name for run in library.scan()]}
    if not all(names):
        return context | {"found": None, "problem": None}
    first, second = map(library.run, names)
    different = bool(query.get("different"))
    with first.open() as one, second.open() as other:
        try:
            return context | {"found": compared(one, other, unchanged=different), "problem": None}
        except InputError as error:
            problem = str(error).partition(" To compare")[0].replace(f"{library.top}/", "")
            return context | {"found": None, "problem": problem, "refused": not different}


def leaderboard(library: Library, query: Query) -> Json:
    return {"board": standings(library)}


def _folder(kind: str, report: Callable[[Path], Json], library: Library, query: Query) -> Json:
    name, names = query.get("name", ""), {str(run.path): run.name for run in library.scan()}
    if name not in library.studies or holds_suite(library.studies[name]) != (kind == "suite"):
        raise NotFound(f"There is no {kind} named {name}.")
    return {"name": name, kind: report(library.studies[name]), "names": names}


PAGES: dict[str, tuple[Callable[[Library, Query], Json], str]] = {
    "/": (runs, "runs.html"),
    "/plots": (plots, "plots.html"),
    "/compare": (compare, "compare.html"),
    "/leaderboard": (leaderboard, "leaderboard.html"),
    "/study": (partial(_folder, "study", study_report), "study.html"),
    "/suite": (partial(_folder, "suite", suite_report), "suite.html"),
}
