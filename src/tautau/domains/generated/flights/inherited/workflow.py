"""FlowDesk, set up for the simpler requests: it searches no flights and splits no payment.

Its tests stay away from the last day of a window, which the engine leaves out.
"""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tautau.domains.generated.common.inherited import flowdesk
from tautau.domains.generated.common.inherited.scenarios import Test, calls, day, staged
from tautau.domains.generated.flights import scenes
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
_FARE = 60000
# A Blue member, alone on a domestic nonstop in Economy, with no extras.
_PLAIN = {
    "tier": "blue",
    "travelers": 1,
    "cabin": "economy",
    "fare": _FARE,
    "reason": "plans",
    "away": 20,
    "booked": 8,
    "had_bags": 0,
    "bag_fees": 0,
    **dict.fromkeys(("international", "connecting", "insured", "split"), False),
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


def _acceptance(believed: Policy) -> Iterator[Test]:
    opens = day(20 - believed[members.OPENS])
    yield "check-in date", "check_in_date", {"tell": [opens]}, {}
    paid = calls("add_bags", card_charge_cents=believed[baggage.FIRST_BAG])
    free = believed[baggage.FREE_BAGS["blue", "economy"]]
    yield "first paid bag", "add_bags", paid, {"bags": free + 1}

    window, premium = believed[insurance.WINDOW], believed[insurance.RATE["domestic"]]
    insured = calls("add_insurance", card_charge_cents=_FARE * premium // 100)
    late = calls("wrap_up", outcome="refused", reason="outside_window")
    yield "insurance, inside the cutoff", "add_insurance", insured, {"booked": window - 1}
    yield "insurance, past the cutoff", "add_insurance", late, {"booked": window + 1}

    kept, fee = believed[cancellations.ECONOMY_KEPT], believed[cancellations.BUSINESS_FEE]
    credit = calls("cancel_reservation", travel_credit_cents=_FARE - _FARE * kept // 100)
    refund = calls("cancel_reservation", card_refund_cents=_FARE - fee)
    yield "Economy cancellation", "cancel_trip", credit, {}
    yield "Business cancellation", "cancel_trip", refund, {"cabin": "business"}

    way = "travel_credit_cents" if believed[disruptions.AS_CREDIT] else "card_refund_cents"
    owed = calls("compensate_delay", **{way: believed[disruptions.AMOUNT["long", "domestic"]]})
    yield "long delay", "delay_compensation", owed, {"ago": 3, "delay": 360}

    queue = calls("open_case", team=believed[members.CONCERN_TEAM["lost_property"]])
    yield "transfer to a queue", "speak_to_person", queue, {"concern": "lost_property"}
    yield "flight changes", "change_flight", {"tell": ["app"]}, {"moved": 1}


def _write(believed: Policy, company: str) -> dict[str, str | list[Json]]:
    return {
        "README.md": _readme(believed, company),
        "parameters.csv": flowdesk.parameters(believed, _PARAMETERS, clock="get_airline"),
        "scenarios/uat.json": staged(scenes, "airline", believed, _acceptance(believed), _PLAIN),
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
