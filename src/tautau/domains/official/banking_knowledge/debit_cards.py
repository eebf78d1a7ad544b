"""Debit cards in use: freezing, closing, alerts, PINs and limits."""

from typing import Annotated, Any, Literal

from tautau.domains.official.banking_knowledge.records import (
    TODAY,
    age_of,
    record,
    where,
)
from tautau.domains.official.banking_knowledge.replies import (
    LISTED,
    SINGLE,
    Refused,
    choose,
    fields,
    given,
    lines,
    number,
    require,
    shown,
    titled,
)
from tautau.domains.official.banking_knowledge.toolkits import (
    AccountId,
    CardId,
    LastFour,
    arguments_in,
    discoverable,
)
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import about

CARDS = "debit_cards"
Closure = Literal[
    "lost", "stolen", "fraud_suspected", "damaged", "no_longer_needed", "account_closing"
]
Clearing = Literal["customer_verified", "velocity_clear"]
NewPin = Annotated[str, about("4 digits, which neither count up or down nor are all the same")]
ATM_LIMITS = {
    "blue account": 500,
    "green account": 600,
    "light blue account": 400,
    "green fee-free account": 500,
    "evergreen account": 750,
    "bluest account": 1500,
    "dark green account": 300,
    "gold years account": 600,
    "purple account": 1000,
}
LIMIT_NAMES = {"atm": "Daily ATM Withdrawal Limit", "purchase": "Daily Purchase Limit"}
AS_USUAL = "All transactions will process normally."


def is_digits(text: str, length: int) -> bool:
    return text.isdigit() and len(text) == length


def require_sound_pin(pin: str) -> None:
    require(is_digits(pin, 4), "PIN must be exactly 4 digits.")
    require(
        pin not in "0123456789 9876543210",
        "A PIN that counts up or down, like 1234, is too easy to guess.",
    )
    require(len(set(pin)) > 1, "A PIN of one repeated digit, like 1111, is too easy to guess.")


def require_last_four(digits: str) -> None:
    require(is_digits(digits, 4), "The last 4 digits must be 4 figures and nothing else.")


def require_match(card: Json, digits: str) -> None:
    require(card.get("last_4_digits") == digits, "Those are not the last 4 digits of this card.")


def require_status(key: str, card: Json, *wanted: str, already: str | None = None) -> None:
    status = card.get("status")
    if already and status == already:
        raise Refused(f"Debit card '{key}' is already {already.lower()}.")
    require(
        status in wanted,
        f"The card '{key}' is {status}, and must be {' or '.join(wanted)} for this.",
    )


def require_open_account(db: Records, card: Json) -> None:
    key = card.get("account_id")
    if key and (account := db.get("accounts", key)) is not None:
        require(
            account.get("status") == "OPEN",
            f"The card draws on '{key}', and that account is not open.",
        )


def done(headline: str, key: str, said: Json, *advice: str | None) -> str:
    return lines(headline, fields({"Card ID": key, **said}), "", *advice)


@discoverable.read()
def get_debit_cards_by_account_id_7823(db: Records, account_id: AccountId) -> str:
    """List the debit cards of a checking account, closed ones too."""
    given("Missing required parameter '{}'.", account_id=account_id)
    require(
        record(db, "accounts", account_id).get("class", "").lower()
        in ("checking", "business_checking"),
        f"Only checking accounts have debit cards, and '{account_id}' is not one.",
    )
    cards = [{"card_id": key, **card} for key, card in where(db, CARDS, account_id=account_id)]
    renamed = {
        "last_4_digits": "card_number_last_4",
        "issue_date": "date_issued",
        "created_date": "date_issued",
    }
    for card in cards:
        for old, new in renamed.items():
            if old in card and new not in card:
                card[new] = card.pop(old)
    cards.sort(key=lambda card: card.get("date_issued") or "", reverse=True)
    return shown(cards) if cards else f"No debit cards found for account '{account_id}'."


@discoverable.write()
def close_debit_card_4721(
    db: Records, card_id: CardId, reason: Annotated[Closure, about("Why")]
) -> str:
    """Close or cancel a debit card permanently."""
    given(LISTED, card_id=card_id, reason=reason)
    choose("reason", why := reason.lower(), Closure)
    require_status(card_id, card := record(db, CARDS, card_id), "ACTIVE", "PENDING")
    said = {
        "Previous Status": card["status"],
        "New Status": "CLOSED",
        "Closure Reason": titled(why),
        "Closure Date": TODAY,
    }
    db.edit(CARDS, card_id).update(status="CLOSED", closed_date=TODAY, closure_reason=why)
    advice = []
    if why in ("lost", "stolen", "fraud_suspected"):
        advice += [
            "IMPORTANT: For safety, the card stops working from this moment.",
            "Any pending transactions may still be processed.",
        ]
    if why == "fraud_suspected":
        advice += [
            "Have the customer dispute any recent transaction that is not theirs.",
            "Also recommend changing their online banking password.",
        ]
    return done(
        "Debit Card Closed Successfully",
        card_id,
        said,
        *advice,
        "",
        "Note: Closing is final. A new card can be ordered in the usual way.",
        "Whoever charges this card regularly must be given another way to be paid.",
    )


