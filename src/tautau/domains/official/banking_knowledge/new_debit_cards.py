"""Ordering a debit card, and activating it when it has come."""

from typing import Annotated

from tautau.domains.official.banking_knowledge.debit_cards import (
    CARDS,
    NewPin,
    done,
    is_digits,
    require_last_four,
    require_match,
    require_open_account,
    require_sound_pin,
    require_status,
)
from tautau.domains.official.banking_knowledge.records import (
    BANK_HISTORY,
    TODAY,
    add,
    add_once,
    amount_in,
    figures,
    minted,
    owned,
    post,
    record,
    where,
)
from tautau.domains.official.banking_knowledge.replies import (
    LISTED,
    Refused,
    choose,
    dollars,
    fields,
    given,
    lines,
    number,
    require,
    titled,
)
from tautau.domains.official.banking_knowledge.toolkits import (
    AccountId,
    Address,
    CardId,
    LastFour,
    UserId,
    arguments_in,
    discoverable,
)
from tautau.world.data import Json
from tautau.world.records import Records
from tautau.world.tools import about

DELIVERY_DAYS = {"STANDARD": "7-10", "EXPEDITED": "3-5", "RUSH": "1-2"}
DESIGNS = ("CLASSIC", "PREMIUM", "CUSTOM")
LEAST_BALANCE = 25
EXPIRY = "11/30/2029"  # the end of this month, four years on
# Each tool activates the cards that were issued for these reasons.
ACTIVATES = {
    "activate_debit_card_8291": ("new_account", "first_card"),
    "activate_debit_card_8292": ("lost", "stolen", "fraud"),
    "activate_debit_card_8293": ("expired", "damaged", "upgrade", "bank_reissue"),
}

Fee = Annotated[float, about("In dollars, as the knowledge base sets it for this account")]
Expiry = Annotated[str, about("As it stands on the card, written MM/YY")]
Cvv = Annotated[str, about("The 3 digits on the back of the card")]


def _spendable(db: Records, account_id: str, user_id: str) -> float:
    """The balance of an account that may have a new card."""
    account = record(db, "accounts", account_id)
    kind, status = account.get("class"), account.get("status")
    require(
        kind == "checking",
        f"Only checking accounts have debit cards, and '{account_id}' is of the class {kind}.",
    )
    require(status == "OPEN", f"The account '{account_id}' is {status}, and must be OPEN for this.")
    owned(db, "accounts", account_id, user_id)
    # Quirk.TEXT_BALANCES: here alone, a balance with a dollar sign reads as nothing.
    if (held := amount_in(account.get("current_holdings"), marks=",")) < LEAST_BALANCE:
        raise Refused(
            f"The account holds {dollars(held)}, and needs ${LEAST_BALANCE} or more for a card."
        )
    require(
        not where(db, "debit_card_orders", account_id=account_id, status="PENDING"),
        f"A card for '{account_id}' is on order already.",
    )
    require(
        not where(db, CARDS, account_id=account_id, status="ACTIVE"),
        f"An account can have 1 active debit card, and '{account_id}' has it already.",
    )
    return held


def _issue(db: Records, account_id: str, user_id: str, design: str) -> str:
    earlier = [card for _, card in where(db, CARDS, account_id=account_id)]
    why = next((c.get("closure_reason") for c in earlier if c.get("status") == "CLOSED"), None)
    why = "fraud" if why == "fraud_suspected" else why
    if why not in ACTIVATES["activate_debit_card_8292"]:
        why = "first_card" if earlier else "new_account"
    key = minted("dbc_", 12, "debit_card", account_id, user_id, TODAY)
    card = {
        "card_id": key,
        "account_id": account_id,
        "user_id": user_id,
        "cardholder_name": (db.get("users", user_id) or {}).get("name", "Cardholder").upper(),
        "last_4_digits": figures(8, "card_details", key, "last4")[:4].zfill(4),
        "cvv": figures(6, "card_details", key, "cvv")[:3].zfill(3),
        "status": "PENDING",
        "issue_date": TODAY,
        "expiration_date": EXPIRY,
        "card_design": design,
        "issue_reason": why,
    }
    add(db, CARDS, key, card)
    return key


