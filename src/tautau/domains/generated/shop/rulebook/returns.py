"""Returns and exchanges."""

from tautau.domains.generated.shop.rulebook.case import ShopCase
from tautau.domains.generated.shop.rulebook.desk import (
    account_intent,
    arrival,
    disputed,
    fails_second_proof,
    hand_off,
    has_perk,
    share,
    tiers,
    too_late,
)
from tautau.policy.facts import Policy, Section, count, days, either, money, one_of, percent
from tautau.policy.rules import Outcome, Write, do, refuse

WORN = ("apparel", "footwear")

RETURNS = Section(
    "Returns: what can come back",
    """Only a delivered item can be returned, and only once. A return is *for a fault* when the item
is defective or is not what was ordered; any other is *by choice*. Extensions of the window add up,
and apply to returns by choice only.""",
)
MARKETPLACE = RETURNS.fact(
    "returns.marketplace",
    either(
        "Hand any return of a marketplace item, for a fault or not, to the marketplace team.",
        "We take back marketplace items ourselves, like any other.",
    ),
)
CLEARANCE = RETURNS.fact(
    "returns.clearance",
    one_of(
        final="cannot be returned by choice",
        credit="can be returned by choice, but then only for store credit",
        normal="can be returned like any other",
    ),
    "An item bought on clearance {}.",
)
PERSONALIZED = RETURNS.fact(
    "returns.personalized",
    either(
        "A personalized item can be returned like any other.",
        "A personalized item cannot be returned by choice.",
    ),
)
OPENED_BEAUTY = RETURNS.fact(
    "returns.opened_beauty",
    either(
        "Beauty products have no hygiene rule: opened ones are treated like any other item.",
        "For hygiene, a beauty product that is opened or used cannot be returned by choice.",
    ),
)
USED = RETURNS.fact(
    "returns.used",
    either(
        "Having been used does not in itself stop an item from being returned.",
        "A used item cannot be returned by choice.",
    ),
)
CLOCK = RETURNS.fact(
    "returns.clock",
    one_of(delivered="was delivered", shipped="shipped"),
    "Every return window, for a fault or by choice, counts from the day the order {}.",
)
WINDOW = RETURNS.limit(
    "returns.window",
    days(28, 90),
    "The window for a return by choice is {}, except in the categories that have their own.",
)
CATEGORY_WINDOW = {
    category: RETURNS.limit(
        f"returns.window.{category}",
        days(12, 27),
        f"For {category}, the window for a return by choice is {{}}.",
        in_table=True,
    )
    for category in ("electronics", "appliances", "furniture", "jewelry")
}
TIER_DAYS = {
    "silver": RETURNS.limit(
        "returns.silver_days", days(3, 14), "Silver members get an extension of {}."
    ),
    "gold": RETURNS.limit(
        "returns.gold_days", days(15, 40), "Gold members get an extension of {}."
    ),
}
GIFT_DAYS = RETURNS.limit(
    "returns.gift_days", days(7, 30), "An order marked as a gift gets an extension of {}."
)
FAULT_WINDOW = RETURNS.limit(
    "returns.fault_window",
    days(92, 150),
    "The window for a return for a fault is {}, in every category.",
)
FREQUENT = RETURNS.limit(
    "returns.frequent",
    count(4, 12),
    "Hand a return by choice to the fraud team if the customer made more than {} returns in the "
    "last year.",
)
APPROVAL = RETURNS.limit(
    "returns.approval_over",
    money(700, 1600, 50),
    "Hand any return of an item whose price paid is over {} to a supervisor.",
)
PROOF_OVER = RETURNS.limit(
    "returns.second_proof_over",
    money(300, 600, 25),
    "Any return of an item whose price paid is over {} needs the second proof of identity.",
)

