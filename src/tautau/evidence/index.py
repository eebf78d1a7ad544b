"""The map from facts to files. A run keeps it outside the kit."""

from pathlib import Path
from typing import Literal

from pydantic import BaseModel

from tautau.evidence.plan import Plan
from tautau.evidence.source import TRUE_ROLES, Role
from tautau.files import read_json, validate

FILE = "evidence.json"


class Mention(BaseModel):
    fact: str
    role: Role
    shown: str


class File(BaseModel):
    kind: str
    claims: list[Mention]


class Index(BaseModel):
    version: Literal[1] = 1
    files: dict[str, File]  # by name within the kit's evidence/

    def sources(self, fact: str) -> list[str]:
        """The files from which the true value could be learnt."""
        return [
            name
            for name, file in self.files.items()
            if any(claim.fact == fact and claim.role in TRUE_ROLES for claim in file.claims)
        ]


def write_index(plan: Plan, run: Path) -> None:
    files = {
        entry.name: File(
            kind=entry.artifact.kind,
            claims=[
                Mention(fact=claim.fact, role=claim.role, shown=claim.shown)
                for claim in entry.claims
                if claim.role != "standing"
            ],
        )
        for entry in plan.artifacts
    }
    (run / FILE).write_text(Index(files=files).model_dump_json(indent=1), encoding="utf-8")


def read_index(run: Path) -> Index | None:
    """None if the run's evidence is a handbook."""
    path = run / FILE
    return validate(Index, read_json(path), path) if path.is_file() else None