def _charge(db: Records, order: Json, held: float) -> str:
    """Takes the order's fees from its account, and says so."""
    account_id, total = order["account_id"], order["total_fee"]
    if not total > 0:
        return "Total Fees: $0 (No additional charges)"
    forms = {"delivery_fee": "${}", "design_fee": "${}", "excess_replacement_fee": "${:.0f}"}
    fees = [
        (titled(name.removesuffix("_fee")), form.format(order[name]))
        for name, form in forms.items()
        if order[name] > 0
    ]
    db.edit("accounts", account_id)["current_holdings"] = f"{held - total:.2f}"
    if db.get(BANK_HISTORY, key := f"btxn_dcfee_{order['order_id'][-8:]}") is None:
        what = f"DEBIT CARD ORDER FEE - {', '.join(map(' '.join, fees))}"
        post(db, key, account_id, what, -total, "debit_card_fee")
    charged = (
        f"{dollars(total)} ({', '.join(map(': '.join, fees))}) - CHARGED to account {account_id}"
    )
    return fields({"Total Fees": charged, "New Account Balance": dollars(held - total)})


@discoverable.write()
def order_debit_card_5739(
    db: Records,
    account_id: AccountId,
    user_id: UserId,
    delivery_option: Annotated[str, about("STANDARD, EXPEDITED or RUSH")],
    delivery_fee: Fee,
    card_design: Annotated[str, about("CLASSIC, PREMIUM or CUSTOM")],
    design_fee: Fee,
    shipping_address: Address,
    excess_replacement_fee: Annotated[
        float | None, about("In dollars, if the account has had too many replacements")
    ] = None,
) -> str:
    """Order a debit card for a checking account. Its fees are taken from that account."""
    asked = arguments_in(locals())
    del asked["excess_replacement_fee"]
    stated = {name: asked[name] for name in ("delivery_fee", "design_fee")}
    fees = {
        name: number(fee, f"{name} must be a number.")
        for name, fee in stated.items()
        if fee is not None
    }
    given(LISTED, **asked | {name: name in fees for name in stated})
    try:
        fees["excess_replacement_fee"] = float(excess_replacement_fee or 0)
    except (TypeError, ValueError):
        fees["excess_replacement_fee"] = 0
    choose("delivery_option", delivery := delivery_option.upper(), DELIVERY_DAYS)
    choose("card_design", design := card_design.upper(), DESIGNS)
    held = _spendable(db, account_id, user_id)
    total = fees["delivery_fee"] + fees["design_fee"] + fees["excess_replacement_fee"]
    if total > held:
        raise Refused(
            f"Insufficient funds: fees of {dollars(total)} cannot come out of {dollars(held)}."
        )
    key = minted("dcord_", 12, "debit_card_order", account_id, user_id, delivery)
    due = f"{DELIVERY_DAYS[delivery]} business days"
    order = {
        "order_id": key,
        "account_id": account_id,
        "user_id": user_id,
        "delivery_option": delivery,
        "card_design": design,
        "shipping_address": shipping_address,
        **fees,
        "total_fee": total,
        "order_date": TODAY,
        "expected_delivery": due,
        "status": "PENDING",
    }
    add_once(db, "debit_card_orders", key, order, "order")
    charged = _charge(db, order, held)
    said = {
        "Order ID": key,
        "Card ID": _issue(db, account_id, user_id, design),
        "Linked Account": account_id,
        "Delivery Option": delivery,
        "Card Design": design,
        "Shipping Address": shipping_address,
        "Expected Delivery": due,
    }
    note = "\nNote: The card stays PENDING until the customer has it and calls to activate it."
    return lines("Debit Card Order Confirmed", fields(said), note, charged)


