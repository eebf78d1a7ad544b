"""Disputes of credit card and debit card transactions."""

from typing import Annotated, Any, Literal

from tautau.domains.official.banking_knowledge.records import (
    TODAY,
    add_once,
    minted,
)
from tautau.domains.official.banking_knowledge.replies import (
    UNNAMED,
    Refused,
    choose,
    dollars,
    executed,
    fields,
    given,
    lines,
    require,
    titled,
)
from tautau.domains.official.banking_knowledge.toolkits import (
    AccountId,
    CardId,
    Date,
    LastFour,
    TransactionId,
    UserId,
    arguments_in,
    discoverable,
    history,
)
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import about

CreditAction = Literal["keep_active", "cancel_and_reissue"]
CreditReason = Literal[
    "unauthorized_fraudulent_charge",
    "duplicate_charge",
    "incorrect_amount",
    "goods_services_not_received",
    "goods_services_not_as_described",
    "canceled_subscription_still_charging",
    "refund_never_processed",
]
Resolution = Literal["full_refund", "partial_refund"]
DebitAction = Literal["keep_active", "freeze_pending_investigation", "close_and_reissue"]
Category = Literal[
    "unauthorized_transaction",
    "atm_cash_discrepancy",
    "atm_deposit_not_credited",
    "duplicate_charge",
    "incorrect_amount",
    "goods_services_not_received",
    "recurring_charge_after_cancellation",
    "card_present_fraud",
    "card_not_present_fraud",
]
Kind = Literal[
    "pin_purchase",
    "signature_purchase",
    "online_purchase",
    "atm_withdrawal",
    "atm_deposit",
    "recurring_payment",
    "person_to_person",
]
PinKnown = Literal["yes_shared", "yes_observed", "no", "unknown"]
FRAUD = ("unauthorized_transaction", "card_present_fraud", "card_not_present_fraud")

Contacted = Annotated[bool, about("Whether the customer has taken it up with the merchant")]
Eligible = Annotated[bool, about("Whether the guidelines give a provisional credit here")]


def _open(db: Records, table: str, form: Json, status: str, **more: Any) -> str:
    key = minted("dsp_", 12, "dispute", form["user_id"], form["transaction_id"])
    dispute = {"dispute_id": key, **form, **more, "submitted_at": TODAY, "status": status}
    add_once(db, table, key, dispute, "dispute")
    return key


def _moved(form: Json, name: str, after: str) -> Json:
    """With one field in another place. A listing shows a record's fields in their order."""
    names = [each for each in form if each != name]
    names.insert(names.index(after) + 1, name)
    return {each: form[each] for each in names}


@discoverable.write()
def file_credit_card_transaction_dispute_4829(
    db: Records,
    transaction_id: TransactionId,
    card_action: Annotated[CreditAction, about("Noted only: a new card is ordered separately")],
    card_last_4_digits: LastFour,
    full_name: Annotated[str, about("The cardholder's name, in full")],
    user_id: UserId,
    phone: Annotated[str, about("Contact phone number")],
    email: Annotated[str, about("Contact email address")],
    address: Annotated[str, about("Contact mailing address")],
    contacted_merchant: Contacted,
    purchase_date: Date,
    issue_noticed_date: Date,
    dispute_reason: Annotated[CreditReason, about("What is wrong")],
    resolution_requested: Annotated[Resolution, about("What the customer wants")],
    eligible_for_provisional_credit: Eligible,
    partial_refund_amount: Annotated[
        float | None, about("In dollars, if resolution_requested is 'partial_refund'")
    ] = None,
) -> str:
    """Open a formal dispute of a credit card transaction."""
    form = _moved(arguments_in(locals()), "user_id", after="transaction_id")
    form = _moved(form, "partial_refund_amount", after="resolution_requested")
    require(transaction_id and user_id, UNNAMED)
    choose("card_action", card_action, CreditAction)
    choose("dispute_reason", dispute_reason, CreditReason)
    choose("resolution_requested", resolution_requested, Resolution)
    require(
        resolution_requested == "full_refund" or partial_refund_amount is not None,
        "partial_refund_amount is required when resolution_requested is 'partial_refund'.",
    )
    credited = eligible_for_provisional_credit
    key = _open(db, "transaction_disputes", form, "SUBMITTED", provisional_credit_given=credited)
    said = {
        "Dispute ID": key,
        "Transaction": transaction_id,
        "Reason": titled(dispute_reason),
        "Resolution Requested": titled(resolution_requested),
    }
    if partial_refund_amount:
        said["Partial Refund Amount"] = dollars(partial_refund_amount)
    said["Provisional Credit"] = (
        "ELIGIBLE - It will reach the account within 2 business days."
        if credited
        else "Not eligible at this time."
    )
    headline = "The dispute is filed, and its review will take up to 10 business days."
    return lines(executed(headline, "file_credit_card_transaction_dispute_4829"), fields(said))


