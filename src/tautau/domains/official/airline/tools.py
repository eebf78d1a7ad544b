"""Airline's tools. Their order, short messages and the order of their checks are the original's."""

from collections.abc import Iterator
from typing import Annotated, Any

from pydantic import BaseModel

from tautau.domains.official import common
from tautau.domains.official.airline.records import (
    Airport,
    Balance,
    Cabin,
    FlightInfo,
    Insurance,
    Offer,
    Passenger,
    Payment,
    Reservation,
    Trip,
    User,
)
from tautau.domains.official.common import Listing, formed
from tautau.world.data import Json, thaw
from tautau.world.records import Records
from tautau.world.tools import Conflict, ToolError, Toolkit, about, found

tools = Toolkit(checked=False)

NOW = "2024-05-15T15:00:00"
BAG_FEE, INSURANCE_FEE = 50, 30
# Quirk.THREE_IDS
NEW_RESERVATIONS = ("HATHAT", "HATHAU", "HATHAV")
NEW_CERTIFICATES = ("certificate_3221322", "certificate_3221323", "certificate_3221324")
AIRPORTS = (
    "SFO San Francisco, JFK New York, LAX Los Angeles, ORD Chicago, DFW Dallas, DEN Denver, "
    "SEA Seattle, ATL Atlanta, MIA Miami, BOS Boston, PHX Phoenix, IAH Houston, LAS Las Vegas, "
    "MCO Orlando, EWR Newark, CLT Charlotte, MSP Minneapolis, DTW Detroit, PHL Philadelphia, "
    "LGA LaGuardia"
)

UserId = Annotated[str, about("A customer's id: 'jane_roe_123'.")]
ReservationId = Annotated[str, about("A reservation's id, of six letters and digits.")]
Origin = Annotated[str, about("The IATA code of the airport of departure: 'SFO'.")]
Destination = Annotated[str, about("The IATA code of the airport of arrival: 'JFK'.")]
Day = Annotated[str, about("The day of departure, as YYYY-MM-DD.")]
CabinChoice = Annotated[Cabin, about("The cabin, which is the same on every flight.")]
Passengers = Annotated[list[Passenger | Json], about("Everyone who flies.")]
Bags = Annotated[int, about("How many checked bags there are in all.")]
PaidBags = Annotated[int, about("How many of those are beyond the free allowance.")]
MethodId = Annotated[str, about("A credit card or gift card of the customer: 'gift_card_0000000'.")]


@tools.write("POST /v1/reservations", Reservation)
def book_reservation(
    db: Records,
    user_id: UserId,
    origin: Origin,
    destination: Destination,
    flight_type: Annotated[Trip, about("Whether the customer flies back.")],
    cabin: CabinChoice,
    flights: Annotated[list[FlightInfo | Json], about("Every flight, in the order flown.")],
    passengers: Passengers,
    payment_methods: Annotated[
        list[Payment | Json], about("What each method pays. Together they must pay the price.")
    ],
    total_baggages: Bags,
    nonfree_baggages: PaidBags,
    insurance: Annotated[Insurance, about("Whether the trip is insured.")],
) -> Json:
    """Book a trip and take the payment."""
    wanted, people = _each(FlightInfo, flights), _each(Passenger, passengers)
    payments = _each(Payment, payment_methods)
    user = _user(db, user_id)
    new_id = next((name for name in NEW_RESERVATIONS if not db.get("reservations", name)), None)
    if new_id is None:
        raise Conflict("Too many reservations")
    given = {
        "reservation_id": new_id,
        "user_id": user_id,
        "origin": origin,
        "destination": destination,
        "flight_type": flight_type,
        "cabin": cabin,
        "flights": [],
        "passengers": people,
        "payment_history": payments,
        "created_at": NOW,
        "total_baggages": total_baggages,
        "nonfree_baggages": nonfree_baggages,
        "insurance": insurance,
    }
    reservation = formed(Reservation, given)
    legs = reservation["flights"] = [_leg(db, flight, cabin, len(people)) for flight in wanted]
    each = _fare(legs) + (INSURANCE_FEE if insurance == "yes" else 0)
    _pay_in_parts(user, payments, each * len(people) + BAG_FEE * nonfree_baggages)
    for leg in legs:
        day = db.edit("flights", leg["flight_number"])["dates"][leg["date"]]
        day["available_seats"][cabin] -= len(people)
    user["reservations"].append(new_id)
    return db.put("reservations", new_id, reservation)


tools.read()(common.calculate)


