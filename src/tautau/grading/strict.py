"""The strict checks on an official task. They mend the original's false passes and failures.

Each mend is for a kind of fault. None knows a task by its id.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import chain, permutations, product
from typing import Any

from tautau.grading.diff import diff
from tautau.grading.mentions import contains
from tautau.grading.official import Parts, has_target, not_called, performs, untrue
from tautau.grading.replay import gold, mended
from tautau.grading.verdict import Finding
from tautau.world.domain import Domain, Meaning
from tautau.world.environment import Environment
from tautau.world.messages import Call, Message
from tautau.world.records import Changes
from tautau.world.tasks import Criteria, Task
from tautau.world.transcript import exchanges

PLACES = 6  # of decimals; sums of floats made in another order differ far below that
DEEPEST = 50  # levels of nesting that are given one spelling
FIGURE = re.compile(r"(?<![\w.])(?<!\w[-/:])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?![.:/-]?\d)")
_WORDS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")


def strict_parts(domain: Domain, task: Task, messages: Sequence[Message]) -> Parts:
    """Every part that counts and needs no judge."""
    criteria = task.criteria
    assert criteria is not None
    env = mended(domain, task, messages)
    parts: Parts = {
        "LOOKUP": list(_idle(domain, task, messages[len(task.history) :])),
        "ENV_ASSERTION": list(untrue(criteria, env)),  # even if the basis leaves them out
    }
    if "DB" in criteria.basis and has_target(criteria):
        parts["DB"] = _wrong_records(domain.meaning, gold(domain, task, mended=True), env)
    if "COMMUNICATE" in criteria.basis:
        parts["COMMUNICATE"] = list(_untold(criteria, messages))
    if "ACTION" in criteria.basis:
        parts["ACTION"] = list(_not_done(criteria, messages, domain.meaning))
    return parts


def spelt(value: Any, meaning: Meaning, names: Mapping[str, str], depth: int = 0) -> Any:
    """One spelling for all values that mean the same. `names` renames ids."""
    if depth > DEEPEST:
        return None
    if isinstance(value, dict):
        fields = {}
        for key, item in value.items():
            item = spelt(item, meaning, names, depth + 1)
            if key in meaning.unordered and isinstance(item, list):
                item.sort(key=lambda each: json.dumps(each, sort_keys=True))
            fields[names.get(key, key)] = item
        return fields
    if isinstance(value, list):
        return [spelt(item, meaning, names, depth + 1) for item in value]
    if isinstance(value, float):
        value = round(value, PLACES)
        return int(value) if value.is_integer() else value
    if isinstance(value, str) and value.lstrip().startswith(("{", "[")):
        try:
            return spelt(json.loads(value), meaning, names, depth + 1)
        except (ValueError, RecursionError):
            return value
    return names.get(value, value) if isinstance(value, str) else value


def _wrong_records(meaning: Meaning, wanted: Environment, got: Environment) -> list[Finding]:
    """The fewest differences, over every order in which the new records could have been made."""

    def changes(env: Environment, names: Mapping[str, str]) -> Changes:
        return env.records.changes(lambda records: spelt(records, meaning, names))

    if not diff(wanted.records.changes(), got.records.changes()):
        return []  # the very same records need no respelling
    target, made = changes(wanted, {}), "\n".join(changes(got, {}))
    groups = [[name for name in group if f"/{name}/" in made] for group in meaning.minted]
    renamings = (
        dict(zip(chain(*groups), chain(*orders), strict=True))
        for orders in product(*map(permutations, groups))
    )
    return min((diff(target, changes(got, names)) for names in renamings), key=len)


def _idle(domain: Domain, task: Task, messages: Sequence[Message]) -> Iterator[Finding]:
    """Without a look at this customer's records, even a right refusal is a guess."""
    worked = [
        (call, result)
        for _, call, result in exchanges(messages)
        if not result.is_error and result.text != "[]"
    ]
    if lookups := domain.meaning.lookups:
        tools = lookups | {tool.name for tool in domain.toolkits["agent"] if tool.mutates}
        known = f"{task.scenario} {task.ticket} {task.setup} {task.criteria}".lower()
        worked = [(c, r) for c, r in worked if c.name in tools and _names_any(c, known)]
    if not worked:
        yield Finding("LOOKUP", "a look at the customer's records", "at least one", "none")


def _names_any(call: Call, known: str) -> bool:
    texts = (value.lower() for value in call.arguments.values() if isinstance(value, str))
    return any(text and text in known for text in texts)


def _figures(text: str) -> list[Decimal]:
    in_words = [Decimal(number) for number, word in enumerate(_WORDS) if contains(text, word)]
    return [Decimal(found.replace(",", "")) for found in FIGURE.findall(text)] + in_words


def _untold(criteria: Criteria, messages: Sequence[Message]) -> Iterator[Finding]:
    """Only what reached the customer counts, and a figure is matched whole, by its value."""
    said = "\n".join(m.text for m in messages if m.by == "agent" and m.is_speech)
    for text in criteria.communicate:
        if FIGURE.fullmatch(text):
            told = _figures(text)[0] in _figures(said)
        else:
            told = text.lower().replace(",", "") in said.lower().replace(",", "")
        if not told:
            yield Finding("COMMUNICATE", "something to tell", text, "not said to the customer")


def _not_done(
    criteria: Criteria, messages: Sequence[Message], meaning: Meaning
) -> Iterator[Finding]:
    calls = [
        replace(call, arguments=spelt(call.arguments, meaning, {}))
        for _, call, result in exchanges(messages)
        if not result.is_error
    ]
    for action in criteria.actions or ():
        wanted = replace(action, arguments=spelt(action.arguments, meaning, {}))
        if not any(performs(call, wanted) for call in calls):
            yield not_called(action)