@discoverable.write()
def file_debit_card_transaction_dispute_6281(
    db: Records,
    transaction_id: TransactionId,
    account_id: AccountId,
    card_id: CardId,
    user_id: UserId,
    dispute_category: Annotated[Category, about("What is wrong")],
    transaction_date: Date,
    discovery_date: Date,
    disputed_amount: Annotated[float, about("The dollar amount being disputed")],
    transaction_type: Annotated[Kind, about("How the card was used")],
    card_in_possession: Annotated[bool, about("Whether the customer still has the card")],
    pin_compromised: Annotated[PinKnown, about("Whether someone else may know the PIN")],
    contacted_merchant: Contacted,
    police_report_filed: Annotated[
        bool, about("Whether the police know. Advised for fraud over $500")
    ],
    written_statement_provided: Annotated[
        bool, about("Whether the customer gives a written account")
    ],
    provisional_credit_eligible: Eligible,
    customer_max_liability_amount: Annotated[
        float,
        about("In dollars, by how soon the customer reported it; -1 for no limit"),
    ],
    card_action: Annotated[DebitAction, about("Noted only: the card is changed separately")],
) -> str:
    """Open a formal dispute of a debit card transaction, under Regulation E."""
    form = arguments_in(locals())
    answers = (
        "card_in_possession",
        "contacted_merchant",
        "police_report_filed",
        "written_statement_provided",
    )
    may_be_empty = (*answers, "provisional_credit_eligible", "customer_max_liability_amount")
    given(UNNAMED, **{name: value for name, value in form.items() if name not in may_be_empty})
    require(customer_max_liability_amount is not None, "customer_max_liability_amount is required.")
    require(
        all(form[name] is not None for name in answers),
        f"Give true or false for each of {', '.join(answers)}.",
    )
    choose("dispute_category", dispute_category, Category)
    choose("transaction_type", transaction_type, Kind)
    choose("pin_compromised", pin_compromised, PinKnown)
    choose("card_action", card_action, DebitAction)
    if disputed_amount <= 0:
        raise Refused("disputed_amount must be a positive number.")
    credited, is_fraud, shared = (
        provisional_credit_eligible,
        dispute_category in FRAUD,
        pin_compromised == "yes_shared",
    )
    last = {name: form.pop(name) for name in ("customer_max_liability_amount", "card_action")}
    key = _open(
        db,
        "debit_card_disputes",
        form,
        "OPEN",
        provisional_credit_issued=credited,
        provisional_credit_amount=disputed_amount if credited else None,
        **last,
        is_fraud_category=is_fraud,
        pin_shared_voluntarily=shared,
    )
    amount = dollars(disputed_amount)
    said = {
        "Dispute ID": key,
        "Transaction": transaction_id,
        "Account": account_id,
        "Category": titled(dispute_category),
        "Disputed Amount": amount,
        "Card Action": titled(card_action),
        "Provisional Credit": f"ISSUED - {amount} is due in 10 business days (Regulation E)."
        if credited
        else "Not eligible. The debit card guidelines say why.",
    }
    if shared:
        said["WARNING"] = "The customer gave the PIN away, which can change who is liable."
    if is_fraud and not police_report_filed and disputed_amount > 500:
        said["RECOMMENDATION"] = "Fraud of more than $500 should be reported to the police."
    return fields(said)


@discoverable.read()
def get_user_dispute_history_7291(db: Records, user_id: UserId) -> str:
    """List a customer's credit card disputes, which the table transaction_disputes holds."""
    return history(
        db,
        "get_user_dispute_history_7291",
        "transaction_disputes",
        "User transaction dispute history retrieved successfully.",
        "Transaction dispute history for user",
        "No transaction disputes found for this user.",
        user_id=user_id,
    )


@discoverable.read()
def get_debit_dispute_status_7483(db: Records, user_id: UserId) -> str:
    """List a customer's debit card disputes, which the table debit_card_disputes holds."""
    return history(
        db,
        "get_debit_dispute_status_7483",
        "debit_card_disputes",
        "Debit card dispute history retrieved successfully.",
        "Debit card dispute history for user",
        "No debit card disputes found for this user.",
        user_id=user_id,
    )
