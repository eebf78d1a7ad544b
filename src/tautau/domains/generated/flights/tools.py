"""The airline's tools enforce mechanics and never policy: they sell any layover, at any price."""

from itertools import pairwise
from typing import Annotated

from tautau.domains.generated.common.tools import (
    Cents,
    CustomerId,
    add_identity,
    add_open_case,
    add_wrap_up,
    get_customer,
)
from tautau.domains.generated.flights import records as forms
from tautau.domains.generated.flights.records import Cabin, Claim, Item, Reservation, Team
from tautau.domains.generated.flights.rulebook.book import RULEBOOK
from tautau.domains.generated.flights.rulebook.desk import DESK
from tautau.world.data import Json, digest
from tautau.world.records import Records
from tautau.world.tools import Conflict, Invalid, Toolkit, about, found

tools = Toolkit()

ReservationId = Annotated[str, about("Such as RES-12345678.")]
Code = Annotated[str, about("An airport's code, from list_airports.")]
FlightIds = Annotated[list[str], about("In the order flown.", min_length=1, max_length=2)]
_TRIP = "/v1/reservations/{reservation_id}"


def market(origin: str, destination: str, day: str) -> str:
    """The key under which the flights on sale for a route and a day are listed."""
    return f"{origin}-{destination}-{day}".upper()


@tools.read("GET /v1/airline", forms.Airline)
def get_airline(db: Records) -> Json:
    """The airline's name and today's date."""
    return found(db.get("airline", "airline"), "No airline")


@tools.read("GET /v1/airports", forms.Airports)
def list_airports(db: Records) -> Json:
    """The airports that the airline serves."""
    return {"airports": list(db.all("airports"))}


add_identity(tools, DESK, forms.Customer)


@tools.read("GET /v1/customers/{customer_id}/reservations", forms.Reservations)
def list_reservations(db: Records, customer_id: CustomerId) -> Json:
    """Read all of a customer's reservations."""
    get_customer(db, customer_id)
    return {"reservations": [r for r in db.all("reservations") if r["customer_id"] == customer_id]}


@tools.read(f"GET {_TRIP}", Reservation)
def get_reservation(db: Records, reservation_id: ReservationId) -> Json:
    """Read a reservation."""
    return found(db.get("reservations", reservation_id), "Reservation not found")


@tools.read("GET /v1/flights/{flight_id}", forms.Flight)
def get_flight(db: Records, flight_id: str) -> Json:
    """Read one flight on one day, with its status, fares and seats."""
    return found(db.get("flights", flight_id), "Flight not found")


@tools.read("GET /v1/flights", forms.Flights)
def search_flights(
    db: Records,
    origin: Code,
    destination: Code,
    travel_date: Annotated[str, about("YYYY-MM-DD.", pattern=r"^\d{4}-\d\d-\d\d$")],
) -> Json:
    """The day's flights for a route: nonstop, and to and from the airports where one can connect.
    Full and cancelled flights are among them, and no layover is checked."""
    for code in (origin, destination):
        found(db.get("airports", code.upper()), "Airport not found")
    listed = db.get("markets", market(origin, destination, travel_date)) or {"flight_ids": []}
    return {"flights": [get_flight(db, name) for name in listed["flight_ids"]]}


