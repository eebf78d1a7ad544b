"""Each side's listed tools and its discoverable ones, and the arguments that many of them take."""

from collections.abc import Callable
from functools import wraps
from typing import Annotated, Any, cast

from tautau.domains.official.banking_knowledge.records import lookup
from tautau.domains.official.banking_knowledge.replies import (
    SINGLE,
    Refused,
    executed,
    given,
    lines,
)
from tautau.world.records import Records
from tautau.world.tools import Function, Toolkit, about

UserId = Annotated[str, about("The customer's unique identifier")]
AccountId = Annotated[str, about("The id of the bank account")]
CardAccountId = Annotated[str, about("The credit card account ID")]
CardId = Annotated[str, about("The debit card ID")]
TransactionId = Annotated[str, about("The id of the transaction")]
Date = Annotated[str, about("A date, written MM/DD/YYYY")]
Amount = Annotated[float, about("In dollars, and more than 0")]
Address = Annotated[str, about("Where the card is to be sent, in full")]
LastFour = Annotated[str, about("The last 4 digits of the card's number")]


class BankToolkit(Toolkit):
    """Its tools raise Refused, and their callers get that as text."""

    def __init__(self) -> None:
        super().__init__(checked=False)

    def _declare(self, *how: Any, **more: Any) -> Callable[[Function], Function]:
        declare = super()._declare(*how, **more)

        def add(function: Function) -> Function:
            @wraps(function)
            def answering(db: Records, /, **arguments: Any) -> Any:
                try:
                    return function(db, **arguments)
                except Refused as refusal:
                    return str(refusal)

            return cast(Function, declare(answering))

        return add


tools, discoverable = BankToolkit(), BankToolkit()
user_tools, user_discoverable = BankToolkit(), BankToolkit()


def history(
    db: Records, tool: str, table: str, headline: str, heading: str, none: str, **key: str
) -> str:
    """The result of a tool that lists a table's records for one user or account."""
    given(SINGLE, **key)
    [(field, value)] = key.items()
    found = lookup(db, table, field, value)
    return lines(executed(headline, tool), f"{heading} {value}:", found or f"\n{none}")


def arguments_in(scope: dict[str, Any]) -> dict[str, Any]:
    """A tool's arguments, from its `locals()` before it has any others, to store as they came."""
    return {name: value for name, value in scope.items() if name != "db"}
