"""Each expected figure is worked out here from the facts' statements."""

from datetime import date

import pytest

from tautau.domains.generated.mobile.business import BUSINESS
from tautau.domains.generated.mobile.rulebook import bills, lines, plans, roaming
from tests.businesses import in_short, reasons_as_checked, staged

TODAY = date(2027, 3, 10)
FACTS = {
    "money.rounding": "down",
    "accounts.loyal_after": 1000,
    "handoff.reply_days": 6,
    "handoff.urgent_reply_days": 2,
    "handoff.business_urgent": False,
    "plans.price.everyday": 3500,
    "plans.price.plus": 5250,
    "plans.allowance.plus": 30,
    "plans.business_data": 4,
    "plans.rollover": 5,
    "change.downgrade_fee": 1150,
    "change.downgrade_loyal": True,
    "top_up.price.plus": 335,
    "top_up.bulk_from": 7,
    "top_up.bulk_discount": 15,
    "top_up.most": 20,
    "pay.grace": 5,
    "pay.late_percent": 7,
    "pay.late_least": 500,
    "pay.first_late": True,
    "pay.handling.card": 425,
    "pay.autopay": True,
    "extension.most": 12,
    "extension.loyal_days": 4,
    "extension.fee": 45,
    "dispute.window.roaming": 30,
    "dispute.share.roaming": 65,
    "dispute.small": 1000,
    "dispute.approval": 10000,
    "outage_credit.rate.personal": 215,
    "outage_credit.cap": 4000,
    "hold.fee": 475,
    "hold.fee_in_contract": 1200,
    "restore.share": 55,
    "restore.fee": 2050,
    "restore.in_full": 3,
    "restore.loyal": True,
    "sim.fee.card": 1250,
    "sim.delivery": 4,
    "unlock.after": 60,
    "close.fee": 1100,
    "close.cap": 15000,
    "close.cooling_off": 14,
    "close.notice": 10,
    "roaming.zone.japan": "green",
    "roaming.price.green": 725,
    "roaming.data.green": 2,
    "roaming.paid_days": 10,
    "roaming.max_free_days": 3,
    "roaming.set_up_fee": 600,
    "service.outage_days.unplanned": 4,
    "calls.booster_fee": 2500,
    "calls.booster_days": 7,
}
USUAL = {"kind": "personal", "tenure": 500, "plan": "plus", "autopay": False, "lates": 1}
USUAL |= {"topped_up": 0, "unused": 0, "contract": 0, "handset_owed": 0, "insured": False}
LATE = {"method": "card", "owed": 10099}
DISPUTE = {"charge_kind": "roaming", "amount": 4321}
JAPAN = {"country": "japan", "roaming": True}
UNPAID = {"suspended": "unpaid", "owed": 9999}
OUTAGE = {"outage": "unplanned"}