@tools.write("POST /v1/customers/{customer_id}/reservations", Reservation)
def book_trip(
    db: Records,
    customer_id: CustomerId,
    flight_ids: FlightIds,
    cabin: Cabin,
    travelers: Annotated[int, about("The size of the party.", ge=1, le=99)],
    bags: Annotated[int, about("Checked bags, for the whole party.", ge=0, le=999)] = 0,
    insured: bool = False,
    card_charge_cents: Cents = 0,
    gift_card_charge_cents: Cents = 0,
    travel_credit_charge_cents: Cents = 0,
) -> Json:
    """Book a trip with the member as its lead passenger, and charge the whole price."""
    customer, flights = get_customer(db, customer_id), _sellable(db, flight_ids, cabin, travelers)
    route = _route(flights)
    # The id depends on what is booked, and not on what was done before it.
    name = f"RES-{int(digest([customer_id, route])[:12], 16) % 90_000_000 + 10_000_000}"
    if db.get("reservations", name):
        raise Conflict("The customer already has a reservation for that route and day")
    ends = [
        found(db.get("airports", route[end]), "No airport") for end in ("origin", "destination")
    ]
    trip = {
        "reservation_id": name,
        "customer_id": customer_id,
        "status": "confirmed",
        "lead_passenger": customer["name"],
        "travelers": travelers,
        "cabin": cabin,
        **route,
        "international": any(end["international"] for end in ends),
        "booked_on": get_airline(db)["today"],
        "flight_ids": flight_ids,
        "fare_cents": _listed_fare(flights, cabin, travelers),
        "bags": bags,
        "special_items": [],
        "insured": insured,
        "via_agency": False,
        "changes": 0,
        "name_corrected": False,
        "bags_late_days": 0,
        "claims": [],
        "transactions": [],
    }
    _charge(
        db, trip, "booking", card_charge_cents, gift_card_charge_cents, travel_credit_charge_cents
    )
    _hold_seats(db, trip, 1)
    return db.put("reservations", name, trip)


@tools.write(f"PUT {_TRIP}/flights", Reservation)
def change_flights(
    db: Records,
    reservation_id: ReservationId,
    flight_ids: FlightIds,
    card_charge_cents: Cents = 0,
    gift_card_charge_cents: Cents = 0,
    travel_credit_charge_cents: Cents = 0,
    travel_credit_cents: Annotated[Cents, about("Given to the customer, in whole cents.")] = 0,
) -> Json:
    """Move the party to other flights at its own wish, with a net charge or with travel credit."""
    trip = _trip(db, reservation_id, "confirmed")
    charges = card_charge_cents, gift_card_charge_cents, travel_credit_charge_cents
    if any(charges) and travel_credit_cents:
        raise Invalid("Give one net amount: charges or travel credit, and not both")
    flights = _other_flights(db, trip, flight_ids, trip["cabin"])
    _charge(db, trip, "flight change", *charges)
    _pay_back(db, trip, "flight change", credit=travel_credit_cents)
    _move(db, trip, flights, trip["cabin"])
    trip["fare_cents"] = _listed_fare(flights, trip["cabin"], trip["travelers"])
    trip["changes"] += 1
    return trip


@tools.write(f"PUT {_TRIP}/cabin", Reservation)
def change_cabin(
    db: Records,
    reservation_id: ReservationId,
    cabin: Cabin,
    card_charge_cents: Cents = 0,
    gift_card_charge_cents: Cents = 0,
    travel_credit_charge_cents: Cents = 0,
) -> Json:
    """Move the party to another cabin on the same flights, and charge for it."""
    trip = _trip(db, reservation_id, "confirmed")
    flights = _other_flights(db, trip, trip["flight_ids"], cabin)
    charges = card_charge_cents, gift_card_charge_cents, travel_credit_charge_cents
    _charge(db, trip, "upgrade", *charges)
    _move(db, trip, flights, cabin)
    trip["fare_cents"] += sum(charges)
    return trip


@tools.write(f"POST {_TRIP}/rebookings", Reservation)
def rebook_trip(
    db: Records,
    reservation_id: ReservationId,
    flight_ids: FlightIds,
    cabin: Cabin,
    travel_credit_cents: Cents = 0,
) -> Json:
    """Move the party to other flights at the airline's expense, with travel credit for its care."""
    trip = _trip(db, reservation_id, "confirmed")
    _move(db, trip, _other_flights(db, trip, flight_ids, cabin), cabin)
    _pay_back(db, trip, "care", credit=travel_credit_cents)
    return trip


