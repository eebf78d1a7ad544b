"""Writes on an account of any kind."""

from typing import Any

from tautau.domains.generated.bank.records import Speed
from tautau.domains.generated.bank.tools.lookups import get_account
from tautau.domains.generated.bank.tools.toolkit import (
    ACCOUNT,
    ENTRY,
    AccountId,
    EntryId,
    on_account,
)
from tautau.domains.generated.common.tools import Cents
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import Conflict, Invalid, found


def log(db: Records, account_id: str, part: str | None, action: str, **terms: Any) -> Json:
    """Notes an action on an account that has this part. An amount and a fee are taken from the
    customer, and a credit is given."""
    account = get_account(db, account_id)
    if account["status"] == "closed":
        raise Conflict("The account is closed")
    if part and not account[part]:
        raise Invalid(f"That needs an account with `{part}`, and this one has none")
    if "entry_id" in terms:
        found(account["entries"].get(terms["entry_id"]), "Entry not found")
    account = db.edit("accounts", account_id)
    taken = terms.get("amount_cents", 0) + terms.get("fee_cents", 0) - terms.get("credit_cents", 0)
    account["balance_cents"] += taken if account["credit"] else -taken
    account["activity"].append({"action": action, **terms})
    return account


@on_account(f"{ACCOUNT}/closure")
def close_account(
    db: Records, account_id: AccountId, payout_cents: Cents, fee_cents: Cents = 0
) -> Json:
    """Close an account or a card, or redeem a certificate, and pay the customer out."""
    account = log(db, account_id, None, "closure", payout_cents=payout_cents, fee_cents=fee_cents)
    account["status"] = "closed"
    if account["deposit"]:
        account["balance_cents"] = 0
    return account


@on_account(f"{ACCOUNT}/reissues")
def reissue_card(db: Records, account_id: AccountId, speed: Speed, fee_cents: Cents) -> Json:
    """Cancel the account's credit or debit card, and send a new one."""
    part = "credit" if get_account(db, account_id)["credit"] else "debit_card"
    return log(db, account_id, part, "reissue", speed=speed, fee_cents=fee_cents)


@on_account(f"{ENTRY}/refunds")
def refund_fee(db: Records, account_id: AccountId, entry_id: EntryId, credit_cents: Cents) -> Json:
    """Give back some or all of a fee."""
    return log(db, account_id, None, "fee refund", entry_id=entry_id, credit_cents=credit_cents)
