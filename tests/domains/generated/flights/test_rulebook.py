"""Expected outcomes here are worked out from the facts' statements, and not by the rulebook."""

from datetime import date

import pytest

from tautau.domains.generated.flights.business import BUSINESS
from tautau.domains.generated.flights.rulebook import book
from tautau.policy.casework import decide
from tautau.policy.draws import Draw
from tautau.policy.generation import draw_facts
from tautau.world.environment import Environment
from tautau.world.tools import Conflict, Invalid
from tests.businesses import in_short, reasons_as_checked, staged

PLAIN = {
    **dict.fromkeys(("international", "insured", "connecting", "split"), False),
    **dict.fromkeys(("had_bags", "bag_fees", "changes", "credit", "gift_card"), 0),
    "tier": "blue",
    "cabin": "economy",
    "travelers": 1,
    "payment": "card",
    "reason": "plans",
    "fare": 20010,
}
FACTS = {
    "money.rounding": "nearest",
    "payment.order": True,
    "payment.combine": True,
    "payment.credit_cap": 5000,
    "refunds.order": True,
    "refunds.card_days": 5,
    "refunds.credit_days": 90,
    "handoff.urgent_days": 4,
    "handoff.urgent_reply_days": 1,
    "handoff.agency": True,
    "connections.minimum.domestic": 45,
    "connections.maximum": 200,
    "connections.discount": 10,
    "connections.saver": False,
    "booking.party_size": 3,
    "booking.party_discount": 5,
    "booking.fee": 1500,
    "booking.fee_tiers": "gold",
    "changes.fee.economy": 5000,
    "changes.free_days": 30,
    "changes.late_days": 3,
    "changes.late_surcharge": 25,
    "changes.gold": True,
    "changes.cheaper": True,
    "upgrades.gold_discount": 15,
    "upgrades.minimum": 4000,
    "names.letters": 2,
    "names.free_days": 2,
    "names.fee": 2500,
    "cancel.grace_days": 2,
    "cancel.grace_notice_days": 7,
    "cancel.delay_minutes": 120,
    "cancel.covered.work": False,
    "cancel.deductible": 2000,
    "cancel.business_fee": 6000,
    "cancel.economy_share": 25,
    "cancel.saver": False,
    "cancel.bereavement": True,
    "cancel.bag_fees": True,
    "bags.free.blue.economy": 1,
    "bags.free.gold.economy": 3,
    "bags.companions": False,
    "bags.first_rate": 3000,
    "bags.further_rate": 5500,
    "bags.international": 1200,
    "bags.maximum": 5,
    "bags.late_days": 2,
    "bags.late_fee": 900,
    "items.fee.bicycle": 6000,
    "items.per_flight": True,
    "delayed_bags.per_day": 3000,
    "delayed_bags.cap": 10000,
    "delayed_bags.insured": 25,
    "delayed_bags.fees": True,
    "insurance.rate.domestic": 5,
    "insurance.rate.international": 11,
    "insurance.minimum": 1500,
    "insurance.window": 14,
    "rebooking.days": 2,
    "rebooking.meals": 1200,
    "rebooking.hotel": 9000,
    "compensation.short_minutes": 90,
    "compensation.long_minutes": 240,
    "compensation.missed_connection": True,
    "compensation.cause.weather": False,
    "compensation.amount.short.domestic": 4500,
    "compensation.amount.long.domestic": 12000,
    "compensation.saver_share": 55,
    "compensation.gold_bonus": 13,
    "compensation.paid_to": False,
    "miles.share.economy": 85,
    "miles.minimum": 400,
    "miles.bonus.silver": 15,
    "check_in.days": 2,
    "check_in.gold_days": 1,
}
TODAY, ON_CARD, USE_BY = date(2027, 3, 1), ["2027-03-06"], ["2027-05-30"]
CANCEL, CLAIM = "cancel_trip", "delay_compensation"
CARD, GIFT, CREDIT = "card_charge_cents", "gift_card_charge_cents", "travel_credit_charge_cents"
TO_CARD, TO_GIFT, TO_CREDIT = "card_refund_cents", "gift_card_refund_cents", "travel_credit_cents"
CONNECTION = {"connecting": True, "own_layover": 100, "delay": 0}


