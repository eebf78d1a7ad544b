"""What the airline's rules know of a request."""

from functools import cached_property

from tautau.domains.generated.common.desk import DeskCase, Record
from tautau.policy.rules import Missing

CABINS = ("saver", "economy", "business")  # from the lowest
TIERS = ("blue", "silver", "gold")


class FlightCase(DeskCase):
    clock = "get_airline"

    @property
    def tier(self) -> str:
        return str(self.customer["tier"])

    @cached_property
    def trip(self) -> Record:
        trip: Record = self.look("get_reservation", reservation_id=self.detail("reservation_id"))
        return trip

    @property
    def booking(self) -> Record:
        """The argument that names the reservation to a tool."""
        return {"reservation_id": self.trip["reservation_id"]}

    @cached_property
    def flights(self) -> list[Record]:
        return [self.look("get_flight", flight_id=name) for name in self.trip["flight_ids"]]

    @property
    def days_to_go(self) -> int:
        return -self.days_since(self.trip["travel_date"])

    def charged(self, **like: str) -> int:
        """The sum of the reservation's charges with this `method` or `reason`."""
        wanted = {"kind": "charge", **like}.items()
        return sum(t["amount_cents"] for t in self.trip["transactions"] if wanted <= t.items())

    def airport(self, detail: str) -> Record:
        said = self.detail(detail).lower()
        for airport in self.look("list_airports")["airports"]:
            if airport["city"].lower() in said or airport["code"].lower() == said:
                return dict(airport)
        raise Missing(detail, "We do not serve that city.")


def haul(international: bool) -> str:
    return "international" if international else "domestic"