REFUNDS = Section(
    "Returns: the refund",
    """The refund is the price paid, less any restocking fee and any carriage fee, plus any shipping
charge that is refundable; never less than zero. A return for a fault carries neither fee. The
customer chooses between the original payment method and store credit, unless a rule allows only
store credit. An item goes back by `label`, or by `pickup` if it is oversized, unless the customer
may `keep` it.""",
)
KEEP = REFUNDS.limit(
    "refunds.keep_up_to",
    money(9, 20, 0.5),
    "When the price paid is {} or less, the customer keeps the item, and there is no restocking "
    "fee and no carriage fee.",
)
RESTOCKING = REFUNDS.fact(
    "refunds.restocking",
    percent(5, 15),
    "An item that is opened or used carries a restocking fee of {} of the price paid.",
)
RESTOCKING_ELECTRONICS = REFUNDS.fact(
    "refunds.restocking_electronics",
    percent(16, 27),
    "For electronics that are opened or used, the restocking fee is {} instead.",
)
RESTOCKING_CAP = REFUNDS.fact(
    "refunds.restocking_cap", money(45, 80, 2.5), "A restocking fee is never more than {}."
)
RESTOCKING_WORN = REFUNDS.fact(
    "refunds.restocking_apparel",
    either(
        "Apparel and footwear carry no restocking fee.",
        "Apparel and footwear carry the restocking fee too.",
    ),
)
RESTOCKING_TIERS = REFUNDS.fact(
    "refunds.restocking_tiers",
    tiers("No tier is spared the restocking fee.", "{} members pay no restocking fee."),
)
PICKUP_FEE = REFUNDS.fact(
    "refunds.pickup_fee",
    money(20, 60, 2.5),
    "The carriage fee for a pickup is {}. Nothing that makes a label free applies to it.",
)
LABEL_FEE = REFUNDS.fact(
    "refunds.label_fee", money(4, 9.75, 0.25), "The carriage fee for a label is {}."
)
LABEL_FREE_OVER = REFUNDS.limit(
    "refunds.free_label_over",
    money(150, 280, 10),
    "The label is free when the item's price paid is over {}.",
)
LABEL_CREDIT = REFUNDS.fact(
    "refunds.free_label_credit",
    either(
        "The label is free when the refund is paid as store credit.",
        "Being refunded in store credit does not make the label free.",
    ),
)
LABEL_TIERS = REFUNDS.fact(
    "refunds.free_label_tiers",
    tiers("No tier gets free labels.", "{} members get free labels."),
)
FAULT_SHIPPING = REFUNDS.fact(
    "refunds.fault_shipping",
    either(
        "On a return for a fault, and no other, we also refund the order's whole shipping charge.",
        "The order's shipping charge is never refunded on a return, even for a fault.",
    ),
)
GIFT_CREDIT = REFUNDS.fact(
    "refunds.gift",
    either(
        "Any return from an order marked as a gift is refunded only as store credit.",
        "An order marked as a gift is refunded like any other.",
    ),
)
CREDIT_BONUS = REFUNDS.fact(
    "refunds.credit_bonus",
    percent(2, 12),
    "Whenever a return is refunded as store credit, chosen or not, we add a bonus of {} of the "
    "refund.",
)
SEND_BY = REFUNDS.fact(
    "refunds.send_by_days",
    days(16, 35),
    "A return by label must be posted by {} after the day it is opened. Tell the customer that "
    "date.",
)


def return_item(policy: Policy, case: ShopCase) -> Outcome:
    order, line = case.order, case.line
    price = line["price_cents"]
    if order["status"] != "delivered":
        return refuse("not_delivered")
    if line["after_sale"] is not None:
        return refuse("already_returned")
    if line["marketplace"] and policy[MARKETPLACE]:
        return hand_off(policy, case, "marketplace", "marketplace_seller")
    by_choice = case.detail("return_reason") not in ("defective", "wrong_item")
    if by_choice and (bar := _bar_to_choice(policy, case)):
        return refuse(bar)
    window = _window(policy, case) if by_choice else policy[FAULT_WINDOW]
    if late := too_late(policy, case, order[f"{policy[CLOCK]}_on"], window):
        return late
    if disputed(policy, case):
        return hand_off(policy, case, "billing", "open_dispute")
    if by_choice and case.customer["returns_last_year"] > policy[FREQUENT]:
        return hand_off(policy, case, "fraud", "frequent_returns")
    if price > policy[APPROVAL]:
        return hand_off(policy, case, "supervisor", "needs_approval")
    if price > policy[PROOF_OVER] and fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    return _refund(policy, case, by_choice)


def _bar_to_choice(policy: Policy, case: ShopCase) -> str | None:
    line = case.line
    if line["clearance"] and policy[CLEARANCE] == "final":
        return "final_sale"
    if line["personalized"] and not policy[PERSONALIZED]:
        return "personalized"
    condition = case.detail("condition")
    if line["category"] == "beauty" and condition != "unopened" and not policy[OPENED_BEAUTY]:
        return "hygiene"
    if condition == "used" and not policy[USED]:
        return "used"
    return None


