"""Check-in, missing miles, and matters for a person."""

from tautau.domains.generated.common.desk import days_after
from tautau.domains.generated.flights.rulebook.case import CABINS, FlightCase
from tautau.domains.generated.flights.rulebook.desk import DESK, HAND_OFFS, too_late, trip_intent
from tautau.policy.facts import Policy, Section, count, days, either, one_of, percent
from tautau.policy.rules import Outcome, Write, do, refuse
from tautau.world.gold import Tell

CHECK_IN = Section("Check-in", "Tell a customer who asks the date on which their check-in opens.")
OPENS = CHECK_IN.fact("check_in.days", days(1, 4), "Check-in opens {} before the date of travel.")
GOLD_SOONER = CHECK_IN.fact(
    "check_in.gold_days", days(1, 3), "For Gold members, check-in opens a further {} sooner."
)


def check_in_date(policy: Policy, case: FlightCase) -> Outcome:
    ahead = policy[OPENS] + (policy[GOLD_SOONER] if case.tier == "gold" else 0)
    return do(None, days_after(case.trip["travel_date"], -ahead, "date on which check-in opens"))


MILES = Section(
    "Missing miles",
    """Miles go to the member alone, whatever the size of the party. A trip earns its cabin's share
of the summed distances of its flights, raised to the minimum if it falls short. Any tier bonus is a
share of that, and is added. Round each share down to a whole mile. Tell the customer how many miles
were credited.""",
)
WAIT = MILES.limit(
    "miles.wait_days",
    days(2, 6),
    "Missing miles can be claimed from {} after the date of travel, and not before.",
)
WINDOW = MILES.limit(
    "miles.window",
    days(60, 180, 10),
    "Missing miles must be claimed within {} of the date of travel.",
)
EARNS = {
    cabin: MILES.row(
        f"miles.share.{cabin}",
        percent(low, low + 35, 5),
        f"A trip in {cabin.title()} earns {{}} of its distance in miles.",
    )
    for cabin, low in zip(CABINS, (25, 75, 125), strict=True)
}
FLOOR = MILES.fact(
    "miles.minimum", count(250, 500, 50), "Before any bonus, a trip earns at least {} miles."
)
BONUS = {
    tier: MILES.row(
        f"miles.bonus.{tier}",
        percent(low, low + 25, 5),
        f"{tier.title()} members get a bonus of {{}} of the miles.",
    )
    for tier, low in (("silver", 10), ("gold", 50))
}


def missing_miles(policy: Policy, case: FlightCase) -> Outcome:
    trip = case.trip
    if "miles" in trip["claims"]:
        return refuse("already_claimed")
    if case.days_since(trip["travel_date"]) < policy[WAIT]:
        first = days_after(trip["travel_date"], policy[WAIT], "first date for a claim")
        return refuse("too_soon", first)
    if refusal := too_late(case, trip["travel_date"], policy[WINDOW]):
        return refusal
    distance = sum(flight["distance"] for flight in case.flights)
    miles = max(distance * policy[EARNS[trip["cabin"]]] // 100, policy[FLOOR])
    miles += miles * policy[BONUS[case.tier]] // 100 if case.tier in BONUS else 0
    write = Write("credit_miles", {**case.booking, "miles": miles})
    return do(write, Tell("number", miles, "number of miles credited"))


_TEAMS = {
    "special_assistance": "the special assistance team",
    "customer_relations": "customer relations",
    "legal": "the legal team",
    "baggage": "the baggage team",
    "airport": "the airport team",
}
CONCERN_TEAM = {
    concern: HAND_OFFS.row(
        f"handoff.team.{concern}",
        one_of(**{team: _TEAMS[team] for team in teams}),
        f"{words} goes to {{}}.",
    )
    for concern, words, teams in (
        ("wheelchair", "A request for a wheelchair", ("special_assistance", "airport")),
        ("lone_child", "A child flying alone", ("special_assistance", "customer_relations")),
        ("lost_property", "Property left on board", ("baggage", "airport")),
        ("legal_threat", "A threat of legal action", ("legal", "customer_relations")),
    )
}
WHEELCHAIR_URGENT = HAND_OFFS.fact(
    "handoff.wheelchair_urgent",
    either(
        "A request for a wheelchair is an urgent case.",
        "A request for a wheelchair is a case of normal priority.",
    ),
)


def speak_to_person(policy: Policy, case: FlightCase) -> Outcome:
    concern = case.detail("concern")
    urgent = concern == "wheelchair" and policy[WHEELCHAIR_URGENT]
    return DESK.hand_off(policy, case, policy[CONCERN_TEAM[concern]], "needs_specialist", urgent)


INTENTS = (
    trip_intent(
        check_in_date,
        "confirmed",
        (),
        ("When can I check in for my flight?", "I'd like to know when my boarding pass is ready."),
        "Nothing is written but the wrap-up, as `completed`.",
    ),
    trip_intent(
        missing_miles,
        "flown",
        (),
        ("The miles for a trip never reached my account.", "I am owed miles for a flight I took."),
        "Call `credit_miles`. When refusing as `too_soon`, tell the first date for a claim.",
        ("already_claimed", "too_soon", "outside_window"),
        {
            "already_claimed": "the trip's miles have been credited",
            "too_soon": "the miles may still come by themselves",
        },
    ),
    DESK.intent(
        speak_to_person,
        ("concern",),
        ("I need to talk to a real person.", "Please pass me to one of your specialists."),
        "Always a hand-off, once the caller is verified. It is about no reservation.",
        ("needs_specialist",),
        {"needs_specialist": "the matter is one for another team"},
    ),
)