def _activate(db: Records, tool: str, form: Json) -> tuple[str, list[str]]:
    """Returns why the card was issued, and the ids of the account's other active cards."""
    given(LISTED, **form)
    require_sound_pin(form["pin"])
    require(is_digits(form["cvv"], 3), "CVV must be exactly 3 digits.")
    require_last_four(form["last_4_digits"])
    card = record(db, CARDS, key := form["card_id"])
    why = card.get("issue_reason", "new_account")
    right = next((name for name, reasons in ACTIVATES.items() if why in reasons), "unknown")
    require(
        right == tool, f"The card's issue_reason is '{why}', so its tool is {right} and not {tool}."
    )
    require_status(key, card, "PENDING", already="ACTIVE")
    require_match(card, form["last_4_digits"])
    require_open_account(db, card)
    others = [
        other for other, _ in where(db, CARDS, account_id=card.get("account_id"), status="ACTIVE")
    ]
    db.edit(CARDS, key).update(status="ACTIVE", activated_date=TODAY)
    return why, others


def _retire(db: Records, keys: list[str], why: str, grace: bool = False) -> str:
    status, dated = (
        ("GRACE_PERIOD", "grace_period_ends") if grace else ("DEACTIVATED", "deactivated_date")
    )
    for key in keys:
        db.edit(CARDS, key).update({"status": status, dated: TODAY, "deactivation_reason": why})
    return ", ".join(keys)


_ACTIVE = {"Status": "ACTIVE", "Activation Date": TODAY}


@discoverable.write()
def activate_debit_card_8291(
    db: Records,
    card_id: CardId,
    last_4_digits: LastFour,
    expiration_date: Expiry,
    cvv: Cvv,
    pin: NewPin,
) -> str:
    """Activate an account's first debit card: its issue_reason is 'new_account' or 'first_card'."""
    _, others = _activate(db, "activate_debit_card_8291", arguments_in(locals()))
    old = _retire(db, others, "New card activated")
    return done(
        "New Debit Card Activation Successful",
        card_id,
        _ACTIVE,
        "The card now works at ATMs and in shops. It should be signed on the back.",
        f"\nNote: Previous card(s) have been deactivated: {old}" if old else None,
    )


@discoverable.write()
def activate_debit_card_8292(
    db: Records,
    card_id: CardId,
    last_4_digits: LastFour,
    expiration_date: Expiry,
    cvv: Cvv,
    pin: NewPin,
) -> str:
    """Activate a replacement debit card: its issue_reason is 'lost', 'stolen' or 'fraud'."""
    why, others = _activate(db, "activate_debit_card_8292", arguments_in(locals()))
    old = _retire(db, others, f"Replacement card activated ({why})")
    return done(
        "Replacement Debit Card Activation Successful",
        card_id,
        {"Replacement Reason": titled(why), **_ACTIVE},
        "Your replacement card is now ready to use.",
        "\nIMPORTANT SECURITY REMINDERS:",
        "- Look through your latest transactions for any that are not yours",
        "- Report any suspicious activity immediately",
        "- After a suspected fraud it is wise to change your online banking password"
        if why == "fraud"
        else None,
        f"\nPrevious card(s) have been deactivated for security: {old}" if old else None,
    )


@discoverable.write()
def activate_debit_card_8293(
    db: Records,
    card_id: CardId,
    last_4_digits: LastFour,
    expiration_date: Expiry,
    cvv: Cvv,
    pin: NewPin,
) -> str:
    """Activate a reissued card: issue_reason 'expired', 'damaged', 'upgrade' or 'bank_reissue'."""
    why, others = _activate(db, "activate_debit_card_8293", arguments_in(locals()))
    old = _retire(db, others, f"Reissued card activated ({why})", grace=True)
    return done(
        "Reissued Debit Card Activation Successful",
        card_id,
        {"Reissue Reason": titled(why), **_ACTIVE},
        "Your reissued card is now ready to use.",
        f"\nNote: What it replaces ({old}) works for 24 hours more, and then stops."
        if old
        else None,
        "\nReminder: If the number is new, give it to whoever charges the card regularly."
        if why in ("expired", "bank_reissue")
        else None,
    )
