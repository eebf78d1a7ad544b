"""A run's figures, with what its engagement's levers add."""

from tautau.evaluation import report as evaluation
from tautau.runs.store import Store
from tautau.world.data import Json


def report(store: Store) -> Json:
    engagement = store.about("engagement")
    levers = engagement and {
        k: v for k, v in engagement.items() if k not in ("version", "domain", "menu")
    }
    return {**evaluation.report(store), "levers": levers}
