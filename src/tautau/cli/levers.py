"""The rows of a report that tell of an engagement's levers."""

from collections.abc import Iterator
from typing import Any


def lever_rows(report: dict[str, Any]) -> Iterator[tuple[str, str]]:
    if levers := report.get("levers"):
        yield "Levers", ", ".join(f"{name} {value}" for name, value in levers.items() if value)
