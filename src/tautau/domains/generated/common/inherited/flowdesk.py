"""FlowDesk: a contractor's workflow engine, which any business may have inherited.

A business adds `flows/*.flow`, `vocabulary.json` and `parameters.csv`; engine/tables.py has the
format. The engine's bug: its `within` leaves out the last day of every window.
"""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tautau.policy.facts import Fact, Policy

FILES = Path(__file__).with_name("flowdesk_files")


def parameters(believed: Policy, facts: Mapping[str, Fact[Any]], clock: str) -> str:
    """The sheet. `clock` is the operation that gives today's date."""
    rows = ["name,value,unit", f"CLOCK,{clock},text"]
    for name, fact in facts.items():
        value = believed[fact]
        if isinstance(value, bool):
            rows.append(f"{name},{'NY'[value]},Y/N")
        else:
            unit = {"money": "cents", "one_of": "text"}.get(fact.kind.name, fact.kind.name)
            rows.append(f"{name},{value},{unit}")
    return "\n".join(rows) + "\n"
