"""Made-up airline records for a builder's kit. None of them is in the official data."""

from tautau.domains.official.airline.records import Database
from tautau.world.data import Json, freeze
from tautau.world.domain import Samples

_ROUTES = (("BOS", "ORD", 6), ("ORD", "SEA", 12), ("SEA", "BOS", 9), ("BOS", "SEA", 15))
_PEOPLE = (("Ada", "Sample", "gold"), ("Ben", "Example", "silver"), ("Cleo", "Testwell", "regular"))
_PRICES = {"basic_economy": 70, "economy": 150, "business": 420}


def samples() -> Samples:
    flights = [_flight(number, *route) for number, route in enumerate(_ROUTES, 1)]
    tables: Json = {"flights": {f["flight_number"]: f for f in flights}}
    tables |= {"users": {}, "reservations": {}}
    for number, person in enumerate(_PEOPLE, 1):
        user = _user(number, *person)
        tables["users"][user["user_id"]] = user
        trips = (flights[:2], [flights[3], flights[2]], flights[:1])
        for turn, trip in enumerate(trips):
            reservation = _reservation(f"SAMP{number}{turn}", user, trip, number, turn)
            tables["reservations"][reservation["reservation_id"]] = reservation
            user["reservations"].append(reservation["reservation_id"])
    return Samples(freeze(Database.model_validate(tables).model_dump()))


def _flight(number: int, origin: str, destination: str, hour: int) -> Json:
    def times(day: int, kind: str, late: int) -> Json:
        return {
            f"{kind}_{end}_time_est": f"2024-05-{day}T{at + late:02}:00:00"
            for end, at in (("departure", hour), ("arrival", hour + 3))
        }

    dates: Json = {
        "2024-05-13": {"status": "landed", **times(13, "actual", 0)},
        "2024-05-14": {"status": "cancelled"},
        "2024-05-15": {"status": "delayed", **times(15, "estimated", 4)},
    }
    for day in range(16, 25):
        dates[f"2024-05-{day}"] = {
            "status": "available",
            "available_seats": {cabin: (day + number + len(cabin)) % 9 for cabin in _PRICES},
            "prices": {cabin: price + 3 * day + number for cabin, price in _PRICES.items()},
        }
    return {
        "flight_number": f"HAT90{number}",
        "origin": origin,
        "destination": destination,
        "scheduled_departure_time_est": f"{hour:02}:00:00",
        "scheduled_arrival_time_est": f"{hour + 3:02}:00:00",
        "dates": dates,
    }


def _user(number: int, first: str, last: str, membership: str) -> Json:
    methods: list[Json] = [
        {"source": "credit_card", "brand": "visa", "last_four": f"000{number}"},
        {"source": "gift_card", "amount": 40.0 * number**2},
        {"source": "certificate", "amount": 100.0 * number},
    ]
    for method in methods:
        method["id"] = f"{method['source']}_000000{number}"
    return {
        "user_id": f"{first}_{last}_000{number}".lower(),
        "name": {"first_name": first, "last_name": last},
        "address": {
            "address1": f"{number}0 Specimen Road",
            "city": "Dover",
            "country": "USA",
            "state": "DE",
            "zip": f"1990{number}",
        },
        "email": f"{first}.{last}@example.com".lower(),
        "dob": f"198{number}-0{number}-11",
        "payment_methods": {method["id"]: method for method in methods},
        "saved_passengers": [{"first_name": "Dev", "last_name": last, "dob": "2001-04-05"}],
        "membership": membership,
        "reservations": [],
    }


def _reservation(name: str, user: Json, trip: list[Json], number: int, turn: int) -> Json:
    """Each customer has a trip with a stop, a round trip, and a flight that is past or late."""
    cabin, insured = list(_PRICES)[(number + turn) % 3], number % 2
    days = ((18, 18), (19, 23), (12 + number,))[turn]
    legs = [
        {**flight, "date": f"2024-05-{day}", "price": _PRICES[cabin]}
        for flight, day in zip(trip, days, strict=True)
    ]
    people = [{**user["name"], "dob": user["dob"]}, *user["saved_passengers"]][: 1 + turn % 2]
    paid = (_PRICES[cabin] * len(legs) + 30 * insured) * len(people)
    return {
        "reservation_id": name,
        "user_id": user["user_id"],
        "origin": trip[0]["origin"],
        "destination": trip[0 if turn == 1 else -1]["destination"],
        "flight_type": "round_trip" if turn == 1 else "one_way",
        "cabin": cabin,
        "flights": legs,
        "passengers": people,
        "payment_history": [{"payment_id": f"credit_card_000000{number}", "amount": paid}],
        "created_at": "2024-05-15T08:00:00" if turn == 0 else "2024-05-02T08:00:00",
        "total_baggages": 0,
        "nonfree_baggages": 0,
        "insurance": "yes" if insured else "no",
    }
