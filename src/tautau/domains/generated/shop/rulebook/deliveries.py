"""Parcels that are missing or were late."""

from tautau.domains.generated.common.desk import days_after
from tautau.domains.generated.shop.rulebook.case import ShopCase
from tautau.domains.generated.shop.rulebook.desk import account_intent, arrival, hand_off, too_late
from tautau.policy.facts import Policy, Section, count, days, either, money
from tautau.policy.rules import Outcome, Write, do, refuse

MISSING = Section(
    "Missing parcels",
    """A parcel can be reported missing once it has shipped, even if it is marked as delivered. When
it is too soon, tell the customer the first date on which we will take the report. We send the whole
order again, free, or refund its subtotal.""",
)
WAIT_OVERDUE = MISSING.limit(
    "missing.overdue_days",
    days(3, 10),
    "For a parcel still in transit, we take the report from {} after its promised date, and not "
    "before.",
)
WAIT_DELIVERED = MISSING.limit(
    "missing.delivered_days",
    days(2, 6),
    "For a parcel marked as delivered, we take the report from {} after that delivery date, and "
    "not before.",
)
MISSING_WINDOW = MISSING.limit(
    "missing.window",
    days(20, 60),
    "For a parcel marked as delivered, the window for the report is {} from that delivery date.",
)
SIGNED = MISSING.fact(
    "missing.signed_for",
    either("hand the report to the carrier claims team", "refuse the report"),
    "If the parcel was signed for, {}.",
)
REPEATS = MISSING.limit(
    "missing.repeats",
    count(2, 4),
    "Hand the report to the fraud team if the customer reported {} or more parcels missing in "
    "the last year.",
)
INVESTIGATE = MISSING.limit(
    "missing.investigate_over",
    money(400, 900, 25),
    "Hand the report to the carrier claims team if the order's subtotal is over {}.",
)
CHOICE = MISSING.fact(
    "missing.choice",
    either(
        "The customer chooses between having a missing order sent again and a refund.",
        "Only Gold members may choose a refund for a missing order; for everyone else we send it "
        "again, whatever they prefer.",
    ),
)
MISSING_SHIPPING = MISSING.fact(
    "missing.shipping_refund",
    either(
        "A refund for a missing order includes its shipping charge.",
        "A refund for a missing order leaves out its shipping charge.",
    ),
)
RESHIP_DAYS = MISSING.fact(
    "missing.reship_days",
    days(3, 14),
    "An order that is sent again arrives by {} after the day of the report. Tell the customer "
    "that date.",
)


def missing_parcel(policy: Policy, case: ShopCase) -> Outcome:
    order = case.order
    if order["status"] not in ("shipped", "delivered"):
        return refuse("not_shipped")
    delivered = order["status"] == "delivered"
    start = order["delivered_on" if delivered else "promised_on"]
    wait = policy[WAIT_DELIVERED if delivered else WAIT_OVERDUE]
    if case.days_since(start) < wait:
        return refuse("too_soon", days_after(start, wait, "first date for the report"))
    if delivered and (late := too_late(policy, case, start, policy[MISSING_WINDOW])):
        return late
    if order["signed_for"]:
        if policy[SIGNED]:
            return hand_off(policy, case, "carrier_claims", "signed_for")
        return refuse("signed_for")
    if case.customer["missing_reports_last_year"] >= policy[REPEATS]:
        return hand_off(policy, case, "fraud", "repeated_reports")
    if order["subtotal_cents"] > policy[INVESTIGATE]:
        return hand_off(policy, case, "carrier_claims", "needs_approval")
    remedy, refund = "reship", 0
    if case.detail("remedy") == "refund" and (case.tier == "gold" or policy[CHOICE]):
        remedy, refund = "refund", order["subtotal_cents"]
        if order["shipping_cents"] and policy[MISSING_SHIPPING]:
            refund += order["shipping_cents"]
    tell = arrival(policy, case, refund) or [
        case.in_days(policy[RESHIP_DAYS], "date by which the new parcel will arrive")
    ]
    arguments = {"order_id": order["order_id"], "remedy": remedy, "refund_cents": refund}
    return do(Write("report_missing", arguments), *tell)


