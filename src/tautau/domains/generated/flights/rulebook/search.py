"""Putting trips together from a day's flights, and pricing them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from tautau.domains.generated.common.desk import Record
from tautau.domains.generated.flights.rulebook.case import FlightCase, haul
from tautau.domains.generated.flights.rulebook.desk import share
from tautau.policy.facts import Policy, Section, count, either, percent

SEARCH = Section(
    "Finding a trip",
    """For a booking, a change or a rebooking, the search gives single flights, and you put the trip
together. A trip is one nonstop flight, or two flights of which the second leaves from where the
first lands. No flight of it may be cancelled, and each must have seats for the whole party in the
cabin. The layover runs from the first flight's scheduled arrival to the second's scheduled
departure. A traveler's fare is the sum of the flights' fares in the cabin, less any discount for
connecting. For `cheapest`, take the lowest fare, and of equals the first to arrive. For `earliest`,
take the first to arrive, and of equals the cheapest. For `nonstop`, take the cheapest nonstop
flight, and of equals the first to arrive: never a connection.""",
    governs=("book_flight", "change_flight", "rebook"),
)
LEAST_LAYOVER = {
    kind: SEARCH.limit(
        f"connections.minimum.{kind}",
        count(low, low + 25, 5),
        f"On {words} trip, a layover must last at least {{}} minutes.",
    )
    for kind, words, low in (
        ("domestic", "a domestic", 30),
        ("international", "an international", 60),
    )
}
MOST_LAYOVER = SEARCH.limit(
    "connections.maximum", count(180, 280, 5), "A layover may last at most {} minutes."
)
THROUGH = SEARCH.fact(
    "connections.discount",
    percent(5, 20),
    "On a connecting trip, {} comes off the sum of the two fares, worked out for one traveler.",
)
SAVER_CONNECTS = SEARCH.fact(
    "connections.saver",
    either(
        "A connecting trip can be sold in the Saver cabin.",
        "The Saver cabin is sold on nonstop flights only.",
    ),
)


@dataclass(frozen=True)
class Wanted:
    origin: str
    destination: str
    travel_date: str
    cabin: str
    travelers: int
    international: bool

    @classmethod
    def like(cls, trip: Record, **changes: str) -> "Wanted":
        merged: Record = trip | changes
        return cls(**{name: merged[name] for name in cls.__dataclass_fields__})


@dataclass(frozen=True)
class Offer:
    flight_ids: list[str]
    fare: int  # for one traveler
    arrives: str


def best_offer(policy: Policy, case: FlightCase, wanted: Wanted, preference: str) -> Offer | None:
    route = {"origin": wanted.origin, "destination": wanted.destination}
    flights = case.look("search_flights", **route, travel_date=wanted.travel_date)["flights"]
    open_ = [flight for flight in flights if has_room(flight, wanted.cabin, wanted.travelers)]
    trips = [[flight] for flight in open_ if route.items() <= flight.items()]
    if preference != "nonstop":
        trips += _connections(policy, open_, wanted)
    offers = [
        Offer([f["flight_id"] for f in trip], fare(policy, trip, wanted.cabin), trip[-1]["arrives"])
        for trip in trips
    ]
    if preference == "earliest":
        return min(offers, key=lambda offer: (offer.arrives, offer.fare), default=None)
    return min(offers, key=lambda offer: (offer.fare, offer.arrives), default=None)


def _connections(
    policy: Policy, flights: Sequence[Record], wanted: Wanted
) -> Iterator[list[Record]]:
    for first in (flight for flight in flights if flight["origin"] == wanted.origin):
        onward = {"origin": first["destination"], "destination": wanted.destination}
        for second in (flight for flight in flights if onward.items() <= flight.items()):
            if wanted.cabin == "saver" and not policy[SAVER_CONNECTS]:
                return
            least = policy[LEAST_LAYOVER[haul(wanted.international)]]
            if least <= layover(first, second) <= policy[MOST_LAYOVER]:
                yield [first, second]


def has_room(flight: Record, cabin: str, travelers: int) -> bool:
    return bool(flight["status"] != "cancelled" and flight["seats"][cabin] >= travelers)


def fare(policy: Policy, flights: Sequence[Record], cabin: str) -> int:
    cents: int = sum(flight["fares"][cabin] for flight in flights)
    return cents - share(policy, cents, THROUGH) if len(flights) > 1 else cents


def layover(first: Record, second: Record) -> int:
    return _minutes(second["departs"]) - _minutes(first["arrives"])


def _minutes(time: str) -> int:
    return 60 * int(time[:2]) + int(time[3:])
