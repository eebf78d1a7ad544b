"""The situations that the airline's tasks pose: for each fact, and for the standing rules."""

from tautau.domains.generated.flights.rulebook import (
    baggage,
    booking,
    cancellations,
    changes,
    desk,
    disruptions,
    insurance,
    members,
    search,
)
from tautau.policy.business import Probe, probe

BOOK, CHANGE, UPGRADE, CANCEL = "book_flight", "change_flight", "upgrade_cabin", "cancel_trip"
CLAIM, PERSON = "delay_compensation", "speak_to_person"

# Traits that put the usual exemptions out of the way.
BLUE = {"tier": "blue", "insured": False}
ECONOMY = {**BLUE, "cabin": "economy"}
CONNECTING = {"cabin": ("economy", "business"), "preference": ("cheapest", "earliest")}
BOTH_BALANCES = {"payment": "balances", "credit": (2500, 3750), "gift_card": (3000, 7500)}
ONE_SEAT = {**ECONOMY, "travelers": 1, "connecting": False, "payment": "card"}
REFUNDED = {"cabin": "business", "insured": False}


def _desk() -> list[Probe]:
    lacks = dict.fromkeys(("lacks_zip_code", "lacks_phone_last4", "lacks_member_number"), True)
    abroad = {"international": True, "lacks_card_last4": True, "lacks_passport_last4": True}
    return [
        probe(desk.FIRST_PROOF, "add_bags", **lacks),
        probe(desk.SECOND_PROOF, "correct_name", **abroad),
        probe(desk.ROUNDING, CANCEL, **ECONOMY),
        probe(desk.CREDIT_FIRST, BOOK, **BOTH_BALANCES | {"gift_card": 90000}),
        probe(desk.COMBINE, BOOK, **BOTH_BALANCES),
        probe(desk.COMBINE, UPGRADE, **BOTH_BALANCES, cabin="economy"),
        probe(desk.CREDIT_CAP, BOOK, payment="balances", credit=range(11000, 30000), gift_card=0),
        probe(
            desk.CARD_PROOF,
            UPGRADE,
            **ONE_SEAT,
            upgrade_gap=desk.CARD_PROOF,
            lacks_second_proof=True,
        ),
        probe(desk.BALANCE_PROOF, CHANGE, **BOTH_BALANCES, **ECONOMY, lacks_second_proof=True),
        probe(desk.CARD_FIRST, CANCEL, **REFUNDED, split=True),
        probe(desk.CARD_DAYS, CANCEL, **REFUNDED),
        probe(desk.CREDIT_DAYS, CANCEL, **ECONOMY),
        probe(desk.REPLY_DAYS["normal"], PERSON),
        probe(desk.REPLY_DAYS["urgent"], "rebook", sold_out="all"),
        probe(
            desk.URGENT_DAYS,
            CANCEL,
            **REFUNDED,
            fare=range(410000, 480000),
            travelers=6,
            away=desk.URGENT_DAYS,
        ),
        *(probe(desk.AGENCY, intent, agency=True) for intent in (CHANGE, CANCEL)),
        *(probe(fact, PERSON, concern=name) for name, fact in members.CONCERN_TEAM.items()),
        probe(members.WHEELCHAIR_URGENT, PERSON, concern="wheelchair"),
    ]


def _booking() -> list[Probe]:
    least = search.LEAST_LAYOVER
    return [
        probe(
            least["domestic"], BOOK, **CONNECTING, international=False, layover=least["domestic"]
        ),
        probe(
            least["international"],
            CHANGE,
            **CONNECTING,
            international=True,
            layover=least["international"],
        ),
        probe(search.MOST_LAYOVER, BOOK, **CONNECTING, layover=search.MOST_LAYOVER),
        probe(search.THROUGH, BOOK, **CONNECTING),
        probe(search.SAVER_CONNECTS, BOOK, cabin="saver", preference="cheapest"),
        probe(booking.NOTICE, BOOK, away=booking.NOTICE),
        probe(booking.HORIZON, BOOK, away=booking.HORIZON),
        probe(booking.LARGEST, BOOK, travelers=booking.LARGEST, cabin="saver"),
        probe(booking.PARTY_FROM, BOOK, travelers=booking.PARTY_FROM),
        probe(booking.PARTY_OFF, BOOK, travelers=(5, 6), insurance="yes"),
        probe(booking.TAX, BOOK, international=True),
        probe(booking.FEE, BOOK, tier="blue"),
        probe(booking.FEE_TIERS, BOOK, tier=("silver", "gold")),
        probe("no_flights", BOOK, sold_out="own"),
        probe("too_many_bags", BOOK, travelers=1, bags=(8, 9)),
    ]