@discoverable.write()
def freeze_debit_card_3892(db: Records, card_id: CardId) -> str:
    """Stop a debit card from working, until it is unfrozen."""
    given(f"{SINGLE}.", card_id=card_id)
    require_status(card_id, record(db, CARDS, card_id), "ACTIVE", already="FROZEN")
    db.edit(CARDS, card_id).update(status="FROZEN", frozen_date=TODAY)
    return done(
        "Debit Card Frozen Successfully",
        card_id,
        {"Status": "FROZEN", "Frozen Date": TODAY},
        "While frozen:",
        "- All new purchase transactions will be declined",
        "- Recurring payments and subscriptions will be declined",
        "- Pending transactions already authorized may still process",
        "\nThe customer can lift the freeze in the app, or by calling us.",
        "A card that is known to be lost or stolen is better closed for good.",
    )


@discoverable.write()
def unfreeze_debit_card_3893(db: Records, card_id: CardId) -> str:
    """Unfreeze a previously frozen debit card."""
    given(f"{SINGLE}.", card_id=card_id)
    require_status(card_id, card := record(db, CARDS, card_id), "FROZEN", already="ACTIVE")
    require_open_account(db, card)
    db.edit(CARDS, card_id).update(status="ACTIVE", unfrozen_date=TODAY)
    return done(
        "Debit Card Unfrozen Successfully",
        card_id,
        {"Status": "ACTIVE", "Unfrozen Date": TODAY},
        "The customer can use the card again from this moment.",
        AS_USUAL,
    )


@discoverable.write()
def set_debit_card_recurring_block_7382(
    db: Records,
    card_id: CardId,
    block_recurring: Annotated[bool, about("True to block them, false to allow them")],
) -> str:
    """Block or allow all recurring payments on a debit card. Other purchases go on as before."""
    given(SINGLE, card_id=card_id)
    status = record(db, CARDS, card_id).get("status", "").upper()
    require(status == "ACTIVE", f"The card is '{status}', and must be ACTIVE for this to be set.")
    db.edit(CARDS, card_id)["recurring_blocked"] = block_recurring
    return lines(
        f"Recurring payments {'UN' * (not block_recurring)}BLOCKED for debit card {card_id}.",
        "All recurring/subscription charges will be declined.\nOne-time purchases are not affected."
        if block_recurring
        else "Recurring/subscription charges will now be allowed.",
        "This change takes effect within 24 hours.",
    )


@discoverable.write()
def clear_debit_card_fraud_alert_4892(
    db: Records,
    card_id: CardId,
    reason: Annotated[
        Clearing, about("The first clears a fraud alert, the second a velocity block")
    ],
) -> str:
    """Lift a fraud alert or a velocity block from a debit card."""
    given(f"{SINGLE}.", card_id=card_id)
    given(f"{SINGLE}.", reason=reason)
    choose("reason", reason, Clearing)
    card, said = record(db, CARDS, card_id), {"Cleared Date": TODAY}
    if reason == "velocity_clear":
        require(card.get("velocity_blocked"), f"There is no velocity block on '{card_id}' to lift.")
        db.edit(CARDS, card_id).update(velocity_blocked=False, velocity_cleared_date=TODAY)
        return done(
            "Velocity Block Cleared Successfully",
            card_id,
            said,
            "The card works again. We go on watching it, and after more such use",
            "the card may be blocked again automatically.",
        )
    require(card.get("fraud_alert_active"), f"There is no fraud alert on '{card_id}' to lift.")
    require(
        card.get("alert_source") != "bank_initiated",
        "BANK_INITIATED_ALERT - The bank's own fraud system raised this alert, so only the "
        "security team can lift it. Hand the customer to them with transfer_to_human_agents.",
    )
    db.edit(CARDS, card_id).update(
        fraud_alert_active=False, alert_source=None, fraud_alert_cleared_date=TODAY
    )
    return done(
        "Fraud Alert Cleared Successfully",
        card_id,
        said,
        AS_USUAL,
        "\nHave the customer check their latest transactions, and report any that are not theirs.",
    )