def standard_window(policy: Policy, category: str) -> int:
    return policy[CATEGORY_WINDOW.get(category, WINDOW)]


def _tier_days(policy: Policy, case: ShopCase) -> int:
    return policy[TIER_DAYS[case.tier]] if case.tier in TIER_DAYS else 0


def _window(policy: Policy, case: ShopCase) -> int:
    gift_days = policy[GIFT_DAYS] if case.order["is_gift"] else 0
    return standard_window(policy, case.line["category"]) + _tier_days(policy, case) + gift_days


def _refund(policy: Policy, case: ShopCase, by_choice: bool) -> Outcome:
    order, line = case.order, case.line
    refund = line["price_cents"]
    credit_only = (order["is_gift"] and policy[GIFT_CREDIT]) or (
        by_choice and line["clearance"] and policy[CLEARANCE] == "credit"
    )
    to = "store_credit" if credit_only else case.detail("refund_to")
    carriage = "keep" if refund <= policy[KEEP] else "pickup" if line["oversized"] else "label"
    if by_choice and carriage != "keep":
        fees = _restocking(policy, case) + _carriage_fee(policy, case, carriage, to)
        refund = max(0, refund - fees)
    if not by_choice and order["shipping_cents"] and policy[FAULT_SHIPPING]:
        refund += order["shipping_cents"]
    if to == "store_credit":
        refund += share(policy, refund, CREDIT_BONUS)
    tell = arrival(policy, case, refund, to)
    if carriage == "label":
        tell.append(case.in_days(policy[SEND_BY], "date by which to post the item"))
    arguments = {**case.item, "refund_cents": refund, "refund_to": to, "carriage": carriage}
    return do(Write("open_return", arguments, "return_id"), *tell)


def _restocking(policy: Policy, case: ShopCase) -> int:
    category = case.line["category"]
    if (
        case.detail("condition") == "unopened"
        or (category in WORN and policy[RESTOCKING_WORN])
        or has_perk(policy, case, RESTOCKING_TIERS)
    ):
        return 0
    rate = RESTOCKING_ELECTRONICS if category == "electronics" else RESTOCKING
    return min(share(policy, case.line["price_cents"], rate), policy[RESTOCKING_CAP])


def _carriage_fee(policy: Policy, case: ShopCase, carriage: str, to: str) -> int:
    if carriage == "pickup":
        return policy[PICKUP_FEE]
    free = (
        case.line["price_cents"] > policy[LABEL_FREE_OVER]
        or (to == "store_credit" and policy[LABEL_CREDIT])
        or has_perk(policy, case, LABEL_TIERS)
    )
    return 0 if free else policy[LABEL_FEE]


EXCHANGES = Section(
    "Exchanges",
    """A delivered item that is not already being returned or exchanged can be exchanged for another
option of the same product that is in stock. The rules on returns do not apply. Add up the exchange
fee and any price difference that counts (the new option's price today less the price paid), and
charge or refund the one net amount.""",
)
EXCHANGE_OVERSIZED = EXCHANGES.fact(
    "exchange.oversized",
    either(
        "Hand the exchange of an oversized item to the freight team.",
        "We exchange oversized items ourselves, like any other.",
    ),
)
EXCHANGE_CLEARANCE = EXCHANGES.fact(
    "exchange.clearance",
    either(
        "An item bought on clearance can be exchanged.",
        "An item bought on clearance cannot be exchanged.",
    ),
)
EXCHANGE_USED = EXCHANGES.fact(
    "exchange.used",
    either("A used item can be exchanged.", "A used item cannot be exchanged; an opened one can."),
)
EXCHANGE_AGAIN = EXCHANGES.fact(
    "exchange.again",
    either(
        "An item that itself came from an exchange can be exchanged again.",
        "An item that itself came from an exchange cannot be exchanged again.",
    ),
)
EXCHANGE_WINDOW = EXCHANGES.limit(
    "exchange.window",
    days(14, 60),
    "The window for an exchange is {} from delivery, in every category.",
)
EXCHANGE_TIER_DAYS = EXCHANGES.fact(
    "exchange.tier_days",
    either(
        "Silver and Gold members' extensions for returns lengthen the exchange window too; the "
        "gift extension does not.",
        "No extension applies to the exchange window.",
    ),
)
EXCHANGE_FEE = EXCHANGES.fact("exchange.fee", money(3, 11, 0.25), "The exchange fee is {}.")
EXCHANGE_WORN = EXCHANGES.fact(
    "exchange.apparel_free",
    either(
        "Apparel and footwear carry no exchange fee.",
        "Apparel and footwear carry the exchange fee too.",
    ),
)
EXCHANGE_FIRST = EXCHANGES.fact(
    "exchange.first_free",
    either(
        "A customer with no exchange in the last year pays no exchange fee.",
        "The exchange fee is due even on a customer's first exchange in a year.",
    ),
)
EXCHANGE_DEARER = EXCHANGES.fact(
    "exchange.dearer",
    either(
        "In an exchange for a dearer option, the customer pays the difference.",
        "In an exchange for a dearer option, we waive the difference.",
    ),
)
EXCHANGE_CHEAPER = EXCHANGES.fact(
    "exchange.cheaper",
    either(
        "In an exchange for a cheaper option, the customer gets the difference back.",
        "In an exchange for a cheaper option, the customer does not get the difference back.",
    ),
)