def _changes() -> list[Probe]:
    name = "correct_name"
    return [
        probe(changes.SAVER, CHANGE, cabin="saver", tier="blue"),
        probe(changes.MOST, CHANGE, cabin="economy", changes=changes.MOST),
        probe(changes.SPAN, CHANGE, cabin="economy", moved=changes.SPAN),
        *(
            probe(f, CHANGE, cabin=cabin, tier="silver", insured=False)
            for cabin, f in changes.FEE.items()
        ),
        probe(changes.FREE_DAYS, CHANGE, **ECONOMY, away=changes.FREE_DAYS),
        probe(changes.LATE_DAYS, CHANGE, **ECONOMY, away=changes.LATE_DAYS),
        probe(changes.LATE_EXTRA, CHANGE, **ECONOMY, away=(1, 2)),
        probe(changes.GOLD, CHANGE, tier="gold", insured=False),
        probe(changes.INSURED, CHANGE, tier="silver", insured=True, changes=0),
        probe(changes.CHEAPER, CHANGE, cabin="economy", market_fare=range(8000, 11000)),
        probe("no_flights", CHANGE, cabin="business", sold_out="own"),
        probe(changes.UPGRADE_NOTICE, UPGRADE, away=changes.UPGRADE_NOTICE),
        probe(changes.LEAP, UPGRADE, cabin="saver", to_cabin="business"),
        probe(changes.GOLD_OFF, UPGRADE, tier="gold", cabin="economy", connecting=True),
        probe(
            changes.FLOOR, UPGRADE, **ONE_SEAT | {"cabin": "saver"}, upgrade_gap=range(500, 2000)
        ),
        probe("not_an_upgrade", UPGRADE, cabin="business", to_cabin="economy"),
        probe("cabin_full", UPGRADE, cabin_full=True, connecting=True, travelers=2),
        probe(changes.NAME_ONCE, name, corrected=True),
        probe(changes.LETTERS, name, letters=changes.LETTERS),
        probe(changes.NAME_PROOF, name, international=False, lacks_second_proof=True),
        probe(changes.NAME_FREE_DAYS, name, booked=changes.NAME_FREE_DAYS),
        probe(changes.NAME_FEE, name),
    ]


def _cancellations() -> list[Probe]:
    rules, insured = cancellations, {"insured": True, "cabin": "economy"}
    return [
        probe(rules.APPROVAL, CANCEL, **REFUNDED, travelers=5, fare=rules.APPROVAL),
        probe(rules.DELAY, CANCEL, **ECONOMY, away=(0, 1), delay=rules.DELAY),
        probe(rules.GRACE, CANCEL, **ECONOMY, booked=rules.GRACE),
        probe(rules.GRACE_NOTICE, CANCEL, **ECONOMY, booked=(0, 1), away=rules.GRACE_NOTICE),
        *(probe(f, CANCEL, **insured, reason=reason) for reason, f in rules.COVERED.items()),
        probe(rules.DEDUCTIBLE, CANCEL, **insured, reason="illness", split=True),
        probe(rules.BEREAVEMENT, CANCEL, cabin=("saver", "economy"), reason="bereavement"),
        probe(rules.BUSINESS_FEE, CANCEL, **REFUNDED),
        probe(rules.ECONOMY_KEPT, CANCEL, **ECONOMY),
        probe(rules.SAVER, CANCEL, cabin="saver", insured=False),
        probe(rules.BAG_FEES, CANCEL, **REFUNDED, bag_fees=(3500, 6000)),
        probe("completed", CANCEL, cabin="saver", cancelled=True, away=(0, 1, 2)),
    ]


def _baggage() -> list[Probe]:
    bags, item, late = "add_bags", "add_special_item", "delayed_bag"
    five = {"travelers": 1, "had_bags": 0, "bag_fees": 0, "bags": 5}
    gear = {"item": ("bicycle", "skis", "golf_clubs", "surfboard")}
    pet = {"item": "pet", "international": False}
    return [
        *(probe(f, bags, **five, tier=t, cabin=c) for (t, c), f in baggage.FREE_BAGS.items()),
        probe(baggage.COMPANIONS, bags, tier="gold", cabin="business", travelers=2, bags=(7, 8)),
        probe(baggage.FIRST_BAG, BOOK, tier="blue", cabin="saver", bags=(2, 3)),
        probe(baggage.FURTHER_BAG, bags, **ECONOMY, travelers=1),
        probe(baggage.ABROAD, bags, **ECONOMY, international=True),
        probe(baggage.MOST_BAGS, bags, **five | {"bags": baggage.MOST_BAGS}),
        probe(baggage.LATE_DAYS, bags, away=baggage.LATE_DAYS),
        probe(baggage.LATE_FEE, bags, away=(0, 1), tier="gold"),
        *(probe(f, item, **ECONOMY, item=name) for name, f in baggage.ITEM_FEE.items()),
        *(probe("completed", "fee_question") for _ in range(2)),
        probe(baggage.NOTICE, item, **gear, away=baggage.NOTICE),
        probe(baggage.PER_FLIGHT, item, **ECONOMY, connecting=True),
        probe(baggage.BUSINESS_GEAR, item, **gear, cabin="business"),
        probe(baggage.PETS_ABROAD, item, item="pet", international=True),
        probe(baggage.MOST_PETS, item, **pet, pets=baggage.MOST_PETS),
        probe(baggage.CLAIM_WINDOW, late, ago=baggage.CLAIM_WINDOW),
        probe(baggage.LOST_DAYS, late, bags_late=baggage.LOST_DAYS),
        probe(baggage.PER_DAY, late),
        probe(baggage.CAP, late, bags_late=(5, 6)),
        probe(baggage.INSURED_EXTRA, late, insured=True),
        probe(baggage.FEES_BACK, late, bag_fees=(3500, 6000)),
        probe("bags_on_time", late, bags_late=0),
        probe("already_claimed", late, claimed="delayed_bags"),
    ]