@pytest.mark.parametrize(
    ("intent", "traits", "expected", "told"),
    [
        ("change_plan", {"new_plan": "everyday"}, {"charge_cents": 1150}, [3500]),
        ("change_plan", {"new_plan": "everyday", "tenure": 1000}, {}, [3500]),
        ("top_up", {"gigabytes": 6}, {"charge_cents": 6 * 335}, []),
        ("top_up", {"gigabytes": 7}, {"charge_cents": 2345 - 351}, []),  # 15% is 351.75
        ("top_up", {"gigabytes": 7, "topped_up": 14}, "over_limit", [20]),
        ("pay_bill", {**LATE, "overdue": 5}, {"payment_cents": 10099, "fee_cents": 425}, []),
        ("pay_bill", {**LATE, "overdue": 6}, {"payment_cents": 10099, "fee_cents": 425 + 706}, []),
        (
            "pay_bill",
            {**LATE, "overdue": 6, "lates": 0, "autopay": True},
            {"payment_cents": 10099},
            [],
        ),
        (
            "pay_bill",
            {**LATE, "overdue": 6, "owed": 3000},
            {"payment_cents": 3000, "fee_cents": 925},
            [],
        ),
        ("extend_due_date", {"extra_days": 12, "overdue": -2}, {"fee_cents": 540}, ["2027-03-24"]),
        ("extend_due_date", {"extra_days": 17, "tenure": 1200}, "over_limit", [16]),
        ("dispute_charge", {**DISPUTE, "charge_age": 30}, {"credit_cents": 2808}, []),
        ("dispute_charge", {**DISPUTE, "charge_age": 31}, "outside_window", [30]),
        ("dispute_charge", {**DISPUTE, "amount": 1000}, {"credit_cents": 1000}, []),
        ("dispute_charge", {**DISPUTE, "amount": 10001}, "needs_approval", ["2027-03-16"]),
        ("outage_credit", {**OUTAGE, "outage_days": 5}, {"credit_cents": 1075}, []),
        ("outage_credit", {**OUTAGE, "outage_days": 19}, {"credit_cents": 4000}, []),
        ("hold_line", {"months": 3}, {"fee_cents": 1425}, []),
        ("hold_line", {"months": 3, "contract": 1}, {"fee_cents": 3600}, []),
        ("restore_line", UNPAID, {"payment_cents": 5499, "fee_cents": 2050}, []),
        ("restore_line", {**UNPAID, "lates": 3, "tenure": 1000}, {"payment_cents": 9999}, []),
        ("restore_line", {"suspended": "fraud"}, "suspected_fraud", ["2027-03-12"]),
        ("replace_sim", {"new_sim": "card"}, {"fee_cents": 1250}, ["2027-03-14"]),
        ("unlock_handset", {"activated": 59}, "line_too_new", ["2027-03-11"]),
        (
            "close_line",
            {"contract": 4, "handset_owed": 900},
            {"charge_cents": 5300},
            ["2027-03-20"],
        ),
        ("close_line", {"contract": 14}, {"charge_cents": 15000}, ["2027-03-20"]),
        ("close_line", {"contract": 23, "activated": 14}, {}, ["2027-03-20"]),
        ("travel_pass", {**JAPAN, "trip_days": 14}, {"charge_cents": 7250}, [28]),
        ("travel_pass", {**JAPAN, "trip_days": 14, "plan": "max"}, {"charge_cents": 7 * 725}, [28]),
        (
            "travel_pass",
            {**JAPAN, "trip_days": 2, "plan": "max", "roaming": False},
            {"charge_cents": 600},
            [4],
        ),
        (
            "missed_calls",
            {"bars": 1, "wifi_calling": "unsupported"},
            {"fee_cents": 2500},
            ["2027-03-17"],
        ),
    ],
)
def test_amounts_and_what_is_told(intent, traits, expected, told):
    assert in_short(staged(BUSINESS, FACTS, TODAY, intent, USUAL | traits)) == (expected, told)


def test_the_data_left_counts_every_part():
    traits = USUAL | {"kind": "business", "topped_up": 2, "unused": 9, "used": 12}
    outcome = staged(BUSINESS, FACTS, TODAY, "data_balance", traits)
    assert outcome.tell[0].value == 30 + 4 + 2 + 5 - 12


@pytest.mark.parametrize(("month", "charge"), [("thirty", 583), ("actual", 564)])
def test_an_upgrade_is_charged_for_the_days_left(month, charge):
    """$17.50 more a month, for 10 days of a cycle of 31."""
    traits = USUAL | {"plan": "everyday", "new_plan": "plus", "into_cycle": 21, "cycle_days": 31}
    outcome = staged(BUSINESS, FACTS | {"change.month_length": month}, TODAY, "change_plan", traits)
    assert in_short(outcome) == ({"charge_cents": charge}, [5250])


@pytest.mark.parametrize("module", [plans, bills, lines, roaming])
def test_the_guide_lists_reasons_in_the_order_of_checking(module):
    for intent in module.INTENTS:
        listed = [code for code in intent.reasons if code not in ("not_verified", "not_their_line")]
        assert reasons_as_checked(intent, getattr(module, intent.name)) == listed
