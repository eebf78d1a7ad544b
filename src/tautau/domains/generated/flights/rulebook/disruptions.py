"""When flights go wrong: rebooking after a cancellation, and compensation for a delay."""

from datetime import date, timedelta

from tautau.domains.generated.flights.rulebook.case import CABINS, FlightCase, haul
from tautau.domains.generated.flights.rulebook.desk import (
    hand_off,
    pay_back,
    share,
    too_late,
    trip_intent,
)
from tautau.domains.generated.flights.rulebook.search import (
    LEAST_LAYOVER,
    Offer,
    Wanted,
    best_offer,
    layover,
)
from tautau.policy.facts import Policy, Section, count, days, either, money, percent
from tautau.policy.rules import Outcome, refuse

REBOOKING = Section(
    "Rebooking after we cancel a flight",
    """Rebooking is free, for agency bookings too. Search the date of travel, then each later day in
turn, and stop at the first day that has a trip. On it, take the trip that arrives first in the
party's own cabin. If no day has one, hand the request to the rebooking team. A rebooked party gets
care as travel credit: meals if they fly on the same day, and otherwise a hotel and no meals.""",
)
REACH = REBOOKING.limit(
    "rebooking.days", days(1, 3), "A rebooking can be for at most {} after the date of travel."
)
CABIN_UP = REBOOKING.fact(
    "rebooking.cabin_up",
    either(
        "On a day with no trip in the party's cabin, rebook them in the next cabin up, if that has "
        "one, before trying a later day.",
        "A party is rebooked only in its own cabin.",
    ),
)
MEALS = REBOOKING.fact("rebooking.meals", money(10, 25), "Meal credit is {} for each traveler.")
HOTEL = REBOOKING.fact(
    "rebooking.hotel",
    money(80, 160, 5),
    "Hotel credit is {} for each night of waiting, whatever the size of the party.",
)
WEATHER_CARE = REBOOKING.fact(
    "rebooking.weather",
    either(
        "Meal and hotel credit are given whatever caused the cancellation.",
        "No meal or hotel credit is given when weather caused the cancellation.",
    ),
)


def _next_trip(policy: Policy, case: FlightCase) -> tuple[int, str, Offer] | None:
    """How many days later, in which cabin, and on what."""
    trip = case.trip
    own = CABINS.index(trip["cabin"])
    wait = 0
    while not wait or wait <= policy[REACH]:
        day = (date.fromisoformat(trip["travel_date"]) + timedelta(wait)).isoformat()
        for cabin in CABINS[own : own + 2]:
            wanted = Wanted.like(trip, travel_date=day, cabin=cabin)
            offer = best_offer(policy, case, wanted, "earliest")
            if offer and (cabin == trip["cabin"] or policy[CABIN_UP]):
                return wait, cabin, offer
        wait += 1
    return None


def rebook(policy: Policy, case: FlightCase) -> Outcome:
    cancelled = [flight for flight in case.flights if flight["status"] == "cancelled"]
    if not cancelled:
        return refuse("not_cancelled")
    if not (found := _next_trip(policy, case)):
        return hand_off(policy, case, "rebooking", "no_flights")
    wait, cabin, offer = found
    care = 0
    if cancelled[0]["cause"] != "weather" or policy[WEATHER_CARE]:
        care = wait * policy[HOTEL] if wait else case.trip["travelers"] * policy[MEALS]
    moved = {"flight_ids": offer.flight_ids, "cabin": cabin}
    return pay_back(policy, case, {"travel_credit": care}, "rebook_trip", **moved)


