"""A build's timeline, and its interview."""

from tautau.engagement.findings.analysis import analysis
from tautau.engagement.findings.steps import KINDS, Step, read_steps
from tautau.runs.store import Store
from tautau.viewer.pages.visit import Visit, facts_by_id
from tautau.world.data import Json

STEPS = 100  # on a page


def applies(visit: Visit) -> bool:
    return visit.run.headline["build"] is not None


def _analysed(store: Store) -> tuple[list[Step], Json]:
    steps = read_steps(store.folder)
    return steps, analysis(store, steps)


def timeline(visit: Visit) -> Json:
    steps, found = visit.run.kept(_analysed)
    flagged: dict[int, list[Json]] = {}
    for flag in found["flags"]:
        for number in flag["steps"]:
            flagged.setdefault(number, []).append(flag)
    groups = {kind: [s for s in steps if any(a.kind == kind for a in s.actions)] for kind in KINDS}
    groups = {"": steps, "flagged": [s for s in steps if s.number in flagged], **groups}
    return {
        "analysis": found,
        "leaf": visit.leaf(
            groups.get(visit.get("show"), steps), STEPS, visit.number("step", 1) - 1
        ),
        "flagged": flagged,
        "tests": {test["step"]: test["passed"] for test in found["tests"]},
        "counts": {name: len(group) for name, group in groups.items()},
        "FILTERS": {name: name.title().replace("Api", "API") or "All" for name in groups},
    }


def has_client(visit: Visit) -> bool:
    store = visit.store
    levers = store.about("defects") or store.about("withheld") or store.about("ledger")
    return applies(visit) and bool(levers or store.about("knowledge")["held"])


def interview(visit: Visit) -> Json:
    ledger, told = visit.store.about("ledger") or [], dict[str, int]()
    for number, exchange in enumerate(ledger, 1):
        for name in exchange["disclosed"]:
            told.setdefault(name, number)
    rank = {name: place for place, name in enumerate(visit.suspects)}
    held = visit.store.about("knowledge")["held"]
    return {
        "ledger": ledger,
        "told": told,
        "held": sorted(held, key=lambda name: rank.get(name, len(rank))),
        "facts": visit.run.kept(facts_by_id),
        "suspects": visit.suspects,
    }