def _pin_set(db: Records, key: str, card: Json, verb: str, **more: Any) -> str:
    require_status(key, card, "ACTIVE")
    db.edit(CARDS, key).update(pin_last_changed=TODAY, **more)
    return done(
        f"Debit Card PIN {verb} Successfully",
        key,
        {"PIN Changed": TODAY},
        "The new PIN is effective immediately.",
        "Any lock on the card after wrong PINs has been lifted." if more else None,
        "It works both at ATMs and when paying in shops.",
        "\nSecurity reminder: Never share your PIN with anyone.",
    )


@discoverable.write()
def reset_debit_card_pin_6284(
    db: Records, card_id: CardId, last_4_digits: LastFour, new_pin: NewPin
) -> str:
    """Set a new PIN for a customer who has forgotten theirs."""
    given(LISTED, **arguments_in(locals()))
    require_last_four(last_4_digits)
    require_sound_pin(new_pin)
    require_match(card := record(db, CARDS, card_id), last_4_digits)
    return _pin_set(db, card_id, card, "Reset", pin_locked=False, pin_attempts_remaining=3)


@discoverable.write()
def change_debit_card_pin_6285(
    db: Records,
    card_id: CardId,
    current_pin: Annotated[str, about("The customer's current 4-digit PIN")],
    new_pin: NewPin,
) -> str:
    """Set a new PIN for a customer who knows the present one."""
    given(LISTED, **arguments_in(locals()))
    require(is_digits(current_pin, 4), "Current PIN must be exactly 4 digits.")
    require_sound_pin(new_pin)
    require(new_pin != current_pin, "The new PIN cannot be the same as the present one.")
    return _pin_set(db, card_id, record(db, CARDS, card_id), "Changed")


def _daily_limit(card: Json, account: Json, kind: str) -> Any:
    if (limit := card.get(f"daily_{kind}_limit")) is not None:
        return limit
    require(
        kind == "atm", "This card has no daily purchase limit of its own, so none can be raised."
    )
    level = account.get("level", "").lower()
    require(
        "light green" not in level,
        "A teen's Light Green Account has a fixed ATM limit of $150 a day. A parent or guardian "
        "can take out more from their own account.",
    )
    require(
        level in ATM_LIMITS,
        f"No usual ATM limit is known for the account type '{account.get('level')}'.",
    )
    return ATM_LIMITS[level]


@discoverable.write()
def request_temporary_debit_card_limit_increase_8374(
    db: Records,
    card_id: CardId,
    limit_type: Annotated[Literal["atm", "purchase"], about("Which daily limit")],
    new_limit: Annotated[int, about("What it becomes, in whole dollars")],
) -> str:
    """Raise a debit card's daily ATM or purchase limit for 24 hours."""
    given(f"{SINGLE}.", card_id=card_id)
    given(f"{SINGLE}.", limit_type=limit_type)
    require(
        limit_type in ("atm", "purchase"),
        f"Invalid limit_type '{limit_type}'. Must be 'atm' or 'purchase'.",
    )
    given(f"{SINGLE}.", new_limit=new_limit is not None)
    asked = number(new_limit, f"new_limit must be an integer, got '{new_limit}'.")
    require(asked.is_integer(), f"new_limit must be an integer, got '{asked}'.")
    require((new := int(asked)) > 0, "new_limit must be a positive amount.")
    require_status(card_id, card := record(db, CARDS, card_id), "ACTIVE")
    if (account := db.get("accounts", key := card.get("account_id", ""))) is None:
        raise Refused(f"The card '{card_id}' is linked to no account that we have.")
    status, age = account.get("status"), age_of(account)
    require(
        status == "OPEN", f"The card draws on '{key}', which is {status} and not in good standing."
    )
    require(
        age is None or age >= 60,
        f"The account is {age} days old, and must be 60 for a higher limit.",
    )
    old = _daily_limit(card, account, limit_type)
    most = int(old * 1.5)
    require(
        new <= most,
        f"${new} is too much. The most is ${most}, which is 150% of the present ${old}.",
    )
    require(new > old, f"${new} would be no increase, since the limit is ${old} already.")
    db.edit(CARDS, card_id).update(
        {
            f"daily_{limit_type}_limit": new,
            f"temporary_{limit_type}_limit_increase": True,
            f"original_{limit_type}_limit": old,
            f"temporary_{limit_type}_limit_expires": TODAY,
        }
    )
    said = {
        "Previous Limit": f"${old}",
        "New Temporary Limit": f"${new}",
        "Increase Amount": f"${new - old}",
    }
    return done(
        f"Temporary {LIMIT_NAMES[limit_type]} Increase Granted Successfully",
        card_id,
        said,
        "Important Information:",
        "- This temporary increase expires in 24 hours",
        f"- After expiration, the limit will revert to ${old}",
        "- No second increase can be had within those 24 hours",
        "\nNote: Another bank's ATM can have lower limits of its own, which we cannot lift. "
        "The customer can then take out smaller sums, or go to a Rho-Bank ATM.",
    )
