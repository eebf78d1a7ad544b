"""The forms of the airline's records, as its REST contract states them."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel

from tautau.world.tools import about

Cabin = Literal["saver", "economy", "business"]
Item = Literal["bicycle", "skis", "golf_clubs", "surfboard", "pet"]
Claim = Literal["delay", "delayed_bags", "miles"]
Team = Literal[
    "agency_desk",
    "airport",
    "baggage",
    "customer_relations",
    "groups",
    "legal",
    "rebooking",
    "refunds",
    "special_assistance",
]
Time = Annotated[str, about("As scheduled, HH:MM.")]


class Airline(BaseModel):
    name: str
    today: date


class Airport(BaseModel):
    code: str
    city: str
    international: bool


class Airports(BaseModel):
    airports: list[Airport]


class Customer(BaseModel):
    customer_id: str
    name: str
    email: str
    phone: str
    zip_code: str
    member_number: str
    tier: Literal["blue", "silver", "gold"]
    miles: int
    travel_credit_cents: int
    gift_card_cents: int


class ByCabin(BaseModel):
    saver: int
    economy: int
    business: int


class Flight(BaseModel):
    flight_id: str
    origin: str
    destination: str
    date: date
    departs: Time
    arrives: Time
    distance: Annotated[int, about("In miles.")]
    status: Literal["scheduled", "cancelled", "landed"]
    delay_minutes: Annotated[int, about("How late it is expected to be, or was.")]
    cause: Annotated[
        Literal["mechanical", "crew", "weather", "air_traffic", "strike"] | None,
        about("Of a delay or a cancellation."),
    ]
    fares: Annotated[ByCabin, about("Today's, for one traveler, in cents.")]
    seats: Annotated[ByCabin, about("Those that are free.")]
    pets: Annotated[int, about("How many are booked on it.")]


class Flights(BaseModel):
    flights: list[Flight]


class Transaction(BaseModel):
    kind: Literal["charge", "refund"]
    method: Literal["card", "gift_card", "travel_credit"]
    amount_cents: int
    reason: Annotated[str, about("Such as booking, bags or insurance.")]


class Reservation(BaseModel):
    reservation_id: str
    customer_id: str
    status: Literal["confirmed", "flown", "cancelled"]
    lead_passenger: str
    travelers: int
    cabin: Cabin
    origin: str
    destination: str
    international: bool
    travel_date: date
    booked_on: date
    flight_ids: Annotated[list[str], about("In the order flown.")]
    fare_cents: Annotated[int, about("For the whole party, without taxes, fees or extras.")]
    bags: Annotated[int, about("Checked bags, for the whole party.")]
    special_items: list[Item]
    insured: bool
    via_agency: Annotated[bool, about("A travel agency made the booking.")]
    changes: Annotated[int, about("How often the customer has changed its flights.")]
    name_corrected: bool
    bags_late_days: Annotated[int, about("How late the bags were handed over; 0 if on time.")]
    claims: Annotated[list[Claim], about("Those that have been paid or credited.")]
    transactions: list[Transaction]


class Reservations(BaseModel):
    reservations: list[Reservation]
