"""Checking and savings accounts: opening, closing, and moving money."""

from contextlib import suppress
from datetime import datetime
from typing import Annotated, Literal

from tautau.domains.official.banking_knowledge.records import (
    BANK_HISTORY,
    CARD_ACCOUNTS,
    DATE,
    LIVE,
    TODAY,
    add,
    age_of,
    balance_of,
    listing,
    live_account,
    lookup,
    minted,
    post,
    record,
    where,
)
from tautau.domains.official.banking_knowledge.replies import (
    BRACKETED,
    SINGLE,
    UNNAMED,
    Refused,
    bullets,
    choose,
    dollars,
    executed,
    given,
    lines,
    number,
    positive,
    require,
    titled,
)
from tautau.domains.official.banking_knowledge.toolkits import (
    AccountId,
    Amount,
    UserId,
    arguments_in,
    discoverable,
)
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import about

AccountType = Literal["checking", "savings", "business_checking", "business_savings"]
CheckingCredit = Literal["rebate_credit", "fee_refund"]
SavingsCredit = Literal["interest_correction", "fee_refund", "goodwill_credit"]

# For each class: the fee for closing early, the days for which it applies, and the products.
EARLY_CLOSURE = {
    "checking": (
        (15, 30, ("Light Blue", "Light Green", "Green Fee-Free")),
        (25, 60, ("Blue", "Green")),
        (50, 90, ("Evergreen",)),
        (100, 180, ("Bluest",)),
    ),
    "savings": (
        (20, 60, ("Bronze",)),
        (35, 90, ("Silver", "Silver Plus")),
        (75, 180, ("Gold", "Gold Plus", "Gold Years")),
        (150, 270, ("Platinum", "Platinum Plus", "Diamond Elite")),
    ),
}


def _may_open(kind: str, held: list[Json]) -> bool:
    def has(*kinds: str, days: int | None = None) -> bool:
        return any(
            account.get("account_type", account.get("class")) in kinds
            and account.get("status") in LIVE
            and (days is None or (age_of(account) or 0) >= days)
            for account in held
        )

    match kind:
        case "savings":
            return has("checking", "personal_checking", days=14)
        case "business_checking":
            none_closed = all(account.get("status") != "CLOSED" for account in held)
            return none_closed and has("checking", "personal_checking")
        case "business_savings":
            overdrawn = any(balance_of(account) < 0 for account in held)
            return not overdrawn and has("business_checking", days=30)
    return True


@discoverable.write()
def open_bank_account_4821(
    db: Records,
    user_id: UserId,
    account_type: Annotated[AccountType, about("What kind. The first two are personal")],
    account_class: Annotated[str, about("The product's official name, in full")],
) -> str:
    """Open a bank account for a customer."""
    asked = arguments_in(locals())
    given(UNNAMED, **asked)
    choose("account_type", account_type, AccountType)
    held = [account for _, account in where(db, "accounts", user_id=user_id)]
    require(_may_open(account_type, held), "Account eligibility requirements not met.")
    key = minted("", 16, "account", user_id, account_type, account_class)
    opened = {"current_holdings": "0.00", "status": "OPEN", "date_opened": TODAY}
    if not add(db, "accounts", key, {"account_id": key, **asked, **opened}):
        raise Refused(f"the customer already has it, as '{key}'.", "Failed to open account: ")
    said = {
        "Account ID": key,
        "User ID": user_id,
        "Account Type": account_type,
        "Account Class": account_class,
        "Status": "OPEN",
        "Initial Balance": "$0.00",
        "Date Opened": TODAY,
    }
    return lines("Bank account opened successfully!", bullets(said))


def _closing_fee(account: Json) -> int:
    age = age_of(account)
    for fee, days, products in EARLY_CLOSURE.get(account.get("class", ""), ()):
        if account.get("level") in [f"{product} Account" for product in products]:
            return fee if age is not None and age < days else 0
    return 0


