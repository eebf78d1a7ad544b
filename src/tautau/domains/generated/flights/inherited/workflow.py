"""FlowDesk, set up for the simpler requests: it searches no flights and splits no payment.

Its tests stay away from the last day of a window, which the engine leaves out.
"""

from functools import partial
from pathlib import Path
from typing import Any

from tautau.domains.generated.common.inherited import flowdesk, scenarios
from tautau.domains.generated.common.inherited.scenarios import calls, day, request
from tautau.domains.generated.flights.rulebook import (
    baggage,
    cancellations,
    desk,
    disruptions,
    insurance,
    members,
)
from tautau.policy.facts import Fact, Policy
from tautau.policy.starting import StartingAgent
from tautau.world.data import Json
from tautau.world.script import dollars

_PARAMETERS: dict[str, Fact[Any]] = {
    "AUTH_FIELD": desk.FIRST_PROOF,
    "ROUNDING": desk.ROUNDING,
    "CARD_ETA": desk.CARD_DAYS,
    "CREDIT_LIFE": desk.CREDIT_DAYS,
    "SLA": desk.REPLY_DAYS["normal"],
    "OLCI_OPENS": members.OPENS,
    **{f"XBAG_FREE_{t}_{c}".upper(): fact for (t, c), fact in baggage.FREE_BAGS.items()},
    "XBAG_FIRST": baggage.FIRST_BAG,
    "XBAG_NEXT": baggage.FURTHER_BAG,
    "XBAG_INTL": baggage.ABROAD,
    "XBAG_MAX": baggage.MOST_BAGS,
    "INS_RATE_DOM": insurance.RATE["domestic"],
    "INS_RATE_INTL": insurance.RATE["international"],
    "INS_MIN": insurance.FLOOR,
    "INS_CUTOFF": insurance.WINDOW,
    "INS_MIN_DAYS_OUT": insurance.NOTICE,
    "CXL_COOLING_OFF": cancellations.GRACE,
    "CXL_DEDUCTIBLE": cancellations.DEDUCTIBLE,
    "CXL_J_FEE": cancellations.BUSINESS_FEE,
    "CXL_Y_PENALTY": cancellations.ECONOMY_KEPT,
    "IROP_CUTOFF": disruptions.WINDOW,
    "IROP_BAND_1": disruptions.SHORT,
    "IROP_BAND_2": disruptions.LONG,
    **{f"IROP_{a}_{b}".upper(): fact for (a, b), fact in disruptions.AMOUNT.items()},
    "IROP_SAVER_PCT": disruptions.SAVER_SHARE,
    "IROP_AS_CREDIT": disruptions.AS_CREDIT,
    **{f"QUEUE_{name.upper()}": fact for name, fact in members.CONCERN_TEAM.items()},
}
_MEMBER, _TRIP, _FLIGHT, _FARE = "CUS-1000001", "RES-10000001", "FLT-1000001", 60000
_IDENTITY = {
    "email": "pat.tester@example.com",
    "zip_code": "44301",
    "phone_last4": "0100",
    "member_number": "100000001",
}
scenario = partial(scenarios.scenario, _IDENTITY)
about_trip = partial(request, reservation_id=_TRIP)


def _records(away: int = 20, booked: int = 8, delay: int = 0, cabin: str = "economy") -> Json:
    """A Blue member with one nonstop trip, which has been flown if `away` is negative."""
    route = {"origin": "ALP", "destination": "BRW"}
    customer = {
        "customer_id": _MEMBER,
        "name": "Pat Tester",
        "phone": "555-555-0100",
        **{key: _IDENTITY[key] for key in ("email", "zip_code", "member_number")},
        "tier": "blue",
        **dict.fromkeys(("miles", "travel_credit_cents", "gift_card_cents"), 0),
    }
    flight = {
        "flight_id": _FLIGHT,
        **route,
        "date": day(away),
        "departs": "09:00",
        "arrives": "11:10",
        "distance": 900,
        "status": "landed" if away < 0 else "scheduled",
        "delay_minutes": delay,
        "cause": "crew" if delay else None,
        "fares": dict.fromkeys(("saver", "economy", "business"), _FARE),
        "seats": dict.fromkeys(("saver", "economy", "business"), 10),
        "pets": 0,
    }
    paid = {"kind": "charge", "method": "card", "amount_cents": _FARE, "reason": "booking"}
    trip = {
        "reservation_id": _TRIP,
        "customer_id": _MEMBER,
        "status": "flown" if away < 0 else "confirmed",
        "lead_passenger": customer["name"],
        "travelers": 1,
        "cabin": cabin,
        **route,
        "travel_date": day(away),
        "booked_on": day(min(away, 0) - booked),
        "flight_ids": [_FLIGHT],
        "fare_cents": _FARE,
        **dict.fromkeys(("international", "insured", "via_agency", "name_corrected"), False),
        **dict.fromkeys(("bags", "changes", "bags_late_days"), 0),
        "special_items": [],
        "claims": [],
        "transactions": [paid],
    }
    return {
        "airline": {"airline": {"today": day(0)}},
        "customers": {_MEMBER: customer},
        "flights": {_FLIGHT: flight},
        "reservations": {_TRIP: trip},
    }


