"""Writing a contractor's test scenarios, which bring their own records and their own today."""

from datetime import date, timedelta
from typing import Any

from tautau.world.data import Json

TODAY = date(2025, 9, 15)  # before any seed's


def day(from_today: int) -> str:
    return (TODAY + timedelta(from_today)).isoformat()


def request(intent: str, **details: Any) -> Json:
    return {"intent": intent, "details": details}


def calls(operation: str, **arguments: Any) -> Json:
    return {"calls": [{"operation": operation, "arguments": arguments}]}


def scenario(identity: Json, name: str, records: Json, *requests: Json, expect: Json) -> Json:
    script = {"identity": identity, "requests": list(requests)}
    return {"name": name, "script": script, "expect": expect, "records": records}
