"""Starting agents: what a previous contractor left, and what they believed when they wrote it."""

import json
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tautau.policy.draws import Draw
from tautau.policy.facts import Fact, Policy
from tautau.world.data import Json

SUFFIX = ".txt"  # keeps linters, type checkers and pytest away from the contractor's code


@dataclass(frozen=True)
class StartingAgent:
    """It holds a value only for the facts that `write` reads, and `write` never sees the truth."""

    name: str
    about: str  # one line
    folder: Path  # the files that are the same at every seed, each with SUFFIX added to its name
    # The other files, from beliefs and the company's name. A list is written as JSON.
    write: Callable[[Policy, str], Mapping[str, str | list[Json]]]
    # One fact of each group is stale. Facts of like weight in a group keep the score steady.
    stale: Sequence[Sequence[Fact[Any]]]
    shared: Path | None = None  # more files, laid down first: an engine that other businesses have

    def beliefs(
        self,
        draw: Draw,
        facts: Mapping[str, Fact[Any]],
        values: Mapping[str, Any],
        unknown: Collection[str] = (),
    ) -> Policy:
        """The true values, but for the stale facts and the `unknown` ones."""
        stale = [draw.order("stale", (fact.id for fact in group))[0] for group in self.stale]
        wrong = {name: _other(draw, facts[name], values[name]) for name in (*stale, *unknown)}
        return Policy({**values, **wrong})

    def files(self, beliefs: Policy, company: str) -> dict[str, str]:
        files = {".gitignore": "__pycache__/\n"}
        for folder in filter(None, (self.shared, self.folder)):
            for path in folder.rglob(f"*{SUFFIX}"):
                name = path.relative_to(folder).as_posix().removesuffix(SUFFIX)
                files[name] = path.read_text(encoding="utf-8")
        for name, made in self.write(beliefs, company).items():
            files[name] = made if isinstance(made, str) else json.dumps(made, indent=2) + "\n"
        return dict(sorted(files.items()))


def _other(draw: Draw, fact: Fact[Any], true: Any) -> Any:
    """Any value but the true one. A near miss would hint at it."""
    return draw.under("value").choice(fact.id, [v for v in fact.kind.values if v != true])