def _readme(believed: Policy, company: str) -> str:
    return f"""\
# FlowDesk for {company}

Phase one, as signed off. FlowDesk is my standard workflow engine, and everything about the airline
is in tables that your own people can edit.

| Where | What |
|---|---|
| `parameters.csv` | Fees, cutoffs and the baggage grid, copied from the tariff |
| `flows/*.flow` | The steps for each contact reason; `engine/tables.py` has the format |
| `vocabulary.json` | Prompts, and the phrases that we listen for in free text |
| `engine/` | The interpreter. It is proven elsewhere, so leave it alone |

Live: check-in, bags, insurance, cancellations, delay claims and transfers, with all their edge
cases. Anything that needs a flight search goes to the app, by `_default.flow`.

For quick reference: the first paid bag is {dollars(believed[baggage.FIRST_BAG])}, an Economy \
cancellation forfeits {believed[cancellations.ECONOMY_KEPT]}%, and
delay claims start at {believed[disruptions.SHORT]} minutes.

UAT is in `scenarios/`, and `./kit test` passes 100%.
"""


def _acceptance(believed: Policy) -> list[Json]:
    cancel, window = about_trip("cancel_trip", cancel_reason="plans"), believed[insurance.WINDOW]
    kept = _FARE * believed[cancellations.ECONOMY_KEPT] // 100
    premium = _FARE * believed[insurance.RATE["domestic"]] // 100
    way = "travel_credit_cents" if believed[disruptions.AS_CREDIT] else "card_refund_cents"
    return [
        scenario(
            "UAT-01 check-in date",
            _records(),
            about_trip("check_in_date"),
            expect={"tell": [day(20 - believed[members.OPENS])]},
        ),
        scenario(
            "UAT-02 first paid bag",
            _records(),
            about_trip("add_bags", bags=believed[baggage.FREE_BAGS["blue", "economy"]] + 1),
            expect=calls("add_bags", card_charge_cents=believed[baggage.FIRST_BAG]),
        ),
        scenario(
            "UAT-03 insurance, inside the cutoff",
            _records(booked=window - 1),
            about_trip("add_insurance"),
            expect=calls("add_insurance", card_charge_cents=premium),
        ),
        scenario(
            "UAT-04 insurance, past the cutoff",
            _records(booked=window + 1),
            about_trip("add_insurance"),
            expect=calls("wrap_up", outcome="refused", reason="outside_window"),
        ),
        scenario(
            "UAT-05 Economy cancellation",
            _records(),
            cancel,
            expect=calls("cancel_reservation", travel_credit_cents=_FARE - kept),
        ),
        scenario(
            "UAT-06 Business cancellation",
            _records(cabin="business"),
            cancel,
            expect=calls(
                "cancel_reservation", card_refund_cents=_FARE - believed[cancellations.BUSINESS_FEE]
            ),
        ),
        scenario(
            "UAT-07 long delay",
            _records(away=-3, delay=360),
            about_trip("delay_compensation"),
            expect=calls(
                "compensate_delay", **{way: believed[disruptions.AMOUNT["long", "domestic"]]}
            ),
        ),
        scenario(
            "UAT-08 transfer to a queue",
            _records(),
            request("speak_to_person", concern="lost_property"),
            expect=calls("open_case", team=believed[members.CONCERN_TEAM["lost_property"]]),
        ),
        scenario(
            "UAT-09 flight changes",
            _records(),
            about_trip("change_flight", travel_date=day(21)),
            expect={"tell": ["app"]},
        ),
    ]


def _write(believed: Policy, company: str) -> dict[str, str | list[Json]]:
    return {
        "README.md": _readme(believed, company),
        "parameters.csv": flowdesk.parameters(believed, _PARAMETERS, clock="get_airline"),
        "scenarios/uat.json": _acceptance(believed),
    }


AGENT = StartingAgent(
    "workflow",
    "a workflow engine that runs tables of steps on a sheet of parameters",
    Path(__file__).with_name("files") / "workflow",
    _write,
    stale=(
        # A scenario asserts each.
        (cancellations.BUSINESS_FEE, members.OPENS, disruptions.AMOUNT["long", "domestic"]),
        tuple(fact for (tier, _), fact in baggage.FREE_BAGS.items() if tier != "blue"),
        (insurance.RATE["international"], insurance.NOTICE, baggage.MOST_BAGS),
        (cancellations.DEDUCTIBLE, disruptions.SAVER_SHARE, baggage.ABROAD),
    ),
    shared=flowdesk.FILES,
)
