"""Changing a reservation: its flights, its cabin, or the name on it."""

from tautau.domains.generated.flights.rulebook.case import CABINS, FlightCase
from tautau.domains.generated.flights.rulebook.desk import (
    DESK,
    by_agency,
    pay_back,
    purchase,
    share,
    trip_intent,
)
from tautau.domains.generated.flights.rulebook.search import Wanted, best_offer, fare, has_room
from tautau.policy.facts import Policy, Section, count, days, either, money, percent
from tautau.policy.rules import Outcome, Write, do, refuse

CHANGES = Section(
    "Flight changes",
    """A change moves the whole party to another date, on the same route and in the same cabin. The
new fare is one traveler's fare times the number of travelers, with no party discount. The customer
owes the change fee, plus what the new fare exceeds the reservation's fare by. Rules on how far away
the trip is look at the date that it has before the change.""",
)
SAVER = CHANGES.fact(
    "changes.saver",
    either(
        "Members of any tier can change a Saver trip.",
        "Only Silver and Gold members can change a Saver trip.",
    ),
)
MOST = CHANGES.limit(
    "changes.maximum", count(2, 4), "A reservation can have its flights changed at most {} times."
)
SPAN = CHANGES.limit(
    "changes.span_days",
    days(20, 60, 5),
    "A change can move a trip by at most {}, either earlier or later.",
)
FEE = {
    cabin: CHANGES.row(
        f"changes.fee.{cabin}",
        money(low, low + 25, 5),
        f"The change fee in {cabin.title()} is {{}} for each traveler.",
    )
    for cabin, low in zip(CABINS, (70, 40, 10), strict=True)
}
FREE_DAYS = CHANGES.limit(
    "changes.free_days", days(30, 60), "There is no change fee if the trip is at least {} away."
)
LATE_DAYS = CHANGES.limit(
    "changes.late_days", days(2, 7), "A flight change is late if the trip is {} away or less."
)
LATE_EXTRA = CHANGES.fact(
    "changes.late_surcharge",
    percent(15, 60),
    "For a late flight change, the whole party's change fee goes up by {}.",
)
GOLD = CHANGES.fact(
    "changes.gold",
    either("Gold members pay no change fee.", "Gold members pay the change fee like anyone else."),
)
INSURED = CHANGES.fact(
    "changes.insured",
    either(
        "The first flight change of an insured trip has no change fee.",
        "Insurance makes no difference to the change fee.",
    ),
)
CHEAPER = CHANGES.fact(
    "changes.cheaper",
    either(
        "If the new fare is lower, the saving goes against the change fee, and any that is left "
        "becomes travel credit.",
        "If the new fare is lower, the saving is forfeited, and any change fee is due in full.",
    ),
)


def _change_fee(policy: Policy, case: FlightCase) -> int:
    trip = case.trip
    if (
        case.days_to_go >= policy[FREE_DAYS]
        or (case.tier == "gold" and policy[GOLD])
        or (trip["insured"] and not trip["changes"] and policy[INSURED])
    ):
        return 0
    cents: int = trip["travelers"] * policy[FEE[trip["cabin"]]]
    return cents + (share(policy, cents, LATE_EXTRA) if case.days_to_go <= policy[LATE_DAYS] else 0)


def change_flight(policy: Policy, case: FlightCase) -> Outcome:
    trip = case.trip
    if stopped := by_agency(policy, case):
        return stopped
    if trip["cabin"] == "saver" and case.tier == "blue" and not policy[SAVER]:
        return refuse("saver_fare")
    if trip["changes"] and trip["changes"] >= policy[MOST]:
        return refuse("too_many_changes")
    day = case.detail("travel_date")
    if abs(case.days_since(day) + case.days_to_go) > policy[SPAN]:
        return refuse("too_far_apart")
    offer = best_offer(policy, case, Wanted.like(trip, travel_date=day), case.detail("preference"))
    if offer is None:
        return refuse("no_flights")
    difference = offer.fare * trip["travelers"] - trip["fare_cents"]
    if difference < 0 and not policy[CHEAPER]:
        difference = 0
    cents, flights = difference + _change_fee(policy, case), {"flight_ids": offer.flight_ids}
    if cents < 0:
        return pay_back(policy, case, {"travel_credit": -cents}, "change_flights", **flights)
    return purchase(policy, case, cents, "change_flights", case.booking | flights)


UPGRADES = Section(
    "Upgrades",
    """An upgrade moves the whole party to a higher cabin on the same flights, and each flight needs
seats for all. It costs today's fare in that cabin (with any discount for connecting, and no party
discount) times the number of travelers, less the reservation's fare. It has no change fee.""",
)
UPGRADE_NOTICE = UPGRADES.limit(
    "upgrades.notice_days",
    days(1, 4),
    "An upgrade can be sold only if the trip is at least {} away.",
)
LEAP = UPGRADES.fact(
    "upgrades.from_saver",
    either(
        "A Saver trip can be upgraded to Economy or straight to Business.",
        "A Saver trip can be upgraded to Economy only.",
    ),
)
GOLD_OFF = UPGRADES.fact(
    "upgrades.gold_discount", percent(10, 30), "Gold members get {} off the cost of an upgrade."
)
FLOOR = UPGRADES.fact(
    "upgrades.minimum",
    money(25, 60, 5),
    "After any discount, an upgrade never costs less than {} for each traveler.",
)


