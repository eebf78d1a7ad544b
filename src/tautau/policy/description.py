"""A business in its staff's own words, from which evidence is written.

A description is a folder of TOML files. docs/own.md gives the format.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, ConfigDict, Field

from tautau.errors import InputError
from tautau.files import read_toml, validate
from tautau.policy.facts import Fact

SLOT = re.compile(r"\{(\w+)\}")
Exchange = tuple[str, str]  # what a customer says, and what the agent answers


class Telling(BaseModel):
    """One fact as people put it. `{}` stands for the value."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    subject: str
    says: Annotated[tuple[str, ...], Field(min_length=1)]
    options: dict[str, str] = {}  # for a choice: the words for each of its values
    case: Exchange | None = None
    cell: tuple[str, str, str] | None = None  # table, row, column

    def show(self, fact: Fact[Any], value: Any) -> str:
        return fact.kind.show(value) if fact.kind.grain else self.options[_key(value)]


class Workplace(BaseModel):
    """What surrounds the rules. None of it may state an amount or a rule."""

    model_config = ConfigDict(extra="forbid", frozen=True)

    trade: str
    teams: Annotated[tuple[str, ...], Field(min_length=2)]
    elsewhere: Annotated[tuple[str, ...], Field(min_length=1)]  # that this desk never serves
    projects: Annotated[tuple[str, ...], Field(min_length=1)]
    routine: Annotated[tuple[Exchange, ...], Field(min_length=1)]


class _File(BaseModel):
    model_config = ConfigDict(extra="forbid")

    workplace: Workplace | None = None
    names: dict[str, str] = {}
    facts: dict[str, Telling] = {}


@dataclass(frozen=True)
class Description:
    folder: Path
    workplace: Workplace
    names: Mapping[str, str]
    entries: Mapping[str, Telling]  # by id, or by a pattern such as "fees.{product}"

    def telling(self, fact: Fact[Any]) -> Telling:
        if fact.id in self.entries:
            return self.entries[fact.id]
        for key, entry in self.entries.items():
            if "{" in key and (found := _pattern(key).fullmatch(fact.id)):
                return self._fill(entry, found.groupdict())
        raise InputError(f"{self.folder}: no entry under [facts] describes {fact.id}")

    def _fill(self, entry: Telling, parts: Mapping[str, str]) -> Telling:
        words = {slot: self.names.get(part, part.replace("_", " ")) for slot, part in parts.items()}

        def filled(value: Any) -> Any:
            if isinstance(value, str):
                return SLOT.sub(lambda slot: words.get(slot[1], slot[0]), value)
            if isinstance(value, dict):
                return {key: filled(text) for key, text in value.items()}
            return value and tuple(map(filled, value))

        return entry.model_copy(update={name: filled(value) for name, value in entry})

    def faults(self, facts: Mapping[str, Fact[Any]]) -> list[str]:
        """Whatever would keep evidence from carrying these facts."""
        found: list[str] = []
        owners: dict[object, str] = {}
        for fact in facts.values():
            try:
                telling = self.telling(fact)
            except InputError as error:
                found.append(str(error))
                continue
            causes = list(_faults(fact, telling))
            for what, mark in (("subject", telling.subject.lower()), ("cell", telling.cell)):
                if mark and owners.setdefault(mark, fact.id) != fact.id:
                    causes.append(f"has the same {what} as {owners[mark]}")
            found += (f"{self.folder}: {fact.id} {cause}" for cause in causes)
        return found


@cache
def read_description(folder: Path) -> Description:
    files = [validate(_File, read_toml(path), path) for path in sorted(folder.glob("*.toml"))]
    workplace = next((file.workplace for file in files if file.workplace), None)
    if not workplace:
        raise InputError(f"{folder}: no TOML file here has a [workplace] table")
    names = {key: name for file in files for key, name in file.names.items()}
    entries = {key: entry for file in files for key, entry in file.facts.items()}
    return Description(folder, workplace, names, entries)


def plain(text: str) -> str:
    """Words alone, for telling whether two texts read the same."""
    return " ".join(re.findall(r"\w+", text.lower()))


def _faults(fact: Fact[Any], telling: Telling) -> Iterator[str]:
    wanted = set() if fact.kind.grain else set(map(_key, fact.kind.values))
    if set(telling.options) != wanted:
        yield f"needs exactly these options: {', '.join(sorted(wanted)) or 'none'}"
        return
    options = [f" {plain(words)} " for words in telling.options.values()]
    if any(a in b for i, a in enumerate(options) for b in options[:i] + options[i + 1 :]):
        yield "has an option whose words stand within another's"
    for saying in (*telling.says, *(telling.case or ())[1:]):
        if saying.count("{}") != 1 or SLOT.search(saying):
            yield f"needs one {{}} and no other braces in {saying!r}"
        elif any(
            plain(fact.statement(value)) in plain(saying.replace("{}", telling.show(fact, value)))
            for value in (fact.kind.values[:1] if fact.kind.grain else fact.kind.values)
        ):
            yield f"recites its statement in {saying!r}"


def _key(value: Any) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


@cache
def _pattern(key: str) -> re.Pattern[str]:
    return re.compile(SLOT.sub(r"(?P<\1>[^.]+)", key.replace(".", r"\.")))
