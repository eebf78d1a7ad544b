"""A workflow engine that runs a table of steps for each request, on a sheet of parameters.

Its bug: the engine's `within` leaves out the last day of every window. Its tests stay a day or
more away from that edge.
"""

from pathlib import Path
from typing import Any

from tautau.domains.generated.common.inherited import flowdesk
from tautau.domains.generated.common.inherited.scenarios import calls, day, request
from tautau.domains.generated.shop.inherited.fixtures import (
    ITEM,
    ORDER,
    PRICE,
    records,
    scenario,
)
from tautau.domains.generated.shop.rulebook import (
    accounts,
    deliveries,
    desk,
    orders,
    prices,
    warranty,
)
from tautau.policy.facts import Fact, Policy
from tautau.policy.starting import StartingAgent
from tautau.world.data import Json
from tautau.world.script import dollars

_PARAMETERS: dict[str, Fact[Any]] = {
    "AUTH_FIELD": desk.FIRST_PROOF,
    **{f"ETA_{method.upper()}": fact for method, fact in desk.REFUND_DAYS.items()},
    "EXPIRY_AS_DATE": desk.TELL_LAST_DAY,
    "SLA_NORMAL": desk.REPLY_DAYS["normal"],
    "SLA_URGENT": desk.REPLY_DAYS["urgent"],
    "WISMO_SHARE_TRACKING": orders.TELL_TRACKING,
    "WISMO_DISPATCH": orders.HANDLING,
    "CXL_WHEN_PACKED": orders.CANCEL_PACKED,
    "CXL_COOLING_OFF": orders.CANCEL_FREE_DAYS,
    "CXL_ADMIN_CHARGE": orders.CANCEL_FEE,
    "CXL_INCLUDE_FREIGHT": orders.CANCEL_SHIPPING,
    "EXP_WHEN_PACKED": orders.UPGRADE_PACKED,
    **{f"EXP_RATE_{method.upper()}": fact for method, fact in orders.SHIPPING_PRICE.items()},
    "EXP_CREDIT_FREIGHT": orders.PAID_COUNTS,
    "DNR_HOLD_IN_TRANSIT": deliveries.WAIT_OVERDUE,
    "DNR_HOLD_DELIVERED": deliveries.WAIT_DELIVERED,
    "DNR_CUTOFF": deliveries.MISSING_WINDOW,
    "DNR_HIGH_VALUE": deliveries.INVESTIGATE,
    "DNR_REFUND_ANY_TIER": deliveries.CHOICE,
    "DNR_INCLUDE_FREIGHT": deliveries.MISSING_SHIPPING,
    "DNR_RESHIP_ETA": deliveries.RESHIP_DAYS,
    "LATE_TOLERANCE": deliveries.GRACE,
    "LATE_PAY_FOR_WEATHER": deliveries.WEATHER,
    "LATE_CUTOFF": deliveries.LATE_WINDOW,
    "LATE_DAILY_RATE": deliveries.PER_DAY,
    "LATE_MAX": deliveries.LATE_CAP,
    "WTY_TERM": warranty.LENGTH,
    **{f"WTY_TERM_{name.upper()}": fact for name, fact in warranty.CATEGORY_LENGTH.items()},
    "WTY_PLAN_EXTENSION": warranty.PLAN_DAYS,
    "WTY_PLAN_COVERS_WEAR": warranty.WEAR,
    "WTY_HAZARD_QUEUE": warranty.SAFETY_TEAM,
    "WTY_WRITE_OFF": warranty.REPLACE_UP_TO,
    "WTY_DEDUCTIBLE": warranty.EXCESS,
    "WTY_BENCH_FEE": warranty.REPAIR_FEE,
    "WTY_TURNAROUND": warranty.REPAIR_DAYS,
    "PP_STARTS_WHEN": prices.CLOCK,
    "PP_CUTOFF": prices.WINDOW,
    "PP_ALLOW_COUPON": prices.COUPON,
    "PP_MIN": prices.MINIMUM,
    "PP_MAX": prices.CAP,
    "PP_TENDER": prices.PAID_TO,
    **{f"QUEUE_{name.upper()}": fact for name, fact in accounts.CONCERN_TEAM.items()},
}