def upgrade_cabin(policy: Policy, case: FlightCase) -> Outcome:
    trip = case.trip
    if stopped := by_agency(policy, case):
        return stopped
    cabin, travelers = case.detail("cabin"), trip["travelers"]
    steps = CABINS.index(cabin) - CABINS.index(trip["cabin"])
    if steps < 1:
        return refuse("not_an_upgrade")
    if case.days_to_go < policy[UPGRADE_NOTICE]:
        return refuse("too_close")
    if steps > 1 and not policy[LEAP]:
        return refuse("saver_fare")
    if not all(has_room(flight, cabin, travelers) for flight in case.flights):
        return refuse("cabin_full")
    cents = max(0, fare(policy, case.flights, cabin) * travelers - trip["fare_cents"])
    cents -= share(policy, cents, GOLD_OFF) if case.tier == "gold" else 0
    cents = max(cents, travelers * policy[FLOOR])
    return purchase(policy, case, cents, "change_cabin", {**case.booking, "cabin": cabin})


NAMES = Section(
    "Name corrections",
    """We mend the spelling of the lead passenger's name, and never give a ticket to someone else.
The size of a correction is the fewest letters that must be added, removed or replaced to turn the
old name into the new one, whatever their case.""",
)
NAME_ONCE = NAMES.fact(
    "names.once",
    either(
        "A reservation's name can be corrected only once.",
        "A name that has been corrected before can be corrected again.",
    ),
)
LETTERS = NAMES.limit(
    "names.letters", count(2, 4), "A name correction may change at most {} letters."
)
NAME_PROOF = NAMES.fact(
    "names.second_proof",
    either(
        "Every name correction needs the second proof of identity.",
        "A name correction needs the second proof of identity only on an international trip.",
    ),
)
NAME_FREE_DAYS = NAMES.limit(
    "names.free_days", days(1, 6), "A name correction is free within {} of the day of booking."
)
NAME_FEE = NAMES.fact("names.fee", money(15, 50, 5), "A name correction that is not free costs {}.")


def _distance(old: str, new: str) -> int:
    row = list(range(len(new) + 1))
    for at, was in enumerate(old, 1):
        above, row = row, [at]
        for place, now in enumerate(new):
            row.append(min(above[place] + (was != now), above[place + 1] + 1, row[-1] + 1))
    return row[-1]


def correct_name(policy: Policy, case: FlightCase) -> Outcome:
    trip, name = case.trip, case.detail("new_name")
    if trip["name_corrected"] and policy[NAME_ONCE]:
        return refuse("already_corrected")
    if _distance(trip["lead_passenger"].lower(), name.lower()) > policy[LETTERS]:
        return refuse("different_person")
    if (trip["international"] or policy[NAME_PROOF]) and DESK.fails_second_proof(policy, case):
        return refuse("second_proof_failed")
    free = case.days_since(trip["booked_on"]) <= policy[NAME_FREE_DAYS]
    cents = 0 if free else policy[NAME_FEE]
    return do(Write("correct_name", {**case.booking, "name": name, "card_charge_cents": cents}))


INTENTS = (
    trip_intent(
        change_flight,
        "confirmed",
        ("travel_date", "preference", "payment"),
        ("I need to move my trip to another day.", "Can I change the date of my flight?"),
        "Find the trip on the new date that fits the customer's `preference`, and call "
        "`change_flights`.",
        (
            *("agency_booking", "saver_fare", "too_many_changes", "too_far_apart"),
            *("no_flights", "second_proof_failed"),
        ),
        {
            "saver_fare": "this member cannot change a Saver trip",
            "too_many_changes": "the reservation has had all the changes that it may",
            "too_far_apart": "the new date is too far from the old one",
        },
    ),
    trip_intent(
        upgrade_cabin,
        "confirmed",
        ("cabin", "payment"),
        ("I'd like an upgrade on my trip.", "Can you move us to another class?"),
        "Call `change_cabin`.",
        (
            *("agency_booking", "not_an_upgrade", "too_close", "saver_fare"),
            *("cabin_full", "second_proof_failed"),
        ),
        {
            "not_an_upgrade": "that cabin is no higher than the one booked",
            "saver_fare": "a Saver trip cannot go straight to that cabin",
            "cabin_full": "a flight is cancelled, or lacks the seats in that cabin",
        },
    ),
    trip_intent(
        correct_name,
        "confirmed",
        ("new_name",),
        ("The name on my ticket is misspelled.", "I have to get the passenger's name put right."),
        "Call `correct_name`.",
        ("already_corrected", "different_person", "second_proof_failed"),
        {
            "already_corrected": "the name has been corrected before",
            "different_person": "that changes too many letters to be a correction",
        },
    ),
)
