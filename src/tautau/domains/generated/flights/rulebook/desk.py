"""Rules that many requests share: identity, paying, refunding and hand-offs."""

from collections.abc import Mapping

from tautau.domains.generated.common.desk import (
    HANDING_OFF,
    ROUNDINGS,
    Desk,
    Record,
    Rule,
    days_after,
)
from tautau.domains.generated.flights.rulebook.case import FlightCase
from tautau.policy.facts import Policy, Section, days, either, money, one_of
from tautau.policy.rules import Intent, Outcome, Write, do, refuse
from tautau.world.gold import Tell

IDENTITY = Section(
    "Identity",
    """Find the caller's account by their email address, which proves nothing. Refuse a caller whose
first proof is wrong or missing: no other detail replaces it. Ask for the second proof only where a
rule calls for it, and never for a request that is refused or handed off anyway. A reservation is
discussed only with the member whose account it is on.""",
)
FIRST_PROOF = IDENTITY.fact(
    "identity.first_proof",
    one_of(
        member_number="the frequent flyer member number",
        phone_last4="the last four digits of the phone number on the account",
        zip_code="the ZIP code on the account",
    ),
    "The first proof of identity, needed for every request about an account or a trip, is {}.",
)
SECOND_PROOF = IDENTITY.fact(
    "identity.second_proof",
    one_of(
        card_last4="the last four digits of the card on file",
        passport_last4="the last four digits of the passport on file",
    ),
    "The second proof of identity is {}.",
)

PAYING = Section(
    "Paying",
    """A booking, a flight change or an upgrade is one purchase, and the customer says how to pay:
all by card, or from their balances. Balances are the account's travel credit and its gift card.
Take as much from each balance in turn as the rules allow, and put the rest on the card. Every other
charge goes on the card, and its size never calls for the second proof of identity.""",
)
ROUNDING = PAYING.fact(
    "money.rounding",
    ROUNDINGS,
    "Each percentage of money (a discount, surcharge, premium, bonus or share) is worked out by "
    "itself and rounded {}, before it is added, taken off or compared.",
)
CREDIT_FIRST = PAYING.fact(
    "payment.order",
    either(
        "When a customer pays from balances and has both, travel credit is used first.",
        "When a customer pays from balances and has both, the gift card is used first.",
    ),
)
COMBINE = PAYING.fact(
    "payment.combine",
    either(
        "Travel credit and the gift card can both go toward one purchase.",
        "A customer who has both balances can put only the one that is used first toward a "
        "purchase.",
    ),
)
CREDIT_CAP = PAYING.fact(
    "payment.credit_cap", money(40, 100, 5), "At most {} of travel credit goes toward one purchase."
)
CARD_PROOF = PAYING.limit(
    "payment.second_proof_over",
    money(500, 900, 25),
    "A purchase that puts more than {} on the card needs the second proof of identity.",
)
BALANCE_PROOF = PAYING.fact(
    "payment.balance_proof",
    either(
        "A purchase that takes anything from a balance needs the second proof of identity.",
        "Spending a balance does not in itself call for the second proof of identity.",
    ),
)

REFUNDS = Section(
    "Refunds and travel credit",
    """Money that goes back *the way it was paid* is shared among the card, the gift card and travel
credit. Each in its turn gets up to the sum of the reservation's charges to it, and the gift card's
turn is always the middle one. Whenever a request sends money to the card, tell the customer the
date by which it will arrive. Whenever it gives them travel credit, tell them the date by which to
use it.""",
)
CARD_FIRST = REFUNDS.fact(
    "refunds.order",
    either(
        "Money going back the way it was paid fills the card first and travel credit last.",
        "Money going back the way it was paid fills travel credit first and the card last.",
    ),
)
CARD_DAYS = REFUNDS.fact(
    "refunds.card_days", days(3, 14), "Money sent to the card arrives by {} after we send it."
)
CREDIT_DAYS = REFUNDS.fact(
    "refunds.credit_days", days(90, 360, 15), "Travel credit must be used by {} after we issue it."
)

HAND_OFFS = Section("Hand-offs", HANDING_OFF)
REPLY_DAYS = {
    "normal": HAND_OFFS.fact(
        "handoff.reply_days", days(4, 14), "A normal case is answered by {} after it is opened."
    ),
    "urgent": HAND_OFFS.fact(
        "handoff.urgent_reply_days",
        days(1, 3),
        "An urgent case is answered by {} after it is opened.",
    ),
}
URGENT_DAYS = HAND_OFFS.limit(
    "handoff.urgent_days",
    days(3, 9),
    "A case about a confirmed reservation is urgent if the trip is {} away or less.",
)
AGENCY = HAND_OFFS.fact(
    "handoff.agency",
    either(
        "Hand a flight change, cancellation or upgrade to the agency desk if a travel agency made "
        "the booking.",
        "Refuse a flight change, cancellation or upgrade if a travel agency made the booking.",
    ),
)

