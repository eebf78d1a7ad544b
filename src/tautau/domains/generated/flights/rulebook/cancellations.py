"""Cancelling a reservation."""

from tautau.domains.generated.flights.rulebook.case import FlightCase
from tautau.domains.generated.flights.rulebook.desk import (
    as_paid,
    by_agency,
    hand_off,
    pay_back,
    share,
    trip_intent,
)
from tautau.policy.facts import Policy, Section, count, days, either, money, percent
from tautau.policy.rules import Outcome, refuse

CANCELLING = Section(
    "Cancellations",
    """A cancellation is for the whole party. What comes back of the reservation's fare is settled
by the first of these that applies. A disrupted trip, which is one with a cancelled flight or a long
enough delay, gets all of it back the way it was paid. So does a trip in its grace period. An
insured trip with a covered reason gets it back the way it was paid, less the deductible; illness is
always covered, and a change of plans or a bereavement never. Then comes any rule on bereavement,
and last the rule of the cabin. Taxes, premiums and fees stay with us, unless a rule says otherwise
of bag fees.""",
)
APPROVAL = CANCELLING.limit(
    "cancel.approval_over",
    money(2500, 4000, 100),
    "Cancelling a reservation whose fare is more than {} is handed to the refunds team.",
)
DELAY = CANCELLING.limit(
    "cancel.delay_minutes",
    count(90, 240, 5),
    "For a cancellation, a trip is disrupted if a flight of it is delayed by {} minutes or more.",
)
GRACE = CANCELLING.limit(
    "cancel.grace_days",
    days(1, 4),
    "The grace period for cancelling runs for {} after the day of booking, that last day included.",
)
GRACE_NOTICE = CANCELLING.limit(
    "cancel.grace_notice_days",
    days(5, 10),
    "The grace period for cancelling holds only while the trip is at least {} away.",
)
COVERED = {
    reason: CANCELLING.row(
        f"cancel.covered.{reason}",
        either(
            f"Insurance covers cancelling for {words}.",
            f"Insurance does not cover cancelling for {words}.",
        ),
    )
    for reason, words in {
        "work": "work",
        "jury_duty": "jury duty",
        "weather": "a bad weather forecast",
    }.items()
}
DEDUCTIBLE = CANCELLING.fact(
    "cancel.deductible", money(15, 40), "The insurance deductible is {} for each traveler."
)
BEREAVEMENT = CANCELLING.fact(
    "cancel.bereavement",
    either(
        "A Saver or Economy trip cancelled for a bereavement gets its whole fare as travel credit.",
        "A bereavement makes no difference to a cancellation.",
    ),
)
BUSINESS_FEE = CANCELLING.fact(
    "cancel.business_fee",
    money(45, 90, 5),
    "In Business, the fare goes back the way it was paid, less {} for each traveler.",
)
ECONOMY_KEPT = CANCELLING.fact(
    "cancel.economy_share",
    percent(15, 40),
    "In Economy, we keep {} of the fare, and the rest becomes travel credit.",
)
SAVER = CANCELLING.fact(
    "cancel.saver",
    either(
        "In Saver, the trip is cancelled, and none of the fare comes back.",
        "In Saver, the cancellation is refused.",
    ),
)
BAG_FEES = CANCELLING.fact(
    "cancel.bag_fees",
    either(
        "When a cancelled trip's fare goes back the way it was paid, its bag fees go with it.",
        "Bag fees never come back on a cancellation.",
    ),
)


def _as_paid(policy: Policy, case: FlightCase) -> int | None:
    """How much of the fare goes back the way it was paid, where the cabin has no say."""
    trip = case.trip
    fare: int = trip["fare_cents"]
    if any(flight["status"] == "cancelled" for flight in case.flights):
        return fare
    if (delay := max(f["delay_minutes"] for f in case.flights)) and delay >= policy[DELAY]:
        return fare
    fresh = case.days_since(trip["booked_on"]) <= policy[GRACE]
    if fresh and case.days_to_go >= policy[GRACE_NOTICE]:
        return fare
    if trip["insured"]:
        reason = case.detail("cancel_reason")
        if reason == "illness" or (reason in COVERED and policy[COVERED[reason]]):
            return fare - int(trip["travelers"]) * policy[DEDUCTIBLE]
    return None


def cancel_trip(policy: Policy, case: FlightCase) -> Outcome:
    trip = case.trip
    if stopped := by_agency(policy, case):
        return stopped
    fare = trip["fare_cents"]
    if fare > policy[APPROVAL]:
        return hand_off(policy, case, "refunds", "needs_approval")
    cents = _as_paid(policy, case)
    if cents is None and trip["cabin"] == "business":
        cents = fare - trip["travelers"] * policy[BUSINESS_FEE]
    if cents is not None:
        if (fees := case.charged(reason="bags")) and policy[BAG_FEES]:
            cents += fees
        return pay_back(policy, case, as_paid(policy, case, cents), "cancel_reservation")
    if case.detail("cancel_reason") == "bereavement" and policy[BEREAVEMENT]:
        credit = fare
    elif trip["cabin"] == "economy":
        credit = fare - share(policy, fare, ECONOMY_KEPT)
    elif policy[SAVER]:
        credit = 0
    else:
        return refuse("saver_fare")
    return pay_back(policy, case, {"travel_credit": credit}, "cancel_reservation")


INTENTS = (
    trip_intent(
        cancel_trip,
        "confirmed",
        ("cancel_reason",),
        ("I have to cancel my trip.", "I won't be flying after all; please call it off."),
        "Call `cancel_reservation`.",
        ("agency_booking", "needs_approval", "saver_fare"),
        {
            "needs_approval": "the fare is above what this desk may refund",
            "saver_fare": "a Saver trip cannot be cancelled for that",
        },
    ),
)
