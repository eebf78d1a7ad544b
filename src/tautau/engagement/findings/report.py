"""A run's figures, with what its engagement's levers add."""

from collections import Counter

from tautau.engagement.findings.diagnosis import diagnosis
from tautau.engagement.upkeep.figures import by_round
from tautau.evaluation import report as evaluation
from tautau.runs.store import Store
from tautau.world.data import Json


def report(store: Store) -> Json:
    figures, engagement = evaluation.report(store), store.about("engagement")
    figures |= why(store, figures)
    if engagement is None:
        return {**figures, **dict.fromkeys(("levers", "client", "phrasing", "live", "upkeep"))}
    from tautau.engagement.engagement import EVIDENCE_LEVERS  # slow to import

    unsaid = (
        "version",
        "domain",
        "menu",
        *EVIDENCE_LEVERS * (engagement["evidence"] == "handbook"),
    )
    levers = {k: v for k, v in engagement.items() if k not in unsaid}
    levers["defects"] = [defect["kind"] for defect in store.about("defects")]
    live, rounds = store.about("live"), by_round(store)
    return {
        **figures,
        "levers": levers,
        "client": _client(store),
        "phrasing": _phrasing(store),
        "live": live and [case["score"] for case in live],
        "rounds": [each["score"] for each in rounds] if rounds and rounds[1:] else None,
        "upkeep": rounds,
    }


def why(store: Store, figures: Json) -> Json:
    """The `suspects` and `diagnosis` of a report, given its headline."""
    if figures["score"] is None:
        return {"diagnosis": None}
    found = diagnosis(store)
    lost = found["points_lost"] | {"budget": figures["mean_reward"] - figures["score"]}
    suspects = found["suspects"] and [suspect["id"] for suspect in found["suspects"]]
    return {"suspects": suspects, "diagnosis": found | {"points_lost": lost}}


def _client(store: Store) -> Json | None:
    held, withheld = store.about("knowledge")["held"], store.about("withheld")
    if not (held or withheld or store.about("defects") or store.about("ledger")):
        return None
    ledger = store.about("ledger") or []
    disclosed = {name for exchange in ledger for name in exchange["disclosed"]}
    lost = _points_lost(store, set(held) - disclosed)
    facts = [
        {"id": name, "trail": trail, "disclosed": name in disclosed, "points_lost": lost[name]}
        for name, trail in held.items()
    ]
    return {
        "messages": len(ledger),
        "held": sorted(facts, key=lambda fact: -fact["points_lost"]),
        "defects_explained": sorted({kind for exchange in ledger for kind in exchange["defects"]}),
        "withheld": withheld,
        "operation_enabled": store.about("operation_enabled") if withheld else None,
        "stakeholders": _stakeholders(store.about("stakeholders"), ledger),
        "ledger": ledger,
    }


def _stakeholders(people: Json | None, ledger: list[Json]) -> Json | None:
    """Who said what."""
    if people is None:
        return None
    said = {name: [each for each in ledger if each["to"] == name] for name in people["people"]}
    kinds = ("disclosed", "outdated", "referred", "gaps")
    return {
        name: {"messages": len(own)} | {k: sorted({f for e in own for f in e[k]}) for k in kinds}
        for name, own in said.items()
    }


def _points_lost(store: Store, missed: set[str]) -> dict[str, float]:
    """Each failure is shared among the missed facts that its task rests on. That is the most they
    can have cost: the conversation might have failed anyway."""
    lost: dict[str, float] = Counter()  # type: ignore[assignment]
    resting = {task.id: missed.intersection(task.facts) for task in store.tasks()} if missed else {}
    rewards = [(a.task_id, a.verdict.reward) for a in store.latest().values() if a.verdict]
    for task_id, reward in rewards:
        for name in resting.get(task_id, ()):
            lost[name] += (1 - reward) / len(resting[task_id]) / len(rewards)
    return lost


def _phrasing(store: Store) -> Json | None:
    rules, settings = store.about("phrasing"), store.about("settings")
    if not rules:
        return None
    judged = sum(rule["pattern"] is None for rule in rules)
    has_judge = bool(settings["judge_llm"] or settings["user_llm"] or store.about("regraded_by"))
    return {"mechanical": len(rules) - judged, "judged": judged, "judged_applied": has_judge}
