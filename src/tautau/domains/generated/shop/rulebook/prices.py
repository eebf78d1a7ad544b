"""Price adjustments, when our own price drops, and matches of a competitor's."""

from tautau.domains.generated.shop.rulebook.case import ShopCase
from tautau.domains.generated.shop.rulebook.desk import (
    account_intent,
    arrival,
    disputed,
    hand_off,
    share,
    too_late,
)
from tautau.policy.facts import Policy, Section, days, either, money, one_of, percent
from tautau.policy.rules import Outcome, Write, do, refuse

COMPETITORS = {"brambleway": "Brambleway", "voltmart": "Voltmart", "pennyloft": "Pennyloft"}

ADJUSTMENTS = Section(
    "Price adjustments",
    """When our own price for the same option has dropped, we pay back the drop: the price paid less
the price in the catalog today. Only a delivered order qualifies.""",
)
COUPON = ADJUSTMENTS.fact(
    "adjust.coupon",
    either(
        "An item bought with a coupon can have a price adjustment.",
        "An item bought with a coupon cannot have a price adjustment.",
    ),
)
AGAIN = ADJUSTMENTS.fact(
    "adjust.again",
    either(
        "An item that has had a price adjustment can have another.",
        "An item that has had a price adjustment cannot have another.",
    ),
)
FLASH = ADJUSTMENTS.fact(
    "adjust.flash_sale",
    either(
        "A flash-sale price counts for a price adjustment.",
        "There is no price adjustment while the product is in a flash sale.",
    ),
)
NO_STOCK = ADJUSTMENTS.fact(
    "adjust.no_stock",
    either(
        "A price adjustment is given even when the option is out of stock.",
        "There is no price adjustment while the option is out of stock.",
    ),
)
CLOCK = ADJUSTMENTS.fact(
    "adjust.clock",
    one_of(placed="placed", delivered="delivered"),
    "The window for a price adjustment counts from the day the order was {}.",
)
WINDOW = ADJUSTMENTS.limit(
    "adjust.window", days(12, 35), "The window for a price adjustment is {}."
)
GOLD_DAYS = ADJUSTMENTS.limit(
    "adjust.gold_days",
    days(5, 20),
    "For Gold members, the window for a price adjustment is {} longer.",
)
MINIMUM = ADJUSTMENTS.limit(
    "adjust.minimum", money(2, 8, 0.5), "We make no adjustment for a drop of less than {}."
)
CAP = ADJUSTMENTS.fact(
    "adjust.cap", money(40, 100, 5), "A price adjustment pays at most {}, however large the drop."
)
PAID_TO = ADJUSTMENTS.fact(
    "adjust.paid_to",
    one_of(
        original="to the original payment method", store_credit="as store credit, with no bonus"
    ),
    "Price adjustments and price matches are paid {}.",
)


def price_adjustment(policy: Policy, case: ShopCase) -> Outcome:
    order, line = case.order, case.line
    if order["status"] != "delivered":
        return refuse("not_delivered")
    if line["coupon_used"] and not policy[COUPON]:
        return refuse("coupon_used")
    if line["price_adjusted"] and not policy[AGAIN]:
        return refuse("already_adjusted")
    if case.product["flash_sale"] and not policy[FLASH]:
        return refuse("flash_sale")
    if not case.variant["in_stock"] and not policy[NO_STOCK]:
        return refuse("out_of_stock")
    window = policy[WINDOW] + (policy[GOLD_DAYS] if case.tier == "gold" else 0)
    if late := too_late(policy, case, order[f"{policy[CLOCK]}_on"], window):
        return late
    drop = line["price_cents"] - case.variant["price_cents"]
    if drop <= 0 or drop < policy[MINIMUM]:
        return refuse("drop_too_small")
    if disputed(policy, case):
        return hand_off(policy, case, "billing", "open_dispute")
    return _pay_back(policy, case, min(drop, policy[CAP]))


