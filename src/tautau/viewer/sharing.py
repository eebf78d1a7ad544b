"""A run as one file that needs nothing else: an HTML report, or CSV."""

from tautau.engagement.findings.analysis import analysis
from tautau.engagement.findings.report import report
from tautau.evaluation.sharing import as_csv, is_private
from tautau.runs.store import Store
from tautau.viewer.html import render
from tautau.viewer.pages.conversations import Row, rows_of, state_of, talk
from tautau.viewer.pages.overview import by_request
from tautau.world.data import Json

MOST_CONVERSATIONS = 200
# All that is told of a private run. What is not listed stays behind, and so will a new field.
_PUBLIC = """domain digest customers user_llm agent agent_llm ground_truth no_policy sandbox score
strict_score mean_reward interval bounds pass_hat_k pass_hat_k_intervals penalty budget mean_credits
mean_agent_cost usage failed_checks modality voice""".split()
_PUBLIC_COUNTS = "planned graded passed retried ended failures".split()
_PUBLIC_BUILD = "builder builder_llm builder_effort sealed ended seconds cost".split()


def csv_report(store: Store, reveal: bool = False) -> bytes:
    return as_csv(store, report(store)["diagnosis"], is_private(store) and not reveal)


def html_report(store: Store, reveal: bool = False) -> bytes:
    figures, results = report(store), store.results()
    context: Json = {"engagement": store.about("engagement"), "rows": rows_of(store, results)}
    context["analysis"] = analysis(store) if figures["build"] else None
    if is_private(store) and not reveal:
        rows = [Row(f"task {n}", row.cells) for n, row in enumerate(context["rows"], 1)]
        context |= {"report": _public(figures), "rows": rows, "talks": [], "requests": []}
        if found := context["analysis"]:
            found["flags"] = [flag | {"summary": ""} for flag in found["flags"]]
        return render("shared-report.html", **context, sealed=True)
    order = {task: place for place, task in enumerate(store.task_ids())}
    first = sorted(results, key=lambda r: (state_of(r) == "passed", r.trial, order[r.task_id]))
    talks = [talk(store, store.tries(r.task_id, r.trial)[-1]) for r in first[:MOST_CONVERSATIONS]]
    context["requests"] = by_request(results) if store.about("facts") else []
    return render("shared-report.html", **context, report=figures, talks=talks, sealed=False)


def _public(figures: Json) -> Json:
    build, found = figures["build"], figures["diagnosis"]
    return {key: figures[key] for key in _PUBLIC} | {
        "conversations": {key: figures["conversations"][key] for key in _PUBLIC_COUNTS},
        "build": build and {key: build.get(key) for key in _PUBLIC_BUILD},
        "upkeep": figures["upkeep"] and list(map(_public_round, figures["upkeep"])),
        "diagnosis": found and {key: found[key] for key in ("points_lost", "defects", "phrasing")},
    }


def _public_round(row: Json) -> Json:
    counted = "round finished score interval asked absorbed new_defect build_seconds cost".split()
    regressions = row["regressions"] and [""] * len(row["regressions"])  # without their names
    return {key: row[key] for key in counted} | {
        "regressions": regressions,
        "changes": [],
        "gaps": [],
    }


FORMS = {"html": html_report, "csv": csv_report}
