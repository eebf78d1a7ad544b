"""The toolkit that the other modules fill, with its kinds of argument and of route."""

from collections.abc import Callable
from typing import Annotated

from tautau.domains.generated.bank import records as forms
from tautau.domains.generated.bank.rulebook.products import FAMILIES
from tautau.world.tools import Function, Invalid, Toolkit, about

tools = Toolkit()

AccountId = Annotated[str, about("Such as ACC-123456789.")]
EntryId = Annotated[str, about("A key of the account's entries.")]
ProductId = Annotated[str, about("From list_products, such as summit_gold.")]
Count = Annotated[int, about("A whole number.", ge=1, le=10**7)]
Rate = Annotated[int, about("In hundredths of one percent.", ge=0, le=10_000)]

FAMILY_OF = {product: family for family in FAMILIES for product in family.products}
ACCOUNT, ENTRY = "/v1/accounts/{account_id}", "/v1/accounts/{account_id}/entries/{entry_id}"


def on_account(route: str) -> Callable[[Function], Function]:
    return tools.write(f"POST {route}", forms.Account)


def back_office(route: str) -> Callable[[Function], Function]:
    return tools.write(f"POST /v1/back-office/{route}", forms.Account, listed=False)


def require_part(product: str, part: str | None = None) -> None:
    if product not in FAMILY_OF:
        raise Invalid("No product has that id: see list_products")
    if part and part not in FAMILY_OF[product].parts:
        raise Invalid(f"That is not a {part} product")
