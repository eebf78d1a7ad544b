"""Raising a credit limit: the request, what bears on it, and the decision."""

from typing import Annotated, Any, Literal

from tautau.domains.official.banking_knowledge.records import (
    CARD_ACCOUNTS,
    TODAY,
    add,
    amount_in,
    minted,
    owned,
    record,
    where,
)
from tautau.domains.official.banking_knowledge.replies import (
    BRACKETED,
    UNNAMED,
    Refused,
    bullets,
    choose,
    dollars,
    executed,
    fields,
    given,
    lines,
    number,
    positive,
    require,
)
from tautau.domains.official.banking_knowledge.toolkits import (
    CardAccountId,
    UserId,
    arguments_in,
    discoverable,
    history,
)
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import about

REQUESTS = "credit_limit_increase_requests"
Denial = Literal[
    "insufficient_account_age",
    "cooldown_period_active",
    "pending_disputes",
    "pending_replacement_card",
    "past_due_balance",
    "high_utilization",
    "insufficient_payment_history",
    "requested_amount_exceeds_limit",
    "other",
]


def _file(db: Records, account: str, user_id: str, increase: float, **details: Any) -> str | None:
    """The new entry's id, or None if there is one for this increase already."""
    key = minted("cli_", 12, "cli_request", account, user_id, f"{increase:.2f}")
    entry = {"request_id": key, "credit_card_account_id": account, "user_id": user_id, **details}
    return key if add(db, REQUESTS, key, entry) else None


@discoverable.write()
def submit_credit_limit_increase_request_7392(
    db: Records,
    credit_card_account_id: CardAccountId,
    user_id: UserId,
    requested_increase_amount: Annotated[int, about("By how many dollars: 2500 for $2,500 more")],
) -> str:
    """Put a customer's request for a higher credit limit on file."""
    account = credit_card_account_id
    require(account and user_id and requested_increase_amount is not None, UNNAMED)
    asked = number(
        requested_increase_amount, "Invalid requested_increase_amount. Must be a whole number."
    )
    require(asked.is_integer(), "The requested_increase_amount is in whole dollars, with no cents.")
    positive(more := int(asked), "Requested increase amount")
    owned(db, CARD_ACCOUNTS, account, user_id)
    key = _file(
        db,
        account,
        user_id,
        more,
        requested_increase_amount=more,
        submitted_at=TODAY,
        status="PENDING",
    )
    require(key, "A similar request may already exist.")
    return lines(
        executed(
            "Credit limit increase request submitted successfully.",
            "submit_credit_limit_increase_request_7392",
        ),
        bullets(
            {
                "Request ID": key,
                "Account": account,
                "Requested Increase": f"${more:,}",
                "Status": "PENDING",
            }
        ),
    )


@discoverable.read()
def get_credit_limit_increase_history_4829(
    db: Records, credit_card_account_id: CardAccountId
) -> str:
    """List an account's requests for a higher credit limit, and the decisions on them."""
    return history(
        db,
        "get_credit_limit_increase_history_4829",
        REQUESTS,
        "Credit limit increase history retrieved.",
        "Credit limit increase history for account",
        "No higher limit has been asked for on this account.",
        credit_card_account_id=credit_card_account_id,
    )


@discoverable.read()
def get_payment_history_6183(
    db: Records,
    credit_card_account_id: CardAccountId,
    months: Annotated[int, about("How many months to look back")],
) -> str:
    """List the latest payments on a credit card account, and whether each was on time."""
    account = credit_card_account_id
    given(BRACKETED, credit_card_account_id=account, months=months is not None)
    try:
        months = int(months)
    except (TypeError, ValueError):
        raise Refused("The number of months must be a whole number above zero.") from None
    require(months > 0, "months must be a positive integer.")
    made = [row for _, row in where(db, "payment_history", credit_card_account_id=account)]
    if not made:
        return f"No payment history found for account '{account}'."
    latest = sorted(made, key=lambda row: row.get("payment_date") or "", reverse=True)[:months]
    streak = [*(row.get("status") == "ON_TIME" for row in latest), False].index(False)
    return lines(
        f"Payment history for account '{account}' (last {months} months):",
        f"Consecutive on-time payments: {streak}",
        *(
            f"\n  - Payment Date: {row.get('payment_date')}\n"
            + fields({"Amount": row.get("amount"), "Status": row.get("status")}, "    ")
            for row in latest
        ),
    )


def _is_barred(db: Records, key: str, account: Json) -> bool:
    disputes = where(db, "transaction_disputes", user_id=account["user_id"])
    orders = where(db, "credit_card_orders", credit_card_account_id=key)
    return (
        any(row.get("status") in ("SUBMITTED", "UNDER_REVIEW", "PENDING") for _, row in disputes)
        or any(row.get("status") in ("PENDING", "PROCESSING", "SHIPPED") for _, row in orders)
        or account.get("account_status", "").upper()
        in ("PAST_DUE", "DELINQUENT", "COLLECTIONS", "CLOSED")
    )


@discoverable.write()
def approve_credit_limit_increase_5847(
    db: Records,
    credit_card_account_id: CardAccountId,
    user_id: UserId,
    new_credit_limit: Annotated[int, about("The whole new limit in dollars: 7500 for $7,500")],
) -> str:
    """Grant a higher credit limit, which applies at once."""
    key = credit_card_account_id
    require(key and user_id and new_credit_limit is not None, UNNAMED)
    account = owned(db, CARD_ACCOUNTS, key, user_id)
    require(
        not _is_barred(db, key, account),
        "This account cannot be granted a higher limit at present.",
    )
    was, becomes = amount_in(account.get("credit_limit")), float(new_credit_limit)
    old, new, more = dollars(was), dollars(becomes), dollars(becomes - was)
    db.edit(CARD_ACCOUNTS, key)["credit_limit"] = new
    _file(
        db,
        key,
        user_id,
        becomes - was,
        previous_limit=old,
        new_limit=new,
        increase_amount=more,
        decision_date=TODAY,
        status="APPROVED",
    )
    said = {
        "Account": key,
        "Previous Limit": old,
        "New Limit": new,
        "Increase": more,
        "Effective Date": TODAY,
    }
    return lines(
        "Credit limit increase approved!",
        bullets(said),
        "The customer will receive a confirmation email.",
    )


@discoverable.write()
def deny_credit_limit_increase_5848(
    db: Records,
    credit_card_account_id: CardAccountId,
    user_id: UserId,
    denial_reason: Annotated[Denial, about("Why")],
) -> str:
    """Turn down a request for a higher credit limit."""
    given(UNNAMED, **arguments_in(locals()))
    choose("denial_reason", denial_reason, Denial)
    record(db, CARD_ACCOUNTS, key := credit_card_account_id)
    _file(db, key, user_id, 0, denial_reason=denial_reason, decision_date=TODAY, status="DENIED")
    return lines(
        "Credit limit increase request denied.",
        bullets({"Account": key, "Denial Reason": denial_reason, "Date": TODAY}),
        "We will write to the customer to say why it was turned down.",
    )
