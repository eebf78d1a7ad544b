"""`tautau list`."""

from collections.abc import Iterator
from pathlib import Path

from tautau.domains.own.finding import installed
from tautau.domains.registry import BUSINESSES, OFFICIAL, load_domain
from tautau.engagement.suites.definition import suites
from tautau.errors import InputError, unknown
from tautau.world.data import Json
from tautau.world.tasks import Task

LISTS = ("domains", "engagements", "builders", "facts", "tasks")


def listing(what: str, name: str | None, data_dir: Path | None) -> list[Json]:
    if what not in LISTS:
        raise unknown("list", what, LISTS)
    if (what in ("facts", "tasks")) != (name is not None):
        raise InputError(f"Write `tautau list {what}{' DOMAIN' * (name is None)}`.")
    if what == "domains":
        ours = BUSINESSES | OFFICIAL
        own = {
            key: f"from the package {home}" for key, home in installed().items() if key not in ours
        }
        return [{"id": key, "about": about} for key, about in (ours | own).items()]
    if what == "engagements":
        return list(_engagements())
    if what == "builders":
        from tautau.engagement.builders.registry import BUILDERS

        return [{"id": builder.name, "about": builder.about} for builder in BUILDERS.values()]
    from tautau.domains.generated.domain import GeneratedDomain

    domain = load_domain(name or "", data_dir=data_dir)
    if what == "tasks":
        return [_task(task) for task in domain.tasks()]
    if not isinstance(domain, GeneratedDomain):
        raise InputError(
            f"{domain.name} is an official domain: its policy is prose, and not facts."
        )
    return domain.facts()


def _engagements() -> Iterator[Json]:
    for bare in (*(f"{business}@7" for business in BUSINESSES), *OFFICIAL):
        yield {"id": bare, "about": "the bare domain: a handbook and no other lever"}
    for title, suite in suites().items():
        yield {"id": title, "about": f"{suite.about}; `tautau build {title}` runs them all"}
        for name, row in suite.engagements.items():
            domain, budget = f"{row.domain}@{suite.seed}", suite.budget(row)
            levers = {"budget": budget, **row.levers} if budget else row.levers
            words = (k.replace("_", "-") + f" {v}" * (v is not True) for k, v in levers.items())
            about = "; ".join(filter(None, (domain, row.tier, *words)))
            place = {"suite": title, "domain": domain, "tier": row.tier}
            yield {"id": name, "about": about, **place, "levers": suite.usual | levers}


def _task(task: Task) -> Json:
    if task.script is None or task.gold is None:
        actions = (task.criteria and task.criteria.actions) or ()
        return {"id": task.id, "about": f"{len(actions)} gold actions", "scenario": task.scenario}
    intents = [request.intent for request in task.script.requests]
    about = "; ".join(f"{a}: {b}" for a, b in zip(intents, task.gold.outcomes, strict=True))
    details = {"intents": intents, "outcomes": task.gold.outcomes, "facts": task.facts}
    return {"id": task.id, "about": about, "scenario": task.scenario, **details}
