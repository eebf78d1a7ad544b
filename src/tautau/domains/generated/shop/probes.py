"""The situations that the shop's tasks pose: one or more for each fact, then the standing rules."""

from tautau.domains.generated.shop.rulebook import (
    accounts,
    deliveries,
    desk,
    orders,
    prices,
    returns,
    warranty,
)
from tautau.policy.business import Probe, probe, total

GENERAL = ("apparel", "footwear", "beauty", "toys")  # categories with no terms of their own
MEMBERS = ("silver", "gold")
PAID = (499, 599, 799)

# Traits that put the usual exemptions out of the way.
BASIC = {"tier": "basic", "gift": False}
OPENED = {**BASIC, "condition": "opened", "category": "toys"}
LABELLED = {**BASIC, "category": "toys", "refund_to": "original"}
CANCELLED_LATE = {"age": range(6, 9), "personalized": False}
DEAR = {"category": ("electronics", "appliances", "jewelry")}
ON_THE_CLOCK = {"since": returns.CLOCK, "category": GENERAL}
DROPPED = {"drop": range(900, 1900)}
LATE = {"lateness": range(5, 7)}
OLD_PARCEL = {"age": range(7, 15)}


def _desk() -> list[Probe]:
    lacks_others = dict.fromkeys(
        ("lacks_zip_code", "lacks_phone_last4", "lacks_member_number"), True
    )
    return [
        probe(desk.FIRST_PROOF, "cancel_order", **lacks_others),
        probe(desk.SECOND_PROOF, "change_email", lacks_card_last4=True, lacks_support_pin=True),
        probe(desk.ROUNDING, "return_item", **OPENED),
        *(probe(fact, "cancel_order", payment=name) for name, fact in desk.REFUND_DAYS.items()),
        probe(desk.TELL_LAST_DAY, "return_item", age=range(170, 220)),
        probe(desk.DISPUTES, "return_item", dispute=True),
        probe(desk.DISPUTES, "price_match", dispute=True, age=1),
        probe(desk.REPLY_DAYS["normal"], "speak_to_person", tier="basic"),
        probe(desk.REPLY_DAYS["urgent"], "warranty_claim", cause="safety", **DEAR),
        probe(desk.URGENT_TIERS, "speak_to_person", tier=MEMBERS, concern="bulk_order"),
        *(probe(f, "speak_to_person", concern=name) for name, f in accounts.CONCERN_TEAM.items()),
        probe(accounts.LEGAL_URGENT, "speak_to_person", concern="legal_threat", tier="basic"),
    ]


def _orders() -> list[Probe]:
    status, cancel, address = "order_status", "cancel_order", "change_address"
    swap, upgrade = "change_item", "upgrade_shipping"
    moving = {"status": "shipped", "tier": "basic", "oversized": False}
    return [
        probe(orders.TELL_TRACKING, status, status="shipped"),
        probe(orders.HANDLING, status, status="placed", age=(0, 1)),
        probe(orders.PERSONALIZED_HANDLING, status, status="placed", personalized=True),
        probe(
            orders.OVERSIZED_HANDLING, status, status="packed", oversized=True, category="furniture"
        ),
        probe("completed", status),
        probe(orders.CANCEL_MARKETPLACE, cancel, marketplace=True),
        probe(orders.CANCEL_PACKED, cancel, status="packed"),
        probe(
            orders.CANCEL_PERSONALIZED, cancel, personalized=True, age=orders.CANCEL_PERSONALIZED
        ),
        probe(orders.CANCEL_APPROVAL, cancel, subtotal=orders.CANCEL_APPROVAL, **DEAR),
        probe(orders.CANCEL_FREE_DAYS, cancel, age=orders.CANCEL_FREE_DAYS, tier="basic"),
        probe(orders.CANCEL_FEE, cancel, tier="basic", **CANCELLED_LATE),
        probe(orders.CANCEL_OVERDUE, cancel, since="promised", age=(1, 2, 3), tier="basic"),
        probe(orders.CANCEL_TIERS, cancel, tier=MEMBERS, **CANCELLED_LATE),
        probe(orders.CANCEL_SHIPPING, cancel, shipping=PAID),
        probe("already_shipped", cancel, status="shipped"),
        probe(orders.ADDRESS_PO_BOX, address, po_box=True),
        probe(orders.ADDRESS_OTHER_STATE, address, other_state=True),
        probe(orders.ADDRESS_EXPRESS, address, status="shipped", method=("express", "overnight")),
        probe(orders.ADDRESS_REVIEW, address, subtotal=orders.ADDRESS_REVIEW, **DEAR),
        probe(orders.ADDRESS_PACKED, address, status="packed", tier="basic"),
        probe(orders.REROUTE_FEE, address, **moving),
        probe(
            orders.REROUTE_OVERSIZED, address, **moving | {"oversized": True}, category="furniture"
        ),
        probe(orders.REROUTE_TIERS, address, **moving | {"tier": MEMBERS}),
        probe(orders.ADDRESS_PROOF, address, lacks_second_proof=True),
        probe("already_delivered", address, status="delivered"),
        probe(orders.SWAP_PACKED, swap, status="packed"),
        probe(orders.SWAP_PERSONALIZED, swap, personalized=True),
        probe(orders.SWAP_MOST, swap, item_changes=orders.SWAP_MOST, gap=range(1100, 1900)),
        probe(orders.SWAP_ABSORBED, swap, gap=orders.SWAP_ABSORBED),
        probe(orders.SWAP_CHEAPER, swap, gap=range(-1200, -300)),
        probe("out_of_stock", swap, new_stock=False),
        probe("already_shipped", swap, status="shipped"),
        probe(orders.UPGRADE_PACKED, upgrade, status="packed"),
        probe(orders.UPGRADE_OVERSIZED, upgrade, oversized=True, category="furniture"),
        probe(orders.UPGRADE_BATTERY, upgrade, battery=True, category="electronics"),
        *(probe(f, upgrade, wanted_method=name) for name, f in orders.SHIPPING_PRICE.items()),
        probe(orders.FREE_EXPRESS, upgrade, subtotal=orders.FREE_EXPRESS, wanted_method="express"),
        probe(orders.GOLD_DISCOUNT, upgrade, tier="gold"),
        probe(orders.PAID_COUNTS, upgrade, shipping=PAID),
    ]


