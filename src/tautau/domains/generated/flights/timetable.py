"""The airline's fictional airports, and staging a day's flights between two of them."""

from dataclasses import dataclass

from tautau.policy.business import Traits
from tautau.policy.draws import Draw
from tautau.world.data import Json


def _airports(text: str) -> dict[str, str]:
    return dict(pair.split(":") for pair in text.split())


HUBS = _airports("MRV:Merrivale CRX:Crossholm TWK:Tarnwick")
HOME = _airports("""
    ALP:Alderport BRW:Brackenwell CDM:Caldermouth DVN:Dovenham ELS:Elmstrand FXH:Foxharbor
    GLF:Glenferris HZL:Hazelmoor IRG:Irongate JNP:Junipero KSW:Kestwater LKF:Larkfield
    NRC:Northcairn OKH:Oakhollow PNB:Pinebluff RDM:Redmarsh
""")
ABROAD = _airports("QVL:Quevalle SZR:Sanzoria UMB:Umbrasca VLK:Valkenau YSL:Ysolde ZPH:Zephyra")
AIRPORTS = {
    code: {"code": code, "city": city, "international": code in ABROAD}
    for code, city in sorted((HUBS | HOME | ABROAD).items())
}
# Layovers that every seed's rules allow, and that none's do.
EASY, TOO_SHORT, TOO_LONG = range(90, 175, 5), range(10, 25, 5), range(300, 345, 5)


@dataclass(frozen=True)
class Day:
    """A route on a date."""

    origin: str
    destination: str
    date: str

    def nonstop(self, draw: Draw, hour: int, fare: int) -> list[Json]:
        leaves = 60 * hour + 5 * draw.below("minute", 12)
        return [self._flight(draw, self.origin, self.destination, leaves, 130, fare)]

    def connection(self, draw: Draw, hub: str, layover: int, fare: int) -> list[Json]:
        leaves, part = (
            330 + 5 * draw.below("minute", 12),
            fare * (40 + draw.below("part", 20)) // 100,
        )
        onward = leaves + 75 + layover
        return [
            self._flight(draw.under("first"), self.origin, hub, leaves, 75, part),
            self._flight(draw.under("second"), hub, self.destination, onward, 85, fare - part),
        ]

    def _flight(
        self, draw: Draw, origin: str, destination: str, leaves: int, minutes: int, fare: int
    ) -> Json:
        return {
            "flight_id": f"FLT-{draw.digits('id', 7)}",
            "origin": origin,
            "destination": destination,
            "date": self.date,
            "departs": "{:02}:{:02}".format(*divmod(leaves, 60)),
            "arrives": "{:02}:{:02}".format(*divmod(leaves + minutes, 60)),
            "distance": minutes * 7 + draw.below("distance", 90),
            "status": "scheduled",
            "delay_minutes": 0,
            "cause": None,
            "fares": {"saver": fare * 7 // 10, "economy": fare, "business": fare * 23 // 10},
            "seats": {c: 10 + draw.below(c, 20) for c in ("saver", "economy", "business")},
            "pets": draw.below("pets", 3),
        }


def on_sale(t: Traits, draw: Draw, day: Day, cabin: str, travelers: int) -> list[Json]:
    """Three trips that can be sold, and four that look better and cannot.

    The connection is the cheapest of the three, and the first in unless `early_nonstop`.
    """
    fare: int = (
        t("market_fare", range(16000, 26000)) * (15 if day.destination in ABROAD else 10) // 10
    )
    hubs = draw.order("hubs", HUBS)

    def priced(name: str, percent: int) -> int:
        return fare * percent // 100 + draw.below(name, 300)

    def via(name: str, hub: int, layover: int, percent: int) -> list[Json]:
        return day.connection(draw.under(name), hubs[hub], layover, priced(name, percent))

    def direct(name: str, hour: int, percent: int) -> list[Json]:
        return day.nonstop(draw.under(name), hour, priced(name, percent))

    [full], [cancelled] = direct("full", 5, 70), direct("cancelled", 6, 65)
    full["seats"] = dict.fromkeys(full["seats"], travelers - 1)
    cancelled.update(status="cancelled", cause="crew")
    good = [
        *via("good", 0, t("layover", EASY), 90),
        *direct("dear", 6 if t("early_nonstop", (False, False, True)) else 13, 125),
        *direct("late", 18, 100),
    ]
    for flight in good:
        for closed in {"own": [cabin], "all": list(flight["seats"]), None: []}[t("sold_out", None)]:
            flight["seats"][closed] = travelers - 1
    decoys = [
        *via("short", 1, draw.choice("short", TOO_SHORT), 75),
        *via("long", 2, draw.choice("long", TOO_LONG), 72),
    ]
    return sorted([*good, full, cancelled, *decoys], key=lambda flight: flight["departs"])
