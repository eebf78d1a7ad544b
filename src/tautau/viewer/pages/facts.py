"""The map from facts to evidence."""

from tautau.engagement.findings.sources import Sources
from tautau.viewer.library import NotFound
from tautau.viewer.pages.conversations import rows_of, state_of
from tautau.viewer.pages.files import EVIDENCE
from tautau.viewer.pages.visit import Visit, facts_by_id, resting
from tautau.world.data import Json

ROWS = 60
FILTERS = {"": "All", "suspects": "Suspects", "held": "Held by the client", "tested": "In a task"}


def applies(visit: Visit) -> bool:
    return bool(visit.run.kept(facts_by_id))


def facts(visit: Visit) -> Json:
    sources, rests, suspects = visit.run.kept(Sources), visit.run.kept(resting), visit.suspects
    words, every = visit.get("q").lower(), visit.run.kept(facts_by_id).values()
    listed = [fact for fact in every if words in f"{fact['id']} {fact['statement']}".lower()]
    groups: dict[str, Json] = {"suspects": suspects, "held": sources.held, "tested": rests}
    counts = {name: sum(f["id"] in group for f in listed) for name, group in groups.items()}
    group = groups.get(visit.get("show"))
    rank = {name: place for place, name in enumerate(suspects)}
    chosen = [fact for fact in listed if group is None or fact["id"] in group]
    leaf = visit.leaf(sorted(chosen, key=lambda fact: rank.get(fact["id"], len(rank))), ROWS)
    states: dict[str, list[str]] = {}
    for result in visit.run.results:
        states.setdefault(result.task_id, []).append(state_of(result))
    outcomes = {
        fact["id"]: [s for task in rests.get(fact["id"], ()) for s in states.get(task, ())]
        for fact in leaf.items
    }
    return {
        "leaf": leaf,
        "counts": counts | {"": len(listed)},
        "FILTERS": FILTERS,
        "sources": sources,
        "suspects": suspects,
        "outcomes": outcomes,
        "files": set(visit.run.files(EVIDENCE)),
    }


def fact(visit: Visit) -> Json:
    name = visit.get("id")
    if not (found := visit.run.kept(facts_by_id).get(name)):
        raise NotFound(f"This run has no fact {name}.")
    rests, sources = set(visit.run.kept(resting).get(name, ())), visit.run.kept(Sources)
    rows = [row for row in rows_of(visit.store, visit.run.results) if row.task in rests]
    return {
        "fact": found,
        "claims": sources.claims(name),
        "source": sources.of(name),
        "suspect": visit.suspects.get(name),
        "ledger": visit.store.about("ledger") or [],
        "leaf": visit.leaf(sorted(rows, key=lambda row: not row.is_among("failed")), 40),
        "files": set(visit.run.files(EVIDENCE)),
    }