def _readme(believed: Policy, company: str) -> str:
    return f"""\
# FlowDesk for {company}

Final delivery. FlowDesk is my standard workflow engine, configured for your after-sales desk. The
idea is that nobody needs a developer again: behavior lives in tables.

| Where | What | Who edits it |
|---|---|---|
| `parameters.csv` | Fees, cutoffs and switches, from the operations workbook | Operations |
| `flows/*.flow` | The steps for each contact reason; `engine/tables.py` has the format | Leads |
| `vocabulary.json` | Prompts, and the phrases that we listen for in free text | Anyone |
| `engine/` | The interpreter. It runs unchanged at my other clients | Nobody |

A contact reason with a file in `flows/` is live. Returns and the rest are self-service, so
`_default.flow` sends those callers to the portal.

Figures as agreed at go-live: the standard warranty is {believed[warranty.LENGTH]} days, \
the bench fee is {dollars(believed[warranty.REPAIR_FEE])}, and
late orders earn {dollars(believed[deliveries.PER_DAY])} a day.

UAT is in `scenarios/`: every flow, with its boundaries. `./kit test` passes 100%.
"""


def _acceptance(believed: Policy) -> list[Json]:
    claim = request("warranty_claim", order_id=ORDER, item=ITEM, cause="defect")
    term, express = believed[warranty.LENGTH], believed[orders.SHIPPING_PRICE["express"]]
    return [
        scenario(
            "UAT-01 order status, delivered",
            records(age=3),
            request("order_status", order_id=ORDER),
            expect={"tell": [day(-3)]},
        ),
        scenario(
            "UAT-02 cancellation after cooling-off",
            records("placed", age=6),
            request("cancel_order", order_id=ORDER),
            expect=calls("cancel_order", refund_cents=PRICE - believed[orders.CANCEL_FEE]),
        ),
        scenario(
            "UAT-03 expedite to express",
            records("placed"),
            request("upgrade_shipping", order_id=ORDER, shipping_method="express"),
            expect=calls("upgrade_shipping", charge_cents=express),
        ),
        scenario(
            "UAT-04 not received, reshipped",
            records(age=10),
            request("missing_parcel", order_id=ORDER, remedy="reship"),
            expect={**calls("report_missing"), "tell": [day(believed[deliveries.RESHIP_DAYS])]},
        ),
        scenario(
            "UAT-05 five days late",
            records(late=5),
            request("late_delivery", order_id=ORDER),
            expect=calls("compensate_delay", refund_cents=5 * believed[deliveries.PER_DAY]),
        ),
        scenario(
            "UAT-06 warranty boundary, in term",
            records(age=term - 1),
            claim,
            expect=calls("open_warranty_claim", charge_cents=believed[warranty.REPAIR_FEE]),
        ),
        scenario(
            "UAT-07 warranty boundary, out of term",
            records(age=term + 1),
            claim,
            expect=calls("wrap_up", outcome="refused", reason="outside_window"),
        ),
        scenario(
            "UAT-08 price protection, capped",
            records(drop=12000),
            request("price_adjustment", order_id=ORDER, item=ITEM),
            expect=calls("adjust_price", refund_cents=believed[prices.CAP]),
        ),
        scenario(
            "UAT-09 transfer to a queue",
            records(),
            request("speak_to_person", concern="bulk_order"),
            expect=calls("open_case", team=believed[accounts.CONCERN_TEAM["bulk_order"]]),
        ),
        scenario(
            "UAT-10 returns",
            records(),
            request("return_item", order_id=ORDER, item=ITEM),
            expect={"tell": ["portal"]},
        ),
    ]


def _write(believed: Policy, company: str) -> dict[str, str | list[Json]]:
    return {
        "README.md": _readme(believed, company),
        "parameters.csv": flowdesk.parameters(believed, _PARAMETERS, clock="get_store"),
        "scenarios/uat.json": _acceptance(believed),
    }


AGENT = StartingAgent(
    "workflow",
    "a workflow engine that runs tables of steps on a sheet of parameters",
    Path(__file__).with_name("files") / "workflow",
    _write,
    stale=(
        (orders.CANCEL_FEE, deliveries.PER_DAY, prices.CAP),  # a scenario asserts each
        tuple(warranty.CATEGORY_LENGTH.values()),
        (warranty.EXCESS, warranty.REPLACE_UP_TO, warranty.SAFETY_TEAM),
        (deliveries.WAIT_OVERDUE, deliveries.INVESTIGATE, deliveries.LATE_CAP, prices.MINIMUM),
        (orders.CANCEL_PACKED, orders.UPGRADE_PACKED, deliveries.WEATHER, prices.COUPON),
    ),
    shared=flowdesk.FILES,
)