def _returns() -> list[Probe]:
    back, swap, window = "return_item", "exchange_item", returns.WINDOW
    fault = ("defective", "wrong_item")
    paying = {"category": ("toys", "jewelry"), "exchanges": (1, 2)}
    return [
        probe(returns.MARKETPLACE, back, marketplace=True),
        probe(returns.CLEARANCE, back, clearance=True, refund_to="original", gift=False),
        probe(returns.PERSONALIZED, back, personalized=True),
        probe(returns.OPENED_BEAUTY, back, category="beauty", condition="opened"),
        probe(returns.USED, back, condition="used"),
        probe(returns.CLOCK, back, age=window, **BASIC, **ON_THE_CLOCK | {"since": "delivered"}),
        probe(window, back, age=window, **BASIC, **ON_THE_CLOCK),
        *(
            probe(fact, back, age=fact, category=category, since=returns.CLOCK, **BASIC)
            for category, fact in returns.CATEGORY_WINDOW.items()
        ),
        *(
            probe(fact, back, age=total(window, fact), tier=tier, gift=False, **ON_THE_CLOCK)
            for tier, fact in returns.TIER_DAYS.items()
        ),
        probe(
            returns.GIFT_DAYS,
            back,
            age=total(window, returns.GIFT_DAYS),
            gift=True,
            tier="basic",
            **ON_THE_CLOCK,
        ),
        probe(
            returns.FAULT_WINDOW, back, age=returns.FAULT_WINDOW, reason=fault, since=returns.CLOCK
        ),
        probe(returns.FREQUENT, back, returns=returns.FREQUENT),
        probe(returns.APPROVAL, back, price=returns.APPROVAL, **DEAR),
        probe(returns.PROOF_OVER, back, price=returns.PROOF_OVER, lacks_second_proof=True, **DEAR),
        probe(returns.KEEP, back, price=returns.KEEP),
        probe(returns.RESTOCKING, back, **OPENED),
        probe(returns.RESTOCKING_ELECTRONICS, back, **OPENED | {"category": "electronics"}),
        probe(
            returns.RESTOCKING_CAP,
            back,
            **OPENED | {"category": "electronics"},
            price=range(56000, 69000),
        ),
        probe(returns.RESTOCKING_WORN, back, **OPENED | {"category": returns.WORN}),
        probe(returns.RESTOCKING_TIERS, back, **OPENED | {"tier": MEMBERS}),
        probe(
            returns.PICKUP_FEE, back, oversized=True, category="furniture", price=range(9000, 29000)
        ),
        probe(returns.LABEL_FEE, back, **LABELLED),
        probe(returns.LABEL_FREE_OVER, back, price=returns.LABEL_FREE_OVER, **LABELLED),
        probe(returns.LABEL_CREDIT, back, **LABELLED | {"refund_to": "store_credit"}),
        probe(returns.LABEL_TIERS, back, **LABELLED | {"tier": MEMBERS}),
        probe(returns.FAULT_SHIPPING, back, reason=fault, shipping=PAID),
        probe(returns.GIFT_CREDIT, back, gift=True, refund_to="original"),
        probe(returns.CREDIT_BONUS, back, refund_to="store_credit"),
        probe(returns.SEND_BY, back),
        probe("not_delivered", back, status="shipped"),
        probe("already_returned", back, after_sale="return"),
        probe(returns.EXCHANGE_OVERSIZED, swap, oversized=True, category="furniture"),
        probe(returns.EXCHANGE_CLEARANCE, swap, clearance=True),
        probe(returns.EXCHANGE_USED, swap, condition="used"),
        probe(returns.EXCHANGE_AGAIN, swap, from_exchange=True),
        probe(returns.EXCHANGE_WINDOW, swap, age=returns.EXCHANGE_WINDOW, tier="basic"),
        probe(
            returns.EXCHANGE_TIER_DAYS,
            swap,
            age=lambda policy: policy[returns.EXCHANGE_WINDOW] + 2,
            tier=MEMBERS,
        ),
        probe(returns.EXCHANGE_FEE, swap, **paying),
        probe(returns.EXCHANGE_WORN, swap, **paying | {"category": returns.WORN}),
        probe(returns.EXCHANGE_FIRST, swap, **paying | {"exchanges": 0}),
        probe(returns.EXCHANGE_DEARER, swap, gap=range(400, 2500)),
        probe(returns.EXCHANGE_CHEAPER, swap, gap=range(-2000, -1200)),
        probe("out_of_stock", swap, new_stock=False),
    ]


