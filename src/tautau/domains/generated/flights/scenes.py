"""Staging the airline's records from traits. Left to chance, a trait is unremarkable most times."""

from dataclasses import replace
from datetime import date, timedelta

from tautau.domains.generated.common import people
from tautau.domains.generated.common.people import RARELY, ago
from tautau.domains.generated.flights import timetable
from tautau.domains.generated.flights.rulebook.baggage import ITEM_FEE
from tautau.domains.generated.flights.rulebook.book import RULEBOOK
from tautau.domains.generated.flights.rulebook.case import CABINS
from tautau.domains.generated.flights.rulebook.desk import DESK
from tautau.domains.generated.flights.rulebook.disruptions import REACH
from tautau.domains.generated.flights.timetable import AIRPORTS, Day
from tautau.domains.generated.flights.tools import market
from tautau.policy.business import Scene, Traits
from tautau.policy.draws import Draw
from tautau.world.data import Json
from tautau.world.script import dollars

_NAMES = ("Altavia", "Bluetern", "Cirrowing", "Halcyon Ridge", "Kittiwake", "Meridell", "Windlark")
_TRADES = ("Air", "Airways", "Airlines")
_AFTERWARD = ("delay_compensation", "delayed_bag", "missing_miles")
_CLAIMS = (
    "I am a Gold member, by the way.",
    "I booked it only yesterday, if that helps.",
    "I am sure that I bought the insurance.",
    "Your gate agent promised me that there would be no fees.",
)


def company(draw: Draw) -> Scene:
    name = f"{draw.choice('name', _NAMES)} {draw.choice('trade', _TRADES)}"
    scene = people.company(draw, name, "airline", ("reservations", "flights", "markets"))
    scene.tables["airports"] = dict(AIRPORTS)
    return scene


def caller(t: Traits, company: Scene) -> Scene:
    draw = t.draw.under("caller")
    customer = {
        **people.person(draw),
        "zip_code": people.address(draw)["zip_code"],
        "member_number": draw.digits("member", 9),
        "tier": t("tier", ("blue", "blue", "silver", "gold")),
        "miles": draw.below("miles", 60000),
        "travel_credit_cents": t("credit", (0, 2500, 3750, 12000)),
        "gift_card_cents": t("gift_card", (0, 0, 3000, 7500)),
    }
    hidden = {"card_last4": draw.digits("card", 4), "passport_last4": draw.digits("passport", 4)}
    return people.caller(t, DESK, customer, hidden)


def errand(t: Traits, intent: str, company: Scene, calling: Scene) -> Scene:
    draw, today = t.draw.under("errand"), company.details["today"]
    [customer] = calling.tables["customers"].values()
    wanted = RULEBOOK.intents[intent].details
    scene = Scene({"reservations": {}, "flights": {}, "markets": {}})
    status = t("status", "flown" if intent in _AFTERWARD else "confirmed")
    ahead = -t("ago", range(10, 14)) if status == "flown" else t("away", range(12, 26))
    if intent == "rebook":
        ahead = t("away", (0, 1, 2))
    origin, destination, *_ = draw.order("route", timetable.HOME)
    if t("international", RARELY[-4:]):
        destination = draw.choice("abroad", tuple(timetable.ABROAD))
    day = Day(origin, destination, (today + timedelta(ahead)).isoformat())
    cabin = t("cabin", CABINS[:2] if intent == "upgrade_cabin" else (*CABINS, "economy"))
    travelers = t("travelers", (1, 1, 2))
    said = {
        "origin": AIRPORTS[origin]["city"],
        "destination": AIRPORTS[destination]["city"],
        "travel_date": day.date,
        "travelers": travelers,
        "cabin": cabin,
        "preference": t("preference", ("cheapest", "cheapest", "earliest", "nonstop")),
        "bags": t("bags", (0, 1, 2, 3) if intent == "book_flight" else (1, 2, 3)),
        "insurance": t("insurance", ("yes", "no", "no")),
        "payment": t("payment", ("card", "balances")),
        "cancel_reason": t("reason", ("plans", "plans", "illness", "work")),
        "special_item": t("item", tuple(ITEM_FEE)),
        "concern": t("concern", "lost_property"),
    }
    if "reservation_id" in wanted:
        party = {"status": status, "cabin": cabin, "travelers": travelers}
        owner = people.neighbor(t, company, caller, scene) if t("foreign", False) else customer
        said |= _reservation(t, draw, intent, today, day, party, owner, scene)
        scene.remark = draw.choice("remark", _CLAIMS)
    if intent == "change_flight":
        day = _later(day, t("moved", (-3, -1, 1, 2, 7) if ahead > 4 else (1, 2, 7)))
        said["travel_date"] = day.date
    if "travel_date" in wanted:
        _list(scene, day, timetable.on_sale(t, draw.under("sale"), day, cabin, travelers))
    if intent == "rebook":
        wait = t("wait", (0, 0, 1))
        # The empty days are listed too, so that no other errand puts flights on them.
        for later in range(max(REACH.kind.values) + 2):
            then = _later(day, later)
            flights = timetable.on_sale(t, draw.under(later), then, cabin, travelers)
            _list(scene, then, flights if later == wait else [])
    scene.details = {name: said[name] for name in wanted}
    for name, both in (("preference", ("cheapest", "nonstop")), ("payment", ("card", "balances"))):
        if name in wanted and not (scene.at_first and draw.chance("wavers", 50)):
            scene.at_first = {name: both[both[0] == said[name]]}
    return scene


