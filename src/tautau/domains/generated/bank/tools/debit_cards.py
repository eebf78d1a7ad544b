"""Writes on a debit card."""

from tautau.domains.generated.bank.records import Destination
from tautau.domains.generated.bank.tools.accounts import log
from tautau.domains.generated.bank.tools.toolkit import (
    ACCOUNT,
    ENTRY,
    AccountId,
    Count,
    EntryId,
    back_office,
    on_account,
)
from tautau.domains.generated.common.tools import Cents
from tautau.world.data import Json
from tautau.world.records import Records


@on_account(f"{ENTRY}/claims")
def open_claim(db: Records, account_id: AccountId, entry_id: EntryId, credit_cents: Cents) -> Json:
    """Open a claim for debit card fraud or an ATM error, with a credit."""
    return log(db, account_id, "debit_card", "claim", entry_id=entry_id, credit_cents=credit_cents)


@on_account(f"{ACCOUNT}/pin-mailers")
def mail_pin(db: Records, account_id: AccountId, fee_cents: Cents) -> Json:
    """Mail a new PIN for the debit card."""
    account = log(db, account_id, "debit_card", "new PIN", fee_cents=fee_cents)
    account["debit_card"]["failed_pins"] = 0
    return account


@on_account(f"{ACCOUNT}/atm-limit")
def lift_atm_limit(db: Records, account_id: AccountId, daily_limit_cents: Cents) -> Json:
    """Give the debit card another daily ATM limit for a time."""
    return log(db, account_id, "debit_card", "ATM limit", daily_limit_cents=daily_limit_cents)


@on_account(f"{ACCOUNT}/travel-notices")
def set_travel_notice(
    db: Records, account_id: AccountId, destination: Destination, days: Count, fee_cents: Cents
) -> Json:
    """Put a travel notice on the debit card."""
    return log(
        db,
        account_id,
        "debit_card",
        "travel notice",
        destination=destination,
        days=days,
        fee_cents=fee_cents,
    )


@back_office("security-blocks/{account_id}")
def clear_security_block(db: Records, account_id: AccountId, daily_limit_cents: Cents) -> Json:
    """Unblock a debit card, with a reduced daily limit."""
    return log(db, account_id, "debit_card", "unblocking", daily_limit_cents=daily_limit_cents)