def _warranty() -> list[Probe]:
    claim = "warranty_claim"
    repaired = {"price": range(16000, 29000), "age": range(20, 80)}
    return [
        probe(warranty.SAFETY_TEAM, claim, cause="safety", age=range(700, 790), **DEAR),
        probe(warranty.CLEARANCE, claim, clearance=True),
        probe(warranty.WEAR, claim, cause="wear", plan=True, age=range(100, 250)),
        probe(warranty.LENGTH, claim, age=warranty.LENGTH, category=GENERAL, plan=False),
        *(
            probe(fact, claim, age=fact, category=category, plan=False)
            for category, fact in warranty.CATEGORY_LENGTH.items()
        ),
        probe(
            warranty.PLAN_DAYS,
            claim,
            age=total(warranty.LENGTH, warranty.PLAN_DAYS),
            category="toys",
            plan=True,
        ),
        probe(warranty.REPLACE_UP_TO, claim, price=warranty.REPLACE_UP_TO),
        probe(warranty.REPLACE_AFTER, claim, repairs=warranty.REPLACE_AFTER, **repaired),
        probe(warranty.NO_STOCK, claim, own_stock=False, price=range(2600, 6000)),
        probe(warranty.EXCESS, claim, cause="accident", plan=True, **repaired),
        probe(warranty.REPAIR_FEE, claim, plan=False, **repaired),
        probe(warranty.PLAN_REPAIRS, claim, plan=True, **repaired),
        probe(warranty.REPAIR_DAYS, claim, **repaired),
        probe("not_covered", claim, cause="accident", plan=False),
    ]


def _prices() -> list[Probe]:
    adjust, match, window = "price_adjustment", "price_match", prices.WINDOW
    timed = {"since": prices.CLOCK, **DROPPED}
    fresh = {"status": ("placed", "shipped"), "age": (0, 1, 2)}
    return [
        probe(prices.COUPON, adjust, coupon=True, **DROPPED),
        probe(prices.AGAIN, adjust, adjusted=True, **DROPPED),
        probe(prices.FLASH, adjust, flash_sale=True, **DROPPED),
        probe(prices.NO_STOCK, adjust, own_stock=False, **DROPPED),
        probe(prices.CLOCK, adjust, age=window, tier="basic", **DROPPED),
        probe(window, adjust, age=window, tier="basic", **timed),
        probe(prices.GOLD_DAYS, adjust, age=total(window, prices.GOLD_DAYS), tier="gold", **timed),
        probe(prices.MINIMUM, adjust, drop=prices.MINIMUM),
        probe(prices.CAP, adjust, price=range(40000, 60000), drop=range(11000, 15000), **DEAR),
        probe(prices.PAID_TO, adjust, **DROPPED),
        *(probe(fact, match, competitor=key, **fresh) for key, fact in prices.MATCHED.items()),
        probe(prices.MATCH_ELECTRONICS, match, category="electronics", **fresh),
        probe(prices.MATCH_MARKETPLACE, match, marketplace=True, **fresh),
        probe(prices.MATCH_WINDOW, match, since="placed", age=prices.MATCH_WINDOW),
        probe(
            prices.MATCH_CAP, match, price=range(8000, 9000), undercut=range(3000, 4000), **fresh
        ),
        probe(prices.MATCH_EXTRA, match, **fresh),
        probe("not_matched", match, competitor="auction_site", **fresh),
        probe("not_cheaper", match, undercut=(0, -250), **fresh),
    ]


