"""Credit card accounts: rewards, replacement, credits, payment and closure."""

from typing import Annotated, Literal

from tautau.domains.official.banking_knowledge.records import (
    CARD_ACCOUNTS,
    CARD_HISTORY,
    TODAY,
    add,
    add_once,
    amount_in,
    balance_of,
    minted,
    owned,
    purchase_id,
    record,
    require_card_account,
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
    titled,
)
from tautau.domains.official.banking_knowledge.toolkits import (
    AccountId,
    Address,
    Amount,
    CardAccountId,
    Date,
    TransactionId,
    UserId,
    arguments_in,
    discoverable,
    history,
)
from tautau.world.records import Records
from tautau.world.tools import about

Replacement = Literal["fraud_suspected", "lost", "stolen", "damaged", "expired", "other"]
Closure = Literal[
    "annual_fee",
    "not_using_card",
    "found_better_card",
    "unhappy_with_rewards",
    "simplifying_finances",
    "negative_experience",
    "other",
]
Credit = Literal[
    "goodwill_adjustment",
    "promotional_credit",
    "annual_fee_reversal",
    "late_fee_reversal",
    "interest_charge_reversal",
    "dispute_resolution",
    "price_match",
    "retention_offer",
    "error_correction",
    "other",
]
Flag = Literal["annual_fee_waived", "promotional_apr", "rewards_bonus", "other"]
FlagReason = Literal[
    "retention_offer", "loyalty_benefit", "promotional", "error_correction", "other"
]


@discoverable.write()
def update_transaction_rewards_3847(
    db: Records,
    transaction_id: TransactionId,
    new_rewards_earned: Annotated[str, about("The right reward, written like '6300 points'")],
) -> str:
    """Correct the rewards_earned of a credit card transaction."""
    asked = arguments_in(locals())
    given(UNNAMED, **asked)
    record(db, CARD_HISTORY, transaction_id)
    db.edit(CARD_HISTORY, transaction_id)["rewards_earned"] = new_rewards_earned
    return lines(
        executed(
            "Transaction rewards updated successfully.", "update_transaction_rewards_3847", asked
        ),
        "Transaction updated:",
        bullets({"Transaction ID": transaction_id, "New Rewards": new_rewards_earned}),
    )


@discoverable.write()
def order_replacement_credit_card_7291(
    db: Records,
    credit_card_account_id: CardAccountId,
    user_id: UserId,
    shipping_address: Address,
    reason: Annotated[Replacement, about("Why it is replaced")],
    expedited_shipping: Annotated[
        bool, about("Delivery in 2-3 business days, and not 7-10")
    ] = False,
) -> str:
    """Send a customer a new credit card. The old one is cancelled at once."""
    asked, account = arguments_in(locals()), credit_card_account_id
    given(BRACKETED, **{name: asked[name] for name in asked if name != "expedited_shipping"})
    choose("reason", reason, Replacement)
    require_card_account(db, account)
    key = minted("ccord_", 12, "credit_card_order", account, user_id, reason)
    placed = {"order_date": TODAY, "status": "ORDERED", "old_card_cancelled": True}
    add_once(db, "credit_card_orders", key, {"order_id": key, **asked, **placed}, "order")
    if db.get(CARD_ACCOUNTS, account) is not None:
        db.edit(CARD_ACCOUNTS, account).update(status="CLOSED", closed_date=TODAY)
    method, days = ("Expedited", "2-3") if expedited_shipping else ("Standard", "7-10")
    said = {
        "Order ID": key,
        "Card Account": account,
        "Reason": titled(reason),
        "Shipping Address": shipping_address,
        "Shipping Method": method,
        "Expected Delivery": f"{days} business days",
    }
    return lines(
        fields(said),
        "\nThe old card no longer works. The account number stays; the card number and CVV change.",
    )


@discoverable.read()
def get_pending_replacement_orders_5765(db: Records, credit_card_account_id: CardAccountId) -> str:
    """List the replacement cards that have been ordered for a credit card account."""
    return history(
        db,
        "get_pending_replacement_orders_5765",
        "credit_card_orders",
        "Pending replacement orders check completed.",
        "Replacement orders for credit card account",
        "No replacement card is on order for this account.",
        credit_card_account_id=credit_card_account_id,
    )


@discoverable.write()
def log_credit_card_closure_reason_4521(
    db: Records,
    credit_card_account_id: CardAccountId,
    user_id: UserId,
    closure_reason: Annotated[Closure, about("The customer's reason")],
) -> str:
    """Note why a customer wants to close a credit card account."""
    asked, account = arguments_in(locals()), credit_card_account_id
    given(UNNAMED, **asked)
    choose("closure_reason", closure_reason, Closure)
    key = minted("clsr_", 12, "closure_reason", account, user_id)
    note = {"record_id": key, **asked, "logged_at": TODAY, "status": "LOGGED"}
    add(db, "credit_card_closure_reasons", key, note)
    return lines(
        executed(
            "Closure reason logged successfully.", "log_credit_card_closure_reason_4521", asked
        ),
        f"Closure reason '{closure_reason}' logged for account {account}.",
    )


@discoverable.read()
def get_closure_reason_history_8293(db: Records, credit_card_account_id: CardAccountId) -> str:
    """List the reasons that have been noted for closing a credit card account."""
    return history(
        db,
        "get_closure_reason_history_8293",
        "credit_card_closure_reasons",
        "Closure reason history retrieved successfully.",
        "Closure reason history for credit card account",
        "No reason for closing this account has ever been noted.",
        credit_card_account_id=credit_card_account_id,
    )