LATE = Section(
    "Late deliveries",
    """We make amends for a late order once it has been delivered. Its lateness is the number of
days from the promised date to the date of delivery. Goodwill is store credit, with no bonus.""",
)
GRACE = LATE.limit("late.grace_days", days(1, 4), "Nothing is due for a lateness of {} or less.")
WEATHER = LATE.fact(
    "late.weather",
    either(
        "A delay caused by weather is treated like any other.",
        "Nothing is due when the delay was caused by weather.",
    ),
)
LATE_WINDOW = LATE.limit(
    "late.window", days(10, 30), "The window for asking about a late order is {} from delivery."
)
COOLDOWN = LATE.limit(
    "late.cooldown_days",
    days(30, 120, 5),
    "Nothing is due, of any kind, if the customer last had goodwill within the past {}.",
)
EXPRESS = LATE.fact(
    "late.express",
    either(
        "For a late express or overnight order we refund the shipping charge to the original "
        "payment method, instead of any goodwill or Gold extra.",
        "A late express or overnight order earns the same goodwill as a standard one.",
    ),
)
PER_DAY = LATE.fact(
    "late.per_day",
    money(1, 3, 0.25),
    "Goodwill is {} for each day of lateness, counting from the first.",
)
LATE_CAP = LATE.fact("late.cap", money(20, 35), "That goodwill is capped at {}.")
GOLD_EXTRA = LATE.fact(
    "late.gold_extra", money(3, 10, 0.5), "Gold members get {} more goodwill, on top of the cap."
)


def late_delivery(policy: Policy, case: ShopCase) -> Outcome:
    order, last = case.order, case.customer["last_goodwill_on"]
    if order["status"] != "delivered":
        return refuse("not_delivered")
    lateness = case.days_since(order["promised_on"]) - case.days_since(order["delivered_on"])
    if lateness <= policy[GRACE]:
        return refuse("not_late_enough")
    if order["weather_delay"] and not policy[WEATHER]:
        return refuse("weather")
    if late := too_late(policy, case, order["delivered_on"], policy[LATE_WINDOW]):
        return late
    if last and case.days_since(last) <= policy[COOLDOWN]:
        return refuse("recent_goodwill")
    if order["shipping_method"] != "standard" and policy[EXPRESS]:
        cents, to = order["shipping_cents"], "original"
    else:
        cents, to = min(lateness * policy[PER_DAY], policy[LATE_CAP]), "store_credit"
        cents += policy[GOLD_EXTRA] if case.tier == "gold" else 0
    arguments = {"order_id": order["order_id"], "refund_cents": cents, "refund_to": to}
    return do(Write("compensate_delay", arguments), *arrival(policy, case, cents, to))


INTENTS = (
    account_intent(
        missing_parcel,
        ("order_id", "remedy"),
        ("My parcel never arrived.", "I want to report an order as missing."),
        "Call `report_missing` with the remedy and any refund.",
        (
            "not_shipped",
            "too_soon",
            "outside_window",
            "signed_for",
            "repeated_reports",
            "needs_approval",
        ),
        {
            "not_shipped": "the order has not shipped",
            "too_soon": "the parcel may still turn up",
            "signed_for": "the parcel was signed for",
            "repeated_reports": "the customer has reported several parcels missing",
        },
    ),
    account_intent(
        late_delivery,
        ("order_id",),
        (
            "My order was held up, and I think that I am owed something for the wait.",
            "I'd like compensation for a late delivery.",
        ),
        "Call `compensate_delay` with the amount and where it goes.",
        ("not_delivered", "not_late_enough", "weather", "outside_window", "recent_goodwill"),
        {
            "not_late_enough": "the order was on time, or only a little late",
            "weather": "weather caused the delay",
            "recent_goodwill": "the customer has had goodwill lately",
        },
    ),
)