@tools.write("POST /v1/reservations/{reservation_id}/cancellations", Reservation)
def cancel_reservation(db: Records, reservation_id: ReservationId) -> Json:
    """Cancel a reservation whole, and refund each of its payments."""
    reservation = _reservation(db, reservation_id)
    history = reservation["payment_history"]
    history += [{**paid, "amount": -paid["amount"]} for paid in history]  # Quirk.NOTHING_RELEASED
    reservation["status"] = "cancelled"
    return reservation


@tools.read("GET /v1/reservations/{reservation_id}", Reservation)
def get_reservation_details(db: Records, reservation_id: ReservationId) -> Json:
    """Read a reservation: its flights, passengers, bags and payments."""
    return _reservation(db, reservation_id)


@tools.read("GET /v1/customers/{user_id}", User)
def get_user_details(db: Records, user_id: UserId) -> Json:
    """Read a customer's profile, with their payment methods and reservation ids."""
    return _user(db, user_id)


@tools.read("GET /v1/airports", Listing[Airport])
def list_all_airports(db: Records) -> list[Json]:
    """List the code and city of every airport that is served."""
    return [{"iata": airport[:3], "city": airport[4:]} for airport in AIRPORTS.split(", ")]


@tools.read("GET /v1/flights/search/direct", Listing[Offer])
def search_direct_flight(
    db: Records, origin: Origin, destination: Destination, date: Day
) -> list[Json]:
    """Find the nonstop flights that can be booked between two airports on a day."""
    return [offer | {"date": None} for offer in _offers(db, origin, destination, date)]


@tools.read("GET /v1/flights/search/one-stop", Listing[tuple[Offer, Offer]])
def search_onestop_flight(
    db: Records, origin: Origin, destination: Destination, date: Day
) -> list[list[Json]]:
    """Find the pairs of connecting flights that can be booked between two airports on a day."""
    pairs = []
    for first in _offers(db, origin, None, date):
        lands = first["scheduled_arrival_time_est"]  # Quirk.TIMES_AS_TEXT
        day = f"2024-05-{int(date[-2:]) + 1}" if "+1" in lands else date
        onward = _offers(db, first["destination"], destination, day)
        pairs += [[first, then] for then in onward if then["scheduled_departure_time_est"] >= lands]
    return pairs


@tools.write("POST /v1/customers/{user_id}/certificates")
def send_certificate(
    db: Records, user_id: UserId, amount: Annotated[int, about("In whole dollars.")]
) -> str:
    """Give a customer a travel certificate. It cannot be taken back."""
    methods = _user(db, user_id)["payment_methods"]
    new_id = next((name for name in NEW_CERTIFICATES if name not in methods), None)
    if new_id is None:
        raise Conflict("Too many certificates")
    methods[new_id] = formed(Balance, {"source": "certificate", "id": new_id, "amount": amount})
    return f"Certificate {new_id} added to user {user_id} with amount {amount}."


tools.read(common.TRANSFERS)(common.transfer_to_human_agents)


@tools.write("PUT /v1/reservations/{reservation_id}/baggage", Reservation)
def update_reservation_baggages(
    db: Records,
    reservation_id: ReservationId,
    total_baggages: Bags,
    nonfree_baggages: PaidBags,
    payment_id: MethodId,
) -> Json:
    """Set a reservation's numbers of bags, and charge for each paid bag that is added."""
    reservation = _reservation(db, reservation_id)
    added = max(0, nonfree_baggages - reservation["nonfree_baggages"])
    _charge(db, reservation, payment_id, BAG_FEE * added)
    reservation.update(total_baggages=total_baggages, nonfree_baggages=nonfree_baggages)
    return reservation


@tools.write("PUT /v1/reservations/{reservation_id}/flights", Reservation)
def update_reservation_flights(
    db: Records,
    reservation_id: ReservationId,
    cabin: CabinChoice,
    flights: Annotated[
        list[FlightInfo | Json],
        about("The whole new itinerary in order, with the flights that stay as they are."),
    ],
    payment_id: MethodId,
) -> Json:
    """Change a reservation's flights or cabin, and charge or refund the difference."""
    wanted = _each(FlightInfo, flights)
    reservation = _reservation(db, reservation_id)
    old, people = reservation["flights"], len(reservation["passengers"])
    # A flight that stays, in the same cabin, keeps the price that was paid for it.
    kept = {_which(leg): leg for leg in reversed(old) if cabin == reservation["cabin"]}
    legs = [kept.get(_which(flight)) or _leg(db, flight, cabin, people) for flight in wanted]
    _charge(db, reservation, payment_id, (_fare(legs) - _fare(old)) * people)
    reservation.update(flights=legs, cabin=cabin)
    return reservation


