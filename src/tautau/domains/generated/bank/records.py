"""The forms of the bank's records, for the contract."""

from datetime import date
from typing import Annotated, Any, Literal

from pydantic import BaseModel, create_model

from tautau.domains.generated.bank.rulebook.desk import TEAMS
from tautau.domains.generated.bank.rulebook.fields import CATEGORIES, HOLDERS, is_date
from tautau.domains.generated.bank.rulebook.products import FAMILIES
from tautau.domains.generated.common.tools import Address
from tautau.world.tools import about

_ONE_OF: Any = Literal  # for choices that the rulebook lists
Team = _ONE_OF[TEAMS]
FamilyName = _ONE_OF[tuple(family.name for family in FAMILIES)]
Speed = Literal["standard", "rush"]
Destination = Literal["domestic", "international"]
Problem = Literal["duplicate", "unauthorized", "never_came", "faulty"]


def _form(title: str, holder: str, /, **others: Any) -> Any:
    fields: dict[str, Any] = {name: (form, ...) for name, form in others.items()}
    for name, field in HOLDERS[holder].items():
        form: Any
        if is_date(name):
            never = isinstance(field.usual, tuple) and None in field.usual
            form, words = date | None if never else date, f"When {field.about}."
        elif field.is_flag:
            form, words = bool, f"True when {field.about}."
        else:
            form, words = int, f"{field.about[0].upper()}{field.about[1:]}."
        fields[name] = form, about(words)
    return create_model(title, **fields)


class Bank(BaseModel):
    name: str
    today: date


class Product(BaseModel):
    product: Annotated[str, about("Its id.")]
    name: str
    family: FamilyName  # type: ignore[valid-type]


class Products(BaseModel):
    products: list[Product]


class Application(BaseModel):
    application_id: str
    product: str


class Recommendation(BaseModel):
    product: str
    estimate: int


class Letter(BaseModel):
    letter_id: str
    copies: int
    fee_cents: int


Customer = _form(
    "Customer",
    "customer",
    customer_id=str,
    name=str,
    email=str,
    phone=str,
    member_number=str,
    address=Address,
    tier=Literal["standard", "preferred", "private"],
)
Business = _form("Business", "business", name=str)
Entry = _form("Entry", "entry", entry_id=str, description=str, category=_ONE_OF[CATEGORIES])
Account = _form(
    "Account",
    "account",
    account_id=str,
    customer_id=str,
    product=str,
    status=Literal["open", "restricted", "closed"],
    credit=_form("Credit", "credit") | None,
    deposit=_form("Deposit", "deposit") | None,
    debit_card=_form("DebitCard", "debit_card") | None,
    entries=Annotated[dict[str, Entry], about("The latest statement, by entry id.")],  # type: ignore[valid-type]
    activity=Annotated[list[dict[str, Any]], about("What this desk has done to the account.")],
)
Accounts = create_model("Accounts", accounts=(list[Account], ...))  # type: ignore[valid-type]
