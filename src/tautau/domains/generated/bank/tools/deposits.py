"""Writes on a deposit account."""

from tautau.domains.generated.bank.records import Destination, Speed
from tautau.domains.generated.bank.tools.accounts import log
from tautau.domains.generated.bank.tools.toolkit import (
    ACCOUNT,
    ENTRY,
    AccountId,
    Count,
    EntryId,
    Rate,
    back_office,
    on_account,
)
from tautau.domains.generated.common.tools import Cents
from tautau.world.data import Json
from tautau.world.records import Records


@on_account(f"{ENTRY}/reversals")
def reverse_funding(
    db: Records, account_id: AccountId, entry_id: EntryId, fee_cents: Cents
) -> Json:
    """Send an opening deposit back, whole."""
    account = log(db, account_id, "deposit", "reversal", entry_id=entry_id, fee_cents=fee_cents)
    account["balance_cents"] -= account["entries"][entry_id]["amount_cents"]
    return account


@on_account(f"{ACCOUNT}/wires")
def send_wire(
    db: Records,
    account_id: AccountId,
    destination: Destination,
    amount_cents: Cents,
    fee_cents: Cents,
) -> Json:
    """Wire money to the customer's saved payee, at home or abroad."""
    return log(
        db,
        account_id,
        "deposit",
        "wire",
        destination=destination,
        amount_cents=amount_cents,
        fee_cents=fee_cents,
    )


@on_account(f"{ACCOUNT}/stop-payments")
def stop_check(db: Records, account_id: AccountId, check_number: Count, fee_cents: Cents) -> Json:
    """Stop payment of a check."""
    return log(db, account_id, "deposit", "stop", check_number=check_number, fee_cents=fee_cents)


@on_account(f"{ACCOUNT}/withdrawals")
def withdraw_savings(
    db: Records, account_id: AccountId, amount_cents: Cents, fee_cents: Cents
) -> Json:
    """Move money from savings to the customer's linked account."""
    return log(
        db, account_id, "deposit", "withdrawal", amount_cents=amount_cents, fee_cents=fee_cents
    )


@on_account(f"{ACCOUNT}/check-orders")
def order_checks(
    db: Records, account_id: AccountId, boxes: Count, speed: Speed, fee_cents: Cents
) -> Json:
    """Order boxes of checks."""
    return log(db, account_id, "deposit", "checks", boxes=boxes, speed=speed, fee_cents=fee_cents)


@on_account(f"{ACCOUNT}/payroll-runs")
def run_payroll(
    db: Records,
    account_id: AccountId,
    payees: Count,
    speed: Speed,
    amount_cents: Cents,
    fee_cents: Cents,
) -> Json:
    """Pay the staff on the business's payroll file."""
    return log(
        db,
        account_id,
        "deposit",
        "payroll",
        payees=payees,
        speed=speed,
        amount_cents=amount_cents,
        fee_cents=fee_cents,
    )


@back_office("checking-bonuses/{account_id}")
def post_checking_bonus(db: Records, account_id: AccountId, credit_cents: Cents) -> Json:
    """Credit a checking account's welcome bonus."""
    return log(db, account_id, "deposit", "welcome bonus", credit_cents=credit_cents)


@back_office("holds/{account_id}/{entry_id}")
def lift_deposit_hold(
    db: Records, account_id: AccountId, entry_id: EntryId, release_cents: Cents
) -> Json:
    """Release a part of a held deposit."""
    return log(db, account_id, "deposit", "release", entry_id=entry_id, release_cents=release_cents)


@back_office("merchants/{account_id}")
def board_merchant(
    db: Records, account_id: AccountId, terminals: Count, rate: Rate, fee_cents: Cents
) -> Json:
    """Enroll a business in card acceptance."""
    return log(
        db,
        account_id,
        "deposit",
        "card acceptance",
        terminals=terminals,
        rate=rate,
        fee_cents=fee_cents,
    )
