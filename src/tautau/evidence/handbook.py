"""The plainest evidence: a handbook that recites every fact."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from tautau.files import read_text
from tautau.policy.facts import Fact

FILE = "handbook.md"


def write_handbook(text: str, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    (folder / FILE).write_text(text, encoding="utf-8")


def read_back(facts: Iterable[Fact[Any]], folder: Path) -> dict[str, list[Any]]:
    """For each fact, every value that the file could be stating. There should be one."""
    lines = {line.removeprefix("- ") for line in read_text(folder / FILE).splitlines()}
    return {f.id: [value for value in f.kind.values if f.statement(value) in lines] for f in facts}
