"""What a business adds to its facts' statements, so that questions find them."""

from importlib import import_module
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict

from tautau.errors import InputError, unknown
from tautau.files import read_toml, validate
from tautau.policy.business import Business
from tautau.policy.description import read_description

FILE = "glossary.toml"


class Glossary(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True)

    version: Literal[1] = 1
    synonyms: list[str] = []  # each is one meaning: "return, send ... back"
    questions: dict[str, list[str]] = {}  # ways to ask, by fact id
    # For a business too large for questions on each fact: its description's words stand in.
    described: bool = False


def glossary_of(business: Business) -> Glossary:
    """From the file beside the rulebook's module, or beside its package. It is optional."""
    folders = Path(import_module(business.rulebook_module).__file__ or "").parents
    path = next((folder / FILE for folder in folders[:2] if (folder / FILE).is_file()), None)
    if path is None:
        return Glossary()
    glossary, facts = validate(Glossary, read_toml(path), path), business.rulebook.facts
    for name in glossary.questions:
        if name not in facts and not business.scope:
            raise InputError(f"{path}: questions: {unknown('fact', name, facts)}")
    if not (glossary.described and business.description):
        return glossary
    description, questions = read_description(business.description), {}
    for name, fact in facts.items():
        telling = description.telling(fact)
        said = " ".join(telling.says).replace("{}", "")
        questions[name] = [*glossary.questions.get(name, ()), telling.subject, said]
    return glossary.model_copy(update={"questions": questions})
