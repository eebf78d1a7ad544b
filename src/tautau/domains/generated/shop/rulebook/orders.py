"""Orders on their way: status, cancellation, and changes of address, item and shipping."""

import re

from tautau.domains.generated.common.desk import days_after
from tautau.domains.generated.shop.rulebook.case import ShopCase
from tautau.domains.generated.shop.rulebook.desk import (
    account_intent,
    arrival,
    fails_second_proof,
    hand_off,
    has_perk,
    share,
    tiers,
)
from tautau.policy.facts import Policy, Section, count, days, either, money, percent
from tautau.policy.rules import Missing, Outcome, Write, do, refuse
from tautau.world.gold import Tell

GONE = ("shipped", "delivered")

STATUS = Section(
    "Where is my order?",
    """For a delivered order, give the date of delivery. For one that has not shipped yet, give the
date by which it will ship.""",
    governs=("order_status",),
)
TELL_TRACKING = STATUS.fact(
    "status.in_transit",
    either("its tracking number", "its promised delivery date"),
    "For an order that has shipped but not arrived, give {}.",
)
HANDLING = STATUS.fact(
    "status.handling_days", days(2, 7), "An order ships by {} after the day it was placed."
)
PERSONALIZED_HANDLING = STATUS.fact(
    "status.personalized_days",
    days(3, 12),
    "An order with a personalized item takes {} longer to ship.",
)
OVERSIZED_HANDLING = STATUS.fact(
    "status.oversized_days",
    days(2, 10),
    "An order with an oversized item takes {} longer to ship, on top of any other delay.",
)


def order_status(policy: Policy, case: ShopCase) -> Outcome:
    order = case.order
    if order["status"] == "delivered":
        return do(None, Tell("date", order["delivered_on"], "date of delivery"))
    if order["status"] == "shipped":
        if policy[TELL_TRACKING]:
            return do(None, Tell("id", order["tracking_number"], "tracking number"))
        return do(None, Tell("date", order["promised_on"], "promised delivery date"))
    wait = policy[HANDLING]
    wait += policy[PERSONALIZED_HANDLING] if case.any_line("personalized") else 0
    wait += policy[OVERSIZED_HANDLING] if case.any_line("oversized") else 0
    return do(None, days_after(order["placed_on"], wait, "date by which it will ship"))


CANCELLATIONS = Section(
    "Cancellations",
    """Only a whole order can be cancelled, and never once it has shipped. The refund is the
subtotal, less any cancellation fee, plus the shipping charge if that is refundable.""",
)
CANCEL_MARKETPLACE = CANCELLATIONS.fact(
    "cancel.marketplace",
    either(
        "Hand the cancellation of an order with a marketplace item to the marketplace team.",
        "We cancel orders with marketplace items ourselves, like any other.",
    ),
)
CANCEL_PACKED = CANCELLATIONS.fact(
    "cancel.packed",
    either("A packed order can still be cancelled.", "A packed order cannot be cancelled."),
)
CANCEL_PERSONALIZED = CANCELLATIONS.limit(
    "cancel.personalized_days",
    days(1, 6),
    "An order with a personalized item can be cancelled only within {} of being placed; after "
    "that it is in production.",
)
CANCEL_APPROVAL = CANCELLATIONS.limit(
    "cancel.approval_over",
    money(700, 1800, 50),
    "Hand the cancellation of an order whose subtotal is over {} to a supervisor.",
)
CANCEL_FREE_DAYS = CANCELLATIONS.limit(
    "cancel.free_days", days(1, 5), "Cancelling is free within {} of placing the order."
)
CANCEL_FEE = CANCELLATIONS.fact(
    "cancel.fee", money(3, 12, 0.5), "After that there is a cancellation fee of {}."
)
CANCEL_OVERDUE = CANCELLATIONS.fact(
    "cancel.overdue_waiver",
    either(
        "There is no cancellation fee once today is later than the order's promised date.",
        "The cancellation fee is due even when we have missed the order's promised date.",
    ),
)
CANCEL_TIERS = CANCELLATIONS.fact(
    "cancel.fee_tiers",
    tiers("No tier is spared the cancellation fee.", "{} members pay no cancellation fee."),
)
CANCEL_SHIPPING = CANCELLATIONS.fact(
    "cancel.shipping_refund",
    either(
        "The shipping charge of a cancelled order is refunded.",
        "The shipping charge of a cancelled order is not refunded.",
    ),
)


