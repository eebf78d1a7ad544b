"""Where a run lies among others: its rounds within it, and a suite or a study around it."""

from pathlib import Path

from tautau.runs.store import FILE, holds_suite

STUDY_FILE = "study.json"
CONTROL = "control"  # within a round: the submission before it, on the tasks that it failed


def round_folder(first: Path, number: int) -> Path:
    return first / f"round-{number}" if number > 1 else first


def outermost(folder: Path) -> Path:
    """The folder of all the runs that this one was begun with. They may share its seed."""
    own = folder.resolve()
    inner = own.parent if own.name == CONTROL else own
    is_round = inner.name.startswith("round-") and (inner.parent / FILE).is_file()
    first = inner.parent if is_round else own
    around = first.parents[:2]  # a study's runs may lie in a folder for each arm
    return next((p for p in around if holds_suite(p) or (p / STUDY_FILE).is_file()), first)
