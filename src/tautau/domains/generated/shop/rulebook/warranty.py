"""Warranty claims."""

from tautau.domains.generated.shop.rulebook.case import ShopCase
from tautau.domains.generated.shop.rulebook.desk import account_intent, hand_off, too_late
from tautau.policy.facts import Policy, Section, count, days, either, money, one_of
from tautau.policy.rules import Outcome, Write, do, refuse

WARRANTY = Section(
    "Warranty",
    """The warranty covers defects in delivered items, and its window counts from delivery.
Accidental damage is covered only with a protection plan. A covered item is repaired, unless a rule
has it replaced. Any excess and any handling fee are charged as one amount.""",
)
SAFETY_TEAM = WARRANTY.fact(
    "warranty.safety_team",
    one_of(
        product_safety="the product safety team", legal="the legal team", supervisor="a supervisor"
    ),
    "Hand a claim about a safety hazard (smoke, sparks, injury) to {}, as an urgent case, however "
    "old the item is.",
)
CLEARANCE = WARRANTY.fact(
    "warranty.clearance",
    either(
        "An item bought on clearance has the usual warranty.",
        "An item bought on clearance has no warranty, even with a protection plan.",
    ),
)
WEAR = WARRANTY.fact(
    "warranty.wear",
    either(
        "Ordinary wear is covered with a protection plan, and not without.",
        "Ordinary wear is never covered, even with a protection plan.",
    ),
)
LENGTH = WARRANTY.limit(
    "warranty.days",
    days(90, 210, 5),
    "The warranty window is {}, except in the categories that have their own.",
)
CATEGORY_LENGTH = {
    category: WARRANTY.limit(
        f"warranty.days.{category}",
        days(240, 730, 10),
        f"For {category}, the warranty window is {{}}.",
        in_table=True,
    )
    for category in ("electronics", "appliances", "furniture", "jewelry")
}
PLAN_DAYS = WARRANTY.limit(
    "warranty.plan_days", days(180, 540, 30), "A protection plan lengthens the window by {}."
)
REPLACE_UP_TO = WARRANTY.limit(
    "warranty.replace_up_to",
    money(60, 150, 5),
    "An item whose price paid is {} or less is replaced instead of repaired.",
)
REPLACE_AFTER = WARRANTY.limit(
    "warranty.replace_after",
    count(2, 5),
    "An item is also replaced once its count of earlier repairs has reached {}.",
)
NO_STOCK = WARRANTY.fact(
    "warranty.no_stock",
    either(
        "we give the price paid as store credit instead, with no bonus, excess or fee",
        "we repair the item instead, on the usual terms for a repair",
    ),
    "If an item should be replaced but the same option is out of stock, {}.",
)
EXCESS = WARRANTY.fact(
    "warranty.excess",
    money(15, 49),
    "For accidental damage the customer pays an excess of {}, on a repair or a replacement.",
)
REPAIR_FEE = WARRANTY.fact(
    "warranty.repair_fee",
    money(5, 19.5, 0.5),
    "A repair carries a handling fee of {}; a replacement has none.",
)
PLAN_REPAIRS = WARRANTY.fact(
    "warranty.plan_repairs",
    either(
        "With a protection plan there is no handling fee.",
        "The handling fee is due even with a protection plan.",
    ),
)
REPAIR_DAYS = WARRANTY.fact(
    "warranty.repair_days",
    days(10, 35),
    "A repair is finished by {} after the day of the claim. Tell the customer that date.",
)


def standard_length(policy: Policy, category: str) -> int:
    return policy[CATEGORY_LENGTH.get(category, LENGTH)]


def warranty_claim(policy: Policy, case: ShopCase) -> Outcome:
    order, line = case.order, case.line
    if order["status"] != "delivered":
        return refuse("not_delivered")
    cause, plan = case.detail("cause"), line["protection_plan"]
    if cause == "safety":
        return hand_off(policy, case, policy[SAFETY_TEAM], "safety_hazard", urgent=True)
    if line["clearance"] and not policy[CLEARANCE]:
        return refuse("final_sale")
    if (cause == "accident" and not plan) or (cause == "wear" and not (plan and policy[WEAR])):
        return refuse("not_covered")
    window = standard_length(policy, line["category"]) + (policy[PLAN_DAYS] if plan else 0)
    if late := too_late(policy, case, order["delivered_on"], window):
        return late
    remedy, charge, credit, tell = _remedy(policy, case), 0, 0, []
    if remedy == "store_credit":
        credit = line["price_cents"]
    elif cause == "accident":
        charge = policy[EXCESS]
    if remedy == "repair":
        charge += 0 if plan and policy[PLAN_REPAIRS] else policy[REPAIR_FEE]
        tell.append(case.in_days(policy[REPAIR_DAYS], "date by which the repair will be done"))
    arguments = {**case.item, "remedy": remedy, "charge_cents": charge, "credit_cents": credit}
    return do(Write("open_warranty_claim", arguments, "claim_id"), *tell)


def _remedy(policy: Policy, case: ShopCase) -> str:
    repairs = case.line["earlier_repairs"]
    cheap = case.line["price_cents"] <= policy[REPLACE_UP_TO]
    if not cheap and not (repairs and repairs >= policy[REPLACE_AFTER]):
        return "repair"
    if case.variant["in_stock"]:
        return "replace"
    return "store_credit" if policy[NO_STOCK] else "repair"


INTENTS = (
    account_intent(
        warranty_claim,
        ("order_id", "item", "cause"),
        (
            "I'd like to make a warranty claim.",
            "Something that I bought has failed, and I want to use the warranty.",
        ),
        "Call `open_warranty_claim` with the remedy and any charge or credit. Give the customer "
        "the claim id.",
        ("not_delivered", "safety_hazard", "final_sale", "not_covered", "outside_window"),
        {
            "safety_hazard": "the customer reports a safety hazard",
            "not_covered": "that kind of damage is not covered",
        },
    ),
)
