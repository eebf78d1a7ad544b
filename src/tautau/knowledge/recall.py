"""How much of what each task needs a retriever finds, with no chat model."""

import time
from collections.abc import Mapping, Sequence
from statistics import fmean, median

from tautau.errors import InputError, unknown
from tautau.knowledge.configs import Options, config_named
from tautau.knowledge.retrievers import retriever
from tautau.knowledge.spending import metered
from tautau.world.data import Json
from tautau.world.library import Library
from tautau.world.tasks import Task
from tautau.world.transcript import Usage

LOCAL_RETRIEVERS = ("bm25", "local_embeddings", "hybrid", "hybrid_reranker")
Case = tuple[str, Sequence[str], set[str]]  # a task's id, its queries, the documents that it needs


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
    config, spent, seconds, recalls = config_named(name), list[Usage](), [], {}
    if not (search := config.search or config.dense):
        raise InputError(f"{name} ranks no documents for a query. Name one that has KB_search.")
    with metered(spent):
        began = time.perf_counter()
        made = retriever(search, library, options, config.reranked)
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
        "k": options.top_k,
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
