"""What may leave a run, and its conversations as a table."""

import csv
import io
from pathlib import Path

from tautau.domains.registry import PRIVATE
from tautau.errors import InputError
from tautau.evaluation.report import planned_trials
from tautau.evaluation.tally import credits_of, total
from tautau.files import appearing
from tautau.runs.stats import succeeded
from tautau.runs.store import FILE, Store
from tautau.world.data import Json

COLUMNS = (
    "task trial reward passed official strict ended failure_owner failed_checks cause suspects "
    "messages seconds agent_cost cost credits input_tokens output_tokens"
).split()


def is_private(store: Store) -> bool:
    """A stream of episodes is named after all its businesses, and any of them may be private."""
    return f"@{PRIVATE}" in store.about("domain")["name"]


def write_file(path: Path, data: bytes) -> None:
    """It appears whole or not at all."""
    if path.name == FILE:
        raise InputError(f"{path}: that is the name of a run's own store. Choose another.")
    try:
        with appearing(path, contested=True) as partial:
            partial.write_bytes(data)
    except OSError as error:
        raise InputError(f"{path}: cannot write it: {error.strerror}") from error


def as_csv(store: Store, diagnosis: Json | None, sealed: bool) -> bytes:
    """A row for each planned conversation. With `sealed`, tasks are numbered and facts unnamed."""
    failures = {(f["task"], f["trial"]): f for f in diagnosis["failures"]} if diagnosis else {}
    latest, text = store.latest(), io.StringIO()
    writer = csv.DictWriter(text, COLUMNS)
    writer.writeheader()
    for number, (task, trials) in enumerate(planned_trials(store).items(), 1):
        for trial in range(trials):
            row: Json = {"task": f"task {number}" if sealed else task, "trial": trial}
            if attempt := latest.get((task, trial)):
                transcript, usage = store.transcript(attempt), attempt.usage
                failure = attempt.grading_failure or attempt.failure
                row |= {
                    "ended": attempt.ended,
                    "failure_owner": failure and failure.owner,
                    "messages": len(transcript.messages),
                    "seconds": round(transcript.seconds, 3),
                    "agent_cost": total(u.cost for u in usage if u.role == "agent"),
                    "cost": total(u.cost for u in usage),
                    "credits": credits_of(attempt),
                    "input_tokens": total(u.input_tokens for u in usage),
                    "output_tokens": total(u.output_tokens for u in usage),
                }
            if attempt and (verdict := attempt.verdict):
                row |= {
                    "reward": verdict.reward,
                    "passed": int(succeeded(verdict.reward)),
                    "official": verdict.official,
                    "strict": verdict.strict,
                    "failed_checks": " ".join(dict.fromkeys(f.part for f in verdict.findings)),
                }
            if why := failures.get((task, trial)):
                row["cause"] = why["cause"]
                row["suspects"] = "" if sealed else " ".join(why["of"])
            writer.writerow({column: _inert(value) for column, value in row.items()})
    return text.getvalue().encode(errors="replace")


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    formula = isinstance(value, str) and value.lstrip().startswith(("=", "+", "-", "@"))
    return f"'{value}" if formula else value
