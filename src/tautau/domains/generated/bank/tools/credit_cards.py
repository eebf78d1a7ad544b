"""Writes on a credit card."""

from typing import Annotated

from tautau.domains.generated.bank.records import Problem
from tautau.domains.generated.bank.tools.accounts import log
from tautau.domains.generated.bank.tools.lookups import get_account
from tautau.domains.generated.bank.tools.toolkit import (
    ACCOUNT,
    ENTRY,
    AccountId,
    Count,
    EntryId,
    ProductId,
    back_office,
    on_account,
    require_part,
)
from tautau.domains.generated.common.tools import Cents
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import Conflict, about


@on_account(f"{ACCOUNT}/product")
def switch_card(
    db: Records, account_id: AccountId, product: ProductId, fee_cents: Cents, credit_cents: Cents
) -> Json:
    """Change a credit card to another product, with a fee and a credit."""
    require_part(product, "credit")
    account = log(
        db, account_id, "credit", "switch", fee_cents=fee_cents, credit_cents=credit_cents
    )
    account["product"] = product
    return account


@on_account(f"{ACCOUNT}/balance-transfers")
def transfer_balance(
    db: Records, account_id: AccountId, amount_cents: Cents, fee_cents: Cents
) -> Json:
    """Move a debt from the lender on file onto a credit card."""
    return log(
        db, account_id, "credit", "balance transfer", amount_cents=amount_cents, fee_cents=fee_cents
    )


@on_account(f"{ENTRY}/rewards")
def credit_rewards(
    db: Records, account_id: AccountId, entry_id: EntryId, credit_cents: Cents
) -> Json:
    """Credit the cash back that a purchase missed."""
    return log(db, account_id, "credit", "cash back", entry_id=entry_id, credit_cents=credit_cents)


@on_account(f"{ACCOUNT}/referrals")
def reward_referral(db: Records, account_id: AccountId, credit_cents: Cents) -> Json:
    """Credit a card for a referral."""
    return log(db, account_id, "credit", "referral", credit_cents=credit_cents)


@on_account(f"{ACCOUNT}/credit-limit")
def set_credit_limit(db: Records, account_id: AccountId, limit_cents: Cents) -> Json:
    """Give a card a new credit limit."""
    account = log(db, account_id, "credit", "new limit")
    account["credit"]["limit_cents"] = limit_cents
    return account


@on_account(f"{ENTRY}/disputes")
def open_dispute(
    db: Records, account_id: AccountId, entry_id: EntryId, problem: Problem, credit_cents: Cents
) -> Json:
    """Dispute a credit card charge, with a provisional credit."""
    return log(
        db,
        account_id,
        "credit",
        "dispute",
        entry_id=entry_id,
        problem=problem,
        credit_cents=credit_cents,
    )


@on_account(f"{ACCOUNT}/redemptions")
def redeem_points(db: Records, account_id: AccountId, points: Count, credit_cents: Cents) -> Json:
    """Turn points into a credit."""
    if points > (get_account(db, account_id)["credit"] or {}).get("points", 0):
        raise Conflict("The account holds fewer points than that")
    account = log(db, account_id, "credit", "redemption", credit_cents=credit_cents)
    account["credit"]["points"] -= points
    return account


@on_account(f"{ACCOUNT}/retention-credits")
def give_retention_credit(db: Records, account_id: AccountId, credit_cents: Cents) -> Json:
    """Credit a card whose holder has agreed to keep it."""
    return log(db, account_id, "credit", "retention", credit_cents=credit_cents)


@on_account(f"{ACCOUNT}/cardholders")
def add_cardholder(
    db: Records,
    account_id: AccountId,
    spending_limit_cents: Annotated[Cents, about("In whole cents; 0 for no limit of their own.")],
    fee_cents: Cents,
) -> Json:
    """Add an authorized user or an employee, who is then sent a form for their details."""
    account = log(
        db,
        account_id,
        "credit",
        "cardholder",
        spending_limit_cents=spending_limit_cents,
        fee_cents=fee_cents,
    )
    account["credit"]["extra_cards"] += 1
    return account


@back_office("card-bonuses/{account_id}")
def post_card_bonus(db: Records, account_id: AccountId, credit_cents: Cents) -> Json:
    """Credit a card's welcome bonus."""
    return log(db, account_id, "credit", "welcome bonus", credit_cents=credit_cents)


@back_office("hardship-plans/{account_id}")
def enroll_in_hardship(
    db: Records, account_id: AccountId, months: Count, payment_cents: Cents
) -> Json:
    """Put a card on a hardship plan."""
    account = log(
        db, account_id, "credit", "hardship plan", months=months, payment_cents=payment_cents
    )
    account["credit"]["hardship"] = True
    return account