def cancel_order(policy: Policy, case: ShopCase) -> Outcome:
    order = case.order
    age = case.days_since(order["placed_on"])
    if order["status"] in GONE:
        return refuse("already_shipped")
    if case.any_line("marketplace") and policy[CANCEL_MARKETPLACE]:
        return hand_off(policy, case, "marketplace", "marketplace_seller")
    if order["status"] == "packed" and not policy[CANCEL_PACKED]:
        return refuse("already_packed")
    if case.any_line("personalized") and age > policy[CANCEL_PERSONALIZED]:
        return refuse("in_production")
    if order["subtotal_cents"] > policy[CANCEL_APPROVAL]:
        return hand_off(policy, case, "supervisor", "needs_approval")
    free = (
        age <= policy[CANCEL_FREE_DAYS]
        or (case.days_since(order["promised_on"]) > 0 and policy[CANCEL_OVERDUE])
        or has_perk(policy, case, CANCEL_TIERS)
    )
    refund = order["subtotal_cents"] - (0 if free else policy[CANCEL_FEE])
    if order["shipping_cents"] and policy[CANCEL_SHIPPING]:
        refund += order["shipping_cents"]
    write = Write("cancel_order", {"order_id": order["order_id"], "refund_cents": refund})
    return do(write, *arrival(policy, case, refund))


ADDRESSES = Section(
    "Changing an order's address",
    """The change is free while an order is only placed, costs the rerouting fee once it has
shipped, and is impossible once it is delivered.""",
)
ADDRESS_PO_BOX = ADDRESSES.fact(
    "address.po_box",
    either("An order may be redirected to a PO box.", "We never redirect an order to a PO box."),
)
ADDRESS_OTHER_STATE = ADDRESSES.fact(
    "address.other_state",
    either(
        "An order may be redirected to any state.",
        "An order may only be redirected within the state of its present delivery address.",
    ),
)
ADDRESS_EXPRESS = ADDRESSES.fact(
    "address.express",
    either(
        "An order that has shipped can be rerouted whatever its shipping method.",
        "Once shipped, an express or overnight order cannot be rerouted.",
    ),
)
ADDRESS_REVIEW = ADDRESSES.limit(
    "address.review_over",
    money(600, 1500, 50),
    "Hand a change of address on an order whose subtotal is over {} to the fraud team.",
)
ADDRESS_PACKED = ADDRESSES.fact(
    "address.packed",
    either(
        "Changing the address of a packed order costs the rerouting fee too.",
        "Changing the address of a packed order is still free.",
    ),
)
REROUTE_FEE = ADDRESSES.fact("address.fee", money(6, 18, 0.5), "The rerouting fee is {}.")
REROUTE_OVERSIZED = ADDRESSES.fact(
    "address.oversized_fee",
    money(25, 70, 2.5),
    "For an order with an oversized item, the rerouting fee is {} instead.",
)
REROUTE_TIERS = ADDRESSES.fact(
    "address.fee_tiers",
    tiers("No tier is spared a rerouting fee.", "{} members pay no rerouting fee of either kind."),
)
ADDRESS_PROOF = ADDRESSES.fact(
    "address.second_proof",
    either(
        "Changing an order's address needs the second proof of identity.",
        "The first proof of identity is enough for changing an order's address.",
    ),
)