@tools.write(f"POST {_TRIP}/cancellation", Reservation)
def cancel_reservation(
    db: Records,
    reservation_id: ReservationId,
    card_refund_cents: Cents = 0,
    gift_card_refund_cents: Cents = 0,
    travel_credit_cents: Cents = 0,
) -> Json:
    """Cancel a reservation, and give money back in any of three ways."""
    trip = _trip(db, reservation_id, "confirmed")
    trip["status"] = "cancelled"
    _hold_seats(db, trip, -1)
    _pay_back(
        db, trip, "cancellation", card_refund_cents, gift_card_refund_cents, travel_credit_cents
    )
    return trip


@tools.write(f"POST {_TRIP}/bags", Reservation)
def add_bags(
    db: Records,
    reservation_id: ReservationId,
    bags: Annotated[int, about("How many more, for the whole party.", ge=1, le=999)],
    card_charge_cents: Cents = 0,
) -> Json:
    """Add checked bags, and charge for them."""
    trip = _trip(db, reservation_id, "confirmed")
    trip["bags"] += bags
    _charge(db, trip, "bags", card_charge_cents)
    return trip


@tools.write(f"POST {_TRIP}/special-items", Reservation)
def add_special_item(
    db: Records, reservation_id: ReservationId, item: Item, card_charge_cents: Cents = 0
) -> Json:
    """Add a pet or a piece of sports gear, and charge for it."""
    trip = _trip(db, reservation_id, "confirmed")
    _hold_seats(db, trip, -1)
    trip["special_items"].append(item)
    _hold_seats(db, trip, 1)
    _charge(db, trip, "special item", card_charge_cents)
    return trip


@tools.write(f"POST {_TRIP}/insurance", Reservation)
def add_insurance(db: Records, reservation_id: ReservationId, card_charge_cents: Cents) -> Json:
    """Insure a trip, and charge the premium."""
    trip = _trip(db, reservation_id, "confirmed")
    if trip["insured"]:
        raise Conflict("The trip is already insured")
    trip["insured"] = True
    _charge(db, trip, "insurance", card_charge_cents)
    return trip


@tools.write(f"PUT {_TRIP}/lead-passenger", Reservation)
def correct_name(
    db: Records,
    reservation_id: ReservationId,
    name: Annotated[str, about("Given and family name.", pattern=r"\S", max_length=100)],
    card_charge_cents: Cents = 0,
) -> Json:
    """Change the lead passenger's name, and charge a fee."""
    trip = _trip(db, reservation_id, "confirmed")
    trip.update(lead_passenger=" ".join(name.split()).title(), name_corrected=True)
    _charge(db, trip, "name correction", card_charge_cents)
    return trip


@tools.write(f"POST {_TRIP}/delay-compensation", Reservation)
def compensate_delay(
    db: Records,
    reservation_id: ReservationId,
    card_refund_cents: Cents = 0,
    travel_credit_cents: Cents = 0,
) -> Json:
    """Pay compensation for a late trip, to the card or as travel credit."""
    trip = _claim(db, reservation_id, "delay")
    _pay_back(db, trip, "delay", card_refund_cents, credit=travel_credit_cents)
    return trip


@tools.write(f"POST {_TRIP}/bag-claim", Reservation)
def pay_bag_claim(db: Records, reservation_id: ReservationId, card_refund_cents: Cents) -> Json:
    """Pay a claim for delayed bags to the card."""
    trip = _claim(db, reservation_id, "delayed_bags")
    _pay_back(db, trip, "delayed bags", card_refund_cents)
    return trip


@tools.write(f"POST {_TRIP}/miles", Reservation)
def credit_miles(
    db: Records,
    reservation_id: ReservationId,
    miles: Annotated[int, about("Any bonus included.", ge=1, le=10**7)],
) -> Json:
    """Credit a flown trip's miles to its member."""
    trip = _claim(db, reservation_id, "miles")
    db.edit("customers", trip["customer_id"])["miles"] += miles
    return trip


