"""The tasks of a plain domain, as people write them."""

import re
from decimal import Decimal
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, field_validator, model_validator

from tautau.domains.own.reading import read_data
from tautau.errors import InputError
from tautau.files import ANY_CASE, validate
from tautau.grading.told import states
from tautau.world.data import Json
from tautau.world.gold import Tell

Text = Annotated[str, Field(min_length=1)]


class _Written(BaseModel):
    model_config = ConfigDict(
        extra="forbid", frozen=True, str_strip_whitespace=True, coerce_numbers_to_str=True
    )


class WrittenAction(_Written):
    tool: Text
    arguments: Json = {}
    by: Annotated[Literal["agent", "customer"], ANY_CASE] = "agent"


class WrittenTask(_Written):
    id: Text
    scenario: Text | None = Field(None, description="All that a model customer is told.")
    says: list[Text] = Field([], description="Without a model: the customer's lines, in order.")
    records: dict[str, dict[str, Json]] = Field(
        {}, description="Laid over the domain's records for this task: table, key, fields."
    )
    actions: list[WrittenAction] = Field(
        [], description="One right way to do it. Only the records that it leaves are compared."
    )
    tell: list[int | Text] = Field(
        [], description="What the customer must hear: $12.50, 30, 2027-03-05 or an id."
    )
    assertions: list[Text] = Field([], description="In plain words, for a judge.")
    splits: list[Text] = Field([], description="It is in these, besides base.")

    @field_validator("tell")
    @classmethod
    def _can_be_matched(cls, values: list[int | str]) -> list[int | str]:
        for value in values:
            if not states(str(tell := tell_of(value)), tell):
                raise ValueError(
                    f"{value!r} is no amount ($12.50), whole number, date (2027-03-05) or id. "
                    "Put anything else under assertions"
                )
        return values

    @model_validator(mode="after")
    def _has_a_customer(self) -> Self:
        if not (self.scenario or self.says):
            raise ValueError("give scenario, says or both")
        return self


class TaskFile(_Written):
    """The tasks of a tautau domain."""

    schema_file: str | None = Field(None, alias="$schema")
    version: Literal[1] = 1
    tasks: Annotated[list[WrittenTask], Field(min_length=1)]


def tell_of(value: int | str) -> Tell:
    text = str(value)
    if re.fullmatch(r"\$ ?\d[\d,]*(\.\d\d?)?", text):
        return Tell("money", int(Decimal(re.sub(r"[$ ,]", "", text)) * 100), "amount")
    if re.fullmatch(r"\d{4}-\d\d-\d\d", text):
        return Tell("date", text, "date")
    return Tell("number", value, "number") if isinstance(value, int) else Tell("id", text, "id")


def read_tasks(path: Path) -> list[WrittenTask]:
    """An error names the task by its id."""
    data: Any = read_data(path)
    data = {"tasks": data} if isinstance(data, list) else data
    listed = data.get("tasks") if isinstance(data, dict) else None
    names: set[str] = set()
    for number, each in enumerate(listed if isinstance(listed, list) else (), 1):
        name = each.get("id", f"number {number}") if isinstance(each, dict) else f"number {number}"
        if (task := validate(WrittenTask, each, f"{path}, task {name}")).id in names:
            raise InputError(f"{path}: more than one task has the id {task.id!r}")
        names.add(task.id)
    return validate(TaskFile, data, path).tasks


def schema() -> Json:
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        **TaskFile.model_json_schema(),
    }
