"""Rules that many requests share: identity, money, deadlines and hand-offs."""

from collections.abc import Mapping

from tautau.domains.generated.common.desk import (
    HANDING_OFF,
    ROUNDINGS,
    Desk,
    Rule,
    days_after,
    reply_days,
)
from tautau.domains.generated.shop.rulebook.case import ShopCase
from tautau.policy.facts import Fact, Kind, Policy, Section, days, either, one_of
from tautau.policy.rules import Intent, Outcome, refuse
from tautau.world.gold import Tell

IDENTITY = Section(
    "Identity",
    """Find the caller's account by their email address. That alone proves nothing. A caller who
gives a wrong first proof, or cannot give it, is refused; no other detail can stand in for it. Ask
for the second proof only where a rule demands it, and only once the request is otherwise allowed:
never for one that is refused or handed off anyway. We discuss an order only with its owner.""",
)
FIRST_PROOF = IDENTITY.fact(
    "identity.first_proof",
    one_of(
        zip_code="the ZIP code of the address on the account",
        phone_last4="the last four digits of the phone number on the account",
        member_number="the member number",
    ),
    "The first proof of identity, needed for every request about an account or order, is {}.",
)
SECOND_PROOF = IDENTITY.fact(
    "identity.second_proof",
    one_of(card_last4="the last four digits of the card on file", support_pin="the support PIN"),
    "The second proof of identity is {}.",
)

MONEY = Section(
    "Money and deadlines",
    """Charges go to, and refunds come back to, the order's original payment method, unless a rule
says store credit. Store credit is immediate. Whenever any money goes back to the original payment
method, tell the customer the date by which it will arrive.""",
)
ROUNDING = MONEY.fact(
    "money.rounding",
    ROUNDINGS,
    "Each percentage (a fee, bonus, discount or cap) is worked out by itself and rounded {}, "
    "before it is added, taken off or compared.",
)
REFUND_DAYS = {
    method: MONEY.row(
        f"money.refund_days.{method}",
        days(2, 15),
        f"A refund to {words} arrives by {{}} after the day we issue it.",
    )
    for method, words in {
        "card": "a card",
        "paypal": "PayPal",
        "gift_card": "a gift card",
        "installments": "an installment plan",
    }.items()
}
TELL_LAST_DAY = MONEY.fact(
    "deadlines.what_to_tell",
    either(
        "the date of the last day on which they could have asked",
        "how many days long the window was in their case, extensions included",
    ),
    "When any request is refused as outside its window, tell the customer {}.",
)
DISPUTES = MONEY.fact(
    "money.open_dispute",
    either(
        "While a customer has an open payment dispute, hand their returns, price adjustments and "
        "price matches to the billing team.",
        "An open payment dispute makes no difference to any request.",
    ),
)

HAND_OFFS = Section("Hand-offs", HANDING_OFF)
REPLY_DAYS = reply_days(HAND_OFFS, days(5, 16), days(1, 4))


def tiers(nobody: str, members: str) -> Kind[str]:
    """Which tiers have a perk. `members` says so, with {} for their names."""
    return one_of(
        nobody=nobody,
        gold=members.format("Gold") + " Silver and Basic members do not have this benefit.",
        silver_gold=members.format("Silver and Gold") + " Basic members do not have this benefit.",
    )


def has_perk(policy: Policy, case: ShopCase, perk: Fact[str]) -> bool:
    return case.tier != "basic" and case.tier in policy[perk].split("_")


URGENT_TIERS = HAND_OFFS.fact(
    "handoff.urgent_tiers",
    tiers("A customer's tier never makes a case urgent.", "Every case for {} members is urgent."),
)


def disputed(policy: Policy, case: ShopCase) -> bool:
    return bool(case.customer["open_dispute"]) and policy[DISPUTES]


def arrival(policy: Policy, case: ShopCase, cents: int, to: str = "original") -> list[Tell]:
    if not cents or to != "original":
        return []
    wait = policy[REFUND_DAYS[case.order["payment_method"]]]
    return [case.in_days(wait, "date by which the refund will arrive")]


def too_late(policy: Policy, case: ShopCase, start: str, window: int) -> Outcome | None:
    if case.days_since(start) <= window:
        return None
    if policy[TELL_LAST_DAY]:
        return refuse("outside_window", days_after(start, window, "last day of the window"))
    return refuse("outside_window", Tell("number", window, "length of the window in days"))


MEANINGS = {
    "not_their_order": "the order belongs to another customer",
    "already_shipped": "the order has shipped or been delivered",
    "already_packed": "the order has been packed",
    "not_delivered": "the order has not been delivered",
    "already_returned": "the item is already being returned or exchanged",
    "marketplace_seller": "a marketplace seller sold the item",
    "final_sale": "the item was bought on clearance",
    "personalized": "the item is personalized",
    "used": "the item has been used",
    "oversized": "an item is oversized",
    "out_of_stock": "the option is out of stock",
    "outside_window": "it is too late",
    "open_dispute": "the customer has an open payment dispute",
    "needs_approval": "the value is above what this desk may handle",
}

DESK = Desk(
    FIRST_PROOF,
    SECOND_PROOF,
    ROUNDING,
    REPLY_DAYS,
    MEANINGS,
    always_urgent=lambda policy, case: has_perk(policy, case, URGENT_TIERS),
)
hand_off, share, fails_second_proof = DESK.hand_off, DESK.share, DESK.fails_second_proof


def account_intent(
    rule: Rule,
    details: tuple[str, ...],
    wishes: tuple[str, ...],
    procedure: str,
    reasons: tuple[str, ...] = (),
    meanings: Mapping[str, str] | None = None,
) -> Intent:
    """An intent whose rule runs only for a verified caller, on their own order."""

    def gate(case: ShopCase) -> str | None:
        if "order_id" in details and case.order["customer_id"] != case.customer["customer_id"]:
            return "not_their_order"
        if "item" in details:
            _ = case.line  # a wrong order number must come out before any rule looks at the order
        return None

    first = ("not_their_order",) if "order_id" in details else ()
    return DESK.intent(rule, details, wishes, procedure, (*first, *reasons), meanings, gate)