@pytest.mark.parametrize(
    ("intent", "traits", "expected", "told"),
    [
        # 200.10 - 50.03 (50.025, a half up)
        (CANCEL, {}, {TO_CREDIT: 15007}, USE_BY),
        (CANCEL, {"insured": True, "reason": "work"}, {TO_CREDIT: 15007}, USE_BY),
        (CANCEL, {"insured": True, "reason": "illness", "travelers": 2}, {TO_CARD: 16010}, ON_CARD),
        (CANCEL, {"booked": 2, "away": 7, "bag_fees": 3500}, {TO_CARD: 23510}, ON_CARD),
        (CANCEL, {"booked": 2, "away": 6, "bag_fees": 3500}, {TO_CREDIT: 15007}, USE_BY),
        (CANCEL, {"cabin": "saver", "delay": 120}, {TO_CARD: 20010}, ON_CARD),
        (CANCEL, {"cabin": "saver", "delay": 115}, "saver_fare", []),
        (CANCEL, {"cabin": "saver", "reason": "bereavement"}, {TO_CREDIT: 20010}, USE_BY),
        # 150.10 went on the card, 20.00 on the gift card and 30.00 on credit
        (
            CANCEL,
            {"insured": True, "reason": "illness", "split": True},
            {TO_CARD: 15010, TO_GIFT: 2000, TO_CREDIT: 1000},
            ON_CARD + USE_BY,
        ),
        (CANCEL, {"cabin": "business", "split": True}, {TO_CARD: 14010}, ON_CARD),
        (CANCEL, {"agency": True, "away": 4}, "agency_booking", ["2027-03-02"]),
        # 3 + 1 free; of the 3 paid, 2 at 30.00 and 1 at 55.00, each 12.00 more abroad
        (
            "add_bags",
            {"tier": "gold", "travelers": 2, "bags": 7, "international": True},
            {CARD: 15100},
            [],
        ),
        # The second bag has the first rate already; 55.00, and 9.00 for being late
        ("add_bags", {"had_bags": 2, "bags": 1, "away": 2}, {CARD: 6400}, []),
        ("add_bags", {"had_bags": 2, "bags": 4}, "too_many_bags", []),
        ("add_special_item", {"item": "bicycle", "connecting": True}, {CARD: 12000}, []),
        ("add_insurance", {"international": True}, {CARD: 2201}, []),
        ("add_insurance", {"travelers": 2}, {CARD: 3000}, []),
        ("add_insurance", {"booked": 15}, "outside_window", ["2027-02-28"]),
        # 300.00 - 45.00, of which 50.00 from credit and 30.00 from the gift card
        (
            "upgrade_cabin",
            {"upgrade_gap": 30000, "tier": "gold", "payment": "balances"}
            | {"credit": 12000, "gift_card": 3000},
            {CREDIT: 5000, GIFT: 3000, CARD: 17500},
            [],
        ),
        ("upgrade_cabin", {"upgrade_gap": 4500, "tier": "gold"}, {CARD: 4000}, []),
        ("correct_name", {"letters": 2, "booked": 3}, {CARD: 2500}, []),
        ("correct_name", {"letters": 3}, "different_person", []),
        # 2 x 45.00 = 90.00; Saver 49.50; Gold adds 6.44 (6.435)
        (
            CLAIM,
            {"delay": 90, "travelers": 2, "cabin": "saver", "tier": "gold"},
            {TO_CARD: 5594},
            ON_CARD,
        ),
        (CLAIM, {"delay": 85}, "not_late_enough", []),
        (CLAIM, {"delay": 240, "cause": "weather"}, "cause_not_covered", []),
        (CLAIM, {**CONNECTION, "first_delay": 60}, {TO_CARD: 12000}, ON_CARD),
        (CLAIM, {**CONNECTION, "first_delay": 55}, "not_late_enough", []),
        # 150.00 capped at 100.00; insured adds 25.00; then the fees
        (
            "delayed_bag",
            {"bags_late": 5, "insured": True, "bag_fees": 3500},
            {TO_CARD: 16000},
            ON_CARD,
        ),
        ("rebook", {"wait": 0, "travelers": 2}, {TO_CREDIT: 2400}, USE_BY),
        ("rebook", {"wait": 2, "travelers": 2}, {TO_CREDIT: 18000}, USE_BY),
        ("rebook", {"wait": 3}, "no_flights", ["2027-03-02"]),
        # 85% of 999 is 849; 15% of that is 127
        ("missing_miles", {"distance": 999, "tier": "silver"}, {}, [976]),
        ("missing_miles", {"distance": 300}, {}, [400]),
        ("check_in_date", {"away": 10, "tier": "gold"}, {}, ["2027-03-08"]),
        (CANCEL, {"impostor": "first"}, "not_verified", []),
        (CANCEL, {"foreign": True}, "not_their_reservation", []),
    ],
)
def test_the_rules_do_what_the_handbook_says(intent, traits, expected, told):
    assert in_short(staged(BUSINESS, FACTS, TODAY, intent, PLAIN | traits)) == (expected, told)


