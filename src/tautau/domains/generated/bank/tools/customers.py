"""Writes that need no account: recommendations, applications and letters."""

from typing import Annotated

from tautau.domains.generated.bank import records as forms
from tautau.domains.generated.bank.tools.toolkit import Count, ProductId, Rate, require_part, tools
from tautau.domains.generated.common import tools as common
from tautau.domains.generated.common.tools import Cents, CustomerId, IntentName, get_customer
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import about


@tools.write("PUT /v1/customers/{customer_id}/recommendations/{intent}", forms.Recommendation)
def record_recommendation(
    db: Records,
    customer_id: CustomerId,
    intent: IntentName,
    product: ProductId,
    estimate: Annotated[int, about("The product's value, gain or cost, in whole cents.", ge=0)],
) -> Json:
    """Note which product was recommended. This moves no money, and replaces an earlier note."""
    get_customer(db, customer_id)
    require_part(product)
    return db.put(
        "recommendations", f"{customer_id}.{intent}", {"product": product, "estimate": estimate}
    )


@tools.write("POST /v1/customers/{customer_id}/credit-cards", forms.Application)
def open_credit_card(
    db: Records, customer_id: CustomerId, product: ProductId, limit_cents: Cents
) -> Json:
    """Approve a personal or business credit card, with its starting limit."""
    return _approve(db, customer_id, product, "credit", limit_cents=limit_cents)


@tools.write("POST /v1/customers/{customer_id}/deposit-accounts", forms.Application)
def open_deposit_account(
    db: Records,
    customer_id: CustomerId,
    product: ProductId,
    deposit_cents: Cents,
    credit_cents: Annotated[Cents, about("The bank's match, for a savings account alone.")] = 0,
    rate: Annotated[
        Rate,
        about("For a certificate alone: its rate with any boosts, in hundredths of one percent."),
    ] = 0,
) -> Json:
    """Open a checking, savings or business account, or a certificate."""
    return _approve(
        db,
        customer_id,
        product,
        "deposit",
        deposit_cents=deposit_cents,
        credit_cents=credit_cents,
        rate=rate,
    )


@tools.write("POST /v1/customers/{customer_id}/letters", forms.Letter)
def order_letter(db: Records, customer_id: CustomerId, copies: Count, fee_cents: Cents) -> Json:
    """Order a bank reference letter, and bill its fee."""
    get_customer(db, customer_id)
    return common.file_new(
        db, "letters", "letter_id", "LTR", customer_id, {"copies": copies, "fee_cents": fee_cents}
    )


def _approve(db: Records, customer_id: str, product: str, part: str, **terms: int) -> Json:
    get_customer(db, customer_id)
    require_part(product, part)
    key = f"{customer_id}.{product}"
    return common.file_new(
        db, "applications", "application_id", "APP", key, {"product": product, **terms}
    )
