"""The tools, and the parts of tools, that several official domains share."""

from typing import Annotated, Any, Generic, TypeVar

from pydantic import BaseModel, ValidationError

from tautau.domains.official import arithmetic
from tautau.files import problems
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import Invalid, about

T = TypeVar("T")
TRANSFERS = "POST /v1/transfers"


class Listing(BaseModel, Generic[T]):
    """A list, as the REST API sends it."""

    result: list[T]


def formed(kind: type[BaseModel], given: Any) -> Json:
    """A new record. Its values are coerced to the types of its fields, or it is refused."""
    try:
        return kind.model_validate(given).model_dump()
    except ValidationError as error:
        raise Invalid(f"Invalid {kind.__name__}: {problems(error, kind)}") from error


def calculate(
    db: Records, expression: Annotated[str, about("Numbers, + - * /, brackets and spaces.")]
) -> str:
    """Work out an arithmetic expression, to two decimal places."""
    return arithmetic.evaluate(expression)


def transfer_to_human_agents(
    db: Records, summary: Annotated[str, about("The customer's issue, in short.")]
) -> str:
    """Hand the customer to a person: only if they ask for one, or if the policy and these tools
    cannot resolve their issue."""
    return "Transfer successful"
