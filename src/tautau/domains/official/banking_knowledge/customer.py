"""What the customer can do, with the tools that they have and those that they are given."""

import json
import math
from typing import Annotated, Any

from tautau.domains.official.banking_knowledge.discovery import (
    GIVEN,
    Arguments,
    Name,
    known,
    parsed,
    perform,
    require_known_names,
)
from tautau.domains.official.banking_knowledge.records import (
    CARD_HISTORY,
    TODAY,
    add,
    balance_of,
    figures,
    listing,
    live_account,
    minted,
    purchase_id,
    require_card_account,
    where,
)
from tautau.domains.official.banking_knowledge.replies import (
    SINGLE,
    Refused,
    bullets,
    choose,
    dollars,
    executed,
    lines,
    number,
    positive,
    require,
)
from tautau.domains.official.banking_knowledge.toolkits import (
    AccountId,
    Amount,
    CardAccountId,
    TransactionId,
    UserId,
    arguments_in,
    user_discoverable,
    user_tools,
)
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import Invalid, about

# For each card, its reward in percent, and the categories that earn more.
REWARDS: dict[str, tuple[float, dict[str, float]]] = {
    "Bronze Rewards Card": (1.0, {}),
    "Silver Rewards Card": (1.0, {"Travel": 4.0, "Software": 4.0}),
    "Gold Rewards Card": (2.5, {}),
    "Platinum Rewards Card": (10.0, {}),
    "Business Bronze Rewards Card": (1.0, {}),
    "Business Silver Rewards Card": (1.0, {"Travel": 10.0, "Software": 10.0}),
    "Business Gold Rewards Card": (1.0, {"Operations": 2.5}),
    "Business Platinum Rewards Card": (1.5, {"Travel": 4.0, "Software": 4.0, "Media": 4.0}),
    "Green Rewards Card": (1.0, {"Sustainable": 3.0}),
    "Silver Zoom Card": (1.0, {"Transportation": 3.0}),
    "Diamond Elite Card": (5.0, {}),
    "EcoCard": (1.0, {"Green": 5.0}),
    "Crypto-Cash Back": (2.0, {}),
}
CardName = Annotated[str, about("The card's full name, such as Gold Rewards Card")]


def _add_new(db: Records, table: str, key: str, new: Json, what: str) -> None:
    if not add(db, table, key, new):
        raise Refused(f"the same one is already on file as '{key}'.", f"Failed to submit {what}: ")


def _referral(key: str, user_id: str, product: str) -> Json:
    made = {"referral_id": key, "referrer_id": user_id, "referred_account_type": product}
    return made | {"referral_status": "NO_PROGRESS", "date": TODAY}


@user_tools.write()
def apply_for_credit_card(
    db: Records,
    card_type: CardName,
    customer_name: Annotated[str, about("Your full legal name.")],
    annual_income: Annotated[float, about("In dollars.")],
    rho_bank_subscription: Annotated[bool, about("Whether you subscribe to Rho-Bank+.")] = False,
) -> str:
    """Apply for a credit card."""
    choose("card_type", card_type, REWARDS)
    annual_income = number(annual_income, "Invalid annual_income. Must be a number.")
    form = arguments_in(locals())
    key = minted(
        "", 16, "credit_card", card_type, customer_name, annual_income, rho_bank_subscription
    )
    application = {"application_id": key, **form, "status": "PENDING", "date": TODAY}
    _add_new(db, "credit_card_applications", key, application, "application")
    return lines(
        "Credit card application submitted:",
        "We have your application, and will email you a decision in 5-7 business days.",
    )


@user_tools.write()
def submit_referral(
    db: Records,
    user_id: UserId,
    account_type: Annotated[str, about("The full name of the account that you recommend.")],
) -> str:
    """Refer someone to one of the bank's accounts."""
    # Joined here, since the original refuses a part that is not text.
    key = minted("", 16, ":".join(("referral", user_id, account_type)))
    _add_new(db, "referrals", key, _referral(key, user_id, account_type), "referral")
    said = {"Referral ID": key, "Referrer ID": user_id, "Account Type": account_type}
    return lines(
        "Referral request submitted successfully!",
        bullets(said | {"Status": "NO_PROGRESS", "Date": TODAY}),
        "\nGive the referral ID to the person you refer, who must quote it when they apply.",
    )


@user_tools.write()
def call_discoverable_user_tool(
    db: Records, discoverable_tool_name: Name, arguments: Arguments = "{}"
) -> str:
    """Use a tool that the agent has given you."""
    tool, values = known(user_discoverable, discoverable_tool_name), parsed(arguments)
    if isinstance(values, dict | list | str):
        for name in tool.parameters["required"]:
            require(name in values, SINGLE.format(name))
    require_known_names(tool, values)
    return perform(db, tool, values)


@user_tools.read()
def list_discoverable_user_tools(db: Records) -> str:
    """The tools that the agent has given you."""
    return lines("Tools given to you by the agent:", listing(GIVEN, where(db, GIVEN)))


@user_tools.write()
def request_human_agent_transfer(db: Records) -> str:
    """Register one request to speak to a person. The agent does not see it, so say it too."""
    table = "human_transfer_requests"
    count = 1 + sum("request_id" in request for request in db.all(table))
    key = f"transfer_request_{count}"
    add(
        db,
        table,
        key,
        {"request_id": key, "request_number": count, "requested_at": TODAY, "status": "PENDING"},
    )
    return f"Transfer request #{count} submitted.\nThe agent will process your request."