DELAYS = Section(
    "Compensation for delays",
    """A trip is as late as its last flight. But if delays cut the layover (the scheduled one, plus
the second flight's delay, less the first's) to under the least that we may sell, the connection was
missed, and the rule on missed connections settles the kind of delay instead. The cause is that of
the first flight that was delayed. Mechanical and crew delays are always compensated. Multiply the
amount by the number of travelers, then apply any Saver share, then add any Gold bonus on the
result.""",
)
WINDOW = DELAYS.limit(
    "compensation.window",
    days(20, 45),
    "Compensation for a delay must be claimed within {} of the date of travel.",
)
SHORT = DELAYS.limit(
    "compensation.short_minutes",
    count(60, 120, 5),
    "A trip that is at least {} minutes late has a short delay; any less earns no compensation.",
)
LONG = DELAYS.limit(
    "compensation.long_minutes",
    count(180, 300, 5),
    "A trip that is at least {} minutes late has a long delay, and not a short one.",
)
MISSED = DELAYS.fact(
    "compensation.missed_connection",
    either(
        "A missed connection counts as a long delay.",
        "A missed connection counts as a short delay.",
    ),
)
CAUSES = {
    cause: DELAYS.row(
        f"compensation.cause.{cause}",
        either(
            f"A delay caused by {words} is compensated on any trip.",
            f"A delay caused by {words} is compensated only on an insured trip.",
        ),
    )
    for cause, words in {
        "weather": "weather",
        "air_traffic": "air traffic control",
        "strike": "a strike",
    }.items()
}
AMOUNT = {
    (length, kind): DELAYS.row(
        f"compensation.amount.{length}.{kind}",
        money(low, low + 45, 5),
        f"A {length} delay on {words} trip earns {{}} for each traveler.",
    )
    for length, kind, words, low in (
        ("short", "domestic", "a domestic", 25),
        ("short", "international", "an international", 75),
        ("long", "domestic", "a domestic", 100),
        ("long", "international", "an international", 200),
    )
}
REVIEW = DELAYS.limit(
    "compensation.review_party",
    count(3, 5),
    "Compensation due to a party of more than {} travelers is handed to customer relations.",
)
SAVER_SHARE = DELAYS.fact(
    "compensation.saver_share", percent(40, 80, 5), "A Saver trip gets {} of the compensation."
)
GOLD_BONUS = DELAYS.fact(
    "compensation.gold_bonus",
    percent(10, 30),
    "Gold members get a bonus of {} of the compensation.",
)
AS_CREDIT = DELAYS.fact(
    "compensation.paid_to",
    either(
        "Compensation for a delay is given as travel credit.",
        "Compensation for a delay is paid to the card.",
    ),
)


def _length(policy: Policy, case: FlightCase) -> str | None:
    first, last = case.flights[0], case.flights[-1]
    if first is not last and first["delay_minutes"] > last["delay_minutes"]:
        left = layover(first, last) + last["delay_minutes"] - first["delay_minutes"]
        if left < policy[LEAST_LAYOVER[haul(case.trip["international"])]]:
            return "long" if policy[MISSED] else "short"
    late = last["delay_minutes"]
    if not late or late < policy[SHORT]:
        return None
    return "long" if late >= policy[LONG] else "short"


def delay_compensation(policy: Policy, case: FlightCase) -> Outcome:
    trip = case.trip
    if "delay" in trip["claims"]:
        return refuse("already_claimed")
    if refusal := too_late(case, trip["travel_date"], policy[WINDOW]):
        return refusal
    if not (length := _length(policy, case)):
        return refuse("not_late_enough")
    cause = next(flight["cause"] for flight in case.flights if flight["delay_minutes"])
    if cause in CAUSES and not trip["insured"] and not policy[CAUSES[cause]]:
        return refuse("cause_not_covered")
    if trip["travelers"] > policy[REVIEW]:
        return hand_off(policy, case, "customer_relations", "needs_review")
    cents = trip["travelers"] * policy[AMOUNT[length, haul(trip["international"])]]
    cents = share(policy, cents, SAVER_SHARE) if trip["cabin"] == "saver" else cents
    cents += share(policy, cents, GOLD_BONUS) if case.tier == "gold" else 0
    way = "travel_credit" if policy[AS_CREDIT] else "card"
    return pay_back(policy, case, {way: cents}, "compensate_delay")


INTENTS = (
    trip_intent(
        rebook,
        "confirmed",
        (),
        ("You have cancelled my flight, so get me on another.", "I'm stranded and need rebooking."),
        "Call `rebook_trip`.",
        ("not_cancelled", "no_flights"),
        {"not_cancelled": "no flight of the trip is cancelled"},
    ),
    trip_intent(
        delay_compensation,
        "flown",
        (),
        ("My flight got in late, and I want compensation.", "What am I owed for being held up?"),
        "Call `compensate_delay`.",
        (
            *("already_claimed", "outside_window", "not_late_enough"),
            *("cause_not_covered", "needs_review"),
        ),
        {
            "not_late_enough": "the trip was not late enough",
            "cause_not_covered": "we do not compensate for that cause on this trip",
            "needs_review": "the party is too large for this desk to pay",
        },
    ),
)
