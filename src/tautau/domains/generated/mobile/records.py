"""The forms of the carrier's records, as its REST contract states them."""

from datetime import date
from typing import Annotated, Literal

from pydantic import BaseModel

from tautau.domains.generated.common.tools import Address
from tautau.world.tools import about

Plan = Literal["starter", "everyday", "plus", "max"]
SimKind = Literal["card", "esim"]
Method = Literal["card", "bank"]
Team = Literal[
    "network",
    "devices",
    "engineering",
    "billing",
    "collections",
    "fraud",
    "security",
    "retention",
    "legal",
    "supervisor",
]


class Carrier(BaseModel):
    name: str
    today: date


class Customer(BaseModel):
    customer_id: str
    name: str
    email: str
    account_number: str
    address: Address
    kind: Literal["personal", "business"]
    opened_on: date
    autopay: bool
    late_payments_last_year: Annotated[int, about("Not counting this contact; so too the next.")]
    disputes_last_year: int


class Handset(BaseModel):
    model: str
    supports_5g: bool
    insured: bool
    locked: Annotated[bool, about("It works on our network alone.")]
    blocked: Annotated[bool, about("It works on no network.")]


class Charge(BaseModel):
    charge_id: str
    kind: Literal["premium_texts", "roaming", "international_calls", "app_purchases"]
    charged_on: date
    amount_cents: int
    credited_cents: int


class Entry(BaseModel):
    kind: Literal["charge", "payment", "credit"]
    reason: str
    amount_cents: int


class TravelPass(BaseModel):
    country: str
    days: int


class Line(BaseModel):
    line_id: Annotated[str, about("Its phone number.")]
    customer_id: str
    status: Literal["active", "suspended"]
    suspended_for: Literal["unpaid", "lost", "stolen", "hold", "fraud"] | None
    suspended_on: date | None
    hold_months: int | None
    hold_ended_on: Annotated[date | None, about("When its last hold ended.")]
    activated_on: date
    closes_on: date | None
    contract_months_left: int
    plan: Plan
    next_plan: Annotated[Plan | None, about("From the next cycle.")]
    plan_changed_on: date | None
    cycle_started_on: date
    cycle_ends_on: date
    used_gb: Annotated[int, about("In this cycle; so too the next.")]
    topped_up_gb: int
    unused_last_cycle_gb: int
    data_used_up: Annotated[bool, about("The network has stopped its data.")]
    roaming: bool
    travel_pass: TravelPass | None
    sim_kind: SimKind
    sim_replaced_on: date | None
    handset: Handset
    handset_owed_cents: int
    extended_on: Annotated[date | None, about("When it last had a payment extension.")]
    recent_fault_reports: int
    refreshed: bool
    booster_ordered: bool
    charges: Annotated[dict[str, Charge], about("Extra charges, by id.")]
    ledger: Annotated[list[Entry], about("What this desk has charged, taken and credited.")]


class Lines(BaseModel):
    lines: list[Line]


class Bill(BaseModel):
    line_id: str
    due_on: date
    owed_cents: int
    paid_by: Method | None
    receipt_id: str | None


class Outage(BaseModel):
    kind: Literal["planned", "unplanned"]
    began_on: date
    ended_on: Annotated[date | None, about("Null while it lasts.")]
    credited_cents: int


class Coverage(BaseModel):
    line_id: str
    outage: Annotated[Outage | None, about("The latest in the line's area.")]