@user_tools.write()
def submit_transaction(
    db: Records,
    user_id: UserId,
    credit_card_type: CardName,
    merchant_name: Annotated[str, about("Where you buy.")],
    amount: Amount,
    category: Annotated[str, about("Such as Groceries, Dining, Travel or Software.")],
) -> str:
    """Make a purchase with one of your credit cards, and earn its rewards."""
    if credit_card_type not in REWARDS:
        choose("card", credit_card_type, REWARDS)
    key = purchase_id(user_id, credit_card_type, merchant_name, amount, category)
    usual, better = REWARDS[credit_card_type]
    if not math.isfinite(earned := amount * (rate := better.get(category, usual))):
        raise Invalid("The amount must be a number")
    points = f"{int(earned)} points"
    purchase = {
        "transaction_id": key,
        "user_id": user_id,
        "credit_card_type": credit_card_type,
        "merchant_name": merchant_name,
        "transaction_amount": dollars(amount),
        "transaction_date": TODAY,
        "category": category,
        "status": "COMPLETED",
        "rewards_earned": points,
    }
    _add_new(db, CARD_HISTORY, key, purchase, "transaction")
    said = {
        "Transaction ID": key,
        "User ID": user_id,
        "Card Type": credit_card_type,
        "Merchant": merchant_name,
        "Amount": dollars(amount),
        "Category": category,
        "Date": TODAY,
        "Rewards Earned": f"{points} ({rate}% cashback rate)",
    }
    return lines("Transaction submitted successfully!", bullets(said), "")


def _use(db: Records, tool: str, headline: str, **arguments: Any) -> str:
    """Logs the use of a tool that the agent must have given. Returns how its result begins."""
    require(
        where(db, GIVEN, tool_name=tool),
        f"You do not have '{tool}' until the agent hands it over with "
        "`give_discoverable_user_tool`.",
    )
    key = minted("", 16, "user_discoverable_tool_call", tool, json.dumps(arguments, sort_keys=True))
    call = {"tool_name": tool, "arguments": arguments, "called_at": TODAY, "status": "CALLED"}
    add(db, "user_discoverable_tool_calls", key, call)
    return executed(headline, tool, arguments)


@user_discoverable.write()
def submit_cash_back_dispute_0589(
    db: Records, user_id: UserId, transaction_id: TransactionId
) -> str:
    """Dispute the cash back that one credit card transaction earned."""
    headline = "We have your dispute of this cash back, and it will be reviewed."
    opening = _use(
        db,
        "submit_cash_back_dispute_0589",
        headline,
        user_id=user_id,
        transaction_id=transaction_id,
    )
    key = minted("dsp_", 12, "dispute", user_id, transaction_id)
    dispute = {
        "dispute_id": key,
        "user_id": user_id,
        "transaction_id": transaction_id,
        "submitted_at": TODAY,
        "status": "SUBMITTED",
    }
    status = "Status: SUBMITTED - It now waits for someone at the bank to review it."
    if (db.get("task_config", "dispute_settings") or {}).get("auto_resolve_disputes"):
        dispute |= {"status": "RESOLVED", "resolution": "APPROVED"}
        status = "Status: RESOLVED - It was approved, so its rewards must now be corrected."
    if not add(db, "cash_back_disputes", key, dispute):
        return lines(
            opening, "Note: a dispute of this transaction was already on file, and it stands."
        )
    return lines(opening, f"Dispute ID: {key}", status)


@user_discoverable.write()
def get_referral_link(db: Records, user_id: UserId, card_name: CardName) -> str:
    """Make a link with which to refer someone to a credit card."""
    headline = "Your referral link is ready to pass on to whoever you are referring."
    opening = _use(db, "get_referral_link", headline, user_id=user_id, card_name=card_name)
    key = minted("", 16, "referral_link", user_id, card_name)
    if not add(db, "referrals", key, _referral(key, user_id, card_name)):
        return lines(opening, "Note: you already had a link for this card, and it stands.")
    return lines(opening, f"Referral ID: {key}", f"Referral link: https://rhobank.com/refer/{key}")


@user_discoverable.read()
def get_card_last_4_digits(db: Records, credit_card_account_id: CardAccountId) -> str:
    """Look up the last 4 digits of one of your credit cards."""
    headline = "Card information retrieved successfully."
    opening = _use(
        db, "get_card_last_4_digits", headline, credit_card_account_id=credit_card_account_id
    )
    require_card_account(db, credit_card_account_id)
    digits = figures(64, "card_last4", credit_card_account_id)[:4]
    return lines(opening, f"Last 4 digits of card: {digits}")


@user_discoverable.write()
def deposit_check_3847(db: Records, account_id: AccountId, check_amount: Amount) -> str:
    """Deposit a check into a checking or savings account, from a photo taken in the app."""
    headline = "The check is deposited. Your account's terms say when the money can be used."
    opening = _use(
        db, "deposit_check_3847", headline, account_id=account_id, check_amount=check_amount
    )
    amount = number(check_amount, f"Invalid check amount '{check_amount}'. Must be a number.")
    positive(amount, "Check amount")
    before = balance_of(live_account(db, account_id))
    db.edit("accounts", account_id)["current_holdings"] = after = dollars(before + amount)
    said = {
        "Account": account_id,
        "Check Amount": dollars(amount),
        "Previous Balance": dollars(before),
        "New Balance": after,
    }
    return lines(opening, "Check deposit processed!", bullets(said))