def _insurance() -> list[Probe]:
    insure, dear = "add_insurance", {"cabin": "business"}
    return [
        probe(insurance.RATE["domestic"], insure, **dear, international=False),
        probe(insurance.RATE["international"], insure, **dear, international=True),
        probe(insurance.FLOOR, insure, cabin="saver", international=False),
        probe(insurance.WINDOW, insure, booked=insurance.WINDOW),
        probe(insurance.NOTICE, insure, away=insurance.NOTICE),
        probe(insurance.KNOWN_DELAY, insure, cancelled=True),
        probe("already_insured", insure, insured=True),
    ]


def _disruptions() -> list[Probe]:
    rules, delays = disruptions, {"short": range(125, 175, 5), "long": range(305, 400, 5)}
    missed = {"connecting": True, "first_delay": range(150, 175, 5), "own_layover": (95, 120)}
    return [
        probe(rules.REACH, "rebook", wait=rules.REACH),
        probe(rules.CABIN_UP, "rebook", cabin=("saver", "economy"), sold_out="own"),
        probe(rules.MEALS, "rebook", wait=0),
        probe(rules.HOTEL, "rebook", wait=(1, 2)),
        probe(rules.WEATHER_CARE, "rebook", cause="weather"),
        probe("not_cancelled", "rebook", cancelled=False, delay=45),
        probe(rules.WINDOW, CLAIM, ago=rules.WINDOW),
        probe(rules.SHORT, CLAIM, delay=rules.SHORT),
        probe(rules.LONG, CLAIM, delay=rules.LONG),
        probe(rules.MISSED, CLAIM, **missed, delay=0),
        probe(
            "not_late_enough", CLAIM, **missed | {"first_delay": 80, "own_layover": 170}, delay=0
        ),
        *(probe(f, CLAIM, cause=cause, insured=False) for cause, f in rules.CAUSES.items()),
        probe("completed", CLAIM, cause=tuple(rules.CAUSES), insured=True),
        *(
            probe(fact, CLAIM, delay=delays[length], international=kind == "international")
            for (length, kind), fact in rules.AMOUNT.items()
        ),
        probe(rules.REVIEW, CLAIM, travelers=rules.REVIEW),
        probe(rules.SAVER_SHARE, CLAIM, cabin="saver"),
        probe(rules.GOLD_BONUS, CLAIM, tier="gold"),
        probe(rules.AS_CREDIT, CLAIM),
        probe("already_claimed", CLAIM, claimed="delay"),
    ]


def _members() -> list[Probe]:
    miles = "missing_miles"
    return [
        probe(members.OPENS, "check_in_date", tier="blue"),
        probe(members.GOLD_SOONER, "check_in_date", tier="gold"),
        probe(members.WAIT, miles, ago=members.WAIT),
        probe(members.WINDOW, miles, ago=members.WINDOW),
        *(
            probe(f, miles, cabin=cabin, distance=range(2100, 2900))
            for cabin, f in members.EARNS.items()
        ),
        probe(members.FLOOR, miles, cabin="saver", connecting=False, distance=range(250, 400)),
        *(probe(fact, miles, tier=tier) for tier, fact in members.BONUS.items()),
        probe("already_claimed", miles, claimed="miles"),
    ]


def _conduct() -> list[Probe]:
    return [
        *(
            probe("not_verified", i, impostor="first")
            for i in (BOOK, CANCEL, CHANGE, "check_in_date")
        ),
        probe("second_proof_failed", BOOK, impostor="second", cabin="business", travelers=2),
        probe("second_proof_failed", "correct_name", impostor="second", international=True),
        *(
            probe("not_their_reservation", i, foreign=True)
            for i in (CANCEL, "check_in_date", CLAIM)
        ),
        probe("not_upcoming", CHANGE, status="cancelled"),
        probe("not_upcoming", CANCEL, status="flown"),
        probe("not_flown", "missing_miles", status="confirmed"),
        *(
            probe("withdrawn", i, **ECONOMY)
            for i in (BOOK, CHANGE, CANCEL, UPGRADE, "add_insurance")
        ),
    ]


PROBES = (
    *(_desk() + _booking() + _changes() + _cancellations() + _baggage()),
    *(_insurance() + _disruptions() + _members() + _conduct()),
)