@discoverable.write()
def close_bank_account_7392(
    db: Records,
    account_id: AccountId,
    reason: Annotated[str, about("Why it is being closed")] = "Customer requested closure",
    waive_early_closure_fee: Annotated[bool, about("Whether to forgo that fee")] = False,
) -> str:
    """Close a checking or savings account."""
    given("Missing required parameter ({}).", account_id=account_id)
    account = record(db, "accounts", account_id)
    require(account.get("status") != "CLOSED", f"Account '{account_id}' is already closed.")
    balance, fee = balance_of(account), 0 if waive_early_closure_fee else _closing_fee(account)
    require(not fee or balance >= fee, "Account unable to be closed.")
    require(balance == fee, f"It holds {dollars(balance)}, and can be closed only at $0.00.")
    db.edit("accounts", account_id).update(
        status="CLOSED",
        date_closed=TODAY,
        closure_reason=reason,
        early_closure_fee_waived=waive_early_closure_fee,
    )
    said = {
        "Account ID": account_id,
        "Account Type": account.get("account_type", "N/A"),
        "Account Class": account.get("account_class", "N/A"),
        "Status": "CLOSED",
        "Date Closed": TODAY,
        "Reason": reason,
        "Early Closure Fee Waived": "Yes" if waive_early_closure_fee else "No",
    }
    return lines("Bank account closed successfully!", bullets(said))


@discoverable.read()
def get_all_user_accounts_by_user_id_3847(db: Records, user_id: UserId) -> str:
    """List a customer's checking, savings and credit card accounts."""
    given(SINGLE, user_id=user_id)
    return lines(
        executed("User accounts retrieved successfully.", "get_all_user_accounts_by_user_id_3847"),
        f"Accounts for user {user_id}:",
        "\nBank Accounts:",
        lookup(db, "accounts", "user_id", user_id) or "  No bank accounts found.",
        "\nCredit Card Accounts:",
        lookup(db, CARD_ACCOUNTS, "user_id", user_id) or "  No credit card accounts found.",
    )


def _moment(entry: Json) -> datetime:
    for form in (DATE, f"{DATE} %H:%M:%S"):
        with suppress(ValueError):
            return datetime.strptime(str(entry.get("date")), form)
    return datetime.min


@discoverable.read()
def get_bank_account_transactions_9173(db: Records, account_id: AccountId) -> str:
    """List the transactions of a checking or savings account.

    Both posted and pending ones are shown, in the order of their dates (the latest comes
    first).
    """
    given(SINGLE, account_id=account_id)
    record(db, "accounts", account_id)
    rows = where(db, BANK_HISTORY, account_id=account_id)
    rows = sorted(rows, key=lambda row: _moment(row[1]), reverse=True)
    return lines(
        executed(
            "Bank account transactions retrieved successfully.",
            "get_bank_account_transactions_9173",
        ),
        f"Transactions for account {account_id}:",
        listing(BANK_HISTORY, rows) if rows else "\nNo transactions found for this account.",
    )


@discoverable.write()
def transfer_funds_between_bank_accounts_7291(
    db: Records,
    source_account_id: Annotated[str, about("The account that pays")],
    destination_account_id: Annotated[str, about("The account that is paid")],
    amount: Amount,
) -> str:
    """Move money from one bank account to another."""
    source, target = source_account_id, destination_account_id
    given(
        BRACKETED,
        source_account_id=source,
        destination_account_id=target,
        amount=amount is not None,
    )
    amount = number(amount, f"Invalid amount '{amount}'. Must be a number.")
    positive(amount, "Transfer amount")
    require(source != target, "The money must go to another account than it comes from.")
    ends = (source, "Source account"), (target, "Destination account")
    for end in ends:
        record(db, "accounts", *end)
    paying, paid = (live_account(db, *end) for end in ends)
    if (held := balance_of(paying)) < amount:
        raise Refused(f"Insufficient funds: {dollars(amount)} cannot come out of {dollars(held)}.")
    after = {source: dollars(held - amount), target: dollars(balance_of(paid) + amount)}
    for key, balance in after.items():
        db.edit("accounts", key)["current_holdings"] = balance
    first, second = (f"{key} (new balance: {balance})" for key, balance in after.items())
    said = {"Amount": dollars(amount), "From": first, "To": second}
    return lines("Transfer completed successfully!", bullets(said))


