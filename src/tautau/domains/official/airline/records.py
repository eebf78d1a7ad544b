"""Airline's records. Loading through these models gives the form that the official hash covers."""

from typing import Annotated, Literal

from pydantic import BaseModel, Field

from tautau.world.tools import about

Cabin = Literal["business", "economy", "basic_economy"]
Trip = Literal["round_trip", "one_way"]
Insurance = Literal["yes", "no"]


class Name(BaseModel):
    first_name: str
    last_name: str


class Address(BaseModel):
    address1: str
    address2: str | None = None
    city: str
    country: str
    state: str
    zip: str


class Passenger(BaseModel):
    first_name: Annotated[str, about("The given name.")]
    last_name: Annotated[str, about("The family name.")]
    dob: Annotated[str, about("The date of birth, as YYYY-MM-DD.")]


class Payment(BaseModel):
    payment_id: Annotated[str, about("One of the customer's payment methods.")]
    amount: Annotated[int, about("In whole dollars.")]


class CreditCard(BaseModel):
    source: Literal["credit_card"]
    id: str
    brand: str
    last_four: str


class Balance(BaseModel):
    source: Literal["gift_card", "certificate"]
    id: str
    amount: float


class User(BaseModel):
    user_id: str
    name: Name
    address: Address
    email: str
    dob: str
    payment_methods: dict[str, Annotated[CreditCard | Balance, Field(discriminator="source")]]
    saved_passengers: list[Passenger]
    membership: Literal["gold", "silver", "regular"]
    reservations: list[str]


class Available(BaseModel):
    status: Literal["available"]
    available_seats: dict[Cabin, int]
    prices: dict[Cabin, int]


class Expected(BaseModel):
    status: Literal["on time", "delayed"]
    estimated_departure_time_est: str
    estimated_arrival_time_est: str


class Flying(BaseModel):
    status: Literal["flying"]
    actual_departure_time_est: str
    estimated_arrival_time_est: str


class Landed(BaseModel):
    status: Literal["landed"]
    actual_departure_time_est: str
    actual_arrival_time_est: str


class Cancelled(BaseModel):
    status: Literal["cancelled"]


class Route(BaseModel):
    flight_number: str
    origin: str
    destination: str


class Flight(Route):
    scheduled_departure_time_est: str
    scheduled_arrival_time_est: str
    dates: dict[
        str,
        Annotated[
            Available | Expected | Flying | Landed | Cancelled, Field(discriminator="status")
        ],
    ]


class Offer(Route):
    """A flight that can be booked. `date` is given only by the one-stop search."""

    status: Literal["available"]
    scheduled_departure_time_est: str
    scheduled_arrival_time_est: str
    date: str | None
    available_seats: dict[Cabin, int]
    prices: dict[Cabin, int]


class FlightInfo(BaseModel):
    flight_number: Annotated[str, about("The flight's number: 'HAT001'.")]
    date: Annotated[str, about("The day of departure, as YYYY-MM-DD.")]


class Leg(Route):
    date: str
    price: int


class Reservation(BaseModel):
    reservation_id: str
    user_id: str
    origin: str
    destination: str
    flight_type: Trip
    cabin: Cabin
    flights: list[Leg]
    passengers: list[Passenger]
    payment_history: list[Payment]
    created_at: str
    total_baggages: int
    nonfree_baggages: int
    insurance: Insurance
    status: Literal["cancelled"] | None = None


class Airport(BaseModel):
    iata: str
    city: str


class Database(BaseModel, extra="forbid"):
    flights: dict[str, Flight]
    users: dict[str, User]
    reservations: dict[str, Reservation]
