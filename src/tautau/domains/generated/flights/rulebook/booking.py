"""New bookings."""

from dataclasses import asdict

from tautau.domains.generated.flights.rulebook.baggage import bag_price, too_many_bags
from tautau.domains.generated.flights.rulebook.case import FlightCase
from tautau.domains.generated.flights.rulebook.desk import DESK, purchase, share
from tautau.domains.generated.flights.rulebook.insurance import premium
from tautau.domains.generated.flights.rulebook.search import Wanted, best_offer
from tautau.policy.facts import Policy, Section, count, days, money, one_of, percent
from tautau.policy.rules import Outcome, refuse

BOOKING = Section(
    "New bookings",
    """The party's fare is one traveler's fare times the number of travelers, less any party
discount. The price of a booking is that, plus any tax and booking fee, plus the bags, plus any
premium for insurance. Give the customer the new reservation's id.""",
)
NOTICE = BOOKING.limit(
    "booking.notice_days", days(1, 4), "This desk books only trips that are at least {} away."
)
HORIZON = BOOKING.limit(
    "booking.horizon_days", days(200, 330, 10), "A new booking can be for at most {} ahead."
)
LARGEST = BOOKING.limit(
    "booking.largest_party",
    count(6, 9),
    "A booking for more than {} travelers is handed to the groups team.",
)
PARTY_FROM = BOOKING.limit(
    "booking.party_size",
    count(3, 5),
    "A new booking for {} or more travelers gets the party discount.",
)
PARTY_OFF = BOOKING.fact(
    "booking.party_discount", percent(3, 12), "The party discount is {} of the whole party's fare."
)
TAX = BOOKING.fact(
    "booking.international_tax",
    money(18, 45),
    "A new international booking carries a tax of {} for each traveler.",
)
FEE = BOOKING.fact("booking.fee", money(10, 30), "The booking fee is {} for each reservation.")
FEE_TIERS = BOOKING.fact(
    "booking.fee_tiers",
    one_of(
        nobody="Every tier pays the booking fee.",
        gold="Gold members pay no booking fee; Silver and Blue members pay it.",
        silver_gold="Silver and Gold members pay no booking fee; Blue members pay it.",
    ),
)


def book_flight(policy: Policy, case: FlightCase) -> Outcome:
    start, end = case.airport("origin"), case.airport("destination")
    day, travelers = case.detail("travel_date"), case.detail("travelers")
    if -case.days_since(day) < policy[NOTICE]:
        return refuse("too_close")
    if -case.days_since(day) > policy[HORIZON]:
        return refuse("too_far_ahead")
    if travelers > policy[LARGEST]:
        return DESK.hand_off(policy, case, "groups", "group_booking")
    bags = case.detail("bags")
    if too_many_bags(policy, bags, travelers):
        return refuse("too_many_bags")
    abroad = start["international"] or end["international"]
    wanted = Wanted(start["code"], end["code"], day, case.detail("cabin"), travelers, abroad)
    offer = best_offer(policy, case, wanted, case.detail("preference"))
    if offer is None:
        return refuse("no_flights")
    fare = offer.fare * travelers
    if travelers > 1 and travelers >= policy[PARTY_FROM]:
        fare -= share(policy, fare, PARTY_OFF)
    trip, insured = {**asdict(wanted), "fare_cents": fare}, case.detail("insurance") == "yes"
    cents = fare + bag_price(policy, case.tier, trip, bags)
    cents += premium(policy, trip) if insured else 0
    cents += travelers * policy[TAX] if abroad else 0
    if case.tier == "blue" or case.tier not in policy[FEE_TIERS].split("_"):
        cents += policy[FEE]
    party = {"cabin": wanted.cabin, "travelers": travelers, "bags": bags, "insured": insured}
    arguments = {**case.account, "flight_ids": offer.flight_ids, **party}
    return purchase(policy, case, cents, "book_trip", arguments, "reservation_id")


INTENTS = (
    DESK.intent(
        book_flight,
        (
            *("origin", "destination", "travel_date", "travelers", "cabin"),
            *("preference", "bags", "insurance", "payment"),
        ),
        ("I'd like to book a flight.", "I need tickets for a new trip."),
        "Find the trip that fits the customer's `preference`, and call `book_trip`.",
        (
            *("too_close", "too_far_ahead", "group_booking", "too_many_bags"),
            *("no_flights", "second_proof_failed"),
        ),
        {
            "too_far_ahead": "the date is not on sale yet",
            "group_booking": "the party is too large for this desk",
            "too_many_bags": "that is more bags than the party may have",
        },
    ),
)
