"""One conversation in a terminal."""

import json
from collections.abc import Callable, Iterator

from rich.console import RenderableType
from rich.rule import Rule
from rich.table import Table
from rich.text import Text

from tautau.engagement.findings.causes import CAUSES
from tautau.engagement.findings.diagnosis import diagnosis
from tautau.errors import InputError
from tautau.evaluation.report import result_of
from tautau.runs.store import Attempt, Store
from tautau.viewer.choosing import chosen
from tautau.viewer.html import cut, dollars
from tautau.viewer.pages.conversations import state_of, talk

RESULT_WIDTH = 240
Inert = Callable[[str], str]


def first_of(store: Store, which: str, trial: int | None) -> Attempt:
    """Of a task's trials, the first that did not pass, if any."""
    if not (found := chosen(store, which, trial)):
        raise InputError(f"{store.folder} has no such conversation.")
    return min(found, key=lambda attempt: state_of(result_of(attempt)) == "passed")


def conversation(store: Store, attempt: Attempt, inert: Inert) -> Iterator[RenderableType]:
    def text(words: str, style: str = "") -> Text:
        return Text(inert(words), style, overflow="fold")

    shown = talk(store, attempt)
    colour = {"passed": "green", "failed": "red"}.get(shown["state"], "yellow")
    title = f"Task {attempt.task_id}, trial {attempt.trial}: {shown['state']}"
    yield Rule(text(title, f"bold {colour}"), style=colour, align="left")
    turns = Table.grid(padding=(0, 2))
    for turn in shown["turns"]:
        message = turn["message"]
        who, hue = ("customer", "cyan") if message.by == "user" else ("agent", "magenta")
        if message.text:
            turns.add_row(Text(who, f"bold {hue}"), text(message.text))
        for call, result in turn["calls"]:
            given = call.unparsed or json.dumps(call.arguments, ensure_ascii=False)
            turns.add_row(Text(who, hue), text(f"→ {call.name} ", "bold") + text(given, "not bold"))
            if result:
                style = "red" if result.is_error else "dim"
                turns.add_row("", text(f"← {cut(result.text, RESULT_WIDTH)}", style))
    yield turns
    yield Rule(style=colour)
    if failure := attempt.grading_failure or attempt.failure:
        yield text(f"Failure of the {failure.owner}: {failure.message}", "red")
    for finding in attempt.verdict.findings if attempt.verdict else ():
        yield text(f"{finding.part}  {finding.subject}", "bold")
        yield text(f"  - expected  {finding.expected}", "green")
        yield text(f"  + got       {finding.got}", "red")
    for why in diagnosis(store)["failures"] if shown["state"] == "failed" else ():
        if (why["task"], why["trial"]) == (attempt.task_id, attempt.trial):
            of = f" ({', '.join(why['of'])})" * bool(why["of"])
            yield text(f"Cause: {CAUSES[why['cause']]}{of}", "bold")
    cost = f", {dollars(shown['cost'])}" * bool(attempt.usage)
    yield text(f"Ended by {attempt.ended} after {shown['transcript'].seconds:.1f} s{cost}", "dim")
