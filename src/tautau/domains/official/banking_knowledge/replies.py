"""The form of the bank's results.

A short line, or one that is a label and a value, is format: it reads as the original's does.
A longer sentence is in our own words, and holds the same figures and names.
"""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, get_args

from tautau.world.data import Json

SHORT = 8  # words
_WORD = re.compile(r"[A-Za-z0-9]\S*")
_VALUE = re.compile(r"\w*[\d_]\w*")

# The ways in which a tool says that it lacks an argument.
UNNAMED = "Missing required parameters."
BRACKETED = "Missing required parameters ({})."
LISTED = "Missing required parameters. Required: {}."
SINGLE = "Missing required parameter: {}"


class Refused(Exception):
    """Quirk.QUIET_REFUSALS: it becomes an ordinary result."""

    def __init__(self, why: str, opening: str = "Error: ") -> None:
        super().__init__(opening + why)


def require(condition: object, why: str) -> None:
    if not condition:
        raise Refused(why)


def given(form: str, **arguments: object) -> None:
    require(all(arguments.values()), form.format(", ".join(arguments)))


def choose(name: str, value: Any, choices: Any) -> None:
    """`choices` is a Literal type, or the values themselves."""
    values = get_args(choices) or tuple(choices)
    require(value in values, f"'{value}' is not a known {name}. Choose from {quoted(values)}.")


def number(value: Any, why: str) -> float:
    try:
        return float(value)
    except (TypeError, ValueError):
        raise Refused(why) from None


def positive(value: float, what: str) -> None:
    if value <= 0:
        raise Refused(f"{what} must be positive.")


def quoted(values: Iterable[object]) -> str:
    return ", ".join(f"'{value}'" for value in values)


def dollars(amount: float) -> str:
    return f"${amount:.2f}"


def titled(code: str) -> str:
    return code.replace("_", " ").title()


def lines(*parts: str | None) -> str:
    return "\n".join(part for part in parts if part is not None)


def fields(values: Mapping[str, object], mark: str = "") -> str:
    return "\n".join(f"{mark}{label}: {value}" for label, value in values.items())


def bullets(values: Mapping[str, object]) -> str:
    return fields(values, "  - ")


def executed(headline: str, tool: str, arguments: Json | None = None) -> str:
    echo = None if arguments is None else f"Arguments: {shown(arguments)}"
    return lines(headline, "", f"Executed: {tool}", echo)


def shown(arguments: Any) -> str:
    return json.dumps(arguments, indent=2) if arguments else "(no arguments)"


def is_refusal(text: str) -> bool:
    return text.startswith(("Error", "Failed to "))


def agree(recorded: str, replayed: str) -> bool:
    """Whether they tell of the same outcome, whoever worded their sentences."""
    if is_refusal(recorded) or is_refusal(replayed):
        return is_refusal(recorded) and is_refusal(replayed)
    if replayed.startswith(("Tool unlocked: ", "Tool given to user: ")):  # the rest is a manual
        return recorded.partition("\n")[0] == replayed.partition("\n")[0]
    return _substance(recorded) == _substance(replayed)


def _substance(text: str) -> tuple[list[str], set[str]]:
    """Its short lines, and the figures and names in all of it."""
    short = [line for line in text.split("\n") if 0 < len(_WORD.findall(line)) <= SHORT]
    return short, set(_VALUE.findall(text))