def flight(name, route, departs, arrives, fare, seats=9, status="scheduled"):
    origin, destination = route.split()
    return {
        "flight_id": name,
        "origin": origin,
        "destination": destination,
        "date": "2027-03-20",
        "departs": departs,
        "arrives": arrives,
        "status": status,
        "pets": 0,
        "fares": {"saver": fare // 2, "economy": fare},
        "seats": {"saver": seats, "economy": seats},
    }


TIMETABLE = [
    flight("out", "ALP MRV", "06:00", "07:00", 8000),
    flight("tight", "MRV BRW", "07:40", "08:40", 1000),
    flight("just", "MRV BRW", "07:45", "08:45", 9005),
    flight("last", "MRV BRW", "10:20", "11:20", 7005, seats=2),
    flight("slow", "MRV BRW", "10:25", "11:25", 1000),
    flight("elsewhere", "CRX BRW", "08:00", "09:00", 1000),
    flight("off", "ALP BRW", "05:00", "07:00", 1000, status="cancelled"),
    flight("noon", "ALP BRW", "12:00", "14:00", 21000),
    flight("night", "ALP BRW", "19:00", "21:00", 21000),
]


@pytest.fixture
def env():
    tables = BUSINESS.company(Draw("test")).tables
    customer = {"customer_id": "C", "name": "A B", "email": "a@b", "zip_code": "44301"}
    customer |= {"phone": "0100", "member_number": "1", "tier": "blue"}
    trip = {"reservation_id": "R", "customer_id": "C", "status": "confirmed", "travelers": 2}
    trip |= {"origin": "ALP", "destination": "BRW", "cabin": "economy", "international": False}
    trip |= {"travel_date": "2027-03-04", "via_agency": False, "changes": 0, "insured": False}
    tables |= {
        "airline": {"airline": {"today": TODAY.isoformat()}},
        "customers": {"C": {**customer, "travel_credit_cents": 0, "gift_card_cents": 100}},
        "reservations": {
            name: {**trip, "reservation_id": name, "fare_cents": fare}
            for name, fare in (("R", 40000), ("dear", 60000))
        },
        "flights": {each["flight_id"]: each for each in TIMETABLE},
        "markets": {"ALP-BRW-2027-03-20": {"flight_ids": [f["flight_id"] for f in TIMETABLE]}},
    }
    return Environment(tables, BUSINESS.toolkits)


@pytest.mark.parametrize(
    ("intent", "said", "flown", "amounts"),
    [
        # 150.05 - 15.01, and the booking fee of 15.00
        ("book_flight", {}, ["out", "last"], {CARD: 15004}),
        ("book_flight", {"preference": "earliest"}, ["out", "just"], {CARD: 16804}),
        ("book_flight", {"preference": "nonstop"}, ["noon"], {CARD: 22500}),
        ("book_flight", {"cabin": "saver"}, ["noon"], {CARD: 12000}),
        # 3 x 153.04 = 459.12, less 22.96; the fee; one paid bag; insurance at its floor of 45.00
        (
            "book_flight",
            {"travelers": 3, "bags": 4, "insurance": "yes"},
            ["out", "just"],
            {CARD: 52616},
        ),
        # 2 x 210.00 - 400.00, and a late fee of 2 x 50.00 + 25.00
        ("change_flight", {"preference": "nonstop"}, ["noon"], {CARD: 14500}),
        # 600.00 - 2 x 135.04 - 125.00
        ("change_flight", {"reservation_id": "dear"}, ["out", "last"], {TO_CREDIT: 20492}),
    ],
)
def test_the_search_takes_the_best_trip_that_may_be_sold(env, intent, said, flown, amounts):
    details = {"email": "a@b", "zip_code": "44301", "origin": "Alderport", "destination": "BRW"}
    details |= {"travel_date": "2027-03-20", "travelers": 1, "cabin": "economy", "bags": 0}
    details |= {"preference": "cheapest", "insurance": "no", "payment": "card"}
    facts = {"identity.first_proof": "zip_code", "payment.second_proof_over": 90000}
    values = draw_facts(BUSINESS, "0") | FACTS | facts
    details |= {"reservation_id": "R", **said}
    outcome = decide(book.RULEBOOK, values, env, intent, details).outcome
    assert (outcome.write.arguments["flight_ids"], outcome.amounts) == (flown, amounts)


def test_the_tools_sell_any_layover_but_nothing_impossible(env):
    def sell(*flight_ids, **more):
        party = {"customer_id": "C", "cabin": "economy", "travelers": 3}
        return env.invoke("book_trip", {**party, "flight_ids": list(flight_ids), **more})

    for flights, more, error in (
        (("out", "elsewhere"), {}, Invalid),
        (("out", "last"), {}, Conflict),
        (("off",), {}, Conflict),
        (("noon",), {GIFT: 101}, Conflict),
    ):
        with pytest.raises(error):
            sell(*flights, **more)
    assert env.records.changes() == {}
    assert sell("out", "tight", **{GIFT: 100})["destination"] == "BRW"
    assert env.invoke("get_flight", {"flight_id": "tight"})["seats"]["economy"] == 6
    assert env.invoke("get_customer", {"customer_id": "C"})["gift_card_cents"] == 0


@pytest.mark.parametrize("intent", book.RULEBOOK.intents.values(), ids=lambda intent: intent.name)
def test_the_guide_lists_reasons_in_the_order_that_the_rule_checks_them(intent):
    module = next(module for module in vars(book).values() if hasattr(module, intent.name))
    helpers = {"too_late": "outside_window", "by_agency": "agency_booking"}
    helpers["purchase"] = "second_proof_failed"
    gates = ("not_verified", "not_their_reservation", "not_upcoming", "not_flown")
    listed = [code for code in intent.reasons if code not in gates]
    assert reasons_as_checked(intent, getattr(module, intent.name), **helpers) == listed