def change_address(policy: Policy, case: ShopCase) -> Outcome:
    order = case.order
    if order["status"] == "delivered":
        return refuse("already_delivered")
    parts = re.fullmatch(
        r"(.+), *(.+), *([A-Z]{2}),? +(\d{5})\.?", case.detail("new_address").strip()
    )
    if parts is None:
        raise Missing("new_address", "I need the street, the city, the state and the ZIP code.")
    street, city, state, zip_code = parts.groups()
    if street.upper().replace(".", "").startswith("PO BOX") and not policy[ADDRESS_PO_BOX]:
        return refuse("po_box")
    if state != order["address"]["state"] and not policy[ADDRESS_OTHER_STATE]:
        return refuse("other_state")
    shipped = order["status"] == "shipped"
    if shipped and order["shipping_method"] != "standard" and not policy[ADDRESS_EXPRESS]:
        return refuse("cannot_reroute")
    if order["subtotal_cents"] > policy[ADDRESS_REVIEW]:
        return hand_off(policy, case, "fraud", "needs_approval")
    if policy[ADDRESS_PROOF] and fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    fee = 0
    rerouted = shipped or (order["status"] == "packed" and policy[ADDRESS_PACKED])
    if rerouted and not has_perk(policy, case, REROUTE_TIERS):
        fee = policy[REROUTE_OVERSIZED if case.any_line("oversized") else REROUTE_FEE]
    address = {"street": street, "city": city, "state": state, "zip_code": zip_code}
    arguments = {"order_id": order["order_id"], **address, "charge_cents": fee}
    return do(Write("change_order_address", arguments))


SWAPS = Section(
    "Changing an item before it ships",
    """Until an order ships, an item can be changed for another option of the same product that is
in stock. The price difference is the new option's price today less the price paid.""",
)
SWAP_PACKED = SWAPS.fact(
    "swap.packed",
    either(
        "An item can still be changed after its order is packed.",
        "An item cannot be changed once its order is packed.",
    ),
)
SWAP_PERSONALIZED = SWAPS.fact(
    "swap.personalized",
    either(
        "A personalized item can be changed like any other.",
        "A personalized item cannot be changed.",
    ),
)
SWAP_MOST = SWAPS.limit(
    "swap.most_changes",
    count(2, 5),
    "No item can be changed once the order's count of item changes has reached {}.",
)
SWAP_ABSORBED = SWAPS.limit(
    "swap.absorbed",
    money(2, 10, 0.5),
    "If the new option costs more by {} or less, we charge nothing; if by more than that, we "
    "charge the whole difference.",
)
SWAP_CHEAPER = SWAPS.fact(
    "swap.cheaper",
    either(
        "If the new option of an unshipped item costs less, we refund the difference.",
        "If the new option of an unshipped item costs less, we refund nothing.",
    ),
)


def change_item(policy: Policy, case: ShopCase) -> Outcome:
    if case.order["status"] in GONE:
        return refuse("already_shipped")
    if case.order["status"] == "packed" and not policy[SWAP_PACKED]:
        return refuse("already_packed")
    if case.line["personalized"] and not policy[SWAP_PERSONALIZED]:
        return refuse("personalized")
    if case.order["item_changes"] and case.order["item_changes"] >= policy[SWAP_MOST]:
        return refuse("too_many_changes")
    if not case.new_variant["in_stock"]:
        return refuse("out_of_stock")
    gap = case.new_variant["price_cents"] - case.line["price_cents"]
    charge = gap if gap > 0 and gap > policy[SWAP_ABSORBED] else 0
    refund = -gap if gap < 0 and policy[SWAP_CHEAPER] else 0
    amounts = {"charge_cents": charge, "refund_cents": refund}
    write = Write("change_item", {**case.item, "new_sku": case.new_variant["sku"], **amounts})
    return do(write, *arrival(policy, case, refund))