DESK = Desk(
    FIRST_PROOF,
    SECOND_PROOF,
    ROUNDING,
    REPLY_DAYS,
    meanings={
        "not_their_reservation": "the reservation is on another member's account",
        "not_upcoming": "the trip has been flown or cancelled",
        "not_flown": "the trip has not been flown",
        "agency_booking": "a travel agency made the booking",
        "too_close": "the date of travel is too near",
        "outside_window": "it is too late to ask",
        "no_flights": "no trip that we may sell has seats",
        "already_claimed": "that has been claimed before",
    },
)
share = DESK.share


def hand_off(policy: Policy, case: FlightCase, team: str, reason: str) -> Outcome:
    """For a request about a reservation."""
    urgent = case.trip["status"] == "confirmed" and case.days_to_go <= policy[URGENT_DAYS]
    return DESK.hand_off(policy, case, team, reason, urgent)


def by_agency(policy: Policy, case: FlightCase) -> Outcome | None:
    if not case.trip["via_agency"]:
        return None
    if policy[AGENCY]:
        return hand_off(policy, case, "agency_desk", "agency_booking")
    return refuse("agency_booking")


def too_late(case: FlightCase, start: str, window: int) -> Outcome | None:
    if case.days_since(start) <= window:
        return None
    return refuse("outside_window", days_after(start, window, "last day of the window"))


def purchase(
    policy: Policy,
    case: FlightCase,
    cents: int,
    tool: str,
    arguments: Record,
    receipt: str | None = None,
) -> Outcome:
    """The write with `cents` split over the ways to pay, once any second proof is passed."""
    parts = _from_balances(policy, case, cents)
    card = cents - sum(parts.values())
    risky = (card and card > policy[CARD_PROOF]) or (card < cents and policy[BALANCE_PROOF])
    if risky and DESK.fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    charges = {f"{way}_charge_cents": part for way, part in {**parts, "card": card}.items() if part}
    return do(Write(tool, arguments | charges, receipt))


def _from_balances(policy: Policy, case: FlightCase, cents: int) -> dict[str, int]:
    if not cents or case.detail("payment") != "balances":
        return {}
    held = {way: case.customer[f"{way}_cents"] for way in ("travel_credit", "gift_card")}
    ways = [way for way in held if held[way]]
    if len(ways) > 1:
        ways = ways if policy[CREDIT_FIRST] else ways[::-1]
        ways = ways if policy[COMBINE] else ways[:1]
    parts: dict[str, int] = {}
    for way in ways:
        if left := cents - sum(parts.values()):
            parts[way] = min(
                left, held[way], policy[CREDIT_CAP] if way == "travel_credit" else left
            )
    return parts


def as_paid(policy: Policy, case: FlightCase, cents: int) -> dict[str, int]:
    paid = {way: case.charged(method=way) for way in ("card", "gift_card", "travel_credit")}
    ways = [way for way in paid if paid[way]]
    if len(ways) > 1 and not policy[CARD_FIRST]:
        ways.reverse()
    parts: dict[str, int] = {}
    for way in ways:
        parts[way] = min(cents - sum(parts.values()), paid[way])
    return parts


def pay_back(
    policy: Policy, case: FlightCase, parts: Mapping[str, int], tool: str, **arguments: object
) -> Outcome:
    """The write on the reservation, with these amounts going to the customer."""
    names = {
        "card": "card_refund_cents",
        "gift_card": "gift_card_refund_cents",
        "travel_credit": "travel_credit_cents",
    }
    tell: list[Tell] = []
    if parts.get("card"):
        tell.append(case.in_days(policy[CARD_DAYS], "date by which the money will reach the card"))
    if parts.get("travel_credit"):
        tell.append(case.in_days(policy[CREDIT_DAYS], "date by which to use the credit"))
    amounts = {names[way]: cents for way, cents in parts.items() if cents}
    return do(Write(tool, {**case.booking, **arguments, **amounts}), *tell)


def trip_intent(
    rule: Rule,
    status: str | None,
    details: tuple[str, ...],
    wishes: tuple[str, ...],
    procedure: str,
    reasons: tuple[str, ...] = (),
    meanings: Mapping[str, str] | None = None,
) -> Intent:
    """An intent whose rule runs only on the verified caller's own reservation, with this status."""
    wrong = {"confirmed": ("not_upcoming",), "flown": ("not_flown",), None: ()}[status]

    def gate(case: FlightCase) -> str | None:
        if case.trip["customer_id"] != case.customer["customer_id"]:
            return "not_their_reservation"
        return wrong[0] if status and case.trip["status"] != status else None

    reasons = ("not_their_reservation", *wrong, *reasons)
    return DESK.intent(
        rule, ("reservation_id", *details), wishes, procedure, reasons, meanings, gate
    )