add_open_case(tools, RULEBOOK, Team)
add_wrap_up(tools, RULEBOOK)


def _trip(db: Records, reservation_id: str, status: str) -> Json:
    if (now := get_reservation(db, reservation_id)["status"]) != status:
        raise Conflict(f"The reservation is {now}, and not {status}")
    return db.edit("reservations", reservation_id)


def _claim(db: Records, reservation_id: str, claim: Claim) -> Json:
    trip = _trip(db, reservation_id, "flown")
    if claim in trip["claims"]:
        raise Conflict("That has been claimed already")
    trip["claims"].append(claim)
    return trip


def _sellable(db: Records, flight_ids: list[str], cabin: str, travelers: int) -> list[Json]:
    flights = [get_flight(db, name) for name in flight_ids]
    for first, second in pairwise(flights):
        meets = (first["destination"], first["date"]) == (second["origin"], second["date"])
        if not meets or second["departs"] <= first["arrives"]:
            raise Invalid("The second flight must leave from where the first lands, later that day")
    for flight in flights:
        if flight["status"] != "scheduled":
            raise Conflict(f"{flight['flight_id']} is {flight['status']}")
        if flight["seats"][cabin] < travelers:
            raise Conflict(f"{flight['flight_id']} lacks the seats")
    return flights


def _other_flights(db: Records, trip: Json, flight_ids: list[str], cabin: str) -> list[Json]:
    if (flight_ids, cabin) == (trip["flight_ids"], trip["cabin"]):
        raise Conflict("The party is already on those flights, in that cabin")
    flights = _sellable(db, flight_ids, cabin, trip["travelers"])
    if any(_route(flights)[end] != trip[end] for end in ("origin", "destination")):
        raise Invalid("The flights must serve the reservation's route")
    return flights


def _route(flights: list[Json]) -> Json:
    ends = {"origin": flights[0]["origin"], "destination": flights[-1]["destination"]}
    return {**ends, "travel_date": flights[0]["date"]}


def _listed_fare(flights: list[Json], cabin: str, travelers: int) -> int:
    return travelers * sum(int(flight["fares"][cabin]) for flight in flights)


def _move(db: Records, trip: Json, flights: list[Json], cabin: str) -> None:
    _hold_seats(db, trip, -1)
    trip.update(_route(flights), flight_ids=[f["flight_id"] for f in flights], cabin=cabin)
    _hold_seats(db, trip, 1)


def _hold_seats(db: Records, trip: Json, sign: int) -> None:
    """Takes the party's seats and its pets' places; with a sign of -1, gives them back."""
    for name in trip["flight_ids"]:
        flight = db.edit("flights", name)
        flight["seats"][trip["cabin"]] -= sign * trip["travelers"]
        flight["pets"] += sign * trip["special_items"].count("pet")


def _charge(
    db: Records, trip: Json, reason: str, card: int, gift: int = 0, credit: int = 0
) -> None:
    customer = get_customer(db, trip["customer_id"])
    if gift > customer["gift_card_cents"] or credit > customer["travel_credit_cents"]:
        raise Conflict("A balance is smaller than what is charged to it")
    _post(db, trip, "charge", reason, {"card": card, "gift_card": gift, "travel_credit": credit})


def _pay_back(
    db: Records, trip: Json, reason: str, card: int = 0, gift: int = 0, credit: int = 0
) -> None:
    _post(db, trip, "refund", reason, {"card": card, "gift_card": gift, "travel_credit": credit})


def _post(db: Records, trip: Json, kind: str, reason: str, parts: dict[str, int]) -> None:
    for method, cents in parts.items():
        if cents:
            entry = {"kind": kind, "method": method, "amount_cents": cents, "reason": reason}
            trip["transactions"].append(entry)
        if cents and method != "card":
            customer = db.edit("customers", trip["customer_id"])
            customer[f"{method}_cents"] += cents if kind == "refund" else -cents