@discoverable.write()
def close_credit_card_account_7834(
    db: Records, credit_card_account_id: CardAccountId, user_id: UserId
) -> str:
    """Close a customer's credit card account permanently."""
    asked, account = arguments_in(locals()), credit_card_account_id
    given(BRACKETED, **asked)
    require_card_account(db, account)
    require(db.get(CARD_ACCOUNTS, account), f"Failed to close credit card account '{account}'.")
    db.edit(CARD_ACCOUNTS, account).update(status="CLOSED", closed_date=TODAY, closed_by=user_id)
    return lines(
        executed(
            "Credit card account closed successfully.", "close_credit_card_account_7834", asked
        ),
        f"Account {account} has been closed.",
    )


@discoverable.write()
def apply_statement_credit_8472(
    db: Records,
    user_id: UserId,
    credit_card_account_id: CardAccountId,
    amount: Annotated[float, about("In dollars: 25.00 takes $25 off the statement")],
    reason: Annotated[Credit, about("What it is for")],
) -> str:
    """Put a credit on a credit card's statement."""
    given(BRACKETED, **arguments_in(locals()) | {"amount": amount is not None})
    positive(amount, "Credit amount")
    choose("reason", reason, Credit)
    require_card_account(db, account := credit_card_account_id)
    key = purchase_id(user_id, "STATEMENT_CREDIT", reason, amount, "Statement Credit")
    credit = {
        "transaction_id": key,
        "user_id": user_id,
        "credit_card_account_id": account,
        "credit_card_type": "N/A",
        "merchant_name": "Rho-Bank Statement Credit",
        "transaction_amount": f"-{dollars(amount)}",
        "transaction_date": TODAY,
        "category": "Statement Credit",
        "status": "COMPLETED",
        "rewards_earned": "0 points",
        "credit_reason": reason,
    }
    add_once(db, CARD_HISTORY, key, credit, "credit")
    said = {
        "Transaction ID": key,
        "User ID": user_id,
        "Account": account,
        "Credit Amount": dollars(amount),
        "Reason": titled(reason),
        "Date": TODAY,
    }
    headline = "Statement credit applied successfully."
    return lines(executed(headline, "apply_statement_credit_8472"), bullets(said))


@discoverable.write()
def apply_credit_card_account_flag_6147(
    db: Records,
    credit_card_account_id: CardAccountId,
    user_id: UserId,
    flag_type: Annotated[Flag, about("What the account gets")],
    expiration_date: Date,
    reason: Annotated[FlagReason, about("Why")],
) -> str:
    """Mark a credit card account for special terms, from today until a date."""
    given(BRACKETED, **arguments_in(locals()))
    choose("flag_type", flag_type, Flag)
    choose("reason", reason, FlagReason)
    require_card_account(db, account := credit_card_account_id)
    key = minted("ccflag_", 12, "account_flag", account, flag_type, expiration_date)
    flag = {
        "flag_id": key,
        "credit_card_account_id": account,
        "user_id": user_id,
        "flag_type": flag_type,
        "effective_date": TODAY,
        "expiration_date": expiration_date,
        "reason": reason,
        "applied_at": TODAY,
        "status": "ACTIVE",
    }
    add_once(db, "credit_card_account_flags", key, flag, "flag")
    said = {
        "Flag ID": key,
        "Account": account,
        "User ID": user_id,
        "Flag Type": titled(flag_type),
        "Effective Date": TODAY,
        "Expiration Date": expiration_date,
        "Reason": titled(reason),
    }
    return lines("Account flag applied successfully!", bullets(said))


@discoverable.write()
def pay_credit_card_from_checking_9182(
    db: Records,
    user_id: UserId,
    checking_account_id: AccountId,
    credit_card_account_id: CardAccountId,
    amount: Amount,
) -> str:
    """Pay towards a customer's credit card out of their checking account."""
    given(BRACKETED, **arguments_in(locals()) | {"amount": amount is not None})
    source, card = checking_account_id, credit_card_account_id
    if (amount := number(amount, "The amount to pay must be a number above zero.")) <= 0:
        raise Refused("Payment amount must be a positive number.")
    checking = owned(db, "accounts", source, user_id, "Checking account")
    require(checking.get("class") == "checking", f"Account '{source}' is not a checking account.")
    if amount > (held := balance_of(checking)):
        raise Refused(f"Insufficient funds: {dollars(amount)} cannot come out of {dollars(held)}.")
    owed = amount_in(owned(db, CARD_ACCOUNTS, card, user_id).get("current_balance"))
    if amount > owed:
        raise Refused(
            f"Only {dollars(owed)} is owed on the card, so {dollars(amount)} is too much."
        )
    db.edit("accounts", source)["current_holdings"] = f"{held - amount:.2f}"
    db.edit(CARD_ACCOUNTS, card)["current_balance"] = dollars(owed - amount)
    said = {
        "Payment Amount": dollars(amount),
        "From Checking Account": source,
        "To Credit Card Account": card,
        "New Checking Balance": dollars(held - amount),
        "New Credit Card Balance": dollars(owed - amount),
    }
    return lines(
        "Payment processed successfully!",
        bullets(said),
        "The payment has been applied immediately.",
    )
