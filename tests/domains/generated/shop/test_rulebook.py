"""Expected outcomes here are worked out from the facts' statements, and not by the rulebook."""

from datetime import date

import pytest

from tautau.domains.generated.shop.business import BUSINESS
from tautau.domains.generated.shop.rulebook import book
from tests.businesses import in_short, reasons_as_checked, staged

PLAIN = {
    **dict.fromkeys(("clearance", "personalized", "marketplace", "oversized", "plan"), False),
    "coupon": False,
    "gift": False,
    "extra_item": False,
    "tier": "basic",
    "category": "toys",
    "payment": "card",
    "age": 2,
    "refund_to": "original",
    "condition": "unopened",
}
FACTS = {
    "money.rounding": "nearest",
    "money.refund_days.card": 5,
    "deadlines.what_to_tell": True,
    "returns.clock": "delivered",
    "returns.window": 30,
    "returns.gold_days": 15,
    "returns.gift_days": 10,
    "returns.second_proof_over": 60000,
    "refunds.restocking": 15,
    "refunds.restocking_electronics": 20,
    "refunds.restocking_cap": 5000,
    "refunds.restocking_tiers": "gold",
    "refunds.label_fee": 650,
    "refunds.free_label_over": 20000,
    "refunds.free_label_credit": False,
    "refunds.free_label_tiers": "nobody",
    "refunds.fault_shipping": True,
    "refunds.credit_bonus": 10,
    "refunds.send_by_days": 20,
    "cancel.free_days": 1,
    "cancel.fee": 450,
    "cancel.shipping_refund": True,
    "shipping.price.overnight": 2999,
    "shipping.gold_discount": 25,
    "shipping.paid_counts": True,
    "exchange.fee": 500,
    "exchange.cheaper": True,
    "warranty.excess": 2500,
    "warranty.repair_fee": 1000,
    "warranty.plan_repairs": False,
    "warranty.repair_days": 14,
    "match.window": 21,
    "match.cap": 20,
    "match.extra": 100,
    "adjust.paid_to": "store_credit",
    "late.per_day": 200,
    "late.cap": 2000,
    "late.gold_extra": 500,
    "points.rate": 75,
    "points.gold_bonus": 7,
}


def outcome(intent, **traits):
    return in_short(staged(BUSINESS, FACTS, date(2027, 3, 1), intent, PLAIN | traits))


OPENED, DATES = {"condition": "opened"}, ["2027-03-06", "2027-03-21"]


@pytest.mark.parametrize(
    ("intent", "traits", "expected", "told"),
    [
        # 99.90 - 14.99 (14.985, a half up) - 6.50
        ("return_item", {"price": 9990, **OPENED}, {"refund_cents": 7841}, DATES),
        # 78.41 + 7.84, and store credit has no date of arrival
        (
            "return_item",
            {"price": 9990, "refund_to": "store_credit", **OPENED},
            {"refund_cents": 8625},
            DATES[1:],
        ),
        ("return_item", {"price": 9990, "tier": "gold", **OPENED}, {"refund_cents": 9340}, DATES),
        # 20% is 80.00, capped at 50.00; the label is free
        (
            "return_item",
            {"price": 40000, "category": "electronics", **OPENED},
            {"refund_cents": 35000},
            DATES,
        ),
        (
            "return_item",
            {"price": 9990, "reason": "defective", "shipping": 599, **OPENED},
            {"refund_cents": 10589},
            DATES,
        ),
        ("return_item", {"price": 5000, "age": 30}, {"refund_cents": 4350}, DATES),
        ("return_item", {"age": 31}, "outside_window", ["2027-02-28"]),
        (
            "return_item",
            {"age": 57, "tier": "gold", "gift": True},
            "outside_window",
            ["2027-02-27"],
        ),
        ("cancel_order", {"price": 5000, "shipping": 599}, {"refund_cents": 5149}, DATES[:1]),
        # 29.99 - 7.50 - 4.99
        (
            "upgrade_shipping",
            {"wanted_method": "overnight", "tier": "gold", "shipping": 499, "battery": False},
            {"charge_cents": 1750},
            [],
        ),
        ("exchange_item", {"gap": -1200, "exchanges": 1}, {"refund_cents": 700}, DATES[:1]),
        (
            "warranty_claim",
            {"price": 20000, "cause": "accident", "plan": True},
            {"charge_cents": 3500},
            ["2027-03-15"],
        ),
        ("price_match", {"price": 8000, "undercut": 3000}, {"refund_cents": 1700}, []),
        ("late_delivery", {"lateness": 12, "tier": "gold"}, {"refund_cents": 2500}, []),
        # 15.00 + 1.05
        ("redeem_points", {"points": 2000, "tier": "gold"}, {"credit_cents": 1605}, []),
        ("cancel_order", {"impostor": "first"}, "not_verified", []),
        ("change_email", {"impostor": "second"}, "second_proof_failed", []),
        ("order_status", {"foreign": True}, "not_their_order", []),
    ],
)
def test_the_rules_do_what_the_handbook_says(intent, traits, expected, told):
    assert outcome(intent, **traits) == (expected, told)


@pytest.mark.parametrize("intent", book.RULEBOOK.intents.values(), ids=lambda intent: intent.name)
def test_the_guide_lists_reasons_in_the_order_that_the_rule_checks_them(intent):
    module = next(module for module in vars(book).values() if hasattr(module, intent.name))
    helpers = {"too_late": "outside_window", "_bar_to_choice": book.returns._bar_to_choice}
    listed = [code for code in intent.reasons if code not in ("not_verified", "not_their_order")]
    assert reasons_as_checked(intent, getattr(module, intent.name), **helpers) == listed
