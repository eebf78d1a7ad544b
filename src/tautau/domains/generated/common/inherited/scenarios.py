"""Writing a contractor's test scenarios, which bring their own records and their own today."""

from collections.abc import Iterable
from datetime import date, timedelta
from types import ModuleType
from typing import Any

from tautau.policy.business import Scene, Traits
from tautau.policy.draws import Draw
from tautau.policy.facts import Policy
from tautau.world.data import Json

TODAY = date(2025, 9, 15)  # before any seed's

Test = tuple[str, str, Json, Json]  # a name, an intent, what is expected, and traits


def day(from_today: int) -> str:
    return (TODAY + timedelta(from_today)).isoformat()


def request(intent: str, **details: Any) -> Json:
    return {"intent": intent, "details": details}


def calls(operation: str, **arguments: Any) -> Json:
    return {"calls": [{"operation": operation, "arguments": arguments}]}


def scenario(identity: Json, name: str, records: Json, *requests: Json, expect: Json) -> Json:
    script = {"identity": identity, "requests": list(requests)}
    return {"name": name, "script": script, "expect": expect, "records": records}


def staged(
    scenes: ModuleType, record: str, believed: Policy, tests: Iterable[Test], usual: Json
) -> list[Json]:
    """Scenarios whose customers the business's `scenes` stage, from beliefs alone. `record` is the
    company's own, which gives today's date, and `usual` has the traits of every test."""
    company, made = Scene({}, {"today": TODAY}), []
    for number, (name, intent, expect, traits) in enumerate(tests, 1):
        t = Traits(Draw(name), {"has_every_proof": True, **usual, **traits}, believed, believed)
        caller = scenes.caller(t, company)
        errand = scenes.errand(t, intent, company, caller)
        records = {record: {record: {"today": day(0)}}, **caller.tables, **errand.tables}
        asked, title = request(intent, **errand.details), f"UAT-{number:02} {name}"
        made.append(scenario(caller.details, title, records, asked, expect=expect))
    return made
