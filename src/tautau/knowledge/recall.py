"""How much of what each task needs a retriever finds, with no chat model."""

import time
from collections.abc import Callable, Mapping, Sequence
from statistics import fmean, median

from tautau.errors import InputError, unknown
from tautau.files import validate
from tautau.knowledge.configs import NEEDS_EXTRA, Config, Options, config_named, has_local_models
from tautau.knowledge.retrievers import retriever
from tautau.knowledge.spending import metered
from tautau.models.model import ModelError
from tautau.world.data import Json
from tautau.world.domain import Domain
from tautau.world.library import Library
from tautau.world.tasks import Task
from tautau.world.transcript import Usage

VERSION = 1
LOCAL_RETRIEVERS = ("bm25", "local_embeddings", "hybrid", "hybrid_reranker")
Case = tuple[str, Sequence[str], set[str]]  # a task's id, its queries, the documents that it needs


def compare(
    domain: Domain,
    names: Sequence[str],
    options: Json,
    queries: Mapping[str, Sequence[str]] | None = None,
    most_tasks: int | None = None,
    say: Callable[[str], None] = lambda _: None,
) -> Json:
    """With no `names`, the retrievers that need no key and can run here."""
    if domain.library is None:
        raise InputError(f"{domain.name} has no documents to retrieve.")
    library, chosen = domain.library(), validate(Options, options, "--retrieval-config-kwargs")
    measured = cases(library, domain.tasks(), queries)[:most_tasks]
    if not names and not has_local_models():
        say(f"Only bm25 is measured. {NEEDS_EXTRA}")
        names = ["bm25"]
    rows = []
    for name in [_ranking(name).name for name in names or LOCAL_RETRIEVERS]:
        say(f"Measuring {name}")
        try:
            rows.append(measure(name, library, chosen, measured))
        except ModelError as error:
            raise InputError(f"{name}: {error}") from None
    sizes = {"documents": len(library.documents), "tasks": len(measured), "k": chosen.top_k}
    return {"version": VERSION, "domain": domain.name, **sizes, "retrievers": rows}


def _ranking(name: str) -> Config:
    if not ((config := config_named(name)).search or config.dense):
        raise InputError(f"{name} ranks no documents for a query. Name one that has KB_search.")
    return config


def cases(
    library: Library, tasks: Sequence[Task], queries: Mapping[str, Sequence[str]] | None = None
) -> list[Case]:
    """Without `queries`, each task has one: all that its customer is told."""
    by_id = {task.id: task for task in tasks}
    if queries is None:
        queries = {task.id: [task.scenario] for task in tasks}
    found: list[Case] = []
    for name, asked in queries.items():
        if name not in by_id:
            raise unknown("task", name, by_id)
        if not asked or not all(query.strip() for query in asked):
            raise InputError(f"Task {name} has an empty query, or none.")
        if needed := {document.id for document in library.required(by_id[name])}:
            found.append((name, asked, needed))
    if not found:
        raise InputError("None of these tasks requires a document.")
    return found


def measure(name: str, library: Library, options: Options, chosen: Sequence[Case]) -> Json:
    """A task's recall is the share of its documents that are among the hits of its queries."""
    config, spent, seconds, recalls = _ranking(name), list[Usage](), [], {}
    with metered(spent):
        began = time.perf_counter()
        made = retriever(config.search or config.dense or "", library, options, config.reranked)
        made.search(library.documents[0].title, 1)  # loads the model
        ready, cpu = time.perf_counter() - began, time.process_time()
        for task, queries, needed in chosen:
            found: set[str] = set()
            for query in queries:
                began = time.perf_counter()
                found.update(hit for hit, _ in made.search(query, options.top_k))
                seconds.append(time.perf_counter() - began)
            recalls[task] = len(needed & found) / len(needed)
    costs = [usage.cost for usage in spent]
    return {
        "retriever": config.name,
        "recall": fmean(recalls.values()),
        "found_any": fmean(recall > 0 for recall in recalls.values()),
        "found_all": fmean(recall == 1 for recall in recalls.values()),
        "median_ms": 1000 * median(seconds),
        "p95_ms": 1000 * sorted(seconds)[int(0.95 * len(seconds))],
        "cpu_ms": 1000 * (time.process_time() - cpu) / len(seconds),
        "setup_seconds": ready,
        "cost": None if None in costs else sum(filter(None, costs)),
        "tasks": recalls,
    }