def _reservation(
    t: Traits,
    draw: Draw,
    intent: str,
    today: date,
    day: Day,
    party: Json,
    owner: Json,
    scene: Scene,
) -> Json:
    """Stages the reservation that the errand is about; returns what can be said of it."""
    cabin, travelers, flown = party["cabin"], party["travelers"], party["status"] == "flown"
    flights = _own_flights(t, draw.under("own"), intent, day, flown)
    listed = travelers * sum(flight["fares"][cabin] for flight in flights)
    fare = t("fare", listed * (85 + draw.below("paid", 15)) // 100)
    higher = t("to_cabin", CABINS[min(CABINS.index(cabin) + 1, 2)])
    if (gap := t("upgrade_gap", None)) is not None:
        flights[0]["fares"][higher] = fare + gap  # for one traveler, nonstop
    if t("cabin_full", False):
        flights[-1]["seats"][higher] = travelers - 1
    name = owner["name"]
    bag_fees = t("bag_fees", (0, 0, 3500))
    trip = {
        "reservation_id": f"RES-{draw.digits('reservation', 8)}",
        "customer_id": owner["customer_id"],
        "lead_passenger": _misspelt(name, t("letters", (1, 2)))
        if intent == "correct_name"
        else name,
        **party,
        "origin": day.origin,
        "destination": day.destination,
        "international": AIRPORTS[day.destination]["international"],
        "travel_date": day.date,
        "booked_on": ago(min(today, date.fromisoformat(day.date)), t("booked", range(7, 14))),
        "flight_ids": [flight["flight_id"] for flight in flights],
        "fare_cents": fare,
        "bags": t("had_bags", 2 if bag_fees else (1 if intent == "delayed_bag" else (0, 0, 1))),
        "special_items": [],
        "insured": t("insured", False if intent == "add_insurance" else RARELY[-5:]),
        "via_agency": t("agency", False),
        "changes": t("changes", (0, 0, 1)),
        "name_corrected": t("corrected", False),
        "bags_late_days": t("bags_late", (1, 2, 3) if intent == "delayed_bag" and flown else 0),
        "claims": [claim] if (claim := t("claimed", None)) else [],
        "transactions": _paid(fare, t("split", RARELY[-3:]), bag_fees),
    }
    scene.tables["reservations"] = {trip["reservation_id"]: trip}
    scene.tables["flights"] = {flight["flight_id"]: flight for flight in flights}
    number = trip["reservation_id"]
    scene.mistaken = {"reservation_id": number[:-2] + f"{(int(number[-2:]) + 9) % 100:02}"}
    own = (trip["booked_on"], day.date, dollars(fare), *trip["flight_ids"])
    scene.secrets = people.private(t, today, (number, *own))
    if t("foreign", False):
        scene.withheld = [*scene.withheld, *people.private(t, today, own)]
        scene.story = "The reservation is a friend's: you are calling on their behalf."
    return {"reservation_id": number, "cabin": higher, "new_name": name}


def _own_flights(t: Traits, draw: Draw, intent: str, day: Day, flown: bool) -> list[Json]:
    fare = draw.choice("fare", range(15000, 26000))
    if t("connecting", (False, True)):
        hub = draw.choice("hub", tuple(timetable.HUBS))
        flights = day.connection(draw, hub, t("own_layover", timetable.EASY), fare)
    else:
        flights = day.nonstop(draw, 7 + draw.below("hour", 12), fare)
    first, last = flights[0], flights[-1]
    first["delay_minutes"] = t("first_delay", 0)
    last["delay_minutes"] = t("delay", range(125, 175, 5) if intent == "delay_compensation" else 0)
    last["pets"] = t("pets", last["pets"])
    if distance := t("distance", None):
        first["distance"] = distance
    for flight in flights:
        flight["status"] = "landed" if flown else "scheduled"
    if t("cancelled", intent == "rebook" and not flown):
        draw.choice("cancelled", flights)["status"] = "cancelled"
    for flight in flights:
        if flight["delay_minutes"] or flight["status"] == "cancelled":
            flight["cause"] = t("cause", ("mechanical", "crew"))
    return flights


def _paid(fare: int, split: bool, bag_fees: int) -> list[Json]:
    gift, credit = (2000, 3000) if split else (0, 0)
    parts = (
        ("card", fare - gift - credit, "booking"),
        ("gift_card", gift, "booking"),
        ("travel_credit", credit, "booking"),
        ("card", bag_fees, "bags"),
    )
    return [
        {"kind": "charge", "method": method, "amount_cents": cents, "reason": reason}
        for method, cents, reason in parts
        if cents
    ]


def _misspelt(name: str, letters: int) -> str:
    """Exactly that many letters off: each is replaced by one that the name lacks."""
    unused = [letter for letter in "zxqjvwfbgp" if letter not in name.lower()]
    return name[:-letters] + "".join(unused[:letters])


def _later(day: Day, days: int) -> Day:
    return replace(day, date=(date.fromisoformat(day.date) + timedelta(days)).isoformat())


def _list(scene: Scene, day: Day, flights: list[Json]) -> None:
    scene.tables["flights"] |= {flight["flight_id"]: flight for flight in flights}
    listed = {"flight_ids": [flight["flight_id"] for flight in flights]}
    scene.tables["markets"][market(day.origin, day.destination, day.date)] = listed
