"""FlowDesk, set up for billing. It cannot talk anyone through a phone, so it refreshes the line
for every fault and calls that done.

Its bug: the engine's `within` leaves out the last day of every window.
"""

from pathlib import Path
from typing import Any

from tautau.domains.generated.common.inherited import flowdesk
from tautau.domains.generated.common.inherited.scenarios import Test, calls, staged
from tautau.domains.generated.mobile import scenes
from tautau.domains.generated.mobile.rulebook import bills, desk, faults, lines, plans
from tautau.policy.facts import Fact, Policy
from tautau.policy.starting import StartingAgent
from tautau.world.data import Json
from tautau.world.script import dollars

_TABLES: dict[str, dict[str, Fact[Any]]] = {
    "ETR": faults.OUTAGE_DAYS,
    "MRC": plans.PRICE,
    "BUCKET": plans.ALLOWANCE,
    "BOLT_ON": plans.TOP_UP_PRICE,
    "ASSIST": bills.HANDLING,
    "ADJ_CUTOFF": bills.DISPUTE_WINDOW,
    "ADJ_RATE": bills.DISPUTE_SHARE,
    "SLC_RATE": bills.CREDIT_RATE,
    "QUEUE": desk.CONCERN_TEAM,
}
_PARAMETERS: dict[str, Fact[Any]] = {
    "AUTH_FIELD": desk.FIRST_PROOF,
    "SLA": desk.REPLY_DAYS["normal"],
    "CARRY_MAX": plans.ROLLOVER,
    "BOLT_ON_MAX": plans.TOP_UP_MOST,
    "BOLT_ON_BULK": plans.BULK_FROM,
    "BOLT_ON_OFF": plans.BULK_DISCOUNT,
    "LATE_GRACE": bills.GRACE,
    "LATE_RATE": bills.LATE_PERCENT,
    "LATE_MIN": bills.LATE_LEAST,
    "ADJ_AUTHORITY": bills.DISPUTE_APPROVAL,
    "ADJ_QUEUE": bills.DISPUTE_TEAM,
    "SLC_MIN": bills.CREDIT_LEAST,
    "SLC_CUTOFF": bills.CREDIT_WINDOW,
    "SLC_MAX": bills.CREDIT_CAP,
    "VAC_GAP": lines.HOLD_GAP,
    "VAC_MAX": lines.HOLD_MOST,
    "VAC_RATE": lines.HOLD_FEE[False],
    "VAC_RATE_TERM": lines.HOLD_FEE[True],
    **{f"{name}_{k.upper()}": f for name, table in _TABLES.items() for k, f in table.items()},
}


def _readme(believed: Policy, company: str) -> str:
    card, hold = (dollars(believed[f]) for f in (bills.HANDLING["card"], lines.HOLD_FEE[False]))
    return f"""\
# FlowDesk for {company}

Phase one of subscriber care, on my standard workflow engine. Behavior lives in tables.

| Where | What |
|---|---|
| `parameters.csv` | Rates, cutoffs and queues, from the tariff workbook |
| `flows/*.flow` | The steps for each contact reason; `engine/tables.py` has the format |
| `vocabulary.json` | Prompts, and the phrases that we listen for in free text |
| `engine/` | The interpreter. It runs unchanged at my other clients |

Billing is live. Faults get a line refresh, which your engineers told me clears most of them; guided
handset checks were for phase two. Every other caller is sent to the app by `_default.flow`.

As agreed at go-live, a card payment carries {card} for handling, \
and a hold out of contract is {hold} a month.

UAT is in `scenarios/`, and `./kit test` passes 100%.
"""


def _acceptance(believed: Policy) -> list[Json]:
    price, rate = believed[plans.PRICE["max"]], believed[bills.CREDIT_RATE["personal"]]
    tests: list[Test] = [
        (
            "tariff enquiry",
            "plan_question",
            {"tell": [dollars(price)]},
            {"topic": "price", "new_plan": "max"},
        ),
        (
            "bolt-on",
            "top_up",
            calls("add_data", charge_cents=2 * believed[plans.TOP_UP_PRICE["plus"]]),
            {"gigabytes": 2},
        ),
        (
            "card payment",
            "pay_bill",
            calls("pay_bill", fee_cents=believed[bills.HANDLING["card"]]),
            {"method": "card"},
        ),
        (
            "vacation suspend",
            "hold_line",
            calls("hold_line", fee_cents=3 * believed[lines.HOLD_FEE[False]]),
            {"months": 3, "contract": 0},
        ),
        (
            "service level credit",
            "outage_credit",
            calls("credit_outage", credit_cents=5 * rate),
            {"outage": "unplanned", "outage_days": 5},
        ),
        ("fault", "no_service", calls("refresh_line"), {"hidden": False}),
    ]
    plain = {"kind": "personal", "plan": "plus", "autopay": False, "used": 1}
    return staged(scenes, "carrier", believed, tests, plain)


def _write(believed: Policy, company: str) -> dict[str, str | list[Json]]:
    return {
        "README.md": _readme(believed, company),
        "parameters.csv": flowdesk.parameters(believed, _PARAMETERS, "get_carrier"),
        "scenarios/uat.json": _acceptance(believed),
    }


AGENT = StartingAgent(
    "workflow",
    "a workflow engine set up for billing, which refreshes the line for every fault",
    Path(__file__).with_name("files"),
    _write,
    stale=(
        (bills.HANDLING["card"], lines.HOLD_FEE[False], plans.PRICE["max"]),  # each is asserted
        tuple(bills.DISPUTE_SHARE.values()),
        tuple(desk.CONCERN_TEAM.values()),
        (bills.CREDIT_CAP, bills.LATE_LEAST, plans.BULK_DISCOUNT),
    ),
    shared=flowdesk.FILES,
)
