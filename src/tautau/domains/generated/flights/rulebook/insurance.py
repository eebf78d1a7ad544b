"""Selling travel insurance. What it covers is with the rules that it bends."""

from tautau.domains.generated.common.desk import Record
from tautau.domains.generated.flights.rulebook.case import FlightCase, haul
from tautau.domains.generated.flights.rulebook.desk import share, too_late, trip_intent
from tautau.policy.facts import Policy, Section, days, either, money, percent
from tautau.policy.rules import Outcome, Write, do, refuse

INSURANCE = Section(
    "Insurance",
    """Insurance covers the whole party. Its premium is a share of the party's fare, with a floor.
It can always be bought with a new booking: the conditions are only for adding it later.""",
)
RATE = {
    kind: INSURANCE.row(
        f"insurance.rate.{kind}",
        percent(low, low + 4),
        f"The premium for {words} trip is {{}} of the party's fare.",
    )
    for kind, words, low in (
        ("domestic", "a domestic", 4),
        ("international", "an international", 9),
    )
}
FLOOR = INSURANCE.fact(
    "insurance.minimum", money(12, 22), "The premium is never less than {} for each traveler."
)
WINDOW = INSURANCE.limit(
    "insurance.window", days(14, 30), "Insurance can be added within {} of the day of booking."
)
NOTICE = INSURANCE.limit(
    "insurance.notice_days",
    days(3, 10),
    "Insurance can be added only if the trip is at least {} away.",
)
KNOWN_DELAY = INSURANCE.fact(
    "insurance.known_disruption",
    either(
        "Insurance can be added even when a flight of the trip is already delayed or cancelled.",
        "Insurance cannot be added once a flight of the trip is delayed or cancelled.",
    ),
)


def premium(policy: Policy, trip: Record) -> int:
    cents = share(policy, trip["fare_cents"], RATE[haul(trip["international"])])
    return max(cents, int(trip["travelers"]) * policy[FLOOR])


def add_insurance(policy: Policy, case: FlightCase) -> Outcome:
    trip = case.trip
    if trip["insured"]:
        return refuse("already_insured")
    if refusal := too_late(case, trip["booked_on"], policy[WINDOW]):
        return refusal
    if case.days_to_go < policy[NOTICE]:
        return refuse("too_close")
    troubled = any(f["status"] == "cancelled" or f["delay_minutes"] for f in case.flights)
    if troubled and not policy[KNOWN_DELAY]:
        return refuse("known_disruption")
    return do(Write("add_insurance", {**case.booking, "card_charge_cents": premium(policy, trip)}))


INTENTS = (
    trip_intent(
        add_insurance,
        "confirmed",
        (),
        ("I'd like to insure a trip that I have booked.", "Can I still get cover for my journey?"),
        "Call `add_insurance`.",
        ("already_insured", "outside_window", "too_close", "known_disruption"),
        {
            "already_insured": "the trip is insured",
            "known_disruption": "a flight is already delayed or cancelled",
        },
    ),
)