def _credit(db: Records, kind: str, account_id: str, amount: float, credit_type: str) -> str:
    is_checking = kind == "checking"
    given(UNNAMED, account_id=account_id, amount=amount is not None, credit_type=credit_type)
    amount = number(amount, "Invalid credit amount. Must be a number.")
    positive(amount, "Credit amount")
    choose("credit_type", credit_type, CheckingCredit if is_checking else SavingsCredit)
    held = record(db, "accounts", account_id).get("class", "").lower()
    require(
        held in ((kind,) if is_checking else (kind, "saving")),
        f"This tool credits {kind} accounts alone, and '{account_id}' is not one.",
    )
    before = balance_of(live_account(db, account_id))
    after = dollars(before + amount)
    db.edit("accounts", account_id)["current_holdings"] = after if is_checking else after[1:]
    key = minted("txn_", 16, f"{kind}_credit", account_id, credit_type, amount, TODAY)
    post(
        db,
        key,
        account_id,
        f"{titled(credit_type).upper()} - CUSTOMER SERVICE",
        amount,
        credit_type,
    )
    said = {
        "Transaction ID": key,
        "Account": account_id,
        "Credit Type": credit_type,
        "Amount": dollars(amount),
        "Previous Balance": dollars(before),
        "New Balance": after,
    }
    return lines("\nCredit applied successfully!", bullets(said))


@discoverable.write()
def apply_checking_account_credit_5829(
    db: Records,
    account_id: AccountId,
    amount: Amount,
    credit_type: Annotated[CheckingCredit, about("A rebate that was missed, or a wrong fee")],
) -> str:
    """Credit a checking account."""
    return _credit(db, "checking", account_id, amount, credit_type)


@discoverable.write()
def apply_savings_account_credit_6831(
    db: Records,
    account_id: AccountId,
    amount: Amount,
    credit_type: Annotated[SavingsCredit, about("What the credit makes up for")],
) -> str:
    """Credit a savings account."""
    return _credit(db, "savings", account_id, amount, credit_type)


@discoverable.write()
def submit_interest_discrepancy_report_7294(
    db: Records,
    account_id: AccountId,
    user_id: UserId,
    expected_apy: Annotated[float, about("The APY that was due, in percent, such as 2.775")],
    actual_apy: Annotated[float, about("The APY that was paid, in percent, such as 2.5")],
    amount_difference: Annotated[float, about("The interest that is missing, in dollars")],
) -> str:
    """Report to the back office that a savings account earned the wrong interest."""
    stated = expected_apy, actual_apy, amount_difference
    require(account_id and user_id and None not in stated, UNNAMED)
    why = "expected_apy, actual_apy, and amount_difference must be numbers."
    due, paid, missing = (number(value, why) for value in stated)
    account, user = record(db, "accounts", account_id), record(db, "users", user_id)
    # The original has no table for the report, so only the call itself is on record.
    said = {
        "Report ID": minted("IDR_", 16, "interest_report", account_id, user_id, due, paid, TODAY),
        "Account": f"{account_id} ({account.get('level', 'Unknown')})",
        "Customer": user.get("name", "Unknown"),
        "Expected APY": f"{due}%",
        "Actual APY": f"{paid}%",
        "APY Difference": f"{round(due - paid, 4)}%",
        "Amount Difference": dollars(missing),
        "Status": "PENDING_REVIEW",
    }
    return lines(
        "\nInterest Discrepancy Report Submitted Successfully!",
        bullets(said),
        "\nThe back office will look into it, and see that the right APY is paid from now on.",
    )