@tools.write("PUT /v1/reservations/{reservation_id}/passengers", Reservation)
def update_reservation_passengers(
    db: Records, reservation_id: ReservationId, passengers: Passengers
) -> Json:
    """Replace a reservation's passengers with as many others."""
    people = _each(Passenger, passengers)
    reservation = _reservation(db, reservation_id)
    if len(people) != len(reservation["passengers"]):
        raise ToolError("Number of passengers does not match")
    reservation["passengers"] = thaw(people)
    return reservation


@tools.read("GET /v1/flights/{flight_number}/status")
def get_flight_status(
    db: Records, flight_number: Annotated[str, about("The flight's number: 'HAT001'.")], date: Day
) -> str:
    """Whether a flight is available, on time, delayed, flying, landed or cancelled on a day."""
    return str(_flight(db, flight_number, date)[1]["status"])


def _each(kind: type[BaseModel], given: Any) -> Any:
    """Objects are given their form. Anything else goes on as it is (Quirk.UNCHECKED_ARGUMENTS)."""
    if all(isinstance(item, dict) for item in given):
        return [formed(kind, item) for item in given]
    return given


def _user(db: Records, user_id: str) -> Json:
    found(db.get("users", user_id), f"User {user_id} not found")
    return db.edit("users", user_id)


def _reservation(db: Records, reservation_id: str) -> Json:
    found(db.get("reservations", reservation_id), f"Reservation {reservation_id} not found")
    return db.edit("reservations", reservation_id)


def _flight(db: Records, number: str, date: str) -> tuple[Json, Json]:
    """The flight, and its state on that day."""
    flight = found(db.get("flights", number), f"Flight {number} not found")
    return flight, found(flight["dates"].get(date), f"Flight {number} not found on date {date}")


def _route(flight: Json) -> Json:
    return {name: flight[name] for name in ("flight_number", "origin", "destination")}


def _which(flight: Json) -> tuple[str, str]:
    return flight["flight_number"], flight["date"]


def _fare(legs: list[Json]) -> int:
    return sum(leg["price"] for leg in legs)


def _leg(db: Records, wanted: Json, cabin: str, people: int) -> Json:
    number, date = _which(wanted)
    flight, day = _flight(db, number, date)
    if day["status"] != "available":
        raise Conflict(f"Flight {number} not available on date {date}")
    if day["available_seats"][cabin] < people:
        raise Conflict(f"Not enough seats on flight {number}")
    return {**_route(flight), "date": date, "price": day["prices"][cabin]}


def _offers(db: Records, origin: str | None, destination: str | None, date: str) -> Iterator[Json]:
    """None stands for any airport."""
    for flight in db.all("flights"):
        if origin in (None, flight["origin"]) and destination in (None, flight["destination"]):
            day = flight["dates"].get(date)
            if day and day["status"] == "available":
                details = {**flight, **day, "date": date}
                yield {name: details[name] for name in Offer.model_fields}


def _pay_in_parts(user: Json, payments: list[Json], price: int) -> None:
    methods = user["payment_methods"]
    for part in payments:
        name = part["payment_id"]
        method = found(methods.get(name), f"Payment method {name} not found")
        if "amount" in method and method["amount"] < part["amount"]:
            raise ToolError(f"Not enough balance in payment method {name}")
    if (paid := sum(part["amount"] for part in payments)) != price:
        raise ToolError(f"Payment amount does not add up, total price is {price}, but paid {paid}")
    for part in payments:
        name = part["payment_id"]
        method = found(methods.get(name), f"Payment method {name} is already spent")
        if method["source"] == "gift_card":
            method["amount"] -= part["amount"]
        elif method["source"] == "certificate":
            del methods[name]  # Quirk.WHOLE_CERTIFICATE


def _charge(db: Records, reservation: Json, method_id: str, amount: int) -> None:
    """A negative amount is a refund."""
    methods = _user(db, reservation["user_id"])["payment_methods"]
    method = found(methods.get(method_id), "Payment method not found")
    if method["source"] == "certificate":
        raise ToolError("Certificate cannot be used to update reservation")
    if method["source"] == "gift_card":
        if method["amount"] < amount:
            raise ToolError("Gift card balance is not enough")
        method["amount"] -= amount
    if amount:
        entry = formed(Payment, {"payment_id": method_id, "amount": amount})
        reservation["payment_history"].append(entry)
