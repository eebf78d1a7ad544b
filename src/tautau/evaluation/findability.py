"""Whether a run's failures lie with the retrieval or with the model."""

from collections import Counter
from collections.abc import Callable, Iterable
from statistics import fmean

from tautau.runs.stats import succeeded
from tautau.runs.store import Attempt
from tautau.world.data import Json

MOST_MISSED = 5


def retrieval_figures(settings: Json, counted: Callable[[], Iterable[Attempt]]) -> Json | None:
    """Over the graded conversations whose tasks need a document."""
    if not (config := settings.get("retrieval_config")):
        return None
    known = [
        (a.documents, succeeded(a.verdict.reward)) for a in counted() if a.documents and a.verdict
    ]
    failed = [documents for documents, passed in known if not passed]
    missed = Counter(name for documents in failed for name, seen in documents.items() if not seen)
    complete = sum(all(documents.values()) for documents in failed)
    return {
        "config": config,
        "conversations": len(known),
        "recall": fmean(fmean(documents.values()) for documents, _ in known) if known else None,
        "never_found": len(failed) - complete,
        "found_and_failed": complete,
        "most_missed": dict(missed.most_common(MOST_MISSED)),
    }