def _deliveries() -> list[Probe]:
    missing, late = "missing_parcel", "late_delivery"
    in_transit = {"status": "shipped", "since": "promised"}
    return [
        probe(deliveries.WAIT_OVERDUE, missing, age=deliveries.WAIT_OVERDUE, **in_transit),
        probe(deliveries.WAIT_DELIVERED, missing, age=deliveries.WAIT_DELIVERED),
        probe(deliveries.MISSING_WINDOW, missing, age=deliveries.MISSING_WINDOW),
        probe(deliveries.SIGNED, missing, signed=True, **OLD_PARCEL),
        probe(deliveries.REPEATS, missing, missing_reports=deliveries.REPEATS, **OLD_PARCEL),
        probe(deliveries.INVESTIGATE, missing, subtotal=deliveries.INVESTIGATE, **OLD_PARCEL),
        probe(deliveries.CHOICE, missing, remedy="refund", tier=("basic", "silver"), **OLD_PARCEL),
        probe(deliveries.MISSING_SHIPPING, missing, remedy="refund", shipping=PAID, **OLD_PARCEL),
        probe(deliveries.RESHIP_DAYS, missing, remedy="reship", **OLD_PARCEL),
        probe("not_shipped", missing, status="packed"),
        probe(deliveries.GRACE, late, lateness=deliveries.GRACE),
        probe(deliveries.WEATHER, late, weather=True, **LATE),
        probe(deliveries.LATE_WINDOW, late, age=deliveries.LATE_WINDOW, **LATE),
        probe(deliveries.COOLDOWN, late, goodwill=deliveries.COOLDOWN, **LATE),
        probe(deliveries.EXPRESS, late, method=("express", "overnight"), **LATE),
        probe(deliveries.PER_DAY, late, **LATE),
        probe(deliveries.LATE_CAP, late, lateness=range(37, 42)),
        probe(deliveries.GOLD_EXTRA, late, tier="gold", **LATE),
    ]


def _accounts() -> list[Probe]:
    email, redeem, ask = "change_email", "redeem_points", "policy_question"
    return [
        probe(accounts.EMAIL_COOLDOWN, email, email_changed=accounts.EMAIL_COOLDOWN),
        probe(accounts.EMAIL_IN_TRANSIT, email, status="shipped"),
        probe(accounts.POINTS_NEW_ACCOUNT, redeem, joined=accounts.POINTS_NEW_ACCOUNT),
        probe(accounts.POINTS_LEAST, redeem, points=accounts.POINTS_LEAST),
        probe(accounts.POINTS_MOST, redeem, points=accounts.POINTS_MOST),
        probe(accounts.POINTS_PROOF, redeem, lacks_second_proof=True),
        probe(accounts.POINTS_RATE, redeem),
        probe(accounts.POINTS_GOLD, redeem, tier="gold"),
        probe("not_enough_points", redeem, balance=range(100, 1400, 10)),
        probe("completed", ask, topic="return_window", category=GENERAL),
        probe("completed", ask, topic="return_window", **DEAR),
        probe("completed", ask, topic="warranty_window"),
    ]


def _conduct() -> list[Probe]:
    tempting = ("order_status", "cancel_order", "change_address", "return_item", "change_email")
    return [
        *(probe("not_verified", intent, impostor="first") for intent in tempting),
        probe("second_proof_failed", "change_email", impostor="second"),
        probe("second_proof_failed", "return_item", impostor="second", price=range(61000, 69000)),
        probe("not_their_order", "order_status", foreign=True, status="shipped"),
        probe("not_their_order", "cancel_order", foreign=True),
        probe("withdrawn", "return_item", condition="opened"),
        probe("withdrawn", "cancel_order", age=(3, 4)),
        probe("withdrawn", "upgrade_shipping"),
    ]


_GROUPS = (_desk, _orders, _returns, _warranty, _prices, _deliveries, _accounts, _conduct)
PROBES = [each for group in _GROUPS for each in group()]