MATCHES = Section(
    "Price matches",
    """When a competitor that we match sells the item for less than the price paid, we pay back the
gap, whether or not the order has arrived. Take the customer's word for the competitor's price. We
always match Hartwick, and never a seller that is not named here. Of the rules on price
adjustments, only the one on how they are paid applies.""",
)
MATCHED = {
    key: MATCHES.row(
        f"match.competitor.{key}", either(f"We match {name}.", f"We do not match {name}.")
    )
    for key, name in COMPETITORS.items()
}
HOUSE_RIVAL = "hartwick"  # always matched, so that the other rules bite at every seed
MATCH_ELECTRONICS = MATCHES.fact(
    "match.electronics",
    either("Electronics are price-matched too.", "We do not match prices on electronics."),
)
MATCH_MARKETPLACE = MATCHES.fact(
    "match.marketplace",
    either(
        "Marketplace items are price-matched too.", "We do not match prices on marketplace items."
    ),
)
MATCH_WINDOW = MATCHES.limit(
    "match.window",
    days(7, 21),
    "The window for a price match is {} from the day the order was placed.",
)
MATCH_CAP = MATCHES.fact(
    "match.cap", percent(12, 30), "The gap that we pay back is capped at {} of the price paid."
)
MATCH_EXTRA = MATCHES.fact(
    "match.extra",
    money(1, 5, 0.25),
    "We beat the price: after any cap, add {} to every price match.",
)


def price_match(policy: Policy, case: ShopCase) -> Outcome:
    line, competitor = case.line, case.detail("competitor")
    if competitor != HOUSE_RIVAL and not (competitor in MATCHED and policy[MATCHED[competitor]]):
        return refuse("not_matched")
    if line["category"] == "electronics" and not policy[MATCH_ELECTRONICS]:
        return refuse("excluded_category")
    if line["marketplace"] and not policy[MATCH_MARKETPLACE]:
        return refuse("marketplace_seller")
    if late := too_late(policy, case, case.order["placed_on"], policy[MATCH_WINDOW]):
        return late
    gap = line["price_cents"] - case.detail("competitor_price")
    if gap <= 0:
        return refuse("not_cheaper")
    if disputed(policy, case):
        return hand_off(policy, case, "billing", "open_dispute")
    cap = share(policy, line["price_cents"], MATCH_CAP)
    return _pay_back(policy, case, min(gap, cap) + policy[MATCH_EXTRA])


def _pay_back(policy: Policy, case: ShopCase, cents: int) -> Outcome:
    to = policy[PAID_TO]
    write = Write("adjust_price", {**case.item, "refund_cents": cents, "refund_to": to})
    return do(write, *arrival(policy, case, cents, to))


INTENTS = (
    account_intent(
        price_adjustment,
        ("order_id", "item"),
        (
            "You have lowered the price of something that I bought, and I'd like the difference.",
            "An item that I bought is cheaper on your own site now.",
        ),
        "Call `adjust_price` with the amount and where it goes.",
        (
            "not_delivered",
            "coupon_used",
            "already_adjusted",
            "flash_sale",
            "out_of_stock",
            "outside_window",
            "drop_too_small",
            "open_dispute",
        ),
        {
            "coupon_used": "the item was bought with a coupon",
            "already_adjusted": "the item has had a price adjustment",
            "flash_sale": "the lower price is a flash sale",
            "drop_too_small": "the price has dropped too little, or not at all",
        },
    ),
    account_intent(
        price_match,
        ("order_id", "item", "competitor", "competitor_price"),
        (
            "I found something that I bought cheaper elsewhere, and I'd like you to match it.",
            "Another store sells my item for less. Will you match their price?",
        ),
        "Call `adjust_price` with the amount and where it goes.",
        (
            "not_matched",
            "excluded_category",
            "marketplace_seller",
            "outside_window",
            "not_cheaper",
            "open_dispute",
        ),
        {
            "not_matched": "we do not match that seller",
            "excluded_category": "we do not match prices in that category",
            "not_cheaper": "the other price is not below the price paid",
        },
    ),
)