def exchange_item(policy: Policy, case: ShopCase) -> Outcome:
    order, line = case.order, case.line
    if order["status"] != "delivered":
        return refuse("not_delivered")
    if line["after_sale"] is not None:
        return refuse("already_returned")
    if line["oversized"] and policy[EXCHANGE_OVERSIZED]:
        return hand_off(policy, case, "freight", "oversized")
    if line["clearance"] and not policy[EXCHANGE_CLEARANCE]:
        return refuse("final_sale")
    if case.detail("condition") == "used" and not policy[EXCHANGE_USED]:
        return refuse("used")
    if line["from_exchange"] and not policy[EXCHANGE_AGAIN]:
        return refuse("already_exchanged")
    window = policy[EXCHANGE_WINDOW]
    if case.tier != "basic" and policy[EXCHANGE_TIER_DAYS]:
        window += _tier_days(policy, case)
    if late := too_late(policy, case, order["delivered_on"], window):
        return late
    if not case.new_variant["in_stock"]:
        return refuse("out_of_stock")
    free = (line["category"] in WORN and policy[EXCHANGE_WORN]) or (
        case.customer["exchanges_last_year"] == 0 and policy[EXCHANGE_FIRST]
    )
    net = 0 if free else policy[EXCHANGE_FEE]
    gap = case.new_variant["price_cents"] - line["price_cents"]
    if gap and policy[EXCHANGE_DEARER if gap > 0 else EXCHANGE_CHEAPER]:
        net += gap
    amounts = {"charge_cents": max(0, net), "refund_cents": max(0, -net)}
    arguments = {**case.item, "new_sku": case.new_variant["sku"], **amounts}
    write = Write("open_exchange", arguments, "exchange_id")
    return do(write, *arrival(policy, case, amounts["refund_cents"]))


INTENTS = (
    account_intent(
        return_item,
        ("order_id", "item", "return_reason", "condition", "refund_to"),
        ("I'd like to return something for a refund.", "I want to send an item back for a refund."),
        "Call `open_return` with the refund (any bonus included), where it goes, and the carriage. "
        "Give the customer the return id.",
        (
            "not_delivered",
            "already_returned",
            "marketplace_seller",
            "final_sale",
            "personalized",
            "hygiene",
            "used",
            "outside_window",
            "open_dispute",
            "frequent_returns",
            "needs_approval",
            "second_proof_failed",
        ),
        {
            "hygiene": "it is a beauty product that is no longer sealed",
            "frequent_returns": "the customer has made many returns",
        },
    ),
    account_intent(
        exchange_item,
        ("order_id", "item", "new_option", "condition"),
        (
            "I'd like to exchange something that I received.",
            "Can I trade in what you sent me for another option?",
        ),
        "Call `open_exchange` with the new option's SKU and the net charge or refund. Give the "
        "customer the exchange id.",
        (
            "not_delivered",
            "already_returned",
            "oversized",
            "final_sale",
            "used",
            "already_exchanged",
            "outside_window",
            "out_of_stock",
        ),
        {"already_exchanged": "the item itself came from an exchange"},
    ),
)