UPGRADES = Section(
    "Faster shipping",
    """Until an order ships, it can be moved to a faster method. Start from that method's price,
take off any Gold discount, then any shipping already paid that counts. Never go below zero.""",
)
UPGRADE_PACKED = UPGRADES.fact(
    "shipping.packed",
    either(
        "Shipping can still be upgraded on a packed order.",
        "Shipping cannot be upgraded once an order is packed.",
    ),
)
UPGRADE_OVERSIZED = UPGRADES.fact(
    "shipping.oversized",
    either(
        "An order with an oversized item can be upgraded like any other.",
        "An order with an oversized item cannot be upgraded.",
    ),
)
UPGRADE_BATTERY = UPGRADES.fact(
    "shipping.battery",
    either(
        "Items with a lithium battery may travel by any method.",
        "An order with a lithium battery may go express, but never overnight.",
    ),
)
SHIPPING_PRICE = {
    "express": UPGRADES.row(
        "shipping.price.express", money(12, 22, 0.25), "Express shipping costs {}."
    ),
    "overnight": UPGRADES.row(
        "shipping.price.overnight", money(25, 45, 0.25), "Overnight shipping costs {}."
    ),
}
FREE_EXPRESS = UPGRADES.limit(
    "shipping.free_express_over",
    money(300, 550, 25),
    "An upgrade to express (not overnight) is free when the order's subtotal is over {}.",
)
GOLD_DISCOUNT = UPGRADES.fact(
    "shipping.gold_discount",
    percent(10, 45),
    "Gold members get a discount of {} on the price of the faster method.",
)
PAID_COUNTS = UPGRADES.fact(
    "shipping.paid_counts",
    either(
        "The shipping charge already paid counts toward an upgrade.",
        "The shipping charge already paid does not count toward an upgrade.",
    ),
)


def upgrade_shipping(policy: Policy, case: ShopCase) -> Outcome:
    order = case.order
    if order["status"] in GONE:
        return refuse("already_shipped")
    if order["status"] == "packed" and not policy[UPGRADE_PACKED]:
        return refuse("already_packed")
    if case.any_line("oversized") and not policy[UPGRADE_OVERSIZED]:
        return refuse("oversized")
    method = case.detail("shipping_method")
    if method == "overnight" and case.any_line("lithium_battery") and not policy[UPGRADE_BATTERY]:
        return refuse("battery")
    charge = 0
    if method != "express" or order["subtotal_cents"] <= policy[FREE_EXPRESS]:
        charge = policy[SHIPPING_PRICE[method]]
        if case.tier == "gold":
            charge -= share(policy, charge, GOLD_DISCOUNT)
        if order["shipping_cents"] and policy[PAID_COUNTS]:
            charge = max(0, charge - order["shipping_cents"])
    arguments = {"order_id": order["order_id"], "method": method, "charge_cents": charge}
    return do(Write("upgrade_shipping", arguments))


INTENTS = (
    account_intent(
        order_status,
        ("order_id",),
        ("I'd like to know where my order is.", "Could you check on an order for me?"),
        "Nothing is written but the wrap-up, as `completed`. Tell what the handbook says.",
    ),
    account_intent(
        cancel_order,
        ("order_id",),
        ("I'd like to cancel an order.", "Please call off an order that I placed."),
        "Call `cancel_order` with the refund.",
        (
            "already_shipped",
            "marketplace_seller",
            "already_packed",
            "in_production",
            "needs_approval",
        ),
        {"in_production": "a personalized item is already being made"},
    ),
    account_intent(
        change_address,
        ("order_id", "new_address"),
        ("I need an order sent to a different address.", "Can you redirect my parcel?"),
        "Call `change_order_address` with the address as the customer gave it, and the fee.",
        (
            "already_delivered",
            "po_box",
            "other_state",
            "cannot_reroute",
            "needs_approval",
            "second_proof_failed",
        ),
        {
            "already_delivered": "the order has been delivered",
            "po_box": "the new address is a PO box",
            "other_state": "the new address is in another state",
            "cannot_reroute": "the order has shipped by a method that cannot be rerouted",
        },
    ),
    account_intent(
        change_item,
        ("order_id", "item", "new_option"),
        (
            "I picked the wrong option and want to change it before the order goes out.",
            "Can you switch an item to another option before you send it?",
        ),
        "Call `change_item` with the new option's SKU, and a charge or a refund if one is due.",
        ("already_shipped", "already_packed", "personalized", "too_many_changes", "out_of_stock"),
        {"too_many_changes": "the order has been changed too often"},
    ),
    account_intent(
        upgrade_shipping,
        ("order_id", "shipping_method"),
        ("I'd like faster shipping on an order.", "I need my order sooner than planned."),
        "Call `upgrade_shipping` with the method and the charge.",
        ("already_shipped", "already_packed", "oversized", "battery"),
        {"battery": "a lithium battery cannot travel by that method"},
    ),
)
